//! Which of the files that a walk found are skills' files. The library and the checks both start from this list.

use knowhow_base::problem::{Code, FileProblem};
use rustc_hash::{FxHashMap, FxHashSet};

use super::backups::{Certainty, is_backup_folder, originals};
use super::scan::Scan;
use super::scanned_file::ScannedFile;

/// The skills' files in order of precedence, and the backups that were set aside.
pub struct SkillFiles<'a> {
    pub files: Vec<ScannedFile<'a>>,
    pub backups: Vec<(ScannedFile<'a>, FileProblem)>,
}

impl Scan {
    pub fn skill_files(&self) -> SkillFiles<'_> {
        let scanned = self.walked.found.iter().filter_map(|found| {
            Some(ScannedFile { found, root: &self.walked.roots[found.root], content: self.contents.get(found)? })
        });
        let all: Vec<ScannedFile> = scanned.filter(ScannedFile::is_skill).collect();
        if !all.iter().any(|file| file.found.has_backup_mark) {
            return SkillFiles { files: all, backups: Vec::new() };
        }

        let by_place: FxHashMap<_, _> =
            all.iter().map(|file| ((file.shelf(), file.found.default_name()), file)).collect();
        let live = all.iter().filter(|file| !self.looks_like_backup(file));
        let live_names: FxHashSet<&str> = live.map(ScannedFile::name).collect();
        let mut sorted = SkillFiles { files: Vec::new(), backups: Vec::new() };
        for file in &all {
            let original = if self.looks_like_backup(file) && live_names.contains(file.name()) {
                Some(file.name())
            } else {
                original_beside(file, &by_place)
            };
            match original {
                Some(original) => sorted.backups.push((*file, backup_fault(original))),
                None => sorted.files.push(*file),
            }
        }
        sorted
    }

    /// Whether its path, taken alone, is that of a backup of the skill that it names.
    fn looks_like_backup(&self, file: &ScannedFile) -> bool {
        if !file.found.has_backup_mark {
            return false;
        }
        let own_name = file.found.default_name();
        let mut folders = file.root.own_part(&self.workspace, file.shelf()).split('/');
        (own_name != file.name() && !originals(own_name).is_empty()) || folders.any(is_backup_folder)
    }
}

/// The name of the neighbour that `file` is a backup of, going by their folders' names. Either may lack a `name`.
fn original_beside<'a>(
    file: &ScannedFile<'a>,
    by_place: &FxHashMap<(&'a str, &'a str), &ScannedFile<'a>>,
) -> Option<&'a str> {
    let own_name = file.found.default_name();
    if !file.found.has_backup_mark || file.given_name() == Some(own_name) {
        return None;
    }
    originals(own_name).into_iter().find_map(|(name, certainty)| {
        let neighbour = by_place.get(&(file.shelf(), name))?;
        let same_description = file
            .parsed()
            .zip(neighbour.parsed())
            .is_some_and(|(ours, theirs)| !ours.description.is_empty() && ours.description == theirs.description);
        let is_backup = certainty == Certainty::Sure || same_description || file.name() == neighbour.name();
        is_backup.then(|| neighbour.name())
    })
}

fn backup_fault(original: &str) -> FileProblem {
    let message = format!(
        "This looks like a backup of the skill {original}, so it is not used. Other agents may still load it: move it \
         out of the skills folder, or give it a name of its own."
    );
    FileProblem::new(Code::BackupCopy, message)
}
