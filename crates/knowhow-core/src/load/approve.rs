//! Approves a server's skill that the user has been shown, and revokes an approval.

use knowhow_base::files::FileSystem;
use knowhow_base::visible::visible_line;
use knowhow_base::wording::one_line;
use knowhow_skill::address::SKILL_FILE;
use knowhow_sources::mcp::approval::{Approval, ApprovedText, Reviewed};
use knowhow_sources::mcp::listing::{Digests, Files};
use knowhow_sources::mcp::queue::Relist;
use knowhow_sources::mcp::servers::Server;
use knowhow_sources::mcp::store::Decision;

use super::changes::text_of;
use super::review::{ApprovalError, always_apply, effects, find, readable_paths};
use crate::library::{Library, Remote};

const MAX_PATHS_CHARS: usize = 200;

/// Approves a skill. No file of it is fetched.
///
/// `reviewed` is the fingerprint of the review that the user is looking at. Without it, this approves what the server
/// has now, provided that all of that has been shown before.
pub async fn approve(
    fs: &impl FileSystem,
    library: &Library,
    target: &str,
    reviewed: Option<&str>,
) -> Result<Decision, ApprovalError> {
    library.request_lookup(target, Relist::All, false);
    let (skill, remote, _) = find(library, target)?;
    let (server, entry, title) = (&remote.server, remote.entry(), remote.title());
    if reviewed.is_none()
        && let Some(error) = remote.refresh_entry()?
    {
        return Err(ApprovalError::Unreachable { label: server.label.clone(), error });
    }
    let Some(fingerprint) = entry.fingerprint() else {
        return Err(ApprovalError::NoDigests { title, uri: remote.uri() });
    };
    match reviewed {
        None => check_shown(fs, remote).await?,
        Some(reviewed) if reviewed == fingerprint => {}
        Some(_) => return Err(ApprovalError::ChangedDuringReview { title }),
    }

    let record = server.approvals.approve(entry)?;
    let text = collect_text(fs, remote).await;
    let skill_file = entry.file(SKILL_FILE).and_then(|file| text.by_digest.get(&file.digest));
    let mut summary = vec![format!("Approved the {title}.")];
    summary.extend(always_apply(skill, skill_file.map(String::as_bytes)));
    summary.extend(effects(skill, remote));
    if skill_file.is_none() {
        summary.push(format!("The prompt hook has its text once it has been loaded: knowhow load {}", remote.uri()));
    }
    server.queue.write_later(server.approvals.set_text(&entry.uri, Some(text)));
    Ok(Decision { record, summary: summary.join(" "), forget: None })
}

/// Revokes an approval. That works without the server, and for a skill that it no longer lists.
pub fn revoke(library: &Library, target: &str) -> Result<Decision, ApprovalError> {
    if library.resolve(target).is_err()
        && let Some((server, uri)) = library.approval_of(target)
    {
        return revoke_on(server, uri, server.says(&format!("{} is no longer approved.", one_line(uri, 200))));
    }
    library.request_lookup(target, Relist::Unlisted, false);
    let (_, remote, _) = find(library, target)?;
    revoke_on(&remote.server, &remote.entry().uri, format!("The {} is no longer approved.", remote.title()))
}

fn revoke_on(server: &Server, uri: &str, summary: String) -> Result<Decision, ApprovalError> {
    let record = server.approvals.revoke(uri)?;
    server.queue.write_later(server.approvals.set_text(uri, None));
    Ok(Decision { record, summary, forget: None })
}

/// Fails unless each file that the model could read has been shown, or approved, as it is now.
async fn check_shown(fs: &impl FileSystem, remote: &Remote) -> Result<(), ApprovalError> {
    if remote.approval == Approval::Approved {
        return Ok(());
    }
    let (approvals, entry) = (&remote.server.approvals, remote.entry());
    let now = entry.files.digests();
    let approved = approvals.files(entry).map_or_else(Digests::new, Files::digests);
    let reviewed = approvals.reviewed(fs, entry).await;
    let is_seen = |path: &str| {
        let was_read = |reviewed: &Reviewed| reviewed.read.get(path) == now.get(path);
        reviewed.as_ref().is_some_and(was_read) || approved.get(path) == now.get(path)
    };
    let paths = readable_paths(remote);
    let unseen: Vec<&str> = paths.iter().map(String::as_str).filter(|path| !is_seen(path)).collect();
    let changed: Vec<&str> = reviewed.iter().flat_map(|reviewed| reviewed.changed(&now)).collect();

    let list = |paths: &[&str]| one_line(&visible_line(&paths.join(", ")), MAX_PATHS_CHARS);
    let (title, uri) = (remote.title(), remote.uri());
    if !changed.is_empty() {
        Err(ApprovalError::ChangedSinceShown { title, uri, paths: list(&changed) })
    } else if !unseen.is_empty() {
        Err(ApprovalError::NotShown { title, uri, paths: list(&unseen) })
    } else {
        Ok(())
    }
}

/// The text of each of the skill's files that is at hand.
async fn collect_text(fs: &impl FileSystem, remote: &Remote) -> ApprovedText {
    let entry = remote.entry();
    let earlier = remote.server.approvals.text(fs, &entry.uri).await;
    let mut collected = ApprovedText::default();
    for digest in entry.files.digests().into_values() {
        if let Some(text) = text_of(fs, remote, &earlier, &digest).await {
            collected.by_digest.insert(digest, text);
        }
    }
    collected
}
