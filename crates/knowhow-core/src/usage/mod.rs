//! The usage record: how often each skill was sent, offered and loaded. It holds no word of any message.
//!
//! Each message or load gives one [`UsageEvent`], which the host appends to a log as a line of JSON. An old log is folded
//! into totals by day, and a [`UsageReport`] is made from both.

mod event;
mod report;
mod status;
mod totals;

pub use self::event::{Recording, UsageCounts, UsageEvent, of_delivery, of_load, of_message, of_tool_call};
pub use self::report::{DayUsage, ReportRequest, SkillUsage, UsageReport};
pub use self::status::LibraryStatus;
pub use self::totals::fold;
