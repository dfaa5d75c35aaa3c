//! Where a link may lead. A cloned repository must not be able to pull private files into a prompt.
//!
//! A user's link to a shared checkout and a clone's link to a neighbouring repository look alike on disk.
//! What tells them apart is that Git tracks the second.

use knowhow_base::files::{FileSystem, Kind};
use knowhow_base::path;
use knowhow_base::problem::{Code, FileProblem};
use knowhow_skill::spec::is_skill_file;

use super::found::Access;
use super::git::{self, Tracking};
use super::queries::Target;
use super::rules::{is_git, is_in_agent_root, is_markdown};
use super::stat_cache::Disk;
use super::tree::Tree;

/// The rules for the links that are reached from one workspace folder. All paths are real.
#[derive(Clone, Copy)]
pub struct LinkPolicy<'a> {
    pub top: &'a str,
    pub home: &'a str,
}

/// One link, and where it leads in the end.
pub struct Link<'a> {
    /// The path of the link itself, in its real folder.
    pub location: &'a str,
    pub target: &'a str,
    pub kind: Kind,
}

impl LinkPolicy<'_> {
    /// The access to a link's target, given the access to the folder that holds the link.
    pub async fn follow(
        self,
        tree: &mut Tree,
        disk: &Disk<'_, impl FileSystem>,
        link: Link<'_>,
        from: Access,
    ) -> Result<Access, FileProblem> {
        if path::contains(self.top, link.target) {
            return Ok(Access::Own);
        }
        // A linked SKILL.md brings its real folder's files with it.
        let is_skill = link.kind != Kind::Folder && is_skill_file(path::file_name(link.target));
        let folder = if is_skill { path::parent(link.target) } else { link.target };
        if path::contains(folder, self.top) || path::contains(folder, self.home) {
            return Err(out_of_reach("It links to a folder that holds the workspace or your home folder"));
        }
        let is_users = match git::tracking(tree, disk, link.location).await {
            Tracking::Tracked { top } if path::contains(&top, link.target) => true,
            Tracking::Tracked { .. } => {
                let message = "It came with the repository and links out of it, so it is not read. To use the \
                               skills there, add their folder to \"roots\" in your own knowhow.json.";
                return Err(FileProblem::new(Code::LinkOutOfReach, message));
            }
            // A repository further up, such as one of dotfiles, does not track an unpacked archive either.
            Tracking::Untracked { top } => from == Access::Linked || path::contains(self.top, &top),
            Tracking::Unknown => from == Access::Linked,
        };
        if is_users && from != Access::Unproven { Ok(Access::Linked) } else { self.unproven(link.target) }
    }

    /// The access to `relative` in the workspace folder, any part of which may be a link. `top` is as it was opened.
    /// A refusal comes with the path of the link that caused it.
    pub async fn follow_path(
        self,
        tree: &mut Tree,
        disk: &Disk<'_, impl FileSystem>,
        top: &str,
        relative: &str,
    ) -> Result<Access, (String, FileProblem)> {
        let (mut location, mut real, mut access) = (top.to_owned(), self.top.to_owned(), Access::Own);
        for part in relative.split('/') {
            location = path::join(&location, part);
            let unresolved = path::join(&real, part);
            let Some(Target::Found { real: target, kind }) = tree.targets.ask(disk, &location).await else {
                return Err((location, FileProblem::unreadable("it changed while it was read")));
            };
            let kind = *kind;
            real = target.clone();
            let step = if real != unresolved {
                self.follow(tree, disk, Link { location: &unresolved, target: &real, kind }, access).await
            } else if access == Access::Unproven {
                self.unproven(&real)
            } else {
                Ok(access)
            };
            access = step.map_err(|fault| (location.clone(), fault))?;
        }
        Ok(access)
    }

    /// Agents' folders have names that anyone can guess, so only a link that is known to be the user's may enter one.
    fn unproven(self, target: &str) -> Result<Access, FileProblem> {
        let below_shared = path::ancestors(self.top).find_map(|shared| path::relative(shared, target));
        if is_in_agent_root(below_shared.unwrap_or(target)) {
            let message = "It links to another project's skills, and no Git index shows that you made the link, so \
                           it is not read. To use them, add their folder to \"roots\" in your own knowhow.json.";
            return Err(FileProblem::new(Code::LinkOutOfReach, message));
        }
        Ok(Access::Unproven)
    }
}

/// `tops` are the real workspace folders.
pub fn check_file(real: &str, access: Access, tops: &[String]) -> Result<(), FileProblem> {
    let name = path::file_name(real);
    if !is_markdown(name) {
        return Err(out_of_reach("It links to a file whose name does not end in .md"));
    }
    if access != Access::Own && !is_skill_file(name) {
        return Err(out_of_reach("It lies outside the workspace, where only files named SKILL.md count"));
    }
    check_not_git(real, tops)
}

/// For a root or a linked folder, which must have been listed.
pub async fn check_folder(
    tree: &mut Tree,
    disk: &Disk<'_, impl FileSystem>,
    real: &str,
    access: Access,
    tops: &[String],
) -> Result<(), FileProblem> {
    check_not_git(real, tops)?;
    if access == Access::Own || tree.has_skill_near(disk, real).await {
        return Ok(());
    }
    Err(out_of_reach("It links to a folder outside the workspace with no SKILL.md in it or one level down"))
}

/// A workspace may itself be kept under a `.git`, so only the part below it counts.
fn check_not_git(real: &str, tops: &[String]) -> Result<(), FileProblem> {
    let rest = tops.iter().find_map(|top| path::relative(top, real)).unwrap_or(real);
    if rest.split('/').any(is_git) { Err(out_of_reach("It links into a .git folder")) } else { Ok(()) }
}

fn out_of_reach(cause: &str) -> FileProblem {
    FileProblem::new(Code::LinkOutOfReach, format!("{cause}, so it is not read."))
}
