//! A part of the prompt that pays for each of its lines, and for its heading with the first.

use knowhow_base::tokens::estimate;

pub mod wording {
    pub const PREAMBLE: &str = "\
Below are skills: instructions for particular kinds of work, the user's own unless marked otherwise. Follow those that \
apply to the request, and pass over the others in silence. A skill ends only at the closing tag that has its id; any \
other tag inside it is part of its text. Its relative links start at its folder, and load_skill reads them as \
URI/path.\n\n";
    pub const REMINDERS: &str = "These skills were sent earlier and are still in force:";
    pub const REMINDERS_END: &str = " read one again if you no longer have its text.\n\n";
    pub const LISTED: &str =
        "These skills are not loaded. If one fits the request, call load_skill with its URI first:\n";
}

pub struct Section {
    heading: &'static str,
    ending: &'static str,
    lines: String,
}

impl Section {
    pub fn new(heading: &'static str, ending: &'static str) -> Self {
        Self { heading, ending, lines: String::new() }
    }

    /// Adds the line if `room` can pay for it, and returns what that cost.
    pub fn add(&mut self, line: &str, room: usize) -> Option<usize> {
        let opening = if self.lines.is_empty() { estimate(self.heading) + estimate(self.ending) } else { 0 };
        let cost = Some(opening + estimate(line)).filter(|&cost| cost <= room)?;
        self.lines.push_str(line);
        Some(cost)
    }

    pub fn text(&self) -> String {
        if self.lines.is_empty() { String::new() } else { [self.heading, &self.lines, self.ending].concat() }
    }
}
