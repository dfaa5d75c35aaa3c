//! The `SKILL.md` that is served. Clients compare its frontmatter with the listing's, so both come from here.

use knowhow_base::encoding;
use knowhow_base::files::FileSystem;
use knowhow_base::problem::Refusal;
use knowhow_core::load::read_skill_file;
use knowhow_skill::frontmatter::Frontmatter;

use super::place::Place;
use super::portable::is_portable;
use super::repair::{self, Fields};

pub struct Document {
    /// The file's own, unless its frontmatter had to be rewritten.
    pub bytes: Vec<u8>,
    /// Or why the standard does not admit it.
    pub fields: Result<Fields, Refusal>,
}

impl Document {
    pub async fn read(fs: &impl FileSystem, place: &Place<'_>) -> Result<Self, Refusal> {
        let bytes = read_skill_file(fs, place.skill).await?;
        let text = encoding::decode(&bytes).map_err(|fault| Refusal(fault.message))?;
        let (copy, fields) = match Frontmatter::find(&text).map_err(|fault| Refusal(fault.message))? {
            Some(frontmatter) => standardize(place, &text, &frontmatter, str::from_utf8(&bytes).is_ok()),
            None => (None, Err(Refusal("It has no frontmatter.".to_owned()))),
        };
        Ok(Self { bytes: copy.map_or(bytes, String::into_bytes), fields })
    }
}

/// A copy of the file if one is needed, and the fields of whichever is served.
fn standardize(
    place: &Place,
    text: &str,
    frontmatter: &Frontmatter,
    is_utf8: bool,
) -> (Option<String>, Result<Fields, Refusal>) {
    let written = repair::as_written(text, frontmatter);
    let repaired = repair::repaired(place, written.clone());
    let needs_copy = |fields: &&Fields| !(is_utf8 && **fields == written && is_portable(text, frontmatter));
    let body = &text[frontmatter.fence.body_start..];
    let copy =
        repaired.as_ref().ok().filter(needs_copy).map(|fields| format!("---\n{}---\n{body}", repair::yaml(fields)));
    (copy, repaired)
}
