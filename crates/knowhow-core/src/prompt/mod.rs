//! The text that a message gets. The same library, message and history give the same bytes.

mod listing;
mod notices;
mod pack;
mod section;

use knowhow_base::files::FileSystem;
use knowhow_base::tokens;
use knowhow_skill::arguments::Arguments;
use knowhow_sources::mcp::approval::Approval;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use self::notices::{Notice, NoticeKind};
pub use self::pack::{Outcome, version};
use self::section::wording;
use crate::library::Library;
use crate::message::{Kept, Message, Reason, Requester};
use crate::select::{Choice, Selection};

const MAX_KEPT_SKILLS: usize = 16;

/// What changes least from message to message goes first, for the provider's prompt cache.
const TEXT_ORDER: [Reason; 6] =
    [Reason::Pinned, Reason::All, Reason::Paths, Reason::Kept, Reason::Ranked, Reason::Named];

#[derive(Debug, Default, Serialize, Tsify)]
pub struct Prompt {
    pub text: String,
    pub tokens: usize,
    pub budget: usize,
    /// The skills whose bodies the model has.
    pub injected: Vec<Injected>,
    pub listed: Vec<Listed>,
    /// To be passed back as `kept` with the conversation's next message.
    pub keep: Vec<Kept>,
    pub notices: Vec<Notice>,
    /// Servers' skills that would have been sent, and that the user could approve.
    pub unapproved: Vec<Listed>,
}

#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
pub struct Injected {
    pub name: String,
    pub uri: String,
    pub reason: Reason,
    /// What it adds to this message: 0 if `held`.
    pub tokens: usize,
    pub location: Option<String>,
    /// Changes with the body or its arguments.
    pub version: String,
    /// The host's history holds the body, so this text only reminds the model of it.
    pub held: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Listed {
    pub name: String,
    pub uri: String,
    /// It was chosen and did not fit, so the model is told to read it first.
    pub read_first: bool,
}

impl Prompt {
    /// Also returns what became of each of the selection's choices.
    pub async fn compose(
        fs: &impl FileSystem,
        library: &Library,
        selection: &Selection<'_>,
        message: &Message,
    ) -> (Self, Vec<Outcome>) {
        if !library.workspace.trusted {
            return (Self { notices: notices::untrusted(library), ..Self::default() }, Vec::new());
        }
        let packed = pack::pack(fs, library, selection, message).await;
        let results = || selection.choices.iter().zip(&packed.outcomes);
        let dropped =
            results().filter(|(_, outcome)| matches!(outcome, Outcome::TooLarge { has_line: false, .. })).count();
        let (listing, listed) = listing::render(library, selection, message, packed.room(), dropped);

        let frames = TEXT_ORDER.iter().flat_map(|reason| results().filter(move |(choice, _)| choice.reason == *reason));
        let frames: String = frames.filter_map(|(_, outcome)| outcome.frame()).collect();
        let preamble = if frames.is_empty() { "" } else { wording::PREAMBLE };
        let mut text = [preamble, &frames, &packed.reminders.text(), &packed.pointers.text(), &listing].concat();
        text.truncate(text.trim_end().len());

        let pointed = results()
            .filter(|(_, outcome)| matches!(outcome, Outcome::TooLarge { has_line: true, .. } | Outcome::Unfetched));
        let listed =
            pointed.map(|(choice, _)| (choice.skill, true)).chain(listed.into_iter().map(|skill| (skill, false)));
        let describe = |(skill, read_first): (usize, bool)| {
            let skill = &library.skills[skill];
            Listed { name: skill.name().to_owned(), uri: skill.uri(&library.workspace), read_first }
        };
        let approvable = selection.unapproved.iter().filter(|&&skill| {
            library.skills[skill].remote().is_some_and(|remote| remote.approval != Approval::EachTime)
        });
        let prompt = Self {
            tokens: tokens::estimate(&text),
            text,
            budget: selection.budget,
            injected: results().filter_map(|(choice, outcome)| injected(library, choice, outcome)).collect(),
            listed: listed.map(describe).collect(),
            unapproved: approvable.map(|&skill| describe((skill, false))).collect(),
            keep: keep(library, selection, &message.kept),
            notices: notices::collect(library, selection, &packed.outcomes),
        };
        (prompt, packed.outcomes)
    }
}

impl Outcome {
    fn frame(&self) -> Option<&str> {
        match self {
            Self::Sent { frame, .. } => Some(frame),
            _ => None,
        }
    }
}

fn injected(library: &Library, choice: &Choice, outcome: &Outcome) -> Option<Injected> {
    let (tokens, held) = match outcome {
        Outcome::Sent { tokens, .. } => (*tokens, false),
        Outcome::Held => (0, true),
        Outcome::TooLarge { .. } | Outcome::Unreadable(_) | Outcome::Unfetched => return None,
    };
    let skill = &library.skills[choice.skill];
    Some(Injected {
        name: skill.name().to_owned(),
        uri: skill.uri(&library.workspace),
        reason: choice.reason,
        tokens,
        location: skill.location().map(str::to_owned),
        version: pack::version(library, choice),
        held,
    })
}

/// Newest first.
fn keep(library: &Library, selection: &Selection, earlier: &[Kept]) -> Vec<Kept> {
    let fresh = selection.choices.iter().filter(|choice| matches!(choice.reason, Reason::Named | Reason::Ranked));
    let mut keep: Vec<Kept> = fresh
        .map(|choice| Kept {
            uri: library.skills[choice.skill].uri(&library.workspace),
            arguments: choice.arguments.clone(),
            named: choice.reason == Reason::Named,
            grant: (library.skills[choice.skill].remote().filter(|_| choice.requester == Requester::User))
                .and_then(|remote| remote.grant(&Arguments::Line(choice.arguments.clone()))),
        })
        .collect();
    let has_lapsed = |kept: &Kept| {
        selection.unapproved.iter().any(|&skill| library.skills[skill].uri(&library.workspace) == kept.uri)
    };
    for earlier in earlier.iter().filter(|kept| !has_lapsed(kept)) {
        match keep.iter_mut().find(|kept| kept.uri == earlier.uri) {
            Some(kept) => kept.named |= earlier.named,
            None => keep.push(earlier.clone()),
        }
    }
    keep.truncate(MAX_KEPT_SKILLS);
    keep
}
