//! Trigger tests: does each sample message get the skill that it should?

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tsify::Tsify;

use crate::library::{Library, Refusal};
use crate::rank::Index;
use crate::select::{Message, Reason, Selection};
use crate::text::{self, thousands};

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
pub fn evaluate(library: &Library, index: &Index, file: &[u8], min_percent: f64) -> Result<Evaluation, Refusal> {
    let tests = parse(file)?;
    let results: Vec<TestResult> = tests.iter().map(|(line, test)| run(library, index, *line, test)).collect();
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
    let text = text::decode(file).map_err(|fault| Refusal(format!("Line {}: {}", fault.line, fault.message)))?;
    let lines = (1..).zip(text::lines(&text, 0)).filter(|(_, line)| !line.is_blank());
    let tests = lines.filter_map(|(number, line)| {
        let test =
            jsonc_parser::parse_to_serde_value::<Option<Test>>(line.text, &Default::default()).map_err(|error| {
                Refusal(format!(
                    "Line {number} is not of the form {{\"id\", \"query\", \"gold\": [names]}}: {}.",
                    error.kind()
                ))
            });
        test.map(|test| Some((number, test?))).transpose()
    });
    let tests = tests.collect::<Result<Vec<_>, _>>()?;
    if tests.is_empty() { Err(Refusal("It holds no tests.".to_owned())) } else { Ok(tests) }
}

fn run(library: &Library, index: &Index, line: usize, test: &Test) -> TestResult {
    let message = Message { text: test.query.clone(), files: test.files.clone(), ..Message::default() };
    let selection = Selection::new(library, index, &message);
    let name = |skill: usize| library.skills[skill].name().to_owned();
    let ranked_choices = selection.choices.iter().filter(|choice| choice.reason == Reason::Ranked);
    let injected: Vec<String> = ranked_choices.map(|choice| name(choice.skill)).collect();
    TestResult {
        id: test.id.clone().unwrap_or(line.into()),
        query: test.query.clone(),
        ranked: selection.matches().take(RANKED_NAMES).map(name).collect(),
        miss: miss(library, &selection, test.gold.names(), &injected),
        injected,
    }
}

/// A test passes when a gold skill is chosen, for whatever reason; one without gold, when nothing is sent as `ranked`.
fn miss(library: &Library, selection: &Selection, gold: &[String], injected: &[String]) -> Option<String> {
    let is_gold = |skill: usize| gold.iter().any(|name| name == library.skills[skill].name());
    if selection.choices.iter().any(|choice| is_gold(choice.skill)) || (gold.is_empty() && injected.is_empty()) {
        return None;
    }
    let got = if injected.is_empty() { "no match".to_owned() } else { injected.join(" and ") };
    let standing = match selection.matches().position(is_gold) {
        _ if gold.is_empty() => return Some(format!("Wanted no skill, got {got}.")),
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
