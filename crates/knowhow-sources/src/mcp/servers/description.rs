//! What the user is shown of a server before they allow it.

use knowhow_base::wording::one_line;

use super::definition::{Definition, Transport};
use crate::mcp::secrets::Secrets;

impl Definition {
    /// What it starts or reaches, and what it is given, without secrets: what the user consents to.
    pub fn describe(&self) -> Vec<String> {
        let quoted = |word: &String| if word.contains(' ') { format!("\"{word}\"") } else { word.clone() };
        let words: Vec<String> = [&self.command].into_iter().chain(&self.args).map(quoted).collect();
        let action = match self.transport {
            Transport::Stdio => format!("Runs: {}", words.join(" ")),
            Transport::Http | Transport::Sse => format!("Connects to: {}", self.url),
        };
        let pairs = self.env.iter().chain(&self.headers);
        let given = pairs.map(|(name, value)| match variable_names(value).collect::<Vec<_>>().join("}, ${") {
            // These decide what code runs, as much as the command does.
            _ if ["_OPTIONS", "PATH", "_PRELOAD", "BASH_ENV"].iter().any(|end| name.ends_with(end)) => {
                format!("{name}={value}")
            }
            variables if variables.is_empty() => name.clone(),
            variables => format!("{name} (from ${{{variables}}})"),
        });
        let given: Vec<String> = given.chain(self.env_file.iter().map(|file| format!("all of {file}"))).collect();
        let given = (!given.is_empty()).then(|| format!("Gives it: {}", given.join(", ")));
        let lines = [action].into_iter().chain(self.cwd.iter().map(|cwd| format!("In: {cwd}"))).chain(given);
        let secrets = Secrets::new(std::iter::empty(), &self.args, &self.url);
        lines.map(|line| one_line(&secrets.hide_in_error(&line), usize::MAX)).collect()
    }
}

fn variable_names(text: &str) -> impl Iterator<Item = &str> {
    let variables = text.split("${").skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    variables.filter_map(|variable| variable.split(":-").next())
}
