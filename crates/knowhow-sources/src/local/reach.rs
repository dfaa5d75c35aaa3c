//! Where a link may lead. A cloned repository must not be able to pull private files into a prompt.

use knowhow_base::files::FileSystem;
use knowhow_base::path;
use knowhow_base::problem::{Code, Fault};
use knowhow_skill::spec::is_skill_file;

use super::memo::Disk;
use super::rules::{is_git, is_markdown};
use super::tree::Tree;

pub struct Reach {
    /// The real paths of the workspace folders.
    pub folders: Vec<String>,
}

impl Reach {
    /// A personal root is the user's own, so its links may lead anywhere.
    pub fn check_file(&self, real: &str, is_personal: bool) -> Result<(), Fault> {
        let name = path::file_name(real);
        if !is_markdown(name) {
            return Err(out_of_reach("It links to a file whose name does not end in .md"));
        }
        if !is_personal && !is_skill_file(name) && self.is_outside(real) {
            return Err(out_of_reach("It lies outside the workspace, where only files named SKILL.md count"));
        }
        self.check_not_git(real)
    }

    pub async fn check_folder(
        &self,
        tree: &mut Tree,
        disk: &Disk<'_, impl FileSystem>,
        real: &str,
        is_personal: bool,
    ) -> Result<(), Fault> {
        self.check_not_git(real)?;
        if is_personal || !self.is_outside(real) || tree.has_skill_near(disk, real).await {
            return Ok(());
        }
        Err(out_of_reach("It links to a folder outside the workspace with no SKILL.md in it or one level down"))
    }

    fn is_outside(&self, real: &str) -> bool {
        !self.folders.iter().any(|folder| path::contains(folder, real))
    }

    /// A workspace may itself be kept under a `.git`, so only the part below it counts.
    fn check_not_git(&self, real: &str) -> Result<(), Fault> {
        let rest = self.folders.iter().find_map(|folder| path::relative(folder, real)).unwrap_or(real);
        if rest.split('/').any(is_git) { Err(out_of_reach("It links into a .git folder")) } else { Ok(()) }
    }
}

fn out_of_reach(cause: &str) -> Fault {
    Fault::new(Code::LinkOutOfReach, format!("{cause}, so it is not read."))
}
