//! Adds the hook to an agent's settings, or removes it. Every other byte of the user's file stays as it is.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use knowhow_base::lines::line_number;
use knowhow_base::path;
use knowhow_base::problem::Refusal;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::HookHost;

/// Longer than the hook gives itself, so that it can log why it gave up.
const TIMEOUT_SECONDS: u32 = 20;
/// How the launcher's path ends, by which Knowhow's entries are known.
const LAUNCHER: &str = "knowhow/hook/hook.sh";
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Anything laxer, and the hook would be added to a file that the agent cannot read.
const JSON_WITH_COMMENTS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

#[derive(Debug, Deserialize, Tsify)]
pub struct SetupRequest {
    pub host: HookHost,
    /// The folder of the launchers, or none to remove the hook.
    pub launchers: Option<String>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct SetupEdit {
    pub text: String,
    /// The file is Knowhow's own and nothing is left in it, so it can go.
    pub obsolete: bool,
    pub changes: Vec<SetupChange>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct SetupChange {
    pub added: bool,
    pub event: String,
    pub command: String,
}

/// `file` is empty if there is none yet.
pub fn edit(file: &[u8], request: &SetupRequest) -> Result<SetupEdit, Refusal> {
    let whole = str::from_utf8(file).map_err(|_| Refusal("It is not UTF-8 text.".to_owned()))?;
    let text = whole.strip_prefix(BYTE_ORDER_MARK).unwrap_or(whole);
    let root = CstRootNode::parse(text, &JSON_WITH_COMMENTS).map_err(|error| {
        Refusal(format!("It is not valid JSON on line {}: {}.", line_number(text, error.range().start), error.kind()))
    })?;
    let settings = root.object_value_or_create().ok_or_else(|| Refusal("It must hold one JSON object.".to_owned()))?;
    if settings.properties().iter().filter(|property| property.decoded_name().as_deref() == Some("hooks")).count() > 1 {
        return Err(Refusal("It has \"hooks\" twice, and the agent reads only the last. Merge them.".to_owned()));
    }
    let launchers = request.launchers.as_deref().map(path::normalize);
    let changes = match &launchers {
        Some(launchers) => add(&settings, request.host, launchers)?,
        None => remove(&settings, None),
    };
    let edited = root.to_string();
    let is_bare = edited.split_whitespace().collect::<String>() == r#"{"version":1}"#;
    let mark = &whole[..whole.len() - text.len()];
    Ok(SetupEdit { text: [mark, &edited].concat(), obsolete: is_bare && request.host == HookHost::Copilot, changes })
}

/// Whether a file of the agent's settings stops every hook.
pub fn disables_hooks(file: &[u8]) -> bool {
    let text = String::from_utf8_lossy(file);
    let root = CstRootNode::parse(text.trim_start_matches(BYTE_ORDER_MARK), &JSON_WITH_COMMENTS).ok();
    let flag = root.as_ref().and_then(|root| root.object_value()?.get("disableAllHooks")?.value()?.as_boolean_lit());
    flag.is_some_and(|flag| flag.value())
}

fn add(settings: &CstObject, host: HookHost, launchers: &str) -> Result<Vec<SetupChange>, Refusal> {
    let (name, events): (&str, &[&str]) = match host {
        HookHost::Copilot => ("copilot", &["userPromptTransformed", "UserPromptSubmit", "PreCompact"]),
        HookHost::Claude => ("claude", &["UserPromptSubmit", "PreCompact", "SessionStart"]),
    };
    // Some shells exit with 2 for a missing script, and that code blocks the user's message.
    let command = format!("sh '{}' {name} || true", path::join(launchers, "hook.sh").replace('\'', r"'\''"));
    if host == HookHost::Copilot && settings.get("version").is_none() {
        settings.append("version", 1.into());
    }
    let mut changes = remove(settings, Some(&command));
    let misshapen = |key: &str, shape: &str| Refusal(format!("Its \"{key}\" must be {shape}."));
    let hooks = settings.object_value_or_create("hooks").ok_or_else(|| misshapen("hooks", "an object"))?;
    for &event in events {
        let entries = hooks.array_value_or_create(event).ok_or_else(|| misshapen(event, "a list"))?;
        if own_entries(&entries).is_empty() {
            entries.append(entry(host, event, &command, launchers));
            changes.push(SetupChange { added: true, event: event.to_owned(), command: command.clone() });
        }
    }
    Ok(changes)
}

fn entry(host: HookHost, event: &str, command: &str, launchers: &str) -> CstInputValue {
    let object = |pairs: Vec<(&str, CstInputValue)>| {
        CstInputValue::Object(pairs.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
    };
    let (kind, timeout) = (("type", "command".into()), CstInputValue::Number(TIMEOUT_SECONDS.to_string()));
    match host {
        HookHost::Copilot => {
            // PowerShell also ends a string at a curly quote.
            let doubled = |c: char| std::iter::repeat_n(c, if "'‘’‚‛".contains(c) { 2 } else { 1 });
            let launcher: String = path::join(launchers, "hook.cmd").chars().flat_map(doubled).collect();
            let powershell = format!("& '{launcher}' copilot; exit 0");
            object(vec![kind, ("bash", command.into()), ("powershell", powershell.into()), ("timeoutSec", timeout)])
        }
        HookHost::Claude => {
            let hook = object(vec![kind, ("command", command.into()), ("timeout", timeout)]);
            let matcher = (event == "SessionStart").then(|| ("matcher", "compact|clear".into()));
            object(matcher.into_iter().chain([("hooks", CstInputValue::Array(vec![hook]))]).collect())
        }
    }
}

/// Removes Knowhow's entries but for those that run `keep`, and the lists and objects that this leaves empty.
fn remove(settings: &CstObject, keep: Option<&str>) -> Vec<SetupChange> {
    let mut changes = Vec::new();
    let Some(hooks) = settings.object_value("hooks") else { return changes };
    for property in hooks.properties() {
        let (Some(event), Some(entries)) = (property.decoded_name(), property.array_value()) else { continue };
        let before = changes.len();
        for own in own_entries(&entries).into_iter().filter(|own| keep != Some(&own.command)) {
            own.entry.remove();
            let is_emptied =
                |group: &CstObject| group.array_value("hooks").is_some_and(|hooks| is_empty(&hooks.children()));
            own.group.filter(is_emptied).into_iter().for_each(CstObject::remove);
            changes.push(SetupChange { added: false, event: event.clone(), command: own.command });
        }
        if changes.len() > before && is_empty(&entries.children()) {
            property.remove();
        }
    }
    if let Some(property) = settings.get("hooks").filter(|_| !changes.is_empty() && is_empty(&hooks.children())) {
        property.remove();
    }
    changes
}

struct Own {
    entry: CstNode,
    /// Claude Code puts its entries in groups, each with `hooks` of its own.
    group: Option<CstObject>,
    command: String,
}

fn own_entries(entries: &CstArray) -> Vec<Own> {
    let own = |entry: CstNode, group: Option<CstObject>| {
        let object = entry.as_object()?;
        let command = object.get("command").or_else(|| object.get("bash"))?.value()?.as_string_lit()?;
        let command = command.decoded_value().ok().filter(|command| command.contains(LAUNCHER))?;
        Some(Own { entry, group, command })
    };
    let members = |node: CstNode| match node.as_object().and_then(|group| group.array_value("hooks")) {
        Some(hooks) => hooks.elements().into_iter().map(|entry| own(entry, node.as_object())).collect(),
        None => vec![own(node, None)],
    };
    entries.elements().into_iter().flat_map(members).flatten().collect()
}

/// A comment is the user's, so it keeps its list or object.
fn is_empty(children: &[CstNode]) -> bool {
    children.iter().all(|child| child.is_token() || child.is_whitespace() || child.is_newline())
}
