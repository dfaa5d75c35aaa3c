//! Turning bytes into text, and back.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use crate::lines::line_number;
use crate::problem::{Code, FileProblem};

/// UTF-8, or what a byte-order mark says.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, FileProblem> {
    let (text, _, had_errors) = encoding_rs::UTF_8.decode(bytes);
    if had_errors || text.contains('\0') {
        let line = line_number(&text, text.find(['\0', char::REPLACEMENT_CHARACTER]).unwrap_or(0));
        return Err(FileProblem::new(Code::NotText, "It is not UTF-8 text. Save it as UTF-8.").on_line(line));
    }
    Ok(text)
}

/// Like `decode`, with a replacement character for each bad byte. Only for text that is searched and never sent.
pub fn decode_lossy(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The reverse of `decode`, in the encoding of `original` and with its byte-order mark.
pub fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    let (encoding, mark) = Encoding::for_bom(original).unwrap_or((encoding_rs::UTF_8, 0));
    let mut bytes = original[..mark].to_vec();
    // encoding_rs follows the web standard, which never writes UTF-16.
    match encoding {
        _ if encoding == UTF_16LE => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
        _ if encoding == UTF_16BE => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
        _ => bytes.extend(text.as_bytes()),
    }
    bytes
}
