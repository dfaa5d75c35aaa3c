use knowhow_authoring::check::fix;
use knowhow_authoring::check::new_skill::{self, NewSkill};
use knowhow_authoring::rewrite::Rewrite;
use knowhow_skill::skill_file::SkillFile;
use pollster::block_on;
use proptest::prelude::*;

use crate::checking::findings;
use crate::project::Project;

const SKILL: &str = "skills/a/SKILL.md";

fn rewrites(project: &mut Project) -> Vec<Rewrite> {
    project.refresh();
    block_on(fix::rewrites(&project.fs, &project.engine.scan, &Default::default()))
}

/// The file after `--fix`, which must read as before and need no second run.
fn fixed_bytes(before: &[u8]) -> Vec<u8> {
    let Some(Rewrite { after, .. }) = rewrites(Project::new().file(SKILL, before)).pop() else { return before.into() };
    let reading = |bytes| {
        let (file, body) = SkillFile::parse(bytes).unwrap();
        let flags = [file.always_apply, file.user_only, file.model_only];
        (file.name.unwrap_or("a".into()), file.description, file.argument_hint, file.paths, flags, body)
    };
    assert_eq!(reading(before), reading(&after));
    assert!(rewrites(Project::new().file(SKILL, &after)).is_empty());
    after
}

fn fixed(text: &str) -> String {
    String::from_utf8(fixed_bytes(text.as_bytes())).unwrap()
}

fn fixed_fields(fields: &str) -> String {
    let (head, tail) = ("---\nname: a\n", "\n---\nBody: text\n");
    fixed(&[head, fields, tail].concat()).strip_prefix(head).unwrap().strip_suffix(tail).unwrap().to_owned()
}

#[test]
fn a_value_is_quoted_and_nothing_else_moves() {
    for (before, after) in [
        ("description:   Use when: asked  \n# A note.", "description:   \"Use when: asked\"  \n# A note."),
        (r#"description: Say: "hi" \d"#, r#"description: 'Say: "hi" \d'"#),
        (r#"description: It's: "hi""#, r#"description: "It's: \"hi\"""#),
        ("description: Use when:\n  asked", "description: \"Use when: asked\""),
        ("description: Post in #releases", "description: \"Post in #releases\""),
        ("argument-hint: [file]", "argument-hint: \"[file]\""),
        ("argument-hint: [from] [to]\nauthor: Me: myself", "argument-hint: \"[from] [to]\"\nauthor: \"Me: myself\""),
        ("paths: *.ts, *.{js,jsx}", "paths: [\"*.ts\", \"*.{js,jsx}\"]"),
        ("description:b\n when_to_use：c", "description: b\nwhen_to_use: c"),
        ("description:\u{a0}b\u{a0}c", "description: b\u{a0}c"),
        ("User_Invocable: false", "user-invocable: false"),
    ] {
        assert_eq!(fixed_fields(before), after);
    }
}

#[test]
fn a_key_that_follows_the_dashes_gets_its_own_line() {
    assert_eq!(fixed("---name: a\r\ndescription: b\r\n---\r\n"), "---\r\nname: a\r\ndescription: b\r\n---\r\n");
}

#[test]
fn what_only_the_author_can_decide_is_left() {
    for fields in [
        "description: b # a comment, or not",
        "description: b\ndescription: c",
        "description:\n  - b\n  - c",
        "descripton: b",
        "allowed-tools: [Read, Write",
        "base: &shared x\nother: *shared",
        "description: b: c\n  # A note.",
    ] {
        assert_eq!(fixed_fields(fields), fields);
    }
    for text in ["---\nname: Other Name\n---\n", "No frontmatter.", "<!-- Ours. -->\n---\nname: a\n---\n"] {
        assert_eq!(fixed(text), text);
    }
}

#[test]
fn one_repair_uncovers_the_next() {
    assert_eq!(
        fixed("\r\n----\r\ndescription: b: c\r\n\r\n# Title\r\n"),
        "---\r\nname: a\r\ndescription: \"b: c\"\r\n---\r\n\r\n# Title\r\n"
    );
    assert_eq!(fixed("---\rname: a"), "---\rname: a\r---\r");
}

#[test]
fn the_encoding_stays() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let text = |description: &str| format!("\u{feff}---\r\nname: a\ndescription: {description}\r\n---\r🐞");
    for encode in encodings {
        assert_eq!(fixed_bytes(&encode(&text("🐞: é"))), encode(&text("\"🐞: é\"")));
    }
}

#[test]
fn every_copy_in_the_workspace_is_fixed_and_no_file_outside() {
    let mut project = Project::new();
    for folder in ["skills/a", ".agents/skills/a", "/home/.claude/skills/a", "/shared/b"] {
        project.file(&format!("{folder}/SKILL.md"), "---\nname: a\ndescription: b: c\n---\n");
    }
    project.link(".claude/skills/a", "skills/a").link("skills/b", "/shared/b");
    let locations: Vec<String> = rewrites(&mut project).into_iter().map(|rewrite| rewrite.location).collect();
    assert_eq!(locations, ["/repo/skills/a/SKILL.md", "/repo/.agents/skills/a/SKILL.md"]);
}

#[test]
fn a_new_skill_needs_a_free_valid_name() {
    let mut project = Project::new();
    project.skill("skills/taken", "", 0).refresh();
    let library = &project.engine.library;
    assert_eq!(new_skill::places(library)[0].label, "skills");
    for name in ["", "../up", "Two Words", "taken"] {
        assert!(
            new_skill::draft(library, &NewSkill { root: "/repo".into(), name: name.into(), description: None })
                .is_err()
        );
    }
}

proptest! {
    #[test]
    fn no_fix_changes_a_reading(
        text in r#"(\n|<!-- a -->\n)?---(-| yaml)?\r?\n( ?(name|Description|description|argument-hint|paths|x|alwaysApply)(: |:|：|:\u{a0})(\PC|true|[:#\[\]{}"'\\*&|>!, -]|: |\n  ){0,8}\r?\n){0,5}(---|\.\.\.)?\n?\PC{0,8}"#,
    ) {
        fixed(&text);
    }

    #[test]
    fn a_new_skill_passes_every_check(name in "[a-z0-9]{1,4}|true|null", description in r#"(\w|: | #|["'\\\[{*-]){1,12}\w"#) {
        let mut project = Project::new();
        let skill = NewSkill { root: "/repo/skills".into(), name: name.clone(), description: Some(description.clone()) };
        let draft = new_skill::draft(&project.engine.library, &skill).unwrap();
        prop_assert!(findings(project.file(&draft.location, draft.text)).is_empty());
        let entry = project.catalog("").skills.remove(0);
        prop_assert_eq!(entry.name, name);
        prop_assert!(entry.description.split_whitespace().eq(description.split_whitespace()));
    }
}
