//! One run of the hook as the process finds it, and ways to read the agent's input.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use tsify::Tsify;

/// One run of the hook.
#[derive(Debug, Default, Deserialize, Tsify)]
pub struct HookCall {
    /// As named on the command line.
    pub host: String,
    /// What the agent wrote to the hook.
    pub input: String,
    /// How many entries the agent runs for this event. Each carries one part of the text.
    pub parts: usize,
    #[tsify(type = "Record<string, string | undefined>")]
    pub environment: BTreeMap<String, String>,
    /// The records of the editor's open windows.
    pub windows: Vec<String>,
}

/// Why a call cannot be answered. These are logged, so they quote nothing of the input.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum HookError {
    #[error("There is no host \"{name}\". The hosts are {known}.")]
    UnknownHost { name: String, known: String },
    #[error("The hook's input ({0} bytes) is not a JSON object.")]
    NotAnObject(usize),
    #[error("The hook's input has no prompt.")]
    NoPrompt,
}

/// A call with its input parsed.
pub struct Input<'a> {
    call: &'a HookCall,
    pub json: Value,
}

impl<'a> Input<'a> {
    pub fn parse(call: &'a HookCall) -> Result<Self, HookError> {
        match serde_json::from_str(call.input.trim_start_matches('\u{feff}')) {
            Ok(json @ Value::Object(_)) => Ok(Self { call, json }),
            _ => Err(HookError::NotAnObject(call.input.len())),
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.json.get(key).is_some()
    }

    /// The first of these fields that holds some text.
    pub fn text(&self, spellings: &[&str]) -> Option<&str> {
        text_in(&self.json, spellings)
    }

    pub fn event_name(&self) -> Option<&str> {
        self.text(&["hook_event_name"])
    }

    pub fn prompt(&self) -> Result<&str, HookError> {
        self.json["prompt"].as_str().ok_or(HookError::NoPrompt)
    }

    /// An environment variable, unless it is empty.
    pub fn variable(&self, name: &str) -> Option<&'a str> {
        self.call.environment.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    /// The record of the editor window that started this process, if one did.
    pub fn own_window(&self) -> Option<&'a str> {
        self.variable("KNOWHOW_WINDOW")
    }

    pub fn windows(&self) -> &'a [String] {
        &self.call.windows
    }
}

/// The first of these fields of an object that holds some text.
pub fn text_in<'a>(object: &'a Value, spellings: &[&str]) -> Option<&'a str> {
    spellings.iter().filter_map(|key| object[key].as_str()).find(|text| !text.is_empty())
}

/// The elements of a list. Any other value has none.
pub fn elements(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
