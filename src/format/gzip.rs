//! Inflates a gzip file, which may have several members and be padded with zeros.

use flate2::bufread::GzDecoder;
use std::io::{self, BufRead, BufReader, Read};

pub const MAGIC: &[u8] = &[0x1F, 0x8B];
/// Padding fills out a block of a disk or tape. Any more is read as damage.
const MOST_PADDING_BYTES: usize = 16 << 20;

pub struct Gunzip<R> {
    /// `None` after the last member.
    member: Option<GzDecoder<BufReader<R>>>,
}

impl<R: Read> Gunzip<R> {
    pub fn new(stored: R) -> Self {
        Self { member: Some(GzDecoder::new(BufReader::with_capacity(64 << 10, stored))) }
    }
}

impl<R: Read> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.member {
            let read = member.read(buffer)?;
            if read > 0 || buffer.is_empty() {
                return Ok(read);
            }
            let has_more = skip_padding(member.get_mut())?;
            let rest = self.member.take().map(GzDecoder::into_inner);
            self.member = rest.filter(|_| has_more).map(GzDecoder::new);
        }
        Ok(0)
    }
}

/// Returns whether anything follows the zeros.
fn skip_padding(stored: &mut impl BufRead) -> io::Result<bool> {
    let mut skipped = 0;
    loop {
        let upcoming = stored.fill_buf()?;
        let zeros = upcoming.iter().take_while(|byte| **byte == 0).count();
        if zeros == 0 || skipped > MOST_PADDING_BYTES {
            return Ok(!upcoming.is_empty());
        }
        stored.consume(zeros);
        skipped += zeros;
    }
}
