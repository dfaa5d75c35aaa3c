//! Two files with one name: another skill that hides this one, or a copy that was edited on one side.

use knowhow_base::encoding;
use knowhow_base::files::{FileSystem, read_one};
use knowhow_base::lines::{Line, lines};
use knowhow_base::problem::{Code, FileProblem};
use knowhow_core::engine::Engine;
use knowhow_core::library::{Library, SkillId, State};
use knowhow_skill::skill_file::MAX_SKILL_BYTES;
use knowhow_sources::local::FoundFile;
use rustc_hash::{FxHashMap, FxHashSet};

use super::finding::RawFinding;
use crate::checked_file::CheckedFile;

/// Two files that share less than this percentage of the longer one's lines are different skills.
const MIN_SHARED_PERCENT: usize = 50;

/// The library's skills, indexed so that a check of one file takes constant time.
pub struct Names<'a> {
    library: &'a Library,
    /// The first skill of each name. Disabled skills come last, so it is disabled only if all of that name are.
    by_name: FxHashMap<&'a str, SkillId>,
    by_real_path: FxHashMap<&'a str, SkillId>,
    /// The digests of the disabled skills, which cover their identical copies.
    disabled: FxHashSet<u64>,
}

impl<'a> Names<'a> {
    pub fn new(engine: &'a Engine) -> Self {
        let library = &engine.library;
        let disabled = library.skills.iter().filter(|skill| skill.state == State::Disabled);
        Self {
            library,
            by_name: library.iter().rev().map(|(id, skill)| (skill.name(), id)).collect(),
            by_real_path: library.iter().filter_map(|(id, skill)| Some((skill.local()?.found.real(), id))).collect(),
            disabled: disabled.map(|skill| skill.file.digest).collect(),
        }
    }

    /// The skill of that name, even if it is disabled.
    pub fn any(&self, name: &str) -> Option<SkillId> {
        self.by_name.get(name).copied()
    }

    /// The skill that answers to a name.
    pub fn holder(&self, name: &str) -> Option<SkillId> {
        self.any(name).filter(|&id| self.library[id].state == State::Active)
    }

    /// The skill that was loaded from this file. A mere copy has none.
    pub fn skill_of(&self, checked: &CheckedFile) -> Option<SkillId> {
        self.by_real_path.get(checked.found.real()).copied()
    }

    pub fn is_disabled(&self, checked: &CheckedFile) -> bool {
        checked.saved.is_some_and(|file| self.disabled.contains(&file.digest))
    }

    /// The finding on a file whose `name` another skill holds.
    pub async fn rival(
        &self,
        fs: &impl FileSystem,
        checked: &CheckedFile<'_>,
        name: &str,
        text: &str,
    ) -> Option<RawFinding> {
        // Agents know a rule by its path, so rules of one name all apply.
        if checked.found.format().is_rule() {
            return None;
        }
        let holder = &self.library[self.holder(name)?];
        let local = holder.local().filter(|local| local.found.real() != checked.found.real())?;
        // An unsaved edit may give it a name that it will take from the present holder.
        let place = |found: &FoundFile| (found.root, found.location.matches('/').count(), found.location.clone());
        let will_win = checked.name() != name && place(checked.found) < place(&local.found);
        // A package's or a workspace folder's own skill is meant to share a name: it wins while a file there is in play.
        let wins_at_home = !checked.root.scope.is_user()
            && (checked.root.scope, &checked.root.package) != (local.root.scope, &local.root.package);
        if (wins_at_home && !local.keeps_name) || will_win {
            return None;
        }
        let other = read_one(fs, local.found.real(), MAX_SKILL_BYTES).await.ok()?;
        let problem = compare(text, &encoding::decode(&other).ok()?, &holder.label(checked.workspace))?;
        Some(RawFinding { related: Some(local.found.location.clone()), ..problem.into() })
    }
}

/// Says how a file differs from its namesake. `None` if the two differ only in blank lines, trailing spaces, line ends or encoding.
fn compare(text: &str, other: &str, other_label: &str) -> Option<FileProblem> {
    let written = |text| lines(text, 0).filter(|line| !line.is_blank()).collect::<Vec<Line>>();
    let (ours, theirs) = (written(text), written(other));
    let agreeing = ours.iter().zip(&theirs).take_while(|(a, b)| a.text.trim_end() == b.text.trim_end()).count();
    let longer = ours.len().max(theirs.len());
    if agreeing == longer {
        return None;
    }
    // Any two skills of one name have their fences and that name in common.
    let is_own = |line: &&Line| line.text.trim() != "---" && !line.text.starts_with("name:");
    let known: FxHashSet<&str> = theirs.iter().filter(is_own).map(|line| line.text.trim()).collect();
    let shared = ours.iter().filter(|line| known.contains(line.text.trim())).count();
    let own_lines = ours.iter().filter(is_own).count().max(theirs.iter().filter(is_own).count());
    Some(match ours.get(agreeing).or(ours.last()).filter(|_| shared * 100 >= own_lines * MIN_SHARED_PERCENT) {
        Some(line) => {
            let message = format!(
                "This copy differs from {other_label} from here on, and Knowhow uses that one. Make them the same, or \
                 replace one with a link to the other."
            );
            FileProblem::new(Code::DriftedCopy, message).within(text, line.content())
        }
        None => {
            let message = format!(
                "{other_label} has the same name and comes first, so this skill is sent only when its URI is given. \
                 Rename or disable one of them."
            );
            FileProblem::new(Code::ShadowedName, message)
        }
    })
}
