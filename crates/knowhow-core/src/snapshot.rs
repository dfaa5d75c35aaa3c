//! What a scan has learned, as bytes, so that a new process need not read every skill again.
//!
//! The layout is a checksum, the scan, and the index. The checksum is mixed with a name for the build, so a snapshot
//! that is damaged and one from another build are both just ignored.

use xxhash_rust::xxh3::xxh3_64;

use crate::path;
use crate::rank::Index;
use crate::scan::Scan;
use crate::workspace::Workspace;

const CHECKSUM_BYTES: usize = 8;

/// One for each set of workspace folders.
pub fn file_name(workspace: &Workspace) -> String {
    let folders: Vec<String> = workspace.folders.iter().map(|folder| path::normalize(folder)).collect();
    format!("{:016x}", xxh3_64(folders.join("\0").as_bytes()))
}

pub fn write(scan: &Scan, index: &Index, build: &str) -> Option<Vec<u8>> {
    let mut bytes = postcard::to_extend(scan, vec![0; CHECKSUM_BYTES]).ok()?;
    index.write(&mut bytes);
    let (checksum, content) = bytes.split_first_chunk_mut::<CHECKSUM_BYTES>()?;
    *checksum = checksum_of(content, build);
    Some(bytes)
}

pub fn read(bytes: Vec<u8>, build: &str) -> Option<(Scan, Index)> {
    let (checksum, content) = bytes.split_first_chunk::<CHECKSUM_BYTES>()?;
    if *checksum != checksum_of(content, build) {
        return None;
    }
    let (mut scan, rest) = postcard::take_from_bytes::<Scan>(content).ok().filter(|(scan, _)| scan.is_consistent())?;
    scan.parse_configs();
    let index_start = bytes.len() - rest.len();
    Some((scan, Index::from_bytes(bytes, index_start)?))
}

fn checksum_of(content: &[u8], build: &str) -> [u8; CHECKSUM_BYTES] {
    // Not XXH64, whose rotations V8's baseline compiler turns into function calls.
    (xxh3_64(content) ^ xxh3_64(build.as_bytes())).to_le_bytes()
}
