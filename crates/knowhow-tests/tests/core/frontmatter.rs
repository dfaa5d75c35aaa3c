use knowhow_base::problem::Code;
use knowhow_skill::skill_file::SkillFile;

fn parse(text: &str) -> (SkillFile, String) {
    SkillFile::parse(text.as_bytes()).unwrap()
}

/// Each line end and byte-order mark must give the same reading.
#[track_caller]
fn check(text: &str, name: Option<&str>, description: &str, body: &str) {
    for (mark, line_end) in [("", "\n"), ("\u{feff}", "\r\n"), ("", "\r")] {
        let (file, read_body) = parse(&format!("{mark}{}", text.replace('\n', line_end)));
        assert_eq!(
            (file.name.as_deref(), file.description.as_str()),
            (name, description),
            "{text:?} with {line_end:?}"
        );
        assert_eq!(read_body, body.replace('\n', line_end), "{text:?}");
    }
}

#[test]
fn a_description_is_read_as_typed() {
    for typed in [
        "Steps: one, two: three",
        "Ends with a colon:",
        "[WIP] a draft",
        "[just, brackets]",
        "{team} rules",
        "#ops and # more",
        "!important rules",
        "&nbsp;spacing rules",
        "% of users",
        "- a dash first",
        ">50% of calls",
        "| a pipe first",
        "'Tis the season",
        "\"Yes\" beats \"no\"",
        "true",
        "1.10",
    ] {
        check(&format!("---\nname: a\ndescription: {typed}\n---\nB\n"), Some("a"), typed, "B\n");
    }
}

#[test]
fn quotes_and_blocks_mean_what_the_author_meant() {
    for (typed, meant) in [
        (r#""Tab\tand \u00e9""#, "Tab\tand é"),
        ("'It''s fine' # a note", "It's fine"),
        ("'It's broken'", "It's broken"),
        (r#""Say "hi" first""#, r#"Say "hi" first"#),
        (r#""Clean C:\Users\me""#, r"Clean C:\Users\me"),
        ("\"One\ntwo\"", "One two"),
        ("\n  \"On the next line\"", "On the next line"),
        (">-\n  One\n  two\n\n  three", "One two\nthree"),
        ("| # a note\n  One\n    ---\n  key: two", "One\n  ---\nkey: two"),
        ("|\n\tOne\n\ttwo", "One\ntwo"),
        (">\nNot indented\nat all", "Not indented at all"),
        ("Wrapped: over\n  two lines: here", "Wrapped: over two lines: here"),
        ("Wrapped without\nany indent", "Wrapped without any indent"),
        ("First part.\n\nSecond part.", "First part.\nSecond part."),
        ("~", ""),
        ("“Curly”", "Curly"),
        ("‘It’s curly’", "It’s curly"),
        ("“Deploy” means push”", "“Deploy” means push”"),
        ("“Yes” beats “no”", "“Yes” beats “no”"),
        ("|\n a\n ---\n b", "a\n---\nb"),
        ("\"Use it.\nExample: one\nuser: hi\"", "Use it. Example: one user: hi"),
        ("Use for files with these\n  paths: src and lib", "Use for files with these paths: src and lib"),
        ("\"Deploy.\"\nLast reviewed: 2024", "Deploy."),
        ("One: two\nLast reviewed: 2024", "One: two"),
    ] {
        check(&format!("---\ndescription: {typed}\nname: a\n---\nB\n"), Some("a"), meant, "B\n");
    }
}

#[test]
fn a_name_is_kept_as_typed() {
    for (typed, name) in [("3.10", "3.10"), ("007", "007"), ("no", "no"), ("\"a b\"", "a b"), ("c# # a note", "c#")] {
        check(&format!("---\nname: {typed}\n---\n"), Some(name), "", "");
    }
}

#[test]
fn keys_are_found_however_they_are_laid_out() {
    for block in [
        "name:a\ndescription:d",
        "name : a\n\"description\": d",
        "Name: a\nDescription: d",
        "\u{200b}name: a\ndescription\u{200e}: d",
        "name： a\ndescription：d",
        "name: a\n description: d",
        "\tname: a\n\tdescription: d",
        "   name: a\ndescription: d",
        "name: z\nname: a\n\n# a comment\n\ndescription: d\n",
        "name: a\nmetadata:\n  name: z\n  description: z\ndescription: d",
        "name: a\ntools:\n- x\n- y\nbroken: [1, {\ndescription: d",
        "{\"name\": \"a\",\n \"description\": \"d\"}",
        "name: a\nallowed tools: Read\ndescription: d\nog:title: t\n\"my key\": 1\n",
        "name: a\nversion:1.0\ndescription: d",
        "name: &n a\nalso: *n\ndescription: d",
    ] {
        check(&format!("---\n{block}\n---\nB\n"), Some("a"), "d", "B\n");
    }
}

#[test]
fn the_fence_is_found_after_blank_lines_and_comments() {
    for before in ["\n \t\n", "<!-- one -->\n\n<!--\n---\ntwo\n-->\n", "# generated\n", " "] {
        check(&format!("{before}---\nname: a\n---\nB"), Some("a"), "", "B");
    }
    for dashes in ["—", "—-", "–-"] {
        check(&format!("{dashes}\nname: a\n{dashes}\nB"), Some("a"), "", "B");
    }
    for closing in ["...", "-----", " ---", "--- # end"] {
        check(&format!("---\nname: a\n{closing}\nB"), Some("a"), "", "B");
    }
}

#[test]
fn a_long_dash_does_not_close_a_plain_fence() {
    assert!(parse("---\nname: n\n–\ndisable-model-invocation: true\n---\nB").0.user_only);
    check("---\nname: d\ndescription:\n –\n more\n---\nB", Some("d"), "– more", "B");
}

#[test]
fn a_key_may_follow_the_opening_dashes() {
    for start in ["---name: a", "--- name: a", "----name: a"] {
        let text = format!("{start}\ndescription: d\n---\nB\n");
        check(&text, Some("a"), "d", "B\n");
        assert_eq!(parse(&text).0.warnings[0].code, Code::IrregularFence);
    }
}

#[test]
fn an_unclosed_fence_does_not_swallow_the_body() {
    for body in [
        "\n# Title\n\nText.\n\n---\n\nMore.\n",
        "# Title\nText.\n\n---\nMore.\n",
        "\nNote: careful.\n\nText.\n",
        "Straight on.\n",
        "Run the tests.\nThen deploy.\n\n---\nFooter\n",
        "\n# Form\nFill in these:\nname: yours\ndescription: what\n\n---\nFooter\n",
        "\n# Steps\n\n    npm test\n",
        "\nAn example:\n\n```\n---\nname: z\n---\n```\n",
        "",
    ] {
        check(&format!("---\nname: a\ndescription: d\n{body}"), Some("a"), "d", body);
    }
}

#[test]
fn a_description_may_have_paragraphs_without_an_indent() {
    let text = "--- # meta\nname: a\ndescription: Deploy.\n\n<example>Ship it</example>\nmodel: opus\n---\nB";
    check(text, Some("a"), "Deploy.\n<example>Ship it</example>", "B");
}

#[test]
fn a_rule_is_not_a_fence() {
    for text in [
        "---\n\nSome text.\n\n---\n\nMore.\n",
        "# Title\n\n---\nNote: this\n---\n",
        "Text\n---\nname: a\n---\n",
        "--- Note: this\n---\n",
        "—\nNote: this\n—\n",
        "# Title\n\n—\n\nAlways do X.\n\ndescription: say what changed\n\n—\n\nrest",
        "---\nRule: never push to main\n—\nBody",
        "# Template\n\n--- name: your name here ---\n\nBody",
        "--- Note: read this first ---\nname: the user\nBody",
        "---name: l description: one line --- Body\nSecond line",
        "# Release\n\n---\n\nName: Bob\n\nSteps\n",
    ] {
        check(text, None, "", text);
    }
}

#[test]
fn flags_and_paths_take_their_usual_spellings() {
    let (file, _) = parse(
        "---\nalways_apply: \"True\"\ndisable-model-invocation: yes # why\nLast reviewed: 2024\nuser-invocable: Off\n---\n",
    );
    assert!(file.always_apply && file.user_only && file.model_only);
    for typed in [
        "*.{ts,tsx}, src/**",
        "[“*.{ts,tsx}”, ‘src/**’]",
        "[*.{ts,tsx}, \"src/**\"]",
        "\n  - '*.{ts,tsx}' # web\n  - src\\**",
        "\"*.{ts,tsx},src/**\"",
    ] {
        assert_eq!(parse(&format!("---\npaths: {typed}\n---\n")).0.paths, ["*.{ts,tsx}", "src/**"], "{typed}");
    }
}

#[test]
fn what_was_forgiven_gets_a_warning_on_its_line() {
    let warnings = |text: &str| parse(text).0.warnings.iter().map(|fault| (fault.code, fault.line)).collect::<Vec<_>>();
    assert_eq!(warnings("---\nname: a\ndescription: b: c\n---\n"), [(Code::InvalidYaml, 3)]);
    assert_eq!(warnings("---\nname: a\nalwaysApply: ture\n---\n"), [(Code::InvalidValue, 3)]);
    assert_eq!(warnings("---\r\nname: a\r\ndescription: b\r\n---\r\n"), []);
}

#[test]
fn yaml_bombs_are_read_as_text() {
    let aliases: String = (1..30).map(|n| format!("k{n}: &k{n} [{}]\n", format!("*k{},", n - 1).repeat(9))).collect();
    for bomb in [
        format!("k0: &k0 x\n{aliases}"),
        format!("k:\n  {}x\n", "- ".repeat(7000)),
        format!("k: {}\n", "[".repeat(9000)),
    ] {
        let (file, _) = parse(&format!("---\nname: a\n{bomb}---\n"));
        assert_eq!((file.name.as_deref(), file.warnings[0].code), (Some("a"), Code::InvalidYaml));
    }
}

#[test]
fn what_cannot_be_read_names_its_cause() {
    let code = |bytes: &[u8]| SkillFile::parse(bytes).unwrap_err().code;
    assert_eq!(code(b"caf\xe9"), Code::NotText);
    assert_eq!(code(b"-\0-\0-\0"), Code::NotText);
    assert_eq!(code(format!("---\ndescription: {}\n---\n", "x".repeat(17_000)).as_bytes()), Code::FrontmatterTooLarge);
}
