//! `knowhow.json`. A bad key or entry is one problem, and the rest of the file still applies.

use std::ops::Range;

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use knowhow_base::glob::{self, Pattern};
use knowhow_base::problem::{Code, Fault};
use knowhow_base::wording::{one_line, thousands};
use knowhow_base::{json, path};
use unicode_normalization::UnicodeNormalization;

pub const CONFIG_FILE: &str = "knowhow.json";
pub const MAX_WORKSPACE_BUDGET: usize = 32_000;
pub const MAX_CONFIG_BYTES: usize = 1024 * 1024;
const MAX_ENTRIES: usize = 5000;

#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    User,
    /// It may come from a stranger's repository, so it can do less.
    Workspace,
}

#[derive(Debug, Default)]
pub struct Config {
    pub roots: Vec<String>,
    pub pinned: Vec<Selector>,
    pub disabled: Vec<Selector>,
    pub budget: Option<usize>,
    pub faults: Vec<Fault>,
    /// Where each of `roots` is written.
    pub root_ranges: Vec<Range<usize>>,
}

/// An entry of `pinned` or `disabled`: a name, a URI or a path, or a glob over one of those.
#[derive(Debug)]
pub struct Selector {
    pub text: String,
    /// Where it is written.
    pub range: Range<usize>,
    glob: Option<Pattern>,
}

impl Selector {
    /// A name such as `[draft] notes` is no glob, so the text itself always counts.
    pub fn matches(&self, candidate: &str) -> bool {
        // macOS may store a folder's accents decomposed, while keyboards type them composed.
        let composed = (!candidate.is_ascii()).then(|| candidate.nfc().to_string());
        let candidate = composed.as_deref().unwrap_or(candidate);
        self.text == candidate || self.glob.as_ref().is_some_and(|glob| glob.matches(candidate))
    }
}

/// The files in force: the user's, and one for each workspace folder.
#[derive(Debug, Default)]
pub struct Configs {
    pub user: Config,
    pub folders: Vec<Config>,
}

impl Configs {
    pub fn budget(&self) -> Option<usize> {
        self.folders.iter().find_map(|config| config.budget).or(self.user.budget)
    }

    /// That of a workspace folder, or else the user's.
    pub fn of(&self, folder: Option<usize>) -> &Config {
        folder.map_or(&self.user, |folder| &self.folders[folder])
    }

    /// A workspace folder's file governs only that folder's skills.
    pub fn governing(&self, folder: Option<usize>) -> impl Iterator<Item = &Config> {
        folder.and_then(|folder| self.folders.get(folder)).into_iter().chain([&self.user])
    }
}

impl Config {
    pub fn broken(fault: Fault) -> Self {
        Self { faults: vec![fault], ..Self::default() }
    }

    pub fn parse(text: &str, owner: Owner) -> Self {
        let object = match json::parse(text, Code::InvalidConfig) {
            Ok(Some(Value::Object(object))) => object,
            Ok(None) => return Self::default(),
            Ok(Some(_)) => return Self::broken(invalid("It must hold one JSON object, so none of it applies.")),
            Err(fault) => {
                return Self::broken(Fault { message: fault.message + " None of the file applies.", ..fault });
            }
        };
        let mut reader = Reader { text, faults: Vec::new() };
        let mut config = Self::default();
        for property in &object.properties {
            let value = &property.value;
            match property.name.as_str() {
                "$schema" => {}
                "roots" => {
                    for (root, range) in reader.entries("roots", value, |entry, range| Ok((root(entry, owner)?, range)))
                    {
                        config.roots.push(root);
                        config.root_ranges.push(range);
                    }
                }
                "pinned" => config.pinned.extend(reader.entries("pinned", value, selector)),
                "disabled" => config.disabled.extend(reader.entries("disabled", value, selector)),
                "budget" => config.budget = reader.budget(value, owner),
                key => {
                    let message = format!(
                        "\"{}\" is ignored. The keys are roots, pinned, disabled and budget.",
                        one_line(key, 80)
                    );
                    reader.report(&property.name, Fault::new(Code::UnknownKey, message));
                }
            }
        }
        Self { faults: reader.faults, ..config }
    }
}

struct Reader<'a> {
    text: &'a str,
    faults: Vec<Fault>,
}

impl Reader<'_> {
    fn report(&mut self, node: &impl Ranged, fault: Fault) {
        self.faults.push(fault.within(self.text, node.start()..node.end()));
    }

    /// A lone string counts as a list of one.
    fn entries<T>(
        &mut self,
        key: &str,
        value: &Value,
        read: impl Fn(&str, Range<usize>) -> Result<T, Fault>,
    ) -> Vec<T> {
        let values = match value {
            Value::Array(array) => array.elements.as_slice(),
            Value::NullKeyword(_) => &[],
            _ => std::slice::from_ref(value),
        };
        if values.len() > MAX_ENTRIES {
            self.report(
                value,
                invalid(format!("Only the first {} entries of \"{key}\" apply.", thousands(MAX_ENTRIES))),
            );
        }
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
        values.iter().take(MAX_ENTRIES).filter_map(entry).collect()
    }

    fn budget(&mut self, value: &Value, owner: Owner) -> Option<usize> {
        let typed = match value {
            Value::NullKeyword(_) => return None,
            Value::NumberLit(number) => number.value.parse::<f64>().ok(),
            Value::StringLit(string) => string.value.trim().parse::<u32>().ok().map(f64::from),
            _ => None,
        };
        let Some(budget) = typed.filter(|number| *number >= 0.0 && number.fract() == 0.0) else {
            self.report(value, invalid("\"budget\" must be a whole number of tokens, such as 16000."));
            return None;
        };
        if owner == Owner::Workspace && budget as usize > MAX_WORKSPACE_BUDGET {
            let limit = thousands(MAX_WORKSPACE_BUDGET);
            let message =
                format!("A workspace's budget is held to {limit}. Set a larger one in your own {CONFIG_FILE}.");
            self.report(value, Fault::new(Code::InvalidValue, message));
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

fn root(entry: &str, owner: Owner) -> Result<String, Fault> {
    let root = path::normalize(&entry.replace('\\', "/"));
    let shown = one_line(entry, 80);
    if root.is_empty() || root.contains(char::is_control) {
        return Err(invalid(format!("The root \"{shown}\" is not a path. Write / between its folders.")));
    }
    if root.split('/').any(|part| part == "..") || (owner == Owner::Workspace && is_personal_root(&root)) {
        return Err(invalid(format!(
            "The root \"{shown}\" leads outside the workspace. Name it in your own {CONFIG_FILE}, by its full path."
        )));
    }
    root.split('/').try_for_each(|part| glob::parse(part).map(drop))?;
    Ok(root)
}

/// Other roots are relative to each workspace folder.
pub fn is_personal_root(root: &str) -> bool {
    root == "~" || root.starts_with("~/") || path::is_absolute(root)
}

pub fn selector(entry: &str, range: Range<usize>) -> Result<Selector, Fault> {
    let text = selector_text(&entry.replace('\\', "/")).nfc().to_string();
    let glob = (!glob::is_literal(&text)).then(|| Pattern::new(&text)).transpose()?;
    Ok(Selector { text, range, glob })
}

pub fn selector_text(entry: &str) -> &str {
    entry.trim().trim_start_matches("./").trim_end_matches('/')
}

fn invalid(message: impl Into<String>) -> Fault {
    Fault::new(Code::InvalidConfig, message)
}
