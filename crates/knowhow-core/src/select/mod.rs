//! Decides which skills a message should get, and which the model is offered. docs/selection.md gives the rules.

mod choices;
mod in_play;
mod matches;
mod named;
mod pool;
mod references;
mod shortlist;
mod standing;
mod topic;

use knowhow_rank::{Index, ParsedMessage};

pub use self::choices::Choice;
use self::choices::Choices;
use self::in_play::InPlay;
use self::matches::{Matches, resolve_all};
pub use self::named::NamingError;
use self::pool::Pool;
use self::shortlist::Shortlist;
use self::topic::Turn;
use crate::delivery::Delivery;
use crate::library::{Library, SkillId};
use crate::message::{Kept, Message, Occasion, Reason, Recent, Requester};

/// The skills that one message should get, before any is read or fitted to the budget.
pub struct Selection<'a> {
    pub library: &'a Library,
    pub in_play: InPlay<'a>,
    pub budget: usize,
    pub pool: Pool,
    pub choices: Choices,
    pub matches: Matches,
    /// The shortlist, best first.
    pub offers: Vec<SkillId>,
    /// The workspace's own skills do not all fit.
    pub overflows: bool,
    /// A `/use` that cannot be met, which leaves the message without a point.
    pub unmet: Option<NamingError>,
    /// Other requests for a skill that cannot be met.
    pub ignored: Vec<NamingError>,
    /// The skills that the user said to stop using, in this message or before.
    pub stopped: Vec<SkillId>,
    /// The topic, for the next message.
    pub keep: Vec<Kept>,
    pub recent: Recent,
}

impl<'a> Selection<'a> {
    /// A selection of nothing.
    pub fn empty(library: &'a Library, message: &Message) -> Self {
        Self {
            library,
            in_play: InPlay::new(library, message),
            budget: message.budget(library.budget),
            pool: Pool::default(),
            choices: Choices::default(),
            matches: Matches::default(),
            offers: Vec::new(),
            overflows: false,
            unmet: None,
            ignored: Vec::new(),
            stopped: resolve_all(library, message.recent.stopped.iter()),
            keep: Vec::new(),
            recent: message.recent.clone(),
        }
    }

    /// Selects for a message. A name that only a server could know queues a request to that server.
    pub fn new(library: &'a Library, index: &Index, message: &Message, delivery: &Delivery) -> Self {
        let parsed = ParsedMessage::new(&message.text);
        let mut selection = Self::empty(library, message);
        selection.pool = Pool::new(library, &selection.in_play, delivery.agent);
        if !message.from_subagent {
            selection.follow_orders(message, &parsed);
        }
        let Self { pool, in_play, budget, choices, .. } = &mut selection;
        for &skill in delivery.expanded {
            choices.add(library, Choice { requester: Requester::Mention, ..Choice::automatic(skill, Reason::Named) });
        }
        let standing = standing::choose(library, pool, in_play, *budget, message.occasion, choices);
        selection.overflows = standing.overflows;
        // A subagent's task comes with a fresh context.
        let has_request = message.occasion == Occasion::Prompt || !message.text.is_empty();
        if has_request && !parsed.is_notice() {
            selection.choose_ranked(index, message, &standing.favoured);
        }
        selection.follow_topic(message, &parsed, delivery);
        if has_request {
            selection.make_offers(message, &parsed, delivery);
        }
        selection
    }

    /// Chooses the skills that the message names, and takes those that it rules out from the pool.
    fn follow_orders(&mut self, message: &Message, parsed: &ParsedMessage) {
        let library = self.library;
        let requests = named::requests(library, parsed);
        (self.unmet, self.ignored) = (requests.unmet, requests.ignored);
        self.stopped.extend(requests.ruled_out.into_iter().map(|skill| self.pool.winner(skill)));
        if parsed.stops_skills() {
            self.stopped.extend(resolve_all(library, message.kept.iter().map(|kept| &kept.uri)));
        }
        for named in requests.named {
            let winner = self.pool.winner(named.skill);
            let skill = if named.by_name && !library[winner].file.model_only { winner } else { named.skill };
            let automatic = Choice::automatic(skill, Reason::Named);
            self.choices.add(library, Choice { arguments: named.arguments, requester: named.requester, ..automatic });
            self.stopped.retain(|&stopped| stopped != skill);
        }
        let unapproved = self.choices.unapproved.iter().filter_map(|&skill| library[skill].remote());
        self.ignored.extend(unapproved.map(|remote| NamingError::Unapproved(remote.unapproved().to_string())));

        self.stopped.sort();
        self.stopped.dedup();
        self.recent.stopped = self.uris(&self.stopped);
        self.pool.skills.retain(|skill| !self.stopped.contains(skill));
    }

    fn choose_ranked(&mut self, index: &Index, message: &Message, favoured: &[SkillId]) {
        let library = self.library;
        self.matches = Matches::new(library, index, message, &self.pool.skills, favoured, &self.choices);
        for &skill in &self.matches.confident {
            // Naming a shadowed skill must not bring in the namesake that the user passed over.
            let is_namesake = |choice: &Choice| library[choice.skill].name() == library[skill].name();
            let has_trigger =
                || self.matches.place(skill).is_some_and(|place| self.matches.trigger_at(place).is_some());
            if (!library[skill].is_note() || has_trigger()) && !self.choices.list.iter().any(is_namesake) {
                self.choices.add(library, Choice::automatic(skill, Reason::Ranked));
            }
        }
    }

    fn follow_topic(&mut self, message: &Message, parsed: &ParsedMessage, delivery: &Delivery) {
        let leans_on_earlier = message.occasion != Occasion::Prompt || parsed.is_notice() || parsed.is_follow_up();
        let turn = Turn {
            library: self.library,
            pool: &self.pool,
            matches: &self.matches,
            delivery,
            is_follow_up: leans_on_earlier && !self.choices.has_own_skill(),
            is_fragment: parsed.is_fragment(),
        };
        let mut earlier = if parsed.is_halt() { Vec::new() } else { message.kept.clone() };
        earlier.retain(|kept| !self.recent.stopped.contains(&kept.uri));
        self.keep = turn.carry_on(&earlier, &mut self.choices);
        self.recent.past = topic::past_topics(message, &self.keep);
        if message.occasion == Occasion::FileUse {
            self.choices.retain(|choice| choice.reason == Reason::Paths);
        }
    }

    fn make_offers(&mut self, message: &Message, parsed: &ParsedMessage, delivery: &Delivery) {
        let Self { library, pool, matches, choices, .. } = &*self;
        self.offers = Shortlist { library, message, parsed, pool, matches, choices, loader: delivery.loader }.skills();
        // Thanks get no list, but the "go on" after them still wants the last one.
        if self.choices.has_own_skill() {
            self.recent.offered.clear();
        } else if !parsed.is_small_talk() && !parsed.is_notice() {
            self.recent.offered = self.uris(&self.offers);
        }
    }

    fn uris(&self, skills: &[SkillId]) -> Vec<String> {
        skills.iter().map(|&skill| self.library[skill].uri(&self.library.workspace)).collect()
    }
}
