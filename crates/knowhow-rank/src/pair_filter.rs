//! A Bloom filter of the pairs in one document, read in place from a segment's bytes.
//!
//! A pair takes little over a byte here, against about ten in a dictionary. The filter is asked only when a field holds both
//! terms, so its few false positives go to documents that nearly deserve them.

use xxhash_rust::xxh3::xxh3_64;

use super::terms::Pair;

/// All the bits of a key lie in one block, so a look-up is a single read.
type Block = [u8; 8];

const KEYS_PER_BLOCK: usize = 6;
/// A false positive weighs most in a short document, where room to avoid it costs least.
const SPARE_BLOCKS: usize = 4;

pub fn key(field: usize, pair: Pair) -> u64 {
    let [first, second] = pair.terms();
    xxh3_64([first.0, second.0, field as u32].map(u32::to_le_bytes).as_flattened())
}

pub fn build(keys: impl ExactSizeIterator<Item = u64>) -> Vec<u8> {
    let mut blocks = vec![0; keys.len() / KEYS_PER_BLOCK + SPARE_BLOCKS];
    for key in keys {
        let index = block_index(key, blocks.len());
        blocks[index] |= bits(key);
    }
    blocks.into_iter().flat_map(u64::to_le_bytes).collect()
}

pub fn contains(filter: &[u8], key: u64) -> bool {
    let blocks: &[Block] = filter.as_chunks().0;
    blocks.get(block_index(key, blocks.len())).is_some_and(|&block| u64::from_le_bytes(block) & bits(key) == bits(key))
}

fn block_index(key: u64, blocks: usize) -> usize {
    (((key >> 32) * blocks as u64) >> 32) as usize
}

fn bits(key: u64) -> u64 {
    1 << (key & 63) | 1 << (key >> 6 & 63) | 1 << (key >> 12 & 63) | 1 << (key >> 18 & 63)
}
