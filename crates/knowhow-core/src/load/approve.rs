//! Approving a server's skill that the user has been shown, and revoking that.

use super::changes::text_of;
use super::review::{always_apply, effects, find, readable_paths, status};
use crate::library::{Library, Remote};
use knowhow_base::files::FileSystem;
use knowhow_base::problem::Refusal;
use knowhow_base::visible::visible_line;
use knowhow_base::wording::one_line;
use knowhow_sources::mcp::approval::Approval;
use knowhow_sources::mcp::approved_text::ApprovedText;
use knowhow_sources::mcp::listing::SKILL_FILE;
use knowhow_sources::mcp::queue::Relist;
use knowhow_sources::mcp::reviewed::{Digests, Shown, digests};
use knowhow_sources::mcp::store::RecordWrite;

const MAX_PATHS_CHARS: usize = 200;

/// Approves the content that has the fingerprint of the review that the user is looking at. Without one, it approves
/// what the server has now, provided that all of it has been shown before. No file of the skill is fetched.
pub async fn approve(
    fs: &impl FileSystem,
    library: &Library,
    target: &str,
    reviewed: Option<&str>,
) -> Result<RecordWrite, Refusal> {
    library.request_lookup(target, Relist::All, false);
    let (skill, remote, _) = find(library, target)?;
    let entry = remote.entry();
    if reviewed.is_none()
        && let Some(trouble) = remote.refresh_entry()?
    {
        return Err(Refusal(remote.server.says(&trouble.sentence())));
    }
    let fingerprint = entry.fingerprint().ok_or_else(|| Refusal(status(remote)))?;
    match reviewed {
        None => check_shown(fs, remote).await?,
        Some(reviewed) if reviewed == fingerprint => {}
        Some(_) => return Err(Refusal(format!("The {} changed while you read it. Review it again.", remote.title()))),
    }

    let skill_file = remote.cached(fs, entry.file(SKILL_FILE).map(|file| file.digest.as_str())).await;
    let mut summary = vec![format!("Approved the {}.", remote.title())];
    summary.extend(always_apply(skill, skill_file.as_deref()));
    summary.extend(effects(skill, remote));
    if skill_file.is_none() {
        summary.push(format!("The prompt hook has its text once it has been loaded: knowhow load {}", remote.uri()));
    }
    let decision = remote.server.approve(entry, summary.join(" "))?;
    keep_text(fs, remote).await;
    Ok(decision)
}

/// Works without the server, and for a skill that it no longer lists, which would otherwise come back approved.
pub fn revoke(library: &Library, target: &str) -> Result<RecordWrite, Refusal> {
    if library.resolve(target).is_err()
        && let Some((server, uri)) = library.approval_of(target)
    {
        return server.revoke(uri, server.says(&format!("{} is no longer approved.", one_line(uri, 200))));
    }
    library.request_lookup(target, Relist::Unlisted, false);
    let (_, remote, _) = find(library, target)?;
    remote.server.revoke(&remote.entry().uri, format!("The {} is no longer approved.", remote.title()))
}

/// Refuses unless each file that the model could read has been shown, or approved, as it is now.
async fn check_shown(fs: &impl FileSystem, remote: &Remote) -> Result<(), Refusal> {
    if remote.approval == Approval::Approved {
        return Ok(());
    }
    let (server, entry) = (&remote.server, remote.entry());
    let now = digests(&entry.files);
    let approved = server.approved(entry).map_or_else(Digests::new, digests);
    let shown = server.shown(fs, entry).await;
    let is_seen = |path: &str| {
        let was_read = |shown: &Shown| shown.read.get(path) == now.get(path);
        shown.as_ref().is_some_and(was_read) || approved.get(path) == now.get(path)
    };
    let paths = readable_paths(remote);
    let unseen: Vec<&str> = paths.iter().map(String::as_str).filter(|path| !is_seen(path)).collect();
    let changed: Vec<&str> = shown.iter().flat_map(|shown| shown.changed(&now)).collect();

    let list = |paths: &[&str]| one_line(&visible_line(&paths.join(", ")), MAX_PATHS_CHARS);
    let cause = if !changed.is_empty() {
        format!("has changed since you read it ({})", list(&changed))
    } else if !unseen.is_empty() {
        format!("has content that you have not been shown ({})", list(&unseen))
    } else {
        return Ok(());
    };
    let (title, uri) = (remote.title(), remote.uri());
    Err(Refusal(format!("The {title} {cause}, so it was not approved. To read all of it: knowhow review {uri}")))
}

async fn keep_text(fs: &impl FileSystem, remote: &Remote) {
    let entry = remote.entry();
    let earlier = remote.server.approved_text(fs, &entry.uri).await;
    let mut kept = ApprovedText::default();
    for digest in digests(&entry.files).into_values() {
        if let Some(text) = text_of(fs, remote, &earlier, &digest).await {
            kept.by_digest.insert(digest, text);
        }
    }
    remote.server.keep_approved_text(&entry.uri, kept);
}
