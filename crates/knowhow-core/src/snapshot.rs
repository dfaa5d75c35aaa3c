//! The snapshot: a cache of what a scan has learned, so that a new process need not read every skill again.
//!
//! It is a checksum followed by one encoded value. The checksum is mixed with a name for the build, so a snapshot that
//! is damaged and one from another build are both ignored.

use knowhow_base::path;
use knowhow_rank::Index;
use knowhow_sources::local::Scan;
use xxhash_rust::xxh3::xxh3_64;

const CHECKSUM_BYTES: usize = 8;

/// The name of the snapshot for a set of workspace folders.
pub fn file_name(folders: &[String]) -> String {
    let folders: Vec<String> = folders.iter().map(|folder| path::normalize(folder)).collect();
    format!("{:016x}", xxh3_64(folders.join("\0").as_bytes()))
}

pub fn write(scan: &Scan, index: &Index, build: &str) -> Vec<u8> {
    let mut bytes = postcard::to_io(&(scan, index), vec![0; CHECKSUM_BYTES]).expect("a Vec takes any write");
    let checksum = checksum(&bytes[CHECKSUM_BYTES..], build);
    bytes[..CHECKSUM_BYTES].copy_from_slice(&checksum);
    bytes
}

pub fn read(bytes: &[u8], build: &str) -> Option<(Scan, Index)> {
    let (stored_checksum, content) = bytes.split_first_chunk::<CHECKSUM_BYTES>()?;
    if *stored_checksum != checksum(content, build) {
        return None;
    }
    postcard::from_bytes(content).ok()
}

fn checksum(content: &[u8], build: &str) -> [u8; CHECKSUM_BYTES] {
    (xxh3_64(content) ^ xxh3_64(build.as_bytes())).to_le_bytes()
}
