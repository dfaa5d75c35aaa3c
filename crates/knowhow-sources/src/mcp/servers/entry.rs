//! Describes a server and its state to the user.

use knowhow_base::problem::{Code, FileProblem, Problem};
use knowhow_base::visible::visible_line;
use knowhow_base::wording::counted;
use serde::Serialize;
use tsify::Tsify;

use super::server::Server;
use crate::mcp::config::definition::Input;
use crate::mcp::config::launch::{is_path_variable, starts_at_home};

/// A server as `knowhow servers` and the editor list it.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ServerEntry {
    pub label: String,
    pub state: ServerState,
    /// Knowhow may connect to the server.
    pub is_allowed: bool,
    /// What the server offers or what is wrong, in a sentence or two.
    pub detail: String,
    /// The file that configures it, as users know it.
    pub source: String,
    /// That file's absolute path.
    pub location: String,
    pub line: u32,
    /// What allowing it does, in a few lines.
    pub actions: Vec<String>,
    /// Identifies the server's definition, and changes with it.
    pub key: String,
    pub inputs: Vec<Input>,
    /// What was left out of its listing, and why.
    pub warnings: Vec<String>,
}

/// Whether a server is in use, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum ServerState {
    NeedsConsent,
    Denied,
    /// The server cannot be used, whatever the user allows.
    Blocked,
    /// Allowed, and not yet listed, or slow to answer the last request for its listing.
    Waiting,
    Ready,
    Failed,
}

impl Server {
    pub fn state(&self) -> ServerState {
        if self.configured.definition.is_err() {
            return ServerState::Blocked;
        }
        match (self.consent.valid(), &self.listing) {
            (None, _) => ServerState::NeedsConsent,
            (Some(consent), _) if !consent.allowed => ServerState::Denied,
            (_, None) => ServerState::Waiting,
            (_, Some(_)) if self.is_overdue() => ServerState::Waiting,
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
            source: visible_line(&self.configured.file.source),
            location: self.configured.file.location.clone(),
            line: self.configured.line,
            actions: definition.iter().flat_map(|definition| definition.describe()).collect(),
            key: self.key.clone(),
            inputs: definition.iter().flat_map(|definition| &definition.inputs).map(Input::shown).collect(),
            warnings: self.warnings(),
        }
    }

    pub fn problems(&self) -> Vec<Problem> {
        let (file, line) = (&self.configured.file, self.configured.line);
        let problem = |warning| FileProblem::new(Code::InvalidValue, self.says(warning)).on_line(line);
        self.warnings().iter().map(|warning| problem(warning).at(&file.source, &file.location)).collect()
    }

    /// A sentence about the server, led by its label.
    pub fn says(&self, sentence: &str) -> String {
        format!("MCP server {}: {sentence}", self.label)
    }

    /// What the server offers or what is wrong, in a sentence or two.
    pub fn detail(&self) -> String {
        let prompts = self.entries().iter().filter(|entry| entry.is_prompt()).count();
        let mut offer = counted(self.entries().len() - prompts, "skill");
        if prompts > 0 {
            offer += &format!(" and {}", counted(prompts, "prompt"));
        }
        let failure = self.listing.as_ref().and_then(|listing| listing.failure.clone());
        let advice = self.bare_variable_advice().into_iter().chain(self.consent_advice());
        let failure = failure.into_iter().chain(advice).collect::<Vec<_>>().join(" ");
        match self.state() {
            ServerState::Blocked => self.configured.definition.as_ref().err().iter().map(ToString::to_string).collect(),
            ServerState::NeedsConsent => "It is not used until you allow it.".to_owned(),
            ServerState::Denied => "You denied it.".to_owned(),
            ServerState::Waiting if self.is_overdue() => {
                format!(
                    "It has not answered yet. To wait for one of its skills, name it as skill://{}/NAME.",
                    self.label
                )
            }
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
        let records = self.consent.error(&self.locations.consent()).into_iter().chain(self.approvals.errors());
        let listing = self.listing.iter().flat_map(|listing| listing.warnings.iter().cloned());
        // A failure's own message has this advice, and a denied server needs none.
        let is_open = !matches!(self.state(), ServerState::Failed | ServerState::Denied);
        let advice = self.bare_variable_advice().filter(|_| is_open);
        records.map(|error| error.to_string()).chain(advice).chain(listing).collect()
    }

    fn bare_variable_advice(&self) -> Option<String> {
        self.configured.definition.as_ref().ok()?.bare_variable_advice()
    }

    fn consent_advice(&self) -> Option<String> {
        let definition = self.configured.definition.as_ref().ok().filter(|_| !self.is_consent_current())?;
        let matters = definition.texts().any(|text| starts_at_home(text))
            || definition.env.keys().any(|name| is_path_variable(name));
        matters.then(|| "Allow it again to have its ~ and PATH treated as in VS Code.".to_owned())
    }
}
