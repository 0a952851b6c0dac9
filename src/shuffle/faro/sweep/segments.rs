//! How the threads share a run of numbers.

use std::ops::Range;

use rayon::prelude::*;

/// A segment's orders stay in the second-level cache.
const LONGEST_SEGMENT: u64 = 1 << 15;

const SEGMENTS_PER_THREAD: u64 = 2;

/// `range` in pieces that fit the cache and are enough to keep the threads level.
pub fn segments(Range { start, end }: Range<u64>) -> impl IndexedParallelIterator<Item = Range<u64>> {
    let pieces = SEGMENTS_PER_THREAD * rayon::current_num_threads() as u64;
    let length = (end - start).div_ceil(pieces).clamp(1, LONGEST_SEGMENT);
    (0..(end - start).div_ceil(length) as usize).into_par_iter().with_max_len(1).map(move |piece| {
        let first = start + piece as u64 * length;
        first..end.min(first + length)
    })
}
