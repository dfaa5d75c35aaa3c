//! The calls that deal with MCP servers: consent, requests, and the review and approval of their skills.

use knowhow_core::load::{approve, review};
use knowhow_js::{from_js, from_ts, refusable, to_js, to_ts};
use knowhow_sources::mcp::Peer;
use knowhow_sources::mcp::error::ServerError;
use knowhow_sources::mcp::queue::{PendingWork, Relist, RequestResult};
use knowhow_sources::mcp::request::{QueuedRequest, ServerResponse};
use knowhow_sources::mcp::servers::{Definition, Launch, Server, Variables};
use serde::Serialize;
use serde_bytes::ByteBuf;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::Core;
use crate::task::{Job, Mailbox};

#[wasm_bindgen]
impl Core {
    /// Lets the next task queue requests. `results` are those of its earlier rounds.
    #[wasm_bindgen(js_name = openQueue)]
    pub fn open_queue(&self, results: Vec<Ts<RequestResult>>) {
        let results = results.into_iter().map(from_ts).collect();
        self.with_engine(|engine| engine.servers.queue.open(results));
    }

    /// Takes what the last task has queued.
    #[wasm_bindgen(js_name = closeQueue)]
    pub fn close_queue(&self) -> Ts<PendingWork> {
        self.with_engine(|engine| to_ts(&engine.servers.queue.close()))
    }

    #[wasm_bindgen(js_name = storeResponse, unchecked_return_type = "Task<CacheUpdate>")]
    pub fn store_response(&self, response: Ts<ServerResponse>) -> Job {
        let response = from_ts(response);
        self.task(async move |engine, _| to_js(&engine.servers.store_response(&response)))
    }

    /// Every server, or the one with this `key`. Where the host may connect, `relist` says which to list first.
    #[wasm_bindgen(unchecked_return_type = "Task<ServerEntry[]>")]
    pub fn servers(&self, relist: Ts<Relist>, key: Option<String>) -> Job {
        let relist = from_ts(relist);
        self.task(async move |engine, _| to_js(&engine.servers.list(relist, key.as_deref())))
    }

    /// The problems of the files that configure servers.
    #[wasm_bindgen(js_name = serverFileProblems, unchecked_return_type = "Task<Problem[]>")]
    pub fn server_file_problems(&self) -> Job {
        self.task(async move |engine, _| to_js(&engine.servers.problems))
    }

    /// The server with this label or key.
    #[wasm_bindgen(unchecked_return_type = "Task<Refusable<ServerEntry>>")]
    pub fn server(&self, name: String) -> Job {
        self.task(async move |engine, _| refusable(engine.servers.server(&name).map(Server::entry)))
    }

    #[wasm_bindgen(unchecked_return_type = "Task<Refusable<Decision>>")]
    pub fn consent(&self, name: String, allowed: bool) -> Job {
        self.task(async move |engine, _| {
            refusable(engine.servers.server(&name).and_then(|server| server.decide(allowed)))
        })
    }

    #[wasm_bindgen(unchecked_return_type = "Task<Refusable<Review>>")]
    pub fn review(&self, target: String) -> Job {
        self.task(async move |engine, fs| refusable(review::review(fs, &engine.library, &target).await))
    }

    /// `fingerprint` is that of the review that the user is looking at, if any.
    #[wasm_bindgen(unchecked_return_type = "Task<Refusable<Decision>>")]
    pub fn approve(&self, target: String, fingerprint: Option<String>) -> Job {
        self.task(async move |engine, fs| {
            refusable(approve::approve(fs, &engine.library, &target, fingerprint.as_deref()).await)
        })
    }

    #[wasm_bindgen(unchecked_return_type = "Task<Refusable<Decision>>")]
    pub fn revoke(&self, target: String) -> Job {
        self.task(async move |engine, _| refusable(approve::revoke(&engine.library, &target)))
    }
}

/// Fills in a definition's variables.
#[wasm_bindgen(unchecked_return_type = "Refusable<Launch>")]
pub fn launch(definition: Ts<Definition>, variables: Ts<Variables>) -> JsValue {
    refusable(Launch::new(&from_ts(definition), &from_ts(variables)))
}

/// Adds the variables of a server's `envFile`. `content` is the file's bytes, or why they could not be read.
#[wasm_bindgen(js_name = withEnvFile, unchecked_return_type = "Refusable<Launch>")]
pub fn with_env_file(
    launch: Ts<Launch>,
    #[wasm_bindgen(unchecked_param_type = "Refusable<Uint8Array>")] content: JsValue,
) -> JsValue {
    let content: Result<ByteBuf, String> = from_js(content);
    refusable(from_ts(launch).with_env_file(content.map(ByteBuf::into_vec)))
}

/// Why the editor's settings forbid the server that `launched` starts or reaches, if they do.
#[wasm_bindgen]
pub fn forbidden(request: Ts<QueuedRequest>, launched: Ts<Definition>) -> Option<Ts<ServerError>> {
    from_ts(request).forbidden(&from_ts(launched)).as_ref().map(to_ts)
}

/// Carries out a request. This holds no engine, so other tasks can run meanwhile. `launch` is absent if it failed.
#[wasm_bindgen(js_name = sendRequest, unchecked_return_type = "Task<ServerResponse, PeerRequest>")]
pub fn send_request(request: Ts<QueuedRequest>, launch: Option<Ts<Launch>>) -> Job {
    let (request, launch) = (from_ts(request), launch.map_or_else(Launch::default, from_ts));
    let peer = HostPeer(Mailbox::default());
    Job::new(peer.0.clone(), async move { to_js(&request.send(&peer, &launch).await) })
}

/// One MCP request. The host answers with the result as JSON, undefined if that is too long, or a ServerError.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct PeerRequest {
    method: String,
    /// As JSON.
    params: String,
    max_bytes: usize,
}

/// A server, reached through the host.
struct HostPeer(Mailbox);

impl Peer for HostPeer {
    async fn request(
        &self,
        method: &str,
        params: &serde_json::Value,
        max_bytes: usize,
    ) -> Result<Option<String>, ServerError> {
        let request = PeerRequest { method: method.to_owned(), params: params.to_string(), max_bytes };
        let answer = self.0.ask(to_js(&request)).await;
        if !answer.is_object() {
            return Ok(answer.as_string());
        }
        Err(serde_wasm_bindgen::from_value(answer).unwrap_or_else(ServerError::broken))
    }
}
