//! The snapshot: a cache of what a scan has learned, so that a new process need not read every skill again.
//!
//! It is one value, which only the build that wrote it reads.

use knowhow_base::{cached, path};
use knowhow_rank::Index;
use knowhow_sources::local::Scan;
use xxhash_rust::xxh3::xxh3_64;

/// The name of the snapshot for a set of workspace folders.
pub fn file_name(folders: &[String]) -> String {
    let folders: Vec<String> = folders.iter().map(|folder| path::normalize(folder)).collect();
    format!("{:016x}", xxh3_64(folders.join("\0").as_bytes()))
}

pub fn write(scan: &Scan, index: &Index, build: &str) -> Vec<u8> {
    cached::encode(&(scan, index), build)
}

pub fn read(bytes: &[u8], build: &str) -> Option<(Scan, Index)> {
    cached::decode(bytes, build)
}
