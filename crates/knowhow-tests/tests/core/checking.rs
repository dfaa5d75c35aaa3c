use knowhow_agents::hook::HOSTS;
use knowhow_authoring::check::{self, CheckRequest, Finding, Position, Unsaved};
use knowhow_base::problem::{Code, Severity};
use pollster::block_on;

use crate::project::{NONE, Project, USER_CONFIG, absolute, say};

const SKILL: &str = "skills/a/SKILL.md";

fn run(project: &mut Project, request: CheckRequest) -> Vec<Finding> {
    project.refresh();
    block_on(check::run(&project.fs, &project.engine, request))
}

pub fn findings(project: &mut Project) -> Vec<Finding> {
    run(project, CheckRequest::default())
}

/// Each as `path Code`.
pub fn codes(project: &mut Project) -> Vec<String> {
    findings(project).iter().map(|finding| format!("{} {:?}", finding.problem.path, finding.problem.code)).collect()
}

/// Each as its code and the text that an editor would underline.
fn marked_in(project: &mut Project, file: &str, text: &str) -> Vec<String> {
    let shown = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let units: Vec<u16> = shown.encode_utf16().collect();
    let offset = |Position { line, character }| {
        character + shown.split_inclusive('\n').take(line).map(|line| line.encode_utf16().count()).sum::<usize>()
    };
    let mark = |Finding { problem, range, .. }| {
        format!("{:?} {}", problem.code, String::from_utf16(&units[offset(range.start)..offset(range.end)]).unwrap())
    };
    findings(project.file(file, text)).into_iter().map(mark).collect()
}

fn marked(text: &str) -> Vec<String> {
    marked_in(Project::new().file("skills/a/there is.md", "").file("docs/guide.md", ""), SKILL, text)
}

fn with_fields(fields: &str) -> Vec<String> {
    marked(&format!("---\nname: a\ndescription: b\n{fields}\n---\n"))
}

#[test]
fn ranges_are_exact_whatever_the_line_ends() {
    let text = "---\nname: a\ndescription: 🐞 when: é\n---\n```\n[no](code.md)\n```\n🐞🐞 [é](gone.md#top)\n";
    for end in ["\n", "\r\n", "\r"] {
        for mark in ["", "\u{feff}"] {
            let text = format!("{mark}{}", text.replace('\n', end));
            assert_eq!(marked(&text), ["InvalidYaml 🐞 when: é", "MissingFile gone.md#top"]);
        }
    }
}

#[test]
fn each_message_names_who_minds() {
    let mut project = Project::new();
    let long = "x".repeat(65);
    project
        .file("skills/bare/SKILL.md", "Just text.")
        .skill("skills/colon", "name: colon\ndescription: Use when: asked", 0)
        .skill("skills/hint", "name: hint\ndescription: b\nargument-hint: [file]", 0)
        .skill("skills/hash", "name: hash\ndescription: Post in #releases", 0)
        .skill("skills/long", &format!("name: long\ndescription: {}", "é".repeat(1025)), 0)
        .skill("skills/longer", &format!("name: longer\ndescription: {}", "é".repeat(1537)), 0)
        .skill("skills/just-fits", &format!("name: just-fits\ndescription: {}", "é".repeat(1024)), 0)
        .skill("skills/café", "name: café\ndescription: b", 0)
        .skill(&format!("skills/{long}"), &format!("name: {long}\ndescription: b"), 0)
        .skill("skills/other", "name: Other_One\ndescription: b", 0)
        .skill("skills/empty", "license: MIT", 0)
        .skill("skills/large", "name: large\ndescription: b", 17_000)
        .skill("skills/large-manual", "name: large-manual\ndescription: b\ndisable-model-invocation: true", 17_000)
        .file("skills/loose.md", "No other agent reads this file.");
    let line = |Finding { problem, .. }| {
        format!("{}:{} {:?}\n  {}", problem.path, problem.line, problem.code, problem.message)
    };
    insta::assert_snapshot!(findings(&mut project).into_iter().map(line).collect::<Vec<_>>().join("\n"));
}

#[test]
fn keys_and_values_are_marked_where_they_stand() {
    assert_eq!(with_fields("user_invocable: false"), ["MisspelledKey user_invocable"]);
    assert_eq!(with_fields("user-invokable: false"), ["MisspelledKey user-invokable"]);
    assert_eq!(with_fields("alwaysApply: ture"), ["InvalidValue ture"]);
    assert_eq!(with_fields("paths: \"[a\""), ["InvalidGlob \"[a\""]);
    assert_eq!(with_fields("description: c"), ["InvalidYaml description"]);
    assert_eq!(with_fields("x: a: b\nargument-hint: [c]"), ["InvalidYaml a: b", "NotAString [c]"]);
    assert_eq!(with_fields("metadata: none"), ["InvalidMetadata metadata"]);
    assert_eq!(with_fields(&format!("compatibility: {}", "x".repeat(501))), ["ValueTooLong compatibility"]);
    assert_eq!(with_fields("version: 2\ntags: [a, b]\nargument-hint: \"[x]\" # shown in menus"), NONE);
    assert_eq!(marked("---\n{\"name\": \"a\", \"description\": \"b\"}\n---\n"), NONE);
}

#[test]
fn what_loading_reports_has_the_same_words_in_a_check_and_gains_nothing() {
    let mut project = Project::new();
    project.skill("skills/a", "name: A\ndescription: b: c", 0).file("skills/b.md", b"caf\xe9").link("skills/c", "gone");
    project.file("knowhow.json", r#"{"pins": [], "pinned": ["nothing"]}"#);
    let listed = project.catalog("").problems;
    let checked: Vec<_> = findings(&mut project).into_iter().map(|finding| finding.problem).collect();
    assert_eq!((listed.len(), checked.len()), (4, 7));
    assert!(listed.iter().all(|problem| checked.contains(problem)));
}

#[test]
fn only_a_real_link_to_a_missing_file_is_reported() {
    let body = |body: &str| marked(&format!("---\nname: a\ndescription: b\n---\n{body}\n"));
    assert_eq!(body("![x](img/a.png) [y][z]\n\n[z]: ../b/SKILL.md"), ["MissingFile [y][z]", "MissingFile img/a.png"]);
    assert_eq!(body("[a](there%20is.md#x) [b](<./there is.md>) [c](../../docs/) [d](docs/guide.md)"), NONE);
    assert_eq!(body("`[a](gone.md)` [b](https://example.com/a.md) [c](#top) [d](url) [e]({name}.md) <a@b.c>"), NONE);
    assert_eq!(
        body(&format!("[a](gone.md)\n\n{} [b](deep.md)", ">".repeat(300_000))).len(),
        2,
        "it is over budget too"
    );
}

#[test]
fn a_shared_name_is_told_from_a_copy_that_drifted() {
    let skill = |steps: &str| format!("---\nname: a\ndescription: Ship it.\n---\nBuild.\nTest.\n{steps}\n");
    let second = |text: &str| marked_in(Project::new().file(SKILL, skill("Tag.")), ".agents/skills/a/SKILL.md", text);
    assert_eq!(second(&skill("Tag.")), NONE);
    assert_eq!(second(&skill("Tag.").replace('\n', "\r\n")), NONE);
    assert_eq!(second(&skill("Sign.")), ["DriftedCopy Sign."]);
    assert_eq!(second("---\nname: a\ndescription: Bake.\n---\nKnead.\n"), ["ShadowedName a"]);

    let mut project = Project::new();
    project.file(SKILL, skill("Tag.")).file("web/.claude/skills/a/SKILL.md", skill("Upload."));
    assert_eq!(codes(&mut project), NONE, "a package's own skill wins there");
    project.file("/home/.claude/skills/a/SKILL.md", skill("Rest."));
    assert_eq!(codes(&mut project), ["~/.claude/skills/a/SKILL.md DriftedCopy", "skills/a/SKILL.md AgentChoosesOther"]);
    assert_eq!(
        codes(project.file(USER_CONFIG, r#"{"disabled": ["~/.claude/skills/a"]}"#)),
        ["skills/a/SKILL.md AgentChoosesOther"]
    );
}

#[test]
fn entries_that_name_nothing_are_marked() {
    let mut project = Project::new();
    project.skill("plugins/x/skills/deploy", "name: deploy\ndescription: b", 0);
    project.skill("/home/.claude/skills/diary", "name: diary\ndescription: b", 0).file("/home/notes/a.md", "A note.");
    project.file(
        USER_CONFIG,
        r#"{"roots": ["~/notes", "/home/n*", "elsewhere"], "pinned": ["diary", "skill://offline/a"]}"#,
    );
    let config = r#"{"roots": ["./plugins/*/skills/**", "plugins/*/skils", "gone"], "🐞": 1,
        "pinned": ["skill://local/deploy", "plugins/x", "deplyo", "diary", "["],
        "disabled": ["old-*"]}"#;
    let mut marks = marked_in(&mut project, "knowhow.json", config);
    marks.sort();
    let nothing =
        ["deplyo", "diary", "gone", "old-*", "plugins/*/skils"].map(|entry| format!("MatchesNothing \"{entry}\""));
    assert_eq!(marks, [&["InvalidGlob \"[\"".to_owned()], &nothing[..], &["UnknownKey \"🐞\"".to_owned()]].concat());
    assert!(findings(&mut project).iter().any(|finding| finding.problem.message.ends_with("Did you mean deploy?")));
}

#[test]
fn a_pin_that_can_have_no_effect_is_marked() {
    let mut project = Project::new();
    for (name, more) in [("manual", "disable-model-invocation: true"), ("off", ""), ("plain", "")] {
        project.skill(&format!("skills/{name}"), &format!("name: {name}\ndescription: b\n{more}"), 0);
    }
    let config = r#"{"pinned": ["manual", "off", "plain", "skills/*"], "disabled": ["off"]}"#;
    assert_eq!(
        marked_in(&mut project, "knowhow.json", config),
        ["MatchesNothing \"manual\"", "MatchesNothing \"off\""]
    );
    for (finding, cause) in findings(&mut project).iter().zip(["only when you name it", "disabled"]) {
        let message = &finding.problem.message;
        assert!(message.starts_with("This pin has no effect. ") && message.contains(cause), "{message}");
    }
}

#[test]
fn paths_that_start_nowhere_are_marked() {
    assert_eq!(with_fields("paths: doc/**/*.md"), ["MatchesNothing doc/**/*.md"]);
    assert_eq!(with_fields("paths: doc/**, docs/**"), NONE);
    assert_eq!(with_fields("paths: \"**/*.sql\""), NONE);
}

#[test]
fn unsaved_text_stands_in_for_the_file() {
    let mut project = Project::new();
    project.skill("skills/a", "name: a\ndescription: b: c", 0).skill("skills/b", "name: b\ndescription: d", 0);
    let mut typed = |file: &str, text: &str| {
        let unsaved = vec![Unsaved { location: absolute(file), text: text.to_owned() }];
        let found = run(
            &mut project,
            CheckRequest { locations: Some(vec![absolute(file)]), unsaved, ..CheckRequest::default() },
        );
        found.iter().map(|finding| format!("{:?}", finding.problem.code)).collect::<Vec<_>>()
    };
    assert_eq!(typed(SKILL, "---\nname: a\ndescription: b\n---\n"), NONE);
    assert_eq!(typed("skills/b/SKILL.md", "---\nname: a\ndescription: d\n---\n"), ["NameMismatch", "ShadowedName"]);
    assert_eq!(typed("knowhow.json", "{\"pinned\": ["), ["InvalidConfig"]);
    assert_eq!(typed("README.md", "[a](gone.md)"), NONE);
}

const REVIEW: &str = "Review a pull request for bugs, missing tests and style problems.";

fn described(project: &mut Project, name: &str, description: &str) {
    project.skill(&format!("skills/{name}"), &format!("name: {name}\ndescription: {description}"), 0);
}

#[test]
fn a_copy_under_a_new_name_overlaps_and_a_sibling_does_not() {
    let second = |name: &str, description: &str| {
        let mut project = Project::new();
        described(&mut project, "a-review", REVIEW);
        described(&mut project, "a-java-client", "Call the billing API from Java, with retries and paging.");
        described(&mut project, name, description);
        codes(&mut project)
    };
    assert_eq!(second("critique", REVIEW), ["skills/critique/SKILL.md Overlap"]);
    let reworded = "Reviews pull requests and finds style problems, bugs or tests that are missing.";
    assert_eq!(second("critique", reworded), ["skills/critique/SKILL.md Overlap"]);
    assert_eq!(second("critique", &format!("{REVIEW}\ndisable-model-invocation: true")), NONE);
    assert_eq!(second("open", "Open a pull request with a title and a summary."), NONE);
    assert_eq!(second("python-client", "Call the billing API from Python, with retries and paging."), NONE);
}

#[test]
fn many_copies_give_one_finding_each() {
    let mut project = Project::new();
    for number in 0..200 {
        described(&mut project, &format!("copy-{number}"), REVIEW);
    }
    assert_eq!(codes(&mut project).len(), 199);
}

#[test]
fn a_trigger_that_does_not_get_its_skill_is_marked() {
    let mut project = Project::new();
    described(&mut project, "deploy", "Deploy to production.\ntriggers: [go live, push the button]");
    described(&mut project, "stream", "Start a video broadcast.\ntriggers: [roll camera]");
    assert_eq!(codes(&mut project), NONE);

    let config = r#"{"triggers": {"stream": ["Go live!"], "straem": ["on air"]}}"#;
    let found = findings(project.file("knowhow.json", config));
    let in_config: Vec<_> = found.iter().filter(|it| it.problem.path == "knowhow.json").map(|it| &it.problem).collect();
    assert_eq!(in_config[0].code, Code::MatchesNothing);
    assert!(in_config[0].message.ends_with("Did you mean stream?"));
    for name in ["deploy", "stream"] {
        let is_sent =
            project.file("knowhow.json", config.replacen('{', r#"{"sendAll": false, "#, 1)).sent(say("go live"));
        let is_marked = found.iter().any(|Finding { problem, .. }| {
            problem.code == Code::TriggerConflict
                && [format!("select {name},"), format!("instead of {name}")]
                    .iter()
                    .any(|it| problem.message.contains(it))
        });
        assert_eq!(is_marked, !is_sent.contains(&format!("{name} Ranked")), "{found:?}");
    }
    assert!(found.iter().any(|finding| finding.problem.code == Code::TriggerConflict));
}

#[test]
fn pins_that_together_exceed_the_budget_are_marked() {
    let mut project = Project::new();
    for name in ["a", "b"] {
        project.skill(&format!("skills/{name}"), &format!("name: {name}\ndescription: c"), 9000);
    }
    assert_eq!(codes(project.file("knowhow.json", r#"{"pinned": ["a"]}"#)), NONE);
    assert_eq!(codes(project.file("knowhow.json", r#"{"pinned": ["a", "b"]}"#)), ["skills/b/SKILL.md OverBudget"]);
}

#[test]
fn a_standing_skill_that_a_hook_cannot_carry_gets_a_note() {
    let mut project = Project::new();
    project.skill("skills/a", "name: a\ndescription: b", 3000);
    let notes = |project: &mut Project| {
        let hooks = HOSTS.map(|host| host.delivery()).into();
        let found = run(project, CheckRequest { hooks, ..CheckRequest::default() });
        found.iter().map(|Finding { problem, .. }| (problem.code, problem.severity)).collect::<Vec<_>>()
    };
    let expected = [(Code::OverHookLimit, Severity::Note)];
    assert_eq!(notes(&mut project), [], "it is not pinned, and Cursor is not here");
    assert_eq!(notes(project.reopened().file("knowhow.json", r#"{"pinned": ["a"]}"#)), expected);
    assert_eq!(notes(project.file("/home/.cursor/hooks.json", "{}")), expected);
}

#[test]
fn a_personal_skill_that_claude_code_prefers_is_named() {
    let with_personal = |root: &str, description: &str| {
        let mut project = Project::new();
        project.file(".claude/skills/a/SKILL.md", "---\nname: a\ndescription: Ours.\n---\n");
        project.file(&format!("/home/{root}/a/SKILL.md"), format!("---\nname: a\ndescription: {description}\n---\n"));
        codes(&mut project).contains(&".claude/skills/a/SKILL.md AgentChoosesOther".to_owned())
    };
    assert!(with_personal(".claude/skills", "Mine."));
    assert!(!with_personal(".claude/skills", "Ours.") && !with_personal(".copilot/skills", "Mine."));
}

#[test]
fn skills_outside_the_roots_are_a_warning_only_if_they_are_most() {
    let mut project = Project::new();
    let found = |project: &mut Project| {
        let [Finding { problem, .. }] = findings(project).try_into().unwrap();
        assert!(problem.code == Code::OutsideRoots && problem.message.contains("knowhow init"));
        problem.severity
    };
    assert_eq!(found(project.skill("plugins/x/skills/b", "name: b\ndescription: c", 0)), Severity::Warning);
    assert_eq!(found(project.skill("skills/a", "name: a\ndescription: d", 0)), Severity::Note);
}

#[test]
fn a_path_stands_for_the_skills_at_it_below_it_or_around_it() {
    let mut project = Project::new();
    project.skill("skills/a", "", 0).skill("skills/ab", "", 0).file("skills/a/notes/x.md", "").file("README.md", "");
    project.link(".agents/skills/a", "skills/a").refresh();
    let at = |path: &str| {
        let found = block_on(check::targets_at(&project.fs, &project.engine, &[absolute(path)]));
        assert_eq!(found.matched, [!found.locations.is_empty()], "{path}");
        found.locations
    };
    for path in ["skills/a", "skills/a/", "skills/a/SKILL.md", "skills/a/notes/x.md", ".agents/skills/a"] {
        assert_eq!(at(path), ["/repo/skills/a/SKILL.md"], "{path}");
    }
    assert_eq!(at("skills").len(), 2);
    assert_eq!(at("knowhow.json"), ["/repo/knowhow.json"]);
    assert_eq!(at("README.md"), NONE);
}

#[test]
fn an_overlap_is_reported_if_either_file_is_checked() {
    let mut project = Project::new();
    let description = "description: Build and publish Docker images for the staging cluster.";
    for name in ["containers", "docker"] {
        project.skill(&format!("skills/{name}"), &format!("name: {name}\n{description}"), 0);
    }
    assert_eq!(codes(&mut project), ["skills/docker/SKILL.md Overlap"]);
    for file in ["skills/containers/SKILL.md", "skills/docker/SKILL.md"] {
        let request = CheckRequest { locations: Some(vec![absolute(file)]), ..CheckRequest::default() };
        let [Finding { problem, .. }] = run(&mut project, request).try_into().unwrap();
        assert_eq!((problem.path.as_str(), problem.code), (file, Code::Overlap));
    }
}
