//! From found files to skills: copies are merged, names are given out, and configuration is applied.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use knowhow_base::path;
use knowhow_base::problem::{Code, FileProblem, Problem, Severity};
use knowhow_skill::skill_file::SkillFile;
use knowhow_skill::spec::is_skill_file;
use knowhow_sources::local::agents::Level;
use knowhow_sources::local::{Content, Layout, Scan, ScannedFile, SkillFiles};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Library;
use super::identity::{identity, identity_at};
use super::restriction::{Restriction, restrictions};
use super::skill::{Local, Origin, Skill, SkillId, State};

/// A file that loaded, and what the configuration says of it.
struct Copy<'a> {
    file: ScannedFile<'a>,
    content: &'a Content,
    name: &'a str,
    restriction: Option<Rc<Restriction>>,
    /// A `knowhow.json` pins it.
    is_listed_as_pinned: bool,
}

impl Copy<'_> {
    fn is_disabled(&self) -> bool {
        is_off(self.restriction.as_deref())
    }

    /// A repository must not be able to replace a skill that the user pinned, by having one of the same name.
    fn keeps_name(&self) -> bool {
        self.is_listed_as_pinned && self.file.root.scope.is_user()
    }
}

impl Library {
    pub fn build(scan: &Scan) -> Self {
        let mut library = Self {
            workspace: scan.workspace.clone(),
            real_folders: scan.walked.real_folders.clone(),
            budget: scan.configs.budget(),
            sends_all: scan.configs.send_all(),
            records_usage: scan.configs.records_usage(),
            problems: scan.search_problems().collect(),
            ..Self::default()
        };
        library.add_settings_problems(scan);
        library.warn_of_unreached_pins(scan);
        let mut copies = library.load_copies(scan);
        order_claims(&mut copies);
        library.add_skills(scan, &copies);
        library.problems.sort();
        library.problems.dedup();
        library
    }

    fn add_settings_problems(&mut self, scan: &Scan) {
        let mut warned = FxHashSet::default();
        for problem in scan.config_problems().into_iter().chain(scan.agents.problems.iter().cloned()) {
            let is_serious = problem.severity == Severity::Error || problem.code == Code::InvalidAgentSettings;
            if is_serious && warned.insert(problem.location.clone()) {
                self.setup_warnings.push(format!("{}, line {}: {}", problem.path, problem.line, problem.message));
            }
            self.problems.push(problem);
        }
    }

    /// For a pinned skill that the search itself could not reach, as behind a broken link.
    fn warn_of_unreached_pins(&mut self, scan: &Scan) {
        for problem in &scan.walked.problems {
            let location = problem.location.as_str();
            let scope = scan.workspace.scope_of(location);
            let named_after = if is_skill_file(path::file_name(location)) { path::parent(location) } else { location };
            let name = path::file_name(named_after).trim_end_matches(".md");
            if scan.configs.pins(&identity_at(scan, scope, name, location, location)) {
                self.setup_warnings
                    .push(format!("The pinned skill {name} was not sent. {}: {}", problem.path, problem.message));
            }
        }
    }

    /// The files that loaded. The others become problems.
    fn load_copies<'a>(&mut self, scan: &'a Scan) -> Vec<Copy<'a>> {
        let SkillFiles { files, backups } = scan.skill_files();
        self.problems.extend(backups.iter().map(|(file, fault)| problem(scan, file, fault)));
        let mut copies = Vec::with_capacity(files.len());
        let (mut failed, mut warned) = (FxHashSet::default(), FxHashSet::default());
        for (&file, restriction) in files.iter().zip(restrictions(scan, &files)) {
            let has_pins = scan.configs.governing(file.root.scope).any(|config| !config.pinned.is_empty());
            let is_listed_as_pinned = has_pins && scan.configs.pins(&identity(scan, &file));
            let name = file.name();
            let unloaded = match file.content {
                Ok(content) => {
                    copies.push(Copy { file, content, name, restriction, is_listed_as_pinned });
                    continue;
                }
                Err(unloaded) => unloaded,
            };
            let problem = problem(scan, &file, &unloaded.fault);
            let subject = match unloaded.always_apply {
                _ if is_off(restriction.as_deref()) => None,
                _ if is_listed_as_pinned => Some(format!("The pinned skill {name}")),
                Some(true) => Some(format!("The skill {name}, which has alwaysApply: true,")),
                Some(false) => None,
                None => Some(format!("The skill {name}, which may have alwaysApply: true,")),
            };
            if let Some(subject) = subject.filter(|_| warned.insert(file.found.real())) {
                self.setup_warnings.push(format!("{subject} was not sent. {}: {}", problem.path, problem.message));
            }
            if failed.insert(file.found.real()) {
                self.problems.push(problem);
            }
        }
        copies
    }

    fn add_skills(&mut self, scan: &Scan, copies: &[Copy]) {
        let holds_skill_file: FxHashSet<usize> =
            scan.walked.found.iter().filter(|found| found.layout == Layout::Folder).map(|found| found.root).collect();
        let skills = &mut self.skills;
        skills.reserve(copies.len());
        let mut by_document = FxHashMap::with_capacity_and_hasher(copies.len(), FxBuildHasher);
        let mut by_bytes = FxHashMap::with_capacity_and_hasher(copies.len(), FxBuildHasher);
        let mut by_name = FxHashMap::with_capacity_and_hasher(copies.len(), FxBuildHasher);
        for copy in copies {
            let Content { file, document, .. } = copy.content;
            let ScannedFile { found, root, .. } = copy.file;
            let same = *by_document
                .entry(*document)
                .or_insert_with(|| *by_bytes.entry((file.digest, copy.name)).or_insert(skills.len()));
            if let Some(skill) = skills.get_mut(same) {
                if !copy.is_disabled() {
                    skill.merge(copy);
                }
                continue;
            }
            let holder = match by_name.entry(copy.name) {
                Entry::Occupied(holder) => Some(SkillId(*holder.get())),
                Entry::Vacant(free) => {
                    free.insert(skills.len());
                    None
                }
            };
            self.problems.extend(file.warnings.iter().map(|fault| problem(scan, &copy.file, fault)));
            let mut skill = Skill {
                file: file.clone(),
                document: *document,
                state: if copy.is_disabled() { State::Disabled } else { holder.map_or(State::Active, State::Shadowed) },
                restriction: None,
                triggers: Vec::new(),
                pinned: file.always_apply || copy.is_listed_as_pinned,
                qualified: holder.is_some(),
                origin: Origin::Local(Local {
                    found: found.clone(),
                    root: root.clone(),
                    copies: Vec::new(),
                    is_note: !file.has_frontmatter
                        && found.layout != Layout::Folder
                        && holds_skill_file.contains(&found.root),
                    keeps_name: copy.keeps_name(),
                }),
            };
            skill.restrict(copy);
            skill.triggers = scan.configs.triggers(root.scope, copy.name, || skill.uri(&scan.workspace));
            skills.push(skill);
        }
    }
}

impl Skill {
    fn merge(&mut self, copy: &Copy) {
        self.pinned |= copy.is_listed_as_pinned;
        self.restrict(copy);
        if let Origin::Local(local) = &mut self.origin {
            local.keeps_name |= copy.keeps_name();
            local.copies.push((copy.file.found.clone(), copy.file.root.clone()));
        }
    }

    fn restrict(&mut self, copy: &Copy) {
        let Some(restriction) = &copy.restriction else { return };
        if restriction.level == Level::ManualOnly {
            let mut file = SkillFile::clone(&self.file);
            file.user_only = true;
            self.file = Rc::new(file);
        }
        self.restriction = Some(restriction.clone());
    }
}

/// Puts the copies in the order in which they claim their names. That is the order of the search, except that
/// the user's pinned skills go before their rivals, and disabled skills last, so that they keep no name.
fn order_claims(copies: &mut [Copy]) {
    // A skill whose folder has its name goes before a neighbour that merely gives itself that name.
    let mut first_claims: FxHashMap<(usize, &str), usize> = FxHashMap::default();
    if copies.iter().any(|copy| copy.name != copy.file.found.default_name()) {
        for position in 0..copies.len() {
            let Copy { file, name, .. } = copies[position];
            if name != file.found.default_name() {
                first_claims.entry((file.found.root, name)).or_insert(position);
            } else if let Some(first) = first_claims.remove(&(file.found.root, name))
                && copies[first].file.shelf() == file.shelf()
            {
                copies.swap(first, position);
            }
        }
    }

    let kept: FxHashMap<&str, u64> =
        copies.iter().filter(|copy| copy.keeps_name()).map(|copy| (copy.name, copy.content.file.digest)).collect();
    let is_rival = |copy: &&Copy| kept.get(copy.name).is_some_and(|digest| *digest != copy.content.file.digest);
    let contested: FxHashSet<&str> = copies.iter().filter(is_rival).map(|copy| copy.name).collect();
    copies.sort_by_key(|copy| (copy.is_disabled(), !(copy.keeps_name() && contested.contains(copy.name))));
}

fn is_off(restriction: Option<&Restriction>) -> bool {
    restriction.is_some_and(|restriction| restriction.level == Level::Off)
}

fn problem(scan: &Scan, file: &ScannedFile, fault: &FileProblem) -> Problem {
    fault.at(&scan.workspace.label(file.root.scope, &file.found.location), &file.found.location)
}
