//! Two files with one name: another skill that hides this one, or a copy that was edited on one side.

use knowhow_base::encoding;
use knowhow_base::files::{FileSystem, read_one};
use knowhow_base::lines::{Line, lines};
use knowhow_base::problem::{Code, FileProblem};
use knowhow_core::engine::Engine;
use knowhow_core::library::{Skill, State};
use knowhow_skill::skill_file::MAX_SKILL_BYTES;
use knowhow_sources::local::FoundFile;
use rustc_hash::{FxHashMap, FxHashSet};

use super::finding::RawFinding;
use crate::checked_file::CheckedFile;

/// Of the longer file's lines, in percent. With fewer in common, two files are different skills.
const MIN_SHARED_BY_COPIES: usize = 50;

pub struct Names<'a> {
    holders: FxHashMap<&'a str, &'a Skill>,
    /// By digest, which covers a disabled skill's identical copies.
    disabled: FxHashSet<u64>,
}

impl<'a> Names<'a> {
    pub fn new(engine: &'a Engine) -> Self {
        let in_state = |state| engine.library.skills.iter().filter(move |skill| skill.state == state);
        Self {
            holders: in_state(State::Active).map(|skill| (skill.name(), skill)).collect(),
            disabled: in_state(State::Disabled).map(|skill| skill.file.digest).collect(),
        }
    }

    /// The skill that answers to a name.
    pub fn holder(&self, name: &str) -> Option<&'a Skill> {
        self.holders.get(name).copied()
    }

    pub fn is_disabled(&self, checked: &CheckedFile) -> bool {
        checked.saved.is_some_and(|file| self.disabled.contains(&file.digest))
    }

    pub async fn rival(
        &self,
        fs: &impl FileSystem,
        checked: &CheckedFile<'_>,
        name: &str,
        text: &str,
    ) -> Option<RawFinding> {
        let holder = self.holder(name)?;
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

/// Nothing where the two differ only in blank lines, trailing spaces, line ends or encoding.
fn compare(text: &str, other: &str, other_label: &str) -> Option<FileProblem> {
    let written = |text| lines(text, 0).filter(|line| !line.is_blank()).collect::<Vec<Line>>();
    let (ours, theirs) = (written(text), written(other));
    let agreeing = ours.iter().zip(&theirs).take_while(|(a, b)| a.text.trim_end() == b.text.trim_end()).count();
    let longer = ours.len().max(theirs.len());
    if agreeing == longer {
        return None;
    }
    // Any two skills of one name have their fences and that name in common.
    let tells = |line: &&Line| line.text.trim() != "---" && !line.text.starts_with("name:");
    let known: FxHashSet<&str> = theirs.iter().filter(tells).map(|line| line.text.trim()).collect();
    let shared = ours.iter().filter(|line| known.contains(line.text.trim())).count();
    let telling = ours.iter().filter(tells).count().max(theirs.iter().filter(tells).count());
    Some(match ours.get(agreeing).or(ours.last()).filter(|_| shared * 100 >= telling * MIN_SHARED_BY_COPIES) {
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
