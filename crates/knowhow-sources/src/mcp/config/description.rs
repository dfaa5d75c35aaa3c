//! What the user is shown of a server before they allow it.

use std::iter::empty;

use knowhow_base::visible::visible_line;
use knowhow_base::wording::one_line;

use super::definition::{Definition, Input, Transport};
use crate::mcp::secrets::{HIDDEN, Secrets};

impl Definition {
    /// The lines that the user consents to: what is started or reached, and what that is given, without secrets.
    pub fn describe(&self) -> Vec<String> {
        let action = match self.transport {
            Transport::Stdio => format!("Runs: {}", self.command_line()),
            Transport::Http | Transport::Sse => {
                format!("Connects to: {}", Secrets::new(empty(), &[], &self.url).hide_in_error(&self.url))
            }
        };
        let pairs = self.env.iter().chain(&self.headers);
        let given = pairs.map(|(name, value)| {
            let variables: Vec<String> = variable_names(value).map(|variable| format!("${{{variable}}}")).collect();
            // These decide what code runs, as much as the command does.
            if ["_OPTIONS", "PATH", "_PRELOAD", "BASH_ENV"].iter().any(|end| name.ends_with(end)) {
                format!("{name}={value}")
            } else if variables.is_empty() {
                name.clone()
            } else {
                format!("{name} (from {})", variables.join(", "))
            }
        });
        let given: Vec<String> = given.chain(self.env_file.iter().map(|file| format!("all of {file}"))).collect();
        let mut lines = vec![action];
        if let Some(cwd) = &self.cwd {
            lines.push(format!("In: {cwd}"));
        }
        if !given.is_empty() {
            lines.push(format!("Gives it: {}", given.join(", ")));
        }
        for (name, folder) in &self.named_folders {
            lines.push(format!("${{workspaceFolder:{name}}} is {folder}"));
        }
        lines.extend(self.inputs.iter().filter_map(Input::describe_default));
        lines.iter().map(|line| one_line(&visible_line(line), usize::MAX)).collect()
    }

    /// A secret is hidden only in the argument that gives it. Otherwise `--token NAME` could hide a package of that name.
    fn command_line(&self) -> String {
        let mut words = vec![self.command.clone()];
        for (position, arg) in self.args.iter().enumerate() {
            let flag = self.args[..position].last().filter(|flag| flag.starts_with('-') && !flag.contains('='));
            let own: Vec<String> = flag.into_iter().chain([arg]).cloned().collect();
            words.push(Secrets::new(empty(), &own, "").hide_in_error(arg));
        }
        let quoted = |word: String| if word.contains(' ') { format!("\"{word}\"") } else { word };
        words.into_iter().map(quoted).collect::<Vec<_>>().join(" ")
    }

    /// Says how to spell a variable that is written as in a shell, and so reaches the server as text.
    pub fn bare_variable_advice(&self) -> Option<String> {
        // What follows these is a script, in which a shell fills the variable in.
        let starts_script = |arg: &String| ["-c", "-lc", "-ic", "-command"].contains(&arg.to_lowercase().as_str());
        let script = self.args.iter().position(starts_script).map_or(&[][..], |start| &self.args[start..]);
        let found = self.texts().filter(|text| !script.contains(text)).find_map(|text| bare_variable(text))?;
        // Anything else may be part of a password, so it is not repeated.
        let name = if found.contains(char::is_lowercase) { "NAME" } else { found };
        Some(format!("${name} is passed on as text. For the variable's value, write ${{env:{name}}} or ${{{name}}}."))
    }
}

impl Input {
    /// A copy for the user to read and pick from, with its invisible characters spelled out.
    pub fn shown(&self) -> Self {
        Self {
            description: visible_line(if self.description.is_empty() { &self.id } else { &self.description }),
            default: self.default.as_deref().map(visible_line),
            options: self.options.iter().map(|option| visible_line(option)).collect(),
            ..self.clone()
        }
    }

    /// The command line uses a default without asking, so it is part of what the user consents to.
    fn describe_default(&self) -> Option<String> {
        let default = self.default.as_deref().filter(|default| !default.is_empty())?;
        let secrets = Secrets::new([(self.id.as_str(), default)].into_iter(), &[], "");
        let shown = if self.password { HIDDEN.to_owned() } else { secrets.hide(default) };
        Some(format!("${{input:{}}} is by default {shown}", self.id))
    }
}

/// The first `NAME` of a `$NAME` that does not stand in the middle of a word.
fn bare_variable(text: &str) -> Option<&str> {
    text.match_indices('$').find_map(|(start, _)| {
        let name = text[start + 1..].split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
        let is_name = name.starts_with(|c: char| !c.is_ascii_digit());
        (is_name && !text[..start].ends_with(|c: char| c.is_alphanumeric() || c == '$')).then_some(name)
    })
}

fn variable_names(text: &str) -> impl Iterator<Item = &str> {
    let variables = text.split("${").skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    variables.filter_map(|variable| variable.split(":-").next())
}
