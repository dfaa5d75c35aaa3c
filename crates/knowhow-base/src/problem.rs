//! Problems are data: one bad input yields one of these, and everything else still loads.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::lines::line_number;

/// The kind of a problem. The names are stable, and docs/problems.md explains each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    Unreadable,
    SpecialFile,
    FileTooLarge,
    NotText,
    FrontmatterTooLarge,
    TooDeep,
    TooMany,
    InvalidConfig,
    BrokenLink,
    LinkOutOfReach,
    InvalidYaml,
    UnclosedFrontmatter,
    TextBeforeFrontmatter,
    InvalidValue,
    InvalidGlob,
    UnknownKey,
    MissingFrontmatter,
    IrregularFence,
    MisspelledKey,
    NotAString,
    MisreadValue,
    MissingName,
    InvalidName,
    NameMismatch,
    MissingDescription,
    ValueTooLong,
    InvalidMetadata,
    MissingFile,
    ShadowedName,
    DriftedCopy,
    OverBudget,
    MatchesNothing,
    BackupCopy,
    InvalidAgentSettings,
    Overlap,
    TriggerConflict,
    OutsideRoots,
    AgentChoosesOther,
    OverHookLimit,
}

/// How much a problem matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    /// Something was not loaded.
    Error,
    /// Something loads, but does not work as its author meant.
    Warning,
    /// Worth knowing, but it depends on the machine or the agent, so it never fails a check.
    Note,
}

impl Code {
    pub fn severity(self) -> Severity {
        match self {
            Self::Unreadable
            | Self::SpecialFile
            | Self::FileTooLarge
            | Self::NotText
            | Self::FrontmatterTooLarge
            | Self::TooDeep
            | Self::TooMany
            | Self::InvalidConfig => Severity::Error,
            Self::AgentChoosesOther | Self::OverHookLimit => Severity::Note,
            _ => Severity::Warning,
        }
    }
}

/// What is wrong in a file's content, without that file's path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileProblem {
    pub code: Code,
    pub line: u32,
    /// Bytes of the decoded text, where more is known than the line.
    pub range: Option<Range<usize>>,
    pub message: String,
}

impl FileProblem {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, line: 1, range: None, message: message.into() }
    }

    pub fn on_line(self, line: u32) -> Self {
        Self { line, ..self }
    }

    pub fn within(self, text: &str, range: Range<usize>) -> Self {
        Self { line: line_number(text, range.start), range: Some(range), ..self }
    }

    pub fn unreadable(cause: &str) -> Self {
        Self::new(Code::Unreadable, format!("It cannot be read: {cause}."))
    }

    pub fn at(&self, path: &str, location: &str) -> Problem {
        Problem {
            severity: self.code.severity(),
            path: path.to_owned(),
            line: self.line,
            code: self.code,
            message: self.message.clone(),
            location: location.to_owned(),
        }
    }
}

/// What is wrong, and in which file. Problems sort as they are shown: errors first, then by place.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Tsify)]
pub struct Problem {
    pub severity: Severity,
    /// The path as users know it.
    pub path: String,
    /// Counted from 1.
    pub line: u32,
    pub code: Code,
    pub message: String,
    /// The absolute path.
    pub location: String,
}

/// An error as it crosses to a front end: sentences that say why a request was not met.
///
/// Code that must tell one cause from another uses a typed error, which `?` turns into this at the boundary.
#[derive(Debug, Serialize, Tsify)]
pub struct Refusal(pub String);

impl<E: std::error::Error> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl Refusal {
    pub fn untrusted() -> Self {
        Self("No skill is sent, because this workspace is not trusted.".to_owned())
    }
}
