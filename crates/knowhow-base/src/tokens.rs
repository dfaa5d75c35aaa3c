//! A token estimate that needs no vocabulary. docs/selection.md compares it with a real tokenizer.

/// No text is estimated at fewer tokens than its bytes over this.
pub const MAX_BYTES_PER_TOKEN: usize = 4;

/// The estimates of a text's parts add up to at least that of the whole, so a budget can be spent piece by piece.
pub fn estimate(text: &str) -> usize {
    let sixteenths: usize = text.bytes().map(sixteenths_of_a_token).sum();
    sixteenths.div_ceil(16).max(text.len().div_ceil(MAX_BYTES_PER_TOKEN))
}

/// Code, tables, numbers and CJK text take far more tokens per byte than English prose.
fn sixteenths_of_a_token(byte: u8) -> usize {
    match byte {
        b'a'..=b'z' | b' ' => 3,
        b'0'..=b'9' | b'\n' => 12,
        0x80.. => 6,
        _ => 8,
    }
}
