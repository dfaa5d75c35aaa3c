//! Judges whether a message orders something that it names, only talks about it, or rules it out.

use std::ops::Range;

use super::wording::{CHINESE_NEGATIONS, CLOSING_NEGATIONS, LEAD_INS, WordList, clauses, plain_words, sentences};

const NEGATIONS: WordList = WordList(
    "not dont never no without skip avoid except stop quit cancel forget ignore drop disable shouldnt mustnt wont \
     nicht kein keine ohne pas sans sin nao não",
);
/// After a negation these make an order of it: "don't forget to".
const DOUBLE_NEGATIONS: WordList = WordList("forget hesitate");
/// Besides verbs of use and determiners, these may stand between a negation and the name that it rules out.
const BRIDGES: WordList = WordList("to for of you i we ever even really yet more longer any that this about");
/// After these, "to run" is still an order: "remember to run", but not "a script to run".
const BEFORE_ORDERED_TO: WordList = WordList("you forget remember sure need want like time have free hesitate ready");

const QUESTION_WORDS: WordList =
    WordList("what whats why how hows where which who whether wie warum pourquoi qué cómo");
/// At the start of a sentence these ask for an answer, unless they ask "you" to act.
const QUESTION_OPENINGS: WordList = WordList("is isnt are was were does doesnt did didnt has should shall");
const UNSPACED_QUESTIONS: WordList =
    WordList("什么 什麼 怎么 怎麼 如何 为何 是否 干嘛 とは 何 どう なぜ 뭐 무엇 어떻게");
/// Words whose clause is about the skill, or reports what someone else said.
const TALK: WordList = WordList(
    "explain describe compare rename replace edit delete remove document mention mentions wrong problem problems \
     trouble difference about says said told tells printed prints wrote",
);
const REPORTS: WordList = WordList("says said printed prints wrote");

const ORDER_VERBS: WordList = WordList(
    "use run rerun re-run apply follow invoke call execute load try start launch trigger activate do need want \
     benutze nutze verwende starte utilise lance usa utiliza ejecuta",
);
const WISHES: WordList = WordList("need want");
const MEANS: WordList = WordList("using with via per through following running applying mit avec con");
const CHINESE_ORDERS: WordList = WordList("用 运行 運行 执行 執行 按照 请 請 然后 然後");
const CLOSING_ORDERS: WordList = WordList("使って 実行して お願い 사용해 실행해");
const DETERMINERS: WordList = WordList("the a an my our your skill den die das le la el");
const OBJECTS: WordList = WordList("it this that these them");
const SUBJECTS: WordList = WordList("i we they he she ill well id ive weve people someone");
const ADVERBS: WordList = WordList("will would might may usually always often sometimes just also already can could");
const POLITE_VERBS: WordList = WordList("can could would will");
/// After a name these make it the subject of a statement: "$deploy is broken".
const PREDICATES: WordList = WordList(
    "is isnt was wasnt are were does doesnt did didnt has hasnt had seems looks keeps fails failed broke crashed \
     works worked needs should wont cant gives gave returns means",
);
const NOUNS_OF_CODE: WordList = WordList("variable var parameter param placeholder");
const LATER: WordList = WordList("later tomorrow yesterday");

/// What a message does with a skill that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    /// "Run $deploy", or a name that opens the message.
    Order,
    /// Neither an order nor plainly anything else: "see $deploy".
    Unclear,
    /// "What does $deploy do?"
    Mention,
    /// "Don't use $deploy."
    RuledOut,
}

/// The stance towards a name that stands between `before` and `after`.
pub fn stance(before: &str, after: &str) -> Stance {
    if is_used_as_code(before, after) {
        return Stance::Mention;
    }
    let sentence_before = last_piece(before, sentences);
    let clause_before = last_piece(before, clauses);
    let clause_after = clauses(after).first().map_or("", |clause| &after[clause.clone()]);
    let words_before = plain_words(clause_before);
    let words_after = plain_words(clause_after);
    let next_word = words_after.iter().find(|word| *word != "skill").map_or("", String::as_str);
    let is_subject = PREDICATES.has(next_word) || (words_before.is_empty() && clause_after.trim() == "?");
    let is_unspaced_question =
        UNSPACED_QUESTIONS.occurs_in(clause_before) || UNSPACED_QUESTIONS.occurs_in(clause_after);
    let is_negated_after = next_word == "nicht" || CLOSING_NEGATIONS.occurs_in(clause_after);

    // What follows a name that opens the message is its arguments, which may well be a question or a negation.
    if before.trim().is_empty() {
        return if is_subject || is_unspaced_question || is_negated_after { Stance::Unclear } else { Stance::Order };
    }
    if is_question(&words_before) || is_unspaced_question {
        return Stance::Mention;
    }
    let negation = negation(&words_before);
    if negation == Negation::OfName || CHINESE_NEGATIONS.occurs_in(clause_before) || is_negated_after {
        return Stance::RuledOut;
    }
    let is_reported = REPORTS.has_any(&plain_words(sentence_before)) || is_in_quotation(sentence_before);
    if is_reported || TALK.has_any(since_last_and(&words_before)) || NOUNS_OF_CODE.has(next_word) || is_subject {
        return Stance::Mention;
    }
    if LATER.has_any(&words_after) || negation == Negation::Elsewhere {
        return Stance::Unclear;
    }
    if CHINESE_ORDERS.ends(clause_before) || CLOSING_ORDERS.occurs_in(clause_after) {
        return Stance::Order;
    }
    by_preceding_words(&words_before)
}

/// Whether `before` ends with words such as "use the" or "with my".
pub fn ends_with_order_verb(before: &str) -> bool {
    let words = plain_words(last_piece(before, clauses));
    let verb = words.iter().rfind(|word| !DETERMINERS.has(word));
    verb.is_some_and(|verb| (ORDER_VERBS.has(verb) && !WISHES.has(verb)) || MEANS.has(verb))
}

/// The part of `before` that is in the same sentence or clause as what follows it.
fn last_piece(before: &str, split: fn(&str) -> Vec<Range<usize>>) -> &str {
    // The stand-in keeps the last piece from being a finished one.
    let start = split(&format!("{before}x")).last().map_or(0, |piece| piece.start);
    &before[start.min(before.len())..]
}

/// Such as `$name = 1`, `f($name)` or `$name->run()`.
fn is_used_as_code(before: &str, after: &str) -> bool {
    let is_argument = before.strip_suffix('(').is_some_and(|rest| rest.ends_with(char::is_alphanumeric));
    let is_operand = after.trim_start().starts_with('=') || before.trim_end().ends_with('=');
    is_argument || is_operand || after.starts_with(['[', '(']) || after.starts_with("->")
}

/// Whether a quotation or a span of code is open, and holds more than the name.
fn is_in_quotation(sentence: &str) -> bool {
    let is_open = |mark: char| sentence.matches(mark).count() % 2 == 1 && !sentence.ends_with(mark);
    let is_curly_open = sentence.rfind('“') > sentence.rfind('”') && !sentence.ends_with('“');
    is_open('"') || is_open('`') || is_curly_open
}

fn is_question(words: &[String]) -> bool {
    let words = without_lead_ins(words);
    let opens_with_question = match words {
        [verb, subject, ..] if verb == "do" || POLITE_VERBS.has(verb) => {
            if verb == "do" {
                is_person(subject)
            } else {
                subject == "i" || subject == "the"
            }
        }
        [verb] if POLITE_VERBS.has(verb) => true,
        [first, ..] => QUESTION_OPENINGS.has(first) || QUESTION_WORDS.has(first),
        [] => false,
    };
    // "Tell me how $deploy works", but not "find out why it fails using $debug".
    let has_means = words.last().is_some_and(|word| MEANS.has(word));
    opens_with_question || (QUESTION_WORDS.has_any(since_last_and(words)) && !has_means)
}

fn is_person(word: &str) -> bool {
    word == "you" || SUBJECTS.has(word)
}

/// What a negation in the clause before a name is about.
#[derive(PartialEq)]
enum Negation {
    None,
    /// "Don't use $deploy", or "never ship with $deploy".
    OfName,
    /// "If there are no errors run $deploy."
    Elsewhere,
}

fn negation(words: &[String]) -> Negation {
    if words.windows(2).any(|pair| pair == ["instead", "of"] || pair == ["rather", "than"]) {
        return Negation::OfName;
    }
    let Some(at) = words.iter().rposition(|word| NEGATIONS.has(word)) else { return Negation::None };
    if words.windows(2).any(|pair| NEGATIONS.has(&pair[0]) && DOUBLE_NEGATIONS.has(&pair[1])) {
        return Negation::None;
    }
    let between = &words[at + 1..];
    let is_bridge = |word: &String| [ORDER_VERBS, MEANS, DETERMINERS, BRIDGES].iter().any(|list| list.has(word));
    let opening = without_lead_ins(words);
    let forbids = opening.starts_with(&["do".into(), "not".into()])
        || WordList("dont never").has_any(&opening[..opening.len().min(1)]);
    // In "don't touch the tests just run" a new order has begun.
    let has_new_order = WordList("just and instead").has_any(between.get(1..).unwrap_or(&[]));
    if between.iter().all(is_bridge) || (forbids && !has_new_order) {
        return Negation::OfName;
    }
    // In "drop the table using $sql" the verb has another object, and negates nothing.
    let is_plain_negation =
        |word: &String| NEGATIONS.has(word) && !WordList("skip stop quit cancel forget ignore drop disable").has(word);
    if words.iter().any(is_plain_negation) { Negation::Elsewhere } else { Negation::None }
}

fn by_preceding_words(words: &[String]) -> Stance {
    let kept = words.iter().rposition(|word| !DETERMINERS.has(word)).map_or(0, |at| at + 1);
    let has_determiner = kept < words.len();
    let Some((last, earlier)) = words[..kept].split_last() else {
        return if has_determiner { Stance::Unclear } else { Stance::Order };
    };
    if ORDER_VERBS.has(last) || MEANS.has(last) {
        if has_subject(earlier) && !WISHES.has(last) {
            return Stance::Mention;
        }
        return if ORDER_VERBS.has(last) && is_for_another(earlier) { Stance::Unclear } else { Stance::Order };
    }
    let is_list_number = last.parse::<u8>().is_ok() && earlier.is_empty();
    let is_asked_of_you = last == "you" && earlier.last().is_some_and(|verb| POLITE_VERBS.has(verb));
    let follows_to = last == "to" && earlier.last().is_some_and(|word| WordList("according you time").has(word));
    let stands_as_verb = LEAD_INS.has(last) || OBJECTS.has(last) || is_list_number || is_asked_of_you;
    if follows_to || (stands_as_verb && !has_determiner) { Stance::Order } else { Stance::Unclear }
}

/// Whether the verb after `words` tells what someone does, as in "when I run", and so gives no order.
fn has_subject(words: &[String]) -> bool {
    let kept = words.iter().rposition(|word| !ADVERBS.has(word) && word != "am" && word != "been");
    match &words[..kept.map_or(0, |at| at + 1)] {
        [.., verb, subject] if POLITE_VERBS.has(verb) && is_person(subject) => false,
        [.., opening, you] if you == "you" => WordList("before after when if once whenever until").has(opening),
        [.., subject] => SUBJECTS.has(subject) || WordList("im tried after before when while").has(subject),
        [] => false,
    }
}

/// Whether the verb after `words` is for someone or something else to do, as in "CI will run" or "a script to run".
fn is_for_another(words: &[String]) -> bool {
    match words {
        [.., word, to] if to == "to" => !BEFORE_ORDERED_TO.has(word),
        [.., subject, verb] => subject != "you" && WordList("will would can could should may might must").has(verb),
        _ => false,
    }
}

fn without_lead_ins(words: &[String]) -> &[String] {
    &words[words.iter().take_while(|word| LEAD_INS.has(word)).count()..]
}

/// In "delete the branch and run" the last verb stands on its own.
fn since_last_and(words: &[String]) -> &[String] {
    let start = words.windows(2).rposition(|pair| pair[0] == "and" && (ORDER_VERBS.has(&pair[1]) || pair[1] == "then"));
    &words[start.unwrap_or(0)..]
}

/// The words after a name in mid-sentence that are its arguments: the rest of its clause, without courtesies.
pub fn arguments(after: &str) -> &str {
    let after = after.trim_start_matches(['`', '"', '\'', '*', ':']);
    let clause = clauses(after).first().map_or("", |clause| &after[clause.clone()]);
    let clause = without_joining_words(clause);
    match clause.split_once(' ') {
        Some(("to" | "on" | "for" | "with", rest)) => rest.trim_start(),
        _ => clause,
    }
}

/// `text` without the words and marks at its end that only lead to the next name, such as ", and then use".
pub fn without_joining_words(text: &str) -> &str {
    let mut text = text;
    loop {
        text = text.trim_end_matches(|c: char| c.is_whitespace() || ".,;:!?&`—。，、！？".contains(c));
        let (rest, last) = text.rsplit_once(char::is_whitespace).unwrap_or(("", text));
        let last = last.to_lowercase();
        if !WordList("and then also please pls thanks use run using with the or -").has(&last) {
            return text.trim_start();
        }
        text = rest;
    }
}
