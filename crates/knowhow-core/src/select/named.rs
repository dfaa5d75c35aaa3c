//! The ways in which a user asks for a skill: `/use name`, `$name`, or its URI.

use knowhow_base::problem::Refusal;
use knowhow_base::wording::is_unspaced;
use knowhow_skill::address::{PUNCTUATION, SCHEME, uris};
use knowhow_sources::mcp::desk::Due;

use crate::library::{Library, Skill, State};
use crate::message::Asker;

const MAX_URIS: usize = 32;

#[derive(Default)]
pub struct Requests {
    pub named: Vec<Named>,
    /// A `/use` that cannot be met, which leaves the message without a point.
    pub unmet: Option<Refusal>,
    /// A `$name` or URI that cannot be met.
    pub ignored: Vec<Refusal>,
}

pub struct Named {
    pub skill: usize,
    /// By its bare name, which a package's own skill may hold for now.
    pub by_name: bool,
    pub arguments: String,
    pub asker: Asker,
}

pub fn may_name_a_skill(text: &str) -> bool {
    text.trim_start().starts_with(['/', '$']) || text.contains(SCHEME)
}

pub fn requests(library: &Library, text: &str) -> Requests {
    let mut requests = Requests::default();
    let text = text.trim();
    if let Some(rest) = text.strip_prefix("/use").filter(|rest| rest.chars().next().is_none_or(char::is_whitespace)) {
        let rest = rest.trim_start();
        let target = rest.split_whitespace().next().unwrap_or_default();
        let not_found = || match target {
            "" => Refusal("Name the skill to send: /use NAME [arguments].".to_owned()),
            _ => library.missing(target, |skill| !skill.file.model_only),
        };
        let named = leading_skill(library, rest);
        if !target.is_empty() && named.as_ref().is_none_or(|named| library.skills[named.skill].remote().is_some()) {
            let by_name = named.as_ref().filter(|named| named.by_name).map(|named| library.skills[named.skill].name());
            library.seek(by_name.unwrap_or(target), Due::Unlisted, true);
        }
        match named.ok_or_else(not_found).and_then(|named| admit(library, named)) {
            Ok(named) => requests.named.push(Named { asker: Asker::User, ..named }),
            Err(refusal) => requests.unmet = Some(refusal),
        }
    } else if let Some(named) = text.strip_prefix('$').and_then(|rest| leading_skill(library, rest)) {
        requests.add(admit(library, named));
    }
    for uri in uris(text).take(MAX_URIS) {
        let shortened = uri.split(is_unspaced).next().unwrap_or(uri).trim_end_matches(PUNCTUATION);
        let found = (library.resolve(uri))
            .or_else(|_| library.resolve(uri.trim_end_matches(PUNCTUATION)))
            .or_else(|_| library.resolve(shortened));
        requests.add(match found {
            Ok((skill, _)) => {
                admit(library, Named { skill, by_name: false, arguments: String::new(), asker: Asker::Mention })
            }
            Err(_) => Err(library.missing(uri, |skill| !skill.file.model_only)),
        });
    }
    requests
}

impl Requests {
    fn add(&mut self, request: Result<Named, Refusal>) {
        match request {
            Ok(named) => self.named.push(named),
            Err(refusal) if self.unmet.as_ref() == Some(&refusal) || self.ignored.contains(&refusal) => {}
            Err(refusal) => self.ignored.push(refusal),
        }
    }
}

fn admit(library: &Library, named: Named) -> Result<Named, Refusal> {
    match &library.skills[named.skill] {
        skill if skill.state == State::Disabled => Err(skill.refusal_as_disabled()),
        skill if skill.file.model_only => {
            Err(Refusal(format!("The skill {} is for the model alone (user-invocable: false).", skill.name())))
        }
        _ => Ok(named),
    }
}

/// The skill that `text` starts with, and the rest as its arguments. A name may hold spaces, so the longest wins.
fn leading_skill(library: &Library, text: &str) -> Option<Named> {
    let named =
        |skill, by_name, rest: &str| Named { skill, by_name, arguments: rest.trim().to_owned(), asker: Asker::Mention };
    let after_name = |skill: &Skill| {
        let rest = text.strip_prefix(skill.name())?;
        let changes_script = rest.starts_with(is_unspaced) && !skill.name().ends_with(is_unspaced);
        let has_wide_mark = rest.starts_with(|c| is_unspaced(c) && PUNCTUATION.contains(&c));
        let rest = rest.trim_start_matches(PUNCTUATION);
        let ends_here = changes_script || has_wide_mark || rest.chars().next().is_none_or(char::is_whitespace);
        (!skill.qualified && ends_here).then_some(rest)
    };
    let by_name =
        library.skills.iter().enumerate().filter_map(|(position, skill)| Some((position, after_name(skill)?)));
    if let Some((position, rest)) = by_name.min_by_key(|(_, rest)| rest.len()) {
        return Some(named(position, true, rest));
    }
    let quoted = ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.split_once(quote));
    let (target, rest) = quoted.or_else(|| text.split_once(char::is_whitespace)).unwrap_or((text, ""));
    let position = match target.starts_with(SCHEME) {
        true => library.resolve(target).ok()?.0,
        false => library.position(target)?,
    };
    Some(named(position, false, rest))
}
