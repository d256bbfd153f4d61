//! Other people's bytes as text.

use encoding_rs::{Encoding, UTF_8};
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_is_honoured_and_bad_bytes_are_reported() {
        for bytes in [&b"Caf\xC3\xA9"[..], b"\xEF\xBB\xBFCaf\xC3\xA9", b"\xFF\xFEC\0a\0f\0\xE9\0"] {
            let Decoded { text, undecodable } = decode_text(bytes);
            assert_eq!((&*text, undecodable), ("Café", None));
        }
        let Decoded { text, undecodable } = decode_text(b"Caf\xE9,12");
        assert_eq!((&*text, undecodable), ("Caf�,12", Some(Undecodable(UTF_8))));
    }
}
