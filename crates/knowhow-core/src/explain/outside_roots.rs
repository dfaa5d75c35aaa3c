//! Tells the user of skills that no message can get, because they lie outside every root.

use knowhow_base::files::FileSystem;
use knowhow_base::wording::{counted, one_line, thousands};
use knowhow_sources::config::CONFIG_FILE;
use knowhow_sources::local::Scan;
use serde::Serialize;
use tsify::Tsify;

const MAX_ROOTS_SHOWN: usize = 3;
const MAX_ROOT_CHARS: usize = 80;

/// The skills of a workspace that lie outside its roots.
#[derive(Debug, Serialize, Tsify)]
pub struct OutsideRoots {
    pub skills: usize,
    /// Where they are, and how to add them.
    pub message: String,
}

impl OutsideRoots {
    /// Searches the folders that look as if they held skills. That is too slow for a chat message.
    pub async fn find(fs: &impl FileSystem, scan: &Scan) -> Option<Self> {
        let suggestions = scan.suggestions(fs).await;
        let skills = suggestions.iter().map(|suggestion| suggestion.skills).sum();
        if skills == 0 {
            return None;
        }
        let (shown, rest) = suggestions.split_at(suggestions.len().min(MAX_ROOTS_SHOWN));
        let roots: Vec<String> = shown.iter().map(|it| format!("\"{}\"", one_line(&it.root, MAX_ROOT_CHARS))).collect();
        let more = if rest.is_empty() { String::new() } else { format!(" and {} more", thousands(rest.len())) };
        let (is, them) = if skills == 1 { ("is", "it") } else { ("are", "them") };
        let message = format!(
            "{} {is} outside the roots and never sent. To add {them}, run knowhow init, or put {}{more} in \"roots\" in \
             {CONFIG_FILE}.",
            counted(skills, "skill"),
            roots.join(", ")
        );
        Some(Self { skills, message })
    }
}
