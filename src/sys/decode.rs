//! Other people's bytes as text.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use std::borrow::Cow;
use std::fmt::Display;

/// Text, with `�` for any bytes that did not decode.
pub struct Decoded<'a> {
    pub text: Cow<'a, str>,
    pub undecodable: Option<Undecodable>,
}

/// Says that some of a file's bytes are not valid in the encoding that it was read in.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("some of its text is not valid {} and shows as �; save it as UTF-8", .0.name())]
pub struct Undecodable(pub &'static Encoding);

impl Undecodable {
    pub fn warning(self, file: impl Display) -> String {
        format!("{file}: {self}")
    }
}

/// Decodes UTF-8, or the encoding that a byte-order mark names.
pub fn decode_text(bytes: &[u8]) -> Decoded<'_> {
    let (text, encoding, failed) = UTF_8.decode(bytes);
    Decoded { text, undecodable: failed.then_some(Undecodable(encoding)) }
}

/// UTF-16, told by its byte-order mark or by the zero beside each ASCII character.
pub fn utf_16_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        [0xFF, 0xFE, ..] | [1..128, 0, 1..128, 0, ..] => Some(UTF_16LE),
        [0xFE, 0xFF, ..] | [0, 1..128, 0, 1..128, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// Decodes UTF-16, or UTF-8 in which any stray byte is Windows-1252. A byte-order mark is dropped.
pub fn decode(bytes: &[u8]) -> String {
    if let Some(encoding) = utf_16_encoding(bytes) {
        return encoding.decode(bytes).0.into_owned();
    }
    let mut text = String::with_capacity(bytes.len());
    push_utf_8_or_1252(&mut text, bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes));
    text
}

pub fn push_utf_8_or_1252(text: &mut String, bytes: &[u8]) {
    // Whole-slice validation is far quicker than `utf8_chunks`, and nearly always succeeds.
    if let Ok(valid) = str::from_utf8(bytes) {
        return text.push_str(valid);
    }
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decodes_what_windows_saves() {
        let utf_16 = b"\xFF\xFEC\0a\0f\0\xE9\0";
        for bytes in
            [&b"Caf\xC3\xA9"[..], b"\xEF\xBB\xBFCaf\xC3\xA9", b"Caf\xE9", utf_16, &utf_16[2..]]
        {
            assert_eq!(decode(bytes), "Café");
        }
    }
}
