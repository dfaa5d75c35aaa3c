//! Adds the hook to an agent's settings, or removes it. Every other byte of the user's file stays as it is.

use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstObjectProp};
use knowhow_base::path;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::command::Program;
use super::entry::{self, Entry};
use super::error::SetupError;
use super::settings::Settings;
use crate::hook::adapters;
use crate::hook::host::{Host, Syntax};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// What `setup` was asked to do.
#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SetupRequest {
    pub host: String,
    /// To remove the hook, and not to add it.
    pub removes: bool,
    /// The file is a project's, so its entries must work for anyone who has `knowhow` on the PATH.
    pub is_project: bool,
    /// The folder of the launchers, which a user's own entries name.
    pub launchers: String,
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

/// Works out the edit. `file` is empty if there is none yet.
pub fn edit(file: &[u8], request: &SetupRequest) -> Result<SetupEdit, SetupError> {
    let host = adapters::host(&request.host)?;
    let whole = str::from_utf8(file).map_err(|_| SetupError::NotUtf8)?;
    let text = whole.strip_prefix(BYTE_ORDER_MARK).unwrap_or(whole);
    let mut settings = Settings::parse(text, Syntax::CommentsAndTrailingCommas)?;
    refuse_repeated_key(&settings.top, "hooks")?;
    let mut edit = if request.removes {
        remove(&settings.top, event_lists(&settings.top, host), host, request)
    } else {
        if let Err(SetupError::InvalidJson { line, cause }) = Settings::parse(text, host.settings.syntax) {
            return Err(SetupError::TooLax { agent: host.name, line, cause });
        }
        add(&mut settings, host, request)?
    };
    let edited = settings.text();
    let is_bare = edited.split_whitespace().collect::<String>() == r#"{"version":1}"#;
    let mark = &whole[..whole.len() - text.len()];
    edit.text = [mark, &edited].concat();
    edit.obsolete = is_bare && host.settings.is_own_file;
    edit.custom_events = custom_events(&settings.top, host);
    Ok(edit)
}

fn refuse_repeated_key(object: &CstObject, key: &str) -> Result<(), SetupError> {
    if object.properties().iter().filter(|property| property.decoded_name().as_deref() == Some(key)).count() > 1 {
        return Err(SetupError::RepeatedKey(key.to_owned()));
    }
    Ok(())
}

fn add(settings: &mut Settings, host: &Host, request: &SetupRequest) -> Result<SetupEdit, SetupError> {
    let program =
        if request.is_project { Program::OnPath } else { Program::Launchers(path::normalize(&request.launchers)) };
    let mut edit = SetupEdit::default();
    // A note from before the hook was last removed says nothing about today's file.
    if event_lists(&settings.top, host).iter().any(|list| !own_entries(&list.entries, host, request).is_empty()) {
        edit.empty_before.clone_from(&request.empty_before);
    }

    if host.settings.has_version && settings.top.get("version").is_none() {
        settings.add_property(settings.top.clone(), "version", 1.into())?;
    }
    if settings.top.get("hooks").is_none() {
        settings.add_property(settings.top.clone(), "hooks", CstInputValue::Object(Vec::new()))?;
    } else if is_empty(&hooks_of(settings)?.children()) {
        edit.empty_before.push("hooks".to_owned());
    }

    for registration in host.settings.events {
        let (hooks, event) = (hooks_of(settings)?, registration.event);
        refuse_repeated_key(&hooks, event)?;
        if hooks.get(event).is_none() {
            settings.add_property(hooks, event, CstInputValue::Array(Vec::new()))?;
        } else if is_empty(&entries_of(settings, event)?.children()) {
            edit.empty_before.push(event.to_owned());
        }
        let entries = entries_of(settings, event)?;
        let (element, commands) = entry::new(host, registration, &program);
        let own = own_entries(&entries, host, request);
        let has_matcher = |own: &Entry| own.matcher.as_deref() == registration.matcher;
        if own.iter().map(|own| &own.command).eq(&commands) && own.iter().all(has_matcher) {
            continue;
        }
        edit.changes.extend(own.into_iter().map(|outdated| remove_entry(outdated, event)));
        settings.add_element(entries, element)?;
        edit.changes.extend(commands.into_iter().map(|command| SetupChange {
            added: true,
            event: event.to_owned(),
            command,
        }));
    }

    let mut retired = event_lists(&settings.top, host);
    retired.retain(|list| !is_registered(host, &list.event));
    edit.changes.extend(remove(&settings.top, retired, host, request).changes);
    Ok(edit)
}

fn hooks_of(settings: &Settings) -> Result<CstObject, SetupError> {
    settings.top.object_value("hooks").ok_or(SetupError::HooksNotAnObject)
}

fn entries_of(settings: &Settings, event: &str) -> Result<CstArray, SetupError> {
    hooks_of(settings)?.array_value(event).ok_or_else(|| SetupError::EventNotAList(event.to_owned()))
}

/// Removes Knowhow's entries, and the lists and objects that were made for them.
fn remove(settings: &CstObject, lists: Vec<EventList>, host: &Host, request: &SetupRequest) -> SetupEdit {
    let was_empty_before = |key: &str| request.empty_before.iter().any(|empty| empty == key);
    let mut changes = Vec::new();
    for EventList { event, property, entries } in lists {
        let own = own_entries(&entries, host, request);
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

fn remove_entry(Entry { object, group, command, .. }: Entry, event: &str) -> SetupChange {
    object.remove();
    if let Some(group) = group
        && group.array_value("hooks").is_some_and(|hooks| is_empty(&hooks.children()))
    {
        group.remove();
    }
    SetupChange { added: false, event: event.to_owned(), command }
}

fn custom_events(settings: &CstObject, host: &Host) -> Vec<String> {
    let is_custom = |entry: &Entry| entry.names_launcher() && !entry.is_own(host, false);
    let lists = event_lists(settings, host).into_iter();
    lists.filter(|list| Entry::all_in(&list.entries).iter().any(is_custom)).map(|list| list.event).collect()
}

/// The entries under one event.
struct EventList {
    event: String,
    property: CstObjectProp,
    entries: CstArray,
}

/// The lists of the events that Knowhow hooks, or once did. Whatever is under another event is the user's.
fn event_lists(settings: &CstObject, host: &Host) -> Vec<EventList> {
    let Some(hooks) = settings.object_value("hooks") else { return Vec::new() };
    let list = |property: CstObjectProp| {
        let event = property
            .decoded_name()
            .filter(|event| is_registered(host, event) || host.settings.retired_events.contains(&event.as_str()))?;
        Some(EventList { event, entries: property.array_value()?, property })
    };
    hooks.properties().into_iter().filter_map(list).collect()
}

fn is_registered(host: &Host, event: &str) -> bool {
    host.settings.events.iter().any(|registration| registration.event == event)
}

fn own_entries(entries: &CstArray, host: &Host, request: &SetupRequest) -> Vec<Entry> {
    Entry::all_in(entries).into_iter().filter(|entry| entry.is_own(host, request.is_project)).collect()
}

/// A comment is the user's, so it keeps its list or object.
fn is_empty(children: &[CstNode]) -> bool {
    children.iter().all(|child| child.is_token() || child.is_whitespace() || child.is_newline())
}
