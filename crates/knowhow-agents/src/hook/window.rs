//! What the editor knows and a hook's input does not say.

use knowhow_base::path;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// As the extension records it for each open window.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct EditorWindow {
    pub folders: Vec<String>,
    /// The same, with links resolved, as a process that is started there reports them.
    #[serde(default)]
    pub real_folders: Vec<String>,
    /// The active editor's file first.
    pub files: Vec<String>,
    pub trusted: bool,
    /// The setting `knowhow.plainChat`.
    pub plain_chat: bool,
}

impl EditorWindow {
    /// The window that started the hook. The Copilot runtime is a process apart, so its window is known by its folder.
    pub fn of_call(own: Option<&str>, others: &[String], directory: Option<&str>) -> Option<Self> {
        let read = |record: &str| serde_json::from_str::<Self>(record).ok();
        own.and_then(read).or_else(|| {
            let directory = path::normalize(directory?);
            others.iter().filter_map(|record| read(record)).find(|window| window.has_folder(&directory))
        })
    }

    fn has_folder(&self, directory: &str) -> bool {
        self.folders
            .iter()
            .chain(&self.real_folders)
            .any(|folder| path::relative(&path::normalize(folder), directory) == Some(""))
    }
}
