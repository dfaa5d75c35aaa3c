//! SHA-256 digests, in the form that MCP servers give them.

use sha2::{Digest, Sha256};

/// As `sha256:` and lower-case hex.
pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().fold("sha256:".to_owned(), |hex, byte| hex + &format!("{byte:02x}"))
}
