//! Hashes short runs of words that are packed with small numbers.
//!
//! A product moves bits only upwards. Without a rotation, the numbers at the top of each word would reach few bits of the hash.

const ODD: u64 = 0x9e37_79b9_7f4a_7c15;

#[derive(Clone, Copy, Default)]
pub struct WordHash(u64);

impl WordHash {
    #[inline]
    pub fn and(self, word: u64) -> Self {
        Self((self.0.rotate_left(29) ^ word).wrapping_mul(ODD))
    }

    #[inline]
    pub fn finish(self) -> u64 {
        let mixed = (self.0 ^ self.0 >> u32::BITS).wrapping_mul(ODD);
        mixed ^ mixed >> u32::BITS
    }
}

#[inline]
pub fn of_words(words: &[u64]) -> u64 {
    words.iter().fold(WordHash::default(), |hash, &word| hash.and(word)).finish()
}
