//! The limits of the Agent Skills specification.

pub const MAX_NAME_CHARS: usize = 64;
pub const MAX_DESCRIPTION_CHARS: usize = 1024;
pub const MAX_COMPATIBILITY_CHARS: usize = 500;

pub const MAX_FILES: usize = 512;
pub const MAX_FILE_BYTES: usize = 16 * 1024 * 1024;

pub fn is_skill_file(name: &str) -> bool {
    name.eq_ignore_ascii_case("skill.md")
}
