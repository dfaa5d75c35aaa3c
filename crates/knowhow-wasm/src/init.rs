//! The calls behind `knowhow init`.
