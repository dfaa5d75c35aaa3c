//! What a scan has learned, as bytes, so that a new process need not read every skill again.
//!
//! The layout is a checksum, the scan after its length, the watch, the library and the index. The checksum is mixed
//! with a name for the build, so a snapshot that is damaged and one from another build are both just ignored.

use std::cell::LazyCell;
use std::ops::Range;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use crate::library::{Library, Stored};
use crate::path;
use crate::rank::Index;
use crate::scan::{Scan, Watch};
use crate::workspace::Workspace;

const CHECKSUM_BYTES: usize = 8;
const SCAN_START: usize = CHECKSUM_BYTES + size_of::<u32>();

/// A message that finds nothing changed needs only the watch and the library, so the scan is decoded on first use.
pub type LazyScan = LazyCell<Scan, Box<dyn FnOnce() -> Scan>>;

/// One for each set of workspace folders.
pub fn file_name(workspace: &Workspace) -> String {
    let folders: Vec<String> = workspace.folders.iter().map(|folder| path::normalize(folder)).collect();
    format!("{:016x}", xxh3_64(folders.join("\0").as_bytes()))
}

/// `library` holds no servers' skills or problems.
pub fn write(watch: &Watch, library: &Library, scan: &Scan, index: &Index, build: &str) -> Option<Vec<u8>> {
    // One buffer for all, since WASM memory never shrinks. `to_extend` would copy text a byte at a time.
    let mut bytes = postcard::to_io(scan, vec![0; SCAN_START]).ok()?;
    let scan_bytes = u32::try_from(bytes.len() - SCAN_START).ok()?;
    bytes[CHECKSUM_BYTES..SCAN_START].copy_from_slice(&scan_bytes.to_le_bytes());
    let mut bytes = postcard::to_io(&(watch, Stored::new(library, &scan.walked.roots)), bytes).ok()?;
    index.write(&mut bytes);
    let (checksum, content) = bytes.split_first_chunk_mut::<CHECKSUM_BYTES>()?;
    *checksum = checksum_of(content, build);
    Some(bytes)
}

pub fn read(bytes: Vec<u8>, build: &str) -> Option<(Watch, Library, LazyScan, Index)> {
    let (checksum, content) = bytes.split_first_chunk::<CHECKSUM_BYTES>()?;
    if *checksum != checksum_of(content, build) {
        return None;
    }
    let (length, rest) = content.split_first_chunk()?;
    let (scan, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    let ((watch, library), rest) = postcard::take_from_bytes::<(Watch, Stored)>(rest).ok()?;
    let (scan, index_start) = (SCAN_START..SCAN_START + scan.len(), bytes.len() - rest.len());
    let bytes = Arc::new(bytes);
    let index = Index::from_bytes(&bytes, index_start)?;
    Some((watch, library.into_library()?, LazyScan::new(Box::new(move || read_scan(&bytes, scan))), index))
}

/// An empty scan knows no workspace, so its next update starts afresh.
fn read_scan(bytes: &[u8], range: Range<usize>) -> Scan {
    let mut scan = postcard::from_bytes(&bytes[range]).ok().filter(Scan::is_consistent).unwrap_or_default();
    scan.parse_configs();
    scan
}

fn checksum_of(content: &[u8], build: &str) -> [u8; CHECKSUM_BYTES] {
    // Not XXH64, whose rotations V8's baseline compiler turns into function calls.
    (xxh3_64(content) ^ xxh3_64(build.as_bytes())).to_le_bytes()
}
