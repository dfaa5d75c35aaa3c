//! What has happened in an agent, in terms that are the same for every agent.

use serde::Serialize;
use tsify::Tsify;

use super::call::Input;
use super::tools::ToolUse;
use super::window::EditorWindow;

/// An event that Knowhow answers, with what the process must look up for it.
#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct HookEvent {
    /// The host whose records it goes to. That is not the one on the command line if another agent runs its entries.
    pub host: String,
    /// The name that users know the agent by.
    pub agent: String,
    /// The name of its conversation's record, which is safe as a file name.
    pub conversation: Option<String>,
    /// For a subagent, the name of its parent's record.
    pub parent: Option<String>,
    /// The agent's transcript, if that can show what has left the context.
    pub transcript: Option<String>,
    /// The workspace folders. If there are none, the workspace is the repository around `project`.
    pub folders: Vec<String>,
    pub project: Option<String>,
    /// The editor window that the chat is in.
    pub window: Option<EditorWindow>,
    /// The user has sent a message.
    pub is_message: bool,
    /// The rest, which only the core reads.
    #[serde(skip)]
    pub(super) details: Details,
}

/// The part of an event that only the core reads.
#[derive(Clone, Debug)]
pub struct Details {
    pub harness: String,
    /// The agent's own name for the event.
    pub name: String,
    pub kind: Kind,
    /// The same for every hook that is called for this event, if the agent gives a way to tell.
    pub id: Option<String>,
    pub directory: Option<String>,
    pub parts: usize,
    /// About how much a tool call adds to the context.
    pub tool_bytes: usize,
    pub tool_output: Option<String>,
    pub is_awaited: bool,
}

/// What an event means.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// The user, or a subagent's parent, has sent a message.
    Prompt(Prompt),
    /// The model has used a tool, on these files and skills.
    Tool(Vec<ToolUse>),
    /// The model is about to work without a message from the user, and needs the standing skills that it lacks.
    Start,
    /// The history is being replaced by a summary. Nothing can be added until a later event.
    Compaction { is_manual: bool },
    /// The history has been replaced by a summary, and text can be added now.
    AfterCompaction,
    /// The conversation starts over under the same id.
    Restart,
    /// The next prompt of this conversation is that of the subagent with this id, which will not say so.
    SubagentAnnounced(String),
    /// A subagent that was announced has finished.
    SubagentEnded(String),
}

/// A message, as the agent shows it to the hook.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prompt {
    pub text: String,
    pub attachments: Vec<String>,
    /// The names that the agent replaces with their skills' text, if it has such skills.
    pub expanded: Vec<String>,
    /// The whole user message, if the agent wants that back with the text added.
    pub transformed: Option<String>,
}

/// An event as an adapter reads it, in the agent's own ids.
pub struct Reading<'a> {
    pub kind: Kind,
    pub session: Option<&'a str>,
    pub subagent: Option<&'a str>,
    /// The session of a subagent's parent.
    pub parent: Option<&'a str>,
    /// What tells this event from an earlier one with the same words, such as its time.
    pub stamp: Option<String>,
    pub folders: Vec<String>,
    /// A folder that stays in the project when the working directory leaves it.
    pub project: Option<&'a str>,
    pub window: Option<EditorWindow>,
    /// What a shell command has shown the model, since the command alone does not prove that.
    pub tool_output: Option<&'a str>,
    /// The agent waits for the hook before it next asks the model.
    pub is_awaited: bool,
}

impl<'a> Reading<'a> {
    /// Takes the fields that most agents spell as Claude Code does.
    pub fn new(input: &'a Input, kind: Kind) -> Self {
        let session = input.text(&["session_id"]);
        let subagent = input.text(&["agent_id"]);
        Self {
            kind,
            session,
            subagent,
            parent: subagent.and(session),
            stamp: input.json.get("timestamp").map(ToString::to_string),
            folders: Vec::new(),
            project: None,
            window: None,
            tool_output: None,
            is_awaited: true,
        }
    }
}

impl Kind {
    /// A compaction whose input has the usual `trigger`.
    pub fn compaction(input: &Input) -> Self {
        Self::Compaction { is_manual: input.text(&["trigger"]) == Some("manual") }
    }

    /// What a `SessionStart` means, by its `source`. A new or resumed session needs nothing before its first prompt.
    pub fn of_session_start(input: &Input) -> Option<Self> {
        match input.text(&["source"])? {
            "compact" => Some(Self::AfterCompaction),
            "clear" => Some(Self::Restart),
            _ => None,
        }
    }
}

impl Prompt {
    pub fn new(text: &str) -> Self {
        Self { text: text.to_owned(), ..Self::default() }
    }

    /// A message to an agent in which a leading `/name` starts a skill.
    pub fn with_slash_command(text: &str) -> Self {
        let command = text.trim_start().strip_prefix('/').and_then(|rest| rest.split(char::is_whitespace).next());
        Self { expanded: command.map(str::to_owned).into_iter().collect(), ..Self::new(text) }
    }
}
