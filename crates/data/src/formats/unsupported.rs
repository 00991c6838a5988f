//! Formats that are known and not read.

use crate::error::{Result, refuse};

const CONVERT: &str = "save it as CSV, Parquet or .npz";

/// Refuses a file that starts like one of them.
pub fn refuse(bytes: &[u8]) -> Result<()> {
    let starts = |magic: &[u8]| bytes.starts_with(magic);
    let line = bytes
        .split(|&byte| byte == b'\n')
        .next()
        .unwrap_or_default();
    let opens_graph = [&b"digraph"[..], b"graph", b"strict "]
        .map(starts)
        .contains(&true);
    let (format, advice) = match bytes {
        [0xd0, 0xcf, 0x11, 0xe0, ..] => ("an old or password-protected Excel", "save it as .xlsx"),
        _ if starts(b"MATLAB 7.3") => ("a MATLAB 7.3", "save it with the option -v7"),
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => ("a bzip2", "unpack it first"),
        _ if starts(b"\xfd7zXZ") => ("an xz", "unpack it first"),
        _ if starts(b"\x28\xb5\x2f\xfd") => ("a zstd", "unpack it first"),
        _ if starts(b"7z\xbc\xaf") => ("a 7z", "unpack it first"),
        _ if bytes.get(257..263).is_some_and(|mark| mark == b"ustar\0") => {
            ("a tar", "unpack it first")
        }
        _ if starts(b"\x89HDF") => ("an HDF5", CONVERT),
        _ if starts(b"ARROW1") || starts(b"FEA1") => ("an Arrow or Feather", CONVERT),
        _ if starts(b"Obj\x01") => ("an Avro", CONVERT),
        [0x80, 2..=5, ..] => ("a pickle", CONVERT),
        [b'X', b'\n', 0, 0, ..] | [b'R', b'D', b'X', _, b'\n', ..] => ("an R data", CONVERT),
        _ if starts(b"$FL2") || starts(b"$FL3") => ("an SPSS", CONVERT),
        _ if starts(b"<stata_dta>") => ("a Stata", CONVERT),
        _ if starts(b"\0\0\0\0\0\0\0\0\0\0\0\0\xc2\xea") => ("a SAS", CONVERT),
        _ if starts(b"SQLite format") => ("an SQLite", CONVERT),
        _ if starts(b"%PDF-") => ("a PDF", CONVERT),
        _ if opens_graph && line.trim_ascii().ends_with(b"{") => {
            ("a Graphviz", "save it as GraphML")
        }
        _ if starts(b"nodedef>") => ("a GDF", "save it as GraphML"),
        [
            b'd' | b'D',
            b'l' | b'L',
            b' ' | b'\n',
            b'n' | b'N',
            b'=' | b' ',
            ..,
        ] => ("a UCINET", "save it for Pajek"),
        _ => return Ok(()),
    };
    refuse!("this is {format} file, which cannot be read; {advice}")
}

/// Refuses a zip archive with a member that gives one of them away.
pub fn refuse_member(name: &str) -> Result<()> {
    let format = match name {
        "content.xml" => "an OpenDocument",
        "xl/workbook.bin" => "a binary Excel",
        _ if name.ends_with("/data.pkl") => "a PyTorch",
        _ => return Ok(()),
    };
    refuse!("this is {format} file, which cannot be read; {CONVERT}")
}
