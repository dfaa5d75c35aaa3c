//! Departures from the Agent Skills specification, each with the agents that are known to mind.

use gray_matter::Pod;
use knowhow_base::problem::{Code, FileProblem};
use knowhow_base::wording::{one_line, thousands};
use knowhow_skill::frontmatter::{Frontmatter, Key};
use knowhow_skill::skill_file::SkillFile;
use knowhow_skill::spec::{MAX_COMPATIBILITY_CHARS, MAX_DESCRIPTION_CHARS, MAX_NAME_CHARS};
use unicode_normalization::UnicodeNormalization;

use super::finding::RawFinding;
use super::repair::{Repair, indent};
use crate::yaml::scalar;

const MAX_DESCRIPTION_CHARS_IN_CLAUDE_CODE: usize = 1536;

pub fn missing_frontmatter() -> FileProblem {
    let message = "There is no frontmatter, so Copilot CLI and Codex refuse this skill, and Gemini CLI skips it. Start \
                   the file with a name and a description between two --- lines.";
    FileProblem::new(Code::MissingFrontmatter, message)
}

pub fn departures(frontmatter: &Frontmatter, file: &SkillFile, folder: &str) -> Vec<RawFinding> {
    let mut findings = Vec::new();
    match &file.name {
        Some(name) => {
            let problems = invalid_name(name).into_iter().chain(name_mismatch(name, folder));
            findings.extend(problems.map(|problem| frontmatter.at_value(Key::Name, problem).into()));
        }
        None => findings.push(missing_name(frontmatter, folder)),
    }
    let description = invalid_description(&file.description);
    findings.extend(description.map(|problem| frontmatter.at_value(Key::Description, problem).into()));
    if let Ok(Pod::Hash(map)) = &frontmatter.strict {
        for field in &frontmatter.fields {
            let problem = map.get(field.key).and_then(|value| invalid_option(field.key, value));
            findings.extend(
                problem.map(|problem| problem.within(frontmatter.text, field.key_range(frontmatter.text)).into()),
            );
        }
    }
    findings
}

pub fn invalid_name(name: &str) -> Option<FileProblem> {
    let length = name.chars().count();
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit());
    let message = if !name.is_ascii() {
        "Copilot CLI and VS Code refuse a name that is not ASCII. Use a to z, digits and hyphens.".to_owned()
    } else if length > MAX_NAME_CHARS {
        format!("The name has {length} characters, and Copilot CLI refuses one of more than {MAX_NAME_CHARS}.")
    } else if !name.split('-').all(is_word) {
        "The Agent Skills specification allows only lower-case letters, digits and single inner hyphens in a name."
            .to_owned()
    } else {
        return None;
    };
    Some(FileProblem::new(Code::InvalidName, message))
}

pub fn invalid_description(description: &str) -> Option<FileProblem> {
    let length = description.chars().count();
    if length == 0 {
        let message = "There is no description, so Codex refuses this skill, and Gemini CLI skips it. Say what the \
                       skill does and when to use it.";
        return Some(FileProblem::new(Code::MissingDescription, message));
    }
    (length > MAX_DESCRIPTION_CHARS).then(|| {
        let cut = if length > MAX_DESCRIPTION_CHARS_IN_CLAUDE_CODE {
            format!(", and Claude Code cuts it at {}", thousands(MAX_DESCRIPTION_CHARS_IN_CLAUDE_CODE))
        } else {
            String::new()
        };
        let (length, limit) = (thousands(length), thousands(MAX_DESCRIPTION_CHARS));
        let message = format!("The description has {length} characters. Copilot CLI refuses one over {limit}{cut}.");
        FileProblem::new(Code::ValueTooLong, message)
    })
}

fn name_mismatch(name: &str, folder: &str) -> Option<FileProblem> {
    (!name.nfc().eq(folder.nfc())).then(|| {
        let message = format!(
            "The Agent Skills specification requires the name to be that of its folder, \"{}\", which VS Code uses \
             instead. Rename one of them.",
            one_line(folder, 80)
        );
        FileProblem::new(Code::NameMismatch, message)
    })
}

fn missing_name(frontmatter: &Frontmatter, folder: &str) -> RawFinding {
    let problem = FileProblem::new(Code::MissingName, "The Agent Skills specification requires a name.");
    let at = frontmatter.fence.block.start;
    let line = format!("{}name: {}{}", indent(frontmatter), scalar(folder), frontmatter.line_end());
    // Copilot CLI accepts a missing name, and refuses some that a folder can have.
    let can_add = frontmatter.field(Key::Name).is_none() && invalid_name(folder).is_none();
    let repair = can_add.then(|| Repair::new("Add the folder's name", at..at, line));
    RawFinding::repairable(frontmatter.at_value(Key::Name, problem), repair)
}

fn invalid_option(key: &str, value: &Pod) -> Option<FileProblem> {
    let is_nested = |value: &Pod| matches!(value, Pod::Array(_) | Pod::Hash(_));
    let (code, rule) = match (key, value) {
        ("compatibility", Pod::String(text)) if text.chars().count() > MAX_COMPATIBILITY_CHARS => {
            (Code::ValueTooLong, format!("allows {MAX_COMPATIBILITY_CHARS} characters in compatibility"))
        }
        ("compatibility", _) if is_nested(value) => (Code::NotAString, "requires compatibility to be text".to_owned()),
        ("metadata", Pod::Hash(_) | Pod::Null) => return None,
        ("metadata", _) => (Code::InvalidMetadata, "requires metadata to be a map of keys to text".to_owned()),
        _ => return None,
    };
    Some(FileProblem::new(code, format!("The Agent Skills specification {rule}.")))
}
