//! Reads one skill, or one of its files, for a user or for the model.

pub mod approve;
mod changes;
mod error;
pub mod manifest;
pub mod output;
mod remote;
pub mod review;
pub mod supporting;

use knowhow_base::files::{FileSystem, single};
use knowhow_base::problem::FileProblem;
use knowhow_base::{encoding, tokens};
use knowhow_skill::address::Part;
use knowhow_skill::arguments::Arguments;
use knowhow_skill::skill_file::{self, MAX_SKILL_BYTES};
use knowhow_sources::mcp::queue::Relist;
use serde::Deserialize;
use tsify::Tsify;

use self::error::title;
pub use self::error::{FetchError, LoadError};
use self::supporting::ClosedSkills;
use crate::frame;
use crate::library::{Library, Origin, Skill, State};
use crate::message::{Kept, Requester};

const DEFAULT_ROOM_TOKENS: usize = 128_000;

/// What the user or the model asks to load.
#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct LoadRequest {
    /// A name or a URI.
    pub target: String,
    pub arguments: Arguments,
    /// For the model: its conversation's `keep`, which says what the user has named.
    pub kept: Vec<Kept>,
    /// For the model: the most tokens that it can take.
    pub room: Option<usize>,
}

/// The skill's body, or the exact bytes of the file that the URI names.
pub async fn for_user(fs: &impl FileSystem, library: &Library, request: &LoadRequest) -> Result<Vec<u8>, LoadError> {
    library.request_lookup(request.target.trim(), Relist::All, true);
    let (skill, part) = find(library, &request.target, |_| true)?;
    read_part(fs, library, skill, &part, &request.arguments, &Requester::User).await
}

/// The answer of the `load_skill` tool.
pub async fn for_model(fs: &impl FileSystem, library: &Library, request: &LoadRequest) -> Result<String, LoadError> {
    let workspace = &library.workspace;
    if !workspace.trusted {
        return Err(LoadError::Untrusted);
    }
    let named = |skill: &Skill| request.kept.iter().find(|kept| kept.named && kept.uri == skill.uri(workspace));
    let is_open = |skill: &Skill| skill.state != State::Disabled && (!skill.file.user_only || named(skill).is_some());
    let (skill, part) = find(library, &request.target, is_open)?;
    if !is_open(skill) {
        return Err(LoadError::UserOnly { title: title(skill) });
    }
    if let (Part::File(relative), Some(_)) = (&part, skill.local()) {
        let real = supporting::locate(fs, skill, relative).await?;
        if ClosedSkills::new(library, |other| !is_open(other)).own(&real, skill) {
            return Err(LoadError::ClosedFile);
        }
    }
    let requester = named(skill).map_or(Requester::Model, Kept::requester);
    let bytes = read_part(fs, library, skill, &part, &request.arguments, &requester).await?;
    let content = encoding::decode(&bytes)
        .map_err(|_| LoadError::NotText { bytes: bytes.len(), folder: skill.folder().map(str::to_owned) })?;
    let answer = frame::frame(skill, workspace, None, &content);
    let (needed, room) = (tokens::estimate(&answer), request.room.unwrap_or(DEFAULT_ROOM_TOKENS));
    if needed > room {
        return Err(LoadError::NoRoom { needed, room });
    }
    Ok(answer)
}

/// The body, verbatim.
async fn read_body(fs: &impl FileSystem, skill: &Skill) -> Result<String, LoadError> {
    let bytes = read_skill_file(fs, skill).await?;
    // Many programs empty a file before they write it.
    if bytes.is_empty() {
        return Err(LoadError::Empty { title: title(skill) });
    }
    skill.file.body(&bytes).map_err(|problem| LoadError::Unreadable { title: title(skill), problem })
}

/// The bytes that the skill was chosen by. If the file has changed since, its new frontmatter might forbid sending it.
pub async fn read_skill_file(fs: &impl FileSystem, skill: &Skill) -> Result<Vec<u8>, LoadError> {
    match &skill.origin {
        Origin::Local(local) => {
            let bytes = single(fs.read(&[local.found.real()], MAX_SKILL_BYTES).await).map_err(|cause| {
                LoadError::Unreadable { title: title(skill), problem: FileProblem::unreadable(&cause) }
            })?;
            if skill_file::digest(&bytes) != skill.file.digest {
                return Err(LoadError::BeingEdited { title: title(skill) });
            }
            Ok(bytes)
        }
        Origin::Remote(remote) => remote.read(fs, &Part::SkillFile, &Arguments::default(), &Requester::Model).await,
    }
}

fn find<'a>(
    library: &'a Library,
    target: &str,
    visible: impl Fn(&Skill) -> bool,
) -> Result<(&'a Skill, Part), LoadError> {
    let (id, part) = library.resolve(target.trim()).map_err(|_| library.missing(target.trim(), visible))?;
    let skill = &library[id];
    if skill.state == State::Disabled {
        return Err(LoadError::Disabled { title: title(skill), restriction: skill.restriction_summary() });
    }
    Ok((skill, part))
}

/// The body that a prompt carries, or `None` for an approved skill that its server has yet to send.
pub(crate) async fn for_prompt(
    fs: &impl FileSystem,
    library: &Library,
    skill: &Skill,
    arguments: &str,
    requester: &Requester,
) -> Result<Option<String>, LoadError> {
    match read_part(fs, library, skill, &Part::Body, &Arguments::Line(arguments.to_owned()), requester).await {
        // A body has been decoded already, so nothing is lost here.
        Ok(body) => Ok(Some(String::from_utf8_lossy(&body).into_owned())),
        Err(LoadError::NotFetched { .. }) if *requester != Requester::User => Ok(None),
        Err(error) => Err(error),
    }
}

async fn read_part(
    fs: &impl FileSystem,
    library: &Library,
    skill: &Skill,
    part: &Part,
    arguments: &Arguments,
    requester: &Requester,
) -> Result<Vec<u8>, LoadError> {
    if let Some(remote) = skill.remote() {
        return remote.read(fs, part, arguments, requester).await;
    }
    match part {
        Part::Body => Ok(skill.fill(&library.workspace, read_body(fs, skill).await?, arguments).into_bytes()),
        Part::SkillFile => read_skill_file(fs, skill).await,
        Part::Manifest => Ok(supporting::manifest(fs, skill, &read_skill_file(fs, skill).await?).await),
        Part::File(relative) => supporting::read(fs, &supporting::locate(fs, skill, relative).await?).await,
    }
}
