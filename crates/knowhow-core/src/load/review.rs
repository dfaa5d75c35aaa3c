//! Shows the user all of a server's skill, so that they can decide whether to approve it.

use knowhow_base::encoding;
use knowhow_base::files::FileSystem;
use knowhow_base::visible::{visible, visible_line};
use knowhow_base::wording::counted;
use knowhow_skill::address::{Part, SKILL_FILE};
use knowhow_skill::arguments::Arguments;
use knowhow_skill::skill_file::SkillFile;
use knowhow_sources::mcp::approval::Approval;
use knowhow_sources::mcp::error::ServerError;
use knowhow_sources::mcp::queue::Relist;
use knowhow_sources::mcp::store::RecordError;
use serde::Serialize;
use tsify::Tsify;

use super::changes::{self, Changes};
use super::error::LoadError;
use crate::library::{Library, Remote, Skill};
use crate::message::Requester;

const HOW_TO_READ: &str = "To read all of it: knowhow review";

/// Everything that an approval of one skill covers. In each text from the server, invisible characters are spelled out.
#[derive(Debug, Serialize, Tsify)]
pub struct Review {
    pub name: String,
    pub uri: String,
    /// The description as the server lists it, which in some formats is not what the frontmatter says.
    pub description: String,
    pub approval: Approval,
    /// A sentence that says whether the skill is approved.
    pub status: String,
    /// What its approval does, a sentence each.
    pub effects: Vec<String>,
    /// What to look out for, a sentence each.
    pub warnings: Vec<String>,
    pub changes: Option<Changes>,
    /// `SKILL.md` with its frontmatter, and then each supporting file.
    pub files: Vec<ReviewedFile>,
    /// The position in `files` of the supporting file that the URI named.
    pub focus: Option<usize>,
    /// Names the content shown, for `approve`. Absent if the skill is approved already, or cannot be.
    pub fingerprint: Option<String>,
}

/// One file of a skill under review.
#[derive(Debug, Serialize, Tsify)]
pub struct ReviewedFile {
    pub path: String,
    pub content: ReviewedContent,
}

/// What a review shows for a file.
#[derive(Debug, Serialize, Tsify)]
#[serde(tag = "kind", content = "text", rename_all = "kebab-case")]
pub enum ReviewedContent {
    Text(String),
    /// A sentence in place of a file that is not text.
    Binary(String),
    /// Why the file could not be loaded.
    Failed(String),
}

/// Why a skill cannot be reviewed or approved, or its approval revoked.
#[derive(Debug, thiserror::Error)]
pub enum ApprovalError {
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error(transparent)]
    Record(#[from] RecordError),
    #[error("The skill {name} is local, so it needs no approval.")]
    Local { name: String },
    #[error("MCP server {label}: {}", .error.sentence())]
    Unreachable { label: String, error: ServerError },
    #[error("The {title} has no digests, so it cannot be approved in advance. Send it with /use {uri}.")]
    NoDigests { title: String, uri: String },
    #[error("The {title} changed while you read it. Review it again.")]
    ChangedDuringReview { title: String },
    #[error("The {title} has changed since you read it ({paths}), so it was not approved. {HOW_TO_READ} {uri}")]
    ChangedSinceShown { title: String, uri: String, paths: String },
    #[error(
        "The {title} has content that you have not been shown ({paths}), so it was not approved. {HOW_TO_READ} {uri}"
    )]
    NotShown { title: String, uri: String, paths: String },
}

/// Fetches every file of the skill, and records that the user was shown them.
pub async fn review(fs: &impl FileSystem, library: &Library, target: &str) -> Result<Review, ApprovalError> {
    library.request_lookup(target, Relist::All, true);
    let (skill, remote, part) = find(library, target)?;
    let entry = remote.entry();
    if entry.is_prompt() {
        return Err(remote.unapproved().into());
    }
    let outage = remote.refresh_entry()?;
    let mut loaded = Vec::new();
    for path in readable_paths(remote) {
        let part = if path == SKILL_FILE { Part::SkillFile } else { Part::File(path.clone()) };
        let bytes = remote.read_permitted(fs, &part, &Arguments::default(), &Requester::User, outage.as_ref()).await;
        loaded.push((path, bytes));
    }
    if remote.server.queue.is_waiting() {
        return Err(remote.not_fetched().into());
    }
    let (paths, contents): (Vec<&str>, Vec<&[u8]>) =
        loaded.iter().filter_map(|(path, bytes)| Some((path.as_str(), bytes.as_deref().ok()?))).unzip();
    record_shown(fs, remote, &paths).await;

    let is_whole = paths.len() == loaded.len();
    let skill_file = loaded.first().and_then(|(_, bytes)| bytes.as_deref().ok());
    let mut warnings: Vec<String> = always_apply(skill, skill_file).into_iter().collect();
    if contents.iter().any(|bytes| has_invisible(bytes)) {
        warnings.push("It has invisible characters. Each is shown here by its code, in the form <U+…>.".to_owned());
    }
    if !is_whole {
        warnings.push("Some of its files could not be loaded, and only what was shown can be approved.".to_owned());
    }
    Ok(Review {
        name: visible_line(&entry.name),
        uri: remote.uri(),
        description: visible_line(entry.purpose().trim()),
        approval: remote.approval,
        status: status(remote),
        effects: if remote.approval == Approval::EachTime { Vec::new() } else { effects(skill, remote) },
        warnings,
        changes: changes::find(fs, remote).await,
        focus: loaded.iter().position(|(path, _)| matches!(&part, Part::File(named) if named == path)),
        fingerprint: entry.fingerprint().filter(|_| is_whole && remote.approval != Approval::Approved),
        files: loaded
            .into_iter()
            .map(|(path, bytes)| ReviewedFile { path: visible_line(&path), content: content(bytes) })
            .collect(),
    })
}

pub(super) fn find<'a>(library: &'a Library, target: &str) -> Result<(&'a Skill, &'a Remote, Part), ApprovalError> {
    let (id, part) = library.resolve(target).map_err(|_| LoadError::from(library.missing(target, |_| true)))?;
    let skill = &library[id];
    match skill.remote() {
        Some(remote) => Ok((skill, remote, part)),
        None => Err(ApprovalError::Local { name: skill.name().to_owned() }),
    }
}

/// Has the host record that the files at `paths` were shown in full.
pub(super) async fn record_shown(fs: &impl FileSystem, remote: &Remote, paths: &[&str]) {
    if let Some(record) = remote.server.approvals.mark_reviewed(fs, remote.entry(), paths).await {
        remote.server.queue.write_later(record);
    }
}

/// `SKILL.md`, and then every other file that an approval opens to the model. Hidden files are never read.
pub(super) fn readable_paths(remote: &Remote) -> Vec<String> {
    std::iter::once(SKILL_FILE.to_owned()).chain(remote.supporting_files().into_iter().flatten()).collect()
}

pub(super) fn has_invisible(bytes: &[u8]) -> bool {
    encoding::decode(bytes).is_ok_and(|text| visible(&text) != text)
}

/// What `alwaysApply` will do, if the listing or the `SKILL.md` has it.
pub(super) fn always_apply(skill: &Skill, skill_file: Option<&[u8]>) -> Option<String> {
    let is_in_file =
        skill_file.and_then(|bytes| SkillFile::parse(bytes).ok()).is_some_and(|(file, _)| file.always_apply);
    let effect = if !skill.file.always_apply && !is_in_file {
        return None;
    } else if skill.file.user_only {
        "which has no effect beside disable-model-invocation: true"
    } else if skill.file.always_apply {
        "so while it is approved, it is sent with every message, whatever that is about"
    } else {
        "so while it is approved, its server can have it sent with every message"
    };
    Some(format!("It has alwaysApply: true, {effect}."))
}

/// What an approval does, apart from `alwaysApply`.
pub(super) fn effects(skill: &Skill, remote: &Remote) -> Vec<String> {
    let mut effects = Vec::new();
    if skill.file.user_only {
        effects.push("It is sent only when you name it.".to_owned());
    } else if remote.has_pin {
        effects.push("It is sent with every message, because it is pinned.".to_owned());
    } else if !skill.file.always_apply {
        effects.push("It is sent whenever it matches a message.".to_owned());
    }
    effects.push("It may lead the model to run commands.".to_owned());
    if let Some(files) = remote.supporting_files().filter(|files| !files.is_empty()) {
        effects.push(format!("The model may read its {}.", counted(files.len(), "supporting file")));
    }
    effects.push("If any of it changes, you are asked again.".to_owned());
    effects
}

pub(super) fn status(remote: &Remote) -> String {
    let title = remote.title();
    match remote.approval {
        Approval::Approved => format!("The {title} is approved."),
        Approval::Needed => format!("The {title} is not approved."),
        Approval::Changed => format!("The {title} has changed since you approved it."),
        Approval::EachTime => ApprovalError::NoDigests { title, uri: remote.uri() }.to_string(),
    }
}

fn content(loaded: Result<Vec<u8>, LoadError>) -> ReviewedContent {
    match loaded {
        Err(error) => ReviewedContent::Failed(visible_line(&error.to_string())),
        Ok(bytes) => match encoding::decode(&bytes) {
            Ok(text) => ReviewedContent::Text(visible(&text)),
            Err(_) => ReviewedContent::Binary(format!(
                "This file is not text ({}). Knowhow never sends it to the model.",
                counted(bytes.len(), "byte")
            )),
        },
    }
}
