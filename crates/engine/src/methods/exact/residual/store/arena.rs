//! Words that never move, so that one thread can add more while others read.
//!
//! They lie in segments that double in size. A [`TermId`] is a segment and a place in it.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::{Mutex, OnceLock};

use crate::methods::exact::crew::lock;
use crate::methods::exact::residual::value::TermId;

const FIRST_BITS: u32 = 10;
const PLACE_BITS: u32 = 27;
const SEGMENTS: usize = 1 << (u32::BITS - PLACE_BITS);

#[derive(Default)]
pub struct Arena {
    segments: [OnceLock<Box<[AtomicU64]>>; SEGMENTS],
    /// The first that is not claimed.
    end: Mutex<u32>,
}

fn segment_and_place(word: u32) -> (usize, usize) {
    ((word >> PLACE_BITS) as usize, word as usize % (1 << PLACE_BITS))
}

fn size_of_segment(segment: usize) -> usize {
    1 << (FIRST_BITS + segment as u32).min(PLACE_BITS)
}

impl Arena {
    /// How many there can be, with room to spare.
    pub const MOST_WORDS: u64 = 12 << PLACE_BITS;

    /// So many zeros in a row, after all earlier ones.
    pub fn claim(&self, words: usize) -> Range<u32> {
        let mut end = lock(&self.end);
        let (mut segment, mut place) = segment_and_place(*end);
        while place + words > size_of_segment(segment) {
            segment += 1;
            place = 0;
        }
        // The system hands out zeroed pages as they are touched, so each thread pays for its own.
        self.segments[segment].get_or_init(|| bytemuck::zeroed_slice_box(size_of_segment(segment)));
        let start = (segment << PLACE_BITS | place) as u32;
        *end = start + words as u32;
        start..*end
    }

    /// To the end of its segment.
    #[inline]
    pub fn from(&self, first: TermId) -> &[AtomicU64] {
        let (segment, place) = segment_and_place(first.raw());
        &self.segments[segment].get().expect("it was claimed")[place..]
    }

    /// How many come before it.
    #[inline]
    pub fn rank(word: u32) -> usize {
        let (segment, place) = segment_and_place(word);
        let full_size = segment.saturating_sub((PLACE_BITS - FIRST_BITS) as usize);
        size_of_segment(segment) - size_of_segment(0) + (full_size << PLACE_BITS) + place
    }

    pub fn len(&self) -> usize {
        Self::rank(*lock(&self.end))
    }
}

#[test]
fn ranks_leave_no_gap_between_segments() {
    for segment in 1..SEGMENTS as u32 {
        let last = ((segment - 1) << PLACE_BITS) + size_of_segment(segment as usize - 1) as u32 - 1;
        assert_eq!(Arena::rank(segment << PLACE_BITS), Arena::rank(last) + 1);
    }
}
