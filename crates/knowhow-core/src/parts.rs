//! A file of parts, each with a checksum of its own, so that one can be read without the others.
//!
//! What a new process pays for is fresh memory, far more than reading. A part that is read, used and dropped leaves
//! its memory to the next.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// The file, which the host keeps open.
pub trait Source {
    /// Fewer bytes, or wrong ones, if it cannot be read.
    fn read(&self, start: usize, length: usize) -> Vec<u8>;
    /// A part is not what was written. No result may be used from here on: the host starts again without this file.
    fn report_damage(&self);
}

/// Where a part lies.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Extent {
    start: usize,
    length: usize,
    checksum: u64,
}

impl Extent {
    /// Of all that `file` holds from `start` on.
    pub fn of_tail(file: &[u8], start: usize) -> Self {
        Self { start, length: file.len() - start, checksum: checksum(&file[start..]) }
    }
}

pub enum Part {
    Held(Vec<u8>),
    Stored { source: Rc<dyn Source>, extent: Extent, was_read: Cell<bool>, kept: OnceCell<Vec<u8>> },
}

/// When parts are read.
#[derive(Clone, Copy)]
pub enum Reading {
    /// After which the file can be closed.
    AtOnce,
    OnDemand,
}

impl Part {
    pub fn open(source: &Rc<dyn Source>, extent: Extent, reading: Reading) -> Self {
        match reading {
            Reading::AtOnce => Self::Held(read(&**source, extent)),
            Reading::OnDemand => {
                Self::Stored { source: source.clone(), extent, was_read: Cell::new(false), kept: OnceCell::new() }
            }
        }
    }

    pub fn length(&self) -> usize {
        match self {
            Self::Held(bytes) => bytes.len(),
            Self::Stored { extent, .. } => extent.length,
        }
    }

    /// For one use. A part that is wanted twice is likely to be wanted often, so then it is kept.
    pub fn bytes(&self) -> Cow<'_, [u8]> {
        match self {
            Self::Stored { source, extent, was_read, .. } if !was_read.replace(true) => read(&**source, *extent).into(),
            _ => self.kept().into(),
        }
    }

    pub fn kept(&self) -> &[u8] {
        match self {
            Self::Held(bytes) => bytes,
            Self::Stored { source, extent, kept, .. } => kept.get_or_init(|| read(&**source, *extent)),
        }
    }

    /// Copies it to the end of a new file.
    pub fn append_to(&self, file: &mut Vec<u8>) -> Extent {
        let start = file.len();
        match self {
            Self::Held(bytes) => {
                file.extend_from_slice(bytes);
                Extent::of_tail(file, start)
            }
            Self::Stored { source, extent, .. } => {
                file.append(&mut read(&**source, *extent));
                Extent { start, ..*extent }
            }
        }
    }
}

pub fn checksum(bytes: &[u8]) -> u64 {
    // Not XXH64, whose rotations V8's baseline compiler turns into function calls.
    xxh3_64(bytes)
}

fn read(source: &dyn Source, extent: Extent) -> Vec<u8> {
    let bytes = source.read(extent.start, extent.length);
    if checksum(&bytes) != extent.checksum {
        source.report_damage();
    }
    bytes
}
