//! The binding of `knowhow_core::hook`.
