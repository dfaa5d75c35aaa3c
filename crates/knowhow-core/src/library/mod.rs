//! The skills of a workspace, in order of precedence, and how a name or an address finds one.

mod build;
mod identity;
pub mod lookup;
mod remote;
mod restriction;
mod skill;

use std::cell::OnceCell;
use std::rc::Rc;

use knowhow_base::path;
use knowhow_base::problem::{Code, Problem, Refusal, Severity};
use knowhow_base::wording::one_line;
use knowhow_base::workspace::Workspace;
use knowhow_sources::mcp::servers::Server;
use rustc_hash::{FxBuildHasher, FxHashMap};
use unicode_normalization::UnicodeNormalization;

pub use self::identity::identity;
pub use self::remote::Remote;
pub use self::restriction::{Cause, Restriction};
pub use self::skill::{Local, Origin, Skill, SkillId, State};

const MAX_NEAREST_NAMES: usize = 3;
const MIN_NAME_SIMILARITY: f64 = 0.8;
const MAX_QUOTED_CHARS: usize = 80;

/// The skills of one workspace, from all sources, and what went wrong while they were found.
#[derive(Default)]
pub struct Library {
    pub workspace: Workspace,
    /// The real path of each workspace folder.
    pub real_folders: Vec<String>,
    /// The setting `budget`.
    pub budget: Option<usize>,
    /// The setting `sendAll`.
    pub sends_all: bool,
    /// False if a `knowhow.json` has `"usage": false`.
    pub records_usage: bool,
    pub skills: Vec<Skill>,
    pub problems: Vec<Problem>,
    /// A sentence for each thing that the user set up and that is not in force: a settings file that cannot be read,
    /// or a pinned skill that did not load. Every front end should show these with every message.
    pub setup_warnings: Vec<String>,
    pub servers: Vec<Rc<Server>>,
    /// The skill for each name that `find` takes. It is built on first use, since most messages name no skill.
    by_name: OnceCell<FxHashMap<String, SkillId>>,
}

impl std::ops::Index<SkillId> for Library {
    type Output = Skill;

    fn index(&self, id: SkillId) -> &Skill {
        &self.skills[id.0]
    }
}

impl Library {
    /// Every skill with its id, in order of precedence.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (SkillId, &Skill)> {
        self.skills.iter().enumerate().map(|(position, skill)| (SkillId(position), skill))
    }

    /// The library's problems and those of its servers: what `list` shows.
    pub fn all_problems(&self) -> impl Iterator<Item = Problem> {
        self.problems.iter().cloned().chain(self.servers.iter().flat_map(|server| server.problems()))
    }

    /// The skill that answers to a name, to a name with a qualifier, or to `plugin:skill`.
    pub fn find(&self, id: &str) -> Option<SkillId> {
        let by_name = self.by_name.get_or_init(|| self.index_names());
        by_name.get(id).or_else(|| by_name.get(&id.nfc().to_string())).copied()
    }

    fn index_names(&self) -> FxHashMap<String, SkillId> {
        let mut by_name = FxHashMap::with_capacity_and_hasher(self.skills.len(), FxBuildHasher);
        let mut aliases = Vec::new();
        for (id, skill) in self.iter() {
            let name = if skill.qualified { skill.id(&self.workspace) } else { skill.name().to_owned() };
            // macOS may store a folder's accents decomposed, while keyboards type them composed.
            if !name.is_ascii() {
                aliases.push((name.nfc().to_string(), id));
            }
            if !skill.qualified || name != skill.name() {
                by_name.entry(name).or_insert(id);
            }
            for (found, root) in skill.files() {
                let Some(plugin) = root.plugin() else { continue };
                aliases
                    .extend([skill.name(), found.default_name()].map(|name| (format!("{}:{name}", plugin.name), id)));
            }
        }
        for (alias, id) in aliases {
            by_name.entry(alias).or_insert(id);
        }
        by_name
    }

    /// Offers the nearest names among the `visible` skills.
    pub fn not_found(&self, name: &str, visible: impl Fn(&Skill) -> bool) -> Refusal {
        let name = one_line(name, MAX_QUOTED_CHARS);
        let wanted = name.to_lowercase();
        let similarity = |candidate: &str| {
            let candidate = candidate.to_lowercase();
            let overlaps = wanted.len() > 2 && candidate.contains(&wanted);
            strsim::jaro_winkler(&wanted, &candidate).max(if overlaps { MIN_NAME_SIMILARITY } else { 0.0 })
        };
        let names =
            self.skills.iter().filter(|skill| skill.state != State::Disabled && visible(skill)).map(Skill::name);
        let mut near: Vec<_> =
            names.map(|name| (similarity(name), name)).filter(|(score, _)| *score >= MIN_NAME_SIMILARITY).collect();
        near.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
        near.dedup();
        let near: Vec<&str> = near.iter().take(MAX_NEAREST_NAMES).map(|(_, name)| *name).collect();
        let offer = if near.is_empty() { String::new() } else { format!(" Did you mean {}?", near.join(", ")) };
        // A file that failed to load has no name, so its path is all there is to go by.
        let is_its_path = |problem: &&Problem| problem.path.split('/').any(|part| path::stem(part) == name);
        let is_skipped = |problem: &&Problem| {
            problem.severity == Severity::Error || matches!(problem.code, Code::BrokenLink | Code::LinkOutOfReach)
        };
        let cause = self.problems.iter().filter(is_skipped).find(is_its_path);
        let cause = cause.map(|problem| format!(" {}: {}", problem.path, problem.message));
        Refusal(format!("No skill is named \"{name}\".{}", cause.unwrap_or(offer)))
    }
}
