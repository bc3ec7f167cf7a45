//! A file's text, and places in it.

use std::ops::Range;
use typeshade_core::{Error, Location, problem};

/// The text of a file, without a byte-order mark. Fails unless it is UTF-8.
pub fn decode<'a>(name: &str, bytes: &'a [u8]) -> Result<&'a str, Error> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    // UTF-16 with no mark is valid UTF-8, but for being half zeros.
    let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let text = valid.split('\0').next().unwrap_or_default();
    if text.len() < bytes.len() {
        let problem = problem!(NotWgsl, "this file is not UTF-8 text")
            .at(Some(Text::new(name, text).locate(text.len())));
        return Err(problem.help("save it as UTF-8").into());
    }
    Ok(text)
}

/// A file's text, with an index of its lines.
pub struct Text<'a> {
    pub(crate) name: std::sync::Arc<str>,
    pub(crate) contents: std::borrow::Cow<'a, str>,
    /// Where each line starts.
    lines: Vec<usize>,
    /// Where each byte is that only continues a character.
    continuations: Vec<usize>,
}

impl<'a> Text<'a> {
    /// A line ends in LF, CRLF or CR.
    pub fn new(name: &str, contents: &'a str) -> Self {
        let (bytes, mut lines, mut continuations) = (contents.as_bytes(), vec![0], Vec::new());
        for (at, &byte) in bytes.iter().enumerate() {
            match byte {
                b'\r' if bytes.get(at + 1) == Some(&b'\n') => {}
                b'\n' | b'\r' => lines.push(at + 1),
                0x80..0xc0 => continuations.push(at),
                _ => {}
            }
        }
        Self { name: name.into(), contents: contents.into(), lines, continuations }
    }

    pub(crate) fn into_owned(self) -> Text<'static> {
        Text { contents: self.contents.into_owned().into(), ..self }
    }

    /// The line and the column of a byte. A column counts characters.
    pub(crate) fn position(&self, offset: usize) -> (u32, u32) {
        let offset = offset.min(self.contents.len());
        let line = self.lines.partition_point(|&start| start <= offset);
        let characters = |end: usize| end - self.continuations.partition_point(|&at| at < end);
        (line as u32, (characters(offset) - characters(self.lines[line - 1])) as u32 + 1)
    }

    pub(crate) fn locate(&self, offset: usize) -> Location {
        let (line, column) = self.position(offset);
        Location { file: self.name.clone(), line, column }
    }

    /// The line of a location, without its ending, and the bytes in it of the word that is there.
    pub fn excerpt(&self, location: &Location) -> Option<(&str, Range<usize>)> {
        let start = *self.lines.get((location.line as usize).checked_sub(1)?)?;
        let line = self.contents[start..].split(['\n', '\r']).next()?;
        let at = line
            .char_indices()
            .nth((location.column as usize).checked_sub(1)?)
            .map_or(line.len(), |found| found.0);
        Some((line, at..at + crate::scan::token_length(&line[at..])))
    }
}
