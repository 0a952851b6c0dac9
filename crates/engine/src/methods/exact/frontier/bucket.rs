//! Partial deals end to end, with an index to merge those that are the same.
//!
//! In a large layer, finding one misses the cache twice: for its slot, and then for its key. The index is a plain array so that
//! both can be [fetched](Bucket::fetch) for many at once, which overlaps the waits.

use std::hint::black_box;

use super::Shape;
use crate::methods::exact::{hash, limbs};

pub struct Bucket {
    shape: Shape,
    pub deals: Vec<u64>,
    len: usize,
    /// A power of two of them. The bits that number a slot have a place, from 1; the others have more of its hash.
    slots: Vec<u32>,
}

impl Bucket {
    pub fn with_room_for(shape: Shape, deals: usize) -> Self {
        Self { shape, deals: Vec::new(), len: 0, slots: vec![0; (deals / 5 * 8 + 16).next_power_of_two()] }
    }

    /// The slots in which a deal with that `hash` may be, up to an empty one: the place of each deal whose hash agrees, and then
    /// as an error the empty slot, with the bits of the hash to put in it.
    #[inline]
    fn candidates(&self, hash: u64) -> impl FnMut() -> Result<usize, (usize, u32)> {
        let mask = self.slots.len() - 1;
        let tag = (hash >> u32::BITS) as u32 & !(mask as u32);
        let mut next = hash as usize;
        move || loop {
            let slot = next & mask;
            next = slot + 1;
            match self.slots[slot] {
                0 => return Err((slot, tag)),
                entry if (entry ^ tag) as usize <= mask => return Ok((entry ^ tag) as usize - 1),
                _ => {}
            }
        }
    }

    /// Brings into the cache what adding deals with these `hashes` will read.
    pub fn fetch(&self, hashes: impl Iterator<Item = u64> + Clone) {
        let mask = self.slots.len() - 1;
        black_box(hashes.clone().fold(0, |all, hash| all ^ self.slots[hash as usize & mask]));
        let ends = |place: usize| {
            let deal = &self.deals[place * self.shape.words()..][..self.shape.words()];
            deal[0] ^ deal[deal.len() - 1]
        };
        black_box(hashes.fold(0, |all, hash| all ^ self.candidates(hash)().map_or(0, ends)));
    }

    /// Whether it is new.
    #[inline]
    pub fn add(&mut self, deal: &[u64], hash: u64) -> bool {
        let shape = self.shape;
        let (key, count) = deal.split_at(shape.key);
        match self.find(key, hash) {
            Ok(place) => {
                limbs::add(&mut self.deals[place * shape.words() + shape.key..][..shape.limbs], count);
                false
            }
            Err((slot, tag)) => {
                self.len += 1;
                self.slots[slot] = tag | self.len as u32;
                self.deals.extend_from_slice(deal);
                if self.len > self.slots.len() / 8 * 5 {
                    self.grow();
                }
                true
            }
        }
    }

    #[inline]
    fn find(&self, key: &[u64], hash: u64) -> Result<usize, (usize, u32)> {
        let mut next = self.candidates(hash);
        loop {
            let place = next()?;
            // Keys are a few words, too short to be worth a call.
            if self.deals[place * self.shape.words()..].iter().zip(key).all(|(a, b)| a == b) {
                return Ok(place);
            }
        }
    }

    #[inline(never)]
    fn grow(&mut self) {
        self.slots = vec![0; 2 * self.slots.len()];
        for (place, deal) in (1..).zip(self.deals.chunks_exact(self.shape.words())) {
            let next = self.candidates(hash::of_words(&deal[..self.shape.key]));
            let (slot, tag) = std::iter::repeat_with(next).find_map(Result::err).expect("a slot is empty");
            self.slots[slot] = tag | place;
        }
    }
}
