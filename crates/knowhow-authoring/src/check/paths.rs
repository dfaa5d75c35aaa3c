//! A skill whose `paths` can hold no file, and that so never applies by them.

use knowhow_base::files::{FileSystem, Kind, borrowed};
use knowhow_base::problem::{Code, FileProblem};
use knowhow_base::wording::one_line;
use knowhow_base::{glob, path};
use knowhow_skill::skill_file::SkillFile;

use crate::checked_file::CheckedFile;

/// Looks only at the folders that the patterns start with, since a search of the workspace has no bound.
pub async fn unmatched(fs: &impl FileSystem, checked: &CheckedFile<'_>, file: &SkillFile) -> Option<FileProblem> {
    let home = checked.project_folder()?;
    let patterns = file.paths.iter().filter(|pattern| !pattern.starts_with('!'));
    let starts: Vec<String> = patterns.map(|pattern| literal_start(pattern)).collect::<Option<_>>()?;
    let locations: Vec<String> = starts.iter().map(|start| path::join(home, start)).collect();
    let are_all_missing = fs.stat(&borrowed(&locations)).await.iter().all(|stat| stat.kind == Kind::Missing);
    let first = starts.first().filter(|_| are_all_missing)?;
    let message = format!("These paths match no file, as there is no \"{}\".", one_line(first, 80));
    Some(FileProblem::new(Code::MatchesNothing, message))
}

/// `None` if the pattern can match in any folder.
fn literal_start(pattern: &str) -> Option<String> {
    let parts = pattern.split('/').filter(|part| !matches!(*part, "" | "."));
    let literal: Vec<&str> = parts.take_while(|part| glob::is_literal(part)).collect();
    (pattern.trim_end_matches('/').contains('/') && !literal.is_empty()).then(|| literal.join("/"))
}
