//! The binding of `knowhow_core::serve`.
