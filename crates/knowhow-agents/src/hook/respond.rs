//! Decides what the hook prints and stores for an event.

use knowhow_base::files::FileSystem;
use knowhow_base::wording::one_line;
use knowhow_base::{encoding, path};
use knowhow_core::answer::LastMessage;
use knowhow_core::delivery::{Delivery, Loader};
use knowhow_core::engine::Engine;
use knowhow_core::library::{Library, Skill, SkillId};
use knowhow_core::load;
use knowhow_core::message::{Kept, Message, Occasion};
use knowhow_core::prompt::{Notice, NoticeKind};
use knowhow_core::usage::{self, Recording};
use knowhow_skill::address::Part;
use serde::Serialize;
use tsify::Tsify;
use xxhash_rust::xxh3::xxh3_64;

use super::conversation::Conversation;
use super::event::{HookEvent, Kind};
use super::harness::{Harness, Losses, Reply};
use super::record::{HookMemory, Record};
use super::tools::{self, ToolUse};
use super::watch::Watch;
use super::{adapters, host, parts};

const MAX_WARNING_CHARS: usize = 1000;
/// A message may hold any number of words that look like names.
const MAX_EXPANDED_NAMES: usize = 16;
const STILL_INDEXING: &str =
    "This message got no skills, because the library is still being indexed. That goes on in the background.";

/// All that the process must do for an event. It prints first, so that no record claims what the agent never got.
#[derive(Debug, Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct HookAnswer {
    /// What each of the agent's entries prints, the first entry's first. The rest print nothing.
    pub outputs: Vec<String>,
    /// The conversation's new record.
    #[tsify(type = "Uint8Array | undefined")]
    #[serde(with = "serde_bytes")]
    pub record: Option<Vec<u8>>,
    /// For the status bar and `knowhow why --last`, if the user sent a message.
    pub last_message: Option<LastMessage>,
    /// Why a message went without skills.
    pub failure: Option<String>,
    /// Lines for the log.
    pub log: Vec<String>,
    pub usage: Vec<Recording>,
}

/// The answer to an event that can add nothing, as most do. It holds only a record. `None` if it takes the library to tell.
pub fn answer_without_library(event: &HookEvent, memory: &HookMemory) -> Option<HookAnswer> {
    let Some(mut record) = Record::after(event, memory, adapters::harness(&event.details.harness)) else {
        return Some(HookAnswer::default());
    };
    let needs_library = needs_library(&event.details.kind, record.current());
    (!needs_library).then(|| HookAnswer { record: Some(record.encode()), ..HookAnswer::default() })
}

/// The answer to an event that cannot wait for the first index. The conversation's next event makes up for it.
pub fn answer_while_indexing(event: &HookEvent, memory: &HookMemory) -> HookAnswer {
    let harness = adapters::harness(&event.details.harness);
    let Some(mut record) = Record::after(event, memory, harness) else { return HookAnswer::default() };
    record.current().lacks_standing_skills = true;
    let mut answer = HookAnswer { record: Some(record.encode()), ..HookAnswer::default() };
    if event.is_message {
        let warning = format!("Knowhow: {STILL_INDEXING}");
        answer.outputs = vec![harness.output(&Reply { event: &event.details, text: "", warning: &warning })];
        answer.failure = Some(STILL_INDEXING.to_owned());
    }
    answer
}

/// Answers any event.
pub async fn answer(engine: &Engine, fs: &impl FileSystem, event: &HookEvent, memory: &HookMemory) -> HookAnswer {
    let harness = adapters::harness(&event.details.harness);
    let Some(mut record) = Record::after(event, memory, harness) else { return HookAnswer::default() };
    let mut responder = Responder {
        engine,
        fs,
        event,
        harness,
        entries: if record.is_limited_to_one_part { 1 } else { event.details.parts },
        is_subagent: event.parent.is_some() || record.is_in_subagent(),
        is_unreported: match harness.losses {
            // The editor's chat can edit and retry messages, and the Copilot runtime reports neither.
            Losses::Reported => event.window.is_some(),
            Losses::InTranscript => memory.transcript.is_none(),
            Losses::Unreported { .. } => true,
        },
        answer: HookAnswer::default(),
    };
    if needs_library(&event.details.kind, record.current()) {
        responder.respond(record.current()).await;
    }
    HookAnswer { record: Some(record.encode()), ..responder.answer }
}

fn needs_library(kind: &Kind, conversation: &Conversation) -> bool {
    match kind {
        Kind::Prompt(_) | Kind::Start | Kind::AfterCompaction => true,
        Kind::Tool(uses) => {
            let may_matter = |tool_use| conversation.watch.as_ref().is_none_or(|watch| watch.may_matter(tool_use));
            conversation.lacks_standing_skills || uses.iter().any(may_matter)
        }
        Kind::Compaction { .. } | Kind::Restart | Kind::SubagentAnnounced(_) | Kind::SubagentEnded(_) => false,
    }
}

/// Asks the engine about one event, and puts its answer in the harness's terms.
struct Responder<'a, F> {
    engine: &'a Engine,
    fs: &'a F,
    event: &'a HookEvent,
    harness: &'static Harness,
    entries: usize,
    is_subagent: bool,
    /// The harness can lose earlier text without a trace.
    is_unreported: bool,
    answer: HookAnswer,
}

impl<F: FileSystem> Responder<'_, F> {
    async fn respond(&mut self, conversation: &mut Conversation) {
        let (library, details) = (&self.engine.library, &self.event.details);
        let mut message = self.message(conversation);
        let is_message = message.occasion == Occasion::Prompt;
        let message_digest = is_message.then(|| self.digest(&message.text));
        if let Some(digest) = message_digest.filter(|_| self.is_unreported) {
            conversation.retention.guess_losses(&mut conversation.history, digest);
        }
        let expanded = self.expanded_skills();
        // What the model chooses for itself is what the task is about.
        for skill in self.skills_loaded_by_model().await {
            let uri = library[skill].uri(&library.workspace);
            conversation.history.record_loaded(library, &library[skill]);
            message.recent.offered.clear();
            if message.kept.iter().all(|kept| kept.uri != uri) {
                message.kept.insert(0, Kept { uri, ..Kept::default() });
            }
        }

        let max_chars = match details.kind {
            Kind::Tool(_) => self.harness.max_tool_chars,
            _ => self.harness.max_chars,
        };
        let delivery = Delivery {
            history: Some(&conversation.history),
            // Only the editor's chat has Knowhow's tools.
            loader: if self.event.window.is_some() { Loader::FileOrTool } else { Loader::File },
            expanded: &expanded,
            repeats_small_skills: self.is_unreported && conversation.history.turn > 0,
            is_crowded: conversation.retention.is_crowded(&conversation.history),
            ..host::delivery(self.harness, parts::capacity(max_chars, self.entries))
        };
        let answer = self.engine.answer(self.fs, &message, &delivery).await;
        self.answer.usage.extend(usage::of_delivery(library, &message, &answer, &expanded));

        let mut warning = String::new();
        if is_message {
            let last_message = answer.last_message();
            warning = self.new_warnings(&answer.prompt.notices, conversation);
            if !warning.is_empty() {
                // Unlike the prompt's own notices, these quote nothing of the message.
                let notices = last_message.notices.iter().filter(|notice| notice.kind != NoticeKind::Overflow);
                self.answer.log.extend(notices.map(|notice| notice.message.clone()));
            }
            self.answer.last_message = Some(last_message);
        }
        for (position, text) in parts::split(&answer.prompt.text, max_chars, self.entries).iter().enumerate() {
            let warning = if position == 0 { &warning } else { "" };
            self.answer.outputs.push(self.harness.output(&Reply { event: details, text, warning }));
        }

        conversation.retention.note_answer(&conversation.history, &answer.history, message_digest);
        conversation.kept = answer.prompt.keep.into_iter().map(Kept::without_arguments).collect();
        conversation.recent = answer.prompt.recent;
        conversation.history = answer.history;
        conversation.lacks_standing_skills = false;
        conversation.watch = Some(Watch::new(library, &conversation.history, &conversation.kept));
    }

    /// The event as the engine takes it.
    fn message(&self, conversation: &Conversation) -> Message {
        let details = &self.event.details;
        let open_files = self.event.window.iter().flat_map(|window| window.seen_from(details.directory.as_deref()).1);
        let mut message = Message {
            working_directory: details.directory.clone(),
            kept: conversation.kept.clone(),
            recent: conversation.recent.clone(),
            from_subagent: self.is_subagent,
            occasion: Occasion::FreshContext,
            ..Message::default()
        };
        match &details.kind {
            Kind::Prompt(prompt) => {
                message.text.clone_from(&prompt.text);
                message.files = prompt.attachments.iter().cloned().chain(open_files).collect();
                // A subagent's task, like an agent's notice, belongs to the present topic, whatever its words.
                if !self.is_subagent && !message.is_notice() {
                    message.occasion = Occasion::Prompt;
                }
            }
            Kind::Tool(uses) => {
                message.files = uses.iter().filter_map(ToolUse::path).map(str::to_owned).collect();
                let Conversation { history, kept, recent, .. } = conversation;
                // What is withdrawn in the middle of a task needs its new text at once.
                let has_outdated = !history.outdated(&self.engine.library, kept, &recent.stopped).is_empty();
                if !conversation.lacks_standing_skills && !has_outdated {
                    message.occasion = Occasion::FileUse;
                }
            }
            _ => message.files = open_files.collect(),
        }
        message
    }

    /// The skills that the agent adds to this message, because the user typed their names.
    fn expanded_skills(&self) -> Vec<SkillId> {
        let Kind::Prompt(prompt) = &self.event.details.kind else { return Vec::new() };
        prompt.expanded.iter().take(MAX_EXPANDED_NAMES).filter_map(|name| self.agents_own_skill(name)).collect()
    }

    /// The skills that this event's tools have loaded, each of which this counts as a use.
    async fn skills_loaded_by_model(&mut self) -> Vec<SkillId> {
        let Kind::Tool(uses) = &self.event.details.kind else { return Vec::new() };
        let library = &self.engine.library;
        let mut loaded = Vec::new();
        for tool_use in uses {
            let skill = match tool_use {
                ToolUse::Skill(name) => self.agents_own_skill(name),
                ToolUse::Read { path, lines } => self.skill_read_whole(path, *lines).await,
                ToolUse::LoadSkill(target) => match library.resolve(target) {
                    Ok((skill, Part::Body | Part::SkillFile)) => Some(skill),
                    _ => None,
                },
                ToolUse::Edit { .. } => None,
            };
            let Some(skill) = skill else { continue };
            // Knowhow's own tool has counted its use.
            if !matches!(tool_use, ToolUse::LoadSkill(_)) {
                self.answer.usage.extend(usage::of_load(library, &library[skill]));
            }
            loaded.push(skill);
        }
        loaded
    }

    /// The skill that the agent knows by this name, which may be that of its folder.
    fn agents_own_skill(&self, name: &str) -> Option<SkillId> {
        let library = &self.engine.library;
        let by_folder = || {
            let has_folder = |skill: &Skill| skill.local().is_some_and(|local| local.found.default_name() == name);
            library.iter().find(|(_, skill)| has_folder(skill)).map(|(id, _)| id)
        };
        let skill = library.find(name).or_else(by_folder)?;
        library[skill].is_in_catalog_of(self.harness.agent, &library.workspace).then_some(skill)
    }

    /// The skill in `file`, if a read of so many `lines` has shown all of it.
    async fn skill_read_whole(&self, file: &str, lines: Option<usize>) -> Option<SkillId> {
        let library = &self.engine.library;
        let skill = skill_in(library, file)?;
        let bytes = load::read_skill_file(self.fs, &library[skill]).await.ok()?;
        let text = encoding::decode_lossy(&bytes);
        let is_whole = lines.is_none_or(|lines| text.trim_end().lines().count() <= lines);
        let is_shown = self.event.details.tool_output.as_ref().is_none_or(|output| tools::shows(output, &text));
        (is_whole && is_shown).then_some(skill)
    }

    /// The warnings that this conversation has not yet shown, as one line.
    fn new_warnings(&self, notices: &[Notice], conversation: &mut Conversation) -> String {
        let mut sentences = Vec::new();
        for notice in notices {
            let is_news = match notice.kind {
                NoticeKind::Unmet => true,
                NoticeKind::Warning => conversation.warnings_shown.insert(self.digest(&notice.message)),
                NoticeKind::Overflow => false,
            };
            if is_news {
                sentences.push(notice.message.as_str());
            }
        }
        if sentences.is_empty() {
            return String::new();
        }
        format!("Knowhow: {}", one_line(&sentences.join(" "), MAX_WARNING_CHARS))
    }

    /// A digest that can be stored, and that differs from one conversation to the next.
    fn digest(&self, text: &str) -> u32 {
        xxh3_64([self.event.conversation.as_deref().unwrap_or(""), text].concat().as_bytes()) as u32
    }
}

/// The skill whose file, or a copy of whose file, is at this path.
fn skill_in(library: &Library, file: &str) -> Option<SkillId> {
    let is_file = |location: &str| path::relative(location, file) == Some("");
    let is_there = |skill: &Skill| skill.files().any(|(found, _)| is_file(&found.location) || is_file(found.real()));
    library.iter().find(|(_, skill)| is_there(skill)).map(|(id, _)| id)
}
