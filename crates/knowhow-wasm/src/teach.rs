//! The calls behind `knowhow teach` and Suggest Triggers.
