//! The error of loading a skill or one of its files.

use knowhow_base::problem::{FileProblem, Refusal};
use knowhow_base::wording::{counted, escape_tags, one_line, thousands};
use knowhow_sources::mcp::VerifyError;
use knowhow_sources::mcp::approval::Approval;
use knowhow_sources::mcp::error::ServerError;
use knowhow_sources::mcp::prompts::ArgumentError;

use crate::library::lookup::LookupError;
use crate::library::{Remote, Skill};

const MAX_FILES_OFFERED: usize = 40;
const MAX_PATH_CHARS: usize = 200;

/// Why a skill, or a file of it, was not loaded.
///
/// A `title` follows "the", as in `skill tidy` or `skill tidy from the MCP server team`.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    Lookup(#[from] LookupError),
    #[error("{}", Refusal::untrusted())]
    Untrusted,
    #[error("The {title} is {restriction}.")]
    Disabled { title: String, restriction: String },
    #[error("Only the user can start the {title}.")]
    UserOnly { title: String },
    #[error("The {title} was not loaded. {}", .problem.message)]
    Unreadable { title: String, problem: FileProblem },
    #[error("The {title} was not loaded. It cannot be read: it was being edited. The next message reads it again.")]
    BeingEdited { title: String },
    #[error("The {title} was not loaded. Its file is empty.")]
    Empty { title: String },

    #[error("The {title} is a single file, with no supporting files.")]
    SingleFile { title: String },
    #[error("The {title} has no list of files.")]
    NoFileList { title: String },
    #[error("\"{}\" is hidden or outside the skill's folder, so it is not read.", one_line(.path, MAX_PATH_CHARS))]
    HiddenPath { path: String },
    /// Also for a link that leads out of the folder, so that the error tells nothing of what is outside.
    #[error("The {title} has no supporting file \"{}\". {}", one_line(.path, MAX_PATH_CHARS), offer(.files))]
    NoSuchFile { title: String, path: String, files: Vec<String> },
    #[error("That file belongs to another skill, which is closed to the model.")]
    ClosedFile,
    #[error("{name}: {}", .problem.message)]
    FileUnreadable { name: String, problem: FileProblem },
    #[error("That file is not text ({}), so it cannot be shown.{}", counted(*.bytes, "byte"), whereabouts(.folder))]
    NotText { bytes: usize, folder: Option<String> },
    #[error("That file is not text ({}). Redirect the output to a file.", counted(*.bytes, "byte"))]
    NotTextForTerminal { bytes: usize },
    #[error("That takes about {} tokens, and there is room for {}. Tell the user.", thousands(*.needed), thousands(*.room))]
    NoRoom { needed: usize, room: usize },

    #[error("The {title} {}", how_to_approve(.uri, *.approval, *.for_model))]
    NotApproved { title: String, uri: String, approval: Approval, for_model: bool },
    /// The file is not in the cache. If the host may connect, a request for it is queued.
    #[error("The {title} has not been fetched yet. To fetch it: knowhow load {uri}")]
    NotFetched { title: String, uri: String },
    #[error("The {title} {error}. It takes: {usage}")]
    Arguments { title: String, error: ArgumentError, usage: String },
    #[error("The {title} was not loaded: {}.", .error.to_string().trim_end_matches('.'))]
    Fetch { title: String, error: FetchError },
}

/// Why a server's file could not be had. The message is a clause about the skill.
#[derive(Debug, thiserror::Error)]
pub enum FetchError {
    #[error(transparent)]
    Server(#[from] ServerError),
    #[error(transparent)]
    Mismatch(#[from] VerifyError),
    #[error("its files are over the limit of 512 files or 16 MiB in all")]
    TooLarge,
    #[error("the cache did not keep it")]
    NotCached,
}

/// The skill as an error names it.
pub(super) fn title(skill: &Skill) -> String {
    skill.remote().map_or_else(|| format!("skill {}", skill.name()), Remote::title)
}

/// The files to suggest in place of one that is not there.
fn offer(files: &[String]) -> String {
    let shown: Vec<_> = files.iter().take(MAX_FILES_OFFERED).map(|file| escape_tags(file, MAX_PATH_CHARS)).collect();
    match files.len() {
        0 => "It has none.".to_owned(),
        1..=MAX_FILES_OFFERED => format!("It has: {}.", shown.join(", ")),
        _ => format!("It has {} and more; its _manifest lists them.", shown.join(", ")),
    }
}

fn whereabouts(folder: &Option<String>) -> String {
    folder.as_ref().map_or_else(String::new, |folder| format!(" It is in {folder}."))
}

fn how_to_approve(uri: &str, approval: Approval, for_model: bool) -> String {
    let state = match approval {
        Approval::EachTime => return format!("is loaded only when the user sends /use {uri}."),
        Approval::Changed => "has changed since it was approved",
        Approval::Needed | Approval::Approved => "is not approved",
    };
    // A model that is told the command may run it.
    if for_model {
        return format!("{state}. Only the user may approve it. Tell them, and do not get it in another way.");
    }
    format!(
        "{state}. Read it with Knowhow: Review Remote Skill, or run knowhow review {uri} and then knowhow approve {uri}. \
         To use it once, send /use {uri}."
    )
}
