//! The library as the MCP skills extension and `skill://` resources present it. docs/serve.md has the rules.

mod document;
mod place;
mod portable;
mod repair;

use knowhow_base::digest::sha256;
use knowhow_base::files::FileSystem;
use knowhow_base::problem::Refusal;
use knowhow_core::library::{Library, Skill, State};
use knowhow_core::load::supporting;
use knowhow_skill::address::{MANIFEST, Part, SKILL_FILE};
use knowhow_skill::spec::{MAX_FILE_BYTES, MAX_FILES};
use serde::Serialize;
use serde_json::json;
use tsify::Tsify;

use self::document::Document;
use self::place::Place;
use self::repair::Fields;

const MIN_PAGE_SKILLS: usize = 100;
/// The SDK's client gives up after 64.
const MAX_PAGES: usize = 50;
const CURSOR_PREFIX: &str = "from:";

#[derive(Debug, Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ServedPage {
    pub skills: Vec<ServedSkill>,
    pub next_cursor: Option<String>,
    /// A sentence for each skill that the standard does not admit.
    pub left_out: Vec<String>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct ServedSkill {
    pub uri: String,
    #[tsify(type = "{ name: string; description: string }")]
    pub frontmatter: Fields,
    #[tsify(type = "{ uri: string; digest: string; size: number }[]")]
    pub resources: Vec<ServedFile>,
}

#[derive(Debug, Serialize)]
pub struct ServedFile {
    pub uri: String,
    pub digest: String,
    pub size: usize,
    #[serde(skip)]
    path: String,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ServedResource {
    pub uri: String,
    pub name: String,
    pub description: String,
    pub mime_type: &'static str,
}

/// `skills/list`. The cursor names a skill, so a change between two pages neither skips nor repeats another.
pub async fn list(fs: &impl FileSystem, library: &Library, cursor: Option<&str>) -> Result<ServedPage, Refusal> {
    let from = cursor.map_or(Some(""), |cursor| cursor.strip_prefix(CURSOR_PREFIX));
    let from = from.ok_or_else(|| Refusal("That cursor is not one of this server's.".to_owned()))?;
    let mut places: Vec<Place> = served(library).collect();
    let page_size = places.len().div_ceil(MAX_PAGES).max(MIN_PAGE_SKILLS);
    places.retain(|place| place.root.as_str() >= from);
    places.sort_unstable_by(|a, b| a.root.cmp(&b.root));

    let next_cursor = places.get(page_size).map(|place| [CURSOR_PREFIX, &place.root].concat());
    let mut page = ServedPage { next_cursor, ..ServedPage::default() };
    for place in places.iter().take(page_size) {
        match entry(fs, library, place).await {
            Ok(skill) => page.skills.push(skill),
            Err(Refusal(cause)) => {
                let label = place.skill.label(&library.workspace);
                page.left_out.push(format!("{label} is left out of skills/list, and the tools still have it. {cause}"));
            }
        }
    }
    Ok(page)
}

/// `skills/get`.
pub async fn get(fs: &impl FileSystem, library: &Library, uri: &str) -> Option<ServedSkill> {
    let (place, _) = Place::find(library, uri).filter(|(place, _)| place.uri(SKILL_FILE) == uri)?;
    entry(fs, library, &place).await.ok()
}

/// `resources/list`. Clients take each for a valid skill, and a bare resource cannot say that only the user may start it.
pub fn resources(library: &Library) -> Vec<ServedResource> {
    let resource = |place: Place| {
        let description = repair::description(place.skill)?;
        let (uri, mime_type) = (place.uri(SKILL_FILE), mime_type(SKILL_FILE));
        Some(ServedResource { uri, name: place.name?, description, mime_type })
    };
    served(library).filter(|place| !place.skill.file.user_only).filter_map(resource).collect()
}

/// `resources/read`: the bytes, and their type if the name tells it. Only a file that is published is read.
pub async fn read(fs: &impl FileSystem, library: &Library, uri: &str) -> Option<(Vec<u8>, &'static str)> {
    let (place, part) = Place::find(library, uri)?;
    match part {
        Part::Body | Part::SkillFile => Some((Document::read(fs, &place).await.ok()?.bytes, mime_type(SKILL_FILE))),
        Part::Manifest => {
            let files = files(fs, library, &place, &Document::read(fs, &place).await.ok()?.bytes).await.ok()?;
            let files = files.iter().map(|file| json!({ "path": file.path, "size": file.size, "hash": file.digest }));
            let name = place.name.as_deref().unwrap_or(place.skill.name());
            let manifest = json!({ "skill": name, "files": files.collect::<Vec<_>>() });
            Some((manifest.to_string().into_bytes(), "application/json"))
        }
        Part::File(relative) if supporting::list(fs, place.skill).await.contains(&relative) => {
            Some((read_supporting(fs, library, place.skill, &relative).await?, mime_type(&relative)))
        }
        Part::File(_) => None,
    }
}

/// A remote skill is never passed on: its reader would take Knowhow for its origin.
fn is_served(skill: &Skill) -> bool {
    skill.local().is_some() && skill.state != State::Disabled
}

fn served(library: &Library) -> impl Iterator<Item = Place<'_>> {
    library.skills.iter().filter(|skill| is_served(skill)).map(|skill| Place::new(library, skill))
}

async fn entry(fs: &impl FileSystem, library: &Library, place: &Place<'_>) -> Result<ServedSkill, Refusal> {
    let Document { bytes, fields } = Document::read(fs, place).await?;
    Ok(ServedSkill {
        uri: place.uri(SKILL_FILE),
        frontmatter: fields?,
        resources: files(fs, library, place, &bytes).await?,
    })
}

async fn files(
    fs: &impl FileSystem,
    library: &Library,
    place: &Place<'_>,
    skill_file: &[u8],
) -> Result<Vec<ServedFile>, Refusal> {
    let file = |path: &str, bytes: &[u8]| ServedFile {
        uri: place.uri(path),
        digest: sha256(bytes),
        size: bytes.len(),
        path: path.to_owned(),
    };
    let relatives = supporting::list(fs, place.skill).await;
    if relatives.len() >= MAX_FILES {
        return Err(Refusal(format!("It has more than the limit of {MAX_FILES} files.")));
    }
    let mut files = vec![file(SKILL_FILE, skill_file)];
    for relative in relatives.iter().filter(|relative| *relative != MANIFEST) {
        files.extend(read_supporting(fs, library, place.skill, relative).await.map(|bytes| file(relative, &bytes)));
        if files.iter().map(|file| file.size).sum::<usize>() > MAX_FILE_BYTES {
            return Err(Refusal("Its files are over the limit of 16 MiB.".to_owned()));
        }
    }
    Ok(files)
}

/// A nested skill that is disabled is not served as its outer skill's file either.
async fn read_supporting(fs: &impl FileSystem, library: &Library, skill: &Skill, relative: &str) -> Option<Vec<u8>> {
    let real = supporting::locate(fs, skill, relative).await.ok()?;
    match supporting::belongs_to_other(library, skill, &real, |other| other.state == State::Disabled) {
        true => None,
        false => supporting::read(fs, &real).await.ok(),
    }
}

/// Empty where the content must tell.
fn mime_type(relative: &str) -> &'static str {
    if knowhow_sources::local::rules::is_markdown(relative) { "text/markdown" } else { "" }
}
