//! Splits a text among several entries, for an agent whose cap is on each entry and not on the message.

/// A part ends at a line's end if there is one this near to the cap.
const MAX_UNUSED_CHARS: usize = 400;
const MAX_HEADING_CHARS: usize = 100;

/// The most text that `entries` can carry between them, in UTF-16 units.
pub fn capacity(max_chars: usize, entries: usize) -> usize {
    if entries > 1 { entries * (max_chars - MAX_HEADING_CHARS - MAX_UNUSED_CHARS) } else { max_chars }
}

/// The parts of a text that is within the `capacity`. They may arrive in any order, so each says which it is.
pub fn split(text: &str, max_chars: usize, entries: usize) -> Vec<String> {
    if text.encode_utf16().count() <= max_chars {
        return vec![text.to_owned()];
    }
    let room = max_chars - MAX_HEADING_CHARS;
    let mut parts = cut(text, room, true);
    if parts.len() > entries {
        parts = cut(text, room, false);
    }
    let count = parts.len();
    let labelled = |(position, part): (usize, &str)| {
        format!(
            "[Skills, part {} of {count}. The parts are one text, in the order of their numbers.]\n{part}",
            position + 1
        )
    };
    parts.into_iter().enumerate().map(labelled).collect()
}

/// `between_skills` keeps a skill in one part if it fits in one, which may take more parts.
fn cut(mut text: &str, room: usize, between_skills: bool) -> Vec<&str> {
    let mut parts = Vec::new();
    while let Some(limit) = offset_after(text, room) {
        let head = &text[..limit];
        let skill_start = head.rfind("\n<skill-").map(|at| at + 1).filter(|_| between_skills);
        let skill_start = skill_start.filter(|&start| {
            let rest = &text[start..];
            rest[..offset_after(rest, room).unwrap_or(rest.len())].contains("\n</skill-")
        });
        let near_end = |mark| head.rfind(mark).map(|at| at + 1).filter(|at| limit - at < MAX_UNUSED_CHARS);
        let end = skill_start.or_else(|| near_end('\n')).or_else(|| near_end(' ')).unwrap_or(limit);
        parts.push(&text[..end]);
        text = &text[end..];
    }
    parts.push(text);
    parts
}

/// The offset in bytes of the first character that does not fit in `units` of UTF-16. `None` if all do.
fn offset_after(text: &str, units: usize) -> Option<usize> {
    let mut used = 0;
    for (offset, c) in text.char_indices() {
        used += c.len_utf16();
        if used > units {
            return Some(offset);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bodies(parts: &[String]) -> Vec<&str> {
        parts.iter().filter_map(|part| Some(part.split_once('\n')?.1)).collect()
    }

    #[test]
    fn a_text_at_the_capacity_fits_whatever_its_lines() {
        for unit in ["x", "🙂", "a line\n", "简体 ", &format!("{}\n", "y".repeat(399)), "\n<skill-1>\n</skill-1>"] {
            let text = unit.repeat(capacity(10_000, 7) / unit.encode_utf16().count());
            let parts = split(&text, 10_000, 7);
            assert!(parts.len() <= 7 && parts.iter().all(|part| part.encode_utf16().count() <= 10_000), "{unit}");
            assert_eq!(bodies(&parts).concat(), text);
        }
    }

    #[test]
    fn a_skill_that_fits_in_one_part_stays_whole() {
        let skill = format!("<skill-1>\n{}</skill-1>\n\n", "a line\n".repeat(900));
        assert_eq!(bodies(&split(&skill.repeat(3), 10_000, 7)), [skill.as_str(); 3]);
    }
}
