//! A real snapshot with some bytes changed, and its checksum made right again so that they are really read.
#![no_main]

use knowhow_core::engine::Engine;
use knowhow_fuzz::library;
use knowhow_fuzz::project::{Project, say};
use xxhash_rust::xxh3::xxh3_64;

thread_local!(static ORIGINAL: (Vec<u8>, Project) = {
    let mut project = library();
    (project.engine.snapshot("").unwrap(), project)
});

libfuzzer_sys::fuzz_target!(|changes: Vec<(u16, u8)>| {
    let (mut bytes, mut project) = ORIGINAL.with(|(bytes, project)| (bytes.clone(), project.reopened()));
    let (checksum, content) = bytes.split_first_chunk_mut::<8>().unwrap();
    for (position, byte) in changes {
        content[usize::from(position) % content.len()] = byte;
    }
    *checksum = (xxh3_64(content) ^ xxh3_64(b"")).to_le_bytes();
    project.engine = Engine::restore(bytes, "");
    project.prompt(say("invoice totals in app/a.sql"));
    project.file("skills/loose.md", "Edited.").catalog("invoice");
});
