//! Decides what a message gets, writes that text, and explains it.
//!
//! [`engine::Engine`] is the way in for every front end. It keeps the [`library`] up to date, and gives each
//! [`message`] one [`answer`], from which the [`prompt`], the [`explain`]ation and the [`history`] are all made.

pub mod answer;
pub mod catalog;
pub mod delivery;
pub mod engine;
pub mod explain;
pub mod frame;
pub mod history;
pub mod library;
pub mod load;
pub mod message;
pub mod prompt;
mod select;
pub mod snapshot;
pub mod usage;
