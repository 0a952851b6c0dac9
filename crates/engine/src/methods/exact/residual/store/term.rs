//! How a term lies in the arena. All that a pass needs of it is in a row, and mostly in one or two cache lines.
//!
//! ```text
//! parent   pass   became   reads   base   highest │ shape   argument   operands…   data…
//!          ╰─ a note ─╯    ╰────── facts ───────╯   ╰─ the key: what makes it this term ─╯
//! ```
//! Only the first three words change once other threads can see a term.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crate::methods::exact::residual::operation::Operation;
use crate::methods::exact::residual::value::{TermId, Value};

const PARENT: usize = 0;
const PASS: usize = 1;
const BECAME: usize = 2;
const READS: usize = 3;
const BASE: usize = 4;
const HIGHEST: usize = 5;
/// From its lowest bit: the kind of operation, how many operands, and how many words of data.
const SHAPE: usize = 6;
const ARGUMENT: usize = 7;
pub const HEAD: usize = 8;
/// Where the operands start in a key.
pub const KEY_HEAD: usize = HEAD - SHAPE;
const COUNT_BITS: u32 = 28;

/// A [`Value`] in a word. From its lowest bit: the term, the scale and the offset.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Link(pub u64);

impl Link {
    const SCALE_BITS: u32 = 10;
    /// The scale of a link to a term that is [`Operation::Scaled`].
    const ESCAPE: i64 = -1 << (Self::SCALE_BITS - 1);

    #[inline]
    fn new(Value { node, scale, offset }: Value) -> Self {
        let fields = offset << Self::SCALE_BITS | scale & ((1 << Self::SCALE_BITS) - 1);
        Self((fields as u64) << u32::BITS | u64::from(node.raw()))
    }

    /// `None` if it does not fit.
    #[inline]
    pub fn of(value: Value) -> Option<Self> {
        Some(Self::new(value)).filter(|link| link.value() == Some(value))
    }

    pub fn to_scaled(node: TermId) -> Self {
        Self::new(Value { node, scale: Self::ESCAPE, offset: 0 })
    }

    #[inline]
    pub fn node(self) -> TermId {
        TermId::from_raw_unchecked(self.0 as u32)
    }

    pub fn with_node(self, node: TermId) -> Self {
        Self(self.0 >> u32::BITS << u32::BITS | u64::from(node.raw()))
    }

    /// `None` if its term has the scale and the offset.
    #[inline]
    pub fn value(self) -> Option<Value> {
        let offset_from = u32::BITS + Self::SCALE_BITS;
        let scale = (self.0 << (u64::BITS - offset_from)) as i64 >> (u64::BITS - Self::SCALE_BITS);
        (scale != Self::ESCAPE).then_some(Value {
            node: self.node(),
            scale,
            offset: self.0 as i64 >> offset_from,
        })
    }
}

/// What follows from a term's key. Its value is that of its operation less `base`, and so runs from 0 to `highest`.
#[derive(Clone, Copy, Default)]
pub struct Facts {
    pub base: i64,
    pub highest: i64,
    /// A bit for each input that it reads. Inputs share bits, so only a clear one is certain.
    pub reads: u64,
}

/// How a key starts.
#[inline]
pub fn key_head(operation: Operation, operands: usize, data: usize) -> [u64; KEY_HEAD] {
    let (kind, argument) = operation.encode();
    [u64::from(kind) | (operands as u64 | (data as u64) << COUNT_BITS) << u8::BITS, argument as u64]
}

#[inline]
fn operands_in(shape: u64) -> usize {
    (shape >> u8::BITS) as usize % (1 << COUNT_BITS)
}

/// Of those in a `key`. A term with none has that of constants.
#[inline]
pub fn latest_operand(key: &[u64]) -> TermId {
    key[KEY_HEAD..][..operands_in(key[0])]
        .iter()
        .fold(TermId::ZERO, |latest, &word| latest.max(Link(word).node()))
}

#[derive(Clone, Copy)]
pub struct Term<'a> {
    head: &'a [AtomicU64; HEAD],
    /// To the end of its segment.
    rest: &'a [AtomicU64],
}

impl<'a> Term<'a> {
    #[inline]
    pub fn at(words: &'a [AtomicU64]) -> Self {
        let (head, rest) = words.split_first_chunk().expect("a term is whole");
        Self { head, rest }
    }

    /// How many words one with this `key` takes.
    pub fn size_for(key: &[u64]) -> usize {
        SHAPE + key.len()
    }

    /// Empties its slot and its note.
    #[inline]
    pub fn wipe(self) {
        self.head[..READS].iter().for_each(|word| word.store(0, Relaxed));
    }

    /// All but those.
    #[inline]
    pub fn write(self, key: &[u64], Facts { base, highest, reads }: Facts) {
        let head = [reads, base as u64, highest as u64, key[0], key[1]];
        self.head[READS..].iter().zip(head).for_each(|(own, word)| own.store(word, Relaxed));
        self.rest[..key.len() - KEY_HEAD]
            .iter()
            .zip(&key[KEY_HEAD..])
            .for_each(|(own, &word)| own.store(word, Relaxed));
    }

    #[inline]
    fn word(self, place: usize) -> u64 {
        self.head[place].load(Relaxed)
    }

    #[inline]
    pub fn operation(self) -> Operation {
        Operation::decode(self.word(SHAPE) as u8, self.word(ARGUMENT) as i64)
    }

    #[inline]
    pub fn base(self) -> i64 {
        self.word(BASE) as i64
    }

    #[inline]
    pub fn highest(self) -> i64 {
        self.word(HIGHEST) as i64
    }

    #[inline]
    pub fn reads(self) -> u64 {
        self.word(READS)
    }

    pub fn facts(self) -> Facts {
        Facts { base: self.base(), highest: self.highest(), reads: self.reads() }
    }

    #[inline]
    pub fn operands(self) -> usize {
        operands_in(self.word(SHAPE))
    }

    #[inline]
    pub fn link(self, operand: usize) -> Link {
        Link(self.rest[operand].load(Relaxed))
    }

    #[inline]
    pub fn links(self) -> impl Iterator<Item = Link> + Clone + 'a {
        self.rest[..self.operands()].iter().map(|word| Link(word.load(Relaxed)))
    }

    #[inline]
    pub fn data(self) -> Numbers<'a> {
        Numbers(&self.rest[self.operands()..][..(self.word(SHAPE) >> (u8::BITS + COUNT_BITS)) as usize])
    }

    pub fn size(self) -> usize {
        HEAD + self.operands() + self.data().0.len()
    }

    pub fn key(self) -> impl Iterator<Item = u64> + 'a {
        self.head[SHAPE..].iter().chain(&self.rest[..self.size() - HEAD]).map(|word| word.load(Relaxed))
    }

    #[inline]
    pub fn has_key(self, key: &[u64]) -> bool {
        [self.word(SHAPE), self.word(ARGUMENT)] == key[..KEY_HEAD]
            && self.rest.iter().zip(&key[KEY_HEAD..]).all(|(own, &word)| own.load(Relaxed) == word)
    }

    /// A slot for the first term whose latest operand it is.
    #[inline]
    pub fn parent(self) -> &'a AtomicU64 {
        &self.head[PARENT]
    }

    /// What it became in that `pass`, if any thread has got that far.
    #[inline]
    pub fn became(self, pass: u64) -> Option<Link> {
        (self.head[PASS].load(Acquire) == pass).then(|| Link(self.head[BECAME].load(Acquire)))
    }

    /// Two threads may do this at once. Either's word will do, as both have the same value.
    #[inline]
    pub fn note(self, pass: u64, became: Link) {
        self.head[BECAME].store(became.0, Release);
        self.head[PASS].store(pass, Release);
    }
}

/// The data of a term.
#[derive(Clone, Copy)]
pub struct Numbers<'a>(&'a [AtomicU64]);

impl<'a> Numbers<'a> {
    #[inline]
    pub fn get(self, place: usize) -> i64 {
        self.0[place].load(Relaxed) as i64
    }

    pub fn iter(self) -> impl Iterator<Item = i64> + 'a {
        self.0.iter().map(|word| word.load(Relaxed) as i64)
    }

    #[inline]
    pub fn split_at(self, place: usize) -> (Self, Self) {
        let (before, after) = self.0.split_at(place);
        (Self(before), Self(after))
    }

    /// They must be in rising order.
    #[inline]
    pub fn contain(self, sought: i64) -> bool {
        self.0.binary_search_by_key(&sought, |word| word.load(Relaxed) as i64).is_ok()
    }
}

#[test]
fn a_link_has_a_value_whole_or_not_at_all() {
    let fits = |scale, offset| Link::of(Value { node: TermId::from_raw(u32::MAX), scale, offset }).is_some();
    assert!(fits(511, (1 << 21) - 1) && fits(-511, -1 << 21) && fits(0, 0));
    assert!(!(fits(512, 0) || fits(-512, 0) || fits(1, 1 << 21) || fits(1, i64::MIN) || fits(1 << 32, 0)));
}
