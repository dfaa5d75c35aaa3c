//! Any text as the hook's input. What follows a NUL is the conversation's record, and then its transcript.
#![no_main]

use knowhow_agents::hook::{self, HOSTS, HookCall, HookMemory, TranscriptTail};
use knowhow_fuzz::library;
use knowhow_fuzz::project::Project;
use pollster::block_on;

thread_local!(static PROJECT: Project = library());

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut pieces = text.split('\0').map(str::to_owned);
    let (input, record) = (pieces.next().unwrap_or_default(), pieces.next());
    let transcript = pieces.next().map(|text| TranscriptTail { bytes: text.len(), text, has_shrunk: false });
    let memory = HookMemory { record, transcript, ..HookMemory::default() };
    for host in HOSTS {
        let call = HookCall { host: host.id.to_owned(), input: input.clone(), parts: 3, ..HookCall::default() };
        let Ok(Some(event)) = hook::read_event(&call) else { continue };
        PROJECT.with(|Project { fs, engine, .. }| {
            for line in block_on(hook::answer(engine, fs, &event, &memory)).outputs.iter().flat_map(|it| it.lines()) {
                assert!(serde_json::from_str::<serde_json::Value>(line).unwrap().is_object());
            }
            fs.reads.take();
        });
    }
});
