//! The ways in which a user asks for a skill, or rules it out: `/use name`, `$name`, "use the name skill", or its URI.

use std::ops::Range;

use knowhow_rank::{ParsedMessage, Stance, without_joining_words};
use knowhow_skill::address::PUNCTUATION;
use knowhow_sources::mcp::queue::Relist;

use super::references::{self, Form, Reference, Target, leading_skill, loose_spelling};
use crate::library::{Library, Skill, SkillId, State};
use crate::message::Requester;

/// Only so many unknown names in a message are compared with the library's.
const MAX_NEAR_MISSES: usize = 3;
/// A name may have one slip for each so many of its characters, and still count as a near miss.
const CHARS_PER_SLIP: usize = 4;
const MAX_SLIPS: usize = 2;

/// Why a skill that the user asked for is not sent.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NamingError {
    #[error("Name the skill to send: /use NAME [arguments].")]
    NoName,
    /// Holds the library's answer, which quotes the message.
    #[error("{0}")]
    Unknown(String),
    #[error("The skill {name} is {state}.")]
    Disabled { name: String, state: String },
    #[error("The skill {0} is for the model alone (user-invocable: false).")]
    ModelOnly(String),
    #[error(
        "The skill {0} was not sent, because it is manual only and the message does not clearly ask for it. \
         To run it, write \"use ${0}\"."
    )]
    NoClearOrder(String),
    /// Holds the steps to approve it.
    #[error("{0}")]
    Unapproved(String),
}

/// What a message says about particular skills.
#[derive(Default)]
pub struct Requests {
    pub named: Vec<Named>,
    /// The skills that the user says not to use, or to stop using.
    pub ruled_out: Vec<SkillId>,
    /// A `/use` that cannot be met, which leaves the message without a point.
    pub unmet: Option<NamingError>,
    /// Other requests that cannot be met.
    pub ignored: Vec<NamingError>,
}

/// A skill that the user asks for.
pub struct Named {
    pub skill: SkillId,
    /// It was given by its bare name, which a package's own skill may hold for now.
    pub by_name: bool,
    pub arguments: String,
    pub requester: Requester,
}

/// A reference that asks for a skill.
struct Order {
    target: Target,
    requester: Requester,
    range: Range<usize>,
    takes_arguments: bool,
    opens_message: bool,
}

pub fn requests(library: &Library, message: &ParsedMessage) -> Requests {
    let mut requests = Requests::default();
    let text = message.text();
    let mut orders = Vec::new();
    match use_command(library, text) {
        Some(Ok(order)) => orders.push(order),
        Some(Err(error)) => requests.unmet = Some(error),
        None => {}
    }

    let mut previous = orders.first().map(|order| (order.range.end, Stance::Order));
    let mut near_misses = 0;
    for reference in references::find(library, message) {
        let stance = match previous {
            Some((end, _)) if reference.range.start < end => continue,
            Some((end, stance)) if is_list_separator(&text[end..reference.range.start]) => stance,
            _ => stance_towards(message, &reference),
        };
        previous = Some((reference.range.end, stance));
        match (reference.target, stance) {
            (_, Stance::Mention) | (None, Stance::RuledOut) => {}
            (Some(target), Stance::RuledOut) => requests.ruled_out.push(target.skill),
            (Some(target), _) => match admit(&library[target.skill], stance) {
                Ok(()) => orders.push(Order {
                    target,
                    requester: Requester::Mention,
                    takes_arguments: reference.form != Form::Uri,
                    opens_message: text[..reference.range.start].trim().is_empty(),
                    range: reference.range,
                }),
                Err(error) => requests.ignore(error),
            },
            (None, _) if reference.form == Form::Uri => {
                requests.ignore(NamingError::Unknown(library.missing(reference.spelling, is_for_users).to_string()))
            }
            (None, Stance::Order) if near_misses < MAX_NEAR_MISSES => {
                near_misses += 1;
                if is_near_miss(library, reference.spelling) {
                    requests
                        .ignore(NamingError::Unknown(library.not_found(reference.spelling, is_for_users).to_string()));
                }
            }
            (None, _) => {}
        }
    }

    for (at, order) in orders.iter().enumerate() {
        let Target { skill, by_name } = order.target;
        let next = orders[at + 1..].iter().find(|next| next.takes_arguments && next.target.skill != skill);
        let arguments = arguments(message, order, next).to_owned();
        requests.named.push(Named { skill, by_name, arguments, requester: order.requester.clone() });
    }
    requests.ruled_out.retain(|&skill| orders.iter().all(|order| order.target.skill != skill));
    requests
}

impl Requests {
    fn ignore(&mut self, error: NamingError) {
        if self.unmet.as_ref() != Some(&error) && !self.ignored.contains(&error) {
            self.ignored.push(error);
        }
    }
}

/// Reads `/use NAME`, if the message opens with it.
fn use_command(library: &Library, text: &str) -> Option<Result<Order, NamingError>> {
    let rest = text.trim_start().strip_prefix("/use")?;
    if rest.starts_with(|c: char| !c.is_whitespace()) {
        return None;
    }
    let rest = rest.trim_start();
    let Some(typed) = rest.split_whitespace().next() else {
        return Some(Err(NamingError::NoName));
    };
    let Some((target, length)) = leading_skill(library, rest) else {
        library.request_lookup(typed, Relist::Unlisted, true);
        return Some(Err(NamingError::Unknown(library.missing(typed, is_for_users).to_string())));
    };
    let skill = &library[target.skill];
    if skill.remote().is_some() {
        library.request_lookup(if target.by_name { skill.name() } else { typed }, Relist::Unlisted, true);
    }
    let range = 0..text.len() - rest.len() + length;
    let order = Order { target, requester: Requester::User, range, takes_arguments: true, opens_message: true };
    Some(admit(skill, Stance::Order).map(|()| order))
}

/// Whether two names with this between them are items of one list, as in "$lint, $test and $ship".
fn is_list_separator(between: &str) -> bool {
    let mut words = between.split([' ', ',', '`', '、']).filter(|word| !word.is_empty());
    words.all(|word| matches!(word, "and" | "or" | "nor" | "the" | "&" | "+" | "/" | "和"))
}

/// Prose that happens to hold a name is no order, so the forms without `$` or a URI need a verb.
fn stance_towards(message: &ParsedMessage, reference: &Reference) -> Stance {
    let stance = message.stance(reference.range.clone());
    match (reference.form, stance) {
        (Form::Dollar | Form::Uri, _) | (_, Stance::RuledOut) => stance,
        (Form::Phrase, Stance::Order | Stance::Unclear) if message.follows_order_verb(reference.range.clone()) => {
            stance
        }
        _ => Stance::Mention,
    }
}

fn is_for_users(skill: &Skill) -> bool {
    !skill.file.model_only
}

/// A manual-only skill may do something that cannot be undone, so it takes a plain order.
fn admit(skill: &Skill, stance: Stance) -> Result<(), NamingError> {
    let name = skill.name();
    if skill.state == State::Disabled {
        return Err(NamingError::Disabled { name: name.to_owned(), state: skill.restriction_summary() });
    }
    if !is_for_users(skill) {
        return Err(NamingError::ModelOnly(name.to_owned()));
    }
    if skill.file.user_only && stance != Stance::Order {
        return Err(NamingError::NoClearOrder(name.to_owned()));
    }
    Ok(())
}

/// Whether `typed` is a skill's name with a slip in it. `$HOME` and `$5` are not meant as names.
fn is_near_miss(library: &Library, typed: &str) -> bool {
    if !typed.contains(char::is_lowercase) {
        return false;
    }
    let typed = loose_spelling(typed);
    let slips = (typed.chars().count() / CHARS_PER_SLIP).min(MAX_SLIPS);
    let offered = library.skills.iter().filter(|skill| skill.state != State::Disabled && is_for_users(skill));
    offered
        .filter(|skill| skill.name().len().abs_diff(typed.len()) <= slips)
        .any(|skill| strsim::osa_distance(&typed, &loose_spelling(skill.name())) <= slips)
}

/// A name that opens the message takes all that follows, up to the next skill. Any other takes the rest of its clause.
fn arguments<'a>(message: &ParsedMessage<'a>, order: &Order, next: Option<&Order>) -> &'a str {
    let end = next.map_or(message.text().len(), |next| next.range.start);
    if !order.takes_arguments {
        return "";
    }
    if !order.opens_message {
        return message.arguments(order.range.clone(), end);
    }
    let rest = message.text()[order.range.end..end].trim_start_matches(PUNCTUATION).trim();
    if next.is_some() { without_joining_words(rest) } else { rest }
}
