//! Pinning or disabling one skill, or undoing that: which `knowhow.json` to edit, and what to write in it.

mod edit;

use knowhow_base::files::{FileSystem, Kind, read_one, single};
use knowhow_base::problem::Refusal;
use knowhow_base::wording::one_line;
use knowhow_base::workspace::Scope;
use knowhow_base::{encoding, glob, path};
use knowhow_core::catalog::actions::{Change, why_no_effect};
use knowhow_core::engine::Engine;
use knowhow_core::library::Skill;
use knowhow_skill::address;
use knowhow_sources::config::{Config, Identity, List, MAX_CONFIG_BYTES, Selector, selector_text};
use serde::Serialize;
use tsify::Tsify;

use crate::check::CheckedFile;
use crate::check::fix::Rewrite;

/// Why a change must be made by hand, and the file to make it in.
#[derive(Debug, Serialize, Tsify)]
pub struct EditError {
    pub message: String,
    pub location: Option<String>,
}

/// The key of the list that a change edits.
fn key(change: Change) -> &'static str {
    if matches!(change, Change::Pin | Change::Unpin) { "pinned" } else { "disabled" }
}

fn list(change: Change) -> List {
    if matches!(change, Change::Pin | Change::Unpin) { List::Pinned } else { List::Disabled }
}

/// The files as they should be after the change; none if they already are.
pub async fn plan(fs: &impl FileSystem, engine: &Engine, uri: &str, change: Change) -> Result<Vec<Rewrite>, EditError> {
    let library = &engine.library;
    let refused = |Refusal(message)| EditError { message, location: None };
    let (position, _) = library.resolve(uri).map_err(|address| refused(library.not_found(&address.name, |_| true)))?;
    let target = Target::new(engine, &library[position]);
    if let Some(message) = why_no_effect(target.skill, change) {
        return Err(EditError { message, location: target.skill.location().map(str::to_owned) });
    }

    let is_adding = matches!(change, Change::Pin | Change::Disable);
    let mut rewrites = Vec::new();
    for (scope, location) in engine.scan.config_locations() {
        let saved = engine.scan.configs.of(scope);
        let is_listed = target.selecting(saved, scope, change).is_some();
        let must_edit = if is_adding { scope == target.scope() && !is_listed } else { is_listed };
        if must_edit {
            let file = ConfigFile { engine, scope, location: &location };
            let rewrite = file.rewrite(fs, |text| match is_adding {
                true => target.add(text, scope, change),
                false => target.remove(text, scope, change),
            });
            rewrites.push(rewrite.await?);
        }
    }
    Ok(rewrites)
}

const NOT_EDITABLE: &str = "Correct its errors first, so that nothing in it is lost.";

struct Target<'a> {
    engine: &'a Engine,
    skill: &'a Skill,
    uri: String,
    /// Its file, and the links and identical copies that count as the same skill.
    copies: Vec<CheckedFile<'a>>,
}

impl<'a> Target<'a> {
    fn new(engine: &'a Engine, skill: &'a Skill) -> Self {
        let is_copy = |subject: &CheckedFile| {
            let is_same_file = skill.local().is_some_and(|local| local.found.real() == subject.found.real());
            let is_identical = subject.saved.is_some_and(|file| file.digest == skill.file.digest);
            is_same_file || (skill.local().is_some() && is_identical && subject.name() == skill.name())
        };
        let copies = CheckedFile::all(&engine.scan).filter(is_copy).collect();
        Self { engine, skill, uri: skill.uri(&engine.library.workspace), copies }
    }

    /// A personal or remote skill has none, so it goes in the user's file.
    fn scope(&self) -> Scope {
        self.skill.local().map_or(Scope::User, |local| local.root.scope)
    }

    /// An entry of the file of `scope` that selects the skill.
    fn selecting<'c>(&self, config: &'c Config, scope: Scope, change: Change) -> Option<&'c Selector> {
        let local = self.copies.iter().map(|copy| copy.identity(&self.engine.scan));
        let identities: Vec<Identity> = local.chain(self.skill.remote().map(|remote| remote.identity())).collect();
        identities.iter().find_map(|identity| config.selecting(scope, list(change), identity).first().copied())
    }

    /// A name, where that means no other skill. In the user's file it would also mean those of every workspace.
    fn entry(&self) -> String {
        let (library, name) = (&self.engine.library, self.skill.name());
        let is_unique = library.skills.iter().filter(|skill| skill.name() == name).count() == 1;
        match self.skill.local() {
            None => self.uri.clone(),
            Some(_) if !self.scope().is_user() && is_unique && glob::is_literal(name) && !name.contains('/') => {
                name.to_owned()
            }
            Some(_) => self.skill.source(&library.workspace),
        }
    }

    fn add(&self, text: &str, scope: Scope, change: Change) -> Result<String, String> {
        let entry = self.entry();
        let after = edit::add(text, key(change), &entry).ok_or(NOT_EDITABLE)?;
        if self.selecting(&Config::parse(&after, Scope::User), scope, change).is_none() {
            return Err(format!("\"{}\" cannot be written as an entry. Rename the skill.", one_line(&entry, 80)));
        }
        Ok(after)
    }

    fn remove(&self, text: &str, scope: Scope, change: Change) -> Result<String, String> {
        let mut own = vec![self.uri.clone(), self.skill.name().to_owned()];
        for copy in &self.copies {
            own.extend([copy.name().to_owned(), address::uri(address::LOCAL, copy.name()), copy.source()]);
            own.extend(copy.standard_folder().map(|_| path::parent(&copy.source()).to_owned()));
        }
        let after = edit::remove(text, key(change), |entry| own.iter().any(|own| own == selector_text(entry)));
        let after = after.ok_or(NOT_EDITABLE)?;
        match self.selecting(&Config::parse(&after, Scope::User), scope, change) {
            Some(left) => Err(format!(
                "\"{}\" in \"{}\" covers this skill, and may cover others. Change that entry.",
                one_line(&left.text, 80),
                key(change)
            )),
            None => Ok(after),
        }
    }
}

struct ConfigFile<'a> {
    engine: &'a Engine,
    scope: Scope,
    location: &'a str,
}

impl ConfigFile<'_> {
    async fn rewrite(
        &self,
        fs: &impl FileSystem,
        edit: impl FnOnce(&str) -> Result<String, String>,
    ) -> Result<Rewrite, EditError> {
        let path = self.engine.library.workspace.label(self.scope, self.location);
        let obstacle = |cause: String| EditError {
            message: format!("{path} was not changed. {cause}"),
            location: Some(self.location.to_owned()),
        };
        let (location, before) = self.current(fs).await.map_err(obstacle)?;
        let after = edit(&encoding::decode(&before).map_err(|fault| obstacle(fault.message))?).map_err(obstacle)?;
        Ok(Rewrite { after: encoding::encode_like(&before, &after), path, location, before, changes: Vec::new() })
    }

    /// Its real path and its content.
    async fn current(&self, fs: &impl FileSystem) -> Result<(String, Vec<u8>), String> {
        if fs.stat(&[self.location]).await.iter().all(|stat| stat.kind == Kind::Missing) {
            return Ok((self.location.to_owned(), Vec::new()));
        }
        let real = async |location: &str| {
            let real = single(fs.resolve(&[location]).await).map_err(|cause| format!("It cannot be read: {cause}."))?;
            Ok::<_, String>(path::normalize(&real))
        };
        let location = real(self.location).await?;
        // A cloned repository must not be able to direct this write at a private file.
        if !self.scope.is_user() && !path::contains(&real(path::parent(self.location)).await?, &location) {
            return Err("It links to a file outside the workspace.".to_owned());
        }
        let content = read_one(fs, &location, MAX_CONFIG_BYTES).await.map_err(|fault| fault.message)?;
        Ok((location, content))
    }
}
