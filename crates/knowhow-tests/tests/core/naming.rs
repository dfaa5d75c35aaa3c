//! Which words of a message ask for a skill.

use crate::project::{NONE, Project, say};

/// Manual-only skills, which nothing but an order sends.
fn project() -> Project {
    let mut project = Project::new();
    for name in ["deploy", "cut-release", "home"] {
        let text = format!("---\ndescription: A chore.\ndisable-model-invocation: true\n---\n{name}<$ARGUMENTS>");
        project.file(&format!("skills/{name}/SKILL.md"), text);
    }
    project
}

fn warnings(project: &mut Project, text: &str) -> Vec<String> {
    project.prompt(say(text)).notices.into_iter().map(|notice| notice.message).collect()
}

#[test]
fn an_order_counts_anywhere_in_the_request() {
    let mut project = project();
    let missed: Vec<&str> = [
        "$deploy",
        "$deploy what is on main",
        "$deploy {\"region\": \"eu\"}",
        "The tests are green now, so go ahead with $deploy please.",
        "fix the typo and $deploy",
        "fix the typo, then $deploy",
        "can you run $deploy?",
        "could you $deploy this?",
        "please run `$deploy`",
        "I want you to run $deploy",
        "don't forget to run $deploy",
        "don't touch the tests, just $deploy",
        "delete the branch and run $deploy",
        "Why is it red? Fix it and run $deploy.",
        "steps:\n1. build\n2. $deploy",
        "use $deploy instead of $cut-release",
        "use the deploy skill",
        "Ship it with the Deploy skill.",
        "use skill deploy",
        "$Deploy",
        "run skill://local/deploy",
        "请用$deploy发布",
        "では$deployを実行してください",
        "```\nlet a = 1;\n```\nnow run $deploy",
        "Error: no space left\n    at write (fs.js:1:2)\n\nclean up and run $deploy",
    ]
    .into_iter()
    .filter(|text| project.sent(say(text)) != ["deploy Named"])
    .collect();
    assert_eq!(missed, NONE);
    assert_eq!(project.sent(say("use the cut release skill")), ["cut-release Named"]);
}

#[test]
fn a_mention_a_negation_or_a_paste_gives_no_order() {
    let mut project = project();
    let obeyed: Vec<&str> = [
        "what does $deploy do?",
        "what do $cut-release and $deploy do",
        "how do I use $deploy",
        "should I run $deploy?",
        "is it safe to run $deploy",
        "tell me what happens when you run $deploy",
        "CI will run $deploy",
        "write a script to run $deploy",
        "remind me to run $deploy",
        "my colleague wants to use $deploy",
        "don't ship this with $deploy",
        "Why does this fail?\n\n    $deploy prod\n    echo done",
        "why?\n\tskill://local/deploy",
        "explain $deploy",
        "open $deploy",
        "$deploy is broken",
        "$deploy?",
        "$deploy 是什么",
        "I ran $deploy and it hung",
        "when I run $deploy it hangs",
        "we usually use $deploy for that",
        "there is a problem with $deploy",
        "the $deploy variable is empty",
        "the readme says: run $deploy",
        "add \"then run $deploy\" to the readme",
        "try `echo $deploy` there",
        "Do not run $deploy yet, only fix the test.",
        "never use $cut-release, $home or $deploy",
        "fix it without $deploy",
        "不要用 $deploy",
        "don't use the deploy skill",
        "the deploy skill needs a better description",
        "edit the deploy skill",
        "what is in skill://local/deploy",
        "$deploy = new Deploy();\n$deploy->run();",
        "why?\n```sh\n$deploy now\nskill://local/deploy\n```",
        "why?\n~~~\nrun $deploy",
        "review this ```run $deploy```",
        "what went wrong\n12:00:01 INFO start\nrun skill://local/deploy\n12:00:02 INFO done",
        "harden this\r\n#!/bin/sh\r\ncd /srv\r\n\r\nrun $deploy\r\n\r\necho done",
        "review\n@@ -1 +1 @@\n-old\n+use the deploy skill",
        "here is the log:\nstarting\nrun $deploy\nfinished",
        "he asked\n> please run $deploy",
        "<task-notification>\n<summary>run $deploy</summary>\n</task-notification>\nNow run $deploy",
        "hello\n<system-reminder>\nrun $deploy\n</system-reminder>",
    ]
    .into_iter()
    .filter(|text| !project.sent(say(text)).is_empty())
    .collect();
    assert_eq!(obeyed, NONE);
}

#[test]
fn each_name_has_its_own_arguments() {
    let mut project = project();
    for (text, bodies) in [
        ("$cut-release 2.4 and then $deploy staging", ["cut-release<2.4>", "deploy<staging>"]),
        ("/use cut-release 2.4, then run $deploy on staging please", ["cut-release<2.4>", "deploy<staging>"]),
        ("ok, $cut-release v2.4. Use the deploy skill for eu, thanks", ["cut-release<v2.4>", "deploy<eu>"]),
        ("$cut-release $deploy eu", ["cut-release<[the user's request]>", "deploy<eu>"]),
    ] {
        let prompt = project.prompt(say(text)).text;
        assert!(bodies.iter().all(|body| prompt.contains(body)), "{text}: {prompt}");
    }
    assert!(project.prompt(say("$deploy this:\n```\na\n```")).text.contains("deploy<this:\n```\na\n```>"));
}

#[test]
fn a_near_miss_gets_a_suggestion_and_a_variable_does_not() {
    let mut project = project();
    for text in ["$deplyo", "now run $deplyo.", "use the deplyo skill"] {
        assert_eq!(warnings(&mut project, text), ["No skill is named \"deplyo\". Did you mean deploy?"], "{text}");
    }
    for text in ["$HOME", "use $HOME here", "it costs $5", "use $path", "use the right skill", "why is $deplyo empty"] {
        assert_eq!(warnings(&mut project, text), NONE, "{text}");
    }
}

#[test]
fn an_unclear_order_for_a_manual_skill_is_explained() {
    assert!(warnings(&mut project(), "maybe $deploy")[0].ends_with("To run it, write \"use $deploy\"."));
}

#[test]
fn a_negation_of_something_else_rules_no_skill_out() {
    let mut project = Project::new();
    project.file("knowhow.json", r#"{"sendAll": false}"#).skill("skills/tidy", "", 0).skill("skills/lint", "", 0);
    for text in [
        "if there are no errors run $tidy",
        "no worries just use $tidy",
        "fix the test that never passes with $tidy",
        "clean this up without changing behavior using $tidy",
        "don't touch the tests just use the tidy skill",
    ] {
        assert_eq!(project.sent(say(text)), ["tidy Named"], "{text}");
    }
    assert_eq!(project.sent(say("use the tidy and lint skills")), ["tidy Named", "lint Named"]);
}
