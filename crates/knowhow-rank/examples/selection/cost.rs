//! The table on time and size, in native code.

use std::hint::black_box;
use std::time::Instant;

use knowhow_rank::{Candidate, Index};

use crate::data::Data;
use crate::print_heading;

/// The largest library repeats the skills.
const SIZES: [usize; 3] = [50, 1_500, 15_000];

pub fn by_size(data: &Data) {
    print_heading("Skills | First index, ms | Longest insert, ms | Snapshot, MB | Search, ms | Edit, ms");
    for size in SIZES {
        let documents = || data.skills.iter().cycle().take(size).map(|skill| skill.document());
        let mut index = Index::default();
        let (mut pool, inserts): (Vec<_>, Vec<_>) =
            documents().map(|document| timed(|| Candidate::new(index.insert(document)))).unzip();
        let (build, longest) = (inserts.iter().sum::<f64>(), inserts.iter().copied().fold(0.0, f64::max));

        let megabytes = postcard::to_allocvec(&index).expect("an index can be encoded").len() as f64 / 1e6;

        let search = median(data.requests.iter().map(|request| timed(|| index.search(&request.message, &pool)).1));
        let edit = median(pool.iter_mut().zip(documents()).take(500).map(|(candidate, document)| {
            let replace = || {
                index.remove(candidate.document);
                candidate.document = index.insert(document);
            };
            timed(replace).1
        }));
        println!("| {size} | {build:.0} | {longest:.1} | {megabytes:.2} | {search:.2} | {edit:.2} |");
    }
}

/// The result, and the milliseconds that it took.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (black_box(work()), start.elapsed().as_secs_f64() * 1e3)
}

fn median(times: impl Iterator<Item = f64>) -> f64 {
    let mut times: Vec<_> = times.collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
