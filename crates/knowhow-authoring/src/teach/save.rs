//! Chooses the file that keeps a skill's new triggers: its own where that is safe to edit, or else a `knowhow.json`.

use indexmap::IndexMap;
use knowhow_base::files::{FileSystem, read_one, single};
use knowhow_base::wording::counted;
use knowhow_base::workspace::Scope;
use knowhow_base::{encoding, path};
use knowhow_core::engine::Engine;
use knowhow_core::library::{Library, Skill};
use knowhow_skill::skill_file::MAX_SKILL_BYTES;
use knowhow_skill::spec::is_skill_file;
use rustc_hash::FxBuildHasher;

use super::frontmatter::with_triggers;
use super::lesson::{PhraseReport, PhraseStatus};
use crate::config_edit::{ConfigFile, EditError};
use crate::rewrite::Rewrite;

/// Folders that an installer fills, so that an edit in them is lost with the next update.
const PACKAGE_FOLDERS: [&str; 3] = ["node_modules", "site-packages", "vendor"];
/// In the home folder, so do those whose names hold one of these.
const INSTALLED_MARKS: [&str; 3] = ["plugin", "extensions", "cache"];

/// The new phrases of one skill.
struct Addition<'a> {
    skill: &'a Skill,
    reports: Vec<&'a mut PhraseReport>,
}

impl Addition<'_> {
    fn phrases(&self) -> Vec<&str> {
        self.reports.iter().map(|report| report.phrase.as_str()).collect()
    }

    fn change(&self) -> String {
        format!("Add {} to {}", counted(self.reports.len(), "trigger"), self.skill.name())
    }

    fn note_file(&mut self, rewrite: &Rewrite) {
        for report in &mut self.reports {
            report.path = Some(rewrite.path.clone());
        }
    }
}

/// The changes that save the new phrases. Each report gets its file, or is refused if that cannot be edited.
pub async fn rewrites(
    fs: &impl FileSystem,
    engine: &Engine,
    reports: &mut [PhraseReport],
    in_config: bool,
) -> Vec<Rewrite> {
    let library = &engine.library;
    let mut additions = IndexMap::<_, _, FxBuildHasher>::default();
    for report in reports.iter_mut().filter(|report| report.status == PhraseStatus::New) {
        let Ok((id, _)) = library.resolve(&report.uri) else { continue };
        additions.entry(id).or_insert(Addition { skill: &library[id], reports: Vec::new() }).reports.push(report);
    }

    let mut rewrites = Vec::new();
    let mut for_configs = Vec::new();
    for mut addition in additions.into_values() {
        if !in_config && let Some(rewrite) = rewrite_own_file(fs, library, &addition).await {
            addition.note_file(&rewrite);
            rewrites.push(rewrite);
        } else {
            for_configs.push(addition);
        }
    }
    for scope in library.workspace.scopes() {
        let mut additions: Vec<Addition> =
            for_configs.extract_if(.., |addition| config_scope(addition.skill) == scope).collect();
        if additions.is_empty() {
            continue;
        }
        match rewrite_config(fs, engine, scope, &additions).await {
            Ok(rewrite) => {
                additions.iter_mut().for_each(|addition| addition.note_file(&rewrite));
                rewrites.push(rewrite);
            }
            Err(error) => {
                additions.into_iter().flat_map(|addition| addition.reports).for_each(|report| report.refuse(&error));
            }
        }
    }
    rewrites
}

/// `None` if the phrases must go in a `knowhow.json`.
async fn rewrite_own_file(fs: &impl FileSystem, library: &Library, addition: &Addition<'_>) -> Option<Rewrite> {
    let location = editable_file(fs, library, addition.skill).await?;
    let before = read_one(fs, &location, MAX_SKILL_BYTES).await.ok()?;
    let text = with_triggers(&encoding::decode(&before).ok()?, &addition.phrases())?;
    let after = Some(encoding::encode_like(&before, &text)).filter(|after| after.len() <= MAX_SKILL_BYTES)?;
    let path = addition.skill.label(&library.workspace);
    Some(Rewrite { path, location, before, after, changes: vec![addition.change()] })
}

/// The real path of the skill's file, if that is a `SKILL.md` which the workspace or the user maintains.
async fn editable_file(fs: &impl FileSystem, library: &Library, skill: &Skill) -> Option<String> {
    let local = skill.local()?;
    // Other formats have no `metadata`, and identical copies must stay identical to count as one skill.
    let has_copies = local.copies.iter().any(|(copy, _)| copy.real() != local.found.real());
    let is_plugins = skill.roots().any(|root| root.plugin().is_some());
    if !is_skill_file(path::file_name(&local.found.location)) || has_copies || is_plugins {
        return None;
    }
    let real = async |location: &str| single(fs.resolve(&[location]).await).ok().map(|real| path::normalize(&real));
    let scope = local.root.scope;
    let top = real(library.workspace.folder_of(scope).unwrap_or(&library.workspace.home)).await?;
    let file = real(&local.found.location).await?;
    let is_installed = |folder: &str| {
        PACKAGE_FOLDERS.contains(&folder)
            || (scope.is_user() && INSTALLED_MARKS.iter().any(|mark| folder.contains(mark)))
    };
    // The last two parts are the skill's own folder and file.
    let is_own = !path::relative(&top, &file)?.rsplit('/').skip(2).any(is_installed);
    is_own.then_some(file)
}

/// Whose `knowhow.json` is for this skill.
fn config_scope(skill: &Skill) -> Scope {
    match skill.remote() {
        Some(remote) => remote.server.configured.file.scope,
        None => skill.local().map_or(Scope::User, |local| local.root.scope),
    }
}

async fn rewrite_config(
    fs: &impl FileSystem,
    engine: &Engine,
    scope: Scope,
    additions: &[Addition<'_>],
) -> Result<Rewrite, EditError> {
    let mut file = ConfigFile::open(fs, &engine.scan, scope).await?;
    for addition in additions {
        let skill = addition.skill;
        let has_own_name = skill.local().is_some() && !skill.qualified;
        let own_name = || has_own_name.then(|| skill.name().to_owned());
        let key = skill.plugin_name().or_else(own_name).unwrap_or_else(|| skill.uri(&engine.library.workspace));
        for phrase in addition.phrases() {
            file.add(&["triggers", &key], phrase)?;
        }
    }
    Ok(file.into_rewrite(additions.iter().map(Addition::change).collect()))
}
