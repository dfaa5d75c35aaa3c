//! `knowhow.json`. A bad key or entry is one problem, and the rest of the file still applies.
//!
//! The exception is `disabled`. Where it cannot be read in full, every skill that the file governs is off.

mod selectors;
mod triggers;

use std::ops::Range;
use std::rc::Rc;

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use knowhow_base::problem::{Code, FileProblem};
use knowhow_base::wording::{one_line, thousands};
use knowhow_base::workspace::Scope;
use knowhow_base::{glob, json, path};
use knowhow_rank::{MAX_TRIGGERS, Triggers};
use serde::{Deserialize, Serialize};

pub use self::selectors::{Identity, Selector, Selectors, is_personal_root, selector_text};
pub use self::triggers::{TriggerEntry, TriggerTable};

pub const CONFIG_FILE: &str = "knowhow.json";
pub const MAX_WORKSPACE_BUDGET: usize = 32_000;
pub const MAX_CONFIG_BYTES: usize = 1024 * 1024;
/// The keys of a `knowhow.json`, apart from `$schema`.
pub const KEYS: [&str; 7] = ["roots", "pinned", "disabled", "triggers", "budget", "sendAll", "usage"];
const MAX_ROOTS: usize = 5000;
const ALL_OFF: &str =
    "Until that is corrected, the skills that this file governs are off, as it may disable any of them.";

/// What one `knowhow.json` says.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Config {
    pub roots: Vec<String>,
    pub pinned: Selectors,
    pub disabled: Selectors,
    /// What it disables is not known, so every skill that it governs is off.
    pub disables_all: bool,
    pub budget: Option<usize>,
    pub send_all: Option<bool>,
    pub usage: Option<bool>,
    pub triggers: TriggerTable,
    pub faults: Vec<FileProblem>,
    /// Where each of `roots` is written.
    pub root_ranges: Vec<Range<usize>>,
}

/// One of the two lists of skills in a `knowhow.json`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum List {
    Pinned,
    Disabled,
}

/// The files in force: the user's, and one for each workspace folder.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Configs {
    pub user: Config,
    pub folders: Vec<Config>,
    /// One for each main checkout or superproject, which governs only the skills that lie there.
    pub checkouts: Vec<Config>,
}

impl Configs {
    pub fn budget(&self) -> Option<usize> {
        self.folders.iter().find_map(|config| config.budget).or(self.user.budget)
    }

    /// Whether a library that fits in the budget goes with every message.
    pub fn send_all(&self) -> bool {
        self.folders.iter().find_map(|config| config.send_all).or(self.user.send_all).unwrap_or(true)
    }

    /// Whether a record of the skills that were sent may be kept. Any one file can forbid that.
    pub fn records_usage(&self) -> bool {
        self.folders.iter().chain([&self.user]).all(|config| config.usage != Some(false))
    }

    /// The phrases that the files give the skill of this name and URI.
    ///
    /// A workspace's file may give them to a personal skill too, such as that of a plugin which the whole team has.
    pub fn triggers(&self, scope: Scope, name: &str, uri: impl Fn() -> String) -> Vec<Rc<Triggers>> {
        let folders = scope.folder().map_or(self.folders.as_slice(), |folder| &self.folders[folder..=folder]);
        let entries = folders.iter().chain([&self.user]).flat_map(|config| config.triggers.selecting(name, &uri));
        entries.map(|entry| entry.phrases.clone()).collect()
    }

    /// That of a workspace folder, or else the user's.
    pub fn of(&self, scope: Scope) -> &Config {
        scope.folder().map_or(&self.user, |folder| &self.folders[folder])
    }

    /// Whether any file pins the skill.
    pub fn pins(&self, skill: &Identity) -> bool {
        [Scope::User, skill.scope]
            .into_iter()
            .any(|scope| !self.of(scope).selecting(scope, List::Pinned, skill).is_empty())
    }

    /// A workspace folder's file governs only that folder's skills.
    pub fn governing(&self, scope: Scope) -> impl Iterator<Item = &Config> {
        scope.folder().and_then(|folder| self.folders.get(folder)).into_iter().chain([&self.user])
    }
}

impl Config {
    /// A file of which nothing can be read.
    pub fn broken(fault: FileProblem) -> Self {
        Self { faults: vec![with_all_off(fault)], disables_all: true, ..Self::default() }
    }

    /// The entries of a list that select a skill. `scope` is the workspace folder whose file this is.
    pub fn selecting(&self, scope: Scope, list: List, skill: &Identity) -> Vec<&Selector> {
        match list {
            _ if !scope.is_user() && scope != skill.scope => Vec::new(),
            List::Pinned if scope.is_user() && !skill.scope.is_user() => self.pinned.selecting_exactly(skill),
            List::Pinned => self.pinned.selecting(skill),
            List::Disabled => self.disabled.selecting(skill),
        }
    }

    /// Reads a file. A workspace's may come from a stranger's repository, so it can do less than the user's.
    pub fn parse(text: &str, scope: Scope) -> Self {
        let object = match json::parse(text, Code::InvalidConfig) {
            Ok(Some(Value::Object(object))) => object,
            Ok(None) => return Self::default(),
            Ok(Some(_)) => return Self::broken(invalid("It must hold one JSON object.")),
            Err(fault) => return Self::broken(fault),
        };
        let (mut pinned, mut disabled) = (Vec::new(), Vec::new());
        let mut reader = Reader { text, faults: Vec::new() };
        let mut config = Self::default();
        for property in &object.properties {
            let value = &property.value;
            let earlier_faults = reader.faults.len();
            match property.name.as_str() {
                "$schema" => {}
                "roots" => {
                    let roots = reader.entries("roots", value, |entry, range| Ok((root(entry, scope)?, range)));
                    if roots.len() > MAX_ROOTS {
                        reader.report(value, invalid(format!("Only the first {} roots apply.", thousands(MAX_ROOTS))));
                    }
                    for (root, range) in roots.into_iter().take(MAX_ROOTS) {
                        config.roots.push(root);
                        config.root_ranges.push(range);
                    }
                }
                "pinned" => pinned.extend(reader.entries("pinned", value, Selector::parse)),
                "disabled" => disabled.extend(reader.entries("disabled", value, Selector::parse)),
                "budget" => config.budget = reader.budget(value, scope),
                "sendAll" => config.send_all = reader.flag("sendAll", value),
                // Whoever writes this key at all most likely wants no record.
                "usage" => config.usage = reader.flag("usage", value).or(Some(false)),
                "triggers" => reader.triggers(value, &mut config.triggers),
                key if is_meant_as_disabled(key) => {
                    reader
                        .report(&property.name, invalid(format!("Write \"disabled\" for \"{}\".", one_line(key, 80))));
                }
                key => {
                    let message = format!("\"{}\" is ignored. The keys are {}.", one_line(key, 80), KEYS.join(", "));
                    reader.report(&property.name, FileProblem::new(Code::UnknownKey, message));
                }
            }
            if is_meant_as_disabled(property.name.as_str()) {
                config.faults.extend(reader.faults.drain(earlier_faults..).map(with_all_off));
            }
        }
        match Selectors::try_from(pinned) {
            Ok(pinned) => config.pinned = pinned,
            Err(error) => reader.faults.push(invalid(error.to_string())),
        }
        match Selectors::try_from(disabled) {
            Ok(disabled) => {
                // So far these are only the faults in `disabled`. They stay first, as they cost the most.
                config.disables_all = !config.faults.is_empty();
                config.faults.extend(reader.faults);
                Self { disabled, ..config }
            }
            Err(error) => Self::broken(invalid(error.to_string())),
        }
    }
}

/// Also `disable`, `Disabled`, `disabledSkills` and slips such as `diabled`.
fn is_meant_as_disabled(key: &str) -> bool {
    let key = key.trim().to_lowercase();
    key.starts_with("disable") || (key != "enabled" && strsim::osa_distance(&key, "disabled") <= 2)
}

fn with_all_off(fault: FileProblem) -> FileProblem {
    let code = if fault.code == Code::InvalidGlob { Code::InvalidConfig } else { fault.code };
    FileProblem { code, message: format!("{} {ALL_OFF}", fault.message), ..fault }
}

struct Reader<'a> {
    text: &'a str,
    faults: Vec<FileProblem>,
}

impl Reader<'_> {
    fn report(&mut self, node: &impl Ranged, fault: FileProblem) {
        self.faults.push(fault.within(self.text, node.start()..node.end()));
    }

    /// A lone string counts as a list of one.
    fn entries<T>(
        &mut self,
        key: &str,
        value: &Value,
        read: impl Fn(&str, Range<usize>) -> Result<T, FileProblem>,
    ) -> Vec<T> {
        let values = match value {
            Value::Array(array) => array.elements.as_slice(),
            Value::NullKeyword(_) => &[],
            _ => std::slice::from_ref(value),
        };
        let entry = |value: &Value| {
            let entry = match value {
                Value::StringLit(string) => {
                    read(meant(value.text(self.text), &string.value).trim(), value.start()..value.end())
                }
                Value::NumberLit(number) => read(number.value, value.start()..value.end()),
                _ => Err(invalid(format!("\"{key}\" must be a list of strings."))),
            };
            entry.map_err(|fault| self.report(value, fault)).ok()
        };
        values.iter().filter_map(entry).collect()
    }

    fn flag(&mut self, key: &str, value: &Value) -> Option<bool> {
        let flag = value.as_boolean_lit().map(|flag| flag.value);
        if flag.is_none() {
            self.report(value, invalid(format!("\"{key}\" must be true or false, without quotes.")));
        }
        flag
    }

    fn triggers(&mut self, value: &Value, table: &mut TriggerTable) {
        let Value::Object(skills) = value else {
            let message = r#""triggers" must give each skill its phrases, as in {"deploy": ["ship it"]}."#;
            return self.report(value, invalid(message));
        };
        for skill in &skills.properties {
            let name = one_line(skill.name.as_str(), 80);
            let mut phrases = Vec::new();
            for phrase in skill.value.as_array().map_or(std::slice::from_ref(&skill.value), |list| &list.elements) {
                match phrase {
                    Value::StringLit(string) => phrases.push(string.value.to_string()),
                    Value::NumberLit(number) => phrases.push(number.value.to_owned()),
                    _ => self.report(phrase, invalid(format!("The triggers of \"{name}\" must be a list of strings."))),
                }
            }
            if phrases.len() > MAX_TRIGGERS {
                let message = format!("Only the first {MAX_TRIGGERS} triggers of \"{name}\" are used.");
                self.report(&skill.name, FileProblem::new(Code::InvalidValue, message));
            }
            table.add(skill.name.as_str(), skill.name.start()..skill.name.end(), &phrases);
        }
    }

    fn budget(&mut self, value: &Value, scope: Scope) -> Option<usize> {
        let typed = match value {
            Value::NullKeyword(_) => return None,
            // Many languages write 8000 as 8.000, which JSON reads as 8.
            Value::NumberLit(number) if number.value.split_once('.').is_some_and(|(_, rest)| rest.len() == 3) => None,
            Value::NumberLit(number) => number.value.parse::<f64>().ok(),
            Value::StringLit(string) => string.value.trim().parse::<u32>().ok().map(f64::from),
            _ => None,
        };
        let Some(budget) = typed.filter(|number| *number >= 0.0 && number.fract() == 0.0) else {
            self.report(
                value,
                invalid("\"budget\" must be a whole number of tokens without separators, such as 16000."),
            );
            return None;
        };
        if !scope.is_user() && budget as usize > MAX_WORKSPACE_BUDGET {
            let limit = thousands(MAX_WORKSPACE_BUDGET);
            let message =
                format!("A workspace's budget is held to {limit}. Set a larger one in your own {CONFIG_FILE}.");
            self.report(value, FileProblem::new(Code::InvalidValue, message));
            return Some(MAX_WORKSPACE_BUDGET);
        }
        Some(budget as usize)
    }
}

/// A string's value. No entry holds a control character, so the lone backslash of `"team\skills"` separates folders.
pub fn meant(literal: &str, decoded: &str) -> String {
    let typed = literal[1..literal.len() - 1].trim_end_matches(r"\n");
    let has_lone_backslash =
        typed.replace(r"\\", "").split('\\').skip(1).any(|rest| !rest.starts_with(['"', '\'', '/', 'u']));
    if has_lone_backslash { typed.replace(r"\\", "/").replace('\\', "/") } else { decoded.to_owned() }
}

fn root(entry: &str, scope: Scope) -> Result<String, FileProblem> {
    let root = path::normalize(&entry.replace('\\', "/"));
    let shown = one_line(entry, 80);
    if root.is_empty() || root.contains(char::is_control) {
        return Err(invalid(format!("The root \"{shown}\" is not a path. Write / between its folders.")));
    }
    if root.split('/').any(|part| part == "..") || (!scope.is_user() && is_personal_root(&root)) {
        return Err(invalid(format!(
            "The root \"{shown}\" leads outside the workspace. Name it in your own {CONFIG_FILE}, by its full path."
        )));
    }
    root.split('/').try_for_each(|part| glob::parse(part).map(drop))?;
    Ok(root)
}

fn invalid(message: impl Into<String>) -> FileProblem {
    FileProblem::new(Code::InvalidConfig, message)
}
