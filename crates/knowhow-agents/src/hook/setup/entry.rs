//! The entries that `setup` writes, and how to tell them from the user's own.

use jsonc_parser::cst::{CstArray, CstInputValue, CstObject};
use knowhow_base::path;

use super::HookHost;

/// Longer than the hook gives itself, so that it can log why it gave up.
const TIMEOUT_SECONDS: u32 = 20;
/// How the launcher's path ends, wherever the user's configuration folder is.
const LAUNCHER: &str = "knowhow/hook/hook.sh";
/// Some shells exit with 2 for a missing script, and that code blocks the user's message.
const IGNORE_FAILURE: &str = " || true";
/// An apostrophe inside the single quotes of a POSIX shell.
const QUOTED_APOSTROPHE: &str = r"'\''";

/// A command hook in an agent's settings, whoever wrote it.
pub struct Entry {
    pub object: CstObject,
    /// Claude Code puts its entries in groups, each with `hooks` of its own.
    pub group: Option<CstObject>,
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
        let command = text_of(&object, "command").or_else(|| text_of(&object, "bash"))?;
        Some(Self { object, group: group.cloned(), command })
    }

    pub fn names_launcher(&self) -> bool {
        self.command.contains(LAUNCHER)
    }

    /// Whether it runs the launcher and nothing else, spelled as `setup` spells it for some configuration folder.
    pub fn is_own(&self, host: HookHost) -> bool {
        let Some(launchers) = launchers_in(&self.command, host) else { return false };
        text_of(&self.object, "powershell").is_none_or(|command| command == powershell_command(&launchers))
    }
}

/// The events on which the hook runs.
pub fn events(host: HookHost) -> &'static [&'static str] {
    match host {
        HookHost::Copilot => &["userPromptTransformed", "UserPromptSubmit", "PreCompact"],
        HookHost::Claude => &["UserPromptSubmit", "PreCompact", "SessionStart"],
    }
}

/// What goes in the list of `event`. `launchers` is the folder of the launchers.
pub fn new(host: HookHost, event: &str, launchers: &str) -> CstInputValue {
    let object = |pairs: Vec<(&str, CstInputValue)>| {
        CstInputValue::Object(pairs.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
    };
    let kind = ("type", "command".into());
    let command = shell_command(host, launchers).into();
    let timeout = CstInputValue::Number(TIMEOUT_SECONDS.to_string());
    match host {
        HookHost::Copilot => {
            let powershell = powershell_command(launchers).into();
            object(vec![kind, ("bash", command), ("powershell", powershell), ("timeoutSec", timeout)])
        }
        HookHost::Claude => {
            let hook = object(vec![kind, ("command", command), ("timeout", timeout)]);
            let matcher = (event == "SessionStart").then(|| ("matcher", "compact|clear".into()));
            object(matcher.into_iter().chain([("hooks", CstInputValue::Array(vec![hook]))]).collect())
        }
    }
}

pub fn shell_command(host: HookHost, launchers: &str) -> String {
    let launcher = path::join(launchers, "hook.sh").replace('\'', QUOTED_APOSTROPHE);
    format!("sh '{launcher}' {}{IGNORE_FAILURE}", name(host))
}

/// The reverse of `shell_command`: the folder of the launchers, if `command` has that form.
fn launchers_in(command: &str, host: HookHost) -> Option<String> {
    let call = command.strip_suffix(IGNORE_FAILURE)?;
    let quoted = call.strip_prefix("sh '")?.strip_suffix(&format!("' {}", name(host)))?;
    // Any other apostrophe ends the path, so what follows it is something that the user added.
    if quoted.replace(QUOTED_APOSTROPHE, "").contains('\'') {
        return None;
    }
    let launcher = quoted.replace(QUOTED_APOSTROPHE, "'");
    let above = launcher.strip_suffix(LAUNCHER)?;
    if !above.is_empty() && !above.ends_with('/') {
        return None;
    }
    launcher.strip_suffix("/hook.sh").map(str::to_owned)
}

fn powershell_command(launchers: &str) -> String {
    // PowerShell also ends a string at a curly quote.
    let doubled = |c: char| std::iter::repeat_n(c, if "'‘’‚‛".contains(c) { 2 } else { 1 });
    let launcher: String = path::join(launchers, "hook.cmd").chars().flat_map(doubled).collect();
    format!("& '{launcher}' copilot; exit 0")
}

fn name(host: HookHost) -> &'static str {
    match host {
        HookHost::Copilot => "copilot",
        HookHost::Claude => "claude",
    }
}

fn objects_in(list: &CstArray) -> impl Iterator<Item = CstObject> {
    list.elements().into_iter().filter_map(|element| element.as_object())
}

fn text_of(object: &CstObject, key: &str) -> Option<String> {
    object.get(key)?.value()?.as_string_lit()?.decoded_value().ok()
}
