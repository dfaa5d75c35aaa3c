//! The configured servers as they are on disk, read again whenever one of their files changes.

mod cache_update;
mod entry;
mod reader;
mod server;

use std::iter::once;
use std::rc::Rc;

use knowhow_base::files::FileSystem;
use knowhow_base::path;
use knowhow_base::problem::Problem;
use knowhow_base::visible::visible_line;
use knowhow_base::wording::one_line;
use knowhow_base::workspace::Workspace;
use knowhow_rank::{Document, Index};
use knowhow_skill::address::LOCAL;

pub use self::cache_update::CacheUpdate;
pub use self::entry::{ServerEntry, ServerState};
use self::reader::{Consulted, Reader};
pub use self::server::{ConsentError, Server};
pub use super::config::definition::{Definition, DefinitionError};
use super::config::file::{self, Configured};
pub use super::config::launch::{Launch, Variables};
use super::config::policy::{self, Policy, SavedPolicy};
use super::listing::{Listing, MAX_LISTING_BYTES};
use super::queue::{Relist, RequestQueue};
use super::request::ServerResponse;
use super::settings::McpSettings;
use super::store::{self, Locations, MAX_RECORD_BYTES, McpCacheFolder, Stored};

const MAX_SETTINGS_BYTES: usize = 1024 * 1024;
const MAX_LABEL_CHARS: usize = 64;

/// All the MCP servers that the user and the workspace configure.
#[derive(Default)]
pub struct Servers {
    /// In the order of their configuration.
    pub servers: Vec<Rc<Server>>,
    /// The problems of the `mcp.json` files.
    pub problems: Vec<Problem>,
    pub queue: Rc<RequestQueue>,
    /// `None` in a host that uses no servers.
    pub settings: Option<McpSettings>,
    /// What the last refresh was for.
    read_for: Option<(Workspace, McpSettings)>,
    consulted: Consulted,
}

impl Servers {
    /// Reads what has changed, and returns whether anything has. With no server configured, this is one batch of stats.
    pub async fn refresh(&mut self, fs: &impl FileSystem, index: &mut Index, workspace: &Workspace, now: f64) -> bool {
        self.queue.now.set(now);
        let Some(settings) = &self.settings else { return false };
        let is_same_input = self.read_for.as_ref().is_some_and(|last| (&last.0, &last.1) == (workspace, settings));
        if is_same_input && self.consulted.is_unchanged(fs).await {
            return false;
        }
        let mut reader = Reader { fs, now, consulted: Consulted::default() };
        let (servers, problems) = self.read(&mut reader, workspace, settings.clone()).await;
        let is_changed = !is_same_input || reader.consulted.digest != self.consulted.digest;
        self.consulted = reader.consulted;
        if is_changed {
            self.read_for = Some((workspace.clone(), settings.clone()));
            self.remove_from(index);
            (self.servers, self.problems) = (servers.into_iter().map(Rc::new).collect(), problems);
            self.add_to(index);
        }
        is_changed
    }

    /// Runs `work` on the index without the listings, which belong in no snapshot. The library must be built again.
    pub fn apart_from<T>(&mut self, index: &mut Index, work: impl FnOnce(&Index) -> T) -> T {
        self.remove_from(index);
        let result = work(index);
        self.add_to(index);
        result
    }

    /// Whether the servers add nothing to a library.
    pub fn is_empty(&self) -> bool {
        self.servers.is_empty() && self.problems.is_empty()
    }

    /// Finds a server by its label, or by its key, which also pins the definition.
    pub fn server(&self, name: &str) -> Result<&Server, ConsentError> {
        match self.servers.iter().find(|server| server.label == name || server.key == name) {
            Some(server) => Ok(server),
            None => Err(ConsentError::UnknownServer {
                name: name.to_owned(),
                labels: self.servers.iter().map(|server| server.label.clone()).collect(),
            }),
        }
    }

    /// Describes every server, or the one with this `key`, and queues the requests for listings that `relist` calls for.
    pub fn list(&self, relist: Relist, key: Option<&str>) -> Vec<ServerEntry> {
        let mut entries = Vec::new();
        for server in self.servers.iter().filter(|server| key.is_none_or(|key| key == server.key)) {
            server.request_listing(relist);
            entries.push(server.entry());
        }
        entries
    }

    /// What to cache of a response. Nothing is kept of a server that was denied or redefined in the meantime.
    pub fn store_response(&self, response: &ServerResponse) -> CacheUpdate {
        CacheUpdate::new(self.server(&response.request.server).ok().filter(|server| server.is_allowed()), response)
    }

    /// A server's skills are ranked on their listing alone.
    fn add_to(&mut self, index: &mut Index) {
        for server in self.servers.iter_mut().map(Rc::make_mut) {
            let documents = server.entries().iter().map(|entry| {
                index.insert(Document { name: &entry.name, description: &entry.purpose(), body: None, triggers: &[] })
            });
            server.documents = documents.collect();
        }
    }

    fn remove_from(&self, index: &mut Index) {
        for &document in self.servers.iter().flat_map(|server| &server.documents) {
            index.remove(document);
        }
    }

    async fn read(
        &self,
        reader: &mut Reader<'_, impl FileSystem>,
        workspace: &Workspace,
        mut settings: McpSettings,
    ) -> (Vec<Server>, Vec<Problem>) {
        let (all, problems) = read_configured(reader, workspace, &settings.user_files).await;
        if !all.is_empty() && settings.policy.is_none() {
            settings.policy = read_saved_policy(reader, workspace, &settings).await;
        }
        let mut servers: Vec<Server> = Vec::new();
        for mut configured in all {
            let definition = configured.definition.as_ref().map_err(ToString::to_string);
            let key = store::key(&store::to_json(&(&configured.name, definition)));
            // The same server in a second file counts once.
            if servers.iter().any(|server| server.key == key) {
                continue;
            }
            // A server that must not be used loses its definition, so that nothing can start it.
            if let Some(reason) = policy::why_blocked(&configured, workspace, settings.policy.as_ref()) {
                configured.definition = Err(reason);
            }
            let label = free_label(&configured.name, &servers);
            let locations = Locations { settings: settings.clone(), server: key };
            let mut server = Server::new(label, configured, locations, self.queue.clone());
            read_records(reader, &mut server).await;
            servers.push(server);
        }
        (servers, problems)
    }
}

async fn read_configured(
    reader: &mut Reader<'_, impl FileSystem>,
    workspace: &Workspace,
    user_files: &[String],
) -> (Vec<Configured>, Vec<Problem>) {
    let files = file::all(workspace, user_files);
    let locations: Vec<String> = files.iter().map(|file| file.location.clone()).collect();
    let (mut configured, mut problems) = (Vec::new(), Vec::new());
    for (file, content) in files.iter().zip(reader.read(&locations, MAX_SETTINGS_BYTES).await) {
        let Some(content) = content else { continue };
        match content.and_then(|bytes| file::parse(&bytes, file, workspace)) {
            Ok(found) => configured.extend(found),
            Err(problem) => problems.push(file.problem(&problem)),
        }
    }
    (configured, problems)
}

async fn read_saved_policy(
    reader: &mut Reader<'_, impl FileSystem>,
    workspace: &Workspace,
    settings: &McpSettings,
) -> Option<Policy> {
    let files = reader.records_in(&McpCacheFolder::EditorPolicy.location(settings)).await;
    let contents = reader.read(&files, MAX_SETTINGS_BYTES).await.into_iter().flatten().flatten();
    let mut saved = contents.filter_map(|bytes| serde_json::from_slice::<SavedPolicy>(&bytes).ok());
    saved.find(|saved| workspace.folders.contains(&path::normalize(&saved.folder))).map(|saved| saved.policy)
}

/// Reads a server's consent and, if that allows it, its approvals and its listing.
async fn read_records(reader: &mut Reader<'_, impl FileSystem>, server: &mut Server) {
    server.set_consent(Stored::parse(reader.read_one(server.locations.consent(), MAX_RECORD_BYTES).await));
    if !server.is_allowed() {
        return;
    }
    let records = reader.records_in(&server.locations.approvals_folder()).await;
    let contents = reader.read(&records, MAX_RECORD_BYTES).await;
    server.approvals.records = records.into_iter().zip(contents.into_iter().map(Stored::parse)).collect();
    if let Some(Ok(bytes)) = reader.read_one(server.locations.listing(), 4 * MAX_LISTING_BYTES).await
        && let Some(listing) = Listing::read(&bytes)
    {
        server.set_listing(listing);
    }
}

/// The server's name, with a number if another server has it.
fn free_label(name: &str, others: &[Server]) -> String {
    let name = one_line(&visible_line(name), MAX_LABEL_CHARS);
    let is_free = |label: &String| {
        !label.is_empty() && !label.eq_ignore_ascii_case(LOCAL) && others.iter().all(|other| other.label != *label)
    };
    let mut labels = once(name.clone()).chain((2..=u32::MAX).map(|number| format!("{name}-{number}")));
    labels.find(is_free).expect("there are more numbers than servers")
}
