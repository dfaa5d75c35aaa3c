//! Gathers a server's entries from the formats that are tried in turn.

use knowhow_base::wording::one_line;
use rustc_hash::FxHashSet;

use crate::mcp::listing::{Entry, EntryError, Refused};

/// The entries found so far. A bad one costs a warning, and no other entry.
#[derive(Default)]
pub struct Collector {
    pub entries: Vec<Entry>,
    /// Every URI seen. A refused entry must not come back in a laxer format.
    pub uris: FxHashSet<String>,
    pub refused: Vec<Refused>,
    pub warnings: Vec<String>,
}

impl Collector {
    pub fn add(&mut self, uri: Option<&str>, entry: Result<Entry, EntryError>) {
        let new_uri = uri.filter(|&uri| self.uris.insert(uri.to_owned()));
        match entry {
            Ok(entry) if new_uri.is_some() => self.entries.push(entry),
            Ok(_) => {}
            Err(error) => {
                let warning = format!("{} was left out, because {error}.", one_line(uri.unwrap_or("An entry"), 120));
                if let Some(uri) = new_uri {
                    self.refused.push(Refused { uri: uri.to_owned(), warning: warning.clone() });
                }
                self.warnings.push(warning);
            }
        }
    }
}
