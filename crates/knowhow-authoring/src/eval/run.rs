//! Runs the tests through the engine, and says why each miss happened.

use knowhow_base::files::FileSystem;
use knowhow_base::wording::{counted, thousands};
use knowhow_core::answer::{Answer, Chosen};
use knowhow_core::delivery::Delivery;
use knowhow_core::engine::Engine;
use knowhow_core::history::History;
use knowhow_core::library::{Library, Skill, State};
use knowhow_core::message::{Kept, Message, Reason};
use knowhow_core::prompt::{Outcome, Referral};
use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::Value;
use tsify::Tsify;

use super::test_file::{self, Test, TestFileError, Turn};

const RANKED_NAMES: usize = 10;

/// How to run a file of tests.
#[derive(Default)]
pub struct EvalOptions<'a> {
    /// The file passes if at least this share of its tests do.
    pub min_percent: f64,
    /// The terms of an agent's hook. Without them, a test gets what `knowhow prompt` prints.
    pub hook: Option<Delivery<'a>>,
}

/// What one test got. For a conversation, `query`, `ranked` and `injected` are those of its last message.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TestResult {
    /// The test's `id`, or else its line number.
    #[tsify(type = "unknown")]
    pub id: Value,
    pub line: usize,
    pub query: String,
    /// The names of the best matches.
    pub ranked: Vec<String>,
    /// The names of the skills that were sent because they matched.
    pub injected: Vec<String>,
    /// What went wrong, if anything.
    pub miss: Option<String>,
    /// The test passed, and would fail if the library were too large to be sent whole.
    pub only_sent_whole: bool,
}

/// The outcome of a file of tests.
#[derive(Debug, Serialize, Tsify)]
pub struct Evaluation {
    pub results: Vec<TestResult>,
    /// The skills that have to match to be sent, and that are in no test's `gold`.
    pub untested: Vec<String>,
    pub summary: String,
    pub passed: bool,
}

/// Runs a file of tests. The engine is the same afterwards.
pub async fn evaluate(
    fs: &impl FileSystem,
    engine: &mut Engine,
    file: &[u8],
    options: &EvalOptions<'_>,
) -> Result<Evaluation, TestFileError> {
    let tests = test_file::parse(file)?;
    let mut results = Vec::new();
    for test in &tests {
        let Run { mut result, was_sent_whole } = run(fs, engine, test, options.hook).await;
        if was_sent_whole && result.miss.is_none() {
            engine.library.sends_all = false;
            result.only_sent_whole = run(fs, engine, test, options.hook).await.result.miss.is_some();
            engine.library.sends_all = true;
        }
        results.push(result);
    }
    let passes = results.iter().filter(|result| result.miss.is_none()).count();
    Ok(Evaluation {
        passed: passes as f64 * 100.0 >= options.min_percent * results.len() as f64,
        untested: untested(&engine.library, &tests),
        summary: summary(&tests, &results, passes),
        results,
    })
}

/// One run of one test.
struct Run {
    result: TestResult,
    was_sent_whole: bool,
}

async fn run(fs: &impl FileSystem, engine: &Engine, test: &Test, hook: Option<Delivery<'_>>) -> Run {
    let (mut message, mut history) = (Message::default(), History::default());
    let (mut ranked, mut injected, mut first_miss, mut was_sent_whole) = (Vec::new(), Vec::new(), None, false);
    for (number, turn) in (1..).zip(test.turns()) {
        message.text.clone_from(&turn.query);
        message.files.clone_from(&turn.files);
        let delivery = hook.map_or_else(Delivery::default, |hook| Delivery { history: Some(&history), ..hook });
        let answer = engine.answer(fs, &message, &delivery).await;

        ranked = answer.matches().take(RANKED_NAMES).map(|skill| skill.name().to_owned()).collect();
        let sent = answer.chosen().filter(|chosen| chosen.reason == Reason::Ranked && is_sent(chosen));
        injected = sent.map(|chosen| chosen.skill.name().to_owned()).collect();
        was_sent_whole |= answer.chosen().any(|chosen| chosen.reason == Reason::All);
        if first_miss.is_none() {
            let miss = missed_gold(&engine.library, &answer, turn).or_else(|| unwanted(&engine.library, &answer, turn));
            first_miss = miss.map(|miss| if test.earlier.is_empty() { miss } else { format!("Turn {number}: {miss}") });
        }

        (message.kept, message.recent, history) = (answer.prompt.keep, answer.prompt.recent, answer.history);
        if hook.is_some() {
            message.kept = message.kept.into_iter().map(Kept::without_arguments).collect();
        }
    }
    let (id, line, query) = (test.id.clone(), test.line, test.last.query.clone());
    Run {
        result: TestResult { id, line, query, ranked, injected, miss: first_miss, only_sent_whole: false },
        was_sent_whole,
    }
}

/// A test fetches no body from a server, where `knowhow prompt` would.
fn is_sent(chosen: &Chosen) -> bool {
    matches!(
        chosen.outcome,
        Outcome::Sent { .. } | Outcome::Held | Outcome::Unfetched | Outcome::Referred(Referral::Expanded)
    )
}

/// Whether a list has the skill, by its name or its URI.
fn has(names: &[String], library: &Library, skill: &Skill) -> bool {
    names.iter().any(|name| name == skill.name() || (name.contains(':') && *name == skill.uri(&library.workspace)))
}

/// A turn passes when a gold skill is sent, for whatever reason. With no gold it passes when nothing is chosen as a
/// match, since the model is told to read even a match that does not fit.
fn missed_gold(library: &Library, answer: &Answer, turn: &Turn) -> Option<String> {
    let gold = turn.gold.as_ref()?;
    if answer.chosen().any(|chosen| has(gold, library, chosen.skill) && is_sent(&chosen)) {
        return None;
    }
    let matched = answer.chosen().filter(|chosen| chosen.reason == Reason::Ranked && !has(gold, library, chosen.skill));
    let matched: Vec<&str> = matched.map(|chosen| chosen.skill.name()).collect();
    let got = if matched.is_empty() { "no match".to_owned() } else { matched.join(" and ") };
    let Some(first) = gold.first() else {
        return (!matched.is_empty()).then(|| format!("Wanted no skill, got {got}."));
    };
    let nearest = answer.matches().find(|skill| has(gold, library, skill)).map_or(first.as_str(), Skill::name);
    Some(format!("Wanted {}, got {got}. {}", gold.join(" or "), because(library, answer, nearest)))
}

/// A name that is no skill's fails too, or a typo would pass for ever.
fn unwanted(library: &Library, answer: &Answer, turn: &Turn) -> Option<String> {
    if let Some(unknown) = turn.not.iter().find(|name| library.resolve(name).is_err()) {
        return Some(format!("\"not\" cannot be tested. {}", because(library, answer, unknown)));
    }
    let is_given = |chosen: &Chosen| is_sent(chosen) || chosen.outcome.is_pointer();
    let chosen = answer.chosen().find(|chosen| is_given(chosen) && has(&turn.not, library, chosen.skill))?;
    let because = because(library, answer, &chosen.skill.uri(&library.workspace));
    let advice = if chosen.reason == Reason::All { " To send only matches, set \"sendAll\": false." } else { "" };
    Some(format!("Did not want {}, but got it. {because}{advice}", chosen.skill.name()))
}

fn because(library: &Library, answer: &Answer, name: &str) -> String {
    match answer.explain(Some(name)) {
        Ok(mut explanation) => explanation.skills.swap_remove(0).because,
        Err(refusal) if library.workspace.without_personal => {
            format!("{refusal} Personal skills count only with --personal.")
        }
        Err(refusal) => refusal.to_string(),
    }
}

fn untested(library: &Library, tests: &[Test]) -> Vec<String> {
    let gold: FxHashSet<&str> =
        tests.iter().flat_map(Test::turns).flat_map(|turn| turn.gold.iter().flatten()).map(String::as_str).collect();
    let must_match =
        |skill: &&Skill| skill.state == State::Active && !skill.pinned && !skill.file.user_only && !skill.is_note();
    let is_tested =
        |skill: &&Skill| gold.contains(skill.name()) || gold.contains(skill.uri(&library.workspace).as_str());
    let skills = library.skills.iter().filter(must_match).filter(|skill| !is_tested(skill));
    skills.map(|skill| skill.name().to_owned()).collect()
}

fn summary(tests: &[Test], results: &[TestResult], passes: usize) -> String {
    let mut summary = format!("{} of {} tests passed.", thousands(passes), thousands(results.len()));
    // The last turn of a conversation may rightly get its skill without matching it.
    let places: Vec<Option<usize>> = (tests.iter().zip(results))
        .filter(|(test, _)| test.earlier.is_empty())
        .filter_map(|(test, result)| Some((test.last.gold.as_ref().filter(|gold| !gold.is_empty())?, result)))
        .map(|(gold, result)| result.ranked.iter().position(|name| gold.contains(name)))
        .collect();
    if !places.is_empty() {
        let within = |top| thousands(places.iter().flatten().filter(|&&place| place < top).count());
        summary += &format!(
            " The wanted skill ranked first for {} of {}, and in the top five for {}.",
            within(1),
            counted(places.len(), "message"),
            within(5)
        );
    }
    summary
}
