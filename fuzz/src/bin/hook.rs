//! Any text as the hook's input. What follows a NUL is the conversation's record.
#![no_main]

use knowhow_agents::hook::{self, HookCall, HookEvent, HookHost};
use knowhow_fuzz::library;
use knowhow_fuzz::project::Project;
use pollster::block_on;

thread_local!(static PROJECT: Project = library());

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (input, record) = text.split_once('\0').unwrap_or((text, ""));
    for host in [HookHost::Copilot, HookHost::Claude] {
        let call =
            HookCall { host, input: input.to_owned(), copilot_variable: false, own_window: None, windows: Vec::new() };
        let Ok(HookEvent::Prompt { prompt, .. }) = HookEvent::read(&call) else { continue };
        PROJECT.with(|Project { fs, engine, .. }| {
            if let Some(output) = block_on(hook::answer(engine, fs, &prompt, record)).output {
                assert!(serde_json::from_str::<serde_json::Value>(&output).unwrap().is_object());
            }
            fs.reads.take();
        });
    }
    hook::after_compaction(record);
});
