//! The number types that MATLAB and IDX files share.

/// A type of number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Element {
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    U64,
    I64,
    F32,
    F64,
}

impl Element {
    /// Its size in bytes.
    pub fn size(self) -> usize {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
        }
    }

    /// The first `count` numbers, or `None` if there are fewer.
    pub fn take(self, bytes: &[u8], count: usize, big_endian: bool) -> Option<Vec<f64>> {
        Some(self.decode(bytes.get(..count.checked_mul(self.size())?)?, big_endian))
    }

    /// Every whole number in `bytes`.
    pub fn decode(self, bytes: &[u8], big_endian: bool) -> Vec<f64> {
        macro_rules! each {
            ($type:ty, $convert:expr) => {{
                let read = |&chunk| {
                    if big_endian {
                        <$type>::from_be_bytes(chunk)
                    } else {
                        <$type>::from_le_bytes(chunk)
                    }
                };
                bytes.as_chunks().0.iter().map(read).map($convert).collect()
            }};
        }
        match self {
            Self::U8 => each!(u8, f64::from),
            Self::I8 => each!(i8, f64::from),
            Self::U16 => each!(u16, f64::from),
            Self::I16 => each!(i16, f64::from),
            Self::U32 => each!(u32, f64::from),
            Self::I32 => each!(i32, f64::from),
            Self::U64 => each!(u64, |number| number as f64),
            Self::I64 => each!(i64, |number| number as f64),
            Self::F32 => each!(f32, f64::from),
            Self::F64 => each!(f64, f64::from),
        }
    }
}

/// Text from character codes, without its padding.
pub fn characters(codes: &[f64]) -> String {
    let codes = codes
        .iter()
        .map(|&code| code as u32)
        .take_while(|&code| code != 0);
    codes
        .map(|code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
        .collect()
}
