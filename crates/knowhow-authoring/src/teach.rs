//! Teaches a skill the phrases that people type when they need it.
