//! What a front end knows about one chat message, and what a conversation carries from one message to the next.

use knowhow_rank::ParsedMessage;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

const DEFAULT_BUDGET_TOKENS: usize = 16_000;

/// One chat message, with its context.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct Message {
    pub text: String,
    /// Attached and open files, the most relevant first. A relative path is tried in each workspace folder.
    pub files: Vec<String>,
    pub working_directory: Option<String>,
    /// The `keep` of this conversation's previous prompt.
    pub kept: Vec<Kept>,
    /// The `recent` of this conversation's previous prompt.
    pub recent: Recent,
    /// A subagent's prompt is written by a model, so it gives no orders.
    pub from_subagent: bool,
    /// Overrides the configured budget.
    pub budget: Option<usize>,
    /// The model's input window, in tokens.
    pub window: Option<usize>,
    /// The most tokens that the model accepts from Knowhow, even for a named skill.
    pub ceiling: Option<usize>,
    #[serde(skip)]
    pub occasion: Occasion,
}

/// The moment in a conversation at which Knowhow is asked.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Occasion {
    /// Someone has sent a message.
    #[default]
    Prompt,
    /// The agent has read or edited `files` in the middle of a task. Only the skills for those files are wanted.
    FileUse,
    /// The model starts without the earlier text, as after a compaction. Standing skills and the topic's are wanted.
    FreshContext,
}

/// A skill of the conversation's topic, which follow-ups keep.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct Kept {
    pub uri: String,
    pub arguments: String,
    /// It was given arguments, but they were message text and so were not stored.
    pub lost_arguments: bool,
    /// The user asked for it, so the model may read its files even if it is otherwise closed to the model.
    pub named: bool,
    /// For a server's skill: the content that a `/use` let into this conversation.
    pub grant: Option<String>,
    /// How many requests in a row have been about something else.
    pub unrelated_requests: u8,
}

impl Kept {
    /// This entry, fit to be stored: with no word of any message.
    pub fn without_arguments(self) -> Self {
        Self { lost_arguments: self.lost_arguments || !self.arguments.is_empty(), arguments: String::new(), ..self }
    }

    pub(crate) fn requester(&self) -> Requester {
        match &self.grant {
            Some(grant) => Requester::Grant(grant.clone()),
            None if self.named => Requester::Mention,
            None => Requester::Automatic,
        }
    }
}

/// What earlier messages settled, apart from the skills that they kept. Skills are given by URI.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default)]
pub struct Recent {
    /// The last shortlist, best first, unless a clear match has come since.
    pub offered: Vec<String>,
    /// The skills of earlier topics, newest first. They win ties when the user comes back to one.
    pub past: Vec<String>,
    /// The skills that the user said to stop using. Naming one starts it again.
    pub stopped: Vec<String>,
}

/// Why a skill is sent. The variants are in the order in which they get the budget.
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
    /// Whether an agent wrote all of it, as when it reports that a task has ended.
    pub fn is_notice(&self) -> bool {
        ParsedMessage::new(&self.text).is_notice()
    }

    /// The budget in tokens, given the one that is `configured`.
    pub fn budget(&self, configured: Option<usize>) -> usize {
        let default = self.window.map_or(DEFAULT_BUDGET_TOKENS, |window| DEFAULT_BUDGET_TOKENS.min(window / 4));
        self.budget.or(configured).unwrap_or(default).min(self.ceiling.unwrap_or(usize::MAX))
    }
}

/// Who asks for a skill. Only `User` and `Grant` can read a server's skill that is not approved.
#[derive(Clone, Debug, PartialEq)]
pub enum Requester {
    /// `/use` or `knowhow load`, which approve that one load.
    User,
    /// A later turn of a conversation with a `/use`, which holds for the content that it got.
    Grant(String),
    /// `$name`, or a URI in a message.
    Mention,
    /// The model, through the `load_skill` tool.
    Model,
    /// Knowhow itself, for a skill that is pinned or that matches.
    Automatic,
}
