//! What is on disk about MCP servers, read again whenever one of its files changes.

use std::rc::Rc;

use knowhow_base::files::{FileSystem, Kind, Stat, borrowed, read_files, single};
use knowhow_base::path;
use knowhow_base::problem::{FileProblem, Problem, Refusal};
use knowhow_base::workspace::Workspace;
use knowhow_rank::{Document, Index};
use serde::Deserialize;
use tsify::Tsify;
use xxhash_rust::xxh64::xxh64;

use super::config::file as config;
use super::listing::{Listing, MAX_LISTING_BYTES};
use super::queue::RequestQueue;
use super::servers::{Policy, PolicyNote, Server};
use super::store::{self, Stored};

const MAX_SETTINGS_BYTES: usize = 1024 * 1024;
/// In the cache folder. The editor writes it.
const POLICY_NOTES_FOLDER: &str = "editor-policy";

/// Where the host keeps things. With the default, there are no servers.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct McpSettings {
    /// The user's own lists of servers, in order.
    pub user_files: Vec<String>,
    pub config_folder: String,
    pub cache_folder: String,
    /// Only the editor gives it. Other hosts go by the editor's [`PolicyNote`].
    #[tsify(optional)]
    pub policy: Option<Policy>,
}

#[derive(Default)]
pub struct Servers {
    pub setting: McpSettings,
    /// In the order of their configuration.
    pub servers: Vec<Rc<Server>>,
    pub problems: Vec<Problem>,
    pub queue: Rc<RequestQueue>,
    read_for: (Workspace, McpSettings),
    /// Every path that was consulted, with its stat if that can vouch for what was read.
    seen: Vec<(String, Option<Stat>)>,
    digest: u64,
}

impl Servers {
    /// Tells whether anything is different. With no server configured, this is one batch of stats.
    pub async fn refresh(&mut self, fs: &impl FileSystem, index: &mut Index, workspace: &Workspace, now: f64) -> bool {
        self.queue.now.set(now);
        let moved = (workspace, &self.setting) != (&self.read_for.0, &self.read_for.1);
        if self.setting.config_folder.is_empty() || (!moved && self.is_as_seen(fs).await) {
            return false;
        }
        let mut reader = Reader { fs, now, seen: Vec::new(), digest: 0 };
        let files = config::files(workspace, &self.setting);
        let locations: Vec<String> = files.iter().map(|file| file.location.clone()).collect();
        let contents = reader.read(&locations, MAX_SETTINGS_BYTES).await;
        let (servers, problems) = match contents.iter().any(Option::is_some) {
            true => self.read_servers(&mut reader, workspace, files.iter().zip(contents)).await,
            false => Default::default(),
        };
        self.seen = reader.seen;
        if !moved && reader.digest == self.digest {
            return false;
        }
        if !(self.is_empty() && servers.is_empty() && problems.is_empty()) {
            self.replace(index, servers, problems);
        }
        (self.read_for, self.digest) = ((workspace.clone(), self.setting.clone()), reader.digest);
        true
    }

    /// Runs `work` on the index without the listings, which belong in no snapshot. The library must be built again.
    pub fn apart_from<T>(&mut self, index: &mut Index, work: impl FnOnce(&Index) -> T) -> T {
        self.unindex(index);
        let result = work(index);
        self.servers.iter_mut().for_each(|server| Rc::make_mut(server).index(index));
        result
    }

    /// Whether they add nothing to a library.
    pub fn is_empty(&self) -> bool {
        self.servers.is_empty() && self.problems.is_empty()
    }

    /// Takes a label, or a key, which also pins the definition.
    pub fn server(&self, name: &str) -> Result<&Rc<Server>, Refusal> {
        self.servers.iter().find(|server| server.label == name || server.key == name).ok_or_else(|| {
            let labels: Vec<&str> = self.servers.iter().map(|server| server.label.as_str()).collect();
            let offer = if labels.is_empty() { "none".to_owned() } else { labels.join(", ") };
            Refusal(format!(
                "No MCP server is named \"{}\". Configured: {offer}.",
                knowhow_base::wording::one_line(name, 80)
            ))
        })
    }

    fn replace(&mut self, index: &mut Index, mut servers: Vec<Server>, problems: Vec<Problem>) {
        self.unindex(index);
        servers.iter_mut().for_each(|server| server.index(index));
        (self.servers, self.problems) = (servers.into_iter().map(Rc::new).collect(), problems);
    }

    fn unindex(&self, index: &mut Index) {
        self.servers.iter().flat_map(|server| &server.documents).for_each(|&document| index.remove(document));
    }

    async fn is_as_seen(&self, fs: &impl FileSystem) -> bool {
        let paths: Vec<&str> = self.seen.iter().map(|(path, _)| path.as_str()).collect();
        self.seen.iter().zip(fs.stat(&paths).await).all(|((_, seen), stat)| *seen == Some(stat))
    }

    async fn read_servers(
        &self,
        reader: &mut Reader<'_, impl FileSystem>,
        workspace: &Workspace,
        files: impl Iterator<Item = (&config::ConfigFile, Option<Result<Vec<u8>, FileProblem>>)>,
    ) -> (Vec<Server>, Vec<Problem>) {
        let (mut servers, mut problems) = (Vec::new(), Vec::new());
        for (file, bytes) in files {
            match bytes.map(|bytes| config::parse(&bytes?, file, workspace)) {
                Some(Ok(found)) => found.into_iter().for_each(|found| Server::add(&mut servers, found, self)),
                Some(Err(fault)) => problems.push(config::problem(file, &fault)),
                None => {}
            }
        }
        let policy = match &self.setting.policy {
            Some(policy) => Some(policy.clone()),
            None => self.noted_policy(reader, workspace).await,
        };
        for server in &mut servers {
            server.setting.policy.clone_from(&policy);
            server.apply_rules(workspace);
            let consent = store::consent_location(&self.setting, &server.key);
            server.set_consent(Stored::read(reader.read(&[consent], store::MAX_RECORD_BYTES).await.pop().flatten()));
            if server.is_allowed() {
                self.read_skills(reader, server).await;
            }
        }
        (servers, problems)
    }

    async fn noted_policy(&self, reader: &mut Reader<'_, impl FileSystem>, workspace: &Workspace) -> Option<Policy> {
        let files = reader.records(&path::join(&self.setting.cache_folder, POLICY_NOTES_FOLDER)).await;
        let contents = reader.read(&files, MAX_SETTINGS_BYTES).await.into_iter().flatten().flatten();
        let mut notes = contents.filter_map(|bytes| serde_json::from_slice::<PolicyNote>(&bytes).ok());
        notes.find(|note| workspace.folders.contains(&path::normalize(&note.folder))).map(|note| note.policy)
    }

    async fn read_skills(&self, reader: &mut Reader<'_, impl FileSystem>, server: &mut Server) {
        let listing = reader.read(&[store::listing_location(&self.setting, &server.key)], 4 * MAX_LISTING_BYTES).await;
        server.listing = listing.into_iter().flatten().flatten().find_map(|bytes| Listing::read(&bytes));
        let records = reader.records(&store::approvals_folder(&self.setting, &server.key)).await;
        let contents = reader.read(&records, store::MAX_RECORD_BYTES).await;
        server.approvals = records.into_iter().zip(contents.into_iter().map(Stored::read)).collect();
        server.recall_filed();
        server.recall_manifests();
    }
}

impl Server {
    /// Remote skills are ranked on their listing alone.
    fn index(&mut self, index: &mut Index) {
        let documents = self.entries().iter().map(|entry| {
            index.insert(Document { name: &entry.name, description: &entry.purpose(), body: None, triggers: &[] })
        });
        self.documents = documents.collect();
    }
}

/// Reads files, and keeps what it takes to notice a change to them.
struct Reader<'a, F> {
    fs: &'a F,
    now: f64,
    seen: Vec<(String, Option<Stat>)>,
    digest: u64,
}

impl<F: FileSystem> Reader<'_, F> {
    /// `None` for a file that does not exist.
    async fn read(&mut self, files: &[String], max_bytes: usize) -> Vec<Option<Result<Vec<u8>, FileProblem>>> {
        let stats = self.stat(files).await;
        if stats.iter().all(|stat| stat.kind == Kind::Missing) {
            return files.iter().map(|_| None).collect();
        }
        self.read_found(files, stats, max_bytes).await
    }

    async fn read_found(
        &mut self,
        files: &[String],
        stats: Vec<Stat>,
        max_bytes: usize,
    ) -> Vec<Option<Result<Vec<u8>, FileProblem>>> {
        let batch: Vec<(&str, Stat)> = borrowed(files).into_iter().zip(stats).collect();
        let contents = read_files(self.fs, &batch, max_bytes).await;
        for ((file, _), content) in batch.iter().zip(&contents) {
            let content = content.as_deref().unwrap_or_else(|fault| fault.message.as_bytes());
            self.digest = xxh64(content, xxh64(file.as_bytes(), self.digest));
        }
        batch.iter().zip(contents).map(|((_, stat), content)| (stat.kind != Kind::Missing).then_some(content)).collect()
    }

    /// Drafts, and damaged records that were set aside, have other endings.
    async fn records(&mut self, folder: &str) -> Vec<String> {
        self.stat(&[folder.to_owned()]).await;
        let entries = single(self.fs.list(&[folder]).await).unwrap_or_default();
        let names = entries.iter().map(|entry| &entry.name).filter(|name| name.ends_with(".json"));
        let mut records: Vec<String> = names.map(|name| path::join(folder, name)).collect();
        records.sort_unstable();
        records
    }

    async fn stat(&mut self, paths: &[String]) -> Vec<Stat> {
        let stats = self.fs.stat(&borrowed(paths)).await;
        let trusted_stat = stats.iter().map(|stat| stat.is_settled(self.now).then_some(*stat));
        self.seen.extend(paths.iter().cloned().zip(trusted_stat));
        stats
    }
}
