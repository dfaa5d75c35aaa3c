//! Deciding what a message gets, writing that text, and explaining it.
//!
//! [`library`] names the skills that were found, [`select`] chooses among them for a [`message`], and [`prompt`] writes
//! the text. [`engine::Engine`] holds them together, and is the way in for every front end.

pub mod catalog;
pub mod engine;
pub mod explain;
pub mod frame;
pub mod library;
pub mod load;
pub mod message;
pub mod prompt;
pub mod select;
pub mod snapshot;
