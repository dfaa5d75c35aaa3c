//! Tells what part a message plays in a conversation: small talk, a follow-up, or an order to stop using skills.

use super::wording::{LEAD_INS, WordList, clauses, plain_words};

/// A longer message says something of its own.
const MAX_SMALL_TALK_WORDS: usize = 10;
const MAX_FOLLOW_UP_WORDS: usize = 12;
/// A message this short may lean on the turn before it, whatever its words.
const MAX_FRAGMENT_WORDS: usize = 3;

/// Greetings, thanks, assent, and calls to wait or to go on.
const SMALL_TALK: WordList = WordList(
    "hi hello hey yo morning afternoon evening night bye goodbye cya cheers thanks thank thx ty tysm appreciate \
     appreciated yes yeah yep yup y sure ok okay k kk alright right correct exactly agreed agree no nope nah n \
     great good nice cool perfect awesome excellent amazing brilliant lovely wonderful fine lgtm wow lol haha hmm \
     hm oh ah oops sorry np go continue proceed carry keep going do done wait hold hang brb sec moment nevermind nvm \
     got understood noted makes sense sounds works worked helps helped helpful please pls \
     danke ja nein weiter hallo merci oui non bonjour gracias sí si vale hola obrigado obrigada sim спасибо да нет",
);
/// Words that small talk is padded with.
const FILLERS: WordList = WordList(
    "a all and are again ahead be thats that this it its i im is was you your for much very so lot lots many on now \
     then just there me my to the one looks look job work today really everything how well lets of course indeed \
     see later bad never mind help schön vielen dank beaucoup muchas",
);
const THANKS: WordList = WordList("thanks thank thx ty tysm cheers");
/// Beside thanks, these only say that the work is done, or who did it.
const AFTER_THANKS: WordList =
    WordList("fixed solved did trick like charm what needed working mate buddy claude copilot codex gemini cursor");
const UNSPACED_SMALL_TALK: WordList = WordList(
    "ありがとうございました ありがとうございます ありがとう お願いします 続けてください 続けて こんにちは 了解です 了解 はい \
     いいえ どうも 非常感谢 没问题 谢谢 謝謝 感谢 多谢 你好 您好 好的 是的 可以 继续 繼續 明白 收到 好 对 嗯 行 了 吧 啦 请 你 \
     감사합니다 안녕하세요 고마워요 고마워 계속해 좋아요 계속 네 응",
);

/// Openings that tie a message to the one before.
const CONTINUATIONS: WordList = WordList("and also but plus or actually yes no nope");
/// Words that point back to something already said.
const BACK_REFERENCES: WordList =
    WordList("same again too still instead those them it that another other more rest previous above else");

/// Whether a request is only a greeting, thanks or assent, such as "thanks!", "yes" or "go on".
pub fn is_small_talk(request: &str) -> bool {
    let words = plain_words(request);
    // "Help me" is all fillers, and asks for something.
    let is_request = words.first().is_some_and(|word| word == "help" || word == "look");
    let is_thanks = THANKS.has_any(&words) && !request.contains('?');
    let is_padding = |word: &String| says_nothing(word) || (is_thanks && AFTER_THANKS.has(word));
    words.len() <= MAX_SMALL_TALK_WORDS && !is_request && words.iter().all(is_padding)
}

/// Whether a text has only words of small talk and their padding, as "help me" and "looks good" do.
pub fn has_no_subject(text: &str) -> bool {
    plain_words(text).iter().all(|word| says_nothing(word))
}

fn says_nothing(word: &str) -> bool {
    SMALL_TALK.has(word) || FILLERS.has(word) || is_unspaced_small_talk(word)
}

/// Whether small talk asks for more of the same work, as "go on" does and "thanks" does not.
pub fn asks_to_continue(request: &str) -> bool {
    WordList("go continue proceed carry going do again weiter 继续 繼續 続けて 계속").has_any(&plain_words(request))
}

fn is_unspaced_small_talk(word: &str) -> bool {
    !word.is_ascii()
        && UNSPACED_SMALL_TALK.words().fold(word.to_owned(), |rest, known| rest.replace(known, "")).is_empty()
}

/// Whether a request leans on the turns before it, as "same for the workers" does.
pub fn is_follow_up(request: &str) -> bool {
    let words = plain_words(request);
    let opens_as_sequel = match words.as_slice() {
        [first, second, ..] if second == "about" || second == "if" => first == "what" || first == "how",
        [first, ..] => CONTINUATIONS.has(first),
        [] => true,
    };
    words.len() <= MAX_FOLLOW_UP_WORDS && (opens_as_sequel || BACK_REFERENCES.has_any(&words))
}

/// Whether a request is too short to tell a follow-up, such as "make shorter", from a new one, such as "fix readme".
pub fn is_fragment(request: &str) -> bool {
    let words = plain_words(request);
    // Without spaces, a whole sentence is one word.
    words.len() <= MAX_FRAGMENT_WORDS && words.iter().all(|word| word.len() <= 24)
}

/// Whether a request only calls the work off: "stop", "ok, stop that".
pub fn is_halt(request: &str) -> bool {
    const HALTS: WordList = WordList("stop halt cancel abort enough");
    const PADDING: WordList = WordList("no wait it that thats this there here right");
    let words = plain_words(request);
    HALTS.has_any(&words) && words.iter().all(|word| HALTS.has(word) || PADDING.has(word) || LEAD_INS.has(word))
}

/// Whether a request says to stop using skills without naming one: "no more skills", "stop using that skill".
pub fn stops_skills(request: &str) -> bool {
    const STOPS: WordList = WordList("stop quit drop forget ignore skip unload dont not no without enough off");
    const BETWEEN: WordList = WordList(
        "use using following applying need want about with more of any all the that this those these your current",
    );
    let stops_in = |clause: &str| {
        let words = plain_words(clause);
        words.iter().enumerate().any(|(at, word)| {
            let lead = words[..at].iter().rfind(|word| !BETWEEN.has(word));
            // "No skills are found" tells of a fault, and "drop the skills table" is about something else.
            let ends_clause = words[at + 1..].iter().all(|word| LEAD_INS.has(word) || is_closing_word(word));
            (word == "skill" || word == "skills") && lead.is_some_and(|lead| STOPS.has(lead)) && ends_clause
        })
    };
    let mentions_skills = request.to_ascii_lowercase().contains("skill");
    mentions_skills && clauses(request).into_iter().any(|clause| stops_in(until_and(&request[clause])))
}

fn is_closing_word(word: &str) -> bool {
    WordList("anymore any more longer here for this that one from on at all today thanks time").has(word)
}

fn until_and(clause: &str) -> &str {
    let skill_at = clause.to_ascii_lowercase().find("skill").unwrap_or(0);
    clause[skill_at..].find(" and ").map_or(clause, |at| &clause[..skill_at + at])
}
