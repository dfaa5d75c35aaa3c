//! What the user switched off, in Knowhow or in an agent, stays off.

use knowhow_authoring::config_edit;
use knowhow_core::catalog::actions::Change;
use knowhow_core::catalog::other_agents::still_offered;
use pollster::block_on;

use crate::loading::{for_model, for_user};
use crate::memory_fs::Node;
use crate::project::{NONE, Project, USER_CONFIG, say};

const CLAUDE: &str = "/home/.claude/settings.json";
const CODEX: &str = "/home/.codex/config.toml";

fn two_skills() -> Project {
    let mut project = Project::new();
    project.skill(".agents/skills/deploy", "", 0).skill(".agents/skills/tidy", "", 0);
    project
}

fn applies(project: &mut Project, name: &str) -> String {
    project.catalog("").skills.into_iter().find(|skill| skill.name == name).unwrap().applies
}

#[test]
fn disabled_holds_through_links_and_copies() {
    for entry in ["~/.claude/skills/diary", "/home/.claude/skills/diary/SKILL.md", "~/dotfiles/diary", "diary"] {
        let mut project = Project::new();
        project
            .file("/home/dotfiles/diary/SKILL.md", "Private")
            .link("/home/.claude/skills/diary", "/home/dotfiles/diary");
        project.link("skills/alias", "/home/dotfiles/diary").file(".ai/skills/diary/SKILL.md", "Private");
        assert!(project.prompt(say("hello")).text.contains("Private"));
        project.file(USER_CONFIG, format!(r#"{{"disabled": ["{entry}"]}}"#));
        assert_eq!(project.prompt(say("$alias diary")).text, "", "{entry}");
    }
}

#[test]
fn a_broken_file_switches_off_all_that_it_governs() {
    let broken: [&[u8]; 8] = [
        b"{\"disabled\": [\"deploy\"]",
        b"<<<<<<< HEAD\n{\"disabled\": [\"deploy\"]}\n=======\n{}\n>>>>>>> main\n",
        b"// don\x92t\n{\"disabled\": [\"deploy\"]}",
        b"[\"deploy\"]",
        b"{\"disabled\": {\"deploy\": true}}",
        b"{\"disabled\": [[\"deploy\"]]}",
        b"{\"disabled\": [\"dep[loy\"]}",
        b"{\"Disable\": [\"deploy\"]}",
    ];
    for content in broken {
        let mut project = two_skills();
        project.skill("/home/.claude/skills/own", "alwaysApply: true", 0).file("knowhow.json", content);
        assert_eq!(project.sent(say("hello")), ["own Pinned"]);
        assert!(project.prompt(say("hello")).notices[0].message.contains("the skills that this file governs are off"));
        assert_eq!(applies(&mut project, "tidy"), "off until knowhow.json is corrected");
        assert_eq!(project.file("knowhow.json", "{}").file(USER_CONFIG, content).sent(say("hello")), NONE);
    }
}

#[test]
fn a_file_that_cannot_be_opened_switches_off_too() {
    for node in [Node::Pipe, Node::Folder, Node::Link("/gone".into())] {
        let mut project = two_skills();
        project.fs.put(USER_CONFIG, node);
        assert_eq!(project.sent(say("hello")), NONE);
    }
}

#[test]
fn each_agents_switch_is_honoured_and_named() {
    for (file, content) in [
        (CLAUDE, r#"{"skillOverrides": {"deploy": "off", "tidy": "name-only"}}"#),
        (".claude/settings.local.json", "\u{feff}{\r\n// Mine\r\n\"skillOverrides\": {\"deploy\": \"off\",},\r\n}"),
        ("/home/.copilot/settings.json", r#"{"disabledSkills": ["deploy"]}"#),
        (".github/copilot/settings.json", r#"{"disabledSkills": ["deploy"]}"#),
        (".gemini/settings.json", r#"{"skills": {"disabled": ["Deploy"]}}"#),
        (CODEX, "[[skills.config]]\npath = \"/repo/.agents/skills/deploy/SKILL.md\"\nenabled = false\n"),
        (CODEX, "[skills]\nconfig = [{ path = '~/../repo/.agents/skills/deploy/', enabled = false }]"),
        (CODEX, "[[skills.config]]\nname='deploy'\nenabled=false\n[[skills.config]]\nname='tidy'\nenabled=true"),
        // Shapes that the agent does not define.
        ("/home/.copilot/settings.json", r#"{"disabledSkills": {"deploy": true}}"#),
        (".gemini/settings.json", r#"{"skills": {"disabled": [{"name": "deploy"}]}}"#),
        (CODEX, "[skills]\nconfig = ['deploy']"),
        // Files that do not parse.
        (CLAUDE, "{\"skillOverrides\": {\n<<<<<<< HEAD\n\"a\": \"off\"}\n=======\n\"deploy\": \"off\"}\n>>>>>>> b\n}"),
        (
            "/home/.copilot/settings.json",
            "{\"disabledSkills\": [\n<<<<<<< HEAD\n\"a\"]\n=======\n\"deploy\"]\n>>>>>>> b\n}",
        ),
        (CODEX, "model = \n[skills]\nconfig = [{name=\"a\",enabled=false},\n{name=\"deploy\",enabled=false}]"),
        (CLAUDE, r#"{"skillOverrides": {“deploy”: "off"}, "model": "tidy""#),
        (CODEX, "model = \n[[skills.config]]\nname = \"deploy\"\nenabled = false\n[other]\nname = \"tidy\""),
    ] {
        let mut project = two_skills();
        assert_eq!(project.sent(say("hello")).len(), 2);
        assert_eq!(project.file(file, content).sent(say("hello")), ["tidy All"], "{content}");
        let state = format!("disabled in {}", file.replace("/home", "~"));
        assert_eq!(applies(&mut project, "deploy"), state);
        assert_eq!(for_user(&mut project, "deploy").unwrap_err(), format!("The skill deploy is {state}."));
        let why = block_on(project.engine.answer(&project.fs, &say("hello"), &Default::default()))
            .explain(Some("deploy"))
            .unwrap();
        assert_eq!(why.skills[0].because, format!("It is {state}."));
        let enabling = block_on(config_edit::plan(&project.fs, &project.engine, "deploy", Change::Enable));
        assert!(enabling.unwrap_err().message.contains(&state));
    }
}

#[test]
fn a_skill_made_manual_is_sent_only_when_named() {
    for (file, content) in [
        (CLAUDE, r#"{"skillOverrides": {"deploy": "user-invocable-only"}}"#),
        (CLAUDE, r#"{"permissions": {"deny": ["Skill(deploy *)"]}}"#),
        (
            CLAUDE,
            "{\"permissions\": {\"deny\": [\"Bash([x])\", \"Skill(deploy)\"], \"allow\": [\"Skill(tidy)\"]},\n<<<<<<< HEAD\n",
        ),
        (".agents/skills/deploy/agents/openai.yaml", "policy:\r\n  allow_implicit_invocation: false # Risky\r\n"),
        (".agents/skills/deploy/agents/openai.yaml", "about: a: b\npolicy: {allow_implicit_invocation: \"no\"}"),
    ] {
        let mut project = two_skills();
        assert_eq!(project.sent(say("hello")).len(), 2);
        assert_eq!(project.file(file, content).sent(say("deploy")), ["tidy All"], "{content}");
        assert_eq!(applies(&mut project, "deploy"), format!("manual only, set in {}", file.replace("/home", "~")));
        assert!(for_model(&mut project, "deploy", "").unwrap_err().starts_with("Only the user"));
        assert_eq!(project.sent(say("$deploy"))[0], "deploy Named");
    }
}

#[test]
fn a_workspace_overrides_only_what_its_agent_lets_it() {
    let mut project = two_skills();
    project.file(CLAUDE, r#"{"skillOverrides": {"deploy": "off"}}"#);
    project.file(".claude/settings.json", r#"{"skillOverrides": {"deploy": "on", "tidy": "off"}}"#);
    project.file(".claude/settings.local.json", r#"{"skillOverrides": {"tidy": "on"}}"#);
    project.file(".codex/config.toml", "[[skills.config]]\nname = 'tidy'\nenabled = false");
    assert_eq!(project.sent(say("hello")), ["deploy All", "tidy All"]);

    project.file(USER_CONFIG, r#"{"disabled": ["deploy"]}"#);
    project.file("/home/.gemini/settings.json", r#"{"skills": {"disabled": ["tidy"]}}"#);
    project.file(".gemini/settings.json", r#"{"skills": {"disabled": []}}"#);
    assert_eq!(project.sent(say("hello")), NONE);
}

#[test]
fn a_variable_moves_an_agents_settings() {
    for (variable, file, content) in [
        ("CLAUDE_CONFIG_DIR", "settings.json", r#"{"skillOverrides": {"deploy": "off"}}"#),
        ("COPILOT_HOME", "settings.json", r#"{"disabledSkills": ["deploy"]}"#),
        ("CODEX_HOME", "config.toml", "[[skills.config]]\nname = 'deploy'\nenabled = false"),
        ("GEMINI_CLI_HOME", ".gemini/settings.json", r#"{"skills": {"disabled": ["deploy"]}}"#),
    ] {
        let mut project = two_skills();
        assert_eq!(project.file(&format!("/moved/{file}"), content).sent(say("hello")).len(), 2);
        project.workspace.environment.insert(variable.into(), "/moved/".into());
        assert_eq!(project.sent(say("hello")), ["tidy All"], "{variable}");
    }
}

#[test]
fn no_secret_from_settings_or_the_environment_is_cached() {
    let mut project = two_skills();
    project.workspace.environment.insert("TOKEN".into(), "/SECRET".into());
    project.file(CLAUDE, r#"{"skillOverrides": {"deploy": "off", "env": {"KEY": "SECRET""#).refresh();
    assert!(!String::from_utf8_lossy(&project.snapshot().unwrap()).to_uppercase().contains("SECRET"));
}

#[test]
fn the_agents_that_still_offer_a_skill_are_named() {
    let mut project = two_skills();
    project
        .file(CLAUDE, "{}")
        .file(CODEX, "")
        .file("/home/.copilot/settings.json", r#"{"disabledSkills": ["deploy"]}"#);
    let message = |project: &mut Project| {
        project.refresh();
        let skill = project.engine.library.skills.iter().find(|skill| skill.name() == "deploy").unwrap();
        block_on(still_offered(&project.fs, &project.engine.scan, skill))
    };
    assert!(message(&mut project).unwrap().contains("catalog of Codex ([[skills.config]] in ~/.codex/config.toml)."));
    assert_eq!(message(project.file(CODEX, "[[skills.config]]\nname = 'deploy'\nenabled = false")), None);
}
