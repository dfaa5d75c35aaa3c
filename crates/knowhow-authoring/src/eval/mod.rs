//! Selection tests: does each sample message get the skills that it should? docs/testing.md has the format.

mod run;
mod test_file;

pub use self::run::{EvalOptions, Evaluation, TestResult, evaluate};
pub use self::test_file::TestFileError;
