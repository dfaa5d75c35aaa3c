use knowhow_authoring::check::{self, CheckRequest, Finding, Position, Unsaved};
use pollster::block_on;

use crate::project::{NONE, Project, USER_CONFIG, absolute};

const SKILL: &str = "skills/a/SKILL.md";

fn run(project: &mut Project, request: CheckRequest) -> Vec<Finding> {
    project.refresh();
    block_on(check::run(&project.fs, &project.engine, request))
}

pub fn findings(project: &mut Project) -> Vec<Finding> {
    run(project, CheckRequest::default())
}

/// Each as `path Code`.
fn codes(project: &mut Project) -> Vec<String> {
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
    assert_eq!(codes(&mut project), ["~/.claude/skills/a/SKILL.md DriftedCopy"]);
    assert_eq!(codes(project.file(USER_CONFIG, r#"{"disabled": ["~/.claude/skills/a"]}"#)), NONE);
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
        let found = run(&mut project, CheckRequest { locations: Some(vec![absolute(file)]), unsaved });
        found.iter().map(|finding| format!("{:?}", finding.problem.code)).collect::<Vec<_>>()
    };
    assert_eq!(typed(SKILL, "---\nname: a\ndescription: b\n---\n"), NONE);
    assert_eq!(typed("skills/b/SKILL.md", "---\nname: a\ndescription: d\n---\n"), ["NameMismatch", "ShadowedName"]);
    assert_eq!(typed("knowhow.json", "{\"pinned\": ["), ["InvalidConfig"]);
    assert_eq!(typed("README.md", "[a](gone.md)"), NONE);
}
