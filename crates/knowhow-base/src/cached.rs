//! The encoding of a value for a cache file: a checksum, and then the value in postcard's format.
//!
//! The checksum is mixed with a name for the value's layout, so a file that is damaged and one with another layout are
//! both ignored.

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

const CHECKSUM_BYTES: usize = 8;

pub fn encode(value: &impl Serialize, layout: &str) -> Vec<u8> {
    let mut bytes = postcard::to_io(value, vec![0; CHECKSUM_BYTES]).expect("a Vec takes any write");
    let checksum = checksum(&bytes[CHECKSUM_BYTES..], layout);
    bytes[..CHECKSUM_BYTES].copy_from_slice(&checksum);
    bytes
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8], layout: &str) -> Option<T> {
    let (stored_checksum, content) = bytes.split_first_chunk::<CHECKSUM_BYTES>()?;
    if *stored_checksum != checksum(content, layout) {
        return None;
    }
    postcard::from_bytes(content).ok()
}

fn checksum(content: &[u8], layout: &str) -> [u8; CHECKSUM_BYTES] {
    (xxh3_64(content) ^ xxh3_64(layout.as_bytes())).to_le_bytes()
}
