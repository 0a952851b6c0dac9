//! Copies the terms that are still needed to a new store. They keep their order, so operands that were sorted still are.

use std::convert::Infallible;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::{BLOCK, KEY_HEAD, Link, Probe, Store};
use crate::methods::exact::crew::{self, Portions};
use crate::methods::exact::hash;
use crate::methods::exact::residual::value::{TermId, Value};

/// What is known of the term in a seat. Both are 0 unless it is needed.
#[derive(bytemuck::Zeroable)]
struct Mark {
    /// Its old number, and in the end its new one.
    node: AtomicU32,
    size: AtomicU32,
}

impl Store {
    /// Drops every term that `roots` do not need, and renumbers those. Gives how many are left.
    pub fn collect_garbage(&mut self, roots: &mut [&mut Value], threads: usize) -> usize {
        let mut marks = self.mark(roots, threads);
        let mut needed = Vec::new();
        for Mark { node, size } in &mut marks {
            needed.extend(
                (*size.get_mut() > 0).then_some((TermId::from_raw(*node.get_mut()), *size.get_mut())),
            );
        }
        let kept = Self::with_room_for(needed.len());
        let mut block = 0..0;
        for &(node, size) in &needed {
            if block.len() < size as usize {
                block = kept.shared.arena.claim(BLOCK.max(size as usize));
            }
            *marks[Self::seat(node)].node.get_mut() = block.start;
            block.start += size;
        }
        let renumbered = |node: TermId| TermId::from_raw(marks[Self::seat(node)].node.load(Relaxed));

        let terms = needed.len();
        let portions = Portions::new(&mut needed, threads);
        let Ok(()) = crew::each(0..threads, |thread, _| {
            let mut key = Vec::new();
            let mut kept = kept.share();
            for &mut (node, _) in std::iter::from_fn(|| portions.next(thread)).flatten() {
                let term = self.term(node);
                key.clear();
                key.extend(term.key());
                for word in &mut key[KEY_HEAD..][..term.operands()] {
                    *word = Link(*word).with_node(renumbered(Link(*word).node())).0;
                }
                let new = renumbered(node);
                kept.term(new).write(&key, term.facts());
                let probe = Probe { hash: hash::of_words(&key) as u32, is_it: |_| false, written: || new };
                kept.unreported += usize::from(kept.look_up(&key, &probe).1);
            }
            Ok::<_, Infallible>(())
        });
        roots.iter_mut().for_each(|root| root.node = renumbered(root.node));
        *self = kept;
        terms
    }

    /// For each seat.
    fn mark(&self, roots: &mut [&mut Value], threads: usize) -> Vec<Mark> {
        let marks = bytemuck::zeroed_vec::<Mark>(self.seats());
        let portions = Portions::new(roots, threads);
        let Ok(()) = crew::each(0..threads, |thread, _| {
            let mut pending = Vec::new();
            let reach = |node: TermId, pending: &mut Vec<TermId>| {
                let mark = &marks[Self::seat(node)].node;
                if mark.load(Relaxed) != node.raw() {
                    mark.store(node.raw(), Relaxed);
                    pending.push(node);
                }
            };
            while let Some(roots) = portions.next(thread) {
                roots.iter().for_each(|root| reach(root.node, &mut pending));
                while let Some(node) = pending.pop() {
                    let term = self.term(node);
                    marks[Self::seat(node)].size.store(term.size() as u32, Relaxed);
                    term.links().for_each(|link| reach(link.node(), &mut pending));
                }
            }
            Ok::<_, Infallible>(())
        });
        marks
    }
}
