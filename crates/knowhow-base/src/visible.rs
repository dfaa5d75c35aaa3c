//! Spells out the characters that a screen would hide or obey, for text that a user reads in order to decide on it.

const EMOJI_STYLE: char = '\u{fe0f}';

/// `text` with each control, bidirectional or otherwise invisible character written as its code, such as `<U+202E>`.
///
/// Tabs and line ends (LF and CRLF) stay as they are, and so does the one selector that makes a symbol an emoji.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    let mut follows_symbol = false;
    for (offset, c) in text.char_indices() {
        let is_layout = c == '\t' || c == '\n' || text[offset..].starts_with("\r\n");
        let styles_emoji = c == EMOJI_STYLE && follows_symbol;
        if is_invisible(c) && !is_layout && !styles_emoji {
            shown.push_str(&code(c));
        } else {
            shown.push(c);
        }
        follows_symbol = !c.is_ascii() && !c.is_alphanumeric() && !c.is_whitespace() && !is_invisible(c);
    }
    shown
}

/// Like [`visible`], for a name, path or command that must stay on one line: tabs and line ends are spelled out too.
pub fn visible_line(text: &str) -> String {
    ['\t', '\r', '\n'].into_iter().fold(visible(text), |line, c| line.replace(c, &code(c)))
}

fn code(c: char) -> String {
    format!("<U+{:04X}>", u32::from(c))
}

/// Control characters, Unicode's `Default_Ignorable_Code_Point`, and a few more that draw nothing.
fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c,
            '\u{ad}' // soft hyphen
            | '\u{34f}' // combining grapheme joiner
            | '\u{61c}' // Arabic letter mark
            | '\u{115f}' | '\u{1160}' | '\u{3164}' | '\u{ffa0}' // Hangul fillers
            | '\u{17b4}' | '\u{17b5}' // Khmer inherent vowels
            | '\u{180b}'..='\u{180f}' // Mongolian selectors
            | '\u{200b}'..='\u{200f}' // zero-width characters and direction marks
            | '\u{2028}'..='\u{202e}' // line and paragraph separators, direction overrides
            | '\u{2060}'..='\u{206f}' // invisible operators, direction isolates
            | '\u{2800}' // blank Braille pattern
            | '\u{fe00}'..='\u{fe0f}' // variation selectors
            | '\u{feff}' // zero-width no-break space
            | '\u{fff0}'..='\u{fffc}' // annotation marks
            | '\u{13430}'..='\u{1343f}' // hieroglyph format controls
            | '\u{1bca0}'..='\u{1bca3}' // shorthand format controls
            | '\u{1d173}'..='\u{1d17a}' // musical format controls
            | '\u{e0000}'..='\u{e0fff}' // tags and more variation selectors
        )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_characters_are_spelled_out() {
        assert_eq!(visible("a\u{1b}[8mb\r\u{9b}2K\u{8}"), "a<U+001B>[8mb<U+000D><U+009B>2K<U+0008>");
        assert_eq!(visible("\u{202e}a\u{2066}\u{200b}\u{e0041}"), "<U+202E>a<U+2066><U+200B><U+E0041>");
    }

    #[test]
    fn ordinary_text_is_unchanged() {
        let text = "Tidy\tup.\r\nÉtape 2: 整理 שלום ⚠\u{fe0f}\n";
        assert_eq!(visible(text), text);
    }

    #[test]
    fn only_one_selector_may_follow_a_symbol() {
        assert_eq!(visible("⚠\u{fe0f}\u{fe0f} a\u{fe0f}"), "⚠\u{fe0f}<U+FE0F> a<U+FE0F>");
    }

    #[test]
    fn a_line_stays_one_line() {
        assert_eq!(visible_line("a\tb\r\nc\u{2028}"), "a<U+0009>b<U+000D><U+000A>c<U+2028>");
    }
}
