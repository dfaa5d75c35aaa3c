//! SHA-256 digests, in the form that MCP servers give them.

use sha2::{Digest, Sha256};

/// As `sha256:` and lower-case hex.
pub fn sha256(bytes: &[u8]) -> String {
    format!("sha256:{}", hex::encode(Sha256::digest(bytes)))
}
