//! The entries that `setup` writes, and how to tell them from the user's own.

use jsonc_parser::cst::{CstArray, CstInputValue, CstObject};
use knowhow_base::path;

use super::command::{LAUNCHER_FOLDER, Program};
use crate::hook::host::{Command, Host, Registration};

/// The fields that hold an entry's command, and those that hold another for Windows.
const COMMAND_KEYS: [&str; 2] = ["command", "bash"];
const WINDOWS_KEYS: [&str; 2] = ["powershell", "commandWindows"];

/// A command hook in an agent's settings, whoever wrote it.
pub struct Entry {
    pub object: CstObject,
    /// Most agents put their entries in groups, each with `hooks` of its own.
    pub group: Option<CstObject>,
    pub matcher: Option<String>,
    pub command: String,
}

impl Entry {
    /// The entries in the list of one event.
    pub fn all_in(list: &CstArray) -> Vec<Self> {
        let mut entries = Vec::new();
        for object in objects_in(list) {
            match object.array_value("hooks") {
                Some(members) => entries.extend(objects_in(&members).filter_map(|it| Self::read(it, Some(&object)))),
                None => entries.extend(Self::read(object, None)),
            }
        }
        entries
    }

    fn read(object: CstObject, group: Option<&CstObject>) -> Option<Self> {
        let command = text_of(&object, &COMMAND_KEYS)?;
        let matcher = text_of(group.unwrap_or(&object), &["matcher"]);
        Some(Self { object, group: group.cloned(), matcher, command })
    }

    pub fn names_launcher(&self) -> bool {
        self.command.contains(&format!("{LAUNCHER_FOLDER}/hook."))
    }

    /// Whether it runs the hook and nothing else, spelled as `setup` spells it for a project or for some user.
    pub fn is_own(&self, host: &Host, is_project: bool) -> bool {
        let Some((program, arguments)) = Program::parse(&self.command) else { return false };
        let (name, part) = arguments.split_once(" --part ").unwrap_or((arguments, ""));
        name == host.id
            && part.chars().all(|c| c.is_ascii_digit() || c == '/')
            && (program == Program::OnPath) == is_project
            && text_of(&self.object, &WINDOWS_KEYS).is_none_or(|command| command == program.powershell(arguments))
    }
}

/// What goes in the list of an event, and the commands in that.
pub fn new(host: &Host, registration: &Registration, program: &Program) -> (CstInputValue, Vec<String>) {
    let is_for_windows = matches!(program, Program::Launchers(folder) if path::is_windows(folder));
    let mut entries = Vec::new();
    for part in 1..=registration.parts {
        let arguments = match registration.parts {
            1 => host.id.to_owned(),
            parts => format!("{} --part {part}/{parts}", host.id),
        };
        let (posix, powershell) = (program.posix(&arguments), program.powershell(&arguments));
        entries.push((host.settings.entry)(&Command {
            posix,
            powershell,
            is_for_windows,
            adds_text: registration.adds_text,
        }));
    }
    let command = |field: &(&str, CstInputValue)| match field {
        (key, CstInputValue::String(command)) if COMMAND_KEYS.contains(key) => Some(command.clone()),
        _ => None,
    };
    let commands = entries.iter().flatten().filter_map(command).collect();

    let mut fields: Vec<_> = registration.matcher.map(|matcher| ("matcher", matcher.into())).into_iter().collect();
    if host.settings.is_grouped {
        fields.push(("hooks", CstInputValue::Array(entries.into_iter().map(object).collect())));
    } else {
        fields.extend(entries.into_iter().flatten());
    }
    (object(fields), commands)
}

fn object(fields: Vec<(&str, CstInputValue)>) -> CstInputValue {
    CstInputValue::Object(fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
}

fn objects_in(list: &CstArray) -> impl Iterator<Item = CstObject> {
    list.elements().into_iter().filter_map(|element| element.as_object())
}

fn text_of(object: &CstObject, keys: &[&str]) -> Option<String> {
    keys.iter().find_map(|key| object.get(key)?.value()?.as_string_lit()?.decoded_value().ok())
}
