//! The findings that depend on the other skills in the library, and not on one file alone.

use knowhow_base::files::{FileSystem, Kind};
use knowhow_base::problem::{Code, FileProblem};
use knowhow_base::wording::thousands;
use knowhow_core::delivery::Delivery;
use knowhow_core::engine::Engine;
use knowhow_core::frame;
use knowhow_core::library::{Skill, State};
use knowhow_core::message::{Message, Reason};
use knowhow_core::prompt::{Excess, Outcome};
use knowhow_skill::frontmatter::Key;
use knowhow_sources::local::agents::CLAUDE;
use rustc_hash::{FxHashMap, FxHashSet};

use super::finding::RawFinding;
use crate::checked_file::CheckedFile;
use crate::overlap;

/// Findings by the real path of their skill's file, each with the key to mark there.
#[derive(Default)]
pub struct LibraryFindings(FxHashMap<String, Vec<(Key, RawFinding)>>);

impl LibraryFindings {
    /// `wanted` has the paths of the files that are being checked.
    pub async fn new(
        fs: &impl FileSystem,
        engine: &Engine,
        hooks: &[Delivery<'_>],
        wanted: &FxHashSet<String>,
    ) -> Self {
        let mut findings = Self::default();
        findings.add_overlaps(engine, wanted);
        findings.add_claude_code_choices(engine);
        findings.add_pins_over_budget(fs, engine).await;
        findings.add_over_hook_limits(fs, engine, hooks).await;
        findings
    }

    /// Hands over the findings on the file at this real path.
    pub fn take(&mut self, real: &str) -> impl Iterator<Item = (Key, RawFinding)> + use<> {
        self.0.remove(real).into_iter().flatten()
    }

    fn add(&mut self, skill: &Skill, key: Key, problem: FileProblem, related: Option<&str>) {
        if let Some(local) = skill.local() {
            let finding = RawFinding { related: related.map(str::to_owned), ..problem.into() };
            self.0.entry(local.found.real().to_owned()).or_default().push((key, finding));
        }
    }

    /// An overlap is reported once: on the later skill, or on the earlier if the later one is not checked.
    fn add_overlaps(&mut self, engine: &Engine, wanted: &FxHashSet<String>) {
        let library = &engine.library;
        let is_checked = |skill: &Skill| {
            let mut own_files = skill.files().filter(|(_, root)| root.plugin().is_none());
            own_files.any(|(found, _)| wanted.contains(&found.location) || wanted.contains(found.real()))
        };
        for overlap in overlap::find(library) {
            let (later, earlier) = (&library[overlap.skill], &library[overlap.other]);
            let (skill, other) = if is_checked(later) { (later, earlier) } else { (earlier, later) };
            let message = format!(
                "This description is {:.0}% the same as that of {} ({}), so the two compete for the same messages. \
                 Remove one, or say in each what sets it apart.",
                overlap.similarity * 100.0,
                other.name(),
                other.label(&library.workspace)
            );
            let problem = FileProblem::new(Code::Overlap, message);
            self.add(skill, Key::Description, problem, other.location());
        }
    }

    /// Claude Code prefers a personal skill to the workspace's, and Knowhow does the opposite.
    fn add_claude_code_choices(&mut self, engine: &Engine) {
        let workspace = &engine.library.workspace;
        let mut personal = FxHashMap::default();
        for checked in CheckedFile::all(&engine.scan) {
            // A plugin's skill is `/PLUGIN:NAME` there, so it competes for no name.
            let is_personal = checked.root.scope.is_user() && checked.root.plugin().is_none();
            if is_personal && CLAUDE.finds(workspace, checked.scanned.root, checked.scanned.found) {
                // Claude Code knows a skill by its folder's name.
                personal.entry(checked.found.default_name()).or_insert(checked);
            }
        }
        for skill in engine.library.skills.iter().filter(|skill| skill.state == State::Active) {
            let Some(local) = skill.local().filter(|local| !local.root.scope.is_user()) else { continue };
            let Some(rival) = personal.get(local.found.default_name()).or(personal.get(skill.name())) else { continue };
            if rival.saved.is_some_and(|file| file.digest != skill.file.digest) {
                let message = format!(
                    "Knowhow sends this skill, but /{} in Claude Code runs {}, because it prefers a personal skill. \
                     Rename one of them.",
                    rival.found.default_name(),
                    rival.label()
                );
                let problem = FileProblem::new(Code::AgentChoosesOther, message);
                self.add(skill, Key::Name, problem, Some(&rival.found.location));
            }
        }
    }

    /// A pin that is over the budget even alone is found by the check of its own file.
    async fn add_pins_over_budget(&mut self, fs: &impl FileSystem, engine: &Engine) {
        let answer = engine.answer(fs, &Message::default(), &Delivery::default()).await;
        let tokens = |skill: &Skill| frame::tokens(skill, &engine.library.workspace);
        let pins = || answer.chosen().filter(|chosen| chosen.reason == Reason::Pinned);
        let (total, budget) = (pins().map(|pin| tokens(pin.skill)).sum(), answer.prompt.budget);
        for pin in pins().filter(|pin| matches!(pin.outcome, Outcome::TooLarge { .. }) && tokens(pin.skill) <= budget) {
            let message = format!(
                "The pinned skills take about {} tokens together and the budget is {}, so the text of {} is not sent. \
                 Unpin or shorten one, or raise the budget.",
                thousands(total),
                thousands(budget),
                pin.skill.name()
            );
            self.add(pin.skill, Key::Name, FileProblem::new(Code::OverBudget, message), None);
        }
    }

    /// A pin is reported for every agent. A small library that goes whole is reported only for those on this machine.
    async fn add_over_hook_limits(&mut self, fs: &impl FileSystem, engine: &Engine, hooks: &[Delivery<'_>]) {
        for hook in hooks {
            let (Some(agent), Some(max_chars)) = (hook.agent, hook.max_chars) else { continue };
            let folder = agent.user_folder(&engine.scan.workspace);
            let is_here = fs.stat(&[&folder]).await.iter().any(|stat| stat.kind == Kind::Folder);
            for chosen in engine.answer(fs, &Message::default(), hook).await.chosen() {
                let is_too_long = matches!(chosen.outcome, Outcome::TooLarge { excess: Excess::Chars(_), .. });
                if is_too_long && (is_here || chosen.reason == Reason::Pinned) {
                    let message = format!(
                        "This skill goes with every message, but does not fit in the {} characters that {}'s hook \
                         can carry. There the model is only told to read it. Move detail into supporting files.",
                        thousands(max_chars),
                        agent.name
                    );
                    self.add(chosen.skill, Key::Name, FileProblem::new(Code::OverHookLimit, message), None);
                }
            }
        }
    }
}
