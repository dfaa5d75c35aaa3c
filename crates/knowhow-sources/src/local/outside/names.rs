//! What the name of a folder says about the skills in it. Paths are relative to the workspace folder.

use knowhow_base::path;

use super::super::rules::RULE_FOLDERS;

/// Words that mark a folder as a sample if its name has no others, apart from `FILLER_WORDS`.
const SAMPLE_WORDS: [&str; 6] = ["example", "sample", "template", "boilerplate", "skeleton", "dummy"];
/// These mark only a folder above a skill, since a skill named `templates` is about templates.
const SAMPLES_WORDS: [&str; 3] = ["examples", "samples", "templates"];
const FILLER_WORDS: [&str; 9] = ["skill", "skills", "plugin", "plugins", "extension", "project", "app", "my", "new"];
/// Words that mark a folder as test data wherever they stand in its name.
const FIXTURE_WORDS: [&str; 4] = ["fixture", "fixtures", "testdata", "testfixtures"];
/// Words that mark a folder of tests if its name has no others, apart from `FILLER_WORDS` and `TEST_DATA_WORDS`.
const TEST_WORDS: [&str; 12] =
    ["test", "tests", "e2e", "eval", "evals", "spec", "mock", "mocks", "snapshots", "benchmarks", "demo", "demos"];
const TEST_DATA_WORDS: [&str; 7] = ["data", "resources", "assets", "files", "cases", "workspace", "integration"];
/// Folders of other people's code, of generated files and of what was put aside, without their punctuation.
const FOREIGN_FOLDERS: [&str; 16] = [
    "vendor",
    "thirdparty",
    "sitepackages",
    "venv",
    "dist",
    "build",
    "out",
    "target",
    "cache",
    "tmp",
    "worktrees",
    "trash",
    "archive",
    "archived",
    "backup",
    "backups",
];

/// Whether a folder is named for holding skills, such as `skills` or `team-skills`.
pub fn holds_skills(name: &str) -> bool {
    let words = words(name);
    words == ["skill"] || words.iter().any(|word| word == "skills")
}

/// Whether an agent reads a folder for the rules of the project, or of one of its packages.
pub fn holds_rules(folder: &str) -> bool {
    let is_named = |name| folder.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'));
    RULE_FOLDERS.into_iter().any(is_named) && !is_sample(folder)
}

/// Whether `location` lies somewhere under a folder that is named for holding skills.
pub fn is_among_skills(location: &str) -> bool {
    path::parent(location).split('/').any(holds_skills)
}

/// Whether the search should leave out a folder's subfolders. The folder itself may be a skill named `build`.
pub fn is_foreign(folder: &str) -> bool {
    !names_a_topic(folder) && FOREIGN_FOLDERS.contains(&words(path::file_name(folder)).concat().as_str())
}

/// Whether the skill in `folder` is a test fixture, an example or a template.
pub fn is_sample(folder: &str) -> bool {
    // A skill may well be named `test` or `pytest-fixtures`, so its own folder counts only as a template.
    is_made_of(&words(path::file_name(folder)), &SAMPLE_WORDS, &[]) || path::ancestors(folder).any(holds_samples)
}

/// Whether a folder is a likelier home for copies of skills than for their originals.
pub fn is_likely_copy(folder: &str) -> bool {
    folder.split('/').any(|name| path::is_hidden(name) || matches!(name, "docs" | "i18n" | "locales" | "translations"))
}

fn holds_samples(folder: &str) -> bool {
    let words = words(path::file_name(folder));
    let holds_tests = is_made_of(&words, &TEST_WORDS, &TEST_DATA_WORDS) || words.last().is_some_and(|w| w == "tests");
    is_made_of(&words, &[&SAMPLE_WORDS[..], &SAMPLES_WORDS].concat(), &TEST_DATA_WORDS)
        || words.iter().any(|word| FIXTURE_WORDS.contains(&word.as_str()))
        || (holds_tests && !names_a_topic(folder))
}

/// A plugin, a skill or a category is named after its subject, which may be `test` or `build`.
fn names_a_topic(folder: &str) -> bool {
    let parent = path::file_name(path::parent(folder));
    parent == "plugins" || holds_skills(parent)
}

/// Whether `words` have one of `marks`, and otherwise only `others` and filler.
fn is_made_of(words: &[String], marks: &[&str], others: &[&str]) -> bool {
    let mut words = words.iter().map(String::as_str);
    words.clone().any(|word| marks.contains(&word))
        && words.all(|word| marks.contains(&word) || others.contains(&word) || FILLER_WORDS.contains(&word))
}

fn words(name: &str) -> Vec<String> {
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}
