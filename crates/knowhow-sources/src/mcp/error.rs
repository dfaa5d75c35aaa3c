//! The error of a request to an MCP server.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// Why a request to a server failed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify, thiserror::Error)]
#[error("{cause}")]
pub struct ServerError {
    pub kind: ServerErrorKind,
    /// A clause, such as "it did not answer within 20 s".
    pub cause: String,
}

/// What a [`ServerError`] means for later requests.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum ServerErrorKind {
    /// The server answered with an error, so another request may work.
    Refused,
    /// The server sent something that cannot be used.
    Invalid,
    /// The connection failed, so there is no point in asking anything else.
    Broken,
    /// The server timed out, so asking again may take as long.
    Hung,
    /// The host closed the connection, which says nothing about the server.
    Dropped,
    /// The editor's settings forbid the server, so its last listing must not be used either.
    Forbidden,
}

impl ServerError {
    pub(super) fn refused(cause: impl ToString) -> Self {
        Self { kind: ServerErrorKind::Refused, cause: cause.to_string() }
    }

    pub(super) fn invalid(cause: impl ToString) -> Self {
        Self { kind: ServerErrorKind::Invalid, cause: cause.to_string() }
    }

    pub fn broken(cause: impl ToString) -> Self {
        Self { kind: ServerErrorKind::Broken, cause: cause.to_string() }
    }

    /// Whether the connection is of no more use.
    pub fn is_fatal(&self) -> bool {
        !matches!(self.kind, ServerErrorKind::Refused | ServerErrorKind::Invalid)
    }

    /// The cause as a sentence of its own.
    pub fn sentence(&self) -> String {
        let mut chars = self.cause.trim_end_matches(['.', ':']).chars();
        chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).chain(['.']).collect()
    }
}

/// Turns a refusal into `None`, for a request that only tests whether the server has a format.
pub(super) fn unless_refused<T>(result: Result<T, ServerError>) -> Result<Option<T>, ServerError> {
    match result {
        Err(error) if error.kind == ServerErrorKind::Refused => Ok(None),
        result => result.map(Some),
    }
}
