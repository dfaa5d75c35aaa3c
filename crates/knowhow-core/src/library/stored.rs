//! The local part of a library, in the form that a snapshot holds.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Library, Local, Origin, Skill, State};
use crate::problem::Problem;
use crate::rank::DocumentId;
use crate::scan::{Found, Root};
use crate::skill_file::SkillFile;
use crate::workspace::Workspace;

#[derive(Serialize, Deserialize)]
pub struct Stored {
    workspace: Workspace,
    real_folders: Vec<String>,
    budget: Option<usize>,
    problems: Vec<Problem>,
    /// Once each, since serde would repeat a root for every skill that shares it.
    roots: Vec<Rc<Root>>,
    skills: Vec<StoredSkill>,
}

#[derive(Serialize, Deserialize)]
struct StoredSkill {
    file: Rc<SkillFile>,
    found: Rc<Found>,
    copies: Vec<Rc<Found>>,
    document: DocumentId,
    state: State,
    pinned: bool,
    qualified: bool,
    is_note: bool,
}

impl Stored {
    pub fn new(library: &Library, roots: &[Rc<Root>]) -> Self {
        let stored = |skill: &Skill| {
            let (&Skill { document, state, pinned, qualified, .. }, local) = (skill, skill.local()?);
            let (file, found) = (skill.file.clone(), local.found.clone());
            let copies = local.copies.iter().map(|(found, _)| found.clone()).collect();
            Some(StoredSkill { file, found, copies, document, state, pinned, qualified, is_note: local.is_note })
        };
        Self {
            workspace: library.workspace.clone(),
            real_folders: library.real_folders.clone(),
            budget: library.budget,
            problems: library.problems.clone(),
            roots: roots.to_vec(),
            skills: library.skills.iter().filter_map(stored).collect(),
        }
    }

    /// `None` if a position in it points at nothing.
    pub fn into_library(self) -> Option<Library> {
        let Self { workspace, real_folders, budget, problems, roots, skills: stored } = self;
        if roots.iter().any(|root| root.folder.is_some_and(|folder| folder >= workspace.folders.len())) {
            return None;
        }
        let mut skills = Vec::with_capacity(stored.len());
        for StoredSkill { file, found, copies, document, state, pinned, qualified, is_note } in stored {
            if matches!(state, State::Shadowed(holder) if holder >= skills.len()) {
                return None;
            }
            let mut local = Local { root: roots.get(found.root)?.clone(), found, copies: Vec::new(), is_note };
            for copy in copies {
                let root = roots.get(copy.root)?.clone();
                local.copies.push((copy, root));
            }
            skills.push(Skill { file, origin: Origin::Local(local), document, state, pinned, qualified });
        }
        Some(Library { workspace, real_folders, budget, skills, problems, servers: Vec::new() })
    }
}
