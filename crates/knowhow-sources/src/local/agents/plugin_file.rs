//! Reading what agents' files say about plugins. Nothing else is kept, since these files hold API keys too.
//!
//! The files are settings, records of what is installed, plugins' manifests and marketplaces' catalogs. Their keys do
//! not clash, so one reader serves them all.

use knowhow_base::files::{FileSystem, Kind, Stat, read_files};
use knowhow_base::problem::{Code, FileProblem};
use knowhow_base::{encoding, json, path};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::super::stat_cache::FsQuery;
use super::switches::{MAX_FILE_BYTES, QUOTES, invalid};

/// Claude Code's record of what is installed.
pub const CLAUDE_RECORD: &str = "installed_plugins.json";

/// The facts about plugins in one file. A plugin's id is `NAME@MARKETPLACE`.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct PluginFile {
    pub exists: bool,
    /// Why the file cannot be used.
    pub fault: Option<FileProblem>,
    is_unreadable: bool,
    /// Settings: each id that is switched on or off.
    pub switches: Vec<(String, bool)>,
    /// Settings: each marketplace that is a folder on this machine, with that folder.
    pub marketplaces: Vec<(String, String)>,
    /// A record of what is installed.
    pub installs: Vec<Install>,
    /// A manifest: the plugin that it describes. For a linked Gemini extension, the `source` is its folder.
    pub manifest: Manifest,
    /// A marketplace's catalog.
    pub entries: Vec<Manifest>,
    /// Gemini's `extension-enablement.json`: each extension with its rules, such as `!/home/me/*`.
    pub overrides: Vec<(String, Vec<String>)>,
}

/// One installed copy of a plugin.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Install {
    pub id: String,
    pub folder: Option<String>,
    pub version: Option<String>,
    /// The project that it was installed for, unless it is for all.
    pub project: Option<String>,
    pub is_enabled: bool,
}

/// A plugin as its manifest or a marketplace describes it.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub name: Option<String>,
    pub source: Option<String>,
    /// The folders of its skills, from its top.
    pub skills: Vec<String>,
}

impl FsQuery for PluginFile {
    async fn fetch(fs: &impl FileSystem, files: &[(&str, Stat)]) -> Vec<Self> {
        let mut parsed = Vec::new();
        for ((location, stat), bytes) in files.iter().zip(read_files(fs, files, MAX_FILE_BYTES).await) {
            let mut file = Self { exists: stat.kind == Kind::File, ..Self::default() };
            match bytes {
                Ok(bytes) => file.read(location, &encoding::decode_lossy(&bytes)),
                Err(fault) if file.exists => {
                    file.is_unreadable = fault.code == Code::Unreadable;
                    file.fault = Some(invalid(fault.message));
                }
                Err(_) => {}
            }
            parsed.push(file);
        }
        parsed
    }

    fn is_failure(&self) -> bool {
        self.is_unreadable
    }
}

impl PluginFile {
    fn read(&mut self, location: &str, text: &str) {
        let result = if location.ends_with(".toml") { self.read_toml(text) } else { self.read_json(location, text) };
        if let Err(fault) = result {
            self.fault = Some(fault);
            // A slip must not switch a plugin back on that this file switches off.
            let pieces: Vec<&str> = text.split(QUOTES).collect();
            let keys = pieces.windows(2).filter(|pair| is_id(pair[0]) && pair[1].trim_start().starts_with(':'));
            self.switches = keys.map(|pair| (pair[0].to_owned(), false)).collect();
        }
    }

    fn read_json(&mut self, location: &str, text: &str) -> Result<(), FileProblem> {
        let Some(json) = json::read::<Option<Value>>(text, Code::InvalidAgentSettings)? else {
            // People leave a settings file empty, but only a failed write does that to the agent's own record.
            return if path::file_name(location) == CLAUDE_RECORD { Err(invalid("It is empty.")) } else { Ok(()) };
        };
        if !json.is_object() {
            return Err(invalid("It must hold one JSON object."));
        }
        let enabled = &json["enabledPlugins"];
        let is_switch = |value: &Value| is_on(value) || *value == false || *value == "false";
        if !enabled.is_null() && !enabled.as_object().is_some_and(|switches| switches.values().all(is_switch)) {
            self.fault = Some(invalid("\"enabledPlugins\" must map each plugin to true or false."));
        }
        self.switches = members(enabled).map(|(id, value)| (id.clone(), is_on(value))).collect();
        for (name, marketplace) in members(&json["extraKnownMarketplaces"]) {
            if marketplace["source"]["source"] == "directory" {
                self.marketplaces.extend(string(&marketplace["source"]["path"]).map(|folder| (name.clone(), folder)));
            }
        }
        self.installs = items(&json["installedPlugins"])
            .chain(items(&json["installed_plugins"]))
            .filter_map(copilot_install)
            .collect();
        match path::file_name(location) {
            CLAUDE_RECORD => return self.read_claude_installs(&json),
            "extension-enablement.json" => {
                let is_known = |value: &Value| match &value["overrides"] {
                    Value::Null => value.as_object().is_some_and(|entry| entry.is_empty()),
                    rules => items(rules).all(Value::is_string),
                };
                if !members(&json).all(|(_, value)| is_known(value)) {
                    return Err(invalid("Each extension in it must have a list of \"overrides\"."));
                }
                let rules = |value: &Value| items(&value["overrides"]).filter_map(string).collect();
                self.overrides = members(&json).map(|(name, value)| (name.clone(), rules(value))).collect();
            }
            ".gemini-extension-install.json" if json["type"] == "link" => self.manifest = manifest(&json),
            "marketplace.json" => self.entries = items(&json["plugins"]).map(manifest).collect(),
            "plugin.json" | "gemini-extension.json" => self.manifest = manifest(&json),
            _ => {}
        }
        Ok(())
    }

    /// Version 2 gives each id a list of copies, and version 1 a single copy.
    fn read_claude_installs(&mut self, json: &Value) -> Result<(), FileProblem> {
        for (id, copies) in members(&json["plugins"]) {
            for copy in items(copies) {
                let is_for_all = matches!(copy["scope"].as_str(), Some("user" | "managed"));
                self.installs.push(Install {
                    id: id.clone(),
                    folder: string(&copy["installPath"]),
                    version: string(&copy["version"]),
                    project: string(&copy["projectPath"]).filter(|_| !is_for_all),
                    is_enabled: false,
                });
            }
        }
        let is_known = |install: &Install| install.folder.is_some() || install.version.is_some();
        let is_empty = members(json).all(|(key, _)| key == "version");
        if is_empty || (json["plugins"].is_object() && self.installs.iter().all(is_known)) {
            return Ok(());
        }
        self.installs.retain(is_known);
        self.fault = Some(invalid("It is not in a form that this version of Knowhow knows."));
        Ok(())
    }

    fn read_toml(&mut self, text: &str) -> Result<(), FileProblem> {
        let table = toml::de::DeTable::parse(text).map_err(|error| {
            invalid(format!("It is not valid TOML: {}.", error.message())).within(text, error.span().unwrap_or(0..0))
        })?;
        let section = |name: &str| table.get_ref().get(name).map(toml::Spanned::get_ref);
        let feature = section("features").and_then(|features| features.get("plugins"));
        if feature.is_some_and(|feature| feature.get_ref().as_bool() == Some(false)) {
            return Ok(());
        }
        for (id, plugin) in section("plugins").and_then(|plugins| plugins.as_table()).into_iter().flatten() {
            let enabled = plugin.get_ref().get("enabled").map_or(Some(true), |enabled| enabled.get_ref().as_bool());
            if enabled.is_none() || !plugin.get_ref().is_table() {
                let message = "A plugin must be a table, in which enabled is true or false, without quotes.";
                self.fault = Some(invalid(message).within(text, plugin.span()));
            }
            let is_on = plugin.get_ref().is_table() && enabled == Some(true);
            self.switches.push((id.get_ref().to_string(), is_on));
        }
        Ok(())
    }
}

fn copilot_install(record: &Value) -> Option<Install> {
    let name = string(&record["name"])?;
    Some(Install {
        id: string(&record["marketplace"]).map_or(name.clone(), |marketplace| format!("{name}@{marketplace}")),
        folder: string(&record["cache_path"]),
        version: None,
        project: None,
        is_enabled: record["enabled"].is_null() || is_on(&record["enabled"]),
    })
}

fn manifest(json: &Value) -> Manifest {
    let skills = items(&json["skills"]).filter_map(string).collect();
    Manifest { name: string(&json["name"]), source: string(&json["source"]), skills }
}

/// Claude Code also takes a list of versions for "on".
fn is_on(value: &Value) -> bool {
    *value == true || *value == "true" || value.is_array()
}

fn is_id(text: &str) -> bool {
    text.contains('@') && text.chars().all(|c| c.is_alphanumeric() || "@-_.".contains(c))
}

fn string(value: &Value) -> Option<String> {
    value.as_str().filter(|text| !text.is_empty()).map(str::to_owned)
}

fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// The items of a list. A lone value counts as a list of one.
fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter(|item| !item.is_null())
}
