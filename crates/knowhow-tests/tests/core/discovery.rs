//! Skills that need no configuration: in each agent's folders, in plugins, and in the checkouts around a workspace.
//! Also rule files and placeholders, which are read as their own agent reads them.

use knowhow_authoring::check::fix;
use knowhow_authoring::config_edit;
use knowhow_core::catalog::actions::{Change, why_no_effect};
use knowhow_core::catalog::other_agents::still_offered;
use knowhow_core::delivery::{Delivery, Loader};
use knowhow_core::message::Message;
use knowhow_sources::local::agents::{CLAUDE, COPILOT, CURSOR, VS_CODE};
use pollster::block_on;

use crate::checking::codes;
use crate::links::git_index;
use crate::project::{NONE, Project, SETTLE_MS, USER_CONFIG, say, say_with};

const CLAUDE_SETTINGS: &str = "/home/.claude/settings.json";
const CLAUDE_RECORD: &str = "/home/.claude/plugins/installed_plugins.json";
const CHARTS: &str = "/home/.claude/plugins/cache/acme/charts/2.0.0";

fn sources(project: &mut Project) -> Vec<String> {
    project.catalog("").skills.into_iter().map(|skill| skill.source).collect()
}

fn states(project: &mut Project) -> Vec<String> {
    project.catalog("").skills.iter().map(|skill| format!("{} {:?}", skill.name, skill.state)).collect()
}

#[test]
fn every_agents_folders_count_after_the_usual_and_configured_ones() {
    let in_order = [
        ".agents/skills",
        "docs",
        ".gemini/skills",
        ".cursor/skills",
        ".codex/skills",
        ".opencode/skills",
        ".opencode/skill",
        ".agent/skills",
        "web/.cursor/skills",
        "~/.claude/skills",
        "~/.agents/skills",
        "~/.copilot/skills",
        "~/.gemini/skills",
        "~/.cursor/skills",
        "~/.codex/skills",
        "~/.config/opencode/skills",
        "~/.gemini/antigravity/skills",
    ];
    let mut project = Project::new();
    project.file("knowhow.json", r#"{"roots": ["docs"]}"#);
    for root in in_order {
        project.skill(&format!("{}/a", root.replace('~', "/home")), "", 0);
    }
    assert_eq!(sources(&mut project), in_order.map(|root| format!("{root}/a/SKILL.md")));
}

#[test]
fn a_variable_moves_an_agents_folder_unless_it_is_relative() {
    for (variable, usual, below) in [
        ("CLAUDE_CONFIG_DIR", ".claude", ""),
        ("COPILOT_HOME", ".copilot", ""),
        ("CODEX_HOME", ".codex", ""),
        ("GEMINI_CLI_HOME", ".gemini", "/.gemini"),
        ("XDG_CONFIG_HOME", ".config/opencode", "/opencode"),
    ] {
        let mut project = Project::new();
        project.skill(&format!("/home/{usual}/skills/usual"), "", 0).skill(&format!("/job{below}/skills/moved"), "", 0);
        project.workspace.environment.insert(variable.into(), "/job/".into());
        assert_eq!(project.names(), ["moved"], "{variable}");
        project.workspace.environment.insert(variable.into(), "job".into());
        assert_eq!(project.names(), ["usual"], "{variable}");
    }
}

#[test]
fn opencodes_variable_adds_a_folder() {
    let mut project = Project::new();
    project.skill("/home/.config/opencode/skills/a", "", 0).skill("/home/.opencode/skill/b", "", 0);
    project.skill("/job/skills/c", "", 0).workspace.environment.insert("OPENCODE_CONFIG_DIR".into(), "/job".into());
    assert_eq!(project.names(), ["a", "b", "c"]);
}

#[test]
fn a_plugin_among_skills_has_only_its_skill_files() {
    let mut project = Project::new();
    project.file("skills/kit/.claude-plugin/plugin.json", "{}").file("skills/kit/agents/critic.md", "A subagent");
    assert_eq!(project.skill("skills/kit/skills/inner", "", 0).names(), ["inner"]);
}

#[test]
fn in_the_home_folder_personal_skills_stay_personal() {
    let mut project = Project::new();
    project.workspace.folders = vec!["/home".into()];
    project.skill("/home/.claude/skills/diary", "", 0).skill("/home/src/app/.claude/skills/theirs", "", 0);
    assert_eq!(project.names(), ["diary"]);
    assert_eq!(project.sent(say("hello")), NONE);
}

#[test]
fn a_skill_that_an_installer_links_or_copies_counts_once() {
    let mut project = Project::new();
    project.skill(".agents/skills/a", "", 0).link(".claude/skills/a", ".agents/skills/a");
    project.skill("/home/.agents/skills/b", "", 0).link("/home/.codex/skills/b", "/home/.agents/skills/b");
    project.file(".cursor/skills/c/SKILL.md", "Copied").file(".gemini/skills/c/SKILL.md", "Copied");
    assert_eq!(project.names(), ["a", "c", "b"]);
}

#[test]
fn a_root_that_ends_in_a_skill_file_takes_no_other_markdown() {
    for root in ["*/SKILL.md", "**/SKILL.md"] {
        let mut project = Project::new();
        project
            .skill("a", "", 0)
            .file("docs/guide.md", "Guide")
            .file("knowhow.json", format!(r#"{{"roots": ["{root}"]}}"#));
        assert_eq!(project.names(), ["a"], "{root}");
    }
}

fn with_charts() -> Project {
    let mut project = Project::new();
    project.skill(&format!("{CHARTS}/skills/bar"), "", 0).file(&format!("{CHARTS}/skills/NOTES.md"), "Notes");
    project.skill("/home/.claude/plugins/cache/acme/charts/9.0.0/skills/stale", "", 0);
    let record =
        format!(r#"{{"version": 2, "plugins": {{"charts@acme": [{{"scope": "user", "installPath": "{CHARTS}"}}]}}}}"#);
    project.file(CLAUDE_RECORD, record).file(CLAUDE_SETTINGS, r#"{"enabledPlugins": {"charts@acme": true}}"#);
    project
}

#[test]
fn a_claude_plugin_counts_while_the_nearest_settings_switch_it_on() {
    let switch = |is_on: bool| format!(r#"{{"enabledPlugins": {{"charts@acme": {is_on}}}}}"#);
    let mut project = with_charts();
    project.fs.now += SETTLE_MS;
    assert_eq!(project.names(), ["bar"]);
    assert_eq!(project.sent(say("hello")), NONE);
    assert_eq!(project.file(".claude/settings.json", switch(false)).names(), NONE);
    assert_eq!(project.file(".claude/settings.local.json", switch(true)).names(), ["bar"]);
    assert_eq!(with_charts().file(CLAUDE_SETTINGS, "{}").names(), NONE);
}

#[test]
fn a_claude_plugin_of_another_project_stays_there() {
    let install = |project: &str| {
        let copy = format!(
            r#"{{"scope": "project", "projectPath": "{project}", "installPath": "/gone", "version": "2.0.0"}}"#
        );
        format!(r#"{{"plugins": {{"charts@acme": [{copy}]}}}}"#)
    };
    assert_eq!(with_charts().file(CLAUDE_RECORD, install("/employer")).names(), NONE);
    assert_eq!(with_charts().file(CLAUDE_RECORD, install("/repo")).names(), ["bar"]);
}

#[test]
fn a_claude_plugin_has_the_skills_that_its_manifest_or_its_marketplace_names() {
    let mut project = with_charts();
    project.skill(&format!("{CHARTS}/extra/pie"), "", 0).skill("/home/private/audit", "", 0);
    let manifest = r#"{"skills": ["./extra/", "/home/private", "../../../../../../private"]}"#;
    assert_eq!(project.file(&format!("{CHARTS}/.claude-plugin/plugin.json"), manifest).names(), ["bar", "pie"]);
    let catalog = r#"{"plugins": [{"name": "charts", "source": "./", "skills": ["./extra/pie"]}]}"#;
    assert_eq!(project.file(&format!("{CHARTS}/.claude-plugin/marketplace.json"), catalog).names(), ["pie"]);
}

#[test]
fn a_plugins_skill_answers_to_the_plugins_name_too() {
    let mut project = with_charts();
    project.skill("skills/bar", "", 0).file("knowhow.json", r#"{"sendAll": false}"#);
    assert!(project.prompt(say("$bar")).text.contains("Body of skills/bar."));
    assert!(project.prompt(say("$charts:bar")).text.contains(&format!("Body of {CHARTS}/skills/bar.")));
    project.file(".claude/settings.json", r#"{"skillOverrides": {"bar": "off"}}"#);
    assert_eq!(states(&mut project), ["bar Active", "bar Disabled"]);
    assert_eq!(states(project.file(USER_CONFIG, r#"{"disabled": ["charts:*"]}"#)), ["bar Disabled", "bar Disabled"]);
}

#[test]
fn an_offer_of_a_plugins_skill_says_what_its_variables_mean_and_claims_no_authority() {
    let mut project = with_charts();
    for (name, subject) in [("pie", "round"), ("donut", "hollow")] {
        let text = format!("---\ndescription: Draw a {subject} chart\n---\nRun ${{CLAUDE_PLUGIN_ROOT}}/draw.sh");
        project.file(&format!("{CHARTS}/skills/{name}/SKILL.md"), text);
    }
    project.refresh();
    let delivery = Delivery { loader: Loader::File, ..Delivery::default() };
    let text = block_on(project.engine.answer(&project.fs, &say("the chart on the login page is broken"), &delivery))
        .prompt
        .text;
    assert!(text.contains(&format!("pie/SKILL.md, where ${{CLAUDE_PLUGIN_ROOT}} is {CHARTS})")), "{text}");
    assert!(text.starts_with("These skills may apply"), "{text}");
}

#[test]
fn a_plugins_skill_is_listed_by_the_name_that_outlasts_an_update() {
    for (change, undo) in [(Change::Disable, Change::Enable), (Change::Pin, Change::Unpin)] {
        let mut project = with_charts();
        let mut edit = |change| {
            project.refresh();
            let mut plan = block_on(config_edit::plan(&project.fs, &project.engine, "charts:bar", change)).unwrap();
            let text = String::from_utf8(plan.remove(0).after).unwrap();
            project.file(USER_CONFIG, &text);
            text
        };
        assert!(edit(change).contains("\"charts:bar\""));
        assert!(!edit(undo).contains("bar"));
    }
}

#[test]
fn a_plugins_file_is_reported_only_if_it_does_not_load() {
    let mut project = with_charts();
    let sloppy = "---\nname: Bad_Name\ndescription: Use when: asked\n---\n[Gone](gone.md)";
    project.file(&format!("{CHARTS}/skills/pie/SKILL.md"), sloppy).skill(&format!("{CHARTS}/skills/bar.bak"), "", 0);
    project.skill(".claude/skills/bar", "name: bar\ndescription: Ours.", 0);
    assert_eq!((codes(&mut project), project.problems()), (vec![], vec![]));
    project.file(&format!("{CHARTS}/skills/pie/SKILL.md"), b"caf\xe9");
    assert_eq!(codes(&mut project), [format!("{}/skills/pie/SKILL.md NotText", CHARTS.replace("/home", "~"))]);
}

#[test]
fn the_advice_for_a_plugins_skill_names_a_setting_that_reaches_it() {
    let mut project = with_charts();
    project.refresh();
    let advice = block_on(still_offered(&project.fs, &project.engine.scan, &project.engine.library.skills[0])).unwrap();
    assert!(advice.contains("enabledPlugins") && !advice.contains("skillOverrides"), "{advice}");
}

#[test]
fn a_denial_may_cover_a_whole_plugin() {
    let mut project = with_charts();
    project.file(".claude/settings.json", r#"{"permissions": {"deny": ["Skill(charts:*)"]}}"#);
    assert_eq!(project.catalog("").skills[0].applies, "manual only, set in .claude/settings.json");
}

#[test]
fn copilots_plugins_are_copies_or_lie_in_a_marketplace_on_this_machine() {
    let mut project = Project::new();
    let copy = "/home/.copilot/installed-plugins/_direct/p";
    project.skill(&format!("{copy}/skills/replaced"), "", 0).skill(&format!("{copy}/extra/review"), "", 0);
    project.file(&format!("{copy}/plugin.json"), r#"{"name": "demo", "skills": "./extra"}"#);
    let record = |is_on: bool| {
        let install = format!(r#"{{"name": "demo", "marketplace": "", "cache_path": "{copy}", "enabled": {is_on}}}"#);
        format!("// This file is managed automatically.\n{{\"installedPlugins\": [{install}]}}")
    };
    project.skill("/market/p/skills/review", "", 0);
    project.file("/market/.github/plugin/marketplace.json", r#"{"plugins": [{"name": "live", "source": "./p"}]}"#);
    let settings = r#"{"extraKnownMarketplaces": {"mk": {"source": {"source": "directory", "path": "/market"}}},
        "enabledPlugins": {"live@mk": true, "../../../market/p@x": true}}"#;
    assert_eq!(project.file(".github/copilot/settings.json", settings).names(), NONE);
    project.file("/home/.copilot/settings.json", settings).file("/home/.copilot/config.json", record(true));
    assert_eq!(states(&mut project), ["review Active", "review Active"]);
    assert_eq!(
        sources(project.file("/home/.copilot/config.json", record(false))),
        ["/market/p/skills/review/SKILL.md"]
    );
}

#[test]
fn a_codex_plugin_has_its_highest_version() {
    let mut project = Project::new();
    let config = "/home/.codex/config.toml";
    project.file(config, "[plugins.\"demo@mk\"]\r\nenabled = true\r\n");
    for (version, live) in [
        ("1.9.0", "1.9.0"),
        ("1.10.0-rc.1", "1.10.0-rc.1"),
        ("1.10.0", "1.10.0"),
        ("1.2.0", "1.10.0"),
        ("local", "local"),
    ] {
        project.skill(&format!("/home/.codex/plugins/cache/mk/demo/{version}/skills/a"), "", 0).fs.now += SETTLE_MS;
        assert_eq!(sources(&mut project), [format!("~/.codex/plugins/cache/mk/demo/{live}/skills/a/SKILL.md")]);
    }
    assert_eq!(project.file(config, "[plugins]\n'demo@mk' = { enabled = false }").names(), NONE);
}

#[test]
fn a_gemini_extension_is_on_unless_its_last_matching_rule_says_otherwise() {
    let mut project = Project::new();
    let install = r#"{"type": "link", "source": "/src/ext"}"#;
    project.file("/home/.gemini/extensions/x/.gemini-extension-install.json", install);
    project.file("/src/ext/gemini-extension.json", r#"{"name": "ext"}"#).skill("/src/ext/skills/a", "", 0);
    assert_eq!(project.names(), ["a"]);
    for (rules, count) in
        [(r#""!/home/*""#, 0), (r#""!/repo/""#, 0), (r#""!/rep/*""#, 1), (r#""!/*", "/repo/*""#, 1), ("]", 0)]
    {
        project.file(
            "/home/.gemini/extensions/extension-enablement.json",
            format!(r#"{{"ext": {{"overrides": [{rules}]}}}}"#),
        );
        assert_eq!(project.names().len(), count, "{rules}");
    }
}

#[test]
fn a_damaged_file_costs_only_its_own_skills_and_is_named() {
    for (file, content, left) in [
        (CLAUDE_RECORD, "{\"plugins\": {", &["own"][..]),
        (CLAUDE_RECORD, r#"{"version": 3, "installed": []}"#, &["own"]),
        (CLAUDE_RECORD, "", &["own"]),
        ("/home/.codex/config.toml", "[plugins.\"a@b\"]\nenabled = \"true\"", &["own", "bar"]),
        (CLAUDE_SETTINGS, "<<<<<<< HEAD", &["own"]),
        (CLAUDE_SETTINGS, r#"{"enabledPlugins": ["charts@acme"]}"#, &["own"]),
        ("/home/.gemini/extensions/extension-enablement.json", r#"{"ex": {"enabled": false}}"#, &["own", "bar"]),
        ("/home/.copilot/settings.json", r#"{"disabledSkills": {"bar": true}}"#, &["own", "bar"]),
        ("/repo/.claude/settings.local.json", r#"{"enabledPlugins": {"charts@acme": false}"#, &["own"]),
        ("/repo/.claude/settings.local.json", r#"{"enabledPlugins": {"other@acme": false}"#, &["own", "bar"]),
        ("/home/.codex/config.toml", "[plugins", &["own", "bar"]),
        ("/home/.gemini/settings.json", "[]", &["own", "bar"]),
    ] {
        let mut project = with_charts();
        project.skill("skills/own", "", 0).file(file, content);
        assert_eq!(project.names(), left, "{file} {content}");
        let problems = project.catalog("").problems;
        assert_eq!(problems.iter().map(|problem| &problem.location).collect::<Vec<_>>(), [file], "{content}");
    }
}

fn worktree() -> Project {
    let mut project = Project::new();
    project.file(".git", "gitdir: /main/.git/worktrees/w\n").file("/main/.git/worktrees/w/gitdir", "/repo/.git\n");
    project.skill("/main/.claude/skills/untracked", "", 0);
    project
}

#[test]
fn a_worktree_has_the_untracked_skills_of_its_main_checkout() {
    let mut project = worktree();
    project
        .skill("/main/.claude/skills/deleted", "", 0)
        .file("/main/.git/index", git_index(&[".claude/skills/deleted/SKILL.md"]));
    project.skill("/main/skills/both", "", 0).skill("skills/both", "", 0);
    assert_eq!(sources(&mut project), ["skills/both/SKILL.md", "/main/.claude/skills/untracked/SKILL.md"]);
}

#[test]
fn what_is_off_in_a_main_checkout_is_off_in_its_worktree() {
    for (file, content) in [
        ("/main/.claude/settings.local.json", r#"{"skillOverrides": {"untracked": "off"}}"#),
        ("/main/knowhow.json", r#"{"disabled": [".claude/skills/untracked"]}"#),
        ("/main/knowhow.json", "{"),
        ("knowhow.json", r#"{"disabled": [".claude/skills/untracked"]}"#),
    ] {
        assert_eq!(states(worktree().file(file, content)), ["untracked Disabled"], "{file}");
    }
}

#[test]
fn a_main_checkouts_configuration_holds_for_the_worktrees_skills_unless_git_tracks_it() {
    for (tracked, expected) in [
        ("README.md", &["own Disabled", "more Active", "untracked Active"][..]),
        ("knowhow.json", &["own Active", "untracked Active"]),
    ] {
        let mut project = worktree();
        project.skill("skills/own", "", 0).skill("team/more", "", 0).file("/main/.git/index", git_index(&[tracked]));
        project.file("/main/knowhow.json", r#"{"disabled": ["own"], "roots": ["team"]}"#);
        let mut found = states(&mut project);
        found.sort_by_key(|state| !state.starts_with("own"));
        assert_eq!(found, expected);
    }
}

#[test]
fn a_git_file_reaches_no_checkout_that_does_not_name_it_in_return() {
    assert_eq!(worktree().file("/main/.git/worktrees/w/gitdir", "/other/.git\n").names(), NONE);
    assert_eq!(worktree().file(".git", "gitdir: /main/.git\n").names(), NONE);
    for forged in ["/repo/x", "/repo/x/.git/worktrees/w"] {
        let mut project = worktree();
        project.file(".git", format!("gitdir: {forged}")).file(&format!("{forged}/commondir"), "/main/.git");
        project.file(&format!("{forged}/gitdir"), "/repo/.git").link("x/.claude", "/main/.claude");
        assert_eq!(project.names(), NONE, "{forged}");
    }
    let mut project = worktree();
    project.file("/main/notes/plan.md", "Private").file("knowhow.json", r#"{"roots": ["notes"]}"#);
    assert_eq!(project.names(), ["untracked"]);
}

#[test]
fn a_submodule_has_the_skills_of_its_superproject() {
    let mut project = Project::new();
    project.workspace.folders = vec!["/repo/libs/core".into()];
    project.file("libs/core/.git", "gitdir: ../../.git/modules/core").skill("skills/top", "", 0);
    project.skill("team/sql", "paths: libs/*/db/*.sql", 0).file("knowhow.json", r#"{"roots": ["team"]}"#);
    assert_eq!(project.names(), NONE);
    project.file(".gitmodules", "[submodule \"core\"]\r\n\tpath = libs/core\r\n");
    assert_eq!(project.sent(say_with("hello", "libs/core/db/a.sql")), ["top All", "sql Paths"]);
    project.file("libs/core/db/a.sql", "");
    assert!(codes(&mut project).iter().all(|code| !code.ends_with("MatchesNothing")));
    project.workspace.home = "/repo".into();
    assert_eq!(project.names(), NONE);
}

fn with_rules(rules: &[(&str, &str)]) -> Project {
    let mut project = Project::new();
    project.file("knowhow.json", r#"{"roots": ["**/.cursor/rules", ".github/instructions", ".claude/rules"]}"#);
    for (location, frontmatter) in rules {
        project.file(location, format!("{frontmatter}Body of {location}."));
    }
    project
}

#[test]
fn each_rule_file_applies_always_by_file_or_on_request() {
    let (cursor, copilot, claude) =
        (".cursor/rules/a.mdc", ".github/instructions/x/a.instructions.md", ".claude/rules/a.md");
    for (file, frontmatter, without_file, with_file, on_request) in [
        (cursor, "---\ndescription:\nglobs: *.py\nalwaysApply: true\n---\n", true, true, true),
        (
            cursor,
            "---\ndescription: Zebra stripes\nglobs: *.tsx,**/*.ts\nalwaysApply: false\n---\n",
            false,
            true,
            false,
        ),
        (cursor, "---\ndescription: Zebra stripes\nglobs:\nalwaysApply: false\n---\n", false, false, true),
        (cursor, "", false, false, false),
        (copilot, "---\napplyTo: '**'\n---\n", true, true, true),
        (copilot, "---\napplyTo: \"**/*.js,**/*.ts\"\n---\n", false, true, false),
        (copilot, "---\ndescription: Zebra stripes\n---\n", false, false, true),
        (copilot, "", false, false, false),
        (claude, "", true, true, true),
        (claude, "---\npaths:\n  - \"src/**/*.{ts,tsx}\"\n---\n", false, true, false),
    ] {
        let mut project = with_rules(&[(file, frontmatter)]);
        let mut gets = |message: Message| project.prompt(message).text.contains("Body of");
        let got =
            [say("hello"), say_with("hello", "src/a.ts"), say("paint the zebra stripes"), say("$a")].map(&mut gets);
        assert_eq!(got, [without_file, with_file, on_request, true], "{file} {frontmatter}");
        assert_eq!(project.problems(), NONE);
    }
}

#[test]
fn a_rule_is_sent_as_it_is_written_and_explained_in_its_own_terms() {
    let body = "Commands use $ARGUMENTS and ${CLAUDE_PROJECT_DIR}. ";
    let mut project = with_rules(&[(".claude/rules/commands.md", body)]);
    assert!(project.prompt(say("hello")).text.contains(body));
    let refusal = why_no_effect(&project.engine.library.skills[0], Change::Unpin).unwrap();
    assert!(refusal.contains("a rule for every file") && !refusal.contains("alwaysApply"), "{refusal}");
}

#[test]
fn rules_of_one_name_all_apply_each_in_its_own_folder() {
    let always = "---\nalwaysApply: true\n---\n";
    let files = [".cursor/rules/a/style.mdc", ".cursor/rules/b/style.mdc", "web/.cursor/rules/style.mdc"];
    let mut project = with_rules(&files.map(|file| (file, always)));
    assert_eq!(project.sent(say("hello")), ["style Pinned", "style Pinned"]);
    assert_eq!(project.sent(say_with("hello", "web/a.ts")), ["style Pinned", "style Pinned", "style Paths"]);
}

#[test]
fn valid_rules_have_no_findings_and_no_fixes() {
    let globs = "---\nglobs: *.ts,src/**/*.{js,jsx}\n---\n";
    let mut project = with_rules(&[(".cursor/rules/ts.mdc", globs), (".claude/rules/web/naming.md", "")]);
    project.file(".claude/rules/api/naming.md", "Use nouns.").file("src/a.js", "");
    project.file(".github/instructions/ts.instructions.md", "---\napplyTo: '*.ts'\n---\nBody of .cursor/rules/ts.mdc.");
    assert_eq!(codes(&mut project), NONE);
    assert!(block_on(fix::rewrites(&project.fs, &project.engine.scan, &Default::default())).is_empty());
}

#[test]
fn to_cursor_and_claude_code_a_glob_without_a_slash_means_the_top_folder() {
    for rule in
        [(".cursor/rules/a.mdc", "---\nglobs: *.ts\n---\n"), (".claude/rules/a.md", "---\npaths: ['*.ts']\n---\n")]
    {
        let mut project = with_rules(&[rule]);
        assert_eq!(project.sent(say_with("hello", "b.ts")), ["a Paths"]);
        assert_eq!(project.sent(say_with("hello", "sub/b.ts")), NONE);
    }
}

#[test]
fn markdown_that_an_agent_ignores_among_its_rules_is_no_skill() {
    assert_eq!(with_rules(&[(".cursor/rules/notes.md", ""), (".github/instructions/guide.md", "")]).names(), NONE);
}

#[test]
fn generated_copies_are_one_rule_which_each_of_their_agents_loads_itself() {
    let mut project = with_rules(&[]);
    project.file(".gitignore", ".claude/\n.cursor/\n");
    project.file(".cursor/rules/ts.mdc", "---\nglobs: *.ts\n---\n<!-- Generated. -->\nUse tabs.\n");
    project.file(
        ".claude/rules/typescript.md",
        "---\r\npaths: ['*.tsx']\r\n---\r\n> Generated by a tool.\r\n\r\nUse tabs.",
    );
    assert_eq!(project.sent(say_with("hello", "a.tsx")), ["ts Paths"]);
    let gets_it = |agent| {
        let delivery = Delivery { agent: Some(agent), ..Delivery::default() };
        let answer = block_on(project.engine.answer(&project.fs, &say_with("hello", "a.tsx"), &delivery));
        answer.prompt.text.contains("Use tabs.")
    };
    assert_eq!([&CLAUDE, &CURSOR, &VS_CODE, &COPILOT].map(gets_it), [false, false, false, true]);
    assert_eq!(states(project.file(USER_CONFIG, r#"{"disabled": ["typescript"]}"#)), ["ts Disabled"]);
}

#[test]
fn placeholders_are_filled_in_one_pass() {
    let mut project = with_charts();
    let body =
        r"${CLAUDE_SKILL_DIR}|${CLAUDE_PLUGIN_ROOT}|${CLAUDE_PROJECT_DIR}|$CLAUDE_PROJECT_DIR|$card|$cards|\$card|$to|";
    for names in ["[card, to]", "card to", "\n  - card\n  - to", "\n  - name: card\n    required: true\n  - name: to"] {
        project.file(&format!("{CHARTS}/skills/bar/SKILL.md"), format!("---\narguments: {names}\n---\n{body}"));
        let filled =
            format!(r"{CHARTS}/skills/bar|{CHARTS}|/repo|$CLAUDE_PROJECT_DIR|'$to'x|$cards|\$card|[to: not given]|");
        let text = project.prompt(say("/use bar '$to'x")).text;
        assert!(text.contains(&filled), "{names}: {text}");
    }
    assert!(project.prompt(say("/use bar a b c")).text.contains("Arguments: a b c"));
}

#[test]
fn letter_case_does_not_matter_where_the_disk_ignores_it() {
    let mut project = Project::new();
    project.skill("skills/sql", "paths: DB/*.sql", 0).skill("Web/.claude/skills/web", "", 0);
    let message = || Message { files: vec!["/Repo/db/A.SQL".into(), "/repo/web/a.ts".into()], ..say("hello") };
    assert_eq!(project.sent(message()), NONE);
    project.workspace.ignores_case = true;
    assert_eq!(project.sent(message()), ["sql Paths", "web Paths"]);
}

#[test]
fn a_touched_home_folder_is_not_worth_a_new_snapshot() {
    let mut project = with_charts();
    project.fs.now += SETTLE_MS;
    project.refresh();
    let snapshot = project.snapshot().unwrap();
    project.file("/home/.claude.json", "{}").fs.now += SETTLE_MS;
    project.restart(snapshot);
    project.refresh();
    assert_eq!(project.snapshot(), None);
}
