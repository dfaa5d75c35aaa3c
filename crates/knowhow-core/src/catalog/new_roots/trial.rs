//! Trying out `roots` on a second scan, to which a `knowhow.json` is shown that is not on the disk.

use knowhow_base::files::{Entry, FileSystem, IoError, Kind, Stat};
use knowhow_base::path;
use knowhow_base::workspace::{Scope, Workspace};
use knowhow_rank::Index;
use knowhow_sources::config::{CONFIG_FILE, is_personal_root};
use knowhow_sources::local::outside::names;
use knowhow_sources::local::{Disk, Layout, Scan};
use rustc_hash::FxHashSet;
use serde_json::json;

use crate::library::{Library, Skill};
use crate::snapshot;

/// One workspace folder, as it would be with the roots that were added so far.
pub struct Trial {
    scan: Scan,
    index: Index,
    workspace: Workspace,
    now: f64,
    roots: Vec<String>,
    /// The real path of each file that those roots reach, even if the library then skips it as a backup.
    files: FxHashSet<String>,
    attempts: u32,
}

/// A skill that a root would load.
pub struct Loaded {
    /// The real paths of its file and of its identical copies.
    pub files: Vec<String>,
    /// Its path within the workspace folder.
    pub source: String,
    /// It is a single file with a name and a description, in a folder of skills.
    pub is_loose_skill: bool,
}

/// What came of trying a root.
pub enum Attempt {
    /// It was kept, and this many skills get a file from it.
    Added(usize),
    NothingNew,
    /// It would load these unwanted files, given relative to the workspace folder.
    TooWide(Vec<String>),
}

impl Trial {
    pub async fn start(fs: &impl FileSystem, scan: &Scan, index: &Index, folder: usize, now: f64) -> Self {
        let folders = vec![scan.walked.real_folders[folder].clone()];
        let workspace = Workspace { folders, without_personal: true, ..scan.workspace.clone() };
        let configured = scan.configs.governing(Scope::Folder(folder)).flat_map(|config| &config.roots);
        // A copy of what was read from the disk spares the trial a second reading.
        let (scan, index) = snapshot::read(&snapshot::write(scan, index, ""), "").unwrap_or_default();
        let mut trial = Self {
            scan,
            index,
            workspace,
            now,
            roots: configured.filter(|root| !is_personal_root(root)).cloned().collect(),
            files: FxHashSet::default(),
            attempts: 0,
        };
        trial.load(fs).await;
        trial.keep_files();
        trial
    }

    /// Whether the roots reach the file with this real path.
    pub fn has(&self, file: &str) -> bool {
        self.files.contains(file)
    }

    /// Keeps a root if it loads something new and nothing that is unwanted.
    pub async fn add_root(&mut self, fs: &impl FileSystem, root: &str, is_wanted: impl Fn(&Loaded) -> bool) -> Attempt {
        self.roots.push(root.to_owned());
        let mut gained = self.load(fs).await;
        gained.retain(|loaded| !loaded.files.iter().all(|file| self.has(file)));
        let is_unwanted = |loaded: &&Loaded| !is_wanted(loaded) && !loaded.files.iter().any(|file| self.has(file));
        let unwanted: Vec<String> = gained.iter().filter(is_unwanted).map(|loaded| loaded.source.clone()).collect();
        if gained.is_empty() || !unwanted.is_empty() {
            self.roots.pop();
            return if gained.is_empty() { Attempt::NothingNew } else { Attempt::TooWide(unwanted) };
        }
        self.keep_files();
        Attempt::Added(gained.len())
    }

    fn keep_files(&mut self) {
        self.files = self.scan.walked.found.iter().map(|found| found.real().to_owned()).collect();
    }

    async fn load(&mut self, fs: &impl FileSystem) -> Vec<Loaded> {
        self.attempts += 1;
        let top = &self.workspace.folders[0];
        let overlay = Overlay {
            fs,
            location: path::join(top, CONFIG_FILE),
            content: json!({ "roots": self.roots }).to_string(),
            version: self.attempts,
        };
        self.scan.update(&Disk { fs: &overlay, now: self.now }, &mut self.index, self.workspace.clone(), false).await;
        Library::build(&self.scan).skills.iter().filter_map(|skill| loaded(skill, top)).collect()
    }
}

fn loaded(skill: &Skill, top: &str) -> Option<Loaded> {
    let local = skill.local()?;
    let is_described = skill.file.name.is_some() && !skill.file.description.is_empty();
    let source = path::relative(top, &local.found.location)?;
    let is_well_placed = names::is_among_skills(source) && !names::is_sample(source);
    Some(Loaded {
        files: local.files().map(|(found, _)| found.real().to_owned()).collect(),
        source: source.to_owned(),
        is_loose_skill: local.found.layout != Layout::Folder && is_described && is_well_placed,
    })
}

/// A file system in which one file has other content.
struct Overlay<'a, F> {
    fs: &'a F,
    location: String,
    content: String,
    /// Differs for each content, so that the scan notices the change.
    version: u32,
}

impl<F> Overlay<'_, F> {
    fn replace<T>(&self, paths: &[&str], mut answers: Vec<T>, own_answer: impl Fn() -> T) -> Vec<T> {
        for (_, answer) in paths.iter().zip(&mut answers).filter(|(path, _)| **path == self.location) {
            *answer = own_answer();
        }
        answers
    }
}

impl<F: FileSystem> FileSystem for Overlay<'_, F> {
    async fn stat(&self, paths: &[&str]) -> Vec<Stat> {
        let stat = Stat { kind: Kind::File, modified: self.version.into(), ..Stat::default() };
        self.replace(paths, self.fs.stat(paths).await, || stat)
    }

    async fn list(&self, folders: &[&str]) -> Vec<Result<Vec<Entry>, IoError>> {
        self.fs.list(folders).await
    }

    async fn resolve(&self, paths: &[&str]) -> Vec<Result<String, IoError>> {
        self.replace(paths, self.fs.resolve(paths).await, || Ok(self.location.clone()))
    }

    async fn read(&self, files: &[&str], max_bytes: usize) -> Vec<Result<Vec<u8>, IoError>> {
        self.replace(files, self.fs.read(files, max_bytes).await, || Ok(self.content.clone().into_bytes()))
    }
}
