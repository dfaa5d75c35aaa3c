//! What a scan has learned, as bytes, so that a new process need not read every skill again.
//!
//! It starts with a label: the place and checksum of the head, which holds the watch and the place of the table. The
//! table holds the library, and the places of the scan, the skills' details and each segment of the index. The label's
//! checksum is mixed with a name for the build, so a damaged head and another build's snapshot are both just ignored.

use std::cell::LazyCell;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::files::FileSystem;
use crate::library::{Library, Stored};
use crate::parts::{self, Extent, Part, Reading, Source};
use crate::path;
use crate::rank::{Index, StoredIndex};
use crate::scan::{Look, Scan, Watch};

const LABEL_BYTES: usize = 16;

/// A message that finds nothing changed needs only the watch and the library, so the scan is decoded on first use.
pub type LazyScan = LazyCell<Scan, Box<dyn FnOnce() -> Scan>>;

/// One for each set of workspace folders.
pub fn file_name<'a>(folders: impl Iterator<Item = &'a str>) -> String {
    let folders: Vec<String> = folders.map(path::normalize).collect();
    format!("{:016x}", xxh3_64(folders.join("\0").as_bytes()))
}

/// `library` holds no servers' skills or problems.
pub fn write(watch: &Watch, library: &Library, scan: &Scan, index: &Index, build: &str) -> Option<Vec<u8>> {
    // One buffer for all, since WASM memory never shrinks. `to_extend` would copy text a byte at a time.
    let mut file = postcard::to_io(scan, vec![0; LABEL_BYTES]).ok()?;
    let (stored_scan, scan_end) = (Extent::of_tail(&file, LABEL_BYTES), file.len());
    // The details are an excerpt of the scan, and so are the table and the head. With this, the buffer need not double.
    file.reserve_exact(index.stored_bytes() + 2 * scan_end);
    let library = Stored::new(library, &scan.walked.roots, &mut file)?;
    let details = Extent::of_tail(&file, scan_end);
    let index = index.store(&mut file);
    let table_start = file.len();
    let file = postcard::to_io(&Table { library, details, scan: stored_scan, index }, file).ok()?;
    let (table, head_start) = (Extent::of_tail(&file, table_start), file.len());
    let mut file = postcard::to_io(&(watch, table), file).ok()?;
    let label = Label::of(&file, head_start, build)?;
    postcard::to_slice(&label, &mut file[..LABEL_BYTES]).ok()?;
    Some(file)
}

/// A snapshot of which only the watch has been read, with a look at that.
pub struct Glanced {
    pub watch: Watch,
    pub look: Look,
    source: Rc<dyn Source>,
    reading: Reading,
    table: Extent,
}

/// Runs as little code as it can before the stats, so that V8 compiles the rest on another thread during them.
pub async fn glance(
    fs: &impl FileSystem,
    source: Rc<dyn Source>,
    build: &str,
    reading: Reading,
    with_packages: bool,
) -> Option<Glanced> {
    let (watch, table) = read_head(&*source, build)?;
    let look = watch.look(fs, with_packages).await;
    Some(Glanced { watch, look, source, reading, table })
}

impl Glanced {
    pub fn read_rest(&self) -> Option<(Library, LazyScan, Index)> {
        let open = |extent| Part::open(&self.source, extent, self.reading);
        let table: Table = postcard::from_bytes(&open(self.table).bytes()).ok()?;
        let library = table.library.into_library(&Rc::new(open(table.details)))?;
        let (scan, index) = (open(table.scan), Index::restore(table.index, open)?);
        Some((library, LazyScan::new(Box::new(move || read_scan(&scan))), index))
    }
}

#[derive(Serialize, Deserialize)]
struct Table {
    library: Stored,
    details: Extent,
    scan: Extent,
    index: StoredIndex,
}

#[derive(Serialize, Deserialize)]
struct Label {
    #[serde(with = "postcard::fixint::le")]
    checksum: u64,
    #[serde(with = "postcard::fixint::le")]
    head_start: u32,
    #[serde(with = "postcard::fixint::le")]
    head_bytes: u32,
}

impl Label {
    fn of(file: &[u8], head_start: usize, build: &str) -> Option<Self> {
        let head = &file[head_start..];
        let (head_start, head_bytes) = (head_start.try_into().ok()?, head.len().try_into().ok()?);
        Some(Self { checksum: checksum_of(head, build), head_start, head_bytes })
    }
}

fn read_head(source: &dyn Source, build: &str) -> Option<(Watch, Extent)> {
    let label: Label = postcard::from_bytes(&source.read(0, LABEL_BYTES)).ok()?;
    let head = source.read(label.head_start as usize, label.head_bytes as usize);
    (label.checksum == checksum_of(&head, build)).then(|| postcard::from_bytes(&head).ok())?
}

/// An empty scan knows no workspace, so its next update starts afresh.
fn read_scan(part: &Part) -> Scan {
    let mut scan = postcard::from_bytes(&part.bytes()).ok().filter(Scan::is_consistent).unwrap_or_default();
    scan.parse_configs();
    scan
}

fn checksum_of(head: &[u8], build: &str) -> u64 {
    parts::checksum(head) ^ parts::checksum(build.as_bytes())
}
