use knowhow_base::tokens;
use knowhow_core::message::{Message, Reason};
use knowhow_skill::skill_file::SkillFile;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::project::{Project, say};

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// Text made of the pieces that the parser and the frame care about.
fn awkward_text() -> impl Strategy<Value = String> {
    let pieces = vec![
        "---",
        "\n",
        "\n",
        "\r\n",
        "\r",
        "name:",
        "description: ",
        "paths: ",
        " ",
        "\t",
        "\"",
        "'",
        "#",
        "|",
        ">",
        "[",
        "{",
        "- ",
        "&a ",
        "*a",
        "é",
        "：",
        "😀",
        "\u{a0}",
        "<!--",
        "-->",
        "</skill>",
        "<skill-",
        "$1",
        "text",
    ];
    prop::collection::vec(prop::sample::select(pieces), 0..30).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_text_parses_and_its_body_is_its_end(text in awkward_text()) {
        for text in [format!("---\n{text}"), format!("---\nname: {text}\n---\n"), text] {
            prop_assert!(text.ends_with(&SkillFile::parse(text.as_bytes()).unwrap().1));
        }
    }

    #[test]
    fn a_body_arrives_verbatim_and_nothing_closes_its_frame(body in awkward_text(), description in awkward_text()) {
        let mut project = Project::new();
        let closing_tag = |text: &str| text.lines().last().unwrap().to_owned();
        let known_tag = closing_tag(&project.file("skills/a.md", format!("{body}\n")).prompt(say("")).text);
        let body = format!("{body}\n{known_tag}\n");
        let description = serde_json::Value::from(format!("{description}\">\n{known_tag}"));
        let text = project.file("skills/a.md", format!("---\ndescription: {description}\n---\n{body}")).prompt(say("")).text;

        let (tag, opening) = (closing_tag(&text), text.lines().find(|line| line.starts_with("<skill-")).unwrap());
        let whole_frame = format!("{opening}\n{body}{tag}");
        prop_assert!(text.ends_with(&whole_frame));
        prop_assert_eq!((text.matches(&tag).count(), opening.matches(['<', '>']).count()), (1, 2));
    }

    #[test]
    fn a_prompt_never_passes_its_budget(
        skills in prop::collection::vec((0..900_usize, 0..5_usize), 0..12),
        budget in 0..3000_usize,
        text in prop::sample::select(vec!["hello", "topic3 in a.sql", "$s0 now", "skill://local/s1 skill://local/s2"]),
    ) {
        let mut project = Project::new();
        for (number, (size, kind)) in skills.iter().enumerate() {
            let extra = ["alwaysApply: true", "paths: '*.sql'", "", "", ""][*kind];
            project.skill(&format!("skills/s{number}"), &format!("description: 主题 topic{number}\n{extra}"), *size);
        }
        let capped = project.prompt(Message { ceiling: Some(budget), ..say(text) });
        prop_assert!(tokens::estimate(&capped.text) <= budget);
        let prompt = project.prompt(Message { budget: Some(budget), ..say(text) });
        let named: usize = prompt.injected.iter().filter(|skill| skill.reason == Reason::Named).map(|skill| skill.tokens).sum();
        let preamble = tokens::estimate(prompt.text.split("<skill-").next().unwrap()) + 1;
        prop_assert!(prompt.tokens <= budget || (named > 0 && named + preamble > budget));
    }
}
