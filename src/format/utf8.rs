//! XML in any encoding, declared truly or not, streamed as UTF-8.

use crate::sys::decode::{push_utf_8_or_1252, utf_16_encoding};
use crate::sys::limits;
use encoding_rs::{Decoder, Encoding, WINDOWS_1252};
use std::io::{self, BufRead, Read};

const BLOCK_BYTES: usize = 64 << 10;

pub struct Utf8Stream<'a> {
    inner: &'a mut dyn Read,
    /// `None` reads UTF-8, and takes any other byte for Windows-1252.
    decoder: Option<Decoder>,
    raw: Box<[u8]>,
    /// How much of `raw` is the start of a character that the last block cut in two.
    carried: usize,
    decoded: String,
    consumed: usize,
    token_bytes: usize,
}

impl<'a> Utf8Stream<'a> {
    pub fn new(inner: &'a mut dyn Read, head: &[u8]) -> Self {
        let encoding = utf_16_encoding(head).or_else(|| declared_encoding(head));
        Self {
            inner,
            decoder: encoding.map(Encoding::new_decoder),
            raw: vec![0; BLOCK_BYTES].into(),
            carried: 0,
            decoded: String::new(),
            consumed: 0,
            token_bytes: 0,
        }
    }

    /// The parser holds each token whole, so the stream fails rather than feed it an endless one.
    pub fn begin_token(&mut self) {
        self.token_bytes = 0;
    }

    pub fn token_is_too_long(&self) -> bool {
        self.token_bytes > limits::XML_TOKEN_BYTES
    }

    /// Returns false at the end of the input.
    fn decode_block(&mut self) -> io::Result<bool> {
        let read = self.inner.read(&mut self.raw[self.carried..])?;
        let block = &self.raw[..self.carried + read];
        self.decoded.clear();
        self.consumed = 0;
        self.token_bytes += read;
        if let Some(decoder) = &mut self.decoder {
            self.decoded.reserve(block.len() * 3 + 16);
            let _ = decoder.decode_to_string(block, &mut self.decoded, false);
        } else {
            let whole = if read == 0 { block.len() } else { whole_characters(block) };
            push_utf_8_or_1252(&mut self.decoded, &block[..whole]);
            self.carried = block.len() - whole;
            self.raw.copy_within(whole..whole + self.carried, 0);
        }
        Ok(read > 0)
    }
}

/// The length of `block` without a last character that may go on in the next.
fn whole_characters(block: &[u8]) -> usize {
    let tail = block.iter().rev().take(3).take_while(|byte| !byte.is_ascii());
    let lead = tail.enumerate().find(|(_, byte)| **byte >= 0xC0);
    lead.map_or(block.len(), |(from_end, _)| block.len() - from_end - 1)
}

/// A declared encoding that is worth believing. Files that claim Latin-1 are often UTF-8, and
/// those that claim UTF-16 in single bytes have been saved again.
fn declared_encoding(head: &[u8]) -> Option<&'static Encoding> {
    let start = String::from_utf8_lossy(&head[..head.len().min(200)]);
    let declaration = start.trim_start().strip_prefix("<?xml")?.split('>').next()?;
    let label = declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)?;
    Encoding::for_label(label.as_bytes()).filter(|encoding| {
        encoding.is_ascii_compatible() && ![encoding_rs::UTF_8, WINDOWS_1252].contains(encoding)
    })
}

impl BufRead for Utf8Stream<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.consumed == self.decoded.len() {
            if self.token_is_too_long() {
                return Err(io::Error::other("token too long"));
            }
            if !self.decode_block()? {
                break;
            }
        }
        Ok(&self.decoded.as_bytes()[self.consumed..])
    }

    fn consume(&mut self, amount: usize) {
        self.consumed += amount;
    }
}

impl Read for Utf8Stream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.fill_buf()?.read(buffer)?;
        self.consume(read);
        Ok(read)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(bytes: &[u8]) -> String {
        io::read_to_string(Utf8Stream::new(&mut &bytes[..], bytes)).unwrap()
    }

    #[test]
    fn characters_survive_the_edge_of_a_block() {
        for padding in 0..4 {
            let text = "x".repeat(padding) + &"é🚲".repeat(BLOCK_BYTES / 2);
            assert!(decoded(text.as_bytes()) == text, "padding {padding}");
        }
    }

    #[test]
    fn a_declared_code_page_is_used() {
        let bytes = b"<?xml version='1.0' encoding='windows-1251'?><a>\xCC\xE8\xF0</a>";
        assert!(decoded(bytes).ends_with("<a>Мир</a>"));
    }
}
