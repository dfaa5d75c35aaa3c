//! The configured servers, and whether each may be used.

mod entry;

use std::collections::BTreeMap;
use std::rc::Rc;

use knowhow_base::problem::Refusal;
use knowhow_base::visible::visible_line;
use knowhow_base::wording::one_line;
use knowhow_base::workspace::Workspace;
use knowhow_rank::DocumentId;
use knowhow_skill::address::LOCAL;
use serde::{Deserialize, Serialize};

pub use self::entry::{ServerEntry, ServerState};
use super::approval::Approved;
pub use super::config::definition::{Definition, Input, Transport};
use super::config::file::Configured;
pub use super::config::launch::{Launch, Variables};
pub(super) use super::config::policy::OWN_SERVER;
use super::config::policy::is_own_server;
pub use super::config::policy::{Policy, PolicyNote};
use super::listing::{Entry, Listing};
use super::queue::RequestQueue;
use super::store::{self, RecordWrite, Stored};
use super::{McpSettings, Servers};

const MAX_LABEL_CHARS: usize = 64;
/// The revision of what allowing a definition means. Consent keeps the meaning that it was given with, so that it never
/// comes to hand a server more. From 1 on, `~` and `PATH` are treated as in VS Code, and `.github/mcp.json` is read.
const CONSENT_TERMS: u32 = 1;

#[derive(Clone)]
pub struct Server {
    /// Knowhow's own name for it, which no other server has.
    pub label: String,
    /// A hash of its name and definition. All that is stored about it goes by this.
    pub key: String,
    pub configured: Configured,
    pub consent: Stored<Consent>,
    /// Only an allowed server has one.
    pub listing: Option<Listing>,
    /// One for each entry.
    pub documents: Vec<DocumentId>,
    /// By the location of the record.
    pub approvals: BTreeMap<String, Stored<Approved>>,
    pub setting: McpSettings,
    pub queue: Rc<RequestQueue>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Consent {
    allowed: bool,
    /// These two are for whoever reads the record.
    server: String,
    file: String,
    /// The [`CONSENT_TERMS`] under which it was given. A record without it has 0.
    #[serde(default)]
    terms: u32,
}

impl Server {
    /// The same server in a second file counts once. Another of the same name gets a number.
    pub(super) fn add(servers: &mut Vec<Self>, configured: Configured, remotes: &Servers) {
        let key = store::key(&serde_json::to_string(&(&configured.name, &configured.definition)).unwrap_or_default());
        if servers.iter().any(|server| server.key == key) {
            return;
        }
        let name = one_line(&visible_line(&configured.name), MAX_LABEL_CHARS);
        let mut labels = std::iter::once(name.clone()).chain((2..=u32::MAX).map(|number| format!("{name}-{number}")));
        let is_free = |label: &String| {
            !label.is_empty() && !label.eq_ignore_ascii_case(LOCAL) && servers.iter().all(|other| other.label != *label)
        };
        servers.push(Self {
            label: labels.find(is_free).unwrap_or_default(),
            key,
            configured,
            consent: Stored::Absent,
            listing: None,
            documents: Vec::new(),
            approvals: BTreeMap::new(),
            setting: remotes.setting.clone(),
            queue: remotes.queue.clone(),
        });
    }

    /// A server that must not be used loses its definition, so that nothing can start it.
    pub(super) fn apply_rules(&mut self, workspace: &Workspace) {
        let Configured { name, file, definition: Ok(definition), .. } = &self.configured else { return };
        let forbidden = |policy: &Policy| policy.disables(name, file).or(policy.forbids(name, definition, None));
        let reason = match self.setting.policy.as_ref().and_then(forbidden) {
            _ if is_own_server(definition) => OWN_SERVER.to_owned(),
            _ if !workspace.trusted => "No server is used in a workspace that is not trusted.".to_owned(),
            Some(reason) => reason,
            None => return,
        };
        self.configured.definition = Err(reason);
    }

    /// Takes the record that is stored under its key.
    pub(super) fn set_consent(&mut self, consent: Stored<Consent>) {
        self.consent = consent;
        // That consent was for a copy in another file, which the user has since removed, disabled or sandboxed.
        if self.configured.file.is_github_file() && self.is_allowed() && !self.is_consent_current() {
            self.consent = Stored::Absent;
        }
    }

    pub(super) fn is_consent_current(&self) -> bool {
        self.consent.valid().is_some_and(|consent| consent.terms >= CONSENT_TERMS)
    }

    pub fn is_allowed(&self) -> bool {
        self.configured.definition.is_ok() && self.consent.valid().is_some_and(|consent| consent.allowed)
    }

    pub fn entries(&self) -> &[Entry] {
        self.listing.as_ref().map_or(&[], |listing| &listing.entries)
    }

    /// Why its entry at `uri` was left out, if it was.
    pub fn refusal(&self, uri: &str) -> Option<String> {
        let listing = self.listing.as_ref().filter(|listing| listing.refused.iter().any(|refused| refused == uri))?;
        let warning = listing.warnings.iter().find(|warning| warning.starts_with(uri));
        Some(warning.map_or("Its entry for that skill cannot be used.", String::as_str).to_owned())
    }

    pub fn decide(&self, allowed: bool) -> Result<RecordWrite, Refusal> {
        if allowed && let Err(reason) = &self.configured.definition {
            return Err(Refusal(self.says(reason)));
        }
        let file = self.configured.file.location.clone();
        let consent = Consent { allowed, server: self.label.clone(), file, terms: CONSENT_TERMS };
        let summary = format!("{} the MCP server {}.", if allowed { "Allowed" } else { "Denied" }, self.label);
        let decision =
            self.consent.replace(store::consent_location(&self.setting, &self.key), Some(consent), summary)?;
        Ok(RecordWrite { forget: (!allowed).then(|| self.key.clone()), ..decision })
    }
}
