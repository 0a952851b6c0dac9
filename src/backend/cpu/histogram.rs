//! Counts lanes by bin, where each bit of the bin is a plane.
//!
//! No lane is visited: a plane is split by each bit in turn, and the parts are counted 64 lanes at a time.
//!
//! ```text
//! bit 0   1 0 1 1     bit 0 set: 1011    of those, bit 1 set: 0011    bin 3 += 2, bin 1 += 1
//! bit 1   0 0 1 1     the rest:  0100    of those, bit 1 set: none    bin 0 += 1
//! ```

use super::gates::Wire;
use super::plane::{Plane, transpose};
use super::simd::vectorised;

/// Up to this many bits, splitting planes beats visiting lanes.
const MOST_BITS_TO_SPLIT: usize = 8;

pub struct Histogram {
    /// The last is a spare for lanes that do not count.
    counts: Vec<u64>,
    scratch: Box<[Plane; 32]>,
}

impl Histogram {
    pub fn new(bins: usize) -> Self {
        Self { counts: vec![0; bins + 1], scratch: Box::new([Plane::EMPTY; 32]) }
    }

    /// `outputs` name planes: whether each lane is kept, then its bin, lowest bit first.
    pub(super) fn add(&mut self, planes: &[Plane], outputs: &[Wire], lanes: &Plane) {
        let (kept, bits) = (outputs[0], &outputs[1..]);
        let Self { counts, scratch } = self;
        vectorised(
            #[inline(always)]
            || {
                intersect(&mut scratch[0], lanes, planes, kept);
                if bits.len() <= MOST_BITS_TO_SPLIT {
                    split(counts, scratch, planes, bits);
                } else {
                    visit(counts, scratch, planes, bits);
                }
            },
        );
    }

    /// Adds the counts to `totals` and starts afresh.
    pub fn drain_into(&mut self, totals: &mut [u64]) {
        for (total, count) in totals.iter_mut().zip(&mut self.counts) {
            *total += std::mem::take(count);
        }
    }
}

#[inline(always)]
fn intersect(result: &mut Plane, lanes: &Plane, planes: &[Plane], wire: Wire) {
    let (plane, flip) = (&planes[wire.gate()], wire.flip());
    result.fill(|word| lanes.0[word] & (plane.0[word] ^ flip));
}

/// Divides the lanes in `groups[0]` by one bit after another, and counts each group with a
/// population count. Neighbouring states have few different outcomes, so most groups never form.
#[inline(always)]
fn split(counts: &mut [u64], groups: &mut [Plane; 32], planes: &[Plane], bits: &[Wire]) {
    /// The lanes that share the low `known` bits of their bin.
    #[derive(Clone, Copy, Default)]
    struct Group {
        lanes: u64,
        bin: usize,
        known: usize,
    }
    let mut stack = [Group::default(); MOST_BITS_TO_SPLIT + 2];
    stack[0].lanes = groups[0].count();
    let mut depth = usize::from(stack[0].lanes > 0);
    while depth > 0 {
        let Group { lanes, bin, known } = stack[depth - 1];
        let Some(&bit) = bits.get(known) else {
            counts[bin] += lanes;
            depth -= 1;
            continue;
        };
        let (outer, inner) = groups.split_at_mut(depth);
        let (zeros, ones) = (&mut outer[depth - 1], &mut inner[0]);
        intersect(ones, zeros, planes, bit);
        let set = Group { lanes: ones.count(), bin: bin | 1 << known, known: known + 1 };
        if set.lanes == lanes {
            stack[depth - 1] = set;
            continue;
        }
        stack[depth - 1] = Group { lanes: lanes - set.lanes, bin, known: known + 1 };
        if set.lanes > 0 {
            zeros.toggle(ones);
            stack[depth] = set;
            depth += 1;
        }
    }
}

/// Turns the planes into one number a lane, and counts those of the lanes in `rows[0]`.
#[inline(always)]
fn visit(counts: &mut [u64], rows: &mut [Plane; 32], planes: &[Plane], bits: &[Wire]) {
    let lanes = rows[0];
    for (row, &bit) in rows.iter_mut().zip(bits) {
        intersect(row, &lanes, planes, bit);
    }
    rows[bits.len()..31].fill(Plane::EMPTY);
    rows[31].fill(|word| !lanes.0[word]);
    transpose(rows);
    let spare = counts.len() - 1;
    for pair in rows.iter().flat_map(|row| &row.0) {
        counts[spare.min(*pair as u32 as usize)] += 1;
        counts[spare.min((pair >> 32) as usize)] += 1;
    }
}
