//! Reads a file of tests, which has one JSON object on each line.

use knowhow_base::wording::one_line;
use knowhow_base::{encoding, json, lines};
use serde_json::{Map, Value};
use thiserror::Error;

const TURN_KEYS: [&str; 4] = ["query", "gold", "not", "files"];
/// Any other key is the author's own, but this one could pass for a slip of `not`.
const REMARK_KEY: &str = "note";

/// One conversation, which is most often a single message.
pub struct Test {
    /// The test's `id`, or else its line number.
    pub id: Value,
    pub line: usize,
    pub earlier: Vec<Turn>,
    pub last: Turn,
}

/// One message, and what it should get.
pub struct Turn {
    pub query: String,
    pub files: Vec<String>,
    /// One of these skills must be sent. If the list is empty, no skill may match. `None` asks neither.
    pub gold: Option<Vec<String>>,
    /// None of these skills may be sent.
    pub not: Vec<String>,
}

impl Test {
    pub fn turns(&self) -> impl Iterator<Item = &Turn> {
        self.earlier.iter().chain([&self.last])
    }
}

/// Why a file of tests cannot be run.
#[derive(Debug, Error)]
pub enum TestFileError {
    #[error("It holds no tests.")]
    Empty,
    #[error("Line {line}: {cause}")]
    BadLine { line: usize, cause: LineError },
}

/// What is wrong with one line.
#[derive(Debug, Error)]
pub enum LineError {
    #[error("{0}")]
    NotText(String),
    #[error("It is not valid JSON, with one whole test on each line: {0}")]
    NotJson(String),
    #[error("A test must be an object, such as {{\"query\": \"…\", \"gold\": [\"NAME\"]}}.")]
    NotAnObject,
    #[error("There is no key \"{typed}\". Did you mean \"{meant}\"?")]
    Misspelled { typed: String, meant: &'static str },
    #[error("\"{key}\" must be {kind}.")]
    WrongKind { key: &'static str, kind: &'static str },
    #[error("It needs a \"query\", which is the message to try.")]
    NoQuery,
    #[error("It tests nothing. Give \"gold\" with the skills to send, \"gold\": [] for none, or \"not\".")]
    NoExpectation,
    #[error("Its last turn has its own \"{0}\", so the test cannot give one too.")]
    GivenTwice(&'static str),
}

pub fn parse(file: &[u8]) -> Result<Vec<Test>, TestFileError> {
    let text = encoding::decode(file).map_err(|problem| TestFileError::BadLine {
        line: problem.line as usize,
        cause: LineError::NotText(problem.message),
    })?;
    let mut tests = Vec::new();
    for (number, line) in (1..).zip(lines::lines(&text, 0)) {
        tests.extend(parse_line(line.text, number).map_err(|cause| TestFileError::BadLine { line: number, cause })?);
    }
    if tests.is_empty() { Err(TestFileError::Empty) } else { Ok(tests) }
}

/// `None` for a line that is blank or a comment.
fn parse_line(line: &str, number: usize) -> Result<Option<Test>, LineError> {
    let read = |options| {
        let value = jsonc_parser::parse_to_serde_value::<Option<Value>>(line, &options);
        value.map_err(|error| LineError::NotJson(json::cause(line, &error)))
    };
    let Some(value) = read(Default::default())? else { return Ok(None) };
    let test = test(value, number)?;
    // A lost backslash is harmless in a query, and not in a path.
    if test.turns().any(|turn| !turn.files.is_empty()) {
        read(json::strict_escapes())?;
    }
    Ok(Some(test))
}

/// The test's own `query`, `gold`, `not` and `files` are those of its last turn.
fn test(value: Value, line: usize) -> Result<Test, LineError> {
    let Value::Object(mut last) = value else { return Err(LineError::NotAnObject) };
    check_keys(&last, &["turns"])?;
    let id = last.remove("id").unwrap_or(line.into());
    let mut earlier = match last.remove("turns") {
        None => Vec::new(),
        Some(Value::Array(turns)) => turns.into_iter().map(turn_object).collect::<Result<_, _>>()?,
        Some(_) => return Err(LineError::WrongKind { key: "turns", kind: "a list of messages" }),
    };
    if !last.contains_key("query") {
        let final_turn = earlier.pop().ok_or(LineError::NoQuery)?;
        if let Some(key) = TURN_KEYS.into_iter().find(|key| last.contains_key(*key) && final_turn.contains_key(*key)) {
            return Err(LineError::GivenTwice(key));
        }
        last.extend(final_turn);
    }
    let test = Test { id, line, earlier: earlier.iter().map(turn).collect::<Result<_, _>>()?, last: turn(&last)? };
    if test.turns().all(|turn| turn.gold.is_none() && turn.not.is_empty()) {
        return Err(LineError::NoExpectation);
    }
    Ok(test)
}

/// A turn that is only a string is a message of which nothing is expected.
fn turn_object(value: Value) -> Result<Map<String, Value>, LineError> {
    match value {
        Value::String(_) => Ok(Map::from_iter([("query".to_owned(), value)])),
        Value::Object(object) => check_keys(&object, &[]).map(|()| object),
        _ => Err(LineError::WrongKind { key: "turns", kind: "a list of strings or objects" }),
    }
}

fn turn(object: &Map<String, Value>) -> Result<Turn, LineError> {
    let query = object.get("query").ok_or(LineError::NoQuery)?;
    let query = query.as_str().ok_or(LineError::WrongKind { key: "query", kind: "a string" })?.to_owned();
    let list = |key| object.get(key).map(|value| strings(key, value)).transpose();
    let list_or_empty = |key| list(key).map(|list| list.into_iter().flatten().collect());
    Ok(Turn { query, gold: list("gold")?, not: list_or_empty("not")?, files: list_or_empty("files")? })
}

/// A lone string counts as a list of one.
fn strings(key: &'static str, value: &Value) -> Result<Vec<String>, LineError> {
    let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let strings: Option<Vec<String>> = values.iter().map(|value| value.as_str().map(str::to_owned)).collect();
    strings.ok_or(LineError::WrongKind { key, kind: "a list of strings" })
}

/// Refuses a key that is one slip from a known one, since ignoring it would let the test pass without its check.
fn check_keys(object: &Map<String, Value>, more_keys: &[&'static str]) -> Result<(), LineError> {
    let known = || TURN_KEYS.iter().chain(more_keys);
    for typed in object.keys().filter(|typed| *typed != REMARK_KEY && known().all(|key| key != typed)) {
        let plain = typed.trim().to_lowercase();
        if let Some(meant) = known().find(|key| strsim::osa_distance(&plain, key) <= 1) {
            return Err(LineError::Misspelled { typed: one_line(typed, 40), meant });
        }
    }
    Ok(())
}
