//! Which of the files that a walk found are skills' files. The library and the checks both start from this list.

use knowhow_base::problem::{Code, FileProblem};
use rustc_hash::{FxHashMap, FxHashSet};

use super::backups::{Certainty, is_backup_folder, originals};
use super::scan::Scan;
use super::scanned_file::ScannedFile;

/// Comparing every pair would take quadratic time.
const MAX_NAMESAKES_COMPARED: usize = 16;

/// The skills' files in order of precedence, and the backups that were set aside.
pub struct SkillFiles<'a> {
    pub files: Vec<ScannedFile<'a>>,
    pub backups: Vec<(ScannedFile<'a>, FileProblem)>,
}

impl Scan {
    pub fn skill_files(&self) -> SkillFiles<'_> {
        let mut sorted = SkillFiles { files: Vec::with_capacity(self.walked.found.len()), backups: Vec::new() };
        for (position, file) in self.candidates().enumerate() {
            match self.backups.get(&position) {
                Some(original) => sorted.backups.push((file, backup_fault(original))),
                None => sorted.files.push(file),
            }
        }
        sorted
    }

    /// The skills' files, and their backups.
    fn candidates(&self) -> impl Iterator<Item = ScannedFile<'_>> {
        let scanned = self.walked.found.iter().filter_map(|found| {
            Some(ScannedFile { found, root: &self.walked.roots[found.root], content: self.contents.get(found)? })
        });
        scanned.filter(ScannedFile::is_skill)
    }

    /// For each backup among the `candidates`, by its position, the name of its original.
    pub(super) fn find_backups<'a>(&'a self) -> FxHashMap<usize, String> {
        let all: Vec<ScannedFile> = self.candidates().collect();
        let namesakes = Namesakes::new(&all);

        // Few files have a mark, so only the skills that those may be copies of are looked at.
        let marked = all.iter().filter(|file| file.found.has_backup_mark);
        let mut suspected: FxHashSet<&str> = marked.clone().map(ScannedFile::name).collect();
        suspected.extend(marked.flat_map(|file| originals(file.found.default_name())).map(|(name, _)| name));
        let involved: Vec<&ScannedFile> = all
            .iter()
            .filter(|file| suspected.contains(file.name()) || suspected.contains(file.found.default_name()))
            .collect();
        let by_place: FxHashMap<_, _> =
            involved.iter().map(|&file| ((file.shelf(), file.found.default_name()), file)).collect();
        let live = involved.iter().copied().filter(|file| !self.looks_like_backup(file));
        let live_names: FxHashSet<&str> = live.map(ScannedFile::name).collect();
        let original_of = |file: &ScannedFile<'a>| {
            let is_marked_copy = self.looks_like_backup(file) && live_names.contains(file.name());
            if is_marked_copy || namesakes.has_original_of(file) {
                return Some(file.name());
            }
            original_beside(file, &by_place)
        };
        all.iter().enumerate().filter_map(|(position, file)| Some((position, original_of(file)?.to_owned()))).collect()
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

/// The skills that may share a name with a neighbour, by their shelf and that name. The shortest folder name is first.
struct Namesakes<'a>(FxHashMap<(&'a str, &'a str), Vec<ScannedFile<'a>>>);

impl<'a> Namesakes<'a> {
    fn new(all: &[ScannedFile<'a>]) -> Self {
        let renamed = all.iter().filter(|file| Self::is_renamed(file));
        let mut groups: FxHashMap<_, _> = renamed.map(|file| ((file.shelf(), file.name()), Vec::new())).collect();
        let names: FxHashSet<&str> = groups.keys().map(|&(_, name)| name).collect();
        for file in all.iter().filter(|file| names.contains(file.name())) {
            groups.entry((file.shelf(), file.name())).and_modify(|group| group.push(*file));
        }
        groups.values_mut().for_each(|group| group.sort_by_key(|file| file.found.default_name().len()));
        Self(groups)
    }

    fn is_renamed(file: &ScannedFile) -> bool {
        file.name() != file.found.default_name() && !file.found.format().is_rule()
    }

    /// Whether a neighbour has its name, in a folder whose name its own folder adds to, as `_db` and `db2` do to `db`.
    fn has_original_of(&self, file: &ScannedFile<'a>) -> bool {
        if self.0.is_empty() || !Self::is_renamed(file) {
            return false;
        }
        let own = file.found.default_name();
        let neighbours = self.0.get(&(file.shelf(), file.name())).into_iter().flatten();
        neighbours.take(MAX_NAMESAKES_COMPARED).any(|other| {
            let theirs = other.found.default_name();
            // A word in front, as in `git-init` beside `init`, more often tells two skills apart.
            let is_added_to =
                |(before, _): (&str, _)| !before.contains(char::is_alphabetic) || are_described_alike(file, other);
            own != theirs && own.split_once(theirs).is_some_and(is_added_to) && other.found.real() != file.found.real()
        })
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
        let is_marked =
            certainty == Certainty::Sure || (certainty == Certainty::Probable && file.given_name().is_none());
        let is_backup = is_marked || are_described_alike(file, neighbour) || file.name() == neighbour.name();
        is_backup.then(|| neighbour.name())
    })
}

fn are_described_alike(file: &ScannedFile, other: &ScannedFile) -> bool {
    let both = file.parsed().zip(other.parsed());
    both.is_some_and(|(ours, theirs)| !ours.description.is_empty() && ours.description == theirs.description)
}

fn backup_fault(original: &str) -> FileProblem {
    let message = format!(
        "This looks like a backup of the skill {original}, so it is not used. Other agents may still load it: move it \
         out of the skills folder, or give it a name of its own."
    );
    FileProblem::new(Code::BackupCopy, message)
}
