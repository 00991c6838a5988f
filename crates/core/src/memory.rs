//! Large arrays, and hints to the memory system. No hint changes a result.

use std::ops::{Deref, DerefMut, Range};

const CACHE_LINE: usize = 64;

/// Numbers that start on a cache line.
#[derive(Debug)]
pub struct Aligned<T = f64> {
    values: Vec<T>,
    span: Range<usize>,
}

impl<T: Clone + Default> Aligned<T> {
    /// So many zeros.
    pub fn zeros(length: usize) -> Self {
        let values: Vec<T> = zeros(length + CACHE_LINE / size_of::<T>());
        let start = values.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<T>();
        Self {
            values,
            span: start..start + length,
        }
    }
}

impl<T> Deref for Aligned<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.values[self.span.clone()]
    }
}

impl<T> DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.values[self.span.clone()]
    }
}

/// Zeros, on huge pages.
pub fn zeros<T: Clone + Default>(length: usize) -> Vec<T> {
    on_huge_pages(vec![T::default(); length])
}

/// Copies of `value`, on huge pages.
pub fn filled<T: Clone>(value: T, length: usize) -> Vec<T> {
    let mut values = with_room(length);
    values.resize(length, value);
    values
}

/// An empty vector with room for `length` values, on huge pages where Linux grants them: these spare
/// most page faults, and most of the address translation that scattered reads cost.
pub fn with_room<T>(length: usize) -> Vec<T> {
    on_huge_pages(Vec::with_capacity(length))
}

fn on_huge_pages<T>(values: Vec<T>) -> Vec<T> {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let skipped = values.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        let room = values.capacity() * size_of::<T>();
        let bytes = room.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        if bytes > 0 {
            let start = values.as_ptr().wrapping_byte_add(skipped).cast_mut();
            // SAFETY: the range lies within the allocation, and this advice leaves its contents alone.
            unsafe { libc::madvise(start.cast(), bytes, libc::MADV_HUGEPAGE) };
        }
    }
    values
}

/// Starts loading `values[index]` into the cache. The index may lie out of range.
#[inline(always)]
pub fn prefetch<T>(values: &[T], index: usize) {
    let address = values.as_ptr().wrapping_add(index);
    for _line in (0..size_of::<T>())
        .step_by(CACHE_LINE)
        .map(|offset| address.wrapping_byte_add(offset))
    {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 CPU has SSE, and a prefetch of any address is harmless.
        unsafe {
            std::arch::x86_64::_mm_prefetch(_line.cast(), std::arch::x86_64::_MM_HINT_T0);
        }
    }
}
