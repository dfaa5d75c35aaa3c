//! What a tool call did with files and skills.

use serde_json::Value;

use super::call::text_in;

/// What `head` prints unless it is told otherwise.
const DEFAULT_HEAD_LINES: usize = 10;

/// One thing that a tool call did. A relative path starts at the working directory.
#[derive(Clone, Debug, PartialEq)]
pub enum ToolUse {
    /// `lines` says how many lines from the top were read, if there was a limit.
    Read {
        path: String,
        lines: Option<usize>,
    },
    Edit {
        path: String,
    },
    /// The agent's own tool has started the skill of this name.
    Skill(String),
    /// Knowhow's `load_skill` has loaded this name or URI.
    LoadSkill(String),
}

impl ToolUse {
    /// A read from the line `first` to the line `last`, both counted from 1.
    pub fn read(path: Option<&str>, first: Option<u64>, last: Option<u64>) -> Vec<Self> {
        let lines = if first.is_some_and(|first| first > 1) { Some(0) } else { last.map(|last| last as usize) };
        path.map(|path| Self::Read { path: path.to_owned(), lines }).into_iter().collect()
    }

    pub fn edit(path: Option<&str>) -> Vec<Self> {
        path.map(|path| Self::Edit { path: path.to_owned() }).into_iter().collect()
    }

    pub fn skill(arguments: &Value) -> Vec<Self> {
        let name = text_in(arguments, &["skill", "name"]);
        name.map(|name| Self::Skill(name.trim_start_matches('/').to_owned())).into_iter().collect()
    }

    pub fn load_skill(arguments: &Value) -> Vec<Self> {
        text_in(arguments, &["name", "uri"]).map(|target| Self::LoadSkill(target.to_owned())).into_iter().collect()
    }

    /// The files that a patch in the format of `apply_patch` changes.
    pub fn patch(patch: Option<&str>) -> Vec<Self> {
        let headers = ["*** Add File: ", "*** Update File: ", "*** Move to: "];
        let lines = patch.into_iter().flat_map(str::lines);
        let paths = lines.filter_map(|line| headers.iter().find_map(|header| line.strip_prefix(header)));
        paths.map(|path| Self::Edit { path: path.trim().to_owned() }).collect()
    }

    /// The files that a shell command prints with one of the usual programs.
    pub fn shell(command: Option<&str>) -> Vec<Self> {
        let mut uses = Vec::new();
        for pipeline in command.into_iter().flat_map(|command| command.split(['\n', ';', '&'])) {
            let (first, rest) = pipeline.split_once('|').unwrap_or((pipeline, ""));
            let words = shlex::split(first).unwrap_or_default();
            let Some((program, arguments)) = words.split_first() else { continue };
            let number = |word: &String| word.trim_start_matches(['-', 'n']).parse().ok();
            let range_from_top = |word: &String| word.strip_prefix("1,")?.strip_suffix('p')?.parse().ok();
            let lines = match program.as_str() {
                "cat" | "nl" | "bat" | "type" | "Get-Content" => None,
                "head" if arguments.iter().any(|word| word.starts_with("-c") || word.starts_with("--bytes")) => Some(0),
                "head" => Some(arguments.iter().find_map(number).unwrap_or(DEFAULT_HEAD_LINES)),
                "sed" => Some(arguments.iter().find_map(range_from_top).unwrap_or(0)),
                "tail" => Some(0),
                _ => continue,
            };
            // Nothing says how much of the file a later program lets through.
            let is_redirected = arguments.iter().any(|word| word.contains('>') && !word.starts_with("2>"));
            let lines = if rest.is_empty() && !is_redirected { lines } else { Some(0) };
            let paths = arguments.iter().filter(|word| !word.starts_with('-') && word.contains(char::is_alphabetic));
            uses.extend(paths.map(|path| Self::Read { path: path.clone(), lines }));
        }
        uses
    }

    pub fn path_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Read { path, .. } | Self::Edit { path } => Some(path),
            Self::Skill(_) | Self::LoadSkill(_) => None,
        }
    }

    pub fn path(&self) -> Option<&str> {
        match self {
            Self::Read { path, .. } | Self::Edit { path } => Some(path),
            Self::Skill(_) | Self::LoadSkill(_) => None,
        }
    }
}

/// Whether a command's `output` has every line of a file, in order. Each may have a number in front.
pub fn shows(output: &str, file: &str) -> bool {
    let mut shown = output.lines();
    let mut wanted = file.lines().map(str::trim).filter(|line| !line.is_empty());
    wanted.all(|line| shown.any(|candidate| candidate.trim_end().ends_with(line)))
}
