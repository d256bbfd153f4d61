//! Telling a format from a file's first bytes. Its name is never trusted.

use super::fit::ruby;
use super::{ReadError, xml};
use serde::Serialize;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Gpx,
    Fit,
    Tcx,
    /// Any other binary data, which may be a logger's dump.
    Bin,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_uppercase())
    }
}

pub fn detect(head: &[u8]) -> Result<Format, ReadError> {
    if head.get(8..12) == Some(b".FIT") || ruby::is_printed_fit(head) {
        return Ok(Format::Fit);
    }
    if is_zip(head) {
        return Err(ReadError::Archive);
    }
    let text = xml::head_as_text(head);
    let text = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{FEFF}' || c == '\0');
    let is_text = !text.chars().take(512).any(|c| c < ' ' && !c.is_whitespace());
    match root_element(text).map(str::to_ascii_lowercase).as_deref() {
        Some("gpx") => Ok(Format::Gpx),
        Some("trainingcenterdatabase") => Ok(Format::Tcx),
        _ if text.trim().is_empty() => Err(ReadError::Empty),
        _ if !is_text => Ok(Format::Bin),
        Some("html") => Err(ReadError::Foreign("a web page")),
        Some("kml") => Err(ReadError::Foreign("KML")),
        // The root lies beyond the head, behind a long comment or DTD.
        None if text.contains("<!DOCTYPE gpx") || text.contains("<!--") => Ok(Format::Gpx),
        _ if text.starts_with('<') => Err(ReadError::Foreign("some other XML")),
        _ if text.starts_with(['{', '[']) => Err(ReadError::Foreign("JSON")),
        _ => Err(ReadError::Foreign("plain text")),
    }
}

pub fn is_zip(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06")
}

/// The local name of the first element.
fn root_element(mut text: &str) -> Option<&str> {
    loop {
        text = text.split_once('<')?.1;
        if let Some(comment) = text.strip_prefix("!--") {
            text = comment.split_once("-->")?.1;
        } else if !text.starts_with(['?', '!']) {
            let name = text.split(|c: char| c.is_whitespace() || c == '>' || c == '/').next()?;
            return name.rsplit(':').next();
        }
    }
}
