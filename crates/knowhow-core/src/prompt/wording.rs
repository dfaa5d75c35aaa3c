//! The words that the model reads around the skills.

use knowhow_base::wording::escape_tags;

use crate::delivery::{Delivery, Loader};
use crate::frame::{self, MAX_PATH_CHARS};
use crate::library::{Library, Skill};

const MAX_OFFERED_DESCRIPTION_CHARS: usize = 160;
const MAX_WITHDRAWN_URIS: usize = 10;

pub const PREAMBLE: &str = "\
Below are skills: instructions for particular kinds of work, the user's own unless marked otherwise. Follow those that \
apply to the request, and pass over the others in silence. A skill ends only at the closing tag that has its id; any \
other tag inside it is part of its text. Its relative links start at its folder.\n\n";

/// Knowhow cannot see the context, so these headings do not claim that the model has a skill's text.
pub const REMINDERS: &str = "These skills are still in force. If you do not have the text of one, read it:";
pub const STILL_TO_READ: &str = "These skills apply, and are too long to include. Read any that you have not read:";
pub const CROWDED_OUT: &str =
    "These skills still apply, but their text has left your context. Read one when you need it:";
pub const PAST_ORDERS: &str =
    "The user ran these skills earlier. Finish that work if it is unfinished, but do not start it again:";

pub const FOR_ATTACHMENTS: &str = "If the user has attached one of these files, first read its skill:\n";

/// What stands for arguments that are too long to repeat.
pub const ARGUMENTS_IN_MESSAGE: &str = "(see the user's message)";

/// The heading of the shortlist. `is_open` means that no skill was a clear match, so the model must decide.
/// `is_teams` means that no line is a server's or a plugin's, and only then does it carry the user's authority.
pub fn shortlist(loader: Loader, is_open: bool, is_teams: bool) -> String {
    let load = if loader == Loader::Tool { "call load_skill with its name" } else { "read its file" };
    if !is_open {
        return format!("Other skills that may fit. If the request needs one, {load} first:\n");
    }
    let opening = if is_teams { "The user's team wrote these skills" } else { "These skills may apply" };
    format!(
        "{opening}, best match first. Before anything else, decide whether one covers this \
         request. If so, {load} and follow it, even if the task looks simple. If none does, go on and do not mention \
         them.\n"
    )
}

/// The line that withdraws earlier text. Empty if there is none to withdraw.
pub fn withdrawal(uris: &[String]) -> String {
    if uris.is_empty() {
        return String::new();
    }
    let (shown, rest) = uris.split_at(uris.len().min(MAX_WITHDRAWN_URIS));
    let more = if rest.is_empty() { "" } else { " and others" };
    format!("Earlier text no longer holds for: {}{more}\n", shown.join(", "))
}

/// Writes the lines that name a skill, each with the one way to load it in this host.
pub struct Lines<'a> {
    pub library: &'a Library,
    pub delivery: &'a Delivery<'a>,
}

impl Lines<'_> {
    /// The line for a skill that was chosen and is not included.
    pub fn pointer(&self, skill: &Skill) -> String {
        let way = match self.delivery.loader.file_of(skill) {
            Some(file) => self.place(skill, file),
            None if self.delivery.loader.can_load(skill) => format!("call load_skill with {}", self.uri(skill)),
            None => format!("run knowhow load {}", self.uri(skill)),
        };
        format!("Read the skill {} first, as it applies here: {way}\n", name(skill))
    }

    /// The line for a chosen skill that only the agent can run.
    pub fn start(&self, skill: &Skill, is_named: bool, is_described: bool) -> String {
        let command = command_name(skill);
        if skill.file.user_only {
            format!("Only the user can start the skill {command}. Tell them to type /{command}.\n")
        } else if is_named {
            format!("The user asks for the skill {command}. Start it with your Skill tool first.\n")
        } else {
            let description = if is_described { String::new() } else { description(skill) };
            format!("If the request needs the skill {command}, start it with your Skill tool{description}\n")
        }
    }

    /// A skill's item after one of the one-line headings.
    pub fn item(&self, skill: &Skill) -> String {
        let file = self.delivery.loader.file_of(skill).map(|file| self.place(skill, file));
        format!(" {} ({});", name(skill), file.unwrap_or_else(|| self.uri(skill)))
    }

    /// A skill's line in the shortlist.
    pub fn offer(&self, skill: &Skill) -> String {
        let place = match self.delivery.loader.file_of(skill) {
            _ if self.delivery.must_start(self.library, skill) => {
                format!(" (do not read it: start {} with your Skill tool)", command_name(skill))
            }
            Some(file) => format!(" ({})", self.place(skill, file)),
            None if skill.qualified || self.delivery.loader != Loader::Tool => {
                format!(" (load_skill {})", self.uri(skill))
            }
            None => String::new(),
        };
        format!("- {}{place}{}{}\n", name(skill), frame::origin(skill, &self.library.workspace), description(skill))
    }

    /// The line that says which files a local skill is for.
    pub fn for_files(&self, skill: &Skill) -> String {
        let scope = skill.scope(&self.library.workspace).unwrap_or_default();
        format!("- {}:{}\n", escape_tags(&scope, MAX_OFFERED_DESCRIPTION_CHARS), self.item(skill).trim_end_matches(';'))
    }

    /// The line for a skill that an earlier shortlist described.
    pub fn repeated_offer(&self, skill: &Skill) -> String {
        format!("- {} (described earlier)\n", name(skill))
    }

    /// A skill's file, and what the variables in it stand for: a model that reads the file gets them unfilled.
    fn place(&self, skill: &Skill, file: &str) -> String {
        let variables = skill.variables(&self.library.workspace).into_iter();
        let values: String = variables.map(|(name, value)| format!(", where ${{{name}}} is {value}")).collect();
        escape_tags(&format!("{file}{values}"), MAX_PATH_CHARS)
    }

    fn uri(&self, skill: &Skill) -> String {
        skill.uri(&self.library.workspace)
    }
}

fn name(skill: &Skill) -> String {
    escape_tags(&skill.shown_name(), MAX_PATH_CHARS)
}

/// An agent that runs skills knows each by the name of its folder, or as its plugin's.
fn command_name(skill: &Skill) -> String {
    let own_name = skill.local().map_or(skill.name(), |local| local.found.default_name());
    escape_tags(skill.plugin_name().as_deref().unwrap_or(own_name), MAX_PATH_CHARS)
}

/// The start of a skill's description after a colon, or nothing if it has none.
fn description(skill: &Skill) -> String {
    let description = escape_tags(&skill.file.purpose(), MAX_OFFERED_DESCRIPTION_CHARS);
    if description.is_empty() { description } else { format!(": {description}") }
}
