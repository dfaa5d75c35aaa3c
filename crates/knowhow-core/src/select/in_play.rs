//! The files that a message is about, and the skills whose scope holds them.

use std::cmp::Reverse;

use knowhow_base::workspace::Workspace;
use knowhow_base::{path, wording};
use knowhow_sources::local::Root;

use crate::library::{Library, Skill, SkillId};
use crate::message::Message;

const MAX_MENTIONED_FILES: usize = 50;
const MAX_PATH_BYTES: usize = 512;
/// Files without an extension.
const KNOWN_NAMES: [&str; 2] = ["Dockerfile", "Makefile"];
/// Written like files, but meant as products.
const PRODUCTS: [&str; 9] =
    ["node.js", "next.js", "vue.js", "nuxt.js", "react.js", "three.js", "d3.js", "express.js", "nest.js"];

/// The files in play: those that are attached, open or named in the message, and the working directory.
pub struct InPlay<'a> {
    workspace: &'a Workspace,
    /// Absolute, the most relevant first. The working directory ends with a slash.
    files: Vec<String>,
}

impl<'a> InPlay<'a> {
    pub fn new(library: &'a Library, message: &Message) -> Self {
        let workspace = &library.workspace;
        let directory = message.working_directory.as_deref().map(path::normalize);
        let given = message.files.iter().map(|file| (file.as_str(), None));
        let mentioned = mentions(&message.text).take(MAX_MENTIONED_FILES).map(|file| (file, directory.as_ref()));
        let mut files = Vec::new();
        for (file, directory) in given.chain(mentioned) {
            if path::is_absolute(file) {
                files.push(path::normalize(file));
            } else {
                let file = file.replace('\\', "/");
                let bases = workspace.folders.iter().chain(directory);
                files.extend(bases.map(|base| path::join(base, &file)));
            }
        }
        files.extend(directory.map(|directory| directory + "/"));
        let respell = |file: String| {
            // A workspace that was opened through a link has two names.
            let mut names = workspace.folders.iter().zip(&library.real_folders);
            let by_real = names.find_map(|(folder, real)| Some(folder.clone() + "/" + path::relative(real, &file)?));
            by_real.filter(|_| !workspace.folders.iter().any(|folder| path::contains(folder, &file))).unwrap_or(file)
        };
        Self { workspace, files: files.iter().map(|file| respell(path::without_dots(file))).collect() }
    }

    /// The first file in play that the skill's `paths` or package hold.
    pub fn file_in_scope(&self, skill: &Skill) -> Option<&str> {
        let has_paths = !skill.file.paths.is_empty();
        // A rule that the model asks for by its description does not come with every file of its folder.
        let takes_package = !skill.is_rule() || skill.file.always_apply;
        let mut scoped = skill.roots().filter(|root| has_paths || (takes_package && root.package.is_some()));
        scoped.find_map(|root| self.files.iter().find(|file| self.is_in_scope(skill, root, file))).map(String::as_str)
    }

    fn is_in_scope(&self, skill: &Skill, root: &Root, file: &str) -> bool {
        let holds = |base: &str| {
            let Some(rest) = relative(self.workspace, base, file) else { return false };
            skill.file.paths.is_empty() || skill.file.holds_path(rest, self.workspace.ignores_case)
        };
        match root.project_folder(self.workspace) {
            Some(project) => holds(project),
            None => self.workspace.folders.iter().any(|folder| holds(folder)),
        }
    }

    /// Whether a shadowed skill takes its name for now. The innermost package that holds a file in play wins;
    /// failing that, the workspace folder with the most relevant file.
    pub fn displaces(&self, library: &Library, challenger: SkillId, holder: SkillId) -> bool {
        let claim = |skill: SkillId| library[skill].roots().filter_map(|root| self.claim(root)).max();
        let keeps_name = library[holder].local().is_some_and(|local| local.keeps_name);
        !keeps_name && claim(challenger) > claim(holder)
    }

    fn claim(&self, root: &Root) -> Option<(usize, Reverse<usize>)> {
        let home = root.package.as_ref().unwrap_or(&self.workspace.folders[root.scope.folder()?]);
        let first_file = self.files.iter().position(|file| relative(self.workspace, home, file).is_some())?;
        Some((root.package.as_ref().map_or(0, String::len), Reverse(first_file)))
    }
}

/// The rest of `file` if it lies in `folder`, in any letter case where the disk ignores that.
fn relative<'a>(workspace: &Workspace, folder: &str, file: &'a str) -> Option<&'a str> {
    let head = file.get(..folder.len())?;
    let is_respelled = workspace.ignores_case && head.to_lowercase() == folder.to_lowercase();
    path::relative(if is_respelled { head } else { folder }, file)
}

/// The words of a message that look like paths.
fn mentions(text: &str) -> impl Iterator<Item = &str> {
    let is_separator = |c: char| c.is_whitespace() || "`\"',;<>，。、：「」".contains(c);
    let words = text.split(is_separator).filter(|word| word.len() <= MAX_PATH_BYTES && !word.contains("://"));
    let may_hold_path =
        |word: &&str| word.contains(['.', '/', '\\']) || KNOWN_NAMES.iter().any(|name| word.contains(name));
    words.filter(may_hold_path).flat_map(readings).filter_map(|word| as_path(word))
}

/// A path may hold brackets and any letters, but may also stand in brackets, or in a script that has no spaces.
fn readings(word: &str) -> impl Iterator<Item = &str> {
    let parts = word
        .split(|c: char| matches!(c, '(' | ')') || wording::is_unspaced(c))
        .filter(move |part| part.len() < word.len());
    let whole = word.strip_prefix('(').map_or(word, |rest| rest.trim_end_matches([')', '.']));
    std::iter::once(whole).chain(parts)
}

fn as_path(word: &str) -> Option<&str> {
    let word = word.trim_start_matches("#file:").trim_start_matches(['@', '[', '*']);
    let word = word.trim_end_matches(['.', ':', '?', '!', ']', '*']);
    // `a.ts:12` and `a.ts#L3`; a colon further left follows a drive letter.
    let word = word.match_indices([':', '#']).find(|(at, _)| *at > 1).map_or(word, |(at, _)| &word[..at]);
    let has_extension = word.rsplit_once('.').is_some_and(|(_, extension)| {
        extension.starts_with(|c: char| c.is_ascii_alphabetic()) && extension.chars().all(|c| c.is_ascii_alphanumeric())
    });
    let is_prose = ["e.g", "i.e", "/use"].iter().chain(&PRODUCTS).any(|prose| prose.eq_ignore_ascii_case(word));
    ((has_extension || KNOWN_NAMES.contains(&word) || word.contains(['/', '\\'])) && !is_prose).then_some(word)
}
