//! Any text as a skill's address, and as a message that names skills and files.
#![no_main]

use knowhow_agents::serve;
use knowhow_core::delivery::Delivery;
use knowhow_core::load::{self, LoadRequest};
use knowhow_fuzz::project::{Project, say};
use knowhow_fuzz::{PRIVATE, library};
use pollster::block_on;

thread_local!(static PROJECT: Project = library());

libfuzzer_sys::fuzz_target!(|text: &str| {
    PROJECT.with(|Project { fs, engine, .. }| {
        let request = LoadRequest { target: text.to_owned(), ..LoadRequest::default() };
        let _ = block_on(load::for_user(fs, &engine.library, &request));
        let _ = block_on(load::for_model(fs, &engine.library, &request));
        block_on(serve::read(fs, &engine.library, text));
        let _ = block_on(engine.answer(fs, &say(text), &Delivery::default())).explain(None);
        assert!(!fs.reads.take().iter().any(|file| file.starts_with(PRIVATE)));
    });
});
