//! Lists and runs MCP prompts, which only the user can run.

use std::collections::BTreeMap;

use knowhow_base::wording::one_line;
use knowhow_skill::arguments::Arguments;
use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use crate::mcp::error::ServerError;
use crate::mcp::listing::{Entry, Format, Parameter};
use crate::mcp::session::{Peer, Session};

/// Why the user's words do not fit a prompt's parameters. The message follows the prompt's name.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ArgumentError {
    #[error("has no argument left for \"{}\"", one_line(.0, 80))]
    TooMany(String),
    #[error("needs the argument{} {}", if .0.len() == 1 { "" } else { "s" }, .0.join(", "))]
    Missing(Vec<String>),
}

pub(crate) async fn list(session: &Session<'_, impl Peer>) -> Result<Vec<Entry>, ServerError> {
    let mut names = FxHashSet::default();
    let entry = |prompt: &Value| {
        let name =
            prompt["name"].as_str().filter(|name| !name.trim().is_empty() && names.insert((*name).to_owned()))?;
        let parameters = prompt["arguments"].as_array().into_iter().flatten().filter_map(|parameter| {
            Some(Parameter { name: parameter["name"].as_str()?.to_owned(), required: parameter["required"] == true })
        });
        let description = prompt["description"].as_str().unwrap_or("");
        Some(Entry::new(Format::Prompt(parameters.collect()), name, name, description))
    };
    Ok(session.items("prompts/list", "prompts").await?.iter().filter_map(entry).collect())
}

/// Runs a prompt, and gives the text of its messages. Roles are named only where some are not the user's.
pub(crate) async fn get(
    session: &Session<'_, impl Peer>,
    name: &str,
    arguments: &BTreeMap<String, String>,
) -> Result<Vec<u8>, ServerError> {
    let result = session.fetch("prompts/get", json!({ "name": name, "arguments": arguments })).await?;
    let messages = result["messages"].as_array().ok_or(ServerError::invalid("it sent no messages"))?;
    let has_roles = messages.iter().any(|message| message["role"] != "user");
    let text = |message: &Value| {
        let content = &message["content"];
        let text = content["text"].as_str().or(content["resource"]["text"].as_str());
        let role = if message["role"] == "user" { "User: " } else { "Assistant: " };
        format!("{}{}\n", if has_roles { role } else { "" }, text.unwrap_or("(A part that is not text.)").trim_end())
    };
    Ok(messages.iter().map(text).collect::<Vec<_>>().join("\n").into_bytes())
}

/// Matches words to parameters. `name=value` goes to that parameter.
/// Other words go to the rest in order, and the last takes all that are left.
pub fn fill(parameters: &[Parameter], arguments: &Arguments) -> Result<BTreeMap<String, String>, ArgumentError> {
    let (mut filled, mut loose) = (BTreeMap::new(), Vec::new());
    for word in arguments.words_with_quoted_values() {
        match word.split_once('=').filter(|(name, _)| parameters.iter().any(|parameter| parameter.name == *name)) {
            Some((name, value)) => drop(filled.insert(name.to_owned(), value.to_owned())),
            None => loose.push(word),
        }
    }
    let open: Vec<&Parameter> = parameters.iter().filter(|parameter| !filled.contains_key(&parameter.name)).collect();
    if open.is_empty() && !loose.is_empty() && !parameters.is_empty() {
        return Err(ArgumentError::TooMany(loose.join(" ")));
    }
    for (position, parameter) in open.iter().enumerate().take(loose.len()) {
        let end = if position + 1 == open.len() { loose.len() } else { position + 1 };
        filled.insert(parameter.name.clone(), loose[position..end].join(" "));
    }
    let missing = open.iter().skip(loose.len()).filter(|parameter| parameter.required);
    let missing: Vec<String> = missing.map(|parameter| one_line(&parameter.name, 80)).collect();
    if missing.is_empty() { Ok(filled) } else { Err(ArgumentError::Missing(missing)) }
}

/// The parameters as a user would type them, such as `language=… [focus=…]`.
pub fn usage(parameters: &[Parameter]) -> String {
    let word = |Parameter { name, required }: &Parameter| {
        if *required { format!("{name}=…") } else { format!("[{name}=…]") }
    };
    one_line(&parameters.iter().map(word).collect::<Vec<_>>().join(" "), 200)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filled(line: &str) -> Result<String, ArgumentError> {
        let parameters = [("language", true), ("focus", false)];
        let parameters = parameters.map(|(name, required)| Parameter { name: name.to_owned(), required });
        fill(&parameters, &Arguments::Line(line.to_owned())).map(|filled| format!("{filled:?}"))
    }

    #[test]
    fn words_go_by_name_and_then_in_order() {
        let expected = Ok(r#"{"focus": "error handling", "language": "rust"}"#.to_owned());
        assert_eq!(filled("rust error handling"), expected);
        assert_eq!(filled(r#"focus="error handling" rust"#), expected);
    }

    #[test]
    fn a_missing_argument_is_named() {
        assert_eq!(filled("focus=speed"), Err(ArgumentError::Missing(vec!["language".to_owned()])));
    }
}
