//! Trigger tests: does each sample message get the skill that it should?

use knowhow_base::files::FileSystem;
use knowhow_base::problem::Refusal;
use knowhow_base::wording::thousands;
use knowhow_base::{encoding, json, lines};
use knowhow_core::engine::Engine;
use knowhow_core::library::Library;
use knowhow_core::message::{Message, Reason};
use knowhow_core::prompt::{Outcome, Prompt};
use knowhow_core::select::Selection;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tsify::Tsify;

const RANKED_NAMES: usize = 10;

#[derive(Deserialize)]
struct Test {
    id: Option<Value>,
    query: String,
    gold: Gold,
    #[serde(default)]
    files: Vec<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "\"gold\" must be a list of skill names")]
enum Gold {
    Any(Vec<String>),
    One(String),
}

#[derive(Debug, Serialize, Tsify)]
pub struct TestResult {
    /// As given, else the line number.
    #[tsify(type = "unknown")]
    pub id: Value,
    pub query: String,
    pub ranked: Vec<String>,
    /// Those sent as `ranked`.
    pub injected: Vec<String>,
    /// What went wrong, if anything.
    pub miss: Option<String>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Evaluation {
    pub results: Vec<TestResult>,
    pub summary: String,
    pub passed: bool,
}

/// `file` holds one JSON object a line. The whole passes if at least `min_percent` of the tests do.
pub async fn evaluate(
    fs: &impl FileSystem,
    engine: &Engine,
    file: &[u8],
    min_percent: f64,
) -> Result<Evaluation, Refusal> {
    let tests = parse(file)?;
    let mut results = Vec::new();
    for (line, test) in &tests {
        results.push(run(fs, engine, *line, test).await);
    }
    let passes = results.iter().filter(|result| result.miss.is_none()).count();

    let pairs = || tests.iter().map(|(_, test)| test.gold.names()).zip(&results);
    let wanting = pairs().filter(|(gold, _)| !gold.is_empty()).count();
    let within =
        |top| pairs().filter(|(gold, result)| result.ranked.iter().take(top).any(|name| gold.contains(name))).count();
    let mut summary = format!("{} of {} tests passed.", thousands(passes), thousands(results.len()));
    if wanting > 0 {
        let [wanting, first, top_five] = [wanting, within(1), within(5)].map(thousands);
        summary += &format!(
            " Of the {wanting} that want a skill, it ranked first in {first} and in the top five in {top_five}."
        );
    }
    Ok(Evaluation { passed: passes as f64 * 100.0 >= min_percent * results.len() as f64, results, summary })
}

fn parse(file: &[u8]) -> Result<Vec<(usize, Test)>, Refusal> {
    let text = encoding::decode(file).map_err(|fault| Refusal(format!("Line {}: {}", fault.line, fault.message)))?;
    let lines = (1..).zip(lines::lines(&text, 0)).filter(|(_, line)| !line.is_blank());
    let tests = lines.filter_map(|(number, line)| {
        let read = |options| {
            jsonc_parser::parse_to_serde_value::<Option<Test>>(line.text, &options).map_err(|error| {
                let cause = json::cause(line.text, &error);
                Refusal(format!("Line {number} is not of the form {{\"id\", \"query\", \"gold\": [names]}}: {cause}"))
            })
        };
        // A lost backslash is harmless in a query, and not in a path.
        let test = match read(Default::default()) {
            Ok(Some(test)) if !test.files.is_empty() => read(json::strict_escapes()),
            test => test,
        };
        test.map(|test| Some((number, test?))).transpose()
    });
    let tests = tests.collect::<Result<Vec<_>, _>>()?;
    if tests.is_empty() { Err(Refusal("It holds no tests.".to_owned())) } else { Ok(tests) }
}

async fn run(fs: &impl FileSystem, Engine { library, index, .. }: &Engine, line: usize, test: &Test) -> TestResult {
    // The list comes last and takes no skill's room, so it need not be written.
    let message =
        Message { text: test.query.clone(), files: test.files.clone(), listed_matches: Some(0), ..Message::default() };
    let selection = Selection::new(library, index, &message);
    let (_, outcomes) = Prompt::compose(fs, library, &selection, &message).await;
    let name = |skill: usize| library.skills[skill].name().to_owned();
    let sent = selection.choices.iter().zip(&outcomes).filter(|(_, outcome)| obstacle(outcome).is_none());
    TestResult {
        id: test.id.clone().unwrap_or(line.into()),
        query: test.query.clone(),
        ranked: selection.matches().take(RANKED_NAMES).map(name).collect(),
        injected: sent
            .filter(|(choice, _)| choice.reason == Reason::Ranked)
            .map(|(choice, _)| name(choice.skill))
            .collect(),
        miss: miss(library, &selection, &outcomes, test.gold.names()),
    }
}

/// Why a chosen skill is not sent. A test fetches no body from a server, where `knowhow prompt` would.
fn obstacle(outcome: &Outcome) -> Option<String> {
    match outcome {
        Outcome::Sent { .. } | Outcome::Held | Outcome::Unfetched => None,
        Outcome::TooLarge { excess, .. } => Some(format!("It is over budget by {} tokens.", thousands(*excess))),
        Outcome::Unreadable(cause) => Some(cause.clone()),
    }
}

/// A test passes when a gold skill is sent, for whatever reason. One without gold passes when nothing is chosen as
/// `ranked`, since the model is told to read even a match that does not fit.
fn miss(library: &Library, selection: &Selection, outcomes: &[Outcome], gold: &[String]) -> Option<String> {
    let name = |skill: usize| library.skills[skill].name();
    let is_gold = |skill: usize| gold.iter().any(|gold| gold == name(skill));
    let chosen_gold = selection.choices.iter().zip(outcomes).filter(|(choice, _)| is_gold(choice.skill));
    let obstacles: Vec<(usize, String)> =
        chosen_gold.map(|(choice, outcome)| Some((choice.skill, obstacle(outcome)?))).collect::<Option<_>>()?;
    if let Some((skill, obstacle)) = obstacles.first() {
        return Some(format!("Wanted {}, which was chosen but not sent. {obstacle}", name(*skill)));
    }
    let matched = selection.choices.iter().filter(|choice| choice.reason == Reason::Ranked);
    let matched: Vec<&str> = matched.map(|choice| name(choice.skill)).collect();
    let got = if matched.is_empty() { "no match".to_owned() } else { matched.join(" and ") };
    let standing = match selection.matches().position(is_gold) {
        _ if gold.is_empty() => return (!matched.is_empty()).then(|| format!("Wanted no skill, got {got}.")),
        Some(0) => "It ranked first, but not clearly enough.".to_owned(),
        Some(place) => format!("It ranked #{}.", thousands(place + 1)),
        None if selection.pool.iter().copied().any(is_gold) => "It shares no telling word with the query.".to_owned(),
        None if (0..library.skills.len()).any(is_gold) => "It is disabled or manual only.".to_owned(),
        None => library.not_found(&gold[0], |_| true).0,
    };
    Some(format!("Wanted {}, got {got}. {standing}", gold.join(" or ")))
}

impl Gold {
    fn names(&self) -> &[String] {
        match self {
            Self::Any(names) => names,
            Self::One(name) => std::slice::from_ref(name),
        }
    }
}
