//! The skill files that were found, each parsed and indexed once per edit.

use std::rc::Rc;

use knowhow_base::encoding;
use knowhow_base::files::{FileSystem, read_files};
use knowhow_base::problem::{Code, FileProblem};
use knowhow_rank::{Document, DocumentId, Index};
use knowhow_skill::format::Format;
use knowhow_skill::skill_file::{self, MAX_SKILL_BYTES, SkillFile};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::found::FoundFile;
use super::stat_cache::{Disk, Outdated, StatCache, batches};

/// A skill file that loaded.
#[derive(Clone, Serialize, Deserialize)]
pub struct Content {
    pub file: Rc<SkillFile>,
    pub document: DocumentId,
    /// The name that it is indexed under, if its frontmatter gives none.
    default_name: Option<String>,
    format: Format,
}

/// A skill file that did not load, and what could still be made out of its frontmatter.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Unloaded {
    pub fault: FileProblem,
    pub name: Option<String>,
    /// `None` if the frontmatter could not be read at all.
    pub always_apply: Option<bool>,
}

impl Unloaded {
    fn new(fault: FileProblem, bytes: Option<&[u8]>) -> Self {
        // UTF-16 without its byte-order mark reads as ASCII with a NUL after each letter.
        let text = bytes.map(|bytes| encoding::decode_lossy(bytes).replace('\0', ""));
        match text.and_then(|text| SkillFile::parse(text.as_bytes()).ok()) {
            Some((file, _)) => Self { fault, name: file.name, always_apply: Some(file.always_apply) },
            None => Self { fault, name: None, always_apply: None },
        }
    }
}

/// The skill files, keyed by real path.
#[derive(Default, Serialize, Deserialize)]
pub struct Contents(StatCache<Result<Content, Unloaded>>);

/// For each real path, the first path that reaches it, which gives the file its format and its default name.
type FirstPaths<'a> = FxHashMap<&'a str, &'a FoundFile>;

impl Contents {
    pub fn get(&self, found: &FoundFile) -> Option<&Result<Content, Unloaded>> {
        self.0.get(found.real())
    }

    /// Reads what was edited or, after a new walk, is new. Tells whether any file is different.
    pub async fn update(
        &mut self,
        disk: &Disk<'_, impl FileSystem>,
        index: &mut Index,
        found: &[Rc<FoundFile>],
        is_new_walk: bool,
    ) -> bool {
        let mut files = self.0.outdated(disk.fs).await;
        if files.is_empty() && !is_new_walk {
            return false;
        }
        let first_paths: FirstPaths = found.iter().rev().map(|found| (found.real(), &**found)).collect();
        if is_new_walk {
            let new = self.follow(disk, index, found, &first_paths).await;
            files.retain(|(real, _)| self.0.get(real).is_some());
            files.extend(new);
        }
        self.read(disk, index, files, &first_paths).await
    }

    /// Forgets the files that are gone or have another name now, and returns those to be read.
    async fn follow(
        &mut self,
        disk: &Disk<'_, impl FileSystem>,
        index: &mut Index,
        found: &[Rc<FoundFile>],
        first_paths: &FirstPaths<'_>,
    ) -> Outdated {
        self.0.start_pass();
        for real in found.iter().map(|found| found.real()) {
            let (Some(Ok(content)), first) = (self.0.get(real), first_paths[real]) else { continue };
            let is_renamed = content.default_name.as_ref().is_some_and(|name| name != first.default_name());
            if is_renamed || content.format != first.format() {
                self.0.mark_unused(real);
            }
        }
        self.0.sweep(|content| content.iter().for_each(|content| index.remove(content.document)));
        self.0.unknown(disk.fs, found.iter().map(|found| found.real())).await
    }

    async fn read(
        &mut self,
        disk: &Disk<'_, impl FileSystem>,
        index: &mut Index,
        files: Outdated,
        first_paths: &FirstPaths<'_>,
    ) -> bool {
        let mut differs = false;
        for batch in batches(&files) {
            for (&(real, stat), bytes) in batch.iter().zip(read_files(disk.fs, &batch, MAX_SKILL_BYTES).await) {
                let failed = bytes.as_ref().is_err_and(|fault| fault.code == Code::Unreadable);
                let mut is_new_value = false;
                let content = match (self.0.get(real), bytes) {
                    (Some(Ok(old)), Ok(bytes)) if old.file.digest == skill_file::digest(&bytes) => Ok(old.clone()),
                    (Some(Err(old)), Err(fault)) if old.fault == fault => Err(old.clone()),
                    (old, bytes) => {
                        is_new_value = true;
                        old.into_iter().flatten().for_each(|old| index.remove(old.document));
                        bytes.map_err(|fault| Unloaded::new(fault, None)).and_then(|bytes| {
                            load(index, first_paths[real].default_name(), first_paths[real].format(), &bytes)
                        })
                    }
                };
                differs |= is_new_value;
                self.0.store(real, disk.trusted_stat(stat, failed), content, is_new_value);
            }
        }
        differs
    }

    pub fn take_unsaved(&mut self) -> bool {
        self.0.take_unsaved()
    }
}

/// Parses and indexes one skill file, as a scan does.
pub fn examine(index: &mut Index, default_name: &str, bytes: &[u8]) -> Result<Content, Unloaded> {
    load(index, default_name, Format::Skill, bytes)
}

fn load(index: &mut Index, default_name: &str, format: Format, bytes: &[u8]) -> Result<Content, Unloaded> {
    let (mut file, body) = SkillFile::parse(bytes).map_err(|fault| Unloaded::new(fault, Some(bytes)))?;
    file.read_as(format, &body);
    let name = file.name.as_deref().unwrap_or(default_name);
    let triggers: Vec<String> = file.triggers().map(str::to_owned).collect();
    let document =
        index.insert(Document { name, description: &file.purpose(), body: Some(&body), triggers: &triggers });
    let default_name = file.name.is_none().then(|| default_name.to_owned());
    Ok(Content { file: Rc::new(file), document, default_name, format })
}
