//! Each agent's events, from its input to what the hook prints.

use std::collections::BTreeMap;

use knowhow_agents::hook::setup::{self, SetupRequest};
use knowhow_agents::hook::{self, HOSTS, HookAnswer, HookCall, HookEvent, HookMemory, TranscriptTail};
use pollster::block_on;
use serde_json::{Value, json};

use crate::project::Project;

const STYLE: &str = "Body of .claude/skills/style.";
const SQL: &str = "Body of .claude/skills/sql.";
const BIG: &str = "Body of .claude/skills/big.";
const ZOO: &str = "Body of /home/.agents/skills/zoo.";
const WINDOW: &str = r#"{"folders": ["/repo"], "files": [], "trusted": true, "plainChat": true}"#;

/// For each harness: its name, the host that it is called as, and one conversation's inputs.
const FIXTURES: [(&str, &str, &str); 6] = [
    ("claude", "claude", include_str!("hook_events/claude.jsonl")),
    ("codex", "codex", include_str!("hook_events/codex.jsonl")),
    ("copilot", "copilot", include_str!("hook_events/copilot.jsonl")),
    ("cursor", "cursor", include_str!("hook_events/cursor.jsonl")),
    ("gemini", "gemini", include_str!("hook_events/gemini.jsonl")),
    ("vscode", "copilot", include_str!("hook_events/vscode.jsonl")),
];

/// An agent that calls the hook, with the records that the process would keep.
struct Agent {
    project: Project,
    harness: &'static str,
    call: HookCall,
    records: BTreeMap<String, Vec<u8>>,
    /// What the transcript has gained since the last event.
    transcript: String,
    clock: u32,
    /// How many events have needed the library.
    library_uses: usize,
    last: HookAnswer,
}

impl Agent {
    fn new(harness: &'static str) -> Self {
        let mut project = Project::new();
        project.skill(".claude/skills/style", "description: House style", 0);
        project.skill(".claude/skills/sql", "description: SQL rules\npaths: '**/*.sql'", 0);
        project.skill("/home/.agents/skills/zoo", "description: Feed the quokka", 0);
        let environment = match harness {
            "copilot" => [("COPILOT_CLI".to_owned(), "1".to_owned())].into(),
            "vscode" => [("KNOWHOW_WINDOW".to_owned(), WINDOW.to_owned())].into(),
            _ => BTreeMap::new(),
        };
        let host = if harness == "vscode" { "copilot" } else { harness };
        let call = HookCall { host: host.to_owned(), parts: 1, environment, ..HookCall::default() };
        let (records, transcript, last) = Default::default();
        Self { project, harness, call, records, transcript, clock: 0, library_uses: 0, last }
    }

    /// With a pinned skill that is too large to repeat on a mere doubt.
    fn with_big_skill(harness: &'static str) -> Self {
        let mut agent = Self::new(harness);
        agent.project.skill(".claude/skills/big", "description: Handbook\nalwaysApply: true", 2200);
        agent
    }

    fn read(&mut self, input: &Value) -> Option<HookEvent> {
        self.call.input = input.to_string();
        hook::read_event(&self.call).expect("the input is valid")
    }

    /// All that the hook's entries print for an input.
    fn run(&mut self, input: &Value) -> String {
        let Some(event) = self.read(input) else { return String::new() };
        let stored = |name: &Option<String>| self.records.get(name.as_ref()?).cloned();
        let text = std::mem::take(&mut self.transcript);
        let memory = HookMemory {
            record: stored(&event.conversation),
            parent_record: stored(&event.parent),
            transcript: Some(TranscriptTail { bytes: text.len(), text, has_shrunk: false }),
            ..HookMemory::default()
        };
        self.last = hook::answer_without_library(&event, &memory).unwrap_or_else(|| {
            self.library_uses += 1;
            self.project.refresh();
            block_on(hook::answer(&self.project.engine, &self.project.fs, &event, &memory))
        });
        self.records.extend(event.conversation.zip(self.last.record.clone()));
        self.last.outputs.concat()
    }

    /// An event with the fields that every event of this harness has.
    fn event(&mut self, name: &str, mut fields: Value) -> String {
        self.clock += 1;
        let common = match self.harness {
            "copilot" => json!({ "sessionId": "s", "timestamp": self.clock }),
            "cursor" => {
                json!({ "hook_event_name": name, "conversation_id": "s", "generation_id": self.clock.to_string() })
            }
            "vscode" | "gemini" => json!({ "hook_event_name": name, "session_id": "s", "timestamp": self.clock }),
            _ => json!({ "hook_event_name": name, "session_id": "s" }),
        };
        (fields["cwd"], fields["transcript_path"]) = ("/repo".into(), "/t.jsonl".into());
        for (key, value) in common.as_object().into_iter().flatten() {
            fields[key] = value.clone();
        }
        self.run(&fields)
    }

    fn say(&mut self, prompt: &str) -> String {
        let name = match self.harness {
            "gemini" => "BeforeAgent",
            "cursor" => "beforeSubmitPrompt",
            _ => "UserPromptSubmit",
        };
        self.event(name, json!({ "prompt": prompt }))
    }

    fn tool(&mut self, name: &str, input: Value) -> String {
        self.event("PostToolUse", json!({ "tool_name": name, "tool_input": input }))
    }

    fn compact(&mut self, trigger: &str) {
        assert_eq!(self.event("PreCompact", json!({ "trigger": trigger })), "");
    }

    fn write_transcript(&mut self, entries: &[Value]) {
        self.transcript.extend(entries.iter().map(|entry| format!("{entry}\n")));
    }

    /// The numbers of the messages, of `count` that differ, which get `body`.
    fn messages_with(&mut self, body: &str, count: usize) -> Vec<usize> {
        (1..=count).filter(|number| self.say(&format!("step {number}")).contains(body)).collect()
    }
}

#[test]
fn each_event_has_this_output() {
    for (harness, _, fixture) in FIXTURES {
        let mut agent = Agent::new(harness);
        let mut report = String::new();
        for line in fixture.lines() {
            let output = agent.run(&serde_json::from_str(line).expect("a fixture is JSON"));
            report += &format!("> {line}\n{}\n", if output.is_empty() { "(nothing)\n" } else { &output });
        }
        insta::assert_snapshot!(harness, report);
    }
}

/// A record's bytes name no fields. If its fields have changed, change `LAYOUT` in record.rs before you accept this.
#[test]
fn a_record_has_this_layout() {
    let mut agent = Agent::with_big_skill("vscode");
    agent.say("feed the quokka");
    agent.compact("manual");
    agent.say("stop using style");
    agent.event("SubagentStart", json!({ "agent_id": "a" }));
    insta::assert_snapshot!(agent.records.values().next().unwrap().escape_ascii());
}

#[test]
fn each_host_gets_these_entries() {
    for host in HOSTS {
        let mut report = String::new();
        for (launchers, is_project) in [("/home/knowhow/hook", false), (r"C:\o'hara\knowhow\hook", false), ("", true)] {
            let request = |removes| SetupRequest {
                host: host.id.to_owned(),
                launchers: launchers.to_owned(),
                is_project,
                removes,
                ..SetupRequest::default()
            };
            let edit = |text: &str, removes| setup::edit(text.as_bytes(), &request(removes)).expect("it is JSON");
            let added = edit("", false);
            assert!(edit(&added.text, false).changes.is_empty());
            assert_eq!(edit(&added.text, true).changes.len(), added.changes.len());

            let settings: Value = serde_json::from_str(&added.text).expect("strict JSON");
            let events = settings["hooks"].as_object().into_iter().flatten();
            // The other two differ only in their commands.
            for (event, list) in events.take(if report.is_empty() { usize::MAX } else { 1 }) {
                report += &format!("{event}: {list}\n");
            }
        }
        insta::assert_snapshot!(format!("{}_entries", host.id), report);
    }
}

#[test]
fn a_body_goes_once_where_losses_are_reported() {
    for harness in ["claude", "codex", "copilot", "gemini"] {
        assert_eq!(Agent::new(harness).messages_with(STYLE, 20), [1], "{harness}");
    }
}

#[test]
fn elsewhere_small_skills_go_with_every_message_and_large_ones_at_intervals() {
    for harness in ["vscode", "cursor"] {
        assert_eq!(Agent::with_big_skill(harness).messages_with(STYLE, 4), [1, 2, 3, 4], "{harness}");
    }
    assert_eq!(Agent::with_big_skill("vscode").messages_with(BIG, 12), [1, 6, 11]);
}

#[test]
fn repeats_have_a_cap() {
    let mut agent = Agent::new("vscode");
    for number in 0..12 {
        agent.project.skill(&format!("skills/rule-{number}"), "description: A rule", 400);
    }
    assert_eq!(agent.say("hello").matches("Body of skills/").count(), 12);
    let second = agent.say("next");
    assert!(second.contains(STYLE));
    assert_eq!(second.matches("Body of skills/").count(), 3);
}

#[test]
fn the_editor_gets_a_large_skill_again_after_each_loss_that_leaves_a_trace() {
    let user = json!({ "type": "user.message", "data": { "content": "x" } });
    let answer = json!({ "type": "assistant.message", "data": { "toolRequests": [] } });
    let mut agent = Agent::with_big_skill("vscode");
    assert!(agent.say("hello").contains(BIG));
    agent.write_transcript(std::slice::from_ref(&user));
    assert!(agent.say("that one failed").contains(BIG));
    agent.write_transcript(&[answer, user]);
    assert!(!agent.say("that one was answered").contains(BIG));
    assert!(agent.say("hello").contains(BIG), "a Retry");
    agent.event("SessionStart", json!({ "source": "new" }));
    assert!(agent.say("the first message, edited").contains(BIG));
    assert!(agent.say("$big").contains(BIG), "named");

    agent.event("PostToolUse", json!({ "tool_name": "run_in_terminal", "tool_response": "x".repeat(250_000) }));
    assert!(agent.event("PreToolUse", json!({ "tool_name": "run_in_terminal" })).contains(BIG), "a long task");
}

#[test]
fn the_same_words_again_and_again_are_no_retry() {
    let mut agent = Agent::with_big_skill("vscode");
    assert!((0..30).filter(|_| agent.say("go on").contains(BIG)).count() <= 10);
}

#[test]
fn resending_stops_once_it_has_caused_a_compaction() {
    for harness in ["vscode", "copilot"] {
        let mut agent = Agent::with_big_skill(harness);
        let mut sent = Vec::new();
        for number in 1..=15 {
            let text = agent.say(&format!("step {number}"));
            assert!(text.contains("skills/big"), "{harness} {number}");
            assert!(
                (harness, number) != ("copilot", 5)
                    || text.contains("has left your context. Read one when you need it: big"),
                "{text}"
            );
            if text.contains(BIG) {
                sent.push(number);
                agent.compact("auto");
            }
        }
        assert!(sent.starts_with(&[1, 2]) && sent[2..].iter().all(|&number| number == 15), "{harness} {sent:?}");
        agent.compact("manual");
        assert!(agent.say("and now").contains(BIG));
    }
}

#[test]
fn a_rewind_in_the_transcript_sends_the_bodies_again() {
    let entry = |kind, id, parent: Value| json!({ "type": kind, "uuid": id, "parentUuid": parent });
    let mut claude = Agent::new("claude");
    claude.say("one");
    claude.write_transcript(&[entry("user", "u1", Value::Null), entry("assistant", "a1", "u1".into())]);
    assert!(!claude.say("two").contains(STYLE));
    claude.write_transcript(&[entry("user", "u2", "a1".into()), entry("assistant", "a2", "u2".into())]);
    assert!(!claude.say("three").contains(STYLE));
    claude.write_transcript(&[entry("user", "u3", "a1".into())]);
    assert!(claude.tool("Read", json!({ "file_path": "/repo/a.txt" })).contains(STYLE), "a branch");

    for (harness, marker) in [
        ("claude", json!({ "type": "last-prompt", "rewound": true, "leafUuid": "a1" })),
        ("codex", json!({ "type": "event_msg", "payload": { "type": "thread_rolled_back" } })),
        ("gemini", json!({ "$rewindTo": "a1" })),
        ("gemini", json!({ "$patch": { "removeIds": ["a1"] } })),
    ] {
        let mut agent = Agent::new(harness);
        agent.say("one");
        agent.write_transcript(&[json!({ "type": "note", "text": marker.to_string() })]);
        assert!(!agent.say("two").contains(STYLE), "{marker} in a message");
        agent.write_transcript(std::slice::from_ref(&marker));
        assert!(agent.say("three").contains(STYLE), "{marker}");
    }
}

#[test]
fn a_subagent_of_the_editor_has_a_context_of_its_own_and_gives_no_orders() {
    let mut agent = Agent::with_big_skill("vscode");
    agent.project.skill("skills/deploy", "description: Deploy\ndisable-model-invocation: true", 0);
    agent.say("hello");
    for id in ["a1", "a2"] {
        agent.event("SubagentStart", json!({ "agent_id": id }));
    }
    for task in ["$deploy now", "look around"] {
        let text = agent.say(task);
        assert!(text.contains(BIG) && !text.contains("Body of skills/deploy"));
        assert!(agent.last.last_message.is_none());
    }
    let read = json!({ "tool_name": "read_file", "tool_input": { "filePath": "/repo/a.sql" } });
    assert!(agent.event("PreToolUse", read.clone()).contains(SQL));
    for id in ["a1", "a2"] {
        agent.event("SubagentStop", json!({ "agent_id": id }));
    }
    assert!(agent.event("PreToolUse", read).contains(SQL));
    assert!(agent.say("$deploy now").contains("Body of skills/deploy"));
}

#[test]
fn the_editor_hides_attachments_so_its_model_is_told_which_files_have_a_skill() {
    let mut agent = Agent::new("vscode");
    let line = "- files matching **/*.sql: sql (/repo/.claude/skills/sql/SKILL.md)";
    assert!(agent.say("explain this").contains(line));
    let named = agent.say("explain #file:a.sql");
    assert!(named.contains(SQL) && !named.contains(line));
    assert!(!Agent::new("claude").say("explain this").contains(line));
}

#[test]
fn a_tool_call_with_nothing_to_add_needs_no_library() {
    let mut agent = Agent::new("claude");
    agent.project.file("pkg/package.json", "{}").skill("pkg/.claude/skills/ui", "description: UI", 0);
    agent.say("hello");
    let mut read = |file: &str| (agent.tool("Read", json!({ "file_path": file })), agent.library_uses);
    assert_eq!(read("/repo/src/main.rs"), (String::new(), 1));
    assert!(matches!(read("/repo/db/a.sql"), (text, 2) if text.contains(SQL)));
    assert_eq!(read("/repo/db/b.sql"), (String::new(), 2));
    assert!(matches!(read("/repo/pkg/a.ts"), (text, 3) if text.contains("Body of pkg/")));
    assert!(agent.say("go on").contains("skills/sql/SKILL.md"), "the file stays in play");
}

#[test]
fn a_skill_that_the_model_has_loaded_whole_is_not_sent() {
    for (command, is_whole) in [("cat", true), ("sed -n 1,99p", true), ("head -n 2", false), ("sed -n '3,99p'", false)]
    {
        let mut agent = Agent::new("codex");
        agent.say("hello");
        agent.tool("Bash", json!({ "command": format!("pwd && {command} '.claude/skills/sql/SKILL.md'") }));
        assert_eq!(agent.last.usage.len(), usize::from(is_whole), "{command}");
        assert_eq!(agent.tool("Bash", json!({ "command": "cat a.sql" })).contains(SQL), !is_whole, "{command}");
    }
    let mut agent = Agent::new("claude");
    agent.tool("Skill", json!({ "skill": "style" }));
    assert!(!agent.say("hello").contains(STYLE));
}

#[test]
fn a_name_that_the_agent_expands_is_not_sent() {
    assert!(!Agent::new("codex").say("use $zoo").contains("zoo"));
    assert!(Agent::new("codex").say("use $sql").contains(SQL), "Codex does not search .claude/skills");
    assert!(!Agent::new("claude").say("/style the readme").contains("style"));
    assert!(Agent::new("claude").say("/zoo feed the quokka").contains(ZOO));
}

#[test]
fn a_skill_that_needs_claudes_machinery_is_offered_there_and_marked_elsewhere() {
    let text_in = |harness, folder: &str, message| {
        let mut agent = Agent::new(harness);
        agent.project.file(&format!("{folder}/review/SKILL.md"), "---\ndescription: Review\n---\nDiff: !`git diff`");
        agent.say(message)
    };
    for message in ["hello", "$review"] {
        let text = text_in("claude", ".claude/skills", message);
        assert!(text.contains("your Skill tool") && !text.contains("git diff"), "{text}");
    }
    for (harness, folder) in [("codex", ".claude/skills"), ("claude", "skills")] {
        let text = text_in(harness, folder, "hello");
        assert!(text.contains("git diff") && text.contains("were not run") && !text.contains("Skill tool"));
    }
}

#[test]
fn only_the_editor_hears_of_load_skill() {
    for harness in ["claude", "codex", "copilot", "cursor", "gemini"] {
        let mut agent = Agent::new(harness);
        agent.project.skill("skills/huge", "description: Huge", 80_000);
        assert!(!(agent.say("$huge") + &agent.say("a quokka")).contains("load_skill"), "{harness}");
    }
}

#[test]
fn an_entity_that_the_author_wrote_can_be_told_from_one_of_geminis() {
    let mut agent = Agent::new("gemini");
    agent.project.file("skills/html/SKILL.md", "---\ndescription: HTML\n---\nif (a < b && c) write('&lt;')");
    let text = agent.say("hello");
    assert!(text.contains("HTML-escaped") && text.contains("if (a < b && c) write('&amp;lt;')"));
}

#[test]
fn a_warning_reaches_the_user_of_each_agent_once() {
    for (harness, ..) in FIXTURES {
        let mut agent = Agent::new(harness);
        agent.project.file("knowhow.json", "<<<<<<< HEAD");
        let channel = match harness {
            "copilot" => "\"type\":\"progress\"",
            "cursor" => "telling the user",
            _ => "systemMessage",
        };
        let first = agent.say("hello");
        assert!(first.contains(channel) && first.contains("knowhow.json"), "{harness}: {first}");
        assert!(agent.last.log.concat().contains("knowhow.json"));
        assert!(!agent.say("go on").contains("knowhow.json") && agent.last.log.is_empty(), "{harness}");
    }
}

#[test]
fn an_agent_that_runs_claudes_entries_too_gets_the_text_once() {
    for (harness, _, fixture) in FIXTURES.into_iter().filter(|(name, ..)| ["cursor", "vscode"].contains(name)) {
        let prompt: Value = serde_json::from_str(fixture.lines().nth(1).expect("a prompt")).expect("JSON");
        let mut agent = Agent::new(harness);
        let own_host = std::mem::replace(&mut agent.call.host, "claude".to_owned());
        let through_claude = agent.run(&prompt);
        assert_eq!(through_claude, Agent::new(harness).run(&prompt));
        agent.call.host = own_host;
        assert_eq!(agent.run(&prompt), "");
    }
}

#[test]
fn the_workspace_stays_put_when_claude_changes_directory() {
    let mut agent = Agent::new("claude");
    agent.call.environment.insert("CLAUDE_PROJECT_DIR".to_owned(), "/repo".to_owned());
    let event = agent.read(&json!({ "hook_event_name": "UserPromptSubmit", "cwd": "/tmp", "prompt": "" }));
    assert_eq!(event.and_then(|event| event.project).as_deref(), Some("/repo"));
}

#[test]
fn a_copilot_chat_in_a_worktree_follows_the_window_of_its_repository() {
    let input = json!({ "sessionId": "s", "cwd": "/repo.worktrees/fix", "prompt": "hello" });
    let mut agent = Agent::new("copilot");
    agent.call.windows = vec![WINDOW.to_owned()];
    let event = agent.read(&input).expect("it is answered");
    assert_eq!(event.folders, ["/repo.worktrees/fix"]);
    assert_eq!(event.window.map(|window| window.folders), Some(vec!["/repo".to_owned()]));
    agent.call.windows = vec![WINDOW.replace("\"plainChat\": true", "\"plainChat\": false")];
    assert!(agent.read(&input).is_none());
}

#[test]
fn a_skill_that_the_model_chose_comes_back_after_a_compaction() {
    let mut agent = Agent::new("claude");
    assert!(!agent.say("the little marsupial looks hungry").contains(ZOO));
    agent.tool("Read", json!({ "file_path": "/home/.agents/skills/zoo/SKILL.md" }));
    assert!(!agent.say("go on").contains("decide"));
    assert!(agent.event("SessionStart", json!({ "source": "compact" })).contains(ZOO));
}

#[test]
fn the_skill_of_the_file_in_work_comes_back_after_a_compaction() {
    let mut agent = Agent::new("claude");
    agent.say("hello");
    assert!(agent.tool("Read", json!({ "file_path": "/repo/db/a.sql" })).contains(SQL));
    agent.say("add a column for the phone number of each customer");
    assert_eq!(agent.tool("Edit", json!({ "file_path": "/repo/db/a.sql" })), "");
    assert!(agent.event("SessionStart", json!({ "source": "compact" })).contains(SQL));
}

#[test]
fn a_typed_command_is_the_users_use_and_a_notice_is_no_message() {
    let mut agent = Agent::new("claude");
    agent.say("/style the readme");
    let counts: Vec<_> = agent.last.usage.iter().flat_map(|recording| &recording.skills).map(|(_, it)| it).collect();
    assert!(matches!(counts[..], [counts] if counts.invoked == 1 && counts.loaded + counts.offered == 0), "{counts:?}");
    agent.say("<task-notification>feed the quokka</task-notification>");
    assert!(agent.last.last_message.is_none() && agent.last.usage.is_empty());
}

#[test]
fn a_skill_that_changes_during_a_task_is_replaced_or_withdrawn_at_once() {
    let mut agent = Agent::new("claude");
    agent.say("hello");
    agent.project.file(".claude/skills/style/SKILL.md", "---\ndescription: House style\n---\nNew style.");
    let text = agent.tool("Edit", json!({ "file_path": "/repo/.claude/skills/style/SKILL.md" }));
    assert!(text.contains("no longer holds") && text.contains("New style."), "{text}");
    agent.project.file("knowhow.json", r#"{"disabled": ["style"]}"#);
    let text = agent.tool("Write", json!({ "file_path": "/repo/knowhow.json" }));
    assert!(text.contains("no longer holds") && !text.contains("New style."), "{text}");
}

#[test]
fn a_read_counts_as_a_load_only_if_it_showed_the_whole_skill() {
    const FILE: &str = "/repo/skills/long/SKILL.md";
    const TEXT: &str = "---\ndescription: Long\npaths: '*.txt'\n---\nFirst rule.\n\nLast rule.\n";
    let is_loaded = |harness, tool: &str, input: Value, response: Value| {
        let mut agent = Agent::new(harness);
        agent.project.file(FILE, TEXT);
        agent.event("PostToolUse", json!({ "tool_name": tool, "tool_input": input, "tool_response": response }));
        !agent.say("look at a.txt").contains("Last rule.")
    };
    let numbered: String = TEXT.lines().enumerate().map(|(number, line)| format!("{number}\t{line}\n")).collect();
    for (command, output, is_whole) in [
        ("cat FILE", json!(TEXT), true),
        ("nl -ba FILE 2>/dev/null", json!(numbered), true),
        ("cd gone && cat FILE", json!("cd: gone: No such file or directory"), false),
        ("cat FILE", json!(TEXT.replace("First rule.", "…3 tokens truncated…")), false),
        ("head -c 20 FILE", Value::Null, false),
        ("cat FILE > copy.md", Value::Null, false),
        ("cat >> FILE <<END", Value::Null, false),
    ] {
        let input = json!({ "command": command.replace("FILE", FILE) });
        assert_eq!(is_loaded("codex", "Bash", input, output), is_whole, "{command}");
    }
    for (lines, is_whole) in [(7, true), (5, false)] {
        let response = json!({ "file": { "numLines": lines, "totalLines": 7 } });
        assert_eq!(is_loaded("claude", "Read", json!({ "file_path": FILE }), response), is_whole);
    }
}

#[test]
fn a_message_that_never_entered_claudes_transcript_gave_the_model_nothing() {
    let entry = |kind, id, parent: Value| json!({ "type": kind, "uuid": id, "parentUuid": parent });
    let first_exchange = [entry("user", "u1", Value::Null), entry("assistant", "a1", "u1".into())];
    let mut agent = Agent::new("claude");
    agent.say("hello");
    agent.write_transcript(&first_exchange);
    assert!(agent.say("look at a.sql").contains(SQL));
    let text = agent.say("look at a.sql");
    assert!(text.contains(SQL) && !text.contains(STYLE), "{text}");

    let mut agent = Agent::new("claude");
    agent.say("a message that another hook blocks");
    agent.say("hello");
    agent.write_transcript(&first_exchange);
    assert!(agent.say("go on").contains(STYLE));
}

#[test]
fn cursor_may_read_one_file_twice_in_a_turn() {
    let mut agent = Agent::new("cursor");
    let read = |id: &str| {
        json!({
            "hook_event_name": "postToolUse", "conversation_id": "s", "generation_id": "g", "tool_use_id": id,
            "tool_name": "Read", "tool_input": { "file_path": "/repo/a.sql" },
        })
    };
    assert!(agent.run(&read("1")).contains(SQL));
    agent.event("preCompact", json!({ "trigger": "auto" }));
    assert!(agent.run(&read("2")).contains(SQL));
}
