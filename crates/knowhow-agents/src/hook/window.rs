//! What the editor knows and a hook's input does not say.

use knowhow_base::path;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::call::Input;

/// An open editor window, as the extension records it.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct EditorWindow {
    /// Tells it from another window on the same folders. A window that was found by its folder has none.
    #[serde(default)]
    #[tsify(optional)]
    pub id: Option<String>,
    pub folders: Vec<String>,
    /// The folders with links resolved, as a process that is started there reports them.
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
    pub(super) fn of(input: &Input) -> Option<Self> {
        let read = |record: &str| serde_json::from_str::<Self>(record).ok();
        if let Some(own) = input.own_window().and_then(read) {
            return Some(own);
        }
        let directory = path::normalize(input.text(&["cwd"])?);
        let windows: Vec<Self> = input.windows().iter().filter_map(|record| read(record)).collect();
        let has_folder = |window: &&Self| window.spellings().any(|(_, it)| path::relative(&it, &directory) == Some(""));
        let has_worktree = |window: &&Self| window.origin_of(&directory).is_some();
        windows.iter().find(has_folder).or_else(|| windows.iter().find(has_worktree)).cloned()
    }

    /// The folders and the open files for a chat that works in `directory`, where a worktree stands in for its origin.
    pub(super) fn seen_from(&self, directory: Option<&str>) -> (Vec<String>, Vec<String>) {
        let worktree = directory.map(path::normalize);
        let Some((worktree, origin)) = worktree.and_then(|it| self.origin_of(&it).map(|origin| (it, origin))) else {
            return (self.folders.clone(), self.files.clone());
        };
        let moved = |location: &String| match path::relative(&origin, &path::normalize(location)) {
            Some(rest) => path::join(&worktree, rest),
            None => location.clone(),
        };
        (self.folders.iter().map(moved).collect(), self.files.iter().map(moved).collect())
    }

    /// The folder that `directory` is a worktree of. The editor makes those of `REPO` in `REPO.worktrees`.
    fn origin_of(&self, directory: &str) -> Option<String> {
        let mut spellings = self.spellings();
        let (folder, _) = spellings.find(|(_, it)| path::contains(&format!("{it}.worktrees"), directory))?;
        Some(path::normalize(folder))
    }

    /// Each folder, with each way in which a process may spell it.
    fn spellings(&self) -> impl Iterator<Item = (&String, String)> {
        let pairs = self.folders.iter().zip(&self.folders).chain(self.folders.iter().zip(&self.real_folders));
        pairs.map(|(folder, spelling)| (folder, path::normalize(spelling)))
    }
}
