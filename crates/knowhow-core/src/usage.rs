//! The record of how often each skill is used. It holds no word of any message.
