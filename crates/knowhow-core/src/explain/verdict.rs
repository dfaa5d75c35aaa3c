//! What became of one skill, as front ends show it.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::message::Reason;

/// The account of one skill for one message.
#[derive(Debug, Serialize, Deserialize, Tsify)]
pub struct Verdict {
    pub name: String,
    pub uri: String,
    pub source: String,
    pub location: Option<String>,
    pub status: Status,
    pub presence: Presence,
    /// Why it was chosen, if it was.
    pub reason: Option<Reason>,
    /// The estimated tokens in its body, as every list gives them.
    pub tokens: usize,
    /// What it added to this message: its body and the header around that. 0 unless it was sent.
    pub cost: usize,
    pub because: String,
    /// What would get it sent.
    pub remedy: Option<String>,
    /// Teaching it a trigger phrase would get it sent for such a message.
    pub teachable: bool,
}

/// Whether a skill's body was sent, or else what stood in the way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Sent,
    OverBudget,
    Unreadable,
    Disabled,
    Shadowed,
    ManualOnly,
    NoClearMatch,
    NeedsApproval,
}

/// How much of a skill is in front of the model.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Presence {
    /// Its body went with this message.
    Sent,
    /// Its body went with an earlier message.
    Held,
    /// The model is told to read it.
    PointedTo,
    /// It is on the shortlist, and the model decides.
    Offered,
    Absent,
}
