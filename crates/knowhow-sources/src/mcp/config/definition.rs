//! Reads one server's definition: its object in an `mcp.json`.

use std::collections::BTreeMap;

use jsonc_parser::ast::{Object, Value};
use knowhow_base::json::BACKSLASH_ADVICE;
use knowhow_base::path;
use knowhow_base::wording::one_line;
use knowhow_base::workspace::{Scope, Workspace};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// All that decides what is started or reached, with its variables as typed.
///
/// Consent is bound to a hash of this as JSON, so its serialized form must not change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(hashmap_as_object)]
pub struct Definition {
    pub transport: Transport,
    pub command: String,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub env_file: Option<String>,
    pub cwd: Option<String>,
    pub url: String,
    pub headers: BTreeMap<String, String>,
    /// The inputs that the definition refers to.
    pub inputs: Vec<Input>,
    /// The workspace folder that the definition belongs to or refers to.
    pub folder: Option<String>,
    /// The folder that each `${workspaceFolder:NAME}` in it stands for, so that consent does not pass to another folder
    /// of that name. Left out when empty, since the key of stored consent is a hash of this JSON.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub named_folders: BTreeMap<String, String>,
}

/// The way in which a server is started or reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Transport {
    #[default]
    Stdio,
    /// Streamable HTTP, or else SSE.
    Http,
    Sse,
}

/// A value that the user is asked for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Input {
    pub id: String,
    pub description: String,
    pub password: bool,
    pub default: Option<String>,
    pub options: Vec<String>,
}

/// Why a configured server cannot be used, whatever the user allows.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum DefinitionError {
    #[error("{0}")]
    InvalidJson(String),
    #[error("It is not UTF-8 text. Save the file as UTF-8.")]
    NotUtf8,
    #[error("Its definition must be a JSON object.")]
    NotAnObject,
    #[error("\"{key}\" must be {expected}.")]
    WrongType { key: &'static str, expected: &'static str },
    #[error("Its \"type\" must be stdio, http or sse.")]
    UnknownTransport,
    #[error("It needs a \"command\" or a \"url\".")]
    NoCommand,
    #[error("It needs a \"url\".")]
    NoUrl,
    #[error("In \"{0}\", JSON reads a backslash and the letter after it as a control character. {BACKSLASH_ADVICE}")]
    LostBackslash(String),
    #[error("Line {0} has the same name, and replaces it.")]
    Replaced(u32),
    #[error("It asks for a sandbox, and Knowhow would run it outside one.")]
    Sandboxed,
    #[error("It is disabled in its file.")]
    Disabled,
    #[error("It is disabled in VS Code.")]
    DisabledInEditor,
    #[error("The setting chat.mcp.{0} forbids it.")]
    Forbidden(&'static str),
    #[error("No server is used in a workspace that is not trusted.")]
    Untrusted,
    #[error("It is Knowhow's own server, whose skills are already here.")]
    OwnServer,
}

impl Definition {
    /// Every text in which a variable may stand.
    pub fn texts(&self) -> impl Iterator<Item = &String> {
        let values = self.env.values().chain(self.headers.values());
        [&self.command, &self.url].into_iter().chain(&self.args).chain(values).chain(&self.env_file).chain(&self.cwd)
    }

    /// Adds the folders and inputs that the definition refers to.
    pub(super) fn placed(mut self, scope: Scope, workspace: &Workspace, inputs: &[Input]) -> Self {
        let mentions = |variable: &str| self.texts().any(|text| text.contains(variable));
        let folder = scope.folder().or_else(|| mentions("${workspace").then_some(0));
        // In reverse, so that the first folder of a name has it.
        let named = workspace.folders.iter().rev().map(|top| (path::file_name(top).to_owned(), top.clone()));
        let named_folders = named.filter(|(name, _)| mentions(&format!("${{workspaceFolder:{name}}}"))).collect();
        self.inputs = inputs.iter().filter(|input| mentions(&format!("${{input:{}}}", input.id))).cloned().collect();
        self.named_folders = named_folders;
        self.folder = folder.and_then(|folder| workspace.folders.get(folder)).cloned();
        self
    }
}

pub fn read(server: &Value) -> Result<Definition, DefinitionError> {
    let Value::Object(server) = server else { return Err(DefinitionError::NotAnObject) };
    let is_set = |key| field(server, key).and_then(scalar).is_some_and(|value| value == "true");
    if is_set("sandboxEnabled") {
        return Err(DefinitionError::Sandboxed);
    }
    if is_set("disabled") {
        return Err(DefinitionError::Disabled);
    }
    let text = |key| {
        field(server, key)
            .map(|value| scalar(value).ok_or(DefinitionError::WrongType { key, expected: "text" }))
            .transpose()
    };
    let (command, url) = (text("command")?.unwrap_or_default(), text("url")?.unwrap_or_default());
    let transport = match text("type")?.map(|kind| kind.trim().to_lowercase().replace(['-', '_'], "")).as_deref() {
        None if command.is_empty() && !url.is_empty() => Transport::Http,
        None | Some("stdio" | "local") => Transport::Stdio,
        Some("http" | "streamablehttp") => Transport::Http,
        Some("sse") => Transport::Sse,
        Some(_) => return Err(DefinitionError::UnknownTransport),
    };
    let args = match field(server, "args") {
        Some(Value::Array(args)) => args.elements.iter().map(scalar).collect(),
        args => args.is_none().then(Vec::new),
    };
    let base = Definition { transport, ..Definition::default() };
    let definition = match transport {
        Transport::Stdio if command.trim().is_empty() => Err(DefinitionError::NoCommand),
        Transport::Stdio => Ok(Definition {
            command: command.trim().to_owned(),
            args: args.ok_or(DefinitionError::WrongType { key: "args", expected: "a list of strings" })?,
            env: table(server, "env")?,
            env_file: text("envFile")?,
            cwd: text("cwd")?,
            ..base
        }),
        _ if url.trim().is_empty() => Err(DefinitionError::NoUrl),
        _ => Ok(Definition { url: url.trim().to_owned(), headers: table(server, "headers")?, ..base }),
    }?;
    if definition.texts().any(|text| text.contains(char::REPLACEMENT_CHARACTER)) {
        return Err(DefinitionError::NotUtf8);
    }
    match lost_backslash(&definition) {
        Some(key) => Err(DefinitionError::LostBackslash(one_line(key, 80))),
        None => Ok(definition),
    }
}

/// The key of a Windows path such as `"C:\tools\node"`, which is valid JSON with a tab and a line break in it.
fn lost_backslash(definition: &Definition) -> Option<&str> {
    let Definition { command, args, env, env_file, cwd, .. } = definition;
    let paths = [("command", Some(command)), ("envFile", env_file.as_ref()), ("cwd", cwd.as_ref())];
    let in_path = paths.into_iter().find(|(_, path)| path.is_some_and(|path| path.contains(char::is_control)));
    let mut others = args.iter().map(|arg| ("args", arg)).chain(env.iter().map(|(name, value)| (name.as_str(), value)));
    in_path.map(|(key, _)| key).or_else(|| others.find(|(_, text)| is_broken_path(text)).map(|(key, _)| key))
}

/// A script or a key may have lines and tabs, so the text must also start as a path does, or end in an extension.
fn is_broken_path(text: &str) -> bool {
    let value = text.split_once('=').filter(|_| text.starts_with('-')).map_or(text, |(_, value)| value);
    let Some((start, _)) = value.split_once(char::is_control) else { return false };
    let is_drive = matches!(start.as_bytes(), [letter, b':'] if letter.is_ascii_alphabetic());
    let is_variable = start.starts_with("${") && start.ends_with('}');
    let is_file = value.chars().all(|c| c.is_alphanumeric() || c.is_control() || "._-".contains(c))
        && [".js", ".mjs", ".cjs", ".ts", ".py", ".jar", ".exe", ".json"].iter().any(|end| value.ends_with(end));
    is_drive || is_variable || is_file || matches!(start, "." | ".." | "~") || start.contains('\\')
}

fn table(server: &Object, key: &'static str) -> Result<BTreeMap<String, String>, DefinitionError> {
    let pairs = match field(server, key) {
        Some(Value::Object(table)) => {
            let set = table.properties.iter().filter(|pair| !matches!(pair.value, Value::NullKeyword(_)));
            set.map(|pair| Some((pair.name.as_str().to_owned(), scalar(&pair.value)?))).collect()
        }
        table => table.is_none().then(BTreeMap::new),
    };
    pairs.ok_or(DefinitionError::WrongType { key, expected: "an object of names and strings" })
}

/// Inputs of the type `command` are left out, since running one is not what the user consents to.
pub fn inputs(top: &Object) -> Vec<Input> {
    let input = |input: &Object| {
        let text = |key| field(input, key).and_then(scalar);
        let option =
            |option: &Value| scalar(option.as_object().and_then(|pair| field(pair, "value")).unwrap_or(option));
        let options = input.get_array("options").into_iter().flat_map(|options| &options.elements);
        (text("type").as_deref() != Some("command")).then_some(Input {
            id: text("id")?,
            description: text("description").unwrap_or_default(),
            password: text("password").is_some_and(|flag| flag == "true"),
            default: text("default"),
            options: options.filter_map(option).collect(),
        })
    };
    let listed = top.get_array("inputs").into_iter().flat_map(|inputs| &inputs.elements);
    listed.filter_map(Value::as_object).filter_map(input).collect()
}

/// As in JSON, the last one wins. Null is as good as missing, and `Args` or `env_file` as good as the usual spelling.
fn field<'a>(object: &'a Object, key: &str) -> Option<&'a Value<'a>> {
    let is_key = |typed: &str| typed.replace(['-', '_'], "").eq_ignore_ascii_case(key);
    let value = &object.properties.iter().rfind(|property| is_key(property.name.as_str()))?.value;
    (!matches!(value, Value::NullKeyword(_))).then_some(value)
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::StringLit(string) => Some(string.value.to_string()),
        Value::NumberLit(number) => Some(number.value.to_owned()),
        Value::BooleanLit(flag) => Some(flag.value.to_string()),
        _ => None,
    }
}
