//! Sharing a model's input window among the parts of a request.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// Sizes are in tokens.
#[derive(Debug, Deserialize, Tsify)]
pub struct WindowParts {
    /// What is left of the window after the parts that are never cut.
    pub room: usize,
    pub attachments: Vec<usize>,
    /// Earlier exchanges, oldest first.
    pub history: Vec<usize>,
}

/// How a model's window is divided among the parts of a request.
#[derive(Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct WindowShares {
    /// How much each attachment may take.
    pub attachments: Vec<usize>,
    /// How many of the oldest exchanges are left out.
    pub dropped_exchanges: usize,
}

/// History goes first, oldest first. Only then are attachments cut, the largest first.
pub fn share(parts: &WindowParts) -> WindowShares {
    let mut room = parts.room;
    let mut attachments = parts.attachments.clone();
    let mut by_size: Vec<&mut usize> = attachments.iter_mut().collect();
    by_size.sort();
    for (waiting, size) in (1..=by_size.len()).rev().zip(by_size) {
        *size = (*size).min(room / waiting);
        room -= *size;
    }
    let fits = |size: &&usize| room.checked_sub(**size).map(|left| room = left).is_some();
    let kept = parts.history.iter().rev().take_while(fits).count();
    WindowShares { attachments, dropped_exchanges: parts.history.len() - kept }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_exchanges_go_first() {
        let shares = share(&WindowParts { room: 100, attachments: vec![30], history: vec![5, 50, 40, 20] });
        assert_eq!(shares, WindowShares { attachments: vec![30], dropped_exchanges: 2 });
    }

    #[test]
    fn a_large_attachment_does_not_cost_a_small_one() {
        let shares = share(&WindowParts { room: 100, attachments: vec![900, 10], history: vec![5] });
        assert_eq!(shares, WindowShares { attachments: vec![90, 10], dropped_exchanges: 1 });
    }
}
