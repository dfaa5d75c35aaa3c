//! Results depend on the pool's texts alone: not on edits, merges, other documents or snapshots.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index as Choice;
use proptest::test_runner::RngSeed;

use super::{Library, Skill, insert};
use crate::Index;

type Text = (String, String, Option<String>);

#[derive(Clone, Debug)]
enum Step {
    Insert(Text),
    /// Removes up to so many documents that stand together.
    Remove(Choice, usize),
    Reload,
}

/// From a small vocabulary, so that documents share words and pairs.
fn words(most: usize) -> impl Strategy<Value = String> {
    let word = |number: u8| match number % 8 {
        0 => format!("get{number}Zebra"),
        1 => "数据库".to_owned(),
        _ => format!("w{number}"),
    };
    vec(0..60u8, 0..=most).prop_map(move |numbers| numbers.into_iter().map(word).collect::<Vec<_>>().join(" "))
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        100 => (words(2), words(6), proptest::option::of(words(20))).prop_map(Step::Insert),
        20 => any::<Choice>().prop_map(|at| Step::Remove(at, 1)),
        1 => (any::<Choice>(), 1..80usize).prop_map(|(at, count)| Step::Remove(at, count)),
        2 => Just(Step::Reload),
    ]
}

fn skill((name, description, body): &Text) -> Skill<'_> {
    (name, description, body.as_deref())
}

fn stored_size(index: &Index) -> usize {
    postcard::to_allocvec(index).unwrap().len()
}

fn reload(index: &Index) -> Index {
    postcard::from_bytes(&postcard::to_allocvec(index).unwrap()).unwrap()
}

fn numbered(count: usize) -> Library {
    let texts: Vec<Text> = (0..count).map(|at| (format!("n{at}"), format!("shared word d{at}"), None)).collect();
    Library::of(&texts.iter().map(skill).collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_history_ranks_as_a_fresh_index(steps in vec(step(), 0..900), messages in vec(words(8), 4), stride in 1..4usize) {
        let mut index = Index::default();
        let mut live = Vec::new();
        for step in &steps {
            match step {
                Step::Insert(text) => live.push((insert(&mut index, skill(text)), skill(text))),
                Step::Remove(at, count) => {
                    let start = at.index(live.len() + 1);
                    let end = live.len().min(start + count);
                    live.drain(start..end).for_each(|(candidate, _)| index.remove(candidate.document));
                }
                Step::Reload => index = reload(&index),
            }
        }
        let (pool, skills): (Vec<_>, Vec<_>) = live.into_iter().rev().step_by(stride).unzip();
        let fresh = Library::of(&skills);
        for message in &messages {
            prop_assert_eq!(index.search(message, &pool), fresh.search(message));
            prop_assert_eq!(reload(&index).search(message, &pool), fresh.search(message));
        }
    }

    #[test]
    fn any_text_gives_positive_scores(texts in vec("(\\PC|[ _A-Z#+./\u{301}的数ゞ\n]){0,60}", 40)) {
        for text in &texts {
            let library = Library::of(&[(text, text, Some(text))]);
            let matches = library.search(text).matches;
            prop_assert!(matches.iter().all(|found| found.score > 0.0 && found.score.is_finite()));
            prop_assert_eq!(matches.is_empty(), library.matched_words(text, 0).is_empty());
        }
    }
}

#[test]
fn a_removed_document_matches_nothing() {
    let mut library = numbered(20);
    library.index.remove(library.pool[3].document);
    library.index.remove(library.pool[3].document);
    assert_eq!(library.ranked("d3 d4"), ["n4"]);
}

#[test]
fn removals_give_their_room_back() {
    let mut library = numbered(600);
    let full_size = stored_size(&library.index);
    for round in 0..3_000 {
        let candidate = &mut library.pool[round * 7 % 600];
        library.index.remove(candidate.document);
        *candidate = insert(&mut library.index, ("n", &format!("shared word d{round}"), None));
    }
    assert!(stored_size(&library.index) < 2 * full_size);
    library.pool.iter().for_each(|candidate| library.index.remove(candidate.document));
    assert!(stored_size(&library.index) < 16);
}
