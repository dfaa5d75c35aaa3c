//! What the user is shown of a message that they sent through the hook. It is stored, so it holds none of its text.

use knowhow_core::engine::Engine;
use knowhow_core::explain::{Explanation, Status};
use knowhow_core::message::Message;
use knowhow_core::prompt::{Injected, Notice, NoticeKind, Outcome, Prompt};
use knowhow_core::select::{InPlay, Selection};
use serde::Serialize;
use tsify::Tsify;

#[derive(Debug, Serialize, Tsify)]
pub struct LastMessage {
    pub injected: Vec<Injected>,
    pub notices: Vec<Notice>,
    pub explanation: Explanation,
}

/// Refusals quote the message, so one notice that does not takes their place.
pub fn take_refusals(selection: &mut Selection) -> Option<Notice> {
    let refused = selection.unmet.take().into_iter().chain(selection.ignored.drain(..)).count();
    let message =
        "The message asked for a skill that is unknown, disabled, not approved or for the model alone.".to_owned();
    (refused > 0).then_some(Notice { kind: NoticeKind::Warning, message })
}

impl LastMessage {
    pub fn new<'a>(
        engine: &'a Engine,
        mut selection: Selection<'a>,
        message: Message,
        composed: &(Prompt, Vec<Outcome>),
        refusals: Option<Notice>,
    ) -> Option<Self> {
        let (library, prompt) = (&engine.library, &composed.0);
        // Without its text, the verdicts can quote neither the matched words nor the files that it names.
        let message = Message { text: String::new(), ..message };
        selection.in_play = InPlay::new(library, &message);
        let mut explanation = Explanation::new(library, &message, &selection, composed, None).ok()?;
        for verdict in &mut explanation.skills {
            if prompt.injected.iter().any(|skill| skill.held && skill.uri == verdict.uri) {
                verdict.because.push_str(
                    " The conversation has its text already, or was told to read it, so this message only named it.",
                );
                verdict.tokens = 0;
            } else if verdict.status == Status::Unreadable && verdict.location.is_none() {
                // A server's prompt that refuses its arguments quotes them, here and in an `Unmet` notice.
                verdict.because = format!("It could not be loaded. For the cause, run: knowhow load {}", verdict.uri);
            }
        }
        let notices = (prompt.notices.iter().filter(|notice| notice.kind != NoticeKind::Unmet))
            .map(|notice| Notice { kind: notice.kind, message: notice.message.clone() });
        Some(Self {
            injected: prompt.injected.clone(),
            notices: refusals.into_iter().chain(notices).collect(),
            explanation,
        })
    }
}
