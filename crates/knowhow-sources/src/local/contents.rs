//! The skill files that were found, each parsed and indexed once per edit.

use std::rc::Rc;

use knowhow_base::files::{FileSystem, read_files};
use knowhow_base::path;
use knowhow_base::problem::{Code, Fault};
use knowhow_rank::{Document, DocumentId, Index};
use knowhow_skill::skill_file::{self, MAX_SKILL_BYTES, SkillFile};
use knowhow_skill::spec::is_skill_file;
use serde::{Deserialize, Serialize};

use super::found::Found;
use super::memo::{Disk, Memo, Outdated, batches};

#[derive(Clone, Serialize, Deserialize)]
pub struct Content {
    pub file: Rc<SkillFile>,
    pub document: DocumentId,
}

/// Keyed by real path.
#[derive(Default, Serialize, Deserialize)]
pub struct Contents(Memo<Result<Content, Fault>>);

impl Contents {
    pub fn get(&self, found: &Found) -> Option<&Result<Content, Fault>> {
        self.0.get(found.real())
    }

    /// Reads what was edited, after following a new walk's result if there is one. Tells whether any file is different.
    pub async fn update(
        &mut self,
        disk: &Disk<'_, impl FileSystem>,
        index: &mut Index,
        walked: Option<&[Rc<Found>]>,
    ) -> bool {
        let mut files = self.0.outdated(disk.fs).await;
        if let Some(found) = walked {
            let new = self.follow(disk, index, found).await;
            files.retain(|(real, _)| self.0.get(real).is_some());
            files.extend(new);
        }
        self.read(disk, index, files).await
    }

    /// Forgets the files that are gone, and returns the new ones.
    async fn follow(&mut self, disk: &Disk<'_, impl FileSystem>, index: &mut Index, found: &[Rc<Found>]) -> Outdated {
        self.0.start_pass();
        let new = found.iter().filter(|found| self.get(found).is_none()).map(|found| found.real());
        let new = self.0.unknown(disk.fs, new).await;
        self.0.sweep(|content| content.iter().for_each(|content| index.remove(content.document)));
        new
    }

    async fn read(&mut self, disk: &Disk<'_, impl FileSystem>, index: &mut Index, files: Outdated) -> bool {
        let mut differs = false;
        for batch in batches(&files) {
            for (&(real, stat), bytes) in batch.iter().zip(read_files(disk.fs, &batch, MAX_SKILL_BYTES).await) {
                let failed = bytes.as_ref().is_err_and(|fault| fault.code == Code::Unreadable);
                let content = match (self.0.get(real), bytes) {
                    (Some(Ok(old)), Ok(bytes)) if old.file.digest == skill_file::digest(&bytes) => Ok(old.clone()),
                    (Some(Err(old)), Err(fault)) if *old == fault => Err(fault),
                    (old, bytes) => {
                        differs = true;
                        old.into_iter().flatten().for_each(|old| index.remove(old.document));
                        bytes.and_then(|bytes| examine(index, real, &bytes))
                    }
                };
                self.0.store(real, disk.vouching(stat, failed), content);
            }
        }
        differs
    }

    pub fn take_unsaved(&mut self) -> bool {
        self.0.take_unsaved()
    }
}

/// All the work that is done on one file's bytes.
pub fn examine(index: &mut Index, real: &str, bytes: &[u8]) -> Result<Content, Fault> {
    let (file, body) = SkillFile::parse(bytes)?;
    let by_path =
        if is_skill_file(path::file_name(real)) { path::file_name(path::parent(real)) } else { path::stem(real) };
    let name = file.name.as_deref().unwrap_or(by_path);
    let document = index.insert(Document { name, description: &file.purpose(), body: Some(&body), triggers: &[] });
    Ok(Content { file: Rc::new(file), document })
}
