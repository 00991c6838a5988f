//! From a path to bytes, and from bytes to text.

use std::borrow::Cow;
use std::fs::File;
use std::io::{
    Read, {self},
};
use std::ops::Deref;
use std::path::Path;

use bytesize::ByteSize;
use flate2::bufread::MultiGzDecoder;
use memmap2::Mmap;
use rayon::prelude::*;

use crate::error::{Result, refuse};
use crate::limits::{
    Allowance, {self},
};
use crate::{DataError, lines};

/// From this size on, a file is mapped, which spares a copy of it.
const MAPPED: u64 = 16 << 20;

/// The content of a file.
pub type Bytes = Box<dyn Deref<Target = [u8]>>;

/// The bytes of a file, or of standard input for `-`, with gzip undone.
pub fn load(path: &Path) -> Result<Bytes> {
    let bytes = match open(path) {
        Ok(bytes) => bytes,
        Err(cause) if cause.kind() == io::ErrorKind::FileTooLarge => refuse!(
            "the file is larger than the limit of {}; use part of it",
            ByteSize(limits::BYTES)
        ),
        Err(cause) => refuse!("cannot be read: {cause}"),
    };
    if bytes.starts_with(b"\x1f\x8b") {
        let stream = MultiGzDecoder::new(&bytes[..]);
        let unpacked = Allowance::for_file(bytes.len()).unpack("gzip", stream)?;
        return Ok(Box::new(unpacked));
    }
    Ok(bytes)
}

fn open(path: &Path) -> io::Result<Bytes> {
    let within_limit = |size| match size {
        ..=limits::BYTES => Ok(size),
        _ => Err(io::ErrorKind::FileTooLarge),
    };
    let stream: Box<dyn Read> = if path == "-" {
        Box::new(io::stdin())
    } else {
        let file = File::open(path)?;
        if within_limit(file.metadata()?.len())? >= MAPPED {
            // SAFETY: the map is read-only and ends with the reading. That no other program writes
            // the file meanwhile cannot be enforced; `docs/input.md` states it as a limit.
            if let Ok(map) = unsafe { Mmap::map(&file) } {
                return Ok(Box::new(map));
            }
        }
        Box::new(file)
    };
    let mut bytes = Vec::new();
    within_limit(stream.take(limits::BYTES + 1).read_to_end(&mut bytes)? as u64)?;
    Ok(Box::new(bytes))
}

/// UTF-8, or UTF-16 with a byte-order mark.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let blocks = lines::blocks(bytes, 0, lines::BLOCK).into_par_iter();
    if blocks
        .all(|block| encoding_rs::Encoding::utf8_valid_up_to(&bytes[block.clone()]) == block.len())
    {
        // SAFETY: the blocks cover the bytes, and each is UTF-8.
        let text = unsafe { str::from_utf8_unchecked(bytes) };
        return Ok(text.strip_prefix('\u{feff}').unwrap_or(text).into());
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let line = text
            .find('\u{fffd}')
            .map(|offset| lines::line_at(&text, offset));
        let problem = "this is not UTF-8 text or a known binary format; save it as UTF-8 (in Excel, \"CSV UTF-8\")";
        return Err(DataError::new(problem).at(line));
    }
    Ok(text)
}
