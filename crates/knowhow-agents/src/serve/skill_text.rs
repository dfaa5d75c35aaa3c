//! The `SKILL.md` that is served. Clients compare its frontmatter with the listing's, so both come from here.

use knowhow_base::encoding;
use knowhow_base::files::FileSystem;
use knowhow_core::load::read_skill_file;
use knowhow_skill::frontmatter::Frontmatter;

use super::error::SkillError;
use super::portable::is_portable;
use super::published::Published;
use super::repair::{self, Fields};

/// A `SKILL.md` as it is served.
pub struct SkillText {
    /// The file's own bytes, unless its frontmatter had to be rewritten.
    pub bytes: Vec<u8>,
    /// The frontmatter, or why the standard does not admit the skill.
    pub fields: Result<Fields, SkillError>,
}

impl SkillText {
    pub async fn read(fs: &impl FileSystem, published: &Published<'_>) -> Result<Self, SkillError> {
        let bytes = read_skill_file(fs, published.skill).await?;
        let text = encoding::decode(&bytes).map_err(SkillError::Invalid)?;
        let (copy, fields) = match Frontmatter::find(&text).map_err(SkillError::Invalid)? {
            Some(frontmatter) => standardize(published, &text, &frontmatter, str::from_utf8(&bytes).is_ok()),
            None => (None, Err(SkillError::NoFrontmatter)),
        };
        Ok(Self { bytes: copy.map_or(bytes, String::into_bytes), fields })
    }
}

/// A copy of the file if one is needed, and the fields of whichever is served.
fn standardize(
    published: &Published,
    text: &str,
    frontmatter: &Frontmatter,
    is_utf8: bool,
) -> (Option<String>, Result<Fields, SkillError>) {
    let written = repair::as_written(text, frontmatter);
    let repaired = repair::repaired(published, written.clone());
    let needs_copy = |fields: &&Fields| !(is_utf8 && **fields == written && is_portable(text, frontmatter));
    let body = &text[frontmatter.fence.body_start..];
    let copy =
        repaired.as_ref().ok().filter(needs_copy).map(|fields| format!("---\n{}---\n{body}", repair::yaml(fields)));
    (copy, repaired)
}
