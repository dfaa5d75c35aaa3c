//! What the fuzz targets share: the tests' file system in memory, and a small library on it.

#[path = "../../crates/knowhow-tests/tests/core/memory_fs.rs"]
pub mod memory_fs;
#[path = "../../crates/knowhow-tests/tests/core/project.rs"]
#[expect(clippy::new_without_default, reason = "it is a test fixture")]
pub mod project;

use project::Project;

/// No input may bring this into a prompt or a tool's answer.
pub const PRIVATE: &str = "/private/";

pub fn library() -> Project {
    let mut project = Project::new();
    project.skill("skills/tone", "alwaysApply: true", 5).skill("skills/sql", "paths: '*.sql'\nargument-hint: x", 5);
    project
        .skill("app/.claude/skills/tone", "description: Invoice totals.", 5)
        .file("skills/loose.md", "$0 $ARGUMENTS");
    project.file("skills/tone/ref/a.md", "a").file("/private/key.md", "k").link("skills/tone/out", "/private");
    project.file("knowhow.json", r#"{"disabled": ["old*"]}"#).fs.now += 10_000.0;
    project.refresh();
    project
}
