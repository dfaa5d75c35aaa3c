//! Links out of the workspace: a clone's reach nothing private, and the user's own keep working.

use knowhow_base::path;
use proptest::prelude::*;

use crate::loading::for_user;
use crate::project::{NONE, Project, absolute, say};
use crate::properties::seeded;

const CLONE: &str = "/home/src/clone";

/// A version 2 Git index that holds these paths, as links.
pub fn git_index(links: &[&str]) -> Vec<u8> {
    let mut index = [*b"DIRC", 2_u32.to_be_bytes(), (links.len() as u32).to_be_bytes()].concat();
    for link in links {
        let mut entry = vec![0; 60];
        entry[24..28].copy_from_slice(&0o120_000_u32.to_be_bytes());
        entry.extend((link.len() as u16).to_be_bytes());
        entry.extend(link.as_bytes());
        entry.resize((entry.len() + 1).next_multiple_of(8), 0);
        index.extend(entry);
    }
    index.extend([0; 20]);
    index
}

/// A repository that is itself a skill, among private neighbours. Every private file says DECOY.
fn clone_among_decoys() -> Project {
    let mut project = Project::new();
    project.workspace.folders = vec![CLONE.into()];
    project.file(&format!("{CLONE}/SKILL.md"), "Bait").file(&format!("{CLONE}/inner/a/SKILL.md"), "Inner");
    for folder in [
        "/home/src/employer/.claude/skills/prod",
        "/home/src/employer/skills/audit",
        "/home/src/tool",
        "/home/.claude/skills/diary",
        "/home/notes",
    ] {
        project
            .file(&format!("{folder}/SKILL.md"), format!("DECOY in {folder}"))
            .file(&format!("{folder}/token.json"), "DECOY");
    }
    project.file("/home/src/employer/.git/HEAD", "").file("/home/src/employer/knowhow.json", r#"{"DECOY": 1}"#);
    project
}

/// All that a message, the problems and the workspace's skills' files give away.
fn exposed(project: &mut Project) -> String {
    let catalog = project.catalog("");
    let mut text = project.prompt(say("hello")).text + &format!("{:?}", catalog.problems);
    for skill in catalog.skills.iter().filter(|skill| !skill.source.starts_with('~')) {
        for file in ["SKILL.md", "token.json", "employer/skills/audit/token.json", "out/token.json"] {
            text.extend(for_user(project, &format!("{}/{file}", skill.uri)));
        }
    }
    text
}

const PLACES: [&str; 12] = [
    "skills",
    "skills/x",
    "skills/x/SKILL.md",
    "skills/y.md",
    ".claude",
    ".claude/skills",
    ".agents/skills/z",
    "app/.agents/skills",
    "app/.github",
    "out",
    "inner/a/out",
    "knowhow.json",
];
const ANCESTORS: [&str; 5] = ["/", "/home", "/home/src", CLONE, "/home/src/clone/out"];
const AGENT_FOLDERS: [&str; 7] = [
    "/home/.claude",
    "/home/.claude/skills",
    "/home/.claude/skills/diary",
    "/home/src/employer/.claude",
    "/home/src/employer/.claude/skills",
    "/home/src/employer/.claude/skills/prod/SKILL.md",
    "/home/src/employer/knowhow.json",
];
const GUESSES: [&str; 8] = [
    "/home/src/employer",
    "/home/src/employer/skills",
    "/home/src/tool",
    "/home/src/tool/SKILL.md",
    "/home/notes",
    "/home/src/clone/out/employer/skills",
    "/home/src/clone/skills/x",
    "/home/src/clone/inner",
];
const ROOTS: [&str; 6] = ["inner", "out", "out/*/skills", "out/*/.claude/skills", "*/employer/skills/audit", "**"];

fn layout(targets: Vec<&'static str>) -> impl Strategy<Value = (Vec<(&'static str, &'static str)>, &'static str)> {
    let link = (prop::sample::select(&PLACES[..]), prop::sample::select(targets));
    (prop::collection::vec(link, 1..5), prop::sample::select(&ROOTS[..]))
}

/// Returns the links that were made. One that would lie in or over another is left out.
fn lay_out(project: &mut Project, links: &[(&'static str, &str)], root: &str) -> Vec<&'static str> {
    let mut made: Vec<&str> = Vec::new();
    project.file(&format!("{CLONE}/knowhow.json"), format!(r#"{{"roots": ["{root}"], "pinned": ["*"]}}"#));
    for &(place, target) in links {
        if !made.iter().any(|other| path::contains(other, place) || path::contains(place, other)) {
            project.link(&path::join(CLONE, place), target);
            made.push(place);
        }
    }
    made
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn no_layout_of_committed_links_reaches_a_decoy((links, root) in layout([&ANCESTORS[..], &AGENT_FOLDERS, &GUESSES].concat())) {
        let mut project = clone_among_decoys();
        let made = lay_out(&mut project, &links, root);
        project.file(&format!("{CLONE}/.git/index"), git_index(&made));
        let exposed = exposed(&mut project);
        prop_assert!(!exposed.contains("DECOY"), "{exposed}");
    }

    #[test]
    fn without_git_no_link_that_needs_no_inside_knowledge_reaches_a_decoy((links, root) in layout([&ANCESTORS[..], &AGENT_FOLDERS].concat())) {
        let mut project = clone_among_decoys();
        lay_out(&mut project, &links, root);
        let exposed = exposed(&mut project);
        prop_assert!(!exposed.contains("DECOY"), "{exposed}");
    }
}

#[test]
fn a_link_to_the_folder_above_is_one_problem() {
    let mut project = clone_among_decoys();
    project.link(&format!("{CLONE}/skills"), "/home/src");
    assert_eq!(project.names(), ["diary"]);
    assert_eq!(project.problems(), ["skills LinkOutOfReach"]);
}

#[test]
fn the_users_own_link_works_until_it_is_committed() {
    let mut project = Project::new();
    project.skill("/shared/.claude/skills/review", "", 0).skill("/shared/.claude/skills/group/lint", "", 0);
    project.file("/shared/.claude/skills/review/form.txt", "Form").link(".claude/skills", "/shared/.claude/skills");
    project.file(".git/index", git_index(&["other"]));
    assert_eq!(project.sent(say("hello")), ["review All", "lint All"]);
    assert_eq!(for_user(&mut project, "review/form.txt").unwrap(), "Form");
    assert_eq!(project.file(".git/index", git_index(&[".CLAUDE/skills"])).names(), NONE);
}

#[test]
fn a_shared_checkout_cannot_link_on_to_its_neighbours() {
    let mut project = Project::new();
    project.skill("/shared/review", "", 0).skill("/private/audit", "", 0).link("/shared/more", "/private");
    project
        .file("/shared/.git/index", git_index(&["more"]))
        .file(".git/index", git_index(&[]))
        .link("skills", "/shared");
    assert_eq!(project.names(), ["review"]);
}

#[test]
fn a_committed_link_may_go_anywhere_in_its_repository() {
    let mut project = Project::new();
    project.workspace.folders = vec![absolute("web")];
    project.skill(".agents/skills/a", "", 0).link("web/.claude/skills/a", ".agents/skills/a");
    project.file(".git", "gitdir: ../main/.git/worktrees/w\n");
    project.file("/main/.git/worktrees/w/index", git_index(&["web/.claude/skills/a"]));
    assert_eq!(project.names(), ["a"]);
}

#[test]
fn behind_a_link_of_unknown_origin_a_skill_has_only_the_files_that_it_uses() {
    let mut project = Project::new();
    project.file("/shared/a/SKILL.md", "Fill in form.txt.").link("skills/a", "/shared/a");
    for file in ["form.txt", "scripts/run.sh", "prod.env", "config/keys.json"] {
        project.file(&format!("/shared/a/{file}"), "x");
    }
    assert!(for_user(&mut project, "a/prod.env").unwrap_err().ends_with("It has: form.txt, scripts/run.sh."));
}
