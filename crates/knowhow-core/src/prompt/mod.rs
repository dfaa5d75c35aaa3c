//! The text that a message gets. The same library, message and history give the same bytes.

pub(crate) mod notices;
pub(crate) mod pack;
mod space;
mod wording;

use knowhow_base::tokens;
use knowhow_sources::mcp::approval::Approval;
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use xxhash_rust::xxh64::xxh64;

use self::notices::Quoting;
pub use self::notices::{Notice, NoticeKind};
use self::pack::Packed;
pub use self::pack::{Outcome, Referral};
pub use self::space::Excess;
use crate::library::{Library, SkillId};
use crate::message::{Kept, Reason, Recent};
use crate::select::{Choice, Selection};

/// The text for the model, and what is in it.
#[derive(Debug, Default, Serialize, Tsify)]
pub struct Prompt {
    pub text: String,
    pub tokens: usize,
    pub budget: usize,
    /// The skills whose bodies the model has.
    pub injected: Vec<Injected>,
    /// The skills that the model is told to read, and then those that it is offered.
    pub listed: Vec<Listed>,
    /// To be passed back as `kept` with the conversation's next message.
    pub keep: Vec<Kept>,
    /// To be passed back as `recent` with the conversation's next message.
    pub recent: Recent,
    pub notices: Vec<Notice>,
    /// Servers' skills that would have been sent, and that the user could approve.
    pub unapproved: Vec<Listed>,
}

/// A skill whose body the model has.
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
    /// An earlier message left the body in the context, so this text only reminds the model of it.
    pub held: bool,
}

/// A skill that the text names without its body.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Listed {
    pub name: String,
    pub uri: String,
    /// It was chosen and did not fit, so the model is told to read it first. Otherwise it is only offered.
    pub read_first: bool,
}

impl Outcome {
    /// Whether the model is told to read the skill for itself.
    pub fn is_pointer(&self) -> bool {
        matches!(self, Self::TooLarge { has_line: true, .. } | Self::Unfetched | Self::Referred(Referral::Crowded))
    }
}

impl Prompt {
    pub(crate) fn new(selection: &Selection, packed: &Packed) -> Self {
        let library = selection.library;
        let results = || selection.choices.list.iter().zip(&packed.outcomes);
        let pointed_to = results().filter(|(_, outcome)| outcome.is_pointer());
        let pointed_to = pointed_to.map(|(choice, _)| Listed::new(library, choice.skill, true));
        let offered = packed.offered.iter().map(|&skill| Listed::new(library, skill, false));
        let approvable = selection
            .choices
            .unapproved
            .iter()
            .filter(|&&skill| library[skill].remote().is_some_and(|remote| remote.approval != Approval::EachTime));
        Self {
            text: packed.text.clone(),
            tokens: tokens::estimate(&packed.text),
            budget: selection.budget,
            injected: results().filter_map(|(choice, outcome)| Injected::new(library, choice, outcome)).collect(),
            listed: pointed_to.chain(offered).collect(),
            keep: selection.keep.clone(),
            recent: selection.recent.clone(),
            notices: notices::collect(selection, &packed.outcomes, Quoting::Allowed),
            unapproved: approvable.map(|&skill| Listed::new(library, skill, false)).collect(),
        }
    }
}

impl Listed {
    fn new(library: &Library, skill: SkillId, read_first: bool) -> Self {
        Self { name: library[skill].name().to_owned(), uri: library[skill].uri(&library.workspace), read_first }
    }
}

impl Injected {
    fn new(library: &Library, choice: &Choice, outcome: &Outcome) -> Option<Self> {
        let tokens = match outcome {
            Outcome::Sent { tokens } => *tokens,
            Outcome::Held => 0,
            _ => return None,
        };
        let skill = &library[choice.skill];
        let uri = skill.uri(&library.workspace);
        let version = xxh64(format!("{uri}\n{}", choice.arguments).as_bytes(), skill.file.digest);
        Some(Self {
            name: skill.name().to_owned(),
            uri,
            reason: choice.reason,
            tokens,
            location: skill.location().map(str::to_owned),
            version: format!("{version:016x}"),
            held: *outcome == Outcome::Held,
        })
    }
}
