//! Asks a language model for trigger phrases, and reads its answer.

use std::num::NonZeroUsize;

use indexmap::IndexMap;
use knowhow_base::encoding::decode_lossy;
use knowhow_base::files::{FileSystem, read_one};
use knowhow_base::problem::Refusal;
use knowhow_base::wording::escape_tags;
use knowhow_core::library::{Library, Skill};
use knowhow_skill::skill_file::{MAX_SKILL_BYTES, SkillFile};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use thiserror::Error;
use tsify::Tsify;

use super::lesson::{Lesson, is_teachable, teachable};

const TASK: &str = include_str!("request.md");
const ANSWER_FORMAT: &str =
    "Answer with one JSON object that gives each skill's name its phrases: {\"NAME\": [\"phrase\", \"phrase\"]}";

const MAX_NAME_CHARS: usize = 300;
const MAX_DESCRIPTION_CHARS: usize = 1024;
const OPENING_CHARS: usize = 400;

/// A request to a model, for the triggers of some skills.
#[derive(Debug, Serialize, Tsify)]
pub struct SuggestRequest {
    pub text: String,
    /// The name or URI by which the text gives each skill.
    pub skills: Vec<String>,
}

/// Why a model's answer cannot be used.
#[derive(Debug, Error)]
#[error("The answer is not a JSON object of the form {{\"NAME\": [\"phrase\"]}}: {0}")]
pub struct AnswerError(String);

/// The requests for one skill, or else for every skill that has no triggers yet, with `batch_size` skills in each.
pub async fn requests(
    fs: &impl FileSystem,
    library: &Library,
    target: Option<&str>,
    batch_size: NonZeroUsize,
) -> Result<Vec<SuggestRequest>, Refusal> {
    if !library.workspace.trusted {
        return Err(Refusal::untrusted());
    }
    let skills: Vec<&Skill> = match target {
        Some(target) => vec![&library[teachable(library, target)?]],
        None => library.skills.iter().filter(|skill| wants_triggers(skill)).collect(),
    };
    let mut requests = Vec::new();
    for batch in skills.chunks(batch_size.get()) {
        let mut request = SuggestRequest { text: format!("{TASK}\n"), skills: Vec::new() };
        for skill in batch {
            let name = if skill.qualified { skill.uri(&library.workspace) } else { skill.name().to_owned() };
            request.text += &describe(fs, skill, &name).await;
            request.skills.push(name);
        }
        request.text += &format!("\n{ANSWER_FORMAT}\n");
        requests.push(request);
    }
    Ok(requests)
}

/// Triggers would add nothing to a pinned skill, and would make a skill of a note or of a server's unapproved text.
fn wants_triggers(skill: &Skill) -> bool {
    let has_triggers = skill.file.triggers().next().is_some() || !skill.triggers.is_empty();
    is_teachable(skill) && !skill.needs_approval() && !has_triggers && !skill.pinned && !skill.is_note()
}

async fn describe(fs: &impl FileSystem, skill: &Skill, name: &str) -> String {
    let name = escape_tags(name, MAX_NAME_CHARS).replace('"', "&quot;");
    let description = escape_tags(&skill.file.purpose(), MAX_DESCRIPTION_CHARS);
    let opening = body(fs, skill).await.map(|body| format!("\n\n{}", escape_tags(&body, OPENING_CHARS)));
    format!("<skill name=\"{name}\">\n{description}{}\n</skill>\n", opening.as_deref().unwrap_or(""))
}

/// `None` for a server's skill, or one that can no longer be read. Its description will do.
async fn body(fs: &impl FileSystem, skill: &Skill) -> Option<String> {
    let bytes = read_one(fs, skill.location()?, MAX_SKILL_BYTES).await.ok()?;
    SkillFile::parse(&bytes).ok().map(|(_, body)| body)
}

/// A model gives one phrase or a list of them.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a skill's phrases must be a list of strings")]
enum Phrases {
    Many(Vec<String>),
    One(String),
}

/// The lessons in a model's answer. Prose or a code fence may stand around its JSON.
pub fn read_answer(answer: &[u8]) -> Result<Vec<Lesson>, AnswerError> {
    let answer = decode_lossy(answer);
    let braces = answer.find('{').zip(answer.rfind('}')).filter(|(start, end)| start < end);
    let (start, end) = braces.ok_or_else(|| AnswerError("it holds no object.".to_owned()))?;
    let table: IndexMap<String, Phrases, FxBuildHasher> =
        jsonc_parser::parse_to_serde_value(&answer[start..=end], &Default::default())
            .map_err(|error| AnswerError(format!("{error}.")))?;
    let lesson = |(skill, phrases)| match phrases {
        Phrases::Many(phrases) => Lesson { skill, phrases },
        Phrases::One(phrase) => Lesson { skill, phrases: vec![phrase] },
    };
    Ok(table.into_iter().map(lesson).collect())
}
