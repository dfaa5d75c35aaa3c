//! Reads a server's skill: only with the user's approval, only the files that it lists, and verified on every use.

use knowhow_base::digest::sha256;
use knowhow_base::files::FileSystem;
use knowhow_skill::address::{Part, SKILL_FILE};
use knowhow_skill::arguments::Arguments;
use knowhow_skill::skill_file::SkillFile;
use knowhow_sources::mcp::approval::Approval;
use knowhow_sources::mcp::error::ServerError;
use knowhow_sources::mcp::listing::{Format, is_digest};
use knowhow_sources::mcp::queue::RequestStatus;
use knowhow_sources::mcp::request::ServerRequest;
use knowhow_sources::mcp::{prompts, verify};

use super::error::{FetchError, LoadError};
use super::manifest::{Manifest, ManifestFile};
use super::supporting;
use crate::library::Remote;
use crate::message::Requester;

impl Remote {
    /// Whether `requester` may have the skill's text. Every read of that text asks this.
    pub fn may_load(&self, requester: &Requester) -> bool {
        if self.approval == Approval::Approved {
            return true;
        }
        match requester {
            Requester::User => true,
            Requester::Grant(grant) => match (self.granted_content(grant), self.entry().fingerprint()) {
                (Some(content), Some(fingerprint)) => content == fingerprint,
                (Some(content), None) => self.approval == Approval::EachTime && is_digest(content),
                (None, _) => false,
            },
            Requester::Mention | Requester::Model | Requester::Automatic => false,
        }
    }

    /// The grant for the content that a `/use` has just got: its hash, and how often the skill had been revoked by then.
    pub fn grant(&self, arguments: &Arguments) -> Option<String> {
        let fetched_digest = || match self.server.status_of(&self.request(SKILL_FILE, arguments).ok()?) {
            RequestStatus::Done(digest) => digest,
            _ => None,
        };
        let content = self.entry().fingerprint().or_else(fetched_digest)?;
        Some(format!("{content}@{}", self.server.approvals.revocations(&self.entry().uri)))
    }

    /// The error that tells the user how to approve the skill.
    pub fn unapproved(&self) -> LoadError {
        LoadError::NotApproved { title: self.title(), uri: self.uri(), approval: self.approval, for_model: false }
    }

    /// The supporting files that the entry lists and that may be read, or `None` if the server gives no list.
    pub fn supporting_files(&self) -> Option<Vec<String>> {
        let paths = self.entry().paths()?.into_iter();
        Some(paths.filter(|path| *path != SKILL_FILE && supporting::is_visible(path)).map(str::to_owned).collect())
    }

    pub(super) async fn read(
        &self,
        fs: &impl FileSystem,
        part: &Part,
        arguments: &Arguments,
        requester: &Requester,
    ) -> Result<Vec<u8>, LoadError> {
        if !self.may_load(requester) {
            let (title, uri) = (self.title(), self.uri());
            return Err(LoadError::NotApproved { title, uri, approval: self.approval, for_model: true });
        }
        let outage =
            if *requester == Requester::User && !self.entry().is_prompt() { self.refresh_entry()? } else { None };
        self.read_permitted(fs, part, arguments, requester, outage.as_ref()).await
    }

    /// Has the entry brought up to date. Returns the outage if the server is out of reach, as the cache may still do.
    pub(super) fn refresh_entry(&self) -> Result<Option<ServerError>, LoadError> {
        let queue = &self.server.queue;
        if queue.is_waiting() {
            return Err(self.not_fetched());
        }
        match self.server.request(&ServerRequest::Refresh(self.entry().clone()), true) {
            RequestStatus::NotSent if queue.is_open() => Err(self.not_fetched()),
            RequestStatus::NotSent | RequestStatus::Done(_) => Ok(None),
            RequestStatus::Failed(error) if error.is_fatal() => Ok(Some(error)),
            RequestStatus::Failed(error) => Err(self.failed(error)),
        }
    }

    /// Reads for a requester who may load the skill. `outage` is why the server cannot be asked for what the cache lacks.
    pub(super) async fn read_permitted(
        &self,
        fs: &impl FileSystem,
        part: &Part,
        arguments: &Arguments,
        requester: &Requester,
        outage: Option<&ServerError>,
    ) -> Result<Vec<u8>, LoadError> {
        let entry = self.entry();
        let path = match part {
            Part::Body | Part::SkillFile => SKILL_FILE,
            Part::Manifest | Part::File(_) if entry.is_prompt() => {
                return Err(LoadError::SingleFile { title: self.title() });
            }
            Part::Manifest => return self.manifest(),
            Part::File(path) => self.check_listed(path, requester)?,
        };
        let bytes = match (self.stored(fs, path, requester).await, outage) {
            (Some(bytes), _) => bytes,
            (None, Some(error)) => return Err(self.failed(error.clone())),
            (None, None) => self.fetch(fs, path, arguments, requester).await?,
        };
        verify(entry, path, &bytes).map_err(|mismatch| self.failed(mismatch))?;
        let has_size = entry.file(path).is_some_and(|file| file.size.is_some());
        if !has_size && !self.server.queue.count_file(&self.uri(), path, bytes.len()) {
            return Err(self.failed(FetchError::TooLarge));
        }
        if entry.is_prompt() || path != SKILL_FILE {
            return Ok(bytes);
        }
        let (file, body) =
            SkillFile::parse(&bytes).map_err(|problem| LoadError::Unreadable { title: self.title(), problem })?;
        if file.user_only && matches!(requester, Requester::Model | Requester::Automatic) {
            return Err(LoadError::UserOnly { title: self.title() });
        }
        Ok(if *part == Part::Body { file.fill(&body, arguments, &[]).into_bytes() } else { bytes })
    }

    pub(super) fn not_fetched(&self) -> LoadError {
        LoadError::NotFetched { title: self.title(), uri: self.uri() }
    }

    fn failed(&self, error: impl Into<FetchError>) -> LoadError {
        LoadError::Fetch { title: self.title(), error: error.into() }
    }

    /// The fingerprint or digest in a grant, unless the skill was revoked after it was given.
    fn granted_content<'a>(&self, grant: &'a str) -> Option<&'a str> {
        // Conversations saved by version 0.1.0 have grants without a count.
        let (content, revocations) = grant.split_once('@').unwrap_or((grant, "0"));
        (revocations.parse() == Ok(self.server.approvals.revocations(&self.entry().uri))).then_some(content)
    }

    /// The file from the cache, or else from the text that was kept with its approval.
    async fn stored(&self, fs: &impl FileSystem, path: &str, requester: &Requester) -> Option<Vec<u8>> {
        let digest = match (self.entry().file(path), requester) {
            (Some(file), _) => &file.digest,
            (None, Requester::Grant(grant)) if path == SKILL_FILE => self.granted_content(grant)?,
            (None, _) => return None,
        };
        if let Some(bytes) = self.server.cached_file(fs, digest).await {
            return Some(bytes);
        }
        let text = self.server.approvals.text(fs, &self.entry().uri).await.by_digest.remove(digest)?;
        // The text was kept without its byte-order mark.
        [format!("\u{feff}{text}"), text].map(String::into_bytes).into_iter().find(|bytes| sha256(bytes) == digest)
    }

    async fn fetch(
        &self,
        fs: &impl FileSystem,
        path: &str,
        arguments: &Arguments,
        requester: &Requester,
    ) -> Result<Vec<u8>, LoadError> {
        // Without a digest, a second fetch may not bring what the user let in.
        if path == SKILL_FILE && self.approval == Approval::EachTime && *requester != Requester::User {
            return Err(self.unapproved());
        }
        let cached = match self.server.request(&self.request(path, arguments)?, *requester != Requester::Automatic) {
            RequestStatus::NotSent => return Err(self.not_fetched()),
            RequestStatus::Failed(error) => return Err(self.failed(error)),
            RequestStatus::Done(Some(digest)) => self.server.cached_file(fs, &digest).await,
            RequestStatus::Done(None) => None,
        };
        cached.ok_or_else(|| self.failed(FetchError::NotCached))
    }

    fn request(&self, path: &str, arguments: &Arguments) -> Result<ServerRequest, LoadError> {
        let entry = self.entry();
        let Format::Prompt(parameters) = &entry.format else {
            return Ok(ServerRequest::Fetch { entry: entry.clone(), path: path.to_owned() });
        };
        match prompts::fill(parameters, arguments) {
            Ok(arguments) => Ok(ServerRequest::RunPrompt { name: entry.uri.clone(), arguments }),
            Err(error) => Err(LoadError::Arguments { title: self.title(), error, usage: prompts::usage(parameters) }),
        }
    }

    fn check_listed<'a>(&self, path: &'a str, requester: &Requester) -> Result<&'a str, LoadError> {
        supporting::check_visible(path)?;
        let Some(files) = self.supporting_files() else { return Ok(path) };
        // An index gives the digest of SKILL.md alone, so an approval covers no more, but the user may ask for more.
        let is_open_ended = files.is_empty()
            && self.entry().format == Format::Index
            && matches!(requester, Requester::User | Requester::Grant(_));
        if is_open_ended || files.iter().any(|file| file == path) {
            return Ok(path);
        }
        Err(LoadError::NoSuchFile { title: self.title(), path: path.to_owned(), files })
    }

    fn manifest(&self) -> Result<Vec<u8>, LoadError> {
        let entry = self.entry();
        let supporting = self.supporting_files().ok_or_else(|| LoadError::NoFileList { title: self.title() })?;
        let describe = |path: String| {
            let file = entry.file(&path);
            ManifestFile { size: file.and_then(|file| file.size), hash: file.map(|file| file.digest.clone()), path }
        };
        let files = [SKILL_FILE.to_owned()].into_iter().chain(supporting).map(describe).collect();
        Ok(Manifest { skill: &entry.name, files, truncated: false }.to_json())
    }
}
