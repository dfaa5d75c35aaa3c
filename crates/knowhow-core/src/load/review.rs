//! Showing the user a server's skill, and recording what they make of it.

use knowhow_base::encoding;
use knowhow_base::files::FileSystem;
use knowhow_base::problem::Refusal;
use knowhow_base::wording::{counted, one_line};
use knowhow_skill::address::{self, Part};
use knowhow_skill::arguments::Arguments;
use knowhow_sources::mcp::approval::Approval;
use knowhow_sources::mcp::desk::Due;
use knowhow_sources::mcp::listing::SKILL_FILE;
use knowhow_sources::mcp::shown::Difference;
use knowhow_sources::mcp::store::Decision;
use serde::Serialize;
use tsify::Tsify;

use crate::library::{Library, Remote};

#[derive(Debug, Serialize, Tsify)]
pub struct Review {
    pub name: String,
    pub uri: String,
    pub server: String,
    /// Its `SKILL.md`, verified.
    pub text: String,
    pub approval: Approval,
    /// To be passed to `approve`, so that nothing is approved but what was shown.
    pub fingerprint: Option<String>,
    /// Where it stands, and what approving it means.
    pub summary: String,
}

pub async fn review(fs: &impl FileSystem, library: &Library, target: &str) -> Result<Review, Refusal> {
    library.seek(target, Due::All, true);
    let remote = find(library, target)?;
    if remote.entry().is_prompt() {
        return Err(remote.unapproved());
    }
    let bytes = remote.show(fs, &Part::SkillFile, &Arguments::default()).await?;
    let (title, terms) = (remote.title(), terms(remote));
    Ok(Review {
        name: remote.entry().name.clone(),
        uri: remote.uri(),
        server: remote.server.label.clone(),
        text: encoding::decode(&bytes).unwrap_or_default().into_owned(),
        approval: remote.approval,
        fingerprint: remote.entry().fingerprint(),
        summary: match remote.approval {
            Approval::Approved => format!("The {title} is approved."),
            Approval::Needed => format!("Approve the {title}? {terms}"),
            Approval::Changed => format!("The {title} has changed. Approve it again? {terms}"),
            Approval::EachTime => unapprovable(remote).0,
        },
    })
}

/// Approves what has the fingerprint `shown`. Without one, it approves what the server has now, unless the user last
/// saw something else. No file of the skill is fetched.
pub async fn approve(
    fs: &impl FileSystem,
    library: &Library,
    target: &str,
    shown: Option<&str>,
) -> Result<Decision, Refusal> {
    library.seek(target, Due::All, false);
    let remote = find(library, target)?;
    let entry = remote.entry();
    if shown.is_none()
        && let Some(trouble) = remote.renew()?
    {
        return Err(Refusal(remote.server.says(&trouble.sentence())));
    }
    let fingerprint = entry.fingerprint().ok_or_else(|| unapprovable(remote))?;
    if shown.is_some_and(|shown| shown != fingerprint) {
        return Err(Refusal(format!("The {} changed while you read it. Review it again.", remote.title())));
    }
    if shown.is_none()
        && let Some(difference) = remote.server.change_since_shown(fs, entry).await
    {
        return Err(unseen(remote, &difference));
    }
    let mut summary = format!("Approved the {}. {}", remote.title(), terms(remote));
    if remote.cached(fs, entry.file(SKILL_FILE).map(|file| file.digest.as_str())).await.is_none() {
        summary += &format!(" The prompt hook has its text once it has been loaded: knowhow load {}", remote.uri());
    }
    remote.server.approve(entry, summary)
}

/// Works without the server, and for a skill that it no longer lists, which would otherwise come back approved.
pub fn revoke(library: &Library, target: &str) -> Result<Decision, Refusal> {
    if library.resolve(target).is_err()
        && let Some((server, uri)) = library.approval_of(target)
    {
        return server.revoke(uri, server.says(&format!("{} is no longer approved.", one_line(uri, 200))));
    }
    library.seek(target, Due::Unlisted, false);
    let remote = find(library, target)?;
    remote.server.revoke(&remote.entry().uri, format!("The {} is no longer approved.", remote.title()))
}

fn find<'a>(library: &'a Library, target: &str) -> Result<&'a Remote, Refusal> {
    let (position, _) = library.resolve(target).map_err(|_| library.missing(target, |_| true))?;
    let skill = &library.skills[position];
    skill.remote().ok_or_else(|| Refusal(format!("The skill {} is local, so it needs no approval.", skill.name())))
}

fn terms(remote: &Remote) -> String {
    let files = counted(remote.supporting_files().unwrap_or_default().len(), "supporting file");
    format!(
        "The model then gets it unasked, may read its {files}, and may be led by it to run commands. \
         If any of it changes, you are asked again."
    )
}

fn unseen(remote: &Remote, Difference { changed, to_reread }: &Difference) -> Refusal {
    let changed = one_line(&changed.iter().map(String::as_str).collect::<Vec<_>>().join(", "), 200);
    let file = to_reread.as_ref().map(|path| format!("/{}", address::encode_path(path))).unwrap_or_default();
    Refusal(format!(
        "The {} has changed since you read it ({changed}), so it was not approved. Read it again: knowhow load {}{file}",
        remote.title(),
        remote.uri()
    ))
}

fn unapprovable(remote: &Remote) -> Refusal {
    let (title, uri) = (remote.title(), remote.uri());
    Refusal(format!("The {title} has no digests, so it cannot be approved in advance. Send it with /use {uri}."))
}
