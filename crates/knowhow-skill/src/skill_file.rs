//! What one Markdown file says about itself. The body stays on disk until a message needs it.

use std::cell::OnceCell;

use knowhow_base::glob::{self, PathFilter};
use knowhow_base::problem::{Code, FileProblem};
use knowhow_base::{encoding, tokens, wording};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::xxh64;

use crate::arguments::Arguments;
use crate::format::{Format, rule_digest};
use crate::frontmatter::{Frontmatter, Key, value};
use crate::template::Template;
use crate::variable;

pub const MAX_SKILL_BYTES: usize = 2 * 1024 * 1024;
const MAX_NAME_CHARS: usize = 200;
const MAX_PATHS: usize = 100;

/// The facts in a skill's file: its frontmatter, and what is known of its body without holding that.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SkillFile {
    pub name: Option<String>,
    pub description: String,
    pub when_to_use: String,
    pub argument_hint: Option<String>,
    /// The names under `arguments`, in the order of their positions.
    argument_names: Vec<String>,
    /// It has an `argument-hint` or `arguments`, or its body has a place for arguments.
    pub takes_arguments: bool,
    /// The names of the variables in its body, such as `CLAUDE_SKILL_DIR`.
    pub variables: Vec<String>,
    /// The globs under `paths`, `globs` and `applyTo`.
    pub paths: Vec<String>,
    pub always_apply: bool,
    /// `disable-model-invocation: true`.
    pub user_only: bool,
    /// `user-invocable: false`.
    pub model_only: bool,
    /// One phrase on each line. A list of strings would make a snapshot slow to restore.
    triggers: String,
    /// Its body has a `` !`command` ``, which Claude Code runs and replaces with the output.
    pub runs_commands: bool,
    /// `context: fork`, which makes its body the task of a subagent.
    pub forks: bool,
    /// Its frontmatter has `hooks`, which an agent installs when it starts the skill.
    pub has_hooks: bool,
    pub has_frontmatter: bool,
    /// For a rule file, a hash of its body that its generated copies share.
    pub rule_digest: Option<u64>,
    /// Where the body starts in the decoded text.
    pub body_start: usize,
    pub body_tokens: usize,
    /// A hash of the whole file.
    pub digest: u64,
    pub warnings: Vec<FileProblem>,
    /// Compiled on first use: as written, and in lower case.
    #[serde(skip)]
    path_filters: [OnceCell<PathFilter>; 2],
}

pub fn digest(bytes: &[u8]) -> u64 {
    xxh64(bytes, 0)
}

impl SkillFile {
    /// The file's facts and its body, verbatim.
    pub fn parse(bytes: &[u8]) -> Result<(Self, String), FileProblem> {
        let text = encoding::decode(bytes)?;
        let mut file = Frontmatter::find(&text)?.map(|found| Self::described_by(&found)).unwrap_or_default();
        let body = text[file.body_start..].to_owned();
        file.body_tokens = tokens::estimate(&body);
        file.takes_arguments =
            file.argument_hint.is_some() || !file.argument_names.is_empty() || body.contains("$ARGUMENTS");
        file.variables = variable::names_in(&body);
        file.runs_commands = has_command(&body);
        file.digest = digest(bytes);
        Ok((file, body))
    }

    /// The body in `bytes`, which must be those that this was parsed from.
    pub fn body(&self, bytes: &[u8]) -> Result<String, FileProblem> {
        Ok(encoding::decode(bytes)?[self.body_start..].to_owned())
    }

    /// The description, followed by `when_to_use`.
    pub fn purpose(&self) -> String {
        [self.description.as_str(), &self.when_to_use].join(" ").trim().to_owned()
    }

    /// The phrases under `triggers` and `metadata.triggers`.
    pub fn triggers(&self) -> impl Iterator<Item = &str> {
        self.triggers.lines()
    }

    /// Whether its `paths` hold a file, given by its path from the project's top. A folder's path ends with a slash.
    pub fn holds_path(&self, relative: &str, ignores_case: bool) -> bool {
        let spell = |text: &str| if ignores_case { text.to_lowercase() } else { text.to_owned() };
        let filter = self.path_filters[usize::from(ignores_case)]
            .get_or_init(|| PathFilter::new(&self.paths.iter().map(|glob| spell(glob)).collect::<Vec<_>>()));
        filter.holds(&spell(relative))
    }

    /// The body with its placeholders filled in. `variables` are the values for names such as `CLAUDE_SKILL_DIR`.
    pub fn fill(&self, body: &str, arguments: &Arguments, variables: &[(&str, &str)]) -> String {
        Template { body, hint: self.argument_hint.as_deref(), names: &self.argument_names, variables }.fill(arguments)
    }

    /// Gives the frontmatter the meaning that it has to the agent whose format this is.
    pub fn read_as(&mut self, format: Format, body: &str) {
        if !format.is_rule() {
            return;
        }
        self.rule_digest = Some(rule_digest(body));
        // These agents do not read their rules as strict YAML: Cursor itself writes `globs: *.ts` without quotes.
        self.warnings.retain(|warning| warning.code != Code::InvalidYaml);
        let is_for_every_file = self.paths.iter().any(|glob| matches!(glob.as_str(), "**" | "**/*" | "*"))
            && !self.paths.iter().any(|glob| glob.starts_with('!'));
        if is_for_every_file || (format == Format::ClaudeRule && self.paths.is_empty()) {
            self.always_apply = true;
        }
        if self.always_apply {
            self.paths.clear();
        } else if self.paths.is_empty() && self.description.is_empty() {
            self.user_only = true;
        }
        if matches!(format, Format::CursorRule | Format::ClaudeRule) {
            // To these two, `*.ts` means the top folder alone. A bare `.ts` is no glob of theirs, and keeps its meaning.
            let is_for_top =
                |glob: &&mut String| !glob.contains('/') && !glob.starts_with(['.', '!']) && !glob.starts_with("**");
            self.paths.iter_mut().filter(is_for_top).for_each(|glob| glob.insert(0, '/'));
        }
    }

    /// Without the facts that depend on the body.
    pub fn described_by(frontmatter: &Frontmatter) -> Self {
        let mut warnings: Vec<FileProblem> = frontmatter.warning().into_iter().collect();
        let mut flag = |key| frontmatter.flag(key).map_err(|fault| warnings.push(fault)).ok().flatten();
        let present = |value: String| (!value.is_empty()).then_some(value);
        Self {
            name: present(wording::one_line(&frontmatter.word(Key::Name), MAX_NAME_CHARS)),
            description: frontmatter.prose(Key::Description),
            when_to_use: frontmatter.prose(Key::WhenToUse),
            argument_hint: present(frontmatter.prose(Key::ArgumentHint)),
            argument_names: frontmatter.argument_names(),
            always_apply: flag(Key::AlwaysApply) == Some(true),
            user_only: flag(Key::DisableModelInvocation) == Some(true),
            model_only: flag(Key::UserInvocable) == Some(false),
            paths: paths(frontmatter, &mut warnings),
            triggers: frontmatter.triggers().iter().map(|phrase| phrase.replace(['\n', '\r'], " ") + "\n").collect(),
            forks: value::word(&frontmatter.other("context")).eq_ignore_ascii_case("fork"),
            has_hooks: !matches!(value::word(&frontmatter.other("hooks")).as_str(), "" | "{}" | "[]"),
            has_frontmatter: true,
            body_start: frontmatter.fence.body_start,
            warnings,
            ..Self::default()
        }
    }
}

/// Whether a body has `` !`command` `` after white space, or a code block that is opened with `!`.
fn has_command(body: &str) -> bool {
    let is_inline = |(at, _): (usize, &str)| {
        let command = body[at + 2..].split_once('`').map(|(command, _)| command);
        body[..at].chars().next_back().is_none_or(char::is_whitespace)
            && command.is_some_and(|command| !command.trim().is_empty() && !command.contains('\n'))
    };
    body.match_indices("!`").any(is_inline) || body.lines().any(|line| line.trim() == "```!")
}

/// Cursor calls them `globs`, and Copilot `applyTo`.
fn paths(frontmatter: &Frontmatter, warnings: &mut Vec<FileProblem>) -> Vec<String> {
    let mut paths = Vec::new();
    let own_key = frontmatter.field(Key::Paths).map_or(Key::Paths.spelling(), |field| field.key);
    for key in [own_key, "globs", "applyTo"] {
        let mut warn = |fault: FileProblem| warnings.push(frontmatter.at_other(key, fault));
        for glob in value::list(&frontmatter.other(key)).iter().flat_map(|item| split_globs(item)) {
            if paths.len() == MAX_PATHS {
                warn(FileProblem::new(Code::InvalidValue, format!("Only the first {MAX_PATHS} paths are used.")));
                return paths;
            }
            let glob = glob.replace(r"\\", "/").replace('\\', "/");
            if let Err(fault) = glob::parse(&glob) {
                warn(fault);
            }
            paths.push(glob);
        }
    }
    paths
}

/// Splits `*.ts; *.js` and `*.ts *.js`. A space may also be part of a name, as in `My Notes/*.md`.
fn split_globs(item: &str) -> Vec<&str> {
    let is_glob = |word: &str| word.contains('*') || word.starts_with('.') || word.ends_with('/');
    let mut globs = Vec::new();
    for part in item.split(';') {
        if part.split_whitespace().all(|word| is_glob(word) && word.contains('{') == word.contains('}')) {
            globs.extend(part.split_whitespace());
        } else {
            globs.push(part.trim());
        }
    }
    globs.into_iter().map(|glob| glob.trim_matches(['"', '\''])).filter(|glob| !glob.is_empty()).collect()
}
