//! Finds and reads the `mcp.json` files that users already have. One bad server costs no other.

use jsonc_parser::ast::{Object, ObjectProp, Value};
use jsonc_parser::common::Ranged;
use knowhow_base::lines::line_number;
use knowhow_base::problem::{Code, FileProblem, Problem};
use knowhow_base::wording::one_line;
use knowhow_base::workspace::{Scope, Workspace};
use knowhow_base::{json, path};

use super::definition::{self, Definition, DefinitionError};
use super::env_file::decode_with_bad_bytes;

const WORKSPACE_FILES: [&str; 2] = [".vscode/mcp.json", ".mcp.json"];
/// Copilot's second workspace file.
const GITHUB_FILE: &str = ".github/mcp.json";
/// Snippets are pasted between the two kinds of file, so either key counts in both.
const LIST_KEYS: [&str; 2] = ["servers", "mcpServers"];
const MAX_SERVERS_PER_FILE: usize = 200;

/// One `mcp.json`, which need not exist.
#[derive(Clone, Debug)]
pub struct ConfigFile {
    pub location: String,
    /// The path as users know it.
    pub source: String,
    pub scope: Scope,
}

impl ConfigFile {
    pub fn is_github_file(&self) -> bool {
        !self.scope.is_user() && self.location.ends_with(GITHUB_FILE)
    }

    /// Only a warning, since the file is another program's too, and no skill of the workspace is lost.
    pub fn problem(&self, cause: &FileProblem) -> Problem {
        let message = format!("{} None of its MCP servers is used.", cause.message);
        invalid(message).on_line(cause.line).at(&self.source, &self.location)
    }
}

/// A server as one file has it.
#[derive(Clone, Debug)]
pub struct Configured {
    pub name: String,
    pub file: ConfigFile,
    pub line: u32,
    pub definition: Result<Definition, DefinitionError>,
}

/// The files that may configure servers, in order of precedence. A folder that is not on a disk can start nothing.
pub fn all(workspace: &Workspace, user_files: &[String]) -> Vec<ConfigFile> {
    let folders = workspace.folders.iter().enumerate().filter(|(_, top)| !top.contains("://"));
    let own = folders
        .clone()
        .flat_map(|(folder, top)| WORKSPACE_FILES.map(|file| (Scope::Folder(folder), path::join(top, file))));
    // Last, so that it takes no label from a server that the user's pins and links already name.
    let github = folders.map(|(folder, top)| (Scope::Folder(folder), path::join(top, GITHUB_FILE)));
    let user_files = if workspace.without_personal { &[] } else { user_files };
    let all = own.chain(user_files.iter().map(|file| (Scope::User, path::normalize(file)))).chain(github);
    all.map(|(scope, location)| ConfigFile { source: workspace.label(scope, &location), location, scope }).collect()
}

pub fn parse(bytes: &[u8], file: &ConfigFile, workspace: &Workspace) -> Result<Vec<Configured>, FileProblem> {
    let text = decode_with_bad_bytes(bytes)?;
    let json = json::parse(&text, Code::InvalidValue)?;
    let top = match &json {
        Some(Value::Object(top)) => top,
        Some(_) => return Err(invalid("It must hold one JSON object.")),
        None => return Ok(Vec::new()),
    };
    check_not_misplaced(&text, top)?;
    let inputs = definition::inputs(top);
    let configured = |server: &ObjectProp| Configured {
        name: server.name.as_str().to_owned(),
        file: file.clone(),
        line: line_number(&text, server.start()),
        definition: json::check_escapes(&text, &server.value)
            .map_err(DefinitionError::InvalidJson)
            .and_then(|()| definition::read(&server.value))
            .map(|found| found.placed(file.scope, workspace, &inputs)),
    };
    let mut servers = Vec::new();
    for key in LIST_KEYS {
        servers.extend(with_last_of_each_name(listed(&text, top, key)?.into_iter().map(configured).collect()));
    }
    Ok(servers)
}

/// Refuses a list that is a level too deep, or under a misspelled key. Any other key may be another program's.
fn check_not_misplaced(text: &str, top: &Object) -> Result<(), FileProblem> {
    let has_list = |object: &Object| LIST_KEYS.iter().any(|key| object.get(key).is_some());
    let is_list = |property: &&ObjectProp| {
        property.name.as_str().to_lowercase().ends_with("servers") || property.value.as_object().is_some_and(has_list)
    };
    let Some(misplaced) = top.properties.iter().find(is_list).filter(|_| !has_list(top)) else { return Ok(()) };
    let key = one_line(misplaced.name.as_str(), 80);
    let message = format!("It has \"{key}\" at its top, and neither \"servers\" nor \"mcpServers\".");
    Err(invalid(message).on_line(line_number(text, misplaced.start())))
}

/// The servers of every list under `key`, since a pasted snippet may bring a second one.
fn listed<'a>(text: &str, top: &'a Object<'a>, key: &str) -> Result<Vec<&'a ObjectProp<'a>>, FileProblem> {
    let mut servers = Vec::new();
    for list in top.properties.iter().filter(|list| list.name.as_str() == key) {
        match &list.value {
            Value::NullKeyword(_) => {}
            Value::Object(more) if servers.len() + more.properties.len() <= MAX_SERVERS_PER_FILE => {
                servers.extend(&more.properties);
            }
            _ => {
                let message = format!("\"{key}\" must be an object of at most {MAX_SERVERS_PER_FILE} servers by name.");
                return Err(invalid(message).on_line(line_number(text, list.start())));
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
                let definition = Err(DefinitionError::Replaced(server.line));
                replaced.push(Configured { definition, ..std::mem::replace(earlier, server) });
            }
            None => used.push(server),
        }
    }
    [used, replaced].concat()
}

fn invalid(message: impl Into<String>) -> FileProblem {
    FileProblem::new(Code::InvalidValue, message)
}
