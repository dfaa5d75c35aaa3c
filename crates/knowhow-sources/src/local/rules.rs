//! What the names of files and folders mean to a scan.

use knowhow_base::files::{Entry, Kind};
use knowhow_base::path;
use knowhow_skill::spec::is_skill_file;

/// The roots of a workspace folder that go before the configured ones, in order of precedence.
pub const WORKSPACE_ROOTS: [&str; 5] = [".claude/skills", "skills", ".github/skills", ".ai/skills", ".agents/skills"];
/// Where agents keep a project's rule files. These are searched only if `roots` names them.
pub const RULE_FOLDERS: [&str; 3] = [".cursor/rules", ".github/instructions", ".claude/rules"];
pub const MAX_DEPTH_FOLDERS: usize = 16;

const SUPPORTING_FOLDERS: [&str; 8] =
    ["assets", "references", "examples", "templates", "scripts", "tests", "evals", "fixtures"];
/// Where skill catalogs and Codex keep skills. Other hidden folders hold trash, caches and environments.
const HIDDEN_SKILL_FOLDERS: [&str; 3] = [".curated", ".experimental", ".system"];
/// Where Python keeps installed packages, whatever its environment is called.
const PACKAGE_FOLDERS: [&str; 2] = ["site-packages", "dist-packages"];
const DOCUMENTS: [&str; 6] = ["readme", "changelog", "license", "contributing", "agents", "claude"];

/// The parts of a configured root, without a tail such as `**/*.md`: all that is under a root is searched anyway.
pub fn root_parts(pattern: &str) -> Vec<&str> {
    let mut parts: Vec<&str> = pattern.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    while parts.pop_if(|last| matches!(*last, "**" | "*.md" | "*.mdc" | "*.instructions.md" | "SKILL.md")).is_some() {}
    parts
}

/// Whether a file of this name is Markdown, which Cursor's `.mdc` is too.
pub fn is_markdown(name: &str) -> bool {
    // macOS writes a binary `._NAME` beside each file on a foreign disk or in an archive, and Emacs locks with `.#NAME`.
    let is_artefact = name.starts_with("._") || name.starts_with(".#");
    !is_artefact && name.rsplit_once('.').is_some_and(|(_, extension)| is_one_of(&["md", "mdc"], extension))
}

pub fn holds_skill_file(entries: &[Entry]) -> bool {
    entries.iter().any(|entry| entry.kind != Kind::Folder && is_skill_file(&entry.name))
}

/// A file such as `README.md` or `README.zh-CN.md`, which is a skill only if its frontmatter names it.
pub fn is_document(name: &str) -> bool {
    match path::stem(name).split_once('.') {
        Some((first, _language)) => first.eq_ignore_ascii_case("readme"),
        None => is_one_of(&DOCUMENTS, path::stem(name)),
    }
}

/// Inside a skill, a `SKILL.md` under one of these is a sample.
pub fn is_supporting_folder(name: &str) -> bool {
    is_one_of(&SUPPORTING_FOLDERS, name)
}

/// Whether the search for skills enters a folder of this name. Inside a skill, no hidden folder is entered.
pub fn may_hold_skills(name: &str, in_skill: bool) -> bool {
    if is_one_of(&PACKAGE_FOLDERS, name) {
        false
    } else if in_skill {
        !path::is_hidden(name) && !is_supporting_folder(name)
    } else {
        !path::is_hidden(name) || HIDDEN_SKILL_FOLDERS.contains(&name)
    }
}

/// Whether a relative path passes through an agent's folder of skills, such as `.claude/skills`.
pub fn is_in_agent_root(relative: &str) -> bool {
    let parts = relative.split('/');
    parts.clone().zip(parts.skip(1)).any(|(agent, next)| path::is_hidden(agent) && next.eq_ignore_ascii_case("skills"))
}

/// A draft that an interrupted write left behind, such as `SKILL.md.tmp-8789012345a1b2c3`.
pub fn is_leftover(name: &str) -> bool {
    name.rsplit_once(".tmp-").is_some_and(|(_, id)| !id.is_empty() && id.chars().all(|c| c.is_ascii_hexdigit()))
}

pub fn is_never_searched(name: &str) -> bool {
    name == "node_modules" || is_git(name)
}

pub fn is_git(name: &str) -> bool {
    name.eq_ignore_ascii_case(".git")
}

fn is_one_of(names: &[&str], name: &str) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}
