//! Reading the switches for skills out of agents' files. Nothing else is kept, since these files hold API keys too.
//!
//! | Agent | Switch |
//! |---|---|
//! | Claude Code | `"skillOverrides": {"NAME": "off"}`, and `Skill(NAME)` in `permissions.deny` |
//! | Copilot | `"disabledSkills": ["NAME"]` |
//! | Codex | `[[skills.config]]` with `enabled`, and `path` or `name` |
//! | Gemini CLI | `"skills": {"disabled": ["NAME"]}` |

use gray_matter::Pod;
use jsonc_parser::ast::{Object, Value};
use jsonc_parser::common::Ranged;
use knowhow_base::files::{FileSystem, Kind, Stat, read_files};
use knowhow_base::problem::{Code, FileProblem};
use knowhow_base::{encoding, json, lines};
use knowhow_skill::frontmatter::{value, yaml};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh64::xxh64;

use super::super::root::Vendor;
use super::super::stat_cache::FsQuery;

pub const MAX_FILE_BYTES: usize = 16 * 1024 * 1024;
pub const QUOTES: [char; 7] = ['"', '\'', '“', '”', '‘', '’', '„'];
const SALVAGE_NOTE: &str = "Until it is corrected, every skill that its list names is off.";

/// How far a skill is switched on. A later variant is stricter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Level {
    On,
    ManualOnly,
    Off,
}

/// The skill that a switch is for.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Selected {
    /// See `name_key`.
    Name(u64),
    /// Its file or its folder.
    Path(String),
}

/// A name is kept as a hash, because what is taken for one in a broken file could be a secret.
pub fn name_key(name: &str) -> u64 {
    xxh64(name.trim().to_lowercase().nfc().collect::<String>().as_bytes(), 0)
}

/// One entry that switches a skill on or off.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Switch {
    pub vendor: Vendor,
    pub selected: Selected,
    pub level: Level,
    /// It is a permission rule, which no other entry overrides.
    pub is_denial: bool,
}

/// The switches in one settings file, in order.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SwitchFile {
    pub switches: Vec<Switch>,
    pub fault: Option<FileProblem>,
    is_unreadable: bool,
}

impl FsQuery for SwitchFile {
    async fn fetch(fs: &impl FileSystem, files: &[(&str, Stat)]) -> Vec<Self> {
        let mut parsed = Vec::new();
        for ((location, stat), bytes) in files.iter().zip(read_files(fs, files, MAX_FILE_BYTES).await) {
            let mut file = Self::default();
            match bytes {
                Ok(bytes) if location.ends_with(".toml") => file.read_toml(&encoding::decode_lossy(&bytes)),
                Ok(bytes) => file.read_json(&encoding::decode_lossy(&bytes)),
                Err(fault) if stat.kind == Kind::File => {
                    file.is_unreadable = fault.code == Code::Unreadable;
                    file.fault = Some(invalid(format!("{} Skills that it switches off are on.", fault.message)));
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

impl SwitchFile {
    fn add(&mut self, vendor: Vendor, name: &str, level: Level) {
        self.switches.push(Switch { vendor, selected: Selected::Name(name_key(name)), level, is_denial: false });
    }

    fn read_json(&mut self, text: &str) {
        let settings = match json::parse(text, Code::InvalidAgentSettings) {
            Ok(Some(Value::Object(settings))) => settings,
            Ok(_) => return,
            Err(fault) => return self.salvage_json(text, fault),
        };
        for overrides in values(&settings, "skillOverrides") {
            let Value::Object(overrides) = overrides else {
                self.fault = Some(invalid("\"skillOverrides\" must map each name to a value such as \"off\"."));
                strings(overrides).for_each(|name| self.add(Vendor::Claude, name, Level::Off));
                continue;
            };
            for property in &overrides.properties {
                let word = strings(&property.value).next().map(|word| word.trim().to_lowercase());
                let level = match word.as_deref() {
                    Some("on" | "name-only") => Level::On,
                    Some("user-invocable-only") => Level::ManualOnly,
                    Some("off") => Level::Off,
                    _ => {
                        let message = "A value in \"skillOverrides\" is none of on, name-only, user-invocable-only and \
                                       off, so that skill is taken to be off.";
                        self.fault = Some(invalid(message).within(text, property.start()..property.end()));
                        Level::Off
                    }
                };
                self.add(Vendor::Claude, property.name.as_str(), level);
            }
        }
        for list in nested(&settings, "permissions", "deny") {
            self.entries(text, "permissions.deny", list).into_iter().for_each(|rule| self.deny(rule));
        }
        for list in values(&settings, "disabledSkills").chain(values(&settings, "disabled_skills")) {
            self.entries(text, "disabledSkills", list)
                .into_iter()
                .for_each(|name| self.add(Vendor::Copilot, name, Level::Off));
        }
        for list in nested(&settings, "skills", "disabled") {
            self.entries(text, "skills.disabled", list)
                .into_iter()
                .for_each(|name| self.add(Vendor::Gemini, name, Level::Off));
        }
    }

    /// The strings in a list. A value of another shape is a fault, and all that it has in quotes counts.
    fn entries<'a>(&mut self, text: &'a str, key: &str, list: &'a Value<'a>) -> Vec<&'a str> {
        let entries: Vec<&str> = strings(list).collect();
        if list.as_null_keyword().is_some() || entries.len() == list.as_array().map_or(1, |array| array.elements.len())
        {
            return entries;
        }
        let fault = invalid(format!("\"{key}\" must be a list of strings. {SALVAGE_NOTE}"));
        self.fault = Some(fault.within(text, list.start()..list.end()));
        text[list.start()..list.end()].split(QUOTES).collect()
    }

    /// Adds a permission rule, if it is for a skill.
    fn deny(&mut self, rule: &str) {
        let Some(inner) = rule.trim().strip_prefix("Skill(").and_then(|rest| rest.strip_suffix(')')) else { return };
        let inner = inner.trim_end_matches(" *");
        // `NAME:*` is a skill with any arguments, and also every skill of the plugin NAME.
        for name in [inner, inner.trim_end_matches(":*")] {
            let selected = Selected::Name(name_key(name));
            self.switches.push(Switch { vendor: Vendor::Claude, selected, level: Level::ManualOnly, is_denial: true });
        }
    }

    /// A slip elsewhere in the file must not switch skills back on, nor cost the skills that it does not name.
    fn salvage_json(&mut self, text: &str, fault: FileProblem) {
        let lists = [
            (Vendor::Claude, "skillOverrides", '}'),
            (Vendor::Copilot, "disabledSkills", ']'),
            (Vendor::Copilot, "disabled_skills", ']'),
            (Vendor::Gemini, "skills", '}'),
        ];
        for side in conflict_sides(text) {
            for (vendor, key, end) in lists {
                for rest in after_key(&side, key) {
                    let list = rest.split(end).next().unwrap_or(rest);
                    list.split(QUOTES).skip(1).for_each(|name| self.add(vendor, name, Level::Off));
                }
            }
            // Another rule may hold a `]`, so this list is read up to the next one.
            for rest in after_key(&side, "deny") {
                rest.split(QUOTES)
                    .take_while(|piece| !matches!(*piece, "allow" | "ask"))
                    .for_each(|rule| self.deny(rule));
            }
        }
        if !self.switches.is_empty() {
            self.fault = Some(FileProblem { message: format!("{} {SALVAGE_NOTE}", fault.message), ..fault });
        }
    }

    fn read_toml(&mut self, text: &str) {
        if !text.contains("skills") {
            return;
        }
        let table = match toml::de::DeTable::parse(text) {
            Ok(table) => table.into_inner(),
            Err(error) => {
                self.salvage_toml(text);
                let fault = invalid(format!("It is not valid TOML: {}. {SALVAGE_NOTE}", error.message()));
                self.fault = (!self.switches.is_empty()).then(|| fault.within(text, error.span().unwrap_or(0..0)));
                return;
            }
        };
        let Some(config) = table.get("skills").and_then(|skills| skills.get_ref().get("config")) else { return };
        // `[skills.config]`, with single brackets, is an easy slip.
        let entries = config.get_ref().as_array().map_or(std::slice::from_ref(config), |entries| entries);
        for entry in entries.iter().map(toml::Spanned::get_ref) {
            if ["name", "path"].iter().all(|key| entry.get(*key).is_none_or(|value| value.get_ref().as_str().is_none()))
            {
                let message = format!("Each entry of skills.config must have a name or a path. {SALVAGE_NOTE}");
                self.fault = Some(invalid(message).within(text, config.span()));
                let keys = entry.as_table().into_iter().flatten().map(|(key, _)| &**key.get_ref());
                keys.chain(entry.as_str()).for_each(|name| self.add(Vendor::Codex, name, Level::Off));
            }
            let Some(enabled) = entry.get("enabled") else { continue };
            let level = if enabled.get_ref().as_bool() == Some(true) { Level::On } else { Level::Off };
            for key in ["name", "path"] {
                if let Some(value) = entry.get(key).and_then(|value| value.get_ref().as_str()) {
                    self.add_codex(key, value, level);
                }
            }
        }
    }

    /// Switches off each `name` and `path` under `skills`, whether that is written as tables or inline.
    fn salvage_toml(&mut self, text: &str) {
        for side in conflict_sides(text) {
            let mut in_skills = false;
            for line in side.lines().map(str::trim).filter(|line| !line.starts_with('#')) {
                let opens_skills = line.trim_start_matches(['[', ' ', '"']).starts_with("skills");
                in_skills = opens_skills || (in_skills && !line.starts_with('['));
                for key in ["name", "path"].into_iter().filter(|_| in_skills) {
                    for (at, _) in line.match_indices(key) {
                        let rest = line[at + key.len()..].trim_start_matches(QUOTES).trim_start();
                        let Some(value) = rest.strip_prefix('=') else { continue };
                        let value = value.split(QUOTES).nth(1).unwrap_or(value.trim());
                        self.add_codex(key, &value.replace(r"\\", r"\"), Level::Off);
                    }
                }
            }
        }
    }

    fn add_codex(&mut self, key: &str, value: &str, level: Level) {
        let vendor = Vendor::Codex;
        match key {
            "name" => self.add(vendor, value, level),
            "path" => {
                self.switches.push(Switch {
                    vendor,
                    selected: Selected::Path(value.to_owned()),
                    level,
                    is_denial: false,
                });
            }
            _ => {}
        }
    }
}

/// The text as each side of its merge conflicts has it. Without a conflict, both are the whole text.
fn conflict_sides(text: &str) -> [String; 2] {
    let mut sides = [String::new(), String::new()];
    let mut receivers = 0..2;
    for line in lines::lines(text, 0) {
        match line.text.get(..7) {
            Some("<<<<<<<") => receivers = 0..1,
            Some("|||||||") => receivers = 0..0,
            Some("=======") => receivers = 1..2,
            Some(">>>>>>>") => receivers = 0..2,
            _ => sides[receivers.clone()].iter_mut().for_each(|side| side.extend([line.text, "\n"])),
        }
    }
    sides
}

/// What follows each place where broken JSON seems to have this key.
fn after_key<'a>(text: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    let is_key = |at: &usize| text[*at..].trim_start_matches(QUOTES).trim_start().starts_with([':', '{', '[']);
    let starts: Vec<usize> = text.match_indices(key).map(|(at, _)| at + key.len()).filter(is_key).collect();
    (0..starts.len())
        .map(move |next| &text[starts[next]..starts.get(next + 1).map_or(text.len(), |end| end - key.len())])
}

/// Every value of a key, which may be given more than once.
fn values<'a>(object: &'a Object<'a>, key: &'a str) -> impl Iterator<Item = &'a Value<'a>> {
    object.properties.iter().filter(move |property| property.name.as_str() == key).map(|property| &property.value)
}

fn nested<'a>(object: &'a Object<'a>, outer: &'a str, key: &'a str) -> impl Iterator<Item = &'a Value<'a>> {
    values(object, outer).filter_map(Value::as_object).flat_map(move |inner| values(inner, key))
}

/// The strings in a list. A lone string counts as a list of one.
fn strings<'a>(value: &'a Value<'a>) -> impl Iterator<Item = &'a str> {
    let elements = value.as_array().map_or(std::slice::from_ref(value), |array| &array.elements);
    elements.iter().filter_map(Value::as_string_lit).map(|string| &*string.value)
}

pub fn invalid(message: impl Into<String>) -> FileProblem {
    FileProblem::new(Code::InvalidAgentSettings, message)
}

/// What a skill's `agents/openai.yaml` says about who may start the skill.
#[derive(PartialEq, Serialize, Deserialize)]
pub enum InvocationPolicy {
    Anyone,
    UserOnly,
    /// The file cannot be read, so it may forbid the model to start the skill.
    Unreadable,
}

impl InvocationPolicy {
    pub const FILE: &str = "agents/openai.yaml";
    const KEY: &str = "allow_implicit_invocation";

    fn parse(text: &str) -> Self {
        let is_off = |word: &str| value::flag(word) == Some(false);
        let value = |document: Pod| document.as_hashmap().ok()?.remove("policy")?.as_hashmap().ok()?.remove(Self::KEY);
        let forbids = match yaml::parse(text).ok().and_then(value) {
            Some(Pod::Boolean(allows)) => !allows,
            Some(Pod::String(word)) => is_off(&word),
            Some(Pod::Integer(number)) => number == 0,
            // The YAML is not valid, or the key has lost its indent.
            _ => lines::lines(text, 0).any(|line| {
                let before_comment = line.text.split('#').next().unwrap_or(line.text);
                let mut words = before_comment.split(|c: char| !c.is_alphanumeric() && c != '_');
                words.any(|word| word == Self::KEY) && words.find(|word| !word.is_empty()).is_some_and(is_off)
            }),
        };
        if forbids { Self::UserOnly } else { Self::Anyone }
    }
}

impl FsQuery for InvocationPolicy {
    async fn fetch(fs: &impl FileSystem, files: &[(&str, Stat)]) -> Vec<Self> {
        let policy = |((_, stat), bytes): (&(&str, Stat), Result<Vec<u8>, FileProblem>)| match bytes {
            Ok(bytes) => Self::parse(&encoding::decode_lossy(&bytes)),
            Err(_) if stat.kind == Kind::File => Self::Unreadable,
            Err(_) => Self::Anyone,
        };
        files.iter().zip(read_files(fs, files, MAX_FILE_BYTES).await).map(policy).collect()
    }

    fn is_failure(&self) -> bool {
        *self == Self::Unreadable
    }
}
