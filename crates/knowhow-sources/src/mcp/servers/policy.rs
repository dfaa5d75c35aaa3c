//! Servers that are never connected to, whatever the user allows.

use knowhow_base::path;
use serde::Deserialize;
use tsify::Tsify;

use super::definition::Definition;

pub const OWN_SERVER: &str = "It is Knowhow's own server, whose skills are already here.";

/// VS Code's `chat.mcp.*` settings, which an administrator may have set.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct Policy {
    pub access: Option<String>,
    pub allow_managed_servers_only: bool,
    pub allowed_servers: Option<Vec<Rule>>,
    pub denied_servers: Option<Vec<Rule>>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct Rule {
    server_name: Option<String>,
    /// `*` stands for any text.
    server_url: Option<String>,
    server_command: Option<Vec<String>>,
}

impl Policy {
    /// The setting that forbids the server.
    pub fn forbids(&self, name: &str, definition: &Definition) -> Option<&'static str> {
        let names_it = |rules: &Vec<Rule>| rules.iter().any(|rule| rule.matches(name, definition));
        let verdicts = [
            ("chat.mcp.access", self.access.as_ref().is_some_and(|access| access != "all")),
            ("chat.mcp.allowManagedServersOnly", self.allow_managed_servers_only),
            ("chat.mcp.deniedServers", self.denied_servers.as_ref().is_some_and(names_it)),
            ("chat.mcp.allowedServers", self.allowed_servers.as_ref().is_some_and(|rules| !names_it(rules))),
        ];
        verdicts.into_iter().find_map(|(setting, forbids)| forbids.then_some(setting))
    }
}

impl Rule {
    fn matches(&self, name: &str, definition: &Definition) -> bool {
        let is_its_url = |pattern: &String| {
            let literals: Vec<String> = pattern.split('*').map(globset::escape).collect();
            let glob = globset::GlobBuilder::new(&literals.join("*")).case_insensitive(true).build();
            !definition.url.is_empty() && glob.is_ok_and(|glob| glob.compile_matcher().is_match(&definition.url))
        };
        let is_its_command =
            |words: &Vec<String>| words.iter().eq([&definition.command].into_iter().chain(&definition.args));
        self.server_name.as_deref() == Some(name)
            || self.server_url.as_ref().is_some_and(is_its_url)
            || self.server_command.as_ref().is_some_and(is_its_command)
    }
}

/// Knows `knowhow serve` without starting it. In any other disguise, it gives its name when it answers.
pub fn is_own_server(definition: &Definition) -> bool {
    let is_knowhow = |word: &String| {
        let word = word.replace('\\', "/").to_lowercase();
        let program = path::file_name(&word);
        program.split(['@', '.']).next() == Some("knowhow") || (program == "cli.js" && word.contains("knowhow"))
    };
    let mut words = [&definition.command].into_iter().chain(&definition.args);
    words.any(is_knowhow) && words.any(|word| word == "serve")
}
