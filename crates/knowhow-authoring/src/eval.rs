//! Trigger tests: does each sample message get the skill that it should?

use knowhow_base::files::FileSystem;
use knowhow_base::problem::Refusal;
use knowhow_base::wording::thousands;
use knowhow_base::{encoding, json, lines};
use knowhow_core::answer::{Answer, Chosen};
use knowhow_core::delivery::Delivery;
use knowhow_core::engine::Engine;
use knowhow_core::message::{Message, Reason};
use knowhow_core::prompt::Outcome;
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

async fn run(fs: &impl FileSystem, engine: &Engine, line: usize, test: &Test) -> TestResult {
    let message = Message { text: test.query.clone(), files: test.files.clone(), ..Message::default() };
    let answer = engine.answer(fs, &message, &Delivery::default()).await;
    let sent = answer.chosen().filter(|chosen| chosen.reason == Reason::Ranked && is_sent(chosen));
    TestResult {
        id: test.id.clone().unwrap_or(line.into()),
        query: test.query.clone(),
        ranked: answer.matches().take(RANKED_NAMES).map(|skill| skill.name().to_owned()).collect(),
        injected: sent.map(|chosen| chosen.skill.name().to_owned()).collect(),
        miss: miss(&answer, test.gold.names()),
    }
}

/// A test fetches no body from a server, where `knowhow prompt` would.
fn is_sent(chosen: &Chosen) -> bool {
    matches!(chosen.outcome, Outcome::Sent { .. } | Outcome::Held | Outcome::Unfetched)
}

/// A test passes when a gold skill is sent, for whatever reason. One without gold passes when nothing is chosen as
/// `ranked`, since the model is told to read even a match that does not fit.
fn miss(answer: &Answer, gold: &[String]) -> Option<String> {
    let is_gold = |name: &str| gold.iter().any(|gold| gold == name);
    if answer.chosen().any(|chosen| is_gold(chosen.skill.name()) && is_sent(&chosen)) {
        return None;
    }
    let matched = answer.chosen().filter(|chosen| chosen.reason == Reason::Ranked && !is_gold(chosen.skill.name()));
    let matched: Vec<&str> = matched.map(|chosen| chosen.skill.name()).collect();
    let got = if matched.is_empty() { "no match".to_owned() } else { matched.join(" and ") };
    let Some(first) = gold.first() else {
        return (!matched.is_empty()).then(|| format!("Wanted no skill, got {got}."));
    };
    let nearest = answer.matches().map(|skill| skill.name()).find(|name| is_gold(name)).unwrap_or(first);
    let because = match answer.explain(Some(nearest)) {
        Ok(mut explanation) => explanation.skills.swap_remove(0).because,
        Err(refusal) => refusal.to_string(),
    };
    Some(format!("Wanted {}, got {got}. {because}", gold.join(" or ")))
}

impl Gold {
    fn names(&self) -> &[String] {
        match self {
            Self::Any(names) => names,
            Self::One(name) => std::slice::from_ref(name),
        }
    }
}
