//! Why a skill is disabled or manual only, where that is decided outside the skill's own file.

use std::rc::Rc;

use knowhow_base::path;
use knowhow_base::workspace::Scope;
use knowhow_sources::config::{CONFIG_FILE, Config, Identity, List};
use knowhow_sources::local::agents::{Agent, InvocationPolicy, Level};
use knowhow_sources::local::{Scan, ScannedFile};
use rustc_hash::FxHashMap;

use super::identity::identity;

/// A file's decision that a skill is off, or that only the user may start it.
pub struct Restriction {
    pub level: Level,
    pub cause: Cause,
    /// The file that decided it, as users know its path.
    pub file: String,
    /// The workspace folder beyond which it has no effect, if any.
    only_in: Scope,
}

/// The kind of file behind a restriction.
pub enum Cause {
    /// An entry of `disabled` in a `knowhow.json`.
    Listed,
    /// A `knowhow.json` whose `disabled` cannot be read, and so may name any skill.
    BrokenConfig,
    Agent(&'static Agent),
    /// The skill's `agents/openai.yaml`.
    InvocationPolicy,
}

impl Restriction {
    /// What the `knowhow.json` files say against a skill.
    pub(super) fn by_config(scan: &Scan, skill: &Identity) -> Option<Self> {
        // The user's file goes first, because its decision reaches further.
        let by_scope =
            |scope| Self::by_file(scan, scope, scan.configs.of(scope), || scan.config_location(scope), skill);
        by_scope(Scope::User).or_else(|| by_scope(skill.scope))
    }

    fn by_file(
        scan: &Scan,
        scope: Scope,
        config: &Config,
        location: impl Fn() -> String,
        skill: &Identity,
    ) -> Option<Self> {
        let cause = if !config.selecting(scope, List::Disabled, skill).is_empty() {
            Cause::Listed
        } else if config.disables_all {
            Cause::BrokenConfig
        } else {
            return None;
        };
        Some(Self { level: Level::Off, cause, file: scan.workspace.label(scope, &location()), only_in: scope })
    }

    /// Such as `disabled in knowhow.json`.
    pub fn summary(&self) -> String {
        let state = if self.level == Level::Off { "disabled" } else { "manual only" };
        match self.cause {
            Cause::BrokenConfig => format!("off until {} is corrected", self.file),
            Cause::Listed | Cause::Agent(_) if self.level == Level::Off => format!("{state} in {}", self.file),
            _ => format!("{state}, set in {}", self.file),
        }
    }

    /// How to lift it, as a sentence without its full stop.
    pub fn remedy(&self) -> String {
        match self.cause {
            Cause::Listed => "Take it out of \"disabled\" there".to_owned(),
            Cause::BrokenConfig => "Run knowhow check to see what is wrong with that file".to_owned(),
            Cause::Agent(agent) => format!("Switch it on in {}, or edit that file", agent.name),
            Cause::InvocationPolicy => "Set allow_implicit_invocation: true there".to_owned(),
        }
    }
}

/// The strictest restriction on each file. One on any link or identical copy holds for them all.
pub(super) fn restrictions(scan: &Scan, files: &[ScannedFile]) -> Vec<Option<Rc<Restriction>>> {
    let mut by_sameness: FxHashMap<(Scope, Sameness), Rc<Restriction>> = FxHashMap::default();
    for file in files {
        for restriction in own_restrictions(scan, file).into_iter().map(Rc::new) {
            for sameness in Sameness::of(file) {
                let held = by_sameness.entry((restriction.only_in, sameness)).or_insert_with(|| restriction.clone());
                if restriction.level > held.level {
                    *held = restriction.clone();
                }
            }
        }
    }
    if by_sameness.is_empty() {
        return vec![None; files.len()];
    }
    let strictest = |file: &ScannedFile| {
        let keys = Sameness::of(file).flat_map(|sameness| [(file.root.scope, sameness), (Scope::User, sameness)]);
        keys.filter_map(|key| by_sameness.get(&key)).max_by_key(|restriction| restriction.level).cloned()
    };
    files.iter().map(strictest).collect()
}

/// What makes two files one skill.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Sameness<'a> {
    RealPath(&'a str),
    DigestAndName(u64, &'a str),
    RuleBody(u64),
}

impl<'a> Sameness<'a> {
    fn of(file: &ScannedFile<'a>) -> impl Iterator<Item = Self> + use<'a> {
        let content = Self::of_content(file);
        [Self::RealPath(file.found.real())].into_iter().chain(content)
    }

    /// What it shares with its copies. The generated copies of a rule differ in name and frontmatter.
    pub fn of_content(file: &ScannedFile<'a>) -> Option<Self> {
        let parsed = file.parsed()?;
        Some(parsed.rule_digest.map_or_else(|| Self::DigestAndName(parsed.digest, file.name()), Self::RuleBody))
    }
}

fn own_restrictions(scan: &Scan, file: &ScannedFile) -> Vec<Restriction> {
    let mut restrictions = Vec::new();
    let configs = || scan.configs.governing(file.root.scope);
    if configs().any(|config| config.disables_all || config.disabled.may_select(file.name())) {
        // Most lists hold only names, and working out a skill's paths and URIs takes far longer than the look-up.
        let skill = match configs().any(|config| config.disabled.has_addresses()) {
            true => identity(scan, file),
            false => Identity { scope: file.root.scope, name: file.name().to_owned(), ..Identity::default() },
        };
        restrictions.extend(Restriction::by_config(scan, &skill));
    }
    if let Some((checkout, config)) = scan.checkout_config(file.root) {
        let location = || path::join(&checkout.top, CONFIG_FILE);
        restrictions.extend(Restriction::by_file(scan, checkout.scope, config, location, &identity(scan, file)));
    }
    if !scan.agents.is_empty() {
        for (agent, level, layer) in scan.agents.restrictions(&scan.workspace, file) {
            let only_in = if layer.scope.is_user() { Scope::User } else { file.root.scope };
            restrictions.push(Restriction { level, cause: Cause::Agent(agent), file: layer.label.clone(), only_in });
        }
    }
    if file.found.forbids_implicit_use {
        let location = path::join(path::parent(&file.found.location), InvocationPolicy::FILE);
        let file = scan.workspace.label(file.root.scope, &location);
        restrictions.push(Restriction {
            level: Level::ManualOnly,
            cause: Cause::InvocationPolicy,
            file,
            only_in: Scope::User,
        });
    }
    restrictions
}
