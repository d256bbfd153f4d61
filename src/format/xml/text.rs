//! An XML file as UTF-8 for the parser. `encoding_rs` does the decoding.

use crate::sys::decode::Undecodable;
use crate::sys::limits;
use encoding_rs::{Decoder, Encoding, UTF_8};
use quick_xml::events::Event;
use std::borrow::Cow;
use std::io::{self, BufRead, Read};

const BLOCK_BYTES: u64 = 256 << 10;

/// The encoding that a document's byte-order mark or declaration names.
pub fn encoding_of(head: &[u8]) -> &'static Encoding {
    let mut reader = quick_xml::Reader::from_reader(head.trim_ascii_start());
    match (quick_xml::encoding::detect_encoding(head), reader.read_event()) {
        (Some(marked), _) if marked.bom_len() > 0 || marked.encoding() != UTF_8 => {
            marked.encoding()
        }
        // A declaration that could be read in single bytes is not UTF-16, whatever it says.
        (_, Ok(Event::Decl(declared))) => declared.encoder().unwrap_or(UTF_8).output_encoding(),
        _ => UTF_8,
    }
}

/// Decoded text, with `�` for any bytes that did not decode.
pub struct XmlText<'a> {
    block: Cow<'a, str>,
    consumed: usize,
    /// The bytes that have yet to be decoded.
    rest: Option<(&'a mut dyn Read, Decoder)>,
    token_bytes: usize,
    skims: bool,
    pub undecodable: Option<Undecodable>,
}

impl<'a> XmlText<'a> {
    /// A document that is in memory. Valid UTF-8 is not copied.
    pub fn whole(bytes: &'a [u8]) -> Self {
        let (block, encoding, failed) = encoding_of(bytes).decode(bytes);
        let undecodable = failed.then_some(Undecodable(encoding));
        Self { block, consumed: 0, rest: None, token_bytes: 0, skims: true, undecodable }
    }

    /// A document of any size, which starts with `head`.
    pub fn streamed(bytes: &'a mut dyn Read, head: &[u8]) -> Self {
        Self { rest: Some((bytes, encoding_of(head).new_decoder())), ..Self::whole(&[]) }
    }

    #[cfg(test)]
    pub fn without_skimming(self) -> Self {
        Self { skims: false, ..self }
    }

    /// The text that is decoded and not yet consumed.
    pub fn to_skim(&self) -> &[u8] {
        if self.skims { &self.block.as_bytes()[self.consumed..] } else { &[] }
    }

    /// The parser holds each token whole, so the stream fails rather than feed it an endless one.
    pub fn begin_token(&mut self) {
        self.token_bytes = 0;
    }

    pub fn token_is_too_long(&self) -> bool {
        self.token_bytes > limits::XML_TOKEN_BYTES
    }

    fn decode_block(&mut self) -> io::Result<()> {
        if self.token_is_too_long() {
            return Err(io::Error::other("token too long"));
        }
        let Some((bytes, decoder)) = &mut self.rest else { return Ok(()) };
        let mut raw = Vec::with_capacity(BLOCK_BYTES as usize);
        let is_last = bytes.take(BLOCK_BYTES).read_to_end(&mut raw)? < BLOCK_BYTES as usize;
        let block = self.block.to_mut();
        block.clear();
        block.reserve(decoder.max_utf8_buffer_length(raw.len()).unwrap_or_default());
        let (_, _, failed) = decoder.decode_to_string(&raw, block, is_last);
        if failed {
            self.undecodable = Some(Undecodable(decoder.encoding()));
        }
        if is_last {
            self.rest = None;
        }
        self.consumed = 0;
        self.token_bytes += raw.len();
        Ok(())
    }
}

impl BufRead for XmlText<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.consumed == self.block.len() && self.rest.is_some() {
            self.decode_block()?;
        }
        Ok(&self.block.as_bytes()[self.consumed..])
    }

    fn consume(&mut self, amount: usize) {
        self.consumed += amount;
    }
}

impl Read for XmlText<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.fill_buf()?.read(buffer)?;
        self.consume(read);
        Ok(read)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Decodes both ways, which must agree.
    fn decoded(bytes: &[u8]) -> (String, bool) {
        let mut stream = bytes;
        let [whole, streamed] = [XmlText::whole(bytes), XmlText::streamed(&mut stream, bytes)]
            .map(|mut text| (io::read_to_string(&mut text).unwrap(), text.undecodable.is_some()));
        assert!(whole == streamed);
        whole
    }

    #[test]
    fn characters_survive_the_edge_of_a_block() {
        for padding in 0..4 {
            let text = "x".repeat(padding) + &"é🚲".repeat(BLOCK_BYTES as usize / 4);
            assert!(decoded(text.as_bytes()) == (text, false), "padding {padding}");
        }
    }

    #[test]
    fn a_declared_code_page_is_used() {
        let bytes = b" <?xml version='1.0' encoding='windows-1251'?><a>\xCC\xE8\xF0</a>";
        assert!(decoded(bytes).0.ends_with("<a>Мир</a>"));
    }

    #[test]
    fn bad_bytes_are_replaced_and_reported() {
        assert_eq!(decoded(b"<a>Caf\xE9</a>"), ("<a>Caf\u{FFFD}</a>".to_owned(), true));
        assert!(!decoded("<a>Caf\u{FFFD}</a>".as_bytes()).1);
    }
}
