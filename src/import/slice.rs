//! Parts of a file that many threads read at once.

use crate::sys::platform;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Arc;

/// Some of a file's bytes. Each clone reads at a position of its own, with no lock.
#[derive(Clone)]
pub struct FileSlice {
    file: Arc<File>,
    start: u64,
    pub len: u64,
    position: u64,
}

impl FileSlice {
    pub fn whole(file: File) -> io::Result<Self> {
        Ok(Self { len: file.metadata()?.len(), file: Arc::new(file), start: 0, position: 0 })
    }

    /// As many of these bytes as it has.
    pub fn part(&self, start: u64, len: u64) -> Self {
        let (start, file) = (start.min(self.len), Arc::clone(&self.file));
        Self { file, start: self.start + start, len: len.min(self.len - start), position: 0 }
    }
}

impl Read for FileSlice {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.len.saturating_sub(self.position).min(buffer.len() as u64) as usize;
        let offset = self.start.saturating_add(self.position);
        let read = platform::read_at(&self.file, &mut buffer[..left], offset)?;
        self.position += read as u64;
        Ok(read)
    }
}

impl Seek for FileSlice {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.len.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

/// A file with no name, for what a provider puts together and could not hold in memory.
#[derive(Default)]
pub struct Spool(Option<Arc<File>>);

impl Spool {
    pub fn add(&mut self, bytes: &[u8]) -> io::Result<FileSlice> {
        let file = self.0.take().map_or_else(|| tempfile::tempfile().map(Arc::new), Ok)?;
        let mut out = Arc::clone(self.0.insert(file));
        let start = out.seek(SeekFrom::End(0))?;
        out.write_all(bytes)?;
        Ok(FileSlice { file: out, start, len: bytes.len() as u64, position: 0 })
    }
}
