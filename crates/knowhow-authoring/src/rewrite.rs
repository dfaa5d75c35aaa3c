//! A planned change to one of the user's files, which the host carries out.

use knowhow_base::encoding::decode_lossy;
use knowhow_base::visible::visible;
use serde::Serialize;
use similar::TextDiff;
use tsify::Tsify;

/// The new content of one file, with the content that it replaces.
#[derive(Debug, Serialize, Tsify)]
pub struct Rewrite {
    /// The path as users know it.
    pub path: String,
    /// The real path, so that a link to the file stays a link.
    pub location: String,
    /// What the file must still hold when it is replaced. Empty for a new file.
    #[tsify(type = "Uint8Array")]
    #[serde(with = "serde_bytes")]
    pub before: Vec<u8>,
    #[tsify(type = "Uint8Array")]
    #[serde(with = "serde_bytes")]
    pub after: Vec<u8>,
    /// What was done, in a few words each.
    pub changes: Vec<String>,
}

/// The hunks of a unified diff between two versions of a file, safe to show in a terminal.
pub fn diff(before: &[u8], after: &[u8]) -> String {
    let [before, after] = [before, after].map(|bytes| decode_lossy(bytes).replace("\r\n", "\n").replace('\r', "\n"));
    visible(&TextDiff::from_lines(&before, &after).unified_diff().context_radius(1).to_string())
}
