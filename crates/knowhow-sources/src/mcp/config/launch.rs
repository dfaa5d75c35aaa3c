//! Fills in a definition's variables, just before the server is started or reached.

use std::collections::BTreeMap;

use knowhow_base::files::IoError;
use knowhow_base::path;
use knowhow_base::problem::FileProblem;
use knowhow_base::wording::one_line;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::definition::{Definition, Transport};
use super::env_file::{self, EnvFile};
use super::environment;
use crate::mcp::secrets::Secrets;

const MAX_WARNINGS: usize = 5;

/// The values that a definition's variables can stand for.
#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(hashmap_as_object)]
pub struct Variables {
    pub env: BTreeMap<String, String>,
    /// The user's answers, by the input's id.
    pub inputs: BTreeMap<String, String>,
    pub home: String,
    /// Whether the user's consent covers an expanded `~` and an extended `PATH`.
    pub is_consent_current: bool,
}

/// Exactly what the host starts or reaches, and with which environment.
#[derive(Debug, Default, Serialize, Deserialize, Tsify)]
#[tsify(hashmap_as_object)]
pub struct Launch {
    /// The definition without variables, and with absolute paths for `cwd` and `envFile`.
    pub definition: Definition,
    /// Each variable's name and value.
    pub filled: Vec<(String, String)>,
    /// A sentence for each line of the `envFile` that was skipped or may be misread.
    pub warnings: Vec<String>,
    /// The user's proxy and certificate variables that the definition does not set.
    pub inherited: BTreeMap<String, String>,
    /// The names of the proxy variables that had a password, which was left out.
    stripped: Vec<String>,
    /// What the definition's `PATH` adds to the one that the server would otherwise have, led by a separator.
    path_suffix: Option<String>,
}

/// Why a server cannot be launched. The message is a clause about the server.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum LaunchError {
    #[error("it uses ${{{name}}}, {cause}")]
    Variable { name: String, cause: &'static str },
    #[error("its URL must start with http:// or https://")]
    NotHttp,
    #[error("its envFile {file} cannot be read: {cause}")]
    EnvFileUnreadable { file: String, cause: IoError },
    #[error("its envFile {file}, line {}: {}", .problem.line, .problem.message)]
    EnvFileNotText { file: String, problem: FileProblem },
}

impl Launch {
    pub fn new(definition: &Definition, variables: &Variables) -> Result<Self, LaunchError> {
        let mut filler = Filler { definition, variables, filled: Vec::new() };
        let mut resolved = definition.clone();
        let Definition { command, url, args, env, headers, env_file, cwd, .. } = &mut resolved;
        let values = env.values_mut().chain(headers.values_mut());
        for text in [command, url].into_iter().chain(args).chain(values).chain(env_file).chain(cwd) {
            *text = filler.fill(text)?;
        }
        // The user's own servers start at home, where no cloned repository can stand in for their command.
        let base = definition.folder.as_ref().unwrap_or(&variables.home);
        let absolute = |place: &String| {
            let place = expand_tilde(place, &variables.home);
            if path::is_absolute(&place) { place } else { path::join(base, &place) }
        };
        resolved.cwd = Some(resolved.cwd.as_ref().map_or_else(|| base.clone(), absolute));
        resolved.env_file = resolved.env_file.as_ref().map(absolute);
        let scheme = resolved.url.split_once("://").map(|(scheme, _)| scheme.to_lowercase());
        if resolved.transport != Transport::Stdio && !matches!(scheme.as_deref(), Some("http" | "https")) {
            return Err(LaunchError::NotHttp);
        }
        let mut launch = Self { definition: resolved, filled: filler.filled, ..Self::default() };
        if definition.transport == Transport::Stdio {
            launch.inherit(variables);
            if variables.is_consent_current {
                launch.expand_paths(variables);
            }
        }
        Ok(launch)
    }

    fn inherit(&mut self, variables: &Variables) {
        self.inherited = environment::inherited(&variables.env);
        let stripped = self.inherited.iter().filter(|(name, value)| variables.env.get(*name) != Some(value));
        self.stripped = stripped.map(|(name, _)| name.clone()).collect();
        self.drop_overridden();
    }

    /// In any letter case, since some programs would prefer an inherited `https_proxy` to the definition's `HTTPS_PROXY`.
    fn drop_overridden(&mut self) {
        self.inherited.retain(|name, _| !self.definition.env.keys().any(|own| own.eq_ignore_ascii_case(name)));
    }

    /// As in VS Code, a leading `~` in the command or an argument is the home folder, and `PATH` adds to the user's.
    fn expand_paths(&mut self, variables: &Variables) {
        let Definition { command, args, env, .. } = &mut self.definition;
        for word in [command].into_iter().chain(args) {
            *word = expand_tilde(word, &variables.home);
        }
        let separator = if path::is_windows(&variables.home) { ';' } else { ':' };
        if let Some((name, value)) = env.iter_mut().find(|(name, _)| is_path_variable(name))
            && let Some(users_path) = variables.environment(name).filter(|path| !path.is_empty())
        {
            let suffix = format!("{separator}{value}");
            *value = users_path + &suffix;
            self.path_suffix = Some(suffix);
        }
    }

    /// What to try if the server fails because it was not given a proxy's password.
    pub(crate) fn proxy_advice(&self) -> Option<String> {
        let name = self.stripped.iter().find(|name| self.inherited.contains_key(*name))?;
        Some(format!(
            "It got {name} without the password. If it needs that, add \"{name}\": \"${{env:{name}}}\" to its \"env\"."
        ))
    }

    /// Adds the variables of its `envFile`, which give way to those of `env`. `content` may be the cause of a failed read.
    pub fn with_env_file(mut self, content: Result<Vec<u8>, IoError>) -> Result<Self, LaunchError> {
        let Some(file) = self.definition.env_file.clone() else { return Ok(self) };
        let bytes = content.map_err(|cause| LaunchError::EnvFileUnreadable { file: file.clone(), cause })?;
        let EnvFile { mut variables, warnings } =
            env_file::parse(&bytes).map_err(|problem| LaunchError::EnvFileNotText { file: file.clone(), problem })?;
        let sentence = |(line, warning)| format!("Line {line} of its envFile {file} {warning}");
        self.warnings = warnings.into_iter().take(MAX_WARNINGS).map(sentence).collect();
        for (name, mut value) in std::mem::take(&mut self.definition.env) {
            // The file's `PATH` stands in for the user's.
            if let (Some(files_path), Some(suffix)) = (variables.get(&name), &self.path_suffix)
                && is_path_variable(&name)
            {
                value = format!("{files_path}{suffix}");
            }
            variables.insert(name, value);
        }
        self.definition.env = variables;
        self.drop_overridden();
        Ok(self)
    }

    pub(crate) fn secrets(&self) -> Secrets {
        let Definition { env, headers, args, url, .. } = &self.definition;
        let given = env.iter().chain(headers).chain(self.filled.iter().map(|(name, value)| (name, value)));
        Secrets::new(given.map(|(name, value)| (name.as_str(), value.as_str())), args, url)
    }
}

pub fn is_path_variable(name: &str) -> bool {
    name.eq_ignore_ascii_case("PATH")
}

/// Whether `text` is `~` or a path below it. `~name` is not.
pub fn starts_at_home(text: &str) -> bool {
    text == "~" || text.starts_with("~/") || text.starts_with(r"~\")
}

fn expand_tilde(text: &str, home: &str) -> String {
    if starts_at_home(text) { path::join(home, text.get(2..).unwrap_or("")) } else { text.to_owned() }
}

/// Fills in variables, and records each value so that it can be hidden later.
struct Filler<'a> {
    definition: &'a Definition,
    variables: &'a Variables,
    filled: Vec<(String, String)>,
}

impl Filler<'_> {
    /// A value is never searched for more variables, and a bare `$X` is text.
    fn fill(&mut self, mut text: &str) -> Result<String, LaunchError> {
        let mut result = String::new();
        while let Some((before, rest)) = text.split_once("${")
            && let Some((variable, after)) = rest.split_once('}')
        {
            let (name, fallback) = variable.split_once(":-").map_or((variable, None), |(name, or)| (name, Some(or)));
            let value = match (self.value(name), fallback) {
                (Ok(value), Some(fallback)) if value.is_empty() => fallback.to_owned(),
                (Err(_), Some(fallback)) => fallback.to_owned(),
                (value, _) => value.map_err(|cause| LaunchError::Variable { name: one_line(name, 80), cause })?,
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
            ("workspaceFolder", name) => {
                return self.definition.named_folders.get(name).cloned().ok_or("and no folder of that name is open");
            }
            ("", "userHome") => return Ok(self.variables.home.clone()),
            ("", "pathSeparator" | "/") => return Ok("/".to_owned()),
            ("" | "env", name) => (name, self.variables.environment(name).ok_or("which is not set")?),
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
}

impl Variables {
    /// On Windows, the names of environment variables have no letter case.
    fn environment(&self, name: &str) -> Option<String> {
        let Variables { env, home, .. } = self;
        let caseless = || env.iter().find(|(other, _)| path::is_windows(home) && other.eq_ignore_ascii_case(name));
        env.get(name).or_else(|| caseless().map(|(_, value)| value)).cloned()
    }
}
