//! Decides which servers are never connected to, whatever the user allows.

use knowhow_base::path;
use knowhow_base::workspace::Workspace;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::definition::{Definition, DefinitionError};
use super::file::Configured;

/// What VS Code forbids: by its `chat.mcp.*` settings, which an administrator may have set, and by its Disable command.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct Policy {
    pub access: Option<String>,
    pub allow_managed_servers_only: bool,
    pub allowed_servers: Option<Vec<ServerRule>>,
    pub denied_servers: Option<Vec<ServerRule>>,
    pub disabled_servers: Vec<DisabledServer>,
}

/// A server that the user disabled in VS Code's interface.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct DisabledServer {
    /// The absolute path of the file that configures it.
    file: String,
    name: String,
}

/// The policy that VS Code last had for a folder, which the editor leaves in the cache for the hook and the commands.
#[derive(Deserialize, Tsify)]
pub struct SavedPolicy {
    pub folder: String,
    pub policy: Policy,
}

/// One entry of `chat.mcp.allowedServers` or `chat.mcp.deniedServers`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct ServerRule {
    server_name: Option<String>,
    /// `*` stands for any text.
    server_url: Option<String>,
    server_command: Option<Vec<String>>,
}

/// Why a server with a valid definition must not be used, if it must not.
pub fn why_blocked(server: &Configured, workspace: &Workspace, policy: Option<&Policy>) -> Option<DefinitionError> {
    let definition = server.definition.as_ref().ok()?;
    if is_own_server(definition) {
        return Some(DefinitionError::OwnServer);
    }
    if !workspace.trusted {
        return Some(DefinitionError::Untrusted);
    }
    let is_this_server = |disabled: &DisabledServer| {
        disabled.name == server.name && path::normalize(&disabled.file) == server.file.location
    };
    if policy?.disabled_servers.iter().any(is_this_server) {
        return Some(DefinitionError::DisabledInEditor);
    }
    policy?.forbids(&server.name, definition, None)
}

impl Policy {
    /// Why the server is not used, if a setting forbids it.
    ///
    /// `launched` is the definition with its variables filled in and its URL in normal form. Without that, a server with
    /// variables is not yet held against the list of allowed ones.
    pub fn forbids(&self, name: &str, written: &Definition, launched: Option<&Definition>) -> Option<DefinitionError> {
        let is_listed = |rules: &Vec<ServerRule>| rules.iter().any(|rule| rule.matches(name, written, launched));
        let mut texts = [&written.command, &written.url].into_iter().chain(&written.args);
        let is_known = launched.is_some() || !texts.any(|text| text.contains("${"));
        let verdicts = [
            ("access", self.access.as_ref().is_some_and(|access| access != "all")),
            ("allowManagedServersOnly", self.allow_managed_servers_only),
            ("deniedServers", self.denied_servers.as_ref().is_some_and(is_listed)),
            ("allowedServers", is_known && self.allowed_servers.as_ref().is_some_and(|rules| !is_listed(rules))),
        ];
        let (setting, _) = verdicts.into_iter().find(|(_, forbids)| *forbids)?;
        Some(DefinitionError::Forbidden(setting))
    }
}

impl ServerRule {
    fn matches(&self, name: &str, written: &Definition, launched: Option<&Definition>) -> bool {
        let launched = launched.unwrap_or(written);
        let is_its_url = |pattern: &String| {
            let url = if pattern.contains("${") { &written.url } else { &launched.url };
            !url.is_empty() && matches_url(pattern, url)
        };
        let is_its_command = |words: &Vec<String>| {
            [written, launched].iter().any(|form| words.iter().eq([&form.command].into_iter().chain(&form.args)))
        };
        self.server_name.as_deref() == Some(name)
            || self.server_url.as_ref().is_some_and(is_its_url)
            || self.server_command.as_ref().is_some_and(is_its_command)
    }
}

/// The origin is matched apart from the path, so that `https://*.corp.test/*` does not admit `https://evil.test/.corp.test/`.
fn matches_url(pattern: &str, url: &str) -> bool {
    let matches = |pattern: &str, text: &str| {
        let literals: Vec<String> = pattern.split('*').map(globset::escape).collect();
        let glob = globset::GlobBuilder::new(&literals.join("*")).case_insensitive(true).build();
        glob.is_ok_and(|glob| glob.compile_matcher().is_match(text))
    };
    let ((origin_pattern, path_pattern), (origin, path)) = (split_origin(pattern), split_origin(url));
    matches(origin_pattern, origin)
        && ((path_pattern.is_empty() && pattern.ends_with('*')) || matches(path_pattern, path))
}

/// The scheme and authority, and what follows them after the first slash.
fn split_origin(url: &str) -> (&str, &str) {
    let start = url.find("://").map_or(0, |at| at + "://".len());
    let end = url[start..].find(['/', '\\', '?', '#']).map_or(url.len(), |length| start + length);
    (&url[..end], url[end..].strip_prefix('/').unwrap_or(&url[end..]))
}

/// Recognises `knowhow serve` without starting it. Started in any other way, it is known by its name when it answers.
fn is_own_server(definition: &Definition) -> bool {
    let is_knowhow = |word: &String| {
        let word = word.replace('\\', "/").to_lowercase();
        let program = path::file_name(&word);
        program.split(['@', '.']).next() == Some("knowhow") || (program == "cli.js" && word.contains("knowhow"))
    };
    let mut words = [&definition.command].into_iter().chain(&definition.args);
    words.any(is_knowhow) && words.any(|word| word == "serve")
}
