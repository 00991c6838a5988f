//! Lines of text, whichever system ended them: with `\n`, `\r\n` or `\r`.

use std::ops::Range;

/// The bytes that one thread takes at a time.
pub const BLOCK: usize = 1 << 20;

/// How many lines end in `bytes`.
pub fn breaks(bytes: &[u8]) -> usize {
    let Some((last, others)) = bytes.split_last() else {
        return 0;
    };
    // Counts that fit a byte let the compiler use its widest vectors.
    let count = |(run, following): (&[u8], &[u8])| {
        let pairs = run.iter().zip(following);
        let ends =
            pairs.map(|(&byte, &next)| (byte == b'\n') | ((byte == b'\r') & (next != b'\n')));
        usize::from(ends.map(u8::from).fold(0, u8::wrapping_add))
    };
    let runs = others.chunks(192).zip(bytes[1..].chunks(192));
    runs.map(count).sum::<usize>() + usize::from(matches!(last, b'\n' | b'\r'))
}

/// The line, counted from 1, of an offset.
pub fn line_at(text: &str, offset: usize) -> usize {
    counter(text)(offset)
}

/// [`line_at`] for ascending offsets, in one pass.
pub fn counter(text: &str) -> impl FnMut(usize) -> usize {
    let (mut line, mut reached) = (1, 0);
    move |offset| {
        line += breaks(&text.as_bytes()[reached..offset]);
        reached = offset;
        line
    }
}

/// The start of the line after the one that ends at `end`.
#[inline]
pub fn after(bytes: &[u8], end: usize) -> usize {
    (end + 1 + usize::from(bytes[end..].starts_with(b"\r\n"))).min(bytes.len())
}

/// Cuts `bytes[start..]` into spans of whole lines, of at least `size` bytes but for the last.
pub fn blocks(bytes: &[u8], mut start: usize, size: usize) -> Vec<Range<usize>> {
    let mut blocks = Vec::new();
    while start < bytes.len() {
        let least = bytes.len().min(start + size);
        let end = memchr::memchr2(b'\n', b'\r', &bytes[least..])
            .map_or(bytes.len(), |length| after(bytes, least + length));
        blocks.push(start..end);
        start = end;
    }
    blocks
}

/// Each line with its number.
pub fn numbered(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let text = text.strip_suffix('\r').unwrap_or(text);
    (1..).zip(text.lines().flat_map(|line| line.split('\r')))
}

/// The offset of the line after the first `count`.
pub fn start_of(text: &str, count: usize) -> usize {
    let next = |start: usize, _| {
        let length = text[start..].find(['\n', '\r']);
        length.map_or(text.len(), |length| after(text.as_bytes(), start + length))
    };
    (0..count).fold(0, next)
}

/// The first line that is neither blank nor a comment, trimmed.
pub fn first_content(text: &str, comment: char) -> &str {
    let mut lines = numbered(text).map(|(_, line)| line.trim());
    let first = lines.find(|line| !line.is_empty() && !line.starts_with(comment));
    first.unwrap_or_default()
}
