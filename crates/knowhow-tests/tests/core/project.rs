//! A workspace at `/repo` and a home at `/home`, with an engine that refreshes before every question.

use knowhow_base::path;
use knowhow_base::workspace::Workspace;
use knowhow_core::catalog::Catalog;
use knowhow_core::delivery::Delivery;
use knowhow_core::engine::{Engine, Refresh};
use knowhow_core::message::Message;
use knowhow_core::prompt::Prompt;
use pollster::block_on;

use crate::memory_fs::{MemoryFs, Node};

const BUILD: &str = "build";
/// Long enough for a file's stat to be trusted.
pub const SETTLE_MS: f64 = 5000.0;
pub const USER_CONFIG: &str = "/home/.config/knowhow/knowhow.json";

pub struct Project {
    pub fs: MemoryFs,
    pub workspace: Workspace,
    pub engine: Engine,
}

impl Project {
    pub fn new() -> Self {
        let mut fs = MemoryFs::default();
        fs.now = 1_000_000.5;
        fs.put("/repo", Node::Folder);
        let workspace = Workspace {
            folders: vec!["/repo".into()],
            home: "/home".into(),
            user_config: USER_CONFIG.into(),
            trusted: true,
            ..Workspace::default()
        };
        Self { fs, workspace, engine: Engine::default() }
    }

    /// The same files, with an engine that has seen none of them.
    pub fn reopened(&self) -> Self {
        Self { fs: self.fs.clone(), workspace: self.workspace.clone(), engine: Engine::default() }
    }

    /// Takes a new engine, as a new command does.
    pub fn restart(&mut self, snapshot: Vec<u8>) {
        self.engine = Engine::restore(&snapshot, BUILD);
    }

    pub fn snapshot(&mut self) -> Option<Vec<u8>> {
        self.engine.snapshot(BUILD)
    }

    pub fn file(&mut self, location: &str, content: impl AsRef<[u8]>) -> &mut Self {
        self.fs.put(&absolute(location), Node::File(content.as_ref().to_vec()));
        self
    }

    pub fn link(&mut self, location: &str, target: &str) -> &mut Self {
        self.fs.put(&absolute(location), Node::Link(absolute(target)));
        self
    }

    /// A skill named after its folder, whose body is about `tokens` long and mentions that folder.
    pub fn skill(&mut self, folder: &str, frontmatter: &str, tokens: usize) -> &mut Self {
        let body = format!("Body of {folder}.\n{}", "and ".repeat(tokens));
        self.file(&format!("{folder}/SKILL.md"), format!("---\n{frontmatter}\n---\n{body}"))
    }

    pub fn refresh(&mut self) -> bool {
        self.refresh_searching(true)
    }

    pub fn refresh_searching(&mut self, search_packages: bool) -> bool {
        let refresh = Refresh { workspace: self.workspace.clone(), now: self.fs.now, search_packages };
        block_on(self.engine.refresh(&self.fs, refresh))
    }

    pub fn catalog(&mut self, query: &str) -> Catalog {
        self.refresh();
        block_on(self.engine.catalog(&self.fs, query, None))
    }

    pub fn names(&mut self) -> Vec<String> {
        self.catalog("").skills.into_iter().map(|skill| skill.name).collect()
    }

    /// Each as `path Code`.
    pub fn problems(&mut self) -> Vec<String> {
        self.catalog("").problems.iter().map(|problem| format!("{} {:?}", problem.path, problem.code)).collect()
    }

    pub fn prompt(&mut self, message: Message) -> Prompt {
        self.refresh();
        block_on(self.engine.answer(&self.fs, &message, &Delivery::default())).prompt
    }

    /// Each skill sent, as `name Reason`.
    pub fn sent(&mut self, message: Message) -> Vec<String> {
        self.prompt(message).injected.iter().map(|skill| format!("{} {:?}", skill.name, skill.reason)).collect()
    }
}

pub fn say(text: &str) -> Message {
    Message { text: text.to_owned(), ..Message::default() }
}

pub fn say_with(text: &str, file: &str) -> Message {
    Message { files: vec![absolute(file)], ..say(text) }
}

pub fn absolute(location: &str) -> String {
    if path::is_absolute(location) { location.to_owned() } else { path::join("/repo", location) }
}

pub const NONE: [&str; 0] = [];
