//! Standing skills: those that a message gets whatever its words, because they are pinned, few, or for its files.

use super::choices::{Choice, Choices};
use super::in_play::InPlay;
use super::pool::Pool;
use crate::frame;
use crate::library::{Library, SkillId};
use crate::message::{Occasion, Reason};

/// What is left to say once the standing skills are chosen.
#[derive(Default)]
pub struct Standing {
    /// The workspace's own skills do not all fit.
    pub overflows: bool,
    /// The skills for the files in play, if they do not all fit. They compete in the ranking, with an advantage.
    pub favoured: Vec<SkillId>,
}

/// Chooses the `pinned`, `all` and `paths` skills. A third of the budget is left for matches.
pub fn choose(
    library: &Library,
    pool: &Pool,
    in_play: &InPlay,
    budget: usize,
    occasion: Occasion,
    choices: &mut Choices,
) -> Standing {
    let mut standing = Standing::default();
    let mut room = budget - budget.div_ceil(3);
    if occasion != Occasion::FileUse {
        let pinned = pool.filtered(library, |skill| skill.pinned);
        add_all(library, &pinned, Reason::Pinned, choices);
        room = room_after(library, &pinned, room).unwrap_or(0);
    }
    if occasion != Occasion::FileUse && library.sends_all {
        let unscoped = pool.filtered(library, |skill| !skill.pinned && skill.is_unscoped());
        match room_after(library, &unscoped, room) {
            Some(left) => {
                add_all(library, &unscoped, Reason::All, choices);
                room = left;
            }
            None => standing.overflows = true,
        }
    }

    let mut scoped = pool.filtered(library, |skill| !skill.is_note() && in_play.file_in_scope(skill).is_some());
    scoped.retain(|&skill| !choices.contains(skill));
    match room_after(library, &scoped, room) {
        Some(_) => add_all(library, &scoped, Reason::Paths, choices),
        None => standing.favoured = scoped,
    }
    standing
}

fn add_all(library: &Library, skills: &[SkillId], reason: Reason, choices: &mut Choices) {
    for &skill in skills {
        choices.add(library, Choice::automatic(skill, reason));
    }
}

/// The tokens left of `room` after all the skills, or `None` if they do not fit.
fn room_after(library: &Library, skills: &[SkillId], room: usize) -> Option<usize> {
    skills.iter().try_fold(room, |room, &skill| room.checked_sub(frame::tokens(&library[skill], &library.workspace)))
}
