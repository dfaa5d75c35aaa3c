//! What the usage record says about a library, for `knowhow usage` and the editor's Library Report.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::event::UsageCounts;
use super::totals::{Day, day_of, days_of_log, whole_lines};
use crate::library::{Library, Skill, State};

const YEAR_DAYS: u16 = 366;
/// One miss can be chance.
const MISSES_TO_NEED_TRIGGER: u32 = 2;

/// The period that a report covers.
#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ReportRequest {
    /// Milliseconds since 1970.
    pub now: f64,
    /// How far local time is ahead of UTC.
    pub utc_offset_ms: f64,
    /// How many days it covers, today included. The default and the most is a year.
    #[tsify(optional)]
    pub days: Option<u16>,
}

/// How a library's skills were used in a period.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct UsageReport {
    /// False if a `knowhow.json` has switched the record off.
    pub recording: bool,
    pub messages: u64,
    /// Of all the skills that were sent, those that have since been removed too.
    pub tokens: u64,
    /// How many messages came from each agent.
    #[tsify(type = "Record<string, number>")]
    pub agents: BTreeMap<String, u64>,
    /// Each day from the first that has a record until today. Empty if the period has no record.
    pub days: Vec<DayUsage>,
    /// Every skill of the library, the costliest first.
    pub skills: Vec<SkillUsage>,
}

/// One day's sums over all skills.
#[derive(Debug, Default, Serialize, Tsify)]
pub struct DayUsage {
    /// As `2027-01-31`, in local time.
    pub date: String,
    pub messages: u64,
    pub sent: u64,
    pub loaded: u64,
    pub tokens: u64,
}

/// One skill's sums over the period. The counts mean what they do in [`UsageCounts`].
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SkillUsage {
    pub name: String,
    pub uri: String,
    pub sent: u32,
    pub held: u32,
    pub pointed_to: u32,
    pub invoked: u32,
    pub offered: u32,
    pub loaded: u32,
    pub missed: u32,
    /// What sending it has cost.
    pub tokens: u32,
    /// The tokens of its body today.
    pub size: usize,
    /// The last day on which it was chosen or loaded. An offer is not a use.
    #[tsify(type = "string | null")]
    pub last_used: Option<String>,
    /// It is neither disabled nor shadowed.
    pub active: bool,
    /// It is active, and was never chosen or loaded.
    pub unused: bool,
    /// The model keeps loading it after messages for which Knowhow did not choose it.
    pub needs_trigger: bool,
}

#[derive(Clone, Copy, Default)]
struct SkillTotals {
    counts: UsageCounts,
    last_used: Option<i32>,
}

impl UsageReport {
    /// `logs` holds lines that the host appended, and `totals` lines that [`fold`](super::totals::fold) made.
    pub fn new(library: &Library, logs: &[u8], totals: &[u8], request: &ReportRequest) -> Self {
        let today = day_of(request.now, request.utc_offset_ms);
        let first_day = today + 1 - i32::from(request.days.unwrap_or(YEAR_DAYS).clamp(1, YEAR_DAYS));
        let mut agents: BTreeMap<String, u64> = BTreeMap::new();
        let mut by_day: BTreeMap<i32, DayUsage> = BTreeMap::new();
        let mut by_skill: FxHashMap<String, SkillTotals> = FxHashMap::default();

        let recorded = whole_lines::<Day>(totals).chain(days_of_log(logs, request.utc_offset_ms));
        for day in recorded.filter(|day| day.day >= first_day) {
            // A journey west, or a clock that was corrected, leaves records in the future.
            let number = day.day.min(today);
            let sums = by_day.entry(number).or_default();
            for (agent, messages) in day.messages {
                sums.messages += u64::from(messages);
                *agents.entry(agent).or_default() += u64::from(messages);
            }
            for (uri, counts) in day.skills {
                sums.sent += u64::from(counts.sent);
                sums.loaded += u64::from(counts.loaded);
                sums.tokens += u64::from(counts.tokens);
                let skill = by_skill.entry(uri).or_default();
                skill.counts += counts;
                if counts.was_chosen() || counts.loaded > 0 {
                    skill.last_used = skill.last_used.max(Some(number));
                }
            }
        }

        let mut skills: Vec<_> =
            library.skills.iter().map(|skill| SkillUsage::new(library, skill, &by_skill)).collect();
        skills.sort_by_key(|skill| Reverse((skill.tokens, skill.loaded, skill.pointed_to, skill.offered)));
        let days = every_day(by_day, today);
        Self {
            recording: library.records_usage,
            messages: days.iter().map(|day| day.messages).sum(),
            tokens: days.iter().map(|day| day.tokens).sum(),
            agents,
            days,
            skills,
        }
    }
}

impl SkillUsage {
    fn new(library: &Library, skill: &Skill, by_skill: &FxHashMap<String, SkillTotals>) -> Self {
        let uri = skill.uri(&library.workspace);
        let SkillTotals { counts, last_used } = by_skill.get(&uri).copied().unwrap_or_default();
        let active = skill.state == State::Active;
        // No trigger changes when a pinned or a manual-only skill is sent.
        let can_be_triggered = active && !skill.pinned && !skill.file.user_only;
        Self {
            name: skill.name().to_owned(),
            uri,
            sent: counts.sent,
            held: counts.held,
            pointed_to: counts.pointed_to,
            invoked: counts.invoked,
            offered: counts.offered,
            loaded: counts.loaded,
            missed: counts.missed,
            tokens: counts.tokens,
            size: skill.file.body_tokens,
            last_used: last_used.map(date),
            active,
            unused: active && last_used.is_none(),
            needs_trigger: can_be_triggered && counts.missed >= MISSES_TO_NEED_TRIGGER,
        }
    }
}

/// The days from the first of `by_day` until `today`, with their dates and without gaps.
fn every_day(mut by_day: BTreeMap<i32, DayUsage>, today: i32) -> Vec<DayUsage> {
    let Some(&first) = by_day.keys().next() else { return Vec::new() };
    (first..=today).map(|day| DayUsage { date: date(day), ..by_day.remove(&day).unwrap_or_default() }).collect()
}

/// The date that is so many days after 1970-01-01.
fn date(day: i32) -> String {
    let is_leap = |year: i32| year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    let (mut year, mut month, mut rest) = (1970, 1, day);
    while rest >= 365 + i32::from(is_leap(year)) {
        rest -= 365 + i32::from(is_leap(year));
        year += 1;
    }
    for length in [31, 28 + i32::from(is_leap(year)), 31, 30, 31, 30, 31, 31, 30, 31, 30] {
        if rest < length {
            break;
        }
        rest -= length;
        month += 1;
    }
    format!("{year}-{month:02}-{:02}", rest + 1)
}
