//! The calls behind the usage record and its reports.
