use knowhow_core::catalog::actions::chat_input;

use crate::project::{Project, say};

#[test]
fn a_skill_is_offered_the_actions_that_suit_it() {
    let mut project = Project::new();
    project.skill("skills/always", "alwaysApply: true", 0).skill("skills/manual", "disable-model-invocation: true", 0);
    project.skill("skills/model", "user-invocable: false", 0).skill("skills/off", "", 0);
    project.skill("skills/plain", "", 0).skill(".agents/skills/plain", "", 0);
    project.file("knowhow.json", r#"{"disabled": ["off"]}"#);
    let offers: Vec<String> =
        project.catalog("").skills.iter().map(|skill| format!("{} {:?}", skill.name, skill.actions)).collect();
    assert_eq!(
        offers,
        [
            "always [Use, Unpin, Disable]",
            "manual [Use, Disable]",
            "model [Pin, Disable]",
            "plain [Use, Pin, Disable]",
            "plain [Use, Disable]",
            "off [Enable]",
        ]
    );
}

#[test]
fn the_chats_input_names_exactly_that_skill() {
    let mut project = Project::new();
    project.skill("skills/a", "", 0).skill("skills/odd", "name: '@odd #one'", 0).skill(".agents/skills/a", "", 0);
    let uris: Vec<String> = project.catalog("").skills.into_iter().map(|skill| skill.uri).collect();
    let mut typed = |uri: &str, plain_chat| {
        let input = chat_input(&project.engine.library, uri, plain_chat).unwrap();
        let prompt = project.prompt(say(&(input.replace("@knowhow ", "") + "please")));
        assert_eq!(prompt.keep.iter().find(|kept| kept.named).unwrap().uri, uri);
        input
    };
    assert_eq!([typed(&uris[0], true), typed(&uris[0], false)], ["$a ", "@knowhow /use a "]);
    for uri in &uris[1..] {
        assert_eq!([typed(uri, true), typed(uri, false)], [format!("{uri} "), format!("@knowhow /use {uri} ")]);
    }
    assert!(chat_input(&project.engine.library, "skill://local/gone", true).is_err());
}
