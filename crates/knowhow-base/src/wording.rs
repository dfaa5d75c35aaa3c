//! Short forms of text and numbers, for messages and prompts.

/// The text on one line, without control characters, cut with an ellipsis after `max_chars`.
pub fn one_line(text: &str, max_chars: usize) -> String {
    let mut line = String::with_capacity(text.len().min(max_chars));
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    for (count, c) in words.flat_map(|word| std::iter::once(' ').chain(word.chars())).skip(1).enumerate() {
        if count == max_chars {
            line.truncate(line.trim_end().len());
            line.push('…');
            break;
        }
        line.push(c);
    }
    line
}

/// Chinese, Japanese and Korean letters and marks, which may touch a Latin word with no space between.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{2e80}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{ff00}'..='\u{ffef}')
}

/// `16000` as `16,000`.
pub fn thousands(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// `1 skill`, `1,500 skills`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(count), if count == 1 { "" } else { "s" })
}

/// Text from a skill that stands outside a body: on one line, and unable to open a tag.
pub fn escape_tags(text: &str, max_chars: usize) -> String {
    one_line(text, max_chars).replace('<', "&lt;").replace('>', "&gt;")
}
