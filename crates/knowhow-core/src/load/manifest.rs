//! A skill's `_manifest`: the list of its files, in the form that FastMCP serves.

use knowhow_base::digest::sha256;
use serde::Serialize;

/// The content of a `_manifest`.
#[derive(Serialize)]
pub struct Manifest<'a> {
    pub skill: &'a str,
    pub files: Vec<ManifestFile>,
    /// The skill has more files than the limit.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub truncated: bool,
}

/// One file in a `_manifest`. An older MCP server may give no size or hash.
#[derive(Serialize)]
pub struct ManifestFile {
    pub path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hash: Option<String>,
}

impl Manifest<'_> {
    pub fn to_json(&self) -> Vec<u8> {
        serde_json::to_vec_pretty(self).expect("a manifest holds only strings and numbers")
    }
}

impl ManifestFile {
    pub(super) fn new(path: &str, bytes: &[u8]) -> Self {
        Self { path: path.to_owned(), size: Some(bytes.len() as u64), hash: Some(sha256(bytes)) }
    }
}
