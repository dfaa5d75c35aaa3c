//! Every decision that Knowhow makes. It does no I/O and has no clock.

pub mod rank;
