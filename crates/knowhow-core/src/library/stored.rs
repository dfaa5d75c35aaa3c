//! The local part of a library, in the form that a snapshot holds.

use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Deferred, Gist, Library, Local, Origin, Skill, State};
use crate::parts::Part;
use crate::problem::Problem;
use crate::rank::DocumentId;
use crate::scan::{Found, Root};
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
    /// Where each is encoded in the details.
    file: Range<usize>,
    found: Range<usize>,
    gist: Gist,
    root: usize,
    copies: Vec<Rc<Found>>,
    document: DocumentId,
    state: State,
    pinned: bool,
    qualified: bool,
    is_note: bool,
}

impl Stored {
    /// Appends each skill's details to `out`.
    pub fn new(library: &Library, roots: &[Rc<Root>], out: &mut Vec<u8>) -> Option<Self> {
        let start = out.len();
        let mut skills = Vec::with_capacity(library.skills.len());
        for skill in &library.skills {
            let Some(local) = skill.local() else { continue };
            let &Skill { gist, document, state, pinned, qualified, .. } = skill;
            let (file, found) = (append(&*skill.file, out, start)?, append(&*local.found, out, start)?);
            let copies = local.copies.iter().map(|(found, _)| found.clone()).collect();
            let (root, is_note) = (local.found.root, local.is_note);
            skills.push(StoredSkill { file, found, gist, root, copies, document, state, pinned, qualified, is_note });
        }
        Some(Self {
            workspace: library.workspace.clone(),
            real_folders: library.real_folders.clone(),
            budget: library.budget,
            problems: library.problems.clone(),
            roots: roots.to_vec(),
            skills,
        })
    }

    /// `details` are what `new` appended. `None` if a position points at nothing.
    pub fn into_library(self, details: &Rc<Part>) -> Option<Library> {
        let Self { workspace, real_folders, budget, problems, roots, skills: stored } = self;
        if roots.iter().any(|root| root.folder.is_some_and(|folder| folder >= workspace.folders.len())) {
            return None;
        }
        let mut skills = Vec::with_capacity(stored.len());
        for StoredSkill { file, found, gist, root, copies, document, state, pinned, qualified, is_note } in stored {
            if matches!(state, State::Shadowed(holder) if holder >= skills.len()) {
                return None;
            }
            let (file, found) = (Deferred::encoded(details, file), Deferred::encoded(details, found));
            let mut local = Local { root: roots.get(root)?.clone(), found, copies: Vec::new(), is_note };
            for copy in copies {
                let root = roots.get(copy.root)?.clone();
                local.copies.push((copy, root));
            }
            skills.push(Skill { file, gist, origin: Origin::Local(local), document, state, pinned, qualified });
        }
        Some(Library { workspace, real_folders, budget, skills, problems, servers: Vec::new() })
    }
}

/// Returns its place, counted from `start`.
fn append(value: &impl Serialize, out: &mut Vec<u8>, start: usize) -> Option<Range<usize>> {
    let from = out.len() - start;
    postcard::to_io(value, &mut *out).ok()?;
    Some(from..out.len() - start)
}
