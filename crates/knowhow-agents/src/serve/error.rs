//! The errors of serving the library.

use knowhow_base::problem::FileProblem;
use knowhow_core::load::LoadError;
use knowhow_skill::spec::MAX_FILES;

/// Why a skill cannot be served as the Agent Skills standard requires.
#[derive(Debug, thiserror::Error)]
pub enum SkillError {
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error("{}", .0.message)]
    Invalid(FileProblem),
    #[error("It has no frontmatter.")]
    NoFrontmatter,
    #[error("Its name has no Latin letter or digit.")]
    NoName,
    #[error("It has no description.")]
    NoDescription,
    #[error("It has more than the limit of {MAX_FILES} files.")]
    TooManyFiles,
    #[error("Its files are over the limit of 16 MiB.")]
    TooLarge,
}

/// A client has sent a cursor that no page gave it.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("That cursor is not one of this server's.")]
pub struct CursorError;
