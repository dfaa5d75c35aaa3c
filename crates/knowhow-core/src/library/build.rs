//! From found files to skills: copies are merged, names are given out, and configuration is applied.

use std::rc::Rc;

use knowhow_base::path;
use knowhow_base::problem::{Code, FileProblem, Problem, Severity};
use knowhow_skill::spec::is_skill_file;
use knowhow_sources::config::List;
use knowhow_sources::local::agents::Level;
use knowhow_sources::local::{Content, Layout, Scan, ScannedFile, SkillFiles};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Library;
use super::identity::{identity, identity_at};
use super::restriction::{Restriction, Sameness, restrictions};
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

    fn is_rule(&self) -> bool {
        self.content.file.rule_digest.is_some()
    }

    /// Whether it stays in use though `holder` has its name. Agents know a rule by its path, and not by a name, and
    /// the skills of two plugins by their plugins' names.
    fn stands_beside(&self, holder: &Skill) -> bool {
        let plugins = self.file.root.plugin().zip(holder.local().and_then(|local| local.root.plugin()));
        self.is_rule() || plugins.is_some_and(|(ours, theirs)| ours.name != theirs.name)
    }

    /// A repository must not be able to replace a skill that the user pinned, by having one of the same name.
    fn keeps_name(&self) -> bool {
        self.is_listed_as_pinned && self.file.root.scope.is_user()
    }
}

impl Library {
    /// The library of a scan's skills. Those of MCP servers are added afterwards.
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
        let own_backups = backups.iter().filter(|(file, _)| file.root.plugin().is_none());
        self.problems.extend(own_backups.map(|(file, fault)| problem(scan, file, fault)));
        let mut copies = Vec::with_capacity(files.len());
        let (mut failed, mut warned) = (FxHashSet::default(), FxHashSet::default());
        for (&file, restriction) in files.iter().zip(restrictions(scan, &files)) {
            let is_listed_as_pinned = is_listed_as_pinned(scan, &file);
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
        let mut has_real_skills = vec![false; scan.walked.roots.len()];
        for found in &scan.walked.found {
            has_real_skills[found.root] |= found.layout == Layout::Folder || found.format().is_rule();
        }
        self.skills.reserve(copies.len());
        let mut by_document = FxHashMap::with_capacity_and_hasher(copies.len(), FxBuildHasher);
        let mut by_content = FxHashMap::with_capacity_and_hasher(copies.len(), FxBuildHasher);
        let mut by_name = FxHashMap::with_capacity_and_hasher(copies.len(), FxBuildHasher);
        for copy in copies {
            let next = SkillId(self.skills.len());
            let same = *by_document
                .entry(copy.content.document)
                .or_insert_with(|| *by_content.entry(Sameness::of_content(&copy.file)).or_insert(next));
            if same != next {
                if !copy.is_disabled() {
                    self.skills[same.0].merge(scan, copy);
                }
                continue;
            }
            let holder = *by_name.entry(copy.name).or_insert(next);
            let state = if copy.is_disabled() {
                State::Disabled
            } else if holder == next || copy.stands_beside(&self[holder]) {
                State::Active
            } else {
                State::Shadowed(holder)
            };
            let ScannedFile { found, root, .. } = copy.file;
            let file = &copy.content.file;
            let is_note = !file.has_frontmatter
                && found.layout != Layout::Folder
                && !copy.is_rule()
                && has_real_skills[found.root];
            // A plugin's files are not the user's to correct.
            if root.plugin().is_none() {
                self.problems.extend(file.warnings.iter().map(|fault| problem(scan, &copy.file, fault)));
            }
            let mut skill = Skill {
                file: file.clone(),
                document: copy.content.document,
                state,
                restriction: None,
                triggers: Vec::new(),
                pinned: false,
                qualified: holder != next,
                origin: Origin::Local(Local {
                    found: found.clone(),
                    root: root.clone(),
                    copies: Vec::new(),
                    is_note,
                    keeps_name: copy.keeps_name(),
                }),
            };
            skill.triggers = scan.configs.triggers(root.scope, copy.name, || skill.uri(&scan.workspace));
            skill.configure(scan, copy);
            self.skills.push(skill);
        }
    }
}

impl Skill {
    /// Adds another path to the same file, an identical copy, or a rule's copy for another agent.
    fn merge(&mut self, scan: &Scan, copy: &Copy) {
        if copy.is_rule() {
            let (file, other) = (Rc::make_mut(&mut self.file), &copy.content.file);
            file.paths
                .extend(other.paths.iter().filter(|glob| !file.paths.contains(glob)).cloned().collect::<Vec<_>>());
            file.user_only &= other.user_only;
        }
        self.configure(scan, copy);
        if let Origin::Local(local) = &mut self.origin {
            local.keeps_name |= copy.keeps_name();
            local.copies.push((copy.file.found.clone(), copy.file.root.clone()));
        }
    }

    /// Applies what the configuration says of one of its files.
    fn configure(&mut self, scan: &Scan, copy: &Copy) {
        let root = copy.file.root;
        // To a rule in a subfolder, "always" means with every file there.
        self.pinned |=
            copy.is_listed_as_pinned || (copy.content.file.always_apply && !(copy.is_rule() && root.package.is_some()));
        if let Some(name) = copy.file.plugin_name() {
            self.triggers.extend(scan.configs.triggers(root.scope, &name, String::new));
        }
        if let Some((_, config)) = scan.checkout_config(root) {
            self.triggers.extend(config.triggers.selecting(copy.name, String::new).map(|entry| entry.phrases.clone()));
        }
        self.restrict(copy);
    }

    fn restrict(&mut self, copy: &Copy) {
        let Some(restriction) = &copy.restriction else { return };
        if restriction.level == Level::ManualOnly {
            Rc::make_mut(&mut self.file).user_only = true;
        }
        self.restriction = Some(restriction.clone());
    }
}

/// Puts the copies in the order in which they claim their names. That is the order of the search, except that
/// the user's pinned skills go before their rivals, and rules and then disabled skills last, so that they keep no name.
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
    copies.sort_by_key(|copy| {
        (copy.is_disabled(), copy.is_rule(), !(copy.keeps_name() && contested.contains(copy.name)))
    });
}

fn is_listed_as_pinned(scan: &Scan, file: &ScannedFile) -> bool {
    let (scope, checkout_config) = (file.root.scope, scan.checkout_config(file.root).map(|(_, config)| config));
    if !scan.configs.governing(scope).chain(checkout_config).any(|config| config.pinned.may_select(file.name())) {
        return false;
    }
    let identity = identity(scan, file);
    scan.configs.pins(&identity)
        || checkout_config.is_some_and(|config| !config.selecting(scope, List::Pinned, &identity).is_empty())
}

fn is_off(restriction: Option<&Restriction>) -> bool {
    restriction.is_some_and(|restriction| restriction.level == Level::Off)
}

fn problem(scan: &Scan, file: &ScannedFile, fault: &FileProblem) -> Problem {
    fault.at(&scan.workspace.label(file.root.scope, &file.found.location), &file.found.location)
}
