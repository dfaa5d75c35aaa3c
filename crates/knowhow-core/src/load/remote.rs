//! Reading a server's skill: only with the user's leave, only what its entry lists, and verified on every use.

use knowhow_base::digest::sha256;
use knowhow_base::files::{FileSystem, single};
use knowhow_base::problem::Refusal;
use knowhow_base::wording::one_line;
use knowhow_skill::address::Part;
use knowhow_skill::arguments::Arguments;
use knowhow_skill::skill_file::SkillFile;
use knowhow_skill::spec::MAX_FILE_BYTES;
use knowhow_sources::mcp::approval::Approval;
use knowhow_sources::mcp::listing::{Format, SKILL_FILE};
use knowhow_sources::mcp::queue::Answer;
use knowhow_sources::mcp::request::ServerRequest;
use knowhow_sources::mcp::session::ServerError;
use knowhow_sources::mcp::{prompts, store, verify};
use serde_json::{Value, json};

use super::supporting;
use crate::library::Remote;
use crate::message::Requester;

impl Remote {
    pub fn may_load(&self, requester: &Requester) -> bool {
        match requester {
            _ if self.approval == Approval::Approved => true,
            Requester::User => true,
            Requester::Grant(grant) => match (self.granted_content(grant), self.entry().fingerprint()) {
                (Some(content), Some(fingerprint)) => content == fingerprint,
                (Some(content), None) => self.approval == Approval::EachTime && is_digest(content),
                (None, _) => false,
            },
            Requester::Mention | Requester::Model | Requester::Automatic => false,
        }
    }

    /// Names the content that a `/use` has just got, and how often the skill had been revoked by then.
    pub fn grant(&self, arguments: &Arguments) -> Option<String> {
        let fetched_digest = || match self.server.answer(&self.request(SKILL_FILE, arguments).ok()?) {
            Answer::Done(digest) => digest,
            _ => None,
        };
        let content = self.entry().fingerprint().or_else(fetched_digest)?;
        Some(format!("{content}@{}", self.server.revocations(&self.entry().uri)))
    }

    /// The fingerprint or digest in a grant, unless the skill was revoked after it was given.
    fn granted_content<'a>(&self, grant: &'a str) -> Option<&'a str> {
        // The editor's saved conversations may hold grants without a count.
        let (content, revocations) = grant.split_once('@').unwrap_or((grant, "0"));
        (revocations.parse() == Ok(self.server.revocations(&self.entry().uri))).then_some(content)
    }

    /// For the user.
    pub fn unapproved(&self) -> Refusal {
        let uri = self.uri();
        self.withheld(&format!(
            "Read it with Knowhow: Review Remote Skill, or run knowhow review {uri} and then knowhow approve {uri}. \
             To use it once, send /use {uri}."
        ))
    }

    pub fn unfetched(&self) -> Refusal {
        Refusal(format!("The {} has not been fetched yet. To fetch it: knowhow load {}", self.title(), self.uri()))
    }

    /// Has the entry brought up to date. If the server is out of reach, the cache may still do, so that is no refusal.
    pub fn refresh_entry(&self) -> Result<Option<ServerError>, Refusal> {
        let queue = &self.server.queue;
        if queue.is_waiting() {
            return Err(self.unfetched());
        }
        match self.server.ask(&ServerRequest::Renew(self.entry().clone()), true) {
            Answer::NotYet if queue.is_open() => Err(self.unfetched()),
            Answer::NotYet | Answer::Done(_) => Ok(None),
            Answer::Failed(trouble) if trouble.is_fatal() => Ok(Some(trouble)),
            Answer::Failed(trouble) => Err(self.failed(&trouble.cause)),
        }
    }

    pub async fn read(
        &self,
        fs: &impl FileSystem,
        part: &Part,
        arguments: &Arguments,
        requester: &Requester,
    ) -> Result<Vec<u8>, Refusal> {
        if !self.may_load(requester) {
            // A model that is told the command may run it.
            return Err(self.withheld("Only the user may approve it. Tell them, and do not get it in another way."));
        }
        let outage =
            if *requester == Requester::User && !self.entry().is_prompt() { self.refresh_entry()? } else { None };
        self.read_admitted(fs, part, arguments, requester, outage.as_ref()).await
    }

    /// The second half of [`Self::read`]. `outage` is why the server cannot be asked for what the cache lacks.
    pub(super) async fn read_admitted(
        &self,
        fs: &impl FileSystem,
        part: &Part,
        arguments: &Arguments,
        requester: &Requester,
        outage: Option<&ServerError>,
    ) -> Result<Vec<u8>, Refusal> {
        let is_prompt = self.entry().is_prompt();
        let path = match part {
            Part::Body | Part::SkillFile => SKILL_FILE,
            _ if is_prompt => return Err(Refusal(format!("The {} has no files.", self.title()))),
            Part::Manifest => return self.manifest(),
            Part::File(path) => self.supporting(path, requester)?,
        };
        let bytes = match (self.cached(fs, self.digest(path, requester)).await, outage) {
            (Some(bytes), _) => bytes,
            (None, Some(trouble)) => return Err(self.failed(&trouble.cause)),
            (None, None) => self.fetch(fs, path, arguments, requester).await?,
        };
        verify(self.entry(), path, &bytes).map_err(|flaw| self.failed(&flaw))?;
        let has_size = self.entry().file(path).is_some_and(|file| file.size.is_some());
        if !has_size && !self.server.queue.tally(&self.uri(), path, bytes.len()) {
            return Err(self.failed("its files are over the limit of 512 files or 16 MiB in all"));
        }
        if is_prompt || path != SKILL_FILE {
            return Ok(bytes);
        }
        let (file, body) = SkillFile::parse(&bytes).map_err(|fault| self.failed(&fault.message))?;
        match part {
            _ if file.user_only && matches!(requester, Requester::Model | Requester::Automatic) => {
                Err(Refusal(format!("Only the user can start the {}.", self.title())))
            }
            Part::Body => Ok(arguments.fill(body, file.argument_hint.as_deref()).into_bytes()),
            _ => Ok(bytes),
        }
    }

    /// The file with that digest. Anything may have written to the cache, so it is hashed each time.
    pub async fn cached(&self, fs: &impl FileSystem, digest: Option<&str>) -> Option<Vec<u8>> {
        let location = store::file_location(&self.server.setting, &self.server.key, digest?);
        single(fs.read(&[&location], MAX_FILE_BYTES).await).ok().filter(|bytes| Some(sha256(bytes).as_str()) == digest)
    }

    /// The supporting files that the entry lists and that may be read.
    pub fn supporting_files(&self) -> Option<Vec<String>> {
        let paths = self.entry().paths()?.into_iter();
        Some(paths.filter(|path| *path != SKILL_FILE && supporting::is_visible(path)).map(str::to_owned).collect())
    }

    pub(super) fn failed(&self, cause: &str) -> Refusal {
        Refusal(format!("The {} was not loaded: {}.", self.title(), cause.trim_end_matches('.')))
    }

    fn withheld(&self, remedy: &str) -> Refusal {
        let title = self.title();
        Refusal(match self.approval {
            Approval::EachTime => format!("The {title} is loaded only when the user sends /use {}.", self.uri()),
            Approval::Changed => format!("The {title} has changed since it was approved. {remedy}"),
            Approval::Needed | Approval::Approved => format!("The {title} is not approved. {remedy}"),
        })
    }

    fn digest<'a>(&'a self, path: &str, requester: &'a Requester) -> Option<&'a str> {
        match (self.entry().file(path), requester) {
            (Some(file), _) => Some(&file.digest),
            (None, Requester::Grant(grant)) if path == SKILL_FILE => self.granted_content(grant),
            (None, _) => None,
        }
    }

    async fn fetch(
        &self,
        fs: &impl FileSystem,
        path: &str,
        arguments: &Arguments,
        requester: &Requester,
    ) -> Result<Vec<u8>, Refusal> {
        // Without a digest, a second fetch may not bring what the user let in.
        if path == SKILL_FILE && self.approval == Approval::EachTime && *requester != Requester::User {
            return Err(self.unapproved());
        }
        match self.server.ask(&self.request(path, arguments)?, *requester != Requester::Automatic) {
            Answer::NotYet => Err(self.unfetched()),
            Answer::Failed(trouble) => Err(self.failed(&trouble.cause)),
            Answer::Done(digest) => {
                self.cached(fs, digest.as_deref()).await.ok_or_else(|| self.failed("the cache did not keep it"))
            }
        }
    }

    fn request(&self, path: &str, arguments: &Arguments) -> Result<ServerRequest, Refusal> {
        let entry = self.entry();
        let Format::Prompt(parameters) = &entry.format else {
            return Ok(ServerRequest::Fetch { entry: entry.clone(), path: path.to_owned() });
        };
        let arguments = prompts::fill(parameters, arguments).map_err(|flaw| {
            Refusal(format!("The {} {flaw}. It takes: {}", self.title(), prompts::usage(parameters)))
        })?;
        Ok(ServerRequest::RunPrompt { name: entry.uri.clone(), arguments })
    }

    fn supporting<'a>(&self, path: &'a str, requester: &Requester) -> Result<&'a str, Refusal> {
        supporting::check_visible(path)?;
        // An index gives the digest of SKILL.md alone, so an approval covers no more, but the user may ask for more.
        let is_open_ended =
            self.entry().format == Format::Index && matches!(requester, Requester::User | Requester::Grant(_));
        match self.supporting_files() {
            Some(files) if !(files.iter().any(|file| file == path) || (is_open_ended && files.is_empty())) => {
                let (title, shown, offer) = (self.title(), one_line(path, 200), supporting::offer(&files));
                Err(Refusal(format!("The {title} has no supporting file \"{shown}\". {offer}")))
            }
            _ => Ok(path),
        }
    }

    /// In the form that local skills have.
    fn manifest(&self) -> Result<Vec<u8>, Refusal> {
        let entry = self.entry();
        let paths =
            self.supporting_files().ok_or_else(|| Refusal(format!("The {} has no list of files.", self.title())))?;
        let describe = |path: &str| match entry.file(path) {
            Some(file) => json!({ "path": path, "size": file.size, "hash": file.digest }),
            None => json!({ "path": path }),
        };
        let files: Vec<Value> =
            [SKILL_FILE].into_iter().chain(paths.iter().map(String::as_str)).map(describe).collect();
        Ok(serde_json::to_vec_pretty(&json!({ "skill": entry.name, "files": files })).unwrap_or_default())
    }
}

fn is_digest(grant: &str) -> bool {
    grant.starts_with("sha256:")
}
