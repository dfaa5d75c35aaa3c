//! Reading one skill, or one of its files, for a user or for the model.

pub mod approve;
mod changes;
pub mod output;
mod remote;
pub mod review;
pub mod supporting;

use knowhow_base::files::{FileSystem, single};
use knowhow_base::problem::{FileProblem, Refusal};
use knowhow_base::wording::thousands;
use knowhow_base::{encoding, tokens};
use knowhow_skill::address::Part;
use knowhow_skill::arguments::Arguments;
use knowhow_skill::skill_file::{self, MAX_SKILL_BYTES};
use knowhow_sources::mcp::queue::Relist;
use serde::Deserialize;
use tsify::Tsify;

use crate::frame;
use crate::library::{Library, Origin, Skill, State};
use crate::message::{Kept, Requester};

const DEFAULT_ROOM_TOKENS: usize = 128_000;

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
pub async fn for_user(fs: &impl FileSystem, library: &Library, request: &LoadRequest) -> Result<Vec<u8>, Refusal> {
    library.request_lookup(request.target.trim(), Relist::All, true);
    let (skill, part) = find(library, &request.target, |_| true)?;
    read_part(fs, library, skill, &part, &request.arguments, &Requester::User).await
}

/// The answer of the `load_skill` tool.
pub async fn for_model(fs: &impl FileSystem, library: &Library, request: &LoadRequest) -> Result<String, Refusal> {
    let workspace = &library.workspace;
    if !workspace.trusted {
        return Err(Refusal::untrusted());
    }
    let named = |skill: &Skill| request.kept.iter().find(|kept| kept.named && kept.uri == skill.uri(workspace));
    let is_open = |skill: &Skill| skill.state != State::Disabled && (!skill.file.user_only || named(skill).is_some());
    let (skill, part) = find(library, &request.target, is_open)?;
    if !is_open(skill) {
        return Err(Refusal(format!("Only the user can start the skill {}.", skill.name())));
    }
    if let (Part::File(relative), Some(_)) = (&part, skill.local()) {
        let real = supporting::locate(fs, skill, relative).await?;
        if supporting::belongs_to_other(library, skill, &real, |other| !is_open(other)) {
            return Err(Refusal("That file belongs to another skill, which is closed to the model.".to_owned()));
        }
    }
    let requester = named(skill).map_or(Requester::Model, Kept::requester);
    let bytes = read_part(fs, library, skill, &part, &request.arguments, &requester).await?;
    let content = encoding::decode(&bytes).map_err(|_| {
        let folder = skill.folder().map(|folder| format!(" It is in {folder}.")).unwrap_or_default();
        Refusal(format!("That file is not text ({} bytes), so it cannot be shown.{folder}", thousands(bytes.len())))
    })?;
    let answer = frame::frame(skill, workspace, None, &content);
    let (needed, room) = (tokens::estimate(&answer), request.room.unwrap_or(DEFAULT_ROOM_TOKENS));
    if needed > room {
        let (needed, room) = (thousands(needed), thousands(room));
        return Err(Refusal(format!("That takes about {needed} tokens, and there is room for {room}. Tell the user.")));
    }
    Ok(answer)
}

/// The body, verbatim.
pub async fn read_body(fs: &impl FileSystem, skill: &Skill) -> Result<String, Refusal> {
    let bytes = read_skill_file(fs, skill).await?;
    // Many programs empty a file before they write it.
    if bytes.is_empty() {
        return Err(Refusal(format!("The skill {} was not loaded. Its file is empty.", skill.name())));
    }
    skill.file.body(&bytes).map_err(|fault| unreadable(skill, &fault))
}

/// The bytes that the skill was chosen by. If the file has changed since, its new frontmatter might forbid sending it.
pub async fn read_skill_file(fs: &impl FileSystem, skill: &Skill) -> Result<Vec<u8>, Refusal> {
    match &skill.origin {
        Origin::Local(local) => {
            let bytes = single(fs.read(&[local.found.real()], MAX_SKILL_BYTES).await)
                .map_err(|cause| unreadable(skill, &FileProblem::unreadable(&cause)))?;
            if skill_file::digest(&bytes) != skill.file.digest {
                return Err(unreadable(
                    skill,
                    &FileProblem::unreadable("it was being edited. The next message reads it again"),
                ));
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
) -> Result<(&'a Skill, Part), Refusal> {
    let (position, part) = library.resolve(target.trim()).map_err(|_| library.missing(target.trim(), visible))?;
    match &library[position] {
        skill if skill.state == State::Disabled => Err(skill.refusal_as_disabled()),
        skill => Ok((skill, part)),
    }
}

/// The body that a prompt carries, or `None` for an approved skill that its server has yet to send.
pub(crate) async fn for_prompt(
    fs: &impl FileSystem,
    library: &Library,
    skill: &Skill,
    arguments: &str,
    requester: &Requester,
) -> Result<Option<String>, Refusal> {
    let is_unfetched = |refusal: &Refusal| skill.remote().is_some_and(|remote| remote.unfetched().0 == refusal.0);
    match read_part(fs, library, skill, &Part::Body, &Arguments::Line(arguments.to_owned()), requester).await {
        Ok(body) => Ok(Some(String::from_utf8(body)?)),
        Err(refusal) if *requester != Requester::User && is_unfetched(&refusal) => Ok(None),
        Err(refusal) => Err(refusal),
    }
}

async fn read_part(
    fs: &impl FileSystem,
    library: &Library,
    skill: &Skill,
    part: &Part,
    arguments: &Arguments,
    requester: &Requester,
) -> Result<Vec<u8>, Refusal> {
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

fn unreadable(skill: &Skill, fault: &FileProblem) -> Refusal {
    Refusal(format!("The skill {} was not loaded. {}", skill.name(), fault.message))
}
