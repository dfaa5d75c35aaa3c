//! Pinning or disabling one skill, or undoing that: which `knowhow.json` to edit, and what to write in it.

use knowhow_base::files::FileSystem;
use knowhow_base::wording::one_line;
use knowhow_base::workspace::Scope;
use knowhow_base::{glob, path};
use knowhow_core::catalog::actions::{Change, why_no_effect};
use knowhow_core::engine::Engine;
use knowhow_core::library::{Skill, State};
use knowhow_skill::address;
use knowhow_sources::config::{Config, Identity, List, Selector, selector_text};

use super::file::{Cause, ConfigFile, EditError};
use crate::checked_file::CheckedFile;
use crate::rewrite::Rewrite;

const MAX_QUOTED_CHARS: usize = 80;

/// The files as they should be after a change to the skill of that name or URI. Empty if they already are.
pub async fn plan(
    fs: &impl FileSystem,
    engine: &Engine,
    name_or_uri: &str,
    change: Change,
) -> Result<Vec<Rewrite>, EditError> {
    let library = &engine.library;
    let Ok((id, _)) = library.resolve(name_or_uri) else {
        return Err(EditError { message: library.missing(name_or_uri, |_| true).to_string(), location: None });
    };
    // A disabled skill gives up its name, so the name alone would find the one that took it.
    let is_disabled_namesake = |skill: &&Skill| skill.name() == name_or_uri && skill.state == State::Disabled;
    let to_enable = library.skills.iter().find(is_disabled_namesake).filter(|_| change == Change::Enable);
    let skill = to_enable.unwrap_or(&library[id]);
    if let Some(message) = why_no_effect(skill, change) {
        return Err(EditError { message, location: skill.location().map(str::to_owned) });
    }

    let edit = ListEdit::new(engine, skill, change);
    let is_adding = matches!(change, Change::Pin | Change::Disable);
    let mut rewrites = Vec::new();
    for scope in library.workspace.scopes() {
        let is_listed = edit.selector_in(engine.scan.configs.of(scope), scope).is_some();
        let must_edit = if is_adding { scope == edit.own_scope() && !is_listed } else { is_listed };
        if must_edit {
            let mut file = ConfigFile::open(fs, &engine.scan, scope).await?;
            let done = if is_adding { edit.add(&mut file, scope)? } else { edit.remove(&mut file, scope)? };
            rewrites.push(file.into_rewrite(vec![done]));
        }
    }
    Ok(rewrites)
}

/// One skill, and the list that it goes into or comes out of.
struct ListEdit<'a> {
    engine: &'a Engine,
    skill: &'a Skill,
    list: List,
    key: &'static str,
    /// The skill's file, and the links and identical copies that count as the same skill.
    copies: Vec<CheckedFile<'a>>,
}

impl<'a> ListEdit<'a> {
    fn new(engine: &'a Engine, skill: &'a Skill, change: Change) -> Self {
        let is_copy = |checked: &CheckedFile| {
            let Some(local) = skill.local() else { return false };
            let is_identical = checked.saved.is_some_and(|file| file.digest == skill.file.digest);
            local.found.real() == checked.found.real() || (is_identical && checked.name() == skill.name())
        };
        let (list, key) = match change {
            Change::Pin | Change::Unpin => (List::Pinned, "pinned"),
            Change::Disable | Change::Enable => (List::Disabled, "disabled"),
        };
        Self { engine, skill, list, key, copies: CheckedFile::all(&engine.scan).filter(is_copy).collect() }
    }

    /// Whose file a new entry goes in. That of a personal or remote skill goes in the user's.
    fn own_scope(&self) -> Scope {
        self.skill.local().map_or(Scope::User, |local| local.root.scope)
    }

    /// An entry that selects the skill, in the file of `scope`.
    fn selector_in<'c>(&self, config: &'c Config, scope: Scope) -> Option<&'c Selector> {
        let local = self.copies.iter().map(|copy| copy.identity(&self.engine.scan));
        let identities: Vec<Identity> = local.chain(self.skill.remote().map(|remote| remote.identity())).collect();
        identities.iter().find_map(|identity| config.selecting(scope, self.list, identity).first().copied())
    }

    /// The name, where that means no other skill. In the user's file it would also mean those of every workspace.
    fn new_entry(&self) -> String {
        let (library, name) = (&self.engine.library, self.skill.name());
        let is_unique = library.skills.iter().filter(|skill| skill.name() == name).count() == 1;
        if self.skill.local().is_none() {
            self.skill.uri(&library.workspace)
        } else if let Some(lasting_name) = self.skill.plugin_name() {
            // Its path changes with each update of the plugin.
            lasting_name
        } else if !self.own_scope().is_user() && is_unique && glob::is_literal(name) && !name.contains('/') {
            name.to_owned()
        } else {
            self.skill.source(&library.workspace)
        }
    }

    /// Adds an entry for the skill, and says what it did.
    fn add(&self, file: &mut ConfigFile, scope: Scope) -> Result<String, EditError> {
        let entry = self.new_entry();
        let shown = one_line(&entry, MAX_QUOTED_CHARS);
        file.add(&[self.key], &entry)?;
        match self.selector_in(&Config::parse(file.text(), scope), scope) {
            Some(_) => Ok(format!("added \"{shown}\" to \"{}\"", self.key)),
            None => Err(file.error(Cause::UnwritableEntry(shown))),
        }
    }

    /// Removes the entries that mean only this skill, and says what it did.
    fn remove(&self, file: &mut ConfigFile, scope: Scope) -> Result<String, EditError> {
        let mut own = vec![self.skill.uri(&self.engine.library.workspace), self.skill.name().to_owned()];
        for copy in &self.copies {
            own.extend([copy.name().to_owned(), address::uri(address::LOCAL, copy.name())]);
            own.extend(copy.scanned.plugin_name());
            for file in [copy.source(), copy.found.location.clone()] {
                if copy.standard_folder().is_some() {
                    own.push(path::parent(&file).to_owned());
                }
                own.push(file);
            }
        }
        file.remove(&[self.key], |entry| own.iter().any(|own| own == selector_text(entry)))?;
        match self.selector_in(&Config::parse(file.text(), scope), scope) {
            Some(left) => {
                Err(file.error(Cause::SharedEntry { entry: one_line(&left.text, MAX_QUOTED_CHARS), key: self.key }))
            }
            None => Ok(format!("took {} out of \"{}\"", self.skill.name(), self.key)),
        }
    }
}
