//! The terms of a graph, each once, which any number of threads can read and add to.
//!
//! Residuals share most of their terms. Threads with a copy each would mostly do the same work, and then have to merge it. Here a
//! term that one thread has made or rewritten is there for all.
//!
//! A large index misses the cache at nearly every look. But most terms are the only one whose latest operand is that one, and that
//! has just been read. So each term has a slot for such a *parent*, and the index has only those that found it taken.

mod arena;
mod garbage;
mod index;
mod term;

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use self::arena::Arena;
use self::index::{Index, Probe};
pub use self::term::{Facts, Link, Numbers, Term};
use self::term::{HEAD, KEY_HEAD, key_head, latest_operand};
use super::operation::Operation;
use super::value::{TermId, Value};
use crate::methods::exact::hash;

/// A thread claims so many words at a time.
const BLOCK: usize = 512;

struct Shared {
    arena: Arena,
    index: Index,
    /// The terms in the index, but for those that a thread has yet to report.
    indexed: AtomicUsize,
}

/// One thread's way to the terms.
pub struct Store {
    shared: Arc<Shared>,
    /// The words that it alone may fill.
    block: Range<u32>,
    /// How many terms it has put in the index since it last said.
    unreported: usize,
    key: Vec<u64>,
}

impl Store {
    pub fn with_room_for(terms: usize) -> Self {
        let arena = Arena::default();
        // Zeros are the term of all constants.
        arena.claim(HEAD);
        let index = Index::with_room_for(terms.max(2 * BLOCK / HEAD));
        Self::of(Arc::new(Shared { arena, index, indexed: AtomicUsize::new(0) }))
    }

    fn of(shared: Arc<Shared>) -> Self {
        Self { shared, block: 0..0, unreported: 0, key: Vec::new() }
    }

    /// The same terms, for another thread.
    pub fn share(&self) -> Self {
        Self::of(self.shared.clone())
    }

    #[inline]
    pub fn term(&self, node: TermId) -> Term<'_> {
        Term::at(self.shared.arena.from(node))
    }

    /// A number of its own, below [`Self::seats`].
    #[inline]
    pub fn seat(node: TermId) -> usize {
        Arena::rank(node.raw()) / HEAD
    }

    pub fn seats(&self) -> usize {
        self.shared.arena.len() / HEAD + 1
    }

    /// Past any limit, if terms are about to run out of numbers.
    pub fn bytes(&self) -> usize {
        match self.shared.arena.len() {
            words if words as u64 > Arena::MOST_WORDS => usize::MAX / 4,
            words => 8 * words + self.shared.index.bytes(),
        }
    }

    #[inline]
    pub fn value(&self, link: Link) -> Value {
        link.value().unwrap_or_else(|| self.scaled(link.node()))
    }

    #[inline(never)]
    fn scaled(&self, node: TermId) -> Value {
        let term = self.term(node);
        Value { node: term.link(0).node(), scale: term.data().get(0), offset: term.data().get(1) }
    }

    #[inline]
    pub fn link(&mut self, value: Value) -> Link {
        Link::of(value).unwrap_or_else(|| self.link_to_scaled(value))
    }

    #[inline(never)]
    fn link_to_scaled(&mut self, Value { node, scale, offset }: Value) -> Link {
        let [shape, argument] = key_head(Operation::Scaled, 1, 2);
        let key = [shape, argument, node.raw().into(), scale as u64, offset as u64];
        Link::to_scaled(self.find_or_add(&key, |_| Facts::default()).0)
    }

    /// The one term with this operation, operands and data, and whether it is new. `facts` are asked for only then.
    #[inline]
    pub fn intern(
        &mut self,
        operation: Operation,
        operands: &[Value],
        data: &[i64],
        facts: impl Fn(&Self) -> Facts,
    ) -> (TermId, bool) {
        let mut key = std::mem::take(&mut self.key);
        key.clear();
        key.extend(key_head(operation, operands.len(), data.len()));
        key.extend(operands.iter().map(|&operand| self.link(operand).0));
        key.extend(data.iter().map(|&number| number as u64));
        let found = self.find_or_add(&key, facts);
        self.key = key;
        found
    }

    #[inline]
    fn find_or_add(&mut self, key: &[u64], facts: impl Fn(&Self) -> Facts) -> (TermId, bool) {
        let size = Term::size_for(key);
        if self.block.len() < size {
            self.claim_block(size);
        }
        let new = TermId::from_raw_unchecked(self.block.start);
        let written = || {
            // A term that another thread added first may have been left here.
            self.term(new).wipe();
            self.term(new).write(key, facts(self));
            new
        };
        let probe =
            Probe { hash: hash::of_words(key) as u32, is_it: |own| self.term(own).has_key(key), written };
        let (found, is_indexed) = self.look_up(key, &probe);
        if found == new {
            self.block.start += size as u32;
            self.unreported += usize::from(is_indexed);
        }
        (found, found == new)
    }

    /// With whether that took the index.
    #[inline]
    fn look_up(
        &self,
        key: &[u64],
        probe: &Probe<impl Fn(TermId) -> bool, impl Fn() -> TermId>,
    ) -> (TermId, bool) {
        match probe.at(self.term(latest_operand(key)).parent()) {
            Some(found) => (found, false),
            None => (self.shared.index.find_or_add(probe), true),
        }
    }

    #[inline(never)]
    fn claim_block(&mut self, words: usize) {
        self.shared.indexed.fetch_add(std::mem::take(&mut self.unreported), Relaxed);
        self.block = self.shared.arena.claim(words.max(BLOCK));
        self.make_room();
    }

    /// Whether threads should stop sharing it for a moment, to [make room](Self::make_room).
    pub fn is_crowded(&self) -> bool {
        self.shared.indexed.load(Relaxed) > self.shared.index.room()
    }

    /// Unless another thread has the terms too.
    pub fn make_room(&mut self) {
        if self.is_crowded()
            && let Some(Shared { index, indexed, .. }) = Arc::get_mut(&mut self.shared)
        {
            index.grow_to(2 * *indexed.get_mut());
        }
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.shared.indexed.fetch_add(self.unreported, Relaxed);
    }
}

#[test]
fn a_term_that_another_thread_added_first_leaves_no_trace() {
    let mut store = Store::with_room_for(0);
    let rival = std::cell::RefCell::new(store.share());
    let table = |store: &mut Store, facts: &dyn Fn(&Store) -> Facts| {
        store.intern(Operation::Faces(40), &[], &[1; 40], facts)
    };
    // The facts are asked for between the look at a slot and the try to fill it.
    let overtaken = |_: &Store| {
        table(&mut rival.borrow_mut(), &|_| Facts::default());
        Facts::default()
    };
    let (_, is_new) = table(&mut store, &overtaken);
    assert!(!is_new);
    for digit in 0..4 {
        let (roll, _) = store.intern(Operation::Roll(digit), &[], &[], |_| Facts::default());
        assert!(store.term(roll).became(1).is_none() && store.term(roll).parent().load(Relaxed) == 0);
    }
}
