//! From a definition to what is really started or reached: its variables are filled in at the last moment.

use std::collections::BTreeMap;

use knowhow_base::files::Failure;
use knowhow_base::path;
use knowhow_base::problem::{Fault, Refusal};
use knowhow_base::wording::one_line;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::definition::{Definition, Transport};
use super::env_file::{self, EnvFile};
use crate::mcp::secrets::Secrets;

const MAX_WARNINGS: usize = 5;

#[derive(Debug, Default, Deserialize, Tsify)]
#[tsify(hashmap_as_object)]
pub struct Variables {
    pub env: BTreeMap<String, String>,
    /// The user's answers, by the input's id.
    pub inputs: BTreeMap<String, String>,
    pub home: String,
}

#[derive(Debug, Default, Serialize, Deserialize, Tsify)]
pub struct Launch {
    /// Without variables, and with absolute paths for `cwd` and `envFile`.
    pub definition: Definition,
    /// Each variable's name and value.
    pub filled: Vec<(String, String)>,
    /// About the lines of its `envFile` that were skipped.
    pub warnings: Vec<String>,
}

impl Launch {
    pub fn new(definition: &Definition, variables: &Variables) -> Result<Self, Refusal> {
        let mut filler = Filler { definition, variables, filled: Vec::new() };
        let mut resolved = definition.clone();
        let Definition { command, url, args, env, headers, env_file, cwd, .. } = &mut resolved;
        let values = env.values_mut().chain(headers.values_mut());
        for text in [command, url].into_iter().chain(args).chain(values).chain(env_file).chain(cwd) {
            *text = filler.fill(text)?;
        }
        // The user's own servers start at home, where no cloned repository can stand in for their command.
        let base = definition.folder.as_ref().unwrap_or(&variables.home);
        let absolute = |place: &String| match place.strip_prefix("~/").or(place.strip_prefix(r"~\")) {
            Some(rest) => path::join(&variables.home, rest),
            None if path::is_absolute(place) => place.clone(),
            None => path::join(base, place),
        };
        resolved.cwd = Some(resolved.cwd.as_ref().map_or_else(|| base.clone(), absolute));
        resolved.env_file = resolved.env_file.as_ref().map(absolute);
        let scheme = resolved.url.split_once("://").map(|(scheme, _)| scheme.to_lowercase());
        if resolved.transport != Transport::Stdio && !matches!(scheme.as_deref(), Some("http" | "https")) {
            return Err(Refusal("its URL must start with http:// or https://".to_owned()));
        }
        Ok(Self { definition: resolved, filled: filler.filled, warnings: Vec::new() })
    }

    /// Adds the variables of its `envFile`, which give way to those of `env`. `content` may be the cause of a failed read.
    pub fn with_env_file(mut self, content: Result<Vec<u8>, Failure>) -> Result<Self, Refusal> {
        let file = self.definition.env_file.as_deref().unwrap_or_default();
        let bytes = content.map_err(|cause| Refusal(format!("its envFile {file} cannot be read: {cause}")))?;
        let EnvFile { mut variables, skipped } = env_file::parse(&bytes)
            .map_err(|fault| Refusal(format!("its envFile {file}, line {}: {}", fault.line, fault.message)))?;
        let warning =
            |fault: &Fault| format!("Line {} of its envFile {file} is skipped. {}", fault.line, fault.message);
        self.warnings = skipped.iter().take(MAX_WARNINGS).map(warning).collect();
        variables.append(&mut self.definition.env);
        self.definition.env = variables;
        Ok(self)
    }

    pub(in crate::mcp) fn secrets(&self) -> Secrets {
        let Definition { env, headers, args, url, .. } = &self.definition;
        let given = env.iter().chain(headers).chain(self.filled.iter().map(|(name, value)| (name, value)));
        Secrets::new(given.map(|(name, value)| (name.as_str(), value.as_str())), args, url)
    }
}

struct Filler<'a> {
    definition: &'a Definition,
    variables: &'a Variables,
    filled: Vec<(String, String)>,
}

impl Filler<'_> {
    /// A value is never searched for more variables, and a bare `$X` is text.
    fn fill(&mut self, mut text: &str) -> Result<String, Refusal> {
        let mut result = String::new();
        while let Some((before, rest)) = text.split_once("${")
            && let Some((variable, after)) = rest.split_once('}')
        {
            let (name, fallback) = variable.split_once(":-").map_or((variable, None), |(name, or)| (name, Some(or)));
            let value = match (self.value(name), fallback) {
                (Ok(value), Some(fallback)) if value.is_empty() => fallback.to_owned(),
                (Err(_), Some(fallback)) => fallback.to_owned(),
                (value, _) => {
                    value.map_err(|cause| Refusal(format!("it uses ${{{}}}, {cause}", one_line(name, 80))))?
                }
            };
            result.extend([before, &value]);
            text = after;
        }
        Ok(result + text)
    }

    fn value(&mut self, name: &str) -> Result<String, &'static str> {
        let folder = || self.definition.folder.clone().ok_or("and no folder is open");
        let (name, value) = match name.split_once(':').unwrap_or(("", name)) {
            ("", "workspaceFolder" | "workspaceRoot") => return folder(),
            ("", "workspaceFolderBasename") => return Ok(path::file_name(&folder()?).to_owned()),
            ("", "userHome") => return Ok(self.variables.home.clone()),
            ("", "pathSeparator" | "/") => return Ok("/".to_owned()),
            ("" | "env", name) => (name, self.environment(name).ok_or("which is not set")?),
            ("input", id) => {
                let input = self.definition.inputs.iter().find(|input| input.id == id);
                let input = input.ok_or("which is not a promptString or pickString under \"inputs\"")?;
                let value = self.variables.inputs.get(id).or(input.default.as_ref());
                let value = value.ok_or("which only the editor can ask for: run Knowhow: Allow MCP Server there")?;
                (if input.password { "password" } else { id }, value.clone())
            }
            _ => return Err("which Knowhow does not fill in"),
        };
        self.filled.push((name.to_owned(), value.clone()));
        Ok(value)
    }

    /// On Windows, the names of environment variables have no letter case.
    fn environment(&self, name: &str) -> Option<String> {
        let Variables { env, home, .. } = self.variables;
        let caseless = || env.iter().find(|(other, _)| path::is_windows(home) && other.eq_ignore_ascii_case(name));
        env.get(name).or_else(|| caseless().map(|(_, value)| value)).cloned()
    }
}
