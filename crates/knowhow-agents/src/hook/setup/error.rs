//! Why an agent's settings are left as they are.

use crate::hook::call::HookError;

/// Each is a sentence about the settings file.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum SetupError {
    #[error(transparent)]
    Host(#[from] HookError),
    #[error("It is not UTF-8 text.")]
    NotUtf8,
    #[error("It is not valid JSON on line {line}: {cause}.")]
    InvalidJson { line: u32, cause: String },
    #[error("{agent} cannot read it, because it is not strict JSON on line {line}: {cause}.")]
    TooLax { agent: &'static str, line: u32, cause: String },
    #[error("It must hold one JSON object.")]
    NotAnObject,
    #[error("It has \"{0}\" twice, and the agent reads only the last. Merge them.")]
    RepeatedKey(String),
    #[error("Its \"hooks\" must be an object.")]
    HooksNotAnObject,
    #[error("Its \"{0}\" must be a list.")]
    EventNotAList(String),
}
