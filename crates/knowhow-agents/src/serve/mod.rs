//! The answers of `knowhow serve`: the library as the MCP skills extension and as `skill://` resources.
//!
//! docs/serve.md has the rules.

mod briefing;
mod error;
mod portable;
mod published;
mod repair;
mod skill_text;

use std::collections::HashSet;

use knowhow_base::digest::sha256;
use knowhow_base::files::FileSystem;
use knowhow_core::engine::Engine;
use knowhow_core::library::{Library, Skill, State};
use knowhow_core::load::manifest::{Manifest, ManifestFile};
use knowhow_core::load::supporting::{self, ClosedSkills};
use knowhow_skill::address::{MANIFEST, Part, SKILL_FILE};
use knowhow_skill::spec::{MAX_FILE_BYTES, MAX_FILES};
use knowhow_sources::local::rules::is_markdown;
use serde::Serialize;
use serde_json::{Value, json};
use tsify::Tsify;

pub use self::briefing::Briefing;
pub use self::error::CursorError;
use self::error::SkillError;
use self::published::Published;
use self::repair::Fields;
use self::skill_text::SkillText;

const MIN_SKILLS_PER_PAGE: usize = 100;
/// Larger, because some clients read only the first page of resources.
const MIN_RESOURCES_PER_PAGE: usize = 500;
const MARKDOWN: &str = "text/markdown";

/// One page of `skills/list`.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SkillsPage {
    pub skills: Vec<ServedSkill>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
    /// A sentence for each skill that the standard does not admit.
    pub left_out: Vec<String>,
}

/// A skill's entry in the skills extension.
#[derive(Debug, Serialize, Tsify)]
pub struct ServedSkill {
    pub uri: String,
    #[tsify(type = "{ name: string; description: string }")]
    pub frontmatter: Fields,
    #[tsify(type = "{ uri: string; digest: string; size: number }[]")]
    pub resources: Vec<ServedFile>,
    /// Marks a standing skill.
    #[serde(rename = "_meta", skip_serializing_if = "Option::is_none")]
    #[tsify(type = "Record<string, unknown>")]
    pub meta: Option<Value>,
}

/// One file in a skill's entry.
#[derive(Debug, Serialize)]
pub struct ServedFile {
    pub uri: String,
    pub digest: String,
    pub size: usize,
    #[serde(skip)]
    path: String,
}

/// One page of `resources/list`.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ResourcesPage {
    pub resources: Vec<ServedResource>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
}

/// A skill's `SKILL.md` as a plain resource.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ServedResource {
    pub uri: String,
    pub name: String,
    pub description: String,
    pub mime_type: &'static str,
    /// Marks a standing skill in the protocol's own terms.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "{ audience: 'assistant'[]; priority: number }")]
    pub annotations: Option<Value>,
    /// Marks a standing skill as `skills/list` does.
    #[serde(rename = "_meta", skip_serializing_if = "Option::is_none")]
    #[tsify(type = "Record<string, unknown>")]
    pub meta: Option<Value>,
}

/// The standing skills, by URI. Finding them takes a look at every skill, so the caller keeps them until the next refresh.
pub struct Standing(HashSet<String>);

impl Standing {
    pub async fn new(fs: &impl FileSystem, engine: &Engine) -> Self {
        Self(briefing::standing(fs, engine).await.into_iter().collect())
    }

    fn mark(&self, library: &Library, skill: &Skill) -> Option<Value> {
        self.0.contains(&skill.uri(&library.workspace)).then(|| json!({ "knowhow/standing": true }))
    }
}

/// Answers `skills/list`.
pub async fn list(
    fs: &impl FileSystem,
    library: &Library,
    standing: &Standing,
    cursor: Option<&str>,
) -> Result<SkillsPage, CursorError> {
    let (published, next_cursor) = Published::page(library, cursor, MIN_SKILLS_PER_PAGE)?;
    let disabled = disabled(library);
    let mut page = SkillsPage { skills: Vec::new(), next_cursor, left_out: Vec::new() };
    for published in &published {
        match entry(fs, &disabled, published, standing.mark(library, published.skill)).await {
            Ok(skill) => page.skills.push(skill),
            Err(error) => {
                let label = published.skill.label(&library.workspace);
                page.left_out.push(format!("{label} is left out of skills/list, and the tools still have it. {error}"));
            }
        }
    }
    Ok(page)
}

/// Answers `skills/get`.
pub async fn get(fs: &impl FileSystem, library: &Library, standing: &Standing, uri: &str) -> Option<ServedSkill> {
    let (published, _) = Published::find(library, uri).filter(|(published, _)| published.uri(SKILL_FILE) == uri)?;
    entry(fs, &disabled(library), &published, standing.mark(library, published.skill)).await.ok()
}

/// Answers `resources/list`.
pub fn resources(library: &Library, standing: &Standing, cursor: Option<&str>) -> Result<ResourcesPage, CursorError> {
    let resource = |published: Published| {
        let meta = standing.mark(library, published.skill);
        Some(ServedResource {
            uri: published.uri(SKILL_FILE),
            name: published.name?,
            description: repair::description(published.skill)?,
            mime_type: MARKDOWN,
            annotations: meta.is_some().then(|| json!({ "audience": ["assistant"], "priority": 1 })),
            meta,
        })
    };
    let (page, next_cursor) = Published::page(library, cursor, MIN_RESOURCES_PER_PAGE)?;
    // A plain resource cannot say that only the user may start the skill.
    let resources = page.into_iter().filter(|published| !published.skill.file.user_only).filter_map(resource).collect();
    Ok(ResourcesPage { resources, next_cursor })
}

/// Answers `resources/read` with the bytes, and their type if the name tells it. Only a published file is read.
pub async fn read(fs: &impl FileSystem, library: &Library, uri: &str) -> Option<(Vec<u8>, Option<&'static str>)> {
    let (published, part) = Published::find(library, uri)?;
    match part {
        Part::Body | Part::SkillFile => Some((SkillText::read(fs, &published).await.ok()?.bytes, Some(MARKDOWN))),
        Part::Manifest => {
            let text = SkillText::read(fs, &published).await.ok()?;
            let files = files(fs, &disabled(library), &published, &text.bytes).await.ok()?.into_iter();
            let files = files.map(|file| ManifestFile {
                path: file.path,
                size: Some(file.size as u64),
                hash: Some(file.digest),
            });
            let skill = published.name.as_deref().unwrap_or(published.skill.name());
            Some((Manifest { skill, files: files.collect(), truncated: false }.to_json(), Some("application/json")))
        }
        Part::File(relative) if supporting::list(fs, published.skill).await.contains(&relative) => {
            let bytes = read_supporting(fs, &disabled(library), published.skill, &relative).await?;
            Some((bytes, is_markdown(&relative).then_some(MARKDOWN)))
        }
        Part::File(_) => None,
    }
}

/// A nested skill that is disabled is not served as its outer skill's files either.
fn disabled(library: &Library) -> ClosedSkills<'_> {
    ClosedSkills::new(library, |skill| skill.state == State::Disabled)
}

async fn entry(
    fs: &impl FileSystem,
    disabled: &ClosedSkills<'_>,
    published: &Published<'_>,
    meta: Option<Value>,
) -> Result<ServedSkill, SkillError> {
    let SkillText { bytes, fields } = SkillText::read(fs, published).await?;
    Ok(ServedSkill {
        uri: published.uri(SKILL_FILE),
        frontmatter: fields?,
        resources: files(fs, disabled, published, &bytes).await?,
        meta,
    })
}

async fn files(
    fs: &impl FileSystem,
    disabled: &ClosedSkills<'_>,
    published: &Published<'_>,
    skill_file: &[u8],
) -> Result<Vec<ServedFile>, SkillError> {
    let file = |path: &str, bytes: &[u8]| ServedFile {
        uri: published.uri(path),
        digest: sha256(bytes),
        size: bytes.len(),
        path: path.to_owned(),
    };
    let relatives = supporting::list(fs, published.skill).await;
    if relatives.len() >= MAX_FILES {
        return Err(SkillError::TooManyFiles);
    }
    let mut files = vec![file(SKILL_FILE, skill_file)];
    for relative in relatives.iter().filter(|relative| *relative != MANIFEST) {
        if let Some(bytes) = read_supporting(fs, disabled, published.skill, relative).await {
            files.push(file(relative, &bytes));
        }
        if files.iter().map(|file| file.size).sum::<usize>() > MAX_FILE_BYTES {
            return Err(SkillError::TooLarge);
        }
    }
    Ok(files)
}

async fn read_supporting(
    fs: &impl FileSystem,
    disabled: &ClosedSkills<'_>,
    skill: &Skill,
    relative: &str,
) -> Option<Vec<u8>> {
    let real = supporting::locate(fs, skill, relative).await.ok()?;
    if disabled.own(&real, skill) { None } else { supporting::read(fs, &real).await.ok() }
}
