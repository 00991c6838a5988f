//! From a path to bytes, and from bytes to text.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use bytesize::ByteSize;
use encoding_rs::{Encoding, UTF_8};
use flate2::bufread::MultiGzDecoder;
use semigraph_core::memory::with_room;
use semigraph_core::text::quoted;

use crate::error::{Result, refuse};
use crate::limits::{self, Allowance};
use crate::lines;

const PIECE: usize = 4 << 20;

/// The bytes of a file, or of standard input for `-`, with gzip undone.
pub fn load(path: &Path) -> Result<Vec<u8>> {
    let bytes = match read(path) {
        Ok(bytes) => bytes,
        Err(cause) if cause.kind() == io::ErrorKind::FileTooLarge => {
            refuse!(
                "the file is larger than the limit of {}; use part of it",
                ByteSize(limits::BYTES)
            )
        }
        Err(cause) => refuse!("cannot be read: {cause}"),
    };
    if bytes.starts_with(b"\x1f\x8b") {
        return Allowance::for_file(bytes.len()).unpack("gzip", MultiGzDecoder::new(&bytes[..]));
    }
    Ok(bytes)
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let within_limit = |size| match size {
        ..=limits::BYTES => Ok(size as usize),
        _ => Err(io::ErrorKind::FileTooLarge),
    };
    let (mut bytes, rest): (_, Box<dyn Read>) = match path == "-" {
        true => (Vec::new(), Box::new(io::stdin())),
        false => {
            let mut file = File::open(path)?;
            let size = within_limit(file.metadata()?.len())?;
            (read_pieces(&mut file, size)?, Box::new(file))
        }
    };
    let room = limits::BYTES + 1 - bytes.len() as u64;
    rest.take(room).read_to_end(&mut bytes)?;
    within_limit(bytes.len() as u64)?;
    Ok(bytes)
}

/// Room for a file of this size. A large one is read into it on every thread, where the system lets them.
fn read_pieces(file: &mut File, size: usize) -> io::Result<Vec<u8>> {
    #[cfg(unix)]
    if size > 2 * PIECE {
        use std::io::{Seek, SeekFrom};
        use std::os::unix::fs::FileExt;

        use rayon::prelude::*;

        let mut bytes = semigraph_core::memory::zeros(size);
        let pieces = bytes.par_chunks_mut(PIECE).enumerate();
        pieces.try_for_each(|(at, piece)| file.read_exact_at(piece, (at * PIECE) as u64))?;
        return file.seek(SeekFrom::Start(size as u64)).map(|_| bytes);
    }
    #[cfg(not(unix))]
    let _ = (file, PIECE);
    Ok(with_room(size + 1))
}

/// Text in the encoding that a byte-order mark or else `label` names, or else in UTF-8.
pub fn decode(mut bytes: Vec<u8>, label: Option<&str>) -> Result<String> {
    let label = label.unwrap_or("utf-8");
    let Some(encoding) =
        Encoding::for_label_no_replacement(label.replace("latin-", "latin").as_bytes())
    else {
        refuse!(encoding " is " {quoted(label)} ", which is unknown; give a name such as \
            windows-1252, shift_jis or utf-16le")
    };
    // UTF-16 without its mark may pass for UTF-8 with many zeros.
    let has_zeros = |bytes: &[u8]| bytes.iter().take(4).any(|&byte| byte == 0);
    if encoding == UTF_8 && !bytes.starts_with("\u{feff}".as_bytes()) && !has_zeros(&bytes) {
        // Unlike `decode`, this spares a copy.
        match String::from_utf8(bytes) {
            Ok(text) => return Ok(text),
            Err(error) => bytes = error.into_bytes(),
        }
    }
    let (text, used, is_malformed) = encoding.decode(&bytes);
    if is_malformed || has_zeros(text.as_bytes()) {
        let line = text.find('\u{fffd}').map(|at| lines::line_at(&text, at));
        refuse!(at line, "this is not " {used.name()} " text or a known binary format; name its \
            encoding, as in " (encoding = "windows-1252") ", or save it as UTF-8");
    }
    Ok(text.into())
}
