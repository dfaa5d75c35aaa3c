//! The `mcp.json` files that users already have. One bad server costs no other.

use jsonc_parser::ast::{Object, ObjectProp, Value};
use jsonc_parser::common::Ranged;

use super::definition::{self, Definition};
use crate::problem::{Code, Fault, Problem};
use crate::remote::Setting;
use crate::text::{self, line_number, one_line};
use crate::workspace::Workspace;
use crate::{jsonc, path};

const WORKSPACE_FILES: [&str; 2] = [".vscode/mcp.json", ".mcp.json"];
/// Snippets are pasted between the two kinds of file, so either key counts in both.
const LIST_KEYS: [&str; 2] = ["servers", "mcpServers"];
const OTHER_KEYS: [&str; 3] = ["inputs", "sandbox", "$schema"];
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

/// In order of precedence. A folder that is not on a disk can start nothing.
pub fn files(workspace: &Workspace, setting: &Setting) -> Vec<ConfigFile> {
    let folders = workspace.folders.iter().enumerate().filter(|(_, top)| !top.contains("://"));
    let own = folders.flat_map(|(folder, top)| WORKSPACE_FILES.map(|file| (Some(folder), path::join(top, file))));
    let all = own.chain(setting.user_files.iter().map(|file| (None, path::normalize(file))));
    all.map(|(folder, location)| ConfigFile { source: workspace.label(folder, &location), location, folder }).collect()
}

pub fn parse(bytes: &[u8], file: &ConfigFile, workspace: &Workspace) -> Result<Vec<Configured>, Fault> {
    let text = text::decode(bytes)?;
    let json = jsonc::parse(&text, Code::InvalidValue)?;
    let top = match &json {
        Some(Value::Object(top)) => top,
        Some(_) => return Err(invalid("It must hold one JSON object.")),
        None => return Ok(Vec::new()),
    };
    let (listed, inputs) = (listed(&text, top)?, definition::inputs(top));
    let configured = |server: &ObjectProp| Configured {
        name: server.name.as_str().to_owned(),
        file: file.clone(),
        line: line_number(&text, server.start()),
        definition: jsonc::check_escapes(&text, &server.value)
            .and_then(|()| definition::read(&server.value))
            .map(|found| found.placed(file.folder, workspace, &inputs)),
    };
    Ok(with_last_of_each_name(listed.into_iter().map(configured).collect()))
}

/// The servers of every list, since a pasted snippet may bring a second one.
fn listed<'a>(text: &str, top: &'a Object<'a>) -> Result<Vec<&'a ObjectProp<'a>>, Fault> {
    let is_among = |keys: &[&str], property: &ObjectProp| keys.contains(&property.name.as_str());
    let on = |property: &ObjectProp, message: String| invalid(message).on_line(line_number(text, property.start()));
    let (lists, others): (Vec<_>, Vec<_>) = top.properties.iter().partition(|property| is_among(&LIST_KEYS, property));
    if let Some(stray) = others.iter().find(|other| lists.is_empty() && !is_among(&OTHER_KEYS, other)) {
        let key = one_line(stray.name.as_str(), 80);
        return Err(on(stray, format!("It has \"{key}\" at its top, and neither \"servers\" nor \"mcpServers\".")));
    }
    let mut servers = Vec::new();
    for list in lists {
        match &list.value {
            Value::NullKeyword(_) => {}
            Value::Object(more) if servers.len() + more.properties.len() <= MAX_SERVERS_PER_FILE => {
                servers.extend(&more.properties);
            }
            _ => {
                let key = list.name.as_str();
                return Err(on(
                    list,
                    format!("\"{key}\" must be an object of at most {MAX_SERVERS_PER_FILE} servers by name."),
                ));
            }
        }
    }
    Ok(servers)
}

/// As in JSON, the last one wins. The others go after it, where they take no label from it, to say why they are not used.
fn with_last_of_each_name(all: Vec<Configured>) -> Vec<Configured> {
    let (mut used, mut replaced) = (Vec::<Configured>::new(), Vec::new());
    for server in all {
        match used.iter_mut().find(|earlier| earlier.name == server.name) {
            Some(earlier) if earlier.definition == server.definition => {}
            Some(earlier) => {
                let definition = Err(format!("Line {} has the same name, and replaces it.", server.line));
                replaced.push(Configured { definition, ..std::mem::replace(earlier, server) });
            }
            None => used.push(server),
        }
    }
    [used, replaced].concat()
}

/// Only a warning, since the file is another program's too, and no skill of the workspace is lost.
pub fn problem(file: &ConfigFile, fault: &Fault) -> Problem {
    let message = format!("{} None of its MCP servers is used.", fault.message);
    invalid(message).on_line(fault.line).at(&file.source, &file.location)
}

fn invalid(message: impl Into<String>) -> Fault {
    Fault::new(Code::InvalidValue, message)
}
