//! Finds a term by its hash, with no lock.
//!
//! A slot has a hash and a term. It is filled once, by compare and swap, and a search tries slots in a fixed order. So of two
//! threads that add the same term, the later is sure to come upon the earlier's.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{AcqRel, Acquire};

use crate::methods::exact::residual::value::TermId;

/// In a table that is half full, so many taken slots in a row all but never occur.
const MOST_PROBES: usize = 128;
const EMPTY: u64 = 0;

/// For the term that `is_it`, or else for a place for the one that is `written`. That is asked for before each try to add it.
pub struct Probe<I, W> {
    pub hash: u32,
    pub is_it: I,
    pub written: W,
}

fn term_in(entry: u64) -> TermId {
    TermId::from_raw_unchecked(entry as u32)
}

impl<I: Fn(TermId) -> bool, W: Fn() -> TermId> Probe<I, W> {
    /// `None` if another term has that slot.
    #[inline(always)]
    pub fn at(&self, slot: &AtomicU64) -> Option<TermId> {
        let mut entry = slot.load(Acquire);
        if entry == EMPTY {
            let term = (self.written)();
            let own = u64::from(self.hash) << u32::BITS | u64::from(term.raw());
            match slot.compare_exchange(EMPTY, own, AcqRel, Acquire) {
                Ok(_) => return Some(term),
                Err(earlier) => entry = earlier,
            }
        }
        Some(term_in(entry)).filter(|&term| (entry >> u32::BITS) as u32 == self.hash && (self.is_it)(term))
    }
}

pub struct Index {
    /// With [`MOST_PROBES`] to spare, so that no search wraps round.
    slots: Box<[AtomicU64]>,
    /// It cannot grow while threads share it. What finds no slot meanwhile goes here.
    overflow: OnceLock<Box<Self>>,
}

impl Index {
    /// Half full with so many `terms`.
    pub fn with_room_for(terms: usize) -> Self {
        Self { slots: bytemuck::zeroed_slice_box(2 * terms + MOST_PROBES), overflow: OnceLock::new() }
    }

    pub fn room(&self) -> usize {
        (self.slots.len() - MOST_PROBES) / 2
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.slots) + self.overflow.get().map_or(0, |overflow| overflow.bytes())
    }

    /// Slots are in the order of their hashes, so growing goes through both tables from end to end.
    #[inline]
    fn first_slot(&self, hash: u32) -> usize {
        ((u64::from(hash) * 2 * self.room() as u64) >> u32::BITS) as usize
    }

    #[inline]
    pub fn find_or_add(&self, probe: &Probe<impl Fn(TermId) -> bool, impl Fn() -> TermId>) -> TermId {
        let mut table = self;
        loop {
            let slots = &table.slots[table.first_slot(probe.hash)..][..MOST_PROBES];
            if let Some(found) = slots.iter().find_map(|slot| probe.at(slot)) {
                return found;
            }
            table = table.overflow.get_or_init(|| Self::with_room_for(2 * table.room()).into());
        }
    }

    pub fn grow_to(&mut self, terms: usize) {
        let mut next = Some(std::mem::replace(self, Self::with_room_for(terms)));
        while let Some(Self { slots, overflow }) = next {
            slots
                .into_iter()
                .map(AtomicU64::into_inner)
                .filter(|&entry| entry != EMPTY)
                .for_each(|entry| self.put(entry));
            next = overflow.into_inner().map(|overflow| *overflow);
        }
    }

    fn put(&mut self, entry: u64) {
        let hash = (entry >> u32::BITS) as u32;
        let first = self.first_slot(hash);
        let mut probes = self.slots[first..][..MOST_PROBES].iter_mut().map(AtomicU64::get_mut);
        match probes.find(|slot| **slot == EMPTY) {
            Some(slot) => *slot = entry,
            None => _ = self.find_or_add(&Probe { hash, is_it: |_| false, written: || term_in(entry) }),
        }
    }
}

#[test]
fn threads_agree_on_each_term_even_past_the_room() {
    const KEYS: u32 = 20_000;
    let mut index = Index::with_room_for(16);
    // Each thread has a term of its own to offer for each key, and two keys share each hash.
    let add_all = |index: &Index, thread: u32| {
        Vec::from_iter((1..=KEYS).map(|key| {
            let hash = (key / 2).wrapping_mul(0x9e37_79b9);
            let is_it = |term: TermId| term.raw() / 8 == key;
            index.find_or_add(&Probe { hash, is_it, written: || TermId::from_raw(8 * key + thread) })
        }))
    };
    let found = std::thread::scope(|scope| {
        let (index, add_all) = (&index, &add_all);
        [0, 1, 2, 3].map(|thread| scope.spawn(move || add_all(index, thread))).map(|own| own.join().unwrap())
    });
    assert!(found.iter().all(|own| *own == found[0]));
    assert!(found[0].iter().map(|term| term.raw() / 8).eq(1..=KEYS));
    index.grow_to(KEYS as usize);
    assert!(index.overflow.get().is_none() && add_all(&index, 7) == found[0]);
}
