//! Works out how a server's skill differs from the version that the user approved, or else last read.

use std::collections::BTreeSet;

use knowhow_base::encoding;
use knowhow_base::files::FileSystem;
use knowhow_base::visible::{visible, visible_line};
use knowhow_sources::mcp::approval::{Approval, ApprovedText};
use serde::Serialize;
use similar::TextDiff;
use tsify::Tsify;

use crate::library::Remote;

/// The differences between two versions of a skill.
#[derive(Debug, Serialize, Tsify)]
pub struct Changes {
    /// Says which version is the earlier one.
    pub heading: String,
    pub files: Vec<FileChange>,
}

/// One file that was added, removed or edited.
#[derive(Debug, Serialize, Tsify)]
pub struct FileChange {
    pub path: String,
    /// What happened to the file, such as `was added`.
    pub summary: String,
    /// The hunks of a unified diff, for an edited file of which both texts are at hand.
    pub diff: Option<String>,
}

/// The changes, if there is an earlier version and it differs. The current files must be in the cache.
pub async fn find(fs: &impl FileSystem, remote: &Remote) -> Option<Changes> {
    let (approvals, entry) = (&remote.server.approvals, remote.entry());
    let (heading, before) = match remote.approval {
        Approval::Approved | Approval::EachTime => return None,
        Approval::Changed => ("What changed since you approved it", approvals.files(entry)?.digests()),
        Approval::Needed => ("What changed since you last read it", approvals.reviewed(fs, entry).await?.files),
    };
    let now = entry.files.digests();
    let kept = approvals.text(fs, &entry.uri).await;
    let mut files = Vec::new();
    for path in before.keys().chain(now.keys()).collect::<BTreeSet<_>>() {
        let (summary, diff) = match (before.get(path), now.get(path)) {
            (None, _) => ("was added", None),
            (_, None) => ("was removed", None),
            (Some(old), Some(new)) if old == new => continue,
            (Some(old), Some(new)) => {
                edit(text_of(fs, remote, &kept, old).await, text_of(fs, remote, &kept, new).await)
            }
        };
        files.push(FileChange { path: visible_line(path), summary: summary.to_owned(), diff });
    }
    (!files.is_empty()).then(|| Changes { heading: heading.to_owned(), files })
}

/// The text of the file with that digest, from what was kept at the last approval or else from the cache.
pub async fn text_of(fs: &impl FileSystem, remote: &Remote, kept: &ApprovedText, digest: &str) -> Option<String> {
    if let Some(text) = kept.by_digest.get(digest) {
        return Some(text.clone());
    }
    let bytes = remote.server.cached_file(fs, digest).await?;
    Some(encoding::decode(&bytes).ok()?.into_owned())
}

fn edit(old: Option<String>, new: Option<String>) -> (&'static str, Option<String>) {
    let Some(new) = new else { return ("was changed, and cannot be compared as text", None) };
    let Some(old) = old else { return ("was edited. Its earlier text is not at hand, so read all of it", None) };
    let comparable = |text: &str| visible(text).replace("\r\n", "\n");
    let (old, new) = (comparable(&old), comparable(&new));
    if old == new {
        return ("was edited only in its line ends or encoding", None);
    }
    ("was edited", Some(TextDiff::from_lines(&old, &new).unified_diff().to_string()))
}
