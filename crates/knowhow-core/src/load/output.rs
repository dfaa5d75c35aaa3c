//! What `knowhow load` prints, and which of it counts as shown to the user.

use knowhow_base::encoding;
use knowhow_base::files::FileSystem;
use knowhow_base::visible::visible;
use knowhow_base::wording::counted;
use knowhow_skill::address::{Part, SKILL_FILE};
use knowhow_skill::arguments::Arguments;
use knowhow_skill::skill_file::SkillFile;
use knowhow_sources::mcp::approval::Approval;
use serde::Serialize;
use tsify::Tsify;

use super::review::{always_apply, has_invisible, readable_paths, record_shown, status};
use super::{LoadError, LoadRequest, find, for_user};
use crate::library::{Library, Remote, Skill};
use crate::message::Requester;

/// The output of `knowhow load`.
#[derive(Debug, Default, Serialize, Tsify)]
pub struct LoadOutput {
    /// For standard output.
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array")]
    pub content: Vec<u8>,
    /// For standard error: sentences about a skill that awaits approval.
    pub notes: Vec<String>,
    /// For standard error: the frontmatter of such a skill, which its body lacks and an approval covers.
    pub frontmatter: Option<String>,
}

/// Loads for the command line. A pipe gets the exact bytes. A terminal gets text in which nothing is hidden.
pub async fn load(
    fs: &impl FileSystem,
    library: &Library,
    request: &LoadRequest,
    is_terminal: bool,
) -> Result<LoadOutput, LoadError> {
    let mut output = LoadOutput { content: for_user(fs, library, request).await?, ..LoadOutput::default() };
    let (skill, part) = find(library, &request.target, |_| true)?;
    if let Some(remote) = skill.remote()
        && matches!(remote.approval, Approval::Needed | Approval::Changed)
    {
        if is_terminal || !has_invisible(&output.content) {
            present_for_approval(fs, skill, remote, &part, &mut output).await?;
        } else {
            // Whatever reads the pipe may hide them, so this does not count as shown.
            let uri = remote.uri();
            output.notes.push(format!("This text has invisible characters. To see them: knowhow review {uri}"));
        }
    }
    if is_terminal {
        let bytes = output.content.len();
        let text = encoding::decode(&output.content).map_err(|_| LoadError::NotTextForTerminal { bytes })?;
        output.content = visible(&text).into_bytes();
    }
    Ok(output)
}

/// Adds what the user must know before they approve the skill, and records what they have then seen.
async fn present_for_approval(
    fs: &impl FileSystem,
    skill: &Skill,
    remote: &Remote,
    part: &Part,
    output: &mut LoadOutput,
) -> Result<(), LoadError> {
    let shown: &[&str] = match part {
        Part::Body | Part::SkillFile => &[SKILL_FILE],
        Part::File(path) => &[path.as_str()],
        Part::Manifest => &[],
    };
    if matches!(part, Part::Body | Part::SkillFile) {
        let bytes = remote.read(fs, &Part::SkillFile, &Arguments::default(), &Requester::User).await?;
        output.notes.push(status(remote));
        output.notes.extend(always_apply(skill, Some(&bytes)));
        let supporting = readable_paths(remote).len() - 1;
        if supporting > 0 {
            let (files, uri) = (counted(supporting, "supporting file"), remote.uri());
            output.notes.push(format!("It has {files}. To read all of it: knowhow review {uri}"));
        }
        if matches!(part, Part::Body) {
            let unreadable = |problem| LoadError::Unreadable { title: remote.title(), problem };
            let (file, _) = SkillFile::parse(&bytes).map_err(unreadable)?;
            let text = encoding::decode(&bytes).map_err(unreadable)?;
            output.frontmatter = file.has_frontmatter.then(|| visible(&text[..file.body_start]));
        }
    }
    record_shown(fs, remote, shown).await;
    Ok(())
}
