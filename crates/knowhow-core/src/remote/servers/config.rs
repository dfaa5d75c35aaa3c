//! The `mcp.json` files that users already have. One bad server costs no other.

use std::collections::BTreeMap;

use jsonc_parser::ast::{Object, ObjectProp, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::path;
use crate::problem::{Code, Fault, Problem};
use crate::remote::Setting;
use crate::text::{self, line_number};
use crate::workspace::Workspace;

const WORKSPACE_FILES: [&str; 2] = [".vscode/mcp.json", ".mcp.json"];
const MAX_SERVERS_PER_FILE: usize = 200;

#[derive(Clone, Debug)]
pub struct ConfigFile {
    pub location: String,
    /// The path as users know it.
    pub source: String,
    pub folder: Option<usize>,
}

/// A server as one file has it.
#[derive(Clone, Debug)]
pub struct Configured {
    pub name: String,
    pub file: ConfigFile,
    pub line: u32,
    /// Or why it cannot be used.
    pub definition: Result<Definition, String>,
}

/// All that decides what is started or reached, with its variables as typed. Consent is bound to this.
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
    /// Those that it refers to.
    pub inputs: Vec<Input>,
    /// The workspace folder that it belongs to or refers to.
    pub folder: Option<String>,
}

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

/// In order of precedence. A folder that is not on a disk can start nothing.
pub fn files(workspace: &Workspace, setting: &Setting) -> Vec<ConfigFile> {
    let folders = workspace.folders.iter().enumerate().filter(|(_, top)| !top.contains("://"));
    let own = folders.flat_map(|(folder, top)| WORKSPACE_FILES.map(|file| (Some(folder), path::join(top, file))));
    let all = own.chain(setting.user_files.iter().map(|file| (None, path::normalize(file))));
    all.map(|(folder, location)| ConfigFile { source: workspace.label(folder, &location), location, folder }).collect()
}

pub fn parse(bytes: &[u8], file: &ConfigFile, workspace: &Workspace) -> Result<Vec<Configured>, Fault> {
    let text = text::decode(bytes)?;
    let json = parse_to_ast(&text, &CollectOptions::default(), &ParseOptions::default()).map_err(|error| {
        invalid(format!("It is not valid JSON: {}.", error.kind())).on_line(line_number(&text, error.range().start))
    })?;
    let top = match &json.value {
        Some(Value::Object(top)) => top,
        Some(_) => return Err(invalid("It must hold one JSON object.")),
        None => return Ok(Vec::new()),
    };
    let inputs = inputs(top);
    let configured = |server: &ObjectProp| Configured {
        name: server.name.as_str().to_owned(),
        file: file.clone(),
        line: line_number(&text, server.start()),
        definition: definition(&server.value).map(|definition| definition.placed(file, workspace, &inputs)),
    };
    let mut servers = Vec::new();
    // Snippets are pasted between the two kinds of file, so either key counts in both.
    for key in ["servers", "mcpServers"] {
        match field(top, key) {
            Some(Value::Object(list)) if list.properties.len() <= MAX_SERVERS_PER_FILE => {
                servers.extend(list.properties.iter().map(configured));
            }
            Some(list) => {
                let message = format!("\"{key}\" must be an object of at most {MAX_SERVERS_PER_FILE} servers by name.");
                return Err(invalid(message).on_line(line_number(&text, list.start())));
            }
            None => {}
        }
    }
    Ok(servers)
}

/// Only a warning, since the file is another program's too, and no skill of the workspace is lost.
pub fn problem(file: &ConfigFile, fault: &Fault) -> Problem {
    let message = format!("{} None of its MCP servers is used.", fault.message);
    invalid(message).on_line(fault.line).at(&file.source, &file.location)
}

impl Definition {
    /// Every text in which a variable may stand.
    pub fn texts(&self) -> impl Iterator<Item = &String> {
        let values = self.env.values().chain(self.headers.values());
        [&self.command, &self.url].into_iter().chain(&self.args).chain(values).chain(&self.env_file).chain(&self.cwd)
    }

    fn placed(mut self, file: &ConfigFile, workspace: &Workspace, inputs: &[Input]) -> Self {
        let mentions = |variable: &str| self.texts().any(|text| text.contains(variable));
        let folder = file.folder.or_else(|| mentions("${workspace").then_some(0));
        self.inputs = inputs.iter().filter(|input| mentions(&format!("${{input:{}}}", input.id))).cloned().collect();
        self.folder = folder.and_then(|folder| workspace.folders.get(folder)).cloned();
        self
    }
}

fn definition(server: &Value) -> Result<Definition, String> {
    let Value::Object(server) = server else { return Err("Its definition must be a JSON object.".to_owned()) };
    let is_set = |key| field(server, key).and_then(scalar).is_some_and(|value| value == "true");
    if is_set("sandboxEnabled") {
        return Err("It asks for a sandbox, and Knowhow would run it outside one.".to_owned());
    }
    if is_set("disabled") {
        return Err("It is disabled in its file.".to_owned());
    }
    let text =
        |key| field(server, key).map(|value| scalar(value).ok_or(format!("\"{key}\" must be text."))).transpose();
    let (command, url) = (text("command")?.unwrap_or_default(), text("url")?.unwrap_or_default());
    let transport = match text("type")?.map(|kind| kind.to_lowercase().replace(['-', '_'], "")).as_deref() {
        None if command.is_empty() && !url.is_empty() => Transport::Http,
        None | Some("stdio" | "local") => Transport::Stdio,
        Some("http" | "streamablehttp") => Transport::Http,
        Some("sse") => Transport::Sse,
        Some(_) => return Err("Its \"type\" must be stdio, http or sse.".to_owned()),
    };
    let args = match field(server, "args") {
        Some(Value::Array(args)) => args.elements.iter().map(scalar).collect(),
        args => args.is_none().then(Vec::new),
    };
    let base = Definition { transport, ..Definition::default() };
    match transport {
        Transport::Stdio if command.trim().is_empty() => Err("It needs a \"command\" or a \"url\".".to_owned()),
        Transport::Stdio => Ok(Definition {
            command: command.trim().to_owned(),
            args: args.ok_or("\"args\" must be a list of strings.")?,
            env: table(server, "env")?,
            env_file: text("envFile")?,
            cwd: text("cwd")?,
            ..base
        }),
        _ if url.trim().is_empty() => Err("It needs a \"url\".".to_owned()),
        _ => Ok(Definition { url: url.trim().to_owned(), headers: table(server, "headers")?, ..base }),
    }
}

fn table(server: &Object, key: &str) -> Result<BTreeMap<String, String>, String> {
    let pairs = match field(server, key) {
        Some(Value::Object(table)) => {
            let set = table.properties.iter().filter(|pair| !matches!(pair.value, Value::NullKeyword(_)));
            set.map(|pair| Some((pair.name.as_str().to_owned(), scalar(&pair.value)?))).collect()
        }
        table => table.is_none().then(BTreeMap::new),
    };
    pairs.ok_or(format!("\"{key}\" must be an object of names and strings."))
}

/// Inputs of the type `command` are left out, since running one is not what the user consents to.
fn inputs(top: &Object) -> Vec<Input> {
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

/// As in JSON, the last one wins. Null is as good as missing.
fn field<'a>(object: &'a Object, key: &str) -> Option<&'a Value<'a>> {
    let value = &object.properties.iter().rfind(|property| property.name.as_str() == key)?.value;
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

fn invalid(message: impl Into<String>) -> Fault {
    Fault::new(Code::InvalidValue, message)
}
