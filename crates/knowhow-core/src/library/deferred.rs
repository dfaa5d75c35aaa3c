//! Details of a skill that a new process decodes from the snapshot only if it looks at them.

use std::cell::OnceCell;
use std::ops::{Deref, Range};
use std::rc::Rc;

use serde::de::DeserializeOwned;

use crate::parts::Part;
use crate::rarely::seldom;

pub enum Deferred<T> {
    Ready(Rc<T>),
    Encoded { part: Rc<Part>, range: Range<usize>, decoded: OnceCell<Box<T>> },
}

impl<T> Deferred<T> {
    pub fn encoded(part: &Rc<Part>, range: Range<usize>) -> Self {
        Self::Encoded { part: part.clone(), range, decoded: OnceCell::new() }
    }
}

impl<T: DeserializeOwned + Default> Deref for Deferred<T> {
    type Target = T;

    fn deref(&self) -> &T {
        match self {
            Self::Ready(value) => value,
            // The bytes have passed a checksum, so only forged ones give the default.
            Self::Encoded { part, range, decoded } => decoded.get_or_init(|| {
                seldom(|| postcard::from_bytes(part.kept().get(range.clone()).unwrap_or_default()).unwrap_or_default())
            }),
        }
    }
}
