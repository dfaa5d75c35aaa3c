//! A server as the user sees it.

use knowhow_base::problem::{Code, Fault, Problem};
use knowhow_base::wording::counted;
use serde::Serialize;
use tsify::Tsify;

use super::{Input, Server};
use crate::mcp::store;

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ServerEntry {
    pub label: String,
    pub state: ServerState,
    /// Knowhow may connect to it.
    pub is_allowed: bool,
    /// What it offers or what is wrong, in a sentence or two.
    pub detail: String,
    /// The file that configures it, as users know it.
    pub source: String,
    /// That file's absolute path.
    pub location: String,
    pub line: u32,
    /// What allowing it does, in a few lines.
    pub actions: Vec<String>,
    /// Changes with its definition.
    pub key: String,
    pub inputs: Vec<Input>,
    /// What was left out of its listing, and why.
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum ServerState {
    NeedsConsent,
    Denied,
    /// It cannot be used, whatever the user allows.
    Blocked,
    /// Allowed, and not yet listed.
    Waiting,
    Ready,
    Failed,
}

impl Server {
    pub fn state(&self) -> ServerState {
        match (self.consent.valid(), &self.listing) {
            _ if self.configured.definition.is_err() => ServerState::Blocked,
            (None, _) => ServerState::NeedsConsent,
            (Some(consent), _) if !consent.allowed => ServerState::Denied,
            (_, None) => ServerState::Waiting,
            (_, Some(listing)) if listing.failure.is_some() => ServerState::Failed,
            (_, Some(_)) => ServerState::Ready,
        }
    }

    pub fn entry(&self) -> ServerEntry {
        let definition = self.configured.definition.as_ref().ok();
        ServerEntry {
            label: self.label.clone(),
            state: self.state(),
            is_allowed: self.is_allowed(),
            detail: self.detail(),
            source: self.configured.file.source.clone(),
            location: self.configured.file.location.clone(),
            line: self.configured.line,
            actions: definition.map(|definition| definition.describe()).unwrap_or_default(),
            key: self.key.clone(),
            inputs: definition.map(|definition| definition.inputs.clone()).unwrap_or_default(),
            warnings: self.warnings(),
        }
    }

    pub fn problems(&self) -> Vec<Problem> {
        let (file, line) = (&self.configured.file, self.configured.line);
        let fault = |warning| Fault::new(Code::InvalidValue, self.says(warning)).on_line(line);
        self.warnings().iter().map(|warning| fault(warning).at(&file.source, &file.location)).collect()
    }

    /// A sentence about it, led by its name.
    pub fn says(&self, sentence: &str) -> String {
        format!("MCP server {}: {sentence}", self.label)
    }

    pub fn detail(&self) -> String {
        let prompts = self.entries().iter().filter(|entry| entry.is_prompt()).count();
        let mut offer = counted(self.entries().len() - prompts, "skill");
        if prompts > 0 {
            offer += &format!(" and {}", counted(prompts, "prompt"));
        }
        let failure = self.listing.as_ref().and_then(|listing| listing.failure.clone()).unwrap_or_default();
        match self.state() {
            ServerState::Blocked => self.configured.definition.clone().err().unwrap_or_default(),
            ServerState::NeedsConsent => "It is not used until you allow it.".to_owned(),
            ServerState::Denied => "You denied it.".to_owned(),
            ServerState::Waiting => "It has not answered yet.".to_owned(),
            ServerState::Failed if self.entries().is_empty() => failure,
            ServerState::Failed => format!("{failure} Its last listing is used: {offer}."),
            ServerState::Ready if self.entries().is_empty() => {
                "It lists no skills. One may still load by URI.".to_owned()
            }
            ServerState::Ready => format!("{offer}."),
        }
    }

    fn warnings(&self) -> Vec<String> {
        let consent = self.consent.flaw(&store::consent_location(&self.setting, &self.key));
        let approvals = self.approvals.iter().filter_map(|(location, approval)| approval.flaw(location));
        let listing = self.listing.iter().flat_map(|listing| listing.warnings.iter().cloned());
        consent.into_iter().chain(approvals).chain(listing).collect()
    }
}
