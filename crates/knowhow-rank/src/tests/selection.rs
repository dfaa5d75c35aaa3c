//! What comes first, and what is clear enough to inject.

use super::{Library, Skill};
use crate::{GateRejection, Recency};

const SKILLS: [Skill; 5] = [
    (
        "pdf-forms",
        "Fill in PDF forms and extract their fields. Use when the user has a PDF file.",
        Some("Read the file first. List the fields of the form, fill each one, and check the output for errors."),
    ),
    (
        "database-migrations",
        "Write and roll back Postgres schema migrations.",
        Some("Add a new file for each change. Test the migration on a copy of the database before you run it."),
    ),
    (
        "commit-messages",
        "Write a commit message in the team's style.",
        Some("Keep the subject short. Explain why the code changed, and name the test that failed before the fix."),
    ),
    ("kubernetes-deploy", "Deploy a service to the Kubernetes cluster with Helm.", None),
    ("release-notes", "Draft release notes from merged pull requests.", Some("Group the changes by area.")),
];

const CJK_SKILLS: [Skill; 6] = [
    ("db-zh", "编写和回滚数据库迁移脚本。当用户需要修改表结构时使用。", Some("先备份，然后在测试环境中运行。")),
    ("invoice-zh", "根据订单生成发票并发送给客户。", Some("你好，请检查金额是否正确。谢谢。")),
    ("deploy-ja", "アプリを本番環境にデプロイするときに使います。", Some("テストを実行してください。")),
    ("minutes-ja", "会議の議事録を作成して要約します。", Some("ありがとうございますと書いてください。")),
    ("review-ko", "풀 리퀘스트의 코드 리뷰를 작성할 때 사용합니다.", Some("테스트를 먼저 실행해 주세요.")),
    ("backup-ko", "데이터베이스 백업과 복구를 수행합니다.", Some("매일 확인하세요. 감사합니다.")),
];

const NOTHING: [&str; 0] = [];

/// Checks the skill alone, and among the others.
#[track_caller]
fn check_injects(skills: &[Skill], position: usize, message: &str) {
    for pool in [&skills[position..=position], skills] {
        let library = Library::of(pool);
        assert_eq!(library.injected(message), [skills[position].0], "{message}: {:?}", library.search(message));
    }
}

#[track_caller]
fn check_injects_nothing(skills: &[Skill], message: &str) {
    for pool in skills.chunks(1).chain([skills]) {
        let library = Library::of(pool);
        assert_eq!(library.injected(message), NOTHING, "{message}: {:?}", library.search(message));
    }
}

#[test]
fn a_clear_request_is_injected() {
    check_injects(&SKILLS, 0, "Can you fill in this PDF for me?");
    check_injects(&SKILLS, 1, "roll back yesterday's migration");
    check_injects(&SKILLS, 2, "write a commit message");
    check_injects(&SKILLS, 3, "ship the billing service with helm to our cluster");
    check_injects(&SKILLS, 3, "deploy to kubernetes");
    check_injects(&SKILLS, 4, "I need release notes for 2.4");
}

#[test]
fn small_talk_and_unrelated_requests_get_nothing() {
    for message in [
        "thanks, that's great",
        "go on",
        "fix the failing test in this file",
        "explain why the code changed",
        "write a function that reverses a string",
        "check the output for errors",
    ] {
        check_injects_nothing(&SKILLS, message);
    }
}

#[test]
fn a_clear_cjk_request_is_injected() {
    check_injects(&CJK_SKILLS, 0, "请帮我写一个数据库迁移");
    check_injects(&CJK_SKILLS, 1, "帮我给这个订单生成发票");
    check_injects(&CJK_SKILLS, 2, "本番にデプロイしてください");
    check_injects(&CJK_SKILLS, 3, "昨日の議事録を作ってほしい");
    check_injects(&CJK_SKILLS, 4, "이 변경 사항 코드 리뷰 해주세요");
    check_injects(&CJK_SKILLS, 5, "데이터베이스를 백업해줘");
}

#[test]
fn cjk_small_talk_gets_nothing() {
    for message in
        ["你好，今天天气怎么样？", "好的，谢谢", "ありがとうございます", "続けてください", "안녕하세요, 감사합니다"]
    {
        check_injects_nothing(&CJK_SKILLS, message);
    }
}

#[test]
fn two_different_requests_get_two_skills() {
    let library = Library::of(&SKILLS);
    let mut injected = library.injected("Fill in the PDF form, then roll back the Postgres migration");
    injected.sort_unstable();
    assert_eq!(injected, ["database-migrations", "pdf-forms"]);
}

#[test]
fn a_weak_match_says_what_it_would_take() {
    let ranking = Library::of(&SKILLS).search("keep it short");
    assert!(
        matches!(ranking.rejection, Some(GateRejection::TooWeak { score, needed }) if score < needed),
        "{ranking:?}"
    );
}

#[test]
fn of_two_near_identical_skills_the_first_is_sent() {
    let library = Library::of(&[
        ("zeta", "Rotate TLS certificates before they expire.", None),
        ("alpha", "Rotate the TLS certificates before they expire, safely.", None),
    ]);
    assert_eq!(library.injected("rotate the TLS certificates"), ["zeta"]);
}

#[test]
fn different_skills_that_match_alike_are_too_close() {
    let library = Library::of(&[
        ("zeta", "Rotate TLS certificates on the mail server.", None),
        ("alpha", "Rotate TLS certificates in mobile apps.", None),
    ]);
    assert_eq!(library.ranked("rotate the TLS certificates"), ["zeta", "alpha"]);
    let ranking = library.search("rotate the TLS certificates");
    assert!(matches!(ranking.rejection, Some(GateRejection::TooClose { .. })), "{ranking:?}");
    assert_eq!(ranking.confident, 0);
}

#[test]
fn a_favoured_skill_wins_a_tie_but_needs_a_match() {
    let mut library = Library::of(&[("web", "Lint stylesheets.", None), ("docs", "Lint stylesheets.", None)]);
    library.pool[1].favoured = true;
    assert_eq!(library.ranked("lint"), ["docs", "web"]);
    assert_eq!(library.ranked("zebra"), NOTHING);
}

#[test]
fn earlier_turns_break_a_tie_but_send_no_weak_match() {
    let mut library = Library::of(&[("web", "Lint stylesheets.", None), ("docs", "Lint prose.", None)]);
    for recency in [Recency::Listed, Recency::Topic] {
        library.pool[1].recency = recency;
        assert_eq!(library.ranked("lint"), ["docs", "web"]);
    }
    let mut library = Library::of(&SKILLS);
    library.pool[2].recency = Recency::Topic;
    assert_eq!(library.injected("keep it short"), NOTHING);
}

#[test]
fn the_request_counts_and_pasted_material_counts_little() {
    let library = Library::of(&SKILLS);
    let line = "deploy the service to the Kubernetes cluster with Helm";
    for paste in [format!("```\n{line}\n```"), format!("@@ -1 +1 @@\n+{line}"), format!("12:00:01 INFO {line}\nDone")] {
        assert_eq!(library.injected(&format!("write a commit message\n{paste}")), ["commit-messages"]);
        assert_eq!(library.injected(&format!("{paste}\n\nwrite a commit message")), ["commit-messages"]);
        let vague = format!("what is this\n{paste}");
        assert_eq!((library.injected(&vague), library.ranked(&vague)[0]), (vec![], "kubernetes-deploy"));
    }
}

#[test]
fn what_is_ruled_out_is_no_match() {
    let library = Library::of(&SKILLS);
    for message in ["don't use Helm or Kubernetes", "zebra, not Helm", "zebra without Helm", "不要用 Helm"] {
        assert_eq!(library.ranked(message), NOTHING, "{message}");
    }
    for message in ["Helm doesn't start", "not sure why Helm hangs", "don't ask, just try Helm"] {
        assert_eq!(library.ranked(message), ["kubernetes-deploy"], "{message}");
    }
    for description in [
        "Fill forms. Do not use for Excel, or tables.",
        "Fill forms (not for Excel).",
        "Fill forms, but not for Excel.",
        "DO NOT USE FOR:\n- Excel\nUse for forms.",
    ] {
        let library = Library::of(&[("x", description, None)]);
        assert_eq!(library.matched_words("Excel forms", 0), ["forms"], "{description}");
    }
}

#[test]
fn an_agents_notice_matches_nothing() {
    let library = Library::of(&SKILLS);
    assert_eq!(library.ranked("<task-notification>Helm</task-notification>\nRead the Kubernetes log"), NOTHING);
    assert_eq!(library.ranked("<system-reminder>Helm</system-reminder>\nPDF"), ["pdf-forms"]);
}

#[test]
fn words_side_by_side_beat_words_apart() {
    let apart = ("apart", "Feature toggles, country flags.", None);
    let library = Library::of(&[apart, ("together", "Country toggles, feature flags.", None)]);
    assert_eq!(library.ranked("remove the feature flag"), ["together", "apart"]);
}

#[test]
fn a_remote_listing_beats_a_body_that_only_mentions_the_subject() {
    let body = "Set up the machine. Install Helm, and point Helm at the Kubernetes cluster. ".repeat(3);
    let library = Library::of(&[("onboarding", "Welcome a colleague.", Some(&body)), SKILLS[3]]);
    assert_eq!(library.ranked("helm on kubernetes")[0], "kubernetes-deploy");
}

#[test]
fn nothing_to_rank_gives_an_empty_ranking() {
    for (skills, message) in [(&[][..], "pdf"), (&[("", "", None)], "pdf"), (&SKILLS, "")] {
        let ranking = Library::of(skills).search(message);
        assert_eq!((ranking.matches, ranking.confident, ranking.rejection), (vec![], 0, None));
    }
}
