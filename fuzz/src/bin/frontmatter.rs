//! Any bytes as a skill file: read, checked, repaired and served.
#![no_main]

use knowhow_agents::serve;
use knowhow_authoring::check::{self, CheckRequest};
use knowhow_base::encoding;
use knowhow_fuzz::project::Project;
use knowhow_skill::skill_file::SkillFile;
use pollster::block_on;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok((file, body)) = SkillFile::parse(bytes) else { return };
    assert!(encoding::decode(bytes).unwrap().ends_with(&body));

    let mut project = Project::new();
    project.file("skills/a/SKILL.md", bytes).refresh();
    let Project { fs, engine, .. } = &project;
    block_on(check::run(fs, engine, CheckRequest::default()));
    let standing = block_on(serve::Standing::new(fs, engine));
    block_on(serve::list(fs, &engine.library, &standing, None)).unwrap();
    for rewrite in block_on(check::fix::rewrites(fs, &engine.scan, &CheckRequest::default())) {
        let (fixed, fixed_body) = SkillFile::parse(&rewrite.after).unwrap();
        assert_eq!((&fixed.description, &fixed_body), (&file.description, &body));
    }
});
