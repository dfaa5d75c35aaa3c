//! What a front end knows about one chat message.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

const DEFAULT_BUDGET_TOKENS: usize = 16_000;

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct Message {
    pub text: String,
    /// Attached and open files, the most telling first. A relative path is tried in each workspace folder.
    pub files: Vec<String>,
    pub working_directory: Option<String>,
    /// The `keep` of this conversation's previous prompt.
    pub kept: Vec<Kept>,
    /// The `version` of each body that the host's history still holds, and that need not be sent again.
    pub held: Vec<String>,
    /// A subagent's prompt is written by a model, so it names nothing.
    pub from_subagent: bool,
    /// Overrides the configured budget.
    pub budget: Option<usize>,
    /// The model's input window, in tokens.
    pub window: Option<usize>,
    /// The most tokens that the model or host accepts from Knowhow, even for a named skill.
    pub ceiling: Option<usize>,
    /// For a host with a catalog of its own: list at most this many skills, and only those that match.
    pub listed_matches: Option<usize>,
}

/// A skill that stays with its conversation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Kept {
    pub uri: String,
    pub arguments: String,
    /// The user asked for it, so the model may read its files even if it is otherwise closed to the model.
    pub named: bool,
    /// For a server's skill: the content that a `/use` let into this conversation.
    #[serde(default)]
    #[tsify(optional)]
    pub grant: Option<String>,
}

impl Kept {
    pub fn requester(&self) -> Requester {
        match &self.grant {
            Some(grant) => Requester::Grant(grant.clone()),
            None if self.named => Requester::Mention,
            None => Requester::Automatic,
        }
    }
}

/// Why a skill is sent, in the order in which they get the budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    Named,
    Pinned,
    All,
    Paths,
    Ranked,
    Kept,
}

impl Message {
    pub fn budget(&self, configured: Option<usize>) -> usize {
        let default = self.window.map_or(DEFAULT_BUDGET_TOKENS, |window| DEFAULT_BUDGET_TOKENS.min(window / 4));
        self.budget.or(configured).unwrap_or(default).min(self.ceiling.unwrap_or(usize::MAX))
    }
}

/// On whose word a skill is read. Only the first two can read what is not approved.
#[derive(Clone, Debug, PartialEq)]
pub enum Requester {
    /// `/use` or `knowhow load`, which approve that one load.
    User,
    /// A later turn of a conversation with a `/use`, which holds for the content that it got.
    Grant(String),
    /// `$name`, or a URI in a message.
    Mention,
    Model,
    Automatic,
}
