//! Judges by its shape whether one line was typed as prose, or copied from a log, a diff or source code.

use super::wording::{WordList, plain_words};

/// Only this many words of a line are looked at.
const MAX_WORDS: usize = 24;

const OUTPUT_OPENINGS: [&str; 17] = [
    "diff --git",
    "@@ ",
    "--- ",
    "+",
    "$ ",
    ">",
    "#!",
    "//",
    "/*",
    "<?",
    "PS ",
    "#include",
    "Traceback (",
    "Caused by",
    "File \"",
    "Exception in ",
    "thread '",
];
const LOG_LEVELS: WordList = WordList("ERROR ERR WARN WARNING INFO DEBUG TRACE FATAL FAIL FAILED PASS");
const LOG_LABELS: WordList = WordList("error warning fatal panic hint remote bash sh zsh");
/// Words that open a statement of a script and hardly ever a sentence.
const STATEMENTS: WordList = WordList("echo printf sudo def elif fi esac const var fn SELECT FROM RUN");

/// Words that a person uses to address someone, and that logs and code seldom hold.
const PERSONAL_WORDS: WordList =
    WordList("i im ive me my we our you please pls this these it that why what whats how help fix thoughts ideas");
const GRAMMAR_WORDS: WordList = WordList("the a an to and then with for of is are use run");

/// How a line looks when it is taken alone.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Blank,
    Prose,
    /// Indented, or mostly symbols and paths. A person may type one such line, but seldom several.
    Technical,
    /// Certainly part of a log, a stack trace, a diff, a quotation or source code.
    Output,
}

pub fn shape(line: &str) -> Shape {
    let content = line.trim();
    let words: Vec<&str> = content.split_whitespace().take(MAX_WORDS).collect();
    let Some(first) = words.first() else { return Shape::Blank };
    if is_list_marker(first) && !content.starts_with("-  ") {
        return Shape::Prose;
    }
    if OUTPUT_OPENINGS.iter().any(|opening| content.starts_with(opening)) || is_log(&words) || is_code(content, &words)
    {
        return Shape::Output;
    }
    let odd_words = words.iter().filter(|word| !is_ordinary_word(word)).count();
    let is_dense = 2 * odd_words >= words.len() && !words.iter().any(|word| GRAMMAR_WORDS.has(word));
    let is_setting = first.ends_with(':') && words.len() == 2;
    if is_dense || is_setting || line.starts_with("  ") || line.starts_with('\t') {
        return Shape::Technical;
    }
    Shape::Prose
}

/// Whether a line of prose speaks to someone, which sets it apart from the log that it touches.
pub fn is_addressed(line: &str) -> bool {
    let is_in_another_script = line.chars().filter(|c| c.is_alphabetic() && !c.is_ascii()).count() > 3;
    line.trim_end().ends_with('?') || is_in_another_script || PERSONAL_WORDS.has_any(&plain_words(line))
}

fn is_list_marker(word: &str) -> bool {
    let is_number = word.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u8>().is_ok());
    is_number || matches!(word, "-" | "*" | "•")
}

fn is_log(words: &[&str]) -> bool {
    let first = words[0];
    let has_level = words.iter().take(3).any(|word| LOG_LEVELS.has(word.trim_matches(|c: char| !c.is_alphabetic())));
    let has_label = first.strip_suffix(':').is_some_and(|label| {
        let label = label.split('[').next().unwrap_or(label);
        LOG_LABELS.has(&label.to_lowercase()) || label.ends_with("Error") || label.ends_with("Exception")
    });
    let is_stack_frame = first == "at" && words.len() <= 6 && words.iter().any(|word| word.contains(['(', ':']));
    let is_shell_prompt = first.ends_with(['>', '$', '#']) && first.contains(char::is_alphabetic) && first.len() > 3;
    let is_tagged = first.starts_with('[') && first.trim_end_matches(':').ends_with(']');
    let has_position = words.iter().take(3).any(|word| is_time_or_position(word));
    let opens_with_position = has_position && !words.iter().take(2).any(|word| is_lower_case_word(word));
    let is_commit =
        matches!(words, ["commit", hash, ..] if hash.len() >= 7 && hash.bytes().all(|byte| byte.is_ascii_hexdigit()));
    is_commit || has_level || has_label || is_stack_frame || is_shell_prompt || is_tagged || opens_with_position
}

/// Such as `12:03:44`, `2031-04-01T12:03:44Z` or `main.rs:12:5`.
fn is_time_or_position(word: &str) -> bool {
    word.split(':').skip(1).filter(|part| part.starts_with(|c: char| c.is_ascii_digit())).count() >= 2
}

fn is_lower_case_word(word: &str) -> bool {
    word.chars().all(char::is_lowercase)
}

fn is_code(content: &str, words: &[&str]) -> bool {
    let is_assignment = words.get(1).is_some_and(|word| matches!(*word, "=" | ":=" | "+=" | ".="));
    let is_removed_line = content.starts_with('-') && !content.starts_with("--") && !content.starts_with("->");
    let is_markup = content.starts_with('<') && content.ends_with('>');
    let ends_statement = content.ends_with(['{', '}']) || (content.ends_with(';') && content.contains(['(', '=', '$']));
    is_assignment || is_removed_line || is_markup || ends_statement || STATEMENTS.has(words[0])
}

/// A word as it stands in a sentence, perhaps with punctuation around it. A skill's name or address is one too.
fn is_ordinary_word(word: &str) -> bool {
    let bare = word.trim_matches(|c: char| "$.,:;!?()\"'`*".contains(c));
    let is_spelled = !bare.starts_with('-') && bare.chars().all(|c| c.is_alphabetic() || "'’-".contains(c));
    (is_spelled && !bare.is_empty()) || !bare.is_ascii() || bare.starts_with("skill://")
}
