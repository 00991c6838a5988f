//! The fields of delimited text, from any record on.

use std::borrow::Cow;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use crate::lines;

/// An iterator over the fields of one record, without their quotes or the padding around them.
///
/// A CSV reader alone would not do: it takes neither runs of spaces as one separator nor padding
/// before a quote, and a stray quote would make it swallow rows.
pub struct Fields<'a> {
    text: &'a str,
    /// An ASCII character; a space stands for any run of spaces and tabs.
    separator: u8,
    /// The next field, or else the next record.
    pub at: usize,
    /// Whether the record has ended.
    pub has_ended: bool,
    /// How many line breaks its quoted fields held.
    pub breaks: usize,
    /// Built on first use, which takes longer than reading a row.
    reader: Option<Box<Reader>>,
    unquoted: Vec<u8>,
}

impl<'a> Fields<'a> {
    /// At the first record.
    pub fn new(text: &'a str, separator: u8) -> Self {
        Self {
            text,
            separator,
            at: 0,
            has_ended: false,
            breaks: 0,
            reader: None,
            unquoted: Vec::new(),
        }
    }

    /// Goes to the record at `start`.
    #[inline]
    pub fn record(&mut self, start: usize) -> &mut Self {
        (self.at, self.has_ended, self.breaks) = (start, false, 0);
        self
    }

    /// Takes the next field if it is a whole number whose value gives back its spelling.
    #[inline(always)]
    pub fn integer(&mut self) -> Option<f64> {
        let (sign, start) = self.sign();
        let rest = &self.text.as_bytes()[start..];
        let (size, length) = atoi_simd::parse_prefix_pos::<u64, false>(rest).ok()?;
        let is_plain = length < 16 && ((length == 1) | (rest[0] != b'0'));
        (is_plain && self.close(start + length)).then_some(size as i64 as f64 * sign)
    }

    /// Takes the next field if it is a bare number with a decimal point, as most of a large file is.
    #[inline(always)]
    pub fn number(&mut self) -> Option<f64> {
        let (sign, start) = self.sign();
        let rest = &self.text.as_bytes()[start..];
        rest.first().filter(|first| matches!(first, b'.'..=b'9'))?;
        let (size, length): (f64, _) = fast_float2::parse_partial(rest).ok()?;
        (size.is_finite() && self.close(start + length)).then_some(size * sign)
    }

    /// The sign of the next field, and where the rest starts. A parser would branch on it, and guess
    /// wrong half the time.
    #[inline(always)]
    fn sign(&self) -> (f64, usize) {
        let length = usize::from(self.text.as_bytes().get(self.at) == Some(&b'-'));
        ([1.0, -1.0][length], self.at + length)
    }

    /// Moves past a field, if one can end at `end`.
    #[inline(always)]
    fn close(&mut self, end: usize) -> bool {
        let bytes = self.text.as_bytes();
        match bytes.get(end) {
            Some(&byte) if byte == self.separator && byte != b' ' => self.at = end + 1,
            Some(b'\n') => (self.at, self.has_ended) = (end + 1, true),
            _ => return self.close_after_padding(end),
        }
        true
    }

    #[inline]
    fn close_after_padding(&mut self, end: usize) -> bool {
        let bytes = self.text.as_bytes();
        let at = self.skip_padding(end);
        match bytes.get(at) {
            None | Some(b'\n' | b'\r') => {
                (self.at, self.has_ended) = (lines::after(bytes, at), true)
            }
            Some(&byte) if byte == self.separator => self.at = at + 1,
            Some(_) if self.separator == b' ' && at > end => self.at = at,
            Some(_) => return false,
        }
        true
    }

    #[inline]
    fn skip_padding(&self, start: usize) -> usize {
        let pads = |&&byte: &&u8| byte == b' ' || (byte == b'\t' && self.separator != b'\t');
        start
            + self.text.as_bytes()[start..]
                .iter()
                .take_while(pads)
                .count()
    }

    /// `None` if the quote at `start` is an ordinary character: it is never closed, text follows the
    /// closing one, or both are ditto marks that fill a cell each.
    fn quoted(&mut self, start: usize) -> Option<Cow<'a, str>> {
        let first = start + 1;
        let end = first + find(b'"', &self.text.as_bytes()[first..]);
        if self.text.as_bytes().get(end) == Some(&b'"') && self.close(end + 1) {
            return Some(self.text[first..end].into());
        }
        let separator = char::from(self.separator);
        let build = || Box::new(ReaderBuilder::new().delimiter(self.separator).build());
        let reader = self.reader.get_or_insert_with(build);
        reader.reset();
        self.unquoted.clear();
        let (mut end, mut piece) = (start, [0; 128]);
        loop {
            let (outcome, read, written) =
                reader.read_field(&self.text.as_bytes()[end..], &mut piece);
            end += read;
            self.unquoted.extend(&piece[..written]);
            if matches!(
                outcome,
                ReadFieldResult::Field { .. } | ReadFieldResult::End
            ) {
                break;
            }
        }
        let raw = self.text[start..end].trim_end_matches([separator, ' ', '\t', '\r', '\n']);
        let inside = raw.strip_circumfix('"', '"')?;
        let breaks = lines::breaks(inside.as_bytes());
        let are_dittos = breaks > 0
            && ((inside.starts_with([separator, '\r', '\n']) && inside.ends_with(separator))
                || (inside.starts_with(separator) && inside.ends_with(['\r', '\n'])));
        if are_dittos || !self.close(start + raw.len()) {
            return None;
        }
        self.breaks += breaks;
        Some(match inside.contains('"') {
            true => String::from_utf8_lossy(&self.unquoted).into_owned().into(),
            false => inside.into(),
        })
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = Cow<'a, str>;

    #[inline]
    fn next(&mut self) -> Option<Cow<'a, str>> {
        if self.has_ended {
            return None;
        }
        let start = self.skip_padding(self.at);
        let rest = &self.text.as_bytes()[start..];
        if rest.first() == Some(&b'"')
            && let Some(field) = self.quoted(start)
        {
            return Some(field);
        }
        let length = match self.separator {
            b' ' => rest.iter().position(|byte| b" \t\r\n".contains(byte)),
            separator => Some(find(separator, rest)),
        };
        let end = start + length.unwrap_or(rest.len());
        self.close(end);
        Some(self.text[start..end].trim_ascii_end().into())
    }
}

/// The place of `mark`, or else the end of the line.
#[inline]
fn find(mark: u8, bytes: &[u8]) -> usize {
    // Most fields end before a vectorised search has started.
    let (near, far) = bytes.split_at(bytes.len().min(24));
    let ends = |&byte: &u8| byte == mark || byte == b'\n' || byte == b'\r';
    let further = || near.len() + memchr::memchr3(mark, b'\n', b'\r', far).unwrap_or(far.len());
    near.iter().position(ends).unwrap_or_else(further)
}
