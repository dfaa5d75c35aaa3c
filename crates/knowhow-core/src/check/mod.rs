//! Findings about skills and configuration, with their fixes.
