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
        for rule in nested(&settings, "permissions", "deny").flat_map(strings) {
            let Some(inner) = rule.strip_prefix("Skill(").and_then(|rest| rest.strip_suffix(')')) else { continue };
            let selected = Selected::Name(name_key(inner.trim_end_matches(" *").trim_end_matches(":*")));
            self.switches.push(Switch { vendor: Vendor::Claude, selected, level: Level::ManualOnly, is_denial: true });
        }
        for name in values(&settings, "disabledSkills").chain(values(&settings, "disabled_skills")).flat_map(strings) {
            self.add(Vendor::Copilot, name, Level::Off);
        }
        for name in nested(&settings, "skills", "disabled").flat_map(strings) {
            self.add(Vendor::Gemini, name, Level::Off);
        }
    }

    /// A slip elsewhere in the file must not switch skills back on, nor cost the skills that it does not name.
    fn salvage_json(&mut self, text: &str, fault: FileProblem) {
        let lists = [
            (Vendor::Claude, "skillOverrides", '}'),
            (Vendor::Copilot, "disabledSkills", ']'),
            (Vendor::Gemini, "skills", '}'),
        ];
        for (vendor, key, end) in lists {
            for after_key in text
                .split(key)
                .skip(1)
                .filter(|rest| rest.trim_start_matches(QUOTES).trim_start().starts_with([':', '{', '[']))
            {
                let list = after_key.split(end).next().unwrap_or(after_key);
                for name in list.split(QUOTES).skip(1) {
                    self.add(vendor, name, Level::Off);
                }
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
            let Some(enabled) = entry.get("enabled") else { continue };
            let level = if enabled.get_ref().as_bool() == Some(true) { Level::On } else { Level::Off };
            for key in ["name", "path"] {
                if let Some(value) = entry.get(key).and_then(|value| value.get_ref().as_str()) {
                    self.add_codex(key, value, level);
                }
            }
        }
    }

    fn salvage_toml(&mut self, text: &str) {
        for after_header in text.split("skills.config").skip(1) {
            let lines = lines::lines(after_header, 0).map(|line| line.text.trim());
            for (key, value) in lines.take_while(|line| !line.starts_with('[')).filter_map(|line| line.split_once('='))
            {
                let value = value.split(QUOTES).nth(1).unwrap_or(value.trim());
                self.add_codex(key.trim(), &value.replace(r"\\", r"\"), Level::Off);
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
