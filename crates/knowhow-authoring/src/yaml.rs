//! Writes text as a YAML value.

/// The text as a YAML string on one line, in whichever quotes need no escapes.
pub fn quoted(value: &str) -> String {
    if value.contains(['"', '\\']) && !value.contains(|c: char| c == '\'' || c.is_control()) {
        format!("'{value}'")
    } else {
        serde_json::Value::from(value).to_string()
    }
}

/// The text as YAML that every reader takes for that text, in quotes only if it needs them.
pub fn scalar(value: &str) -> String {
    let is_plain = value.starts_with(char::is_alphabetic)
        && value.chars().all(|c| c.is_alphanumeric() || " -_.,;'()/?!".contains(c))
        && !["true", "false", "yes", "no", "on", "off", "y", "n", "null"].contains(&value.to_lowercase().as_str());
    if is_plain { value.to_owned() } else { quoted(value) }
}
