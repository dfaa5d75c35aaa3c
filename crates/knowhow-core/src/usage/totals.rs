//! Totals by day, which take the place of an old log.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::event::{UsageCounts, UsageEvent};

const DAY_MS: f64 = 86_400_000.0;
/// A load that comes later than this after a message is not taken to be for that message.
const MAX_TASK_MS: f64 = 3_600_000.0;

/// All that happened on one day of the user's calendar.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Day {
    /// Days since 1970.
    pub day: i32,
    /// How many messages came from each agent.
    pub messages: BTreeMap<String, u32>,
    /// By URI. A list is quicker to read than a map, and a report reads a year of them.
    pub skills: Vec<(String, UsageCounts)>,
}

/// A day whose events are still being added up.
#[derive(Default)]
struct Sums {
    messages: BTreeMap<String, u32>,
    skills: BTreeMap<String, UsageCounts>,
}

/// The skills that were chosen for an agent's latest message, and during the task that followed.
struct Task {
    started_at: f64,
    chosen: BTreeSet<String>,
}

/// Turns a log into its totals, as a line of JSON for each day. `utc_offset_ms` is how far local time is ahead of UTC.
pub fn fold(log: &[u8], utc_offset_ms: f64) -> String {
    let lines = days_of_log(log, utc_offset_ms).map(|day| serde_json::to_string(&day).expect("keys are strings"));
    lines.map(|line| line + "\n").collect()
}

pub(super) fn days_of_log(log: &[u8], utc_offset_ms: f64) -> impl Iterator<Item = Day> {
    let mut days: BTreeMap<i32, Sums> = BTreeMap::new();
    let mut tasks: BTreeMap<String, Task> = BTreeMap::new();
    for event in whole_lines::<UsageEvent>(log) {
        let day = days.entry(day_of(event.at, utc_offset_ms)).or_default();
        if event.is_message {
            *day.messages.entry(event.agent.clone()).or_default() += 1;
            tasks.insert(event.agent.clone(), Task { started_at: event.at, chosen: BTreeSet::new() });
        }
        for (uri, mut counts) in event.skills {
            if counts.loaded > 0 && was_missed(&tasks, &event.agent, event.at, &uri) {
                counts.missed = counts.loaded;
            }
            if let Some(task) = tasks.get_mut(&event.agent).filter(|_| counts.was_chosen()) {
                task.chosen.insert(uri.clone());
            }
            *day.skills.entry(uri).or_default() += counts;
        }
    }
    days.into_iter().map(|(day, sums)| Day { day, messages: sums.messages, skills: sums.skills.into_iter().collect() })
}

/// Whether Knowhow saw the message that led to a load, and did not choose the skill for it.
fn was_missed(tasks: &BTreeMap<String, Task>, agent: &str, at: f64, uri: &str) -> bool {
    // The `load_skill` tool does not know which agent calls it.
    let latest = || tasks.values().max_by(|a, b| a.started_at.total_cmp(&b.started_at));
    let Some(task) = tasks.get(agent).or_else(latest) else { return false };
    at - task.started_at <= MAX_TASK_MS && !task.chosen.contains(uri)
}

/// The lines that are not damaged. A process can be killed in the middle of writing one.
pub(super) fn whole_lines<'a, T: Deserialize<'a>>(file: &'a [u8]) -> impl Iterator<Item = T> {
    let lines = file.split(|&byte| byte == b'\n').filter(|line| !line.is_empty());
    lines.filter_map(|line| serde_json::from_slice(line).ok())
}

pub(super) fn day_of(time_ms: f64, utc_offset_ms: f64) -> i32 {
    ((time_ms + utc_offset_ms) / DAY_MS).floor() as i32
}
