//! Strict YAML, behind a guard: aliases can fill the memory, and deep nesting can overflow the stack.

use gray_matter::Pod;
use gray_matter::engine::{Engine, YAML};
use yaml_rust2::parser::{Event, Parser};

const MAX_DEPTH: usize = 16;

/// Why a frontmatter is not given to the YAML parser, or is refused by it.
#[derive(Clone, Debug)]
pub struct Refusal {
    /// Counted from 1.
    pub line: u32,
    pub cause: String,
    /// It is valid YAML that the guard keeps out.
    pub is_over_limit: bool,
}

pub fn parse(yaml: &str) -> Result<Pod, Refusal> {
    guard(yaml)?;
    // What passes the guard fails here only for a repeated key.
    YAML::parse(yaml).map_err(|_| Refusal { line: 1, cause: "a key is given twice".to_owned(), is_over_limit: false })
}

pub fn is_mapping(yaml: &str) -> bool {
    matches!(parse(yaml), Ok(Pod::Hash(_)))
}

/// A value as JSON, which the readers of typed values accept too.
pub(super) fn as_json(value: &Pod) -> Option<String> {
    Some(value.deserialize::<serde_json::Value>().ok()?.to_string())
}

/// Whether some YAML reader takes this word, without quotes, for a boolean or for null.
pub fn is_reserved_word(word: &str) -> bool {
    ["y", "n", "yes", "no", "on", "off", "null", "true", "false"].iter().any(|known| known.eq_ignore_ascii_case(word))
}

fn guard(yaml: &str) -> Result<(), Refusal> {
    let mut parser = Parser::new_from_str(yaml);
    let mut depth = 0;
    loop {
        let (event, marker) = parser.next_token().map_err(|error| Refusal {
            line: error.marker().line() as u32,
            cause: error.info().to_owned(),
            is_over_limit: false,
        })?;
        let refuse =
            |cause: &str| Err(Refusal { line: marker.line() as u32, cause: cause.to_owned(), is_over_limit: true });
        match event {
            Event::StreamEnd => return Ok(()),
            Event::Alias(_) => return refuse("aliases are not expanded"),
            Event::MappingStart(..) | Event::SequenceStart(..) if depth == MAX_DEPTH => {
                return refuse(&format!("it nests more than {MAX_DEPTH} levels deep"));
            }
            Event::MappingStart(..) | Event::SequenceStart(..) => depth += 1,
            Event::MappingEnd | Event::SequenceEnd => depth -= 1,
            _ => {}
        }
    }
}
