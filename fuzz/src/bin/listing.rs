//! A server that answers each request with the input's next line. Its listing is stored, read back and fetched from.
#![no_main]

use std::cell::RefCell;

use knowhow_sources::mcp::Peer;
use knowhow_sources::mcp::error::{ServerError, ServerErrorKind};
use knowhow_sources::mcp::listing::{Listing, SKILL_FILE};
use knowhow_sources::mcp::request::{QueuedRequest, ServerRequest};
use knowhow_sources::mcp::servers::Launch;
use pollster::block_on;
use serde_json::Value;

const GREETING: &str = r#"{"capabilities": {"resources": {}, "tools": {}, "prompts": {}, "extensions": {"io.modelcontextprotocol/skills": {}}}}"#;

struct Script<'a>(RefCell<std::str::Lines<'a>>);

impl Peer for Script<'_> {
    async fn request(&self, method: &str, _: &Value, _: usize) -> Result<Option<String>, ServerError> {
        let line = if method == "connect" { Some(GREETING) } else { self.0.borrow_mut().next() };
        let refusal = ServerError { kind: ServerErrorKind::Refused, cause: String::new() };
        line.filter(|line| !line.is_empty()).map(|line| Some(line.to_owned())).ok_or(refusal)
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let server = Script(RefCell::new(text.lines()));
    let run = |request: ServerRequest| {
        let payload = serde_json::to_string(&request).unwrap();
        let queued = QueuedRequest { is_explicit: true, payload, ..QueuedRequest::default() };
        block_on(queued.send(&server, &Launch::default()))
    };
    let Ok(mut update) = serde_json::from_str::<Value>(&run(ServerRequest::List { approved: Vec::new() }).update)
    else {
        return;
    };
    let Some(Ok(listing)) = update.get_mut("Listing").map(|listing| serde_json::from_value::<Listing>(listing.take()))
    else {
        return;
    };
    for entry in Listing::read(&listing.write()).map(|listing| listing.entries).unwrap_or_default() {
        assert!(entry.paths().into_iter().flatten().all(|path| path.split('/').all(|part| part != "..")));
        run(ServerRequest::Refresh(entry.clone()));
        run(ServerRequest::Fetch { entry, path: SKILL_FILE.to_owned() });
    }
});
