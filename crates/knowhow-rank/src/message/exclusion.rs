//! Finds the words that a request or a description rules out, as in "don't use Helm" and "not for spreadsheets".

use std::ops::Range;

use super::wording::{CHINESE_NEGATIONS, CLOSING_NEGATIONS, LEAD_INS, WordList, clauses, placed_words, sentences};

/// Verbs that say what the user wants done. Other negated verbs tell of a fault: "the rows don't show up".
const VERBS_OF_USE: WordList = WordList("use using want need touch touching");
/// After a negation these open a question or a reminder: "not sure why", "don't forget".
const NOT_RULING_OUT: WordList = WordList("know understand get see think forget sure idea clue have only working able");
/// "No tests" rules them out, but the longer "no tests are found by the runner" tells of a fault.
const MAX_WORDS_AFTER_NO: usize = 3;

const DESCRIPTION_OPENINGS: [&str; 17] = [
    "do not ",
    "dont ",
    "never use ",
    "not for ",
    "not when ",
    "not intended ",
    "not meant ",
    "not suitable ",
    "not to be ",
    "does not cover ",
    "does not apply ",
    "does not handle ",
    "doesnt cover ",
    "should not be ",
    "skip for ",
    "skip when ",
    "avoid for ",
];
/// Each of those openings holds one of these. Most descriptions hold none, and so need not be split into clauses.
const DESCRIPTION_CUES: WordList = WordList("not dont doesnt never skip avoid");
const CHINESE_OPENINGS: WordList = WordList("不适用 不適用 不用于 不用於 不要用于 请勿");

/// The stretches of a request that its writer rules out.
pub fn ruled_out(request: &str) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    for clause in clauses(request) {
        let text = &request[clause.clone()];
        let (offsets, words): (Vec<usize>, Vec<String>) = placed_words(text).unzip();
        let follows_one = ranges.last().is_some_and(|last| last.end == clause.start);
        let is_rest_of_list = follows_one
            && request[..clause.start].ends_with(',')
            && words.len() <= MAX_WORDS_AFTER_NO
            && WordList("or nor").has_any(&words);
        let start = first_negation(&words).map(|at| offsets[at]).or_else(|| CHINESE_NEGATIONS.find_in(text));
        // Alone, "skip the flaky test" is the task. Before another clause, it says what to leave out.
        let is_skipped =
            words.first().is_some_and(|word| WordList("skip avoid").has(word)) && clause.end < request.trim_end().len();
        if is_rest_of_list || is_skipped {
            ranges.push(clause);
        } else if let Some(start) = start {
            ranges.push(clause.start + start..clause.end);
        } else if let Some(end) = CLOSING_NEGATIONS.find_in(text) {
            ranges.push(clause.start..clause.start + end);
        }
    }
    ranges
}

/// Where in a clause the words start that are ruled out.
fn first_negation(clause: &[String]) -> Option<usize> {
    let words: Vec<&str> = clause.iter().map(String::as_str).collect();
    let opening = words.iter().take_while(|word| LEAD_INS.has(word)).count();
    let is_prohibition = match &words[opening..] {
        ["do", "not", verb, ..] | ["dont" | "never" | "not", verb, ..] => !NOT_RULING_OUT.has(verb),
        ["no", "need", ..] | ["stop" | "quit", "using", ..] => true,
        ["no", rest @ ..] => rest.len() <= MAX_WORDS_AFTER_NO && rest.first().is_some_and(|word| is_content(word)),
        _ => false,
    };
    if is_prohibition {
        return Some(opening);
    }
    (0..words.len()).find(|&at| match &words[at..] {
        ["instead", "of", ..] | ["rather", "than", ..] | ["except", ..] | ["nothing", "to", "do", "with", ..] => true,
        ["not", "about", ..] | ["without", ..] | ["never", "asked", ..] | ["didnt" | "not", "ask", "for", ..] => true,
        ["dont" | "not" | "never", verb, ..] => VERBS_OF_USE.has(verb),
        _ => false,
    })
}

/// In "no the other one" the first word is an answer.
fn is_content(word: &str) -> bool {
    !NOT_RULING_OUT.has(word) && !WordList("the a i use just do").has(word)
}

/// A description without what it says that the skill is not for. That runs to the end of its sentence or list.
pub fn without_exclusions(description: &str) -> String {
    let plain = description.to_lowercase().replace(['\'', '’'], "");
    if !DESCRIPTION_CUES.words().any(|cue| plain.contains(cue)) && !CHINESE_OPENINGS.occurs_in(description) {
        return description.to_owned();
    }
    let mut kept = String::new();
    let mut is_in_list = false;
    for sentence in sentences(description) {
        let sentence = &description[sentence];
        if is_in_list && sentence.trim_start().starts_with(['-', '*']) {
            continue;
        }
        let start = exclusion_start(sentence);
        is_in_list = start.is_some() && sentence.trim_end().ends_with(':');
        kept.push_str(&sentence[..start.unwrap_or(sentence.len())]);
    }
    kept
}

fn exclusion_start(sentence: &str) -> Option<usize> {
    let after_brackets = sentence.match_indices('(').map(|(at, _)| at);
    let starts = clauses(sentence).into_iter().map(|clause| clause.start).chain(after_brackets);
    let opens_exclusion = |&start: &usize| {
        let words = placed_words(&sentence[start..]).map(|(_, word)| word).skip_while(|word| LEAD_INS.has(word));
        let opening: String = words.take(3).map(|word| word + " ").collect();
        DESCRIPTION_OPENINGS.iter().any(|listed| opening.starts_with(listed))
    };
    starts.filter(opens_exclusion).min().or_else(|| CHINESE_OPENINGS.find_in(sentence))
}
