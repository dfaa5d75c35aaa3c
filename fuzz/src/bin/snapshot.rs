//! A real snapshot with some bytes changed, which are read as if they had passed their checksums.
#![no_main]

use knowhow_fuzz::library;
use knowhow_fuzz::project::{Project, say};

thread_local!(static ORIGINAL: (Vec<u8>, Project) = {
    let mut project = library();
    (project.snapshot().unwrap(), project)
});

libfuzzer_sys::fuzz_target!(|changes: Vec<(u16, u8)>| {
    let (mut bytes, mut project) = ORIGINAL.with(|(bytes, project)| (bytes.clone(), project.reopened()));
    let length = bytes.len();
    for (position, byte) in changes {
        bytes[usize::from(position) % length] = byte;
    }
    project.restart_forged(bytes);
    project.prompt(say("invoice totals in app/a.sql"));
    project.file("skills/loose.md", "Edited.").catalog("invoice");
});
