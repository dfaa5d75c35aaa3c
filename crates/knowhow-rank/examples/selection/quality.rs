//! The tables on selection. All figures are percentages.

use std::collections::BTreeMap;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::data::{Data, Request};
use crate::print_heading;
use crate::trial::{Library, Outcome, Rate, Tally};

/// Model-written coding requests that need no skill.
const EVERYDAY: &str = include_str!("everyday.txt");
const DRAWS_PER_MESSAGE: u64 = 3;
/// A source with fewer requests is too noisy to count in the mean over sources.
const MIN_SOURCE_REQUESTS: usize = 20;
const TARGET_PRECISION: f64 = 96.0;

pub fn by_pool(data: &Data, library: &Library) {
    print_heading(&format!("Pool | {} | Gold-absent | Small talk | Everyday", Tally::HEADINGS));
    let all = data.skills.len();
    for size in [1, 2, 5, 20, 200, all] {
        let mut tally = Tally::default();
        let [mut absent, mut small_talk, mut everyday] = [Rate::default(); 3];
        for draw in 0..if size == all { 1 } else { DRAWS_PER_MESSAGE } {
            let fires = |message: &str, left_out: &[usize]| {
                library.search(message, &random_pool(all, size, left_out, message, draw)).confident > 0
            };
            for request @ Request { message, gold, .. } in &data.requests {
                let mut pool = random_pool(all, size.saturating_sub(gold.len()), gold, message, draw);
                pool.extend(gold.iter().take(size));
                pool.sort_unstable();
                tally.add(request, &library.search(message, &pool));
                absent.add(fires(message, gold));
            }
            data.small_talk.iter().for_each(|message| small_talk.add(fires(message, &[])));
            EVERYDAY.lines().for_each(|message| everyday.add(fires(message, &[])));
        }
        println!("| {size} | {tally} | {absent} | {small_talk} | {everyday} |");
    }

    let (mut tally, mut absent) = (Tally::default(), Rate::default());
    for request in &data.requests {
        let repository = &data.skills[request.gold[0]].repository;
        let mut pool: Vec<_> = (0..all).filter(|&skill| data.skills[skill].repository == *repository).collect();
        tally.add(request, &library.search(&request.message, &pool));
        pool.retain(|skill| !request.gold.contains(skill));
        absent.add(library.search(&request.message, &pool).confident > 0);
    }
    println!("| The gold's own repository | {tally} | {absent} | - | - |");
}

pub fn by_source(data: &Data, library: &Library) {
    print_heading(&format!("Source | Requests | {}", Tally::HEADINGS));
    let mut counted = Vec::new();
    for (source, outcomes) in outcomes_by_source(data, library) {
        let mut tally = Tally::default();
        outcomes.iter().for_each(|(request, outcome)| tally.add(request, outcome));
        println!("| {source} | {} | {tally} |", outcomes.len());
        if outcomes.len() >= MIN_SOURCE_REQUESTS {
            counted.push(tally.rates().map(Rate::percent));
        }
    }
    let mean = |column: usize| counted.iter().map(|rates| rates[column]).sum::<f64>() / counted.len() as f64;
    let means = [0, 1, 2, 3].map(|column| format!("{:.1}", mean(column))).join(" | ");
    println!("| Mean of sources with {MIN_SOURCE_REQUESTS} or more | | {means} |");
}

/// Fits the gate's rival share and margin on all sources but one, and applies them to that one.
pub fn cross_validated_gate(data: &Data, library: &Library) {
    let sources = outcomes_by_source(data, library);
    let passes =
        |outcome: &Outcome, (share, margin): (f32, f32)| outcome.scores[0] - share * outcome.scores[1] >= margin;
    let (mut coverage, mut precision) = (Rate::default(), Rate::default());
    for (held_out, outcomes) in &sources {
        let training = || sources.iter().filter(|(source, _)| *source != held_out).flat_map(|(_, outcomes)| outcomes);
        let injections_if_precise = |&gate: &(f32, f32)| {
            let injected = || training().filter(|(_, outcome)| passes(outcome, gate));
            let mut precision = Rate::default();
            injected().for_each(|(request, outcome)| precision.add(outcome.has_gold_within(1, request)));
            if precision.percent() >= TARGET_PRECISION { injected().count() } else { 0 }
        };
        let gates = (10..=18u8)
            .flat_map(|share| (10..60u8).map(move |margin| (f32::from(share) / 20.0, f32::from(margin) / 100.0)));
        let Some(gate) = gates.max_by_key(injections_if_precise) else { continue };
        for (request, outcome) in outcomes {
            coverage.add(passes(outcome, gate));
            if passes(outcome, gate) {
                precision.add(outcome.has_gold_within(1, request));
            }
        }
    }
    print_heading("Gate | Coverage | Precision");
    println!("| Fitted for {TARGET_PRECISION}% on the other sources | {coverage} | {precision} |");
}

/// Joins requests from different sources into one message.
pub fn two_requests(data: &Data, library: &Library) {
    print_heading("Two requests in one message, pool | Both injected | At least one | Precision");
    let (all, requests) = (data.skills.len(), &data.requests);
    for size in [20, all] {
        let (mut both, mut tally) = (Rate::default(), Tally::default());
        let partners = requests.iter().cycle().skip(requests.len() / 2);
        for (first, second) in requests.iter().zip(partners).filter(|(first, second)| first.source != second.source) {
            let message = format!("{} Also: {}", first.message, second.message);
            let gold = [&first.gold[..], &second.gold].concat();
            let pool = [random_pool(all, size - gold.len(), &gold, &message, 0), gold.clone()].concat();
            let outcome = library.search(&message, &pool);
            both.add(
                [first, second].iter().all(|part| outcome.injected().iter().any(|skill| part.gold.contains(skill))),
            );
            tally.add(&Request { message, gold, source: String::new() }, &outcome);
        }
        println!("| {size} | {both} | {} | {} |", tally.coverage, tally.precision);
    }
}

/// Remote skills have no body. Were that no handicap, half of the skills would take half of the first places.
pub fn without_bodies(data: &Data) {
    print_heading(&format!("Skills without a body | {} | First places that they take", Tally::HEADINGS));
    let pool: Vec<_> = (0..data.skills.len()).collect();
    // Each half takes its turn, so that it does not matter which half holds the gold.
    for (label, period) in [("Every other one", 2), ("All", 1)] {
        let (mut tally, mut first_places) = (Tally::default(), Rate::default());
        for turn in 0..period {
            let is_remote = |skill: usize| skill % period == turn;
            let library = Library::new(&data.skills, is_remote);
            for request in &data.requests {
                let outcome = library.search(&request.message, &pool);
                tally.add(request, &outcome);
                first_places.add(outcome.ranked.first().copied().is_some_and(is_remote));
            }
        }
        println!("| {label} | {tally} | {first_places} |");
    }
}

fn outcomes_by_source<'a>(data: &'a Data, library: &Library) -> BTreeMap<&'a str, Vec<(&'a Request, Outcome)>> {
    let pool: Vec<_> = (0..data.skills.len()).collect();
    let mut sources = BTreeMap::<&str, Vec<_>>::new();
    for request in &data.requests {
        sources.entry(&request.source).or_default().push((request, library.search(&request.message, &pool)));
    }
    sources
}

/// Up to `size` skills that are not in `left_out`, the same in every run.
fn random_pool(skills: usize, size: usize, left_out: &[usize], message: &str, draw: u64) -> Vec<usize> {
    let seed = xxh3_64_with_seed(message.as_bytes(), draw);
    let mut pool: Vec<_> = (0..skills).filter(|skill| !left_out.contains(skill)).collect();
    if size < pool.len() {
        pool.select_nth_unstable_by_key(size, |&skill| xxh3_64_with_seed(&(skill as u64).to_le_bytes(), seed));
        pool.truncate(size);
    }
    pool.sort_unstable();
    pool
}
