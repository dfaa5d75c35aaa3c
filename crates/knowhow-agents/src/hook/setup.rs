//! Adds the hook to an agent's settings, or removes it. Every other byte of the user's file stays as it is.

mod entry;
mod settings;

use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstObjectProp};
use knowhow_base::path;
use knowhow_base::problem::Refusal;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use self::entry::Entry;
use self::settings::Settings;
use super::HookHost;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// What `setup` was asked to do.
#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SetupRequest {
    pub host: HookHost,
    /// The folder of the launchers, or none to remove the hook.
    pub launchers: Option<String>,
    /// What the last edit that added the hook to this file gave as its `empty_before`.
    pub empty_before: Vec<String>,
}

/// The new text of an agent's settings, and what changed in it.
#[derive(Debug, Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SetupEdit {
    pub text: String,
    /// The file is Knowhow's own and nothing is left in it, so it can go.
    pub obsolete: bool,
    pub changes: Vec<SetupChange>,
    /// The keys (`hooks`, or an event) that the user had left empty before the hook went in. They stay when it goes.
    pub empty_before: Vec<String>,
    /// The events under which an entry that Knowhow did not write names its launcher.
    pub custom_events: Vec<String>,
}

/// An entry that was added or removed.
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
    let mut settings = Settings::parse(text)?;
    refuse_repeated_key(&settings.top, "hooks")?;
    let mut edit = match &request.launchers {
        Some(launchers) => add(&mut settings, request, &path::normalize(launchers))?,
        None => remove(&settings.top, request),
    };
    let edited = settings.text();
    let is_bare = edited.split_whitespace().collect::<String>() == r#"{"version":1}"#;
    let mark = &whole[..whole.len() - text.len()];
    edit.text = [mark, &edited].concat();
    edit.obsolete = is_bare && request.host == HookHost::Copilot;
    edit.custom_events = custom_events(&settings.top, request.host);
    Ok(edit)
}

/// Whether a file of the agent's settings stops every hook.
pub fn disables_hooks(file: &[u8]) -> bool {
    let text = String::from_utf8_lossy(file);
    let Ok(settings) = Settings::parse(text.trim_start_matches(BYTE_ORDER_MARK)) else { return false };
    let flag = settings.top.get("disableAllHooks").and_then(|property| property.value()?.as_boolean_lit());
    flag.is_some_and(|flag| flag.value())
}

fn refuse_repeated_key(object: &CstObject, key: &str) -> Result<(), Refusal> {
    if object.properties().iter().filter(|property| property.decoded_name().as_deref() == Some(key)).count() > 1 {
        return Err(Refusal(format!("It has \"{key}\" twice, and the agent reads only the last. Merge them.")));
    }
    Ok(())
}

fn add(settings: &mut Settings, request: &SetupRequest, launchers: &str) -> Result<SetupEdit, Refusal> {
    let host = request.host;
    let command = entry::shell_command(host, launchers);
    let mut edit = SetupEdit::default();
    // A note from before the hook was last removed says nothing about today's file.
    let has_hook = event_lists(&settings.top, host).iter().any(|list| !own_entries(&list.entries, host).is_empty());
    if has_hook {
        edit.empty_before.clone_from(&request.empty_before);
    }

    if host == HookHost::Copilot && settings.top.get("version").is_none() {
        settings.add_property(settings.top.clone(), "version", 1.into())?;
    }
    if settings.top.get("hooks").is_none() {
        settings.add_property(settings.top.clone(), "hooks", CstInputValue::Object(Vec::new()))?;
    } else if is_empty(&hooks_of(settings)?.children()) {
        edit.empty_before.push("hooks".to_owned());
    }

    for &event in entry::events(host) {
        let hooks = hooks_of(settings)?;
        refuse_repeated_key(&hooks, event)?;
        if hooks.get(event).is_none() {
            settings.add_property(hooks, event, CstInputValue::Array(Vec::new()))?;
        } else if is_empty(&entries_of(settings, event)?.children()) {
            edit.empty_before.push(event.to_owned());
        }
        let entries = entries_of(settings, event)?;
        for outdated in own_entries(&entries, host).into_iter().filter(|own| own.command != command) {
            edit.changes.push(remove_entry(outdated, event));
        }
        if own_entries(&entries, host).is_empty() {
            settings.add_element(entries, entry::new(host, event, launchers))?;
            edit.changes.push(SetupChange { added: true, event: event.to_owned(), command: command.clone() });
        }
    }
    Ok(edit)
}

fn hooks_of(settings: &Settings) -> Result<CstObject, Refusal> {
    settings.top.object_value("hooks").ok_or_else(|| Refusal("Its \"hooks\" must be an object.".to_owned()))
}

fn entries_of(settings: &Settings, event: &str) -> Result<CstArray, Refusal> {
    hooks_of(settings)?.array_value(event).ok_or_else(|| Refusal(format!("Its \"{event}\" must be a list.")))
}

/// Removes Knowhow's entries, and the lists and objects that were made for them.
fn remove(settings: &CstObject, request: &SetupRequest) -> SetupEdit {
    let was_empty_before = |key: &str| request.empty_before.iter().any(|empty| empty == key);
    let mut changes = Vec::new();
    for EventList { event, property, entries } in event_lists(settings, request.host) {
        let own = own_entries(&entries, request.host);
        if own.is_empty() {
            continue;
        }
        changes.extend(own.into_iter().map(|own| remove_entry(own, &event)));
        if is_empty(&entries.children()) && !was_empty_before(&event) {
            property.remove();
        }
    }
    let is_emptied =
        !changes.is_empty() && settings.object_value("hooks").is_some_and(|hooks| is_empty(&hooks.children()));
    if is_emptied
        && !was_empty_before("hooks")
        && let Some(hooks) = settings.get("hooks")
    {
        hooks.remove();
    }
    SetupEdit { changes, ..SetupEdit::default() }
}

fn remove_entry(Entry { object, group, command }: Entry, event: &str) -> SetupChange {
    object.remove();
    if let Some(group) = group
        && group.array_value("hooks").is_some_and(|hooks| is_empty(&hooks.children()))
    {
        group.remove();
    }
    SetupChange { added: false, event: event.to_owned(), command }
}

fn custom_events(settings: &CstObject, host: HookHost) -> Vec<String> {
    let is_custom = |entry: &Entry| entry.names_launcher() && !entry.is_own(host);
    let lists = event_lists(settings, host).into_iter();
    lists.filter(|list| Entry::all_in(&list.entries).iter().any(is_custom)).map(|list| list.event).collect()
}

/// The entries under one event.
struct EventList {
    event: String,
    property: CstObjectProp,
    entries: CstArray,
}

/// The lists of the events that Knowhow hooks. Whatever is under another event is the user's.
fn event_lists(settings: &CstObject, host: HookHost) -> Vec<EventList> {
    let Some(hooks) = settings.object_value("hooks") else { return Vec::new() };
    let list = |property: CstObjectProp| {
        let event = property.decoded_name().filter(|event| entry::events(host).contains(&event.as_str()))?;
        Some(EventList { event, entries: property.array_value()?, property })
    };
    hooks.properties().into_iter().filter_map(list).collect()
}

fn own_entries(entries: &CstArray, host: HookHost) -> Vec<Entry> {
    Entry::all_in(entries).into_iter().filter(|entry| entry.is_own(host)).collect()
}

/// A comment is the user's, so it keeps its list or object.
fn is_empty(children: &[CstNode]) -> bool {
    children.iter().all(|child| child.is_token() || child.is_whitespace() || child.is_newline())
}
