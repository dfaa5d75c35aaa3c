//! A mechanical change to a frontmatter, and the proof that the skill reads the same after it.

use std::ops::Range;

use gray_matter::Pod;
use knowhow_skill::frontmatter::Frontmatter;
use knowhow_skill::skill_file::SkillFile;

/// Edits to a file's text that solve one problem.
pub struct Repair {
    pub title: String,
    /// Byte ranges with their new text, in order and not overlapping.
    pub edits: Vec<(Range<usize>, String)>,
}

impl Repair {
    pub fn new(title: impl Into<String>, range: Range<usize>, text: impl Into<String>) -> Self {
        Self { title: title.into(), edits: vec![(range, text.into())] }
    }

    pub fn apply(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for (range, replacement) in self.edits.iter().rev() {
            text.replace_range(range.clone(), replacement);
        }
        text
    }

    /// Whether Knowhow reads the same skill afterwards, and YAML that was valid still is.
    pub fn keeps_meaning(&self, before: &Frontmatter, default_name: &str) -> bool {
        let text = self.apply(before.text);
        let Ok(Some(after)) = Frontmatter::find(&text) else { return false };
        let meaning = |frontmatter: &Frontmatter| {
            let file = SkillFile::described_by(frontmatter);
            let name = file.name.clone().unwrap_or_else(|| default_name.to_owned());
            let body = frontmatter.text[file.body_start..].to_owned();
            let flags = [file.always_apply, file.user_only, file.model_only];
            let triggers: Vec<String> = file.triggers().map(str::to_owned).collect();
            (name, triggers, file.description, file.when_to_use, file.argument_hint, file.paths, flags, body)
        };
        meaning(before) == meaning(&after) && (is_mapping(&after) || !is_mapping(before))
    }
}

pub fn is_mapping(frontmatter: &Frontmatter) -> bool {
    matches!(frontmatter.strict, Ok(Pod::Hash(_)))
}

/// The indentation of the frontmatter's keys.
pub fn indent<'a>(frontmatter: &Frontmatter<'a>) -> &'a str {
    let line = frontmatter.fields.first().map_or("", |field| &frontmatter.text[field.start..]);
    &line[..line.len() - line.trim_start_matches(' ').len()]
}
