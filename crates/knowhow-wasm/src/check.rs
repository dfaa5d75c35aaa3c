//! The binding of `knowhow_core::check`.
