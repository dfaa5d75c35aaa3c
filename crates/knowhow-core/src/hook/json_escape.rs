//! JSON for readers that cannot take every character that JSON allows in a string.

/// The same JSON, with each character that is not `safe` as a `\u` escape. All of JSON's own marks must be safe.
pub fn escape_beyond(json: &str, safe: impl Fn(char) -> bool) -> String {
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        match safe(c) {
            true => escaped.push(c),
            false => escaped.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}"))),
        }
    }
    escaped
}
