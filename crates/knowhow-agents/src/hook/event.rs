//! What a host writes to the hook, in any of its spellings.

use knowhow_base::problem::Refusal;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tsify::Tsify;
use xxhash_rust::xxh3::xxh3_128;

use super::{EditorWindow, Harness, HookHost};

/// One run of the hook, as the process finds it.
#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct HookCall {
    pub host: HookHost,
    pub input: String,
    /// The Copilot runtime's variable is set. It may only be inherited, by an editor that was started from there.
    pub copilot_variable: bool,
    /// The record of the editor window that started the process, if one did.
    pub own_window: Option<String>,
    /// The records of all open windows.
    pub windows: Vec<String>,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum HookEvent {
    /// `conversation` names its record, and is safe as a file name.
    Prompt {
        conversation: Option<String>,
        prompt: Box<HookPrompt>,
    },
    Compaction {
        conversation: String,
    },
    Ignored,
}

#[derive(Debug, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct HookPrompt {
    pub host: HookHost,
    pub harness: Harness,
    pub text: String,
    /// The user message as the host would send it.
    pub transformed: Option<String>,
    pub directory: Option<String>,
    pub window: Option<EditorWindow>,
    pub from_subagent: bool,
    /// The editor's status bar tells what became of it, as it does of the messages that its user types.
    pub is_shown: bool,
    /// The same for every hook that is called for one message.
    pub turn: Option<String>,
}

struct Input(Map<String, Value>);

impl HookEvent {
    pub fn read(call: &HookCall) -> Result<Self, Refusal> {
        let input = Input::parse(&call.input)?;
        let agent = input.text(&["agent_id", "agentId"]);
        let session = input.text(&["session_id", "sessionId"]).filter(|id| !id.is_empty());
        let conversation = session.map(|session| digest(&[session, agent.unwrap_or_default()]));
        if input.is_compaction() {
            return Ok(conversation.map_or(Self::Ignored, |conversation| Self::Compaction { conversation }));
        }
        let Some(harness) = input.harness(call) else { return Ok(Self::Ignored) };
        let text = input.text(&["prompt"]).ok_or_else(|| Refusal("The hook's input has no prompt.".to_owned()))?;
        let directory = input.text(&["cwd"]).filter(|directory| !directory.is_empty());
        let window = match harness {
            Harness::Claude => None,
            _ => EditorWindow::of_call(call.own_window.as_deref(), &call.windows, directory),
        };
        if window.as_ref().is_some_and(|window| !window.plain_chat || !window.trusted) {
            return Ok(Self::Ignored);
        }
        let prompt = HookPrompt {
            host: call.host,
            harness,
            text: text.to_owned(),
            transformed: input.text(&["transformedPrompt"]).map(str::to_owned),
            directory: directory.map(str::to_owned),
            window,
            from_subagent: agent.is_some(),
            is_shown: harness != Harness::Claude && agent.is_none(),
            turn: input.0.get("timestamp").map(|time| digest(&[&time.to_string(), session.unwrap_or_default(), text])),
        };
        Ok(Self::Prompt { conversation, prompt: Box::new(prompt) })
    }
}

impl Input {
    /// The refusal is logged, so it quotes nothing.
    fn parse(input: &str) -> Result<Self, Refusal> {
        serde_json::from_str(input.trim_start_matches('\u{feff}'))
            .map(Self)
            .map_err(|_| Refusal(format!("The hook's input ({} bytes) is not a JSON object.", input.len())))
    }

    fn text(&self, spellings: &[&str]) -> Option<&str> {
        spellings.iter().find_map(|key| self.0.get(*key)?.as_str())
    }

    fn event(&self) -> Option<&str> {
        self.text(&["hook_event_name"])
    }

    fn is_compaction(&self) -> bool {
        match self.event() {
            Some("SessionStart") => matches!(self.text(&["source"]), Some("compact" | "clear")),
            Some(event) => event == "PreCompact",
            None => self.0.contains_key("trigger"),
        }
    }

    /// `None` for an event that must go unanswered.
    fn harness(&self, call: &HookCall) -> Option<Harness> {
        let has = |key: &str| self.0.contains_key(key);
        // The editor also runs the hooks in Claude Code's settings. Unlike Claude Code, it gives the time.
        let is_editor = call.own_window.is_some() && has("transcript_path") && has("timestamp");
        match (self.event(), call.host) {
            (None, HookHost::Copilot) => Some(Harness::CopilotRuntime),
            (Some(event), _) if event != "UserPromptSubmit" => None,
            _ if is_editor => Some(Harness::Local),
            // The runtime asks again with `userPromptTransformed`, where its own context cannot replace ours.
            _ if call.copilot_variable && (call.host == HookHost::Copilot || has("timestamp")) => None,
            (_, HookHost::Copilot) => Some(Harness::Local),
            (_, HookHost::Claude) => Some(Harness::Claude),
        }
    }
}

fn digest(parts: &[&str]) -> String {
    format!("{:032x}", xxh3_128(parts.join("\0").as_bytes()))
}
