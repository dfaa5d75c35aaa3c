//! The binding of `knowhow_core::remote`.
