//! What Knowhow forgave in a frontmatter, and would make a strict reader refuse or misread the file.

use std::ops::Range;

use knowhow_base::lines::lines;
use knowhow_base::problem::{Code, FileProblem};
use knowhow_base::wording::one_line;

use super::{Field, Frontmatter, yaml};

impl Frontmatter<'_> {
    pub fn warning(&self) -> Option<FileProblem> {
        let (code, range, message) = if !self.fence.is_closed {
            let message = "The frontmatter has no closing --- line. Add one: other agents may refuse the file.";
            (Code::UnclosedFrontmatter, self.opening(), message.to_owned())
        } else if self.fence.runs_into_key(self.text) {
            let message = "A key follows --- on the same line, so other agents may not find the frontmatter. \
                           Move the key to the next line.";
            (Code::IrregularFence, self.opening(), message.to_owned())
        } else if let Err(refusal) = &self.strict {
            let (range, message) = self.describe(refusal);
            (Code::InvalidYaml, range, message)
        } else if self.fence.start > 0 {
            let message = "The frontmatter does not start on the first line, so other agents may not find it.";
            (Code::TextBeforeFrontmatter, self.opening(), message.to_owned())
        } else {
            return None;
        };
        Some(FileProblem::new(code, message).within(self.text, range))
    }

    fn describe(&self, refusal: &yaml::Refusal) -> (Range<usize>, String) {
        let cause = &refusal.cause;
        if refusal.is_over_limit {
            let message = format!("Knowhow reads this frontmatter as typed, and not as YAML: {cause}.");
            return (self.refused_line(refusal), message);
        }
        let culprit = self.fields.iter().find(|field| field.strict_value(self.text).is_none());
        let message = match culprit.filter(|field| self.has_unquoted_colon(field)) {
            Some(field) => format!(
                "An unquoted colon in {} is not valid YAML. Copilot CLI refuses the skill, and Claude Code loads it \
                 without its metadata. Put the value in quotes.",
                one_line(field.key, 80)
            ),
            None => format!(
                "The frontmatter is not valid YAML ({cause}). Knowhow reads it as typed, but Claude Code loads the \
                 skill without its metadata, and other agents may refuse it."
            ),
        };
        let range = culprit.map(|field| field.value_range(self.text)).or_else(|| self.repeated_key());
        (range.unwrap_or_else(|| self.refused_line(refusal)), message)
    }

    fn has_unquoted_colon(&self, field: &Field) -> bool {
        let value = lines(&self.text[field.value.clone()], 0).next().map_or("", |line| line.text.trim());
        !value.starts_with(['"', '\'', '[', '{', '|', '>']) && (value.contains(": ") || value.ends_with(':'))
    }

    fn repeated_key(&self) -> Option<Range<usize>> {
        let mut seen = rustc_hash::FxHashSet::default();
        self.fields.iter().find(|field| !seen.insert(field.key)).map(|field| field.key_range(self.text))
    }

    fn refused_line(&self, refusal: &yaml::Refusal) -> Range<usize> {
        let block = lines(&self.text[..self.fence.block.end], self.fence.block.start);
        let line = block.take(refusal.line as usize).last();
        line.map_or_else(|| self.opening(), |line| line.content())
    }
}
