//! The binding of `knowhow_sources::mcp`.

use knowhow_core::delivery::Delivery;
use knowhow_core::load::{LoadRequest, approve, output, review};
use knowhow_core::message::Message;
use knowhow_sources::mcp::queue::{QueuedRequest, Relist};
use knowhow_sources::mcp::request::{self, ServerResponse};
use knowhow_sources::mcp::servers::{Launch, ServerEntry};
use knowhow_sources::mcp::session::{Peer, ServerError};
use serde::Serialize;
use serde_bytes::ByteBuf;
use wasm_bindgen::prelude::*;

use crate::task::{Job, Mailbox, to_js};
use crate::{Core, from_js};

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
/** `params` is JSON. It is answered by the result as JSON, by undefined if that is too long, or by a ServerError. */
export interface PeerRequest {
    method: string;
    params: string;
    maxBytes: number;
}
"#;

#[wasm_bindgen]
impl Core {
    /// Lets the next task leave errands.
    #[wasm_bindgen(js_name = openDesk)]
    pub fn open_desk(&self, #[wasm_bindgen(unchecked_param_type = "RequestResult[]")] receipts: JsValue) {
        let receipts = from_js(receipts);
        self.with_engine(|engine| engine.servers.queue.open(receipts));
    }

    #[wasm_bindgen(js_name = closeDesk, unchecked_return_type = "PendingWork")]
    pub fn close_desk(&self) -> JsValue {
        self.with_engine(|engine| to_js(&engine.servers.queue.close()))
    }

    #[wasm_bindgen(unchecked_return_type = "Task<CacheUpdate>")]
    pub fn file(&self, #[wasm_bindgen(unchecked_param_type = "ServerResponse")] report: JsValue) -> Job {
        let report: ServerResponse = from_js(report);
        self.task(async move |engine, _| to_js(&engine.servers.file(&report)))
    }

    /// Where the host may connect, the servers that are `due` are listed first: all of them, or the one with this `key`.
    #[wasm_bindgen(unchecked_return_type = "Task<ServerEntry[]>")]
    pub fn servers(&self, #[wasm_bindgen(unchecked_param_type = "Due")] due: JsValue, key: Option<String>) -> Job {
        let due: Relist = from_js(due);
        self.task(async move |engine, _| {
            let servers =
                engine.servers.servers.iter().filter(|server| key.as_ref().is_none_or(|key| *key == server.key));
            let entries: Vec<ServerEntry> =
                servers.inspect(|server| server.list_if(due)).map(|server| server.entry()).collect();
            to_js(&entries)
        })
    }

    /// Of the files that configure servers.
    #[wasm_bindgen(js_name = serverFileProblems, unchecked_return_type = "Task<Problem[]>")]
    pub fn server_file_problems(&self) -> Job {
        self.task(async move |engine, _| to_js(&engine.servers.problems))
    }

    /// Takes a server's label or key.
    #[wasm_bindgen(unchecked_return_type = "Task<Refusable<ServerEntry>>")]
    pub fn server(&self, name: String) -> Job {
        self.task(async move |engine, _| to_js(&engine.servers.server(&name).map(|server| server.entry())))
    }

    #[wasm_bindgen(unchecked_return_type = "Task<Refusable<RecordWrite>>")]
    pub fn consent(&self, name: String, allowed: bool) -> Job {
        self.task(async move |engine, _| to_js(&engine.servers.server(&name).and_then(|server| server.decide(allowed))))
    }

    /// What `knowhow load` prints.
    #[wasm_bindgen(unchecked_return_type = "Task<Refusable<Output>>")]
    pub fn load(
        &self,
        #[wasm_bindgen(unchecked_param_type = "LoadRequest")] request: JsValue,
        is_terminal: bool,
    ) -> Job {
        let request: LoadRequest = from_js(request);
        self.task(async move |engine, fs| to_js(&output::load(fs, &engine.library, &request, is_terminal).await))
    }

    /// The prompt for a page that chat can attach.
    #[wasm_bindgen(unchecked_return_type = "Task<Prompt>")]
    pub fn preview(&self, #[wasm_bindgen(unchecked_param_type = "Message")] message: JsValue) -> Job {
        let message: Message = from_js(message);
        self.task(async move |engine, fs| {
            to_js(&engine.answer(fs, &message, &Delivery::default()).await.into_preview())
        })
    }

    #[wasm_bindgen(unchecked_return_type = "Task<Refusable<Review>>")]
    pub fn review(&self, target: String) -> Job {
        self.task(async move |engine, fs| to_js(&review::review(fs, &engine.library, &target).await))
    }

    #[wasm_bindgen(unchecked_return_type = "Task<Refusable<RecordWrite>>")]
    pub fn approve(&self, target: String, shown: Option<String>) -> Job {
        self.task(async move |engine, fs| {
            to_js(&approve::approve(fs, &engine.library, &target, shown.as_deref()).await)
        })
    }

    #[wasm_bindgen(unchecked_return_type = "Task<Refusable<RecordWrite>>")]
    pub fn revoke(&self, target: String) -> Job {
        self.task(async move |engine, _| to_js(&approve::revoke(&engine.library, &target)))
    }
}

#[wasm_bindgen(unchecked_return_type = "Refusable<Launch>")]
pub fn launch(
    #[wasm_bindgen(unchecked_param_type = "Definition")] definition: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Variables")] variables: JsValue,
) -> JsValue {
    to_js(&Launch::new(&from_js(definition), &from_js(variables)))
}

/// Why the editor's settings forbid the server that `launched` starts or reaches, if they do.
#[wasm_bindgen(unchecked_return_type = "ServerError | undefined")]
pub fn forbidden(
    #[wasm_bindgen(unchecked_param_type = "QueuedRequest")] want: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Definition")] launched: JsValue,
) -> JsValue {
    to_js(&from_js::<QueuedRequest>(want).forbidden(&from_js(launched)))
}

/// `content` is the file's bytes, or why they could not be read.
#[wasm_bindgen(js_name = withEnvFile, unchecked_return_type = "Refusable<Launch>")]
pub fn with_env_file(
    #[wasm_bindgen(unchecked_param_type = "Launch")] launch: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Refusable<Uint8Array>")] content: JsValue,
) -> JsValue {
    let (launch, content): (Launch, Result<ByteBuf, String>) = (from_js(launch), from_js(content));
    to_js(&launch.with_env_file(content.map(ByteBuf::into_vec)))
}

/// Holds no engine, so other tasks can run while it waits. `launch` is missing if there could be none.
#[wasm_bindgen(js_name = runErrand, unchecked_return_type = "Task<ServerResponse, PeerRequest>")]
pub fn run_errand(
    #[wasm_bindgen(unchecked_param_type = "QueuedRequest")] want: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Launch | undefined")] launch: JsValue,
) -> Job {
    let (want, launch): (QueuedRequest, Option<Launch>) = (from_js(want), from_js(launch));
    let peer = HostPeer(Mailbox::default());
    Job::new(peer.0.clone(), async move { to_js(&request::run(&peer, want, &launch.unwrap_or_default()).await) })
}

struct HostPeer(Mailbox);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PeerRequest<'a> {
    method: &'a str,
    params: String,
    max_bytes: usize,
}

impl Peer for HostPeer {
    async fn request(
        &self,
        method: &str,
        params: &serde_json::Value,
        max_bytes: usize,
    ) -> Result<Option<String>, ServerError> {
        let answer = self.0.ask(to_js(&PeerRequest { method, params: params.to_string(), max_bytes })).await;
        if !answer.is_object() {
            return Ok(answer.as_string());
        }
        Err(serde_wasm_bindgen::from_value(answer).unwrap_or_else(|error| ServerError::broken(error.to_string())))
    }
}
