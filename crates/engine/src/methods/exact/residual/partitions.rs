//! Finds the [`Partition`] of a residual: which classes of an urn it cannot tell apart.
//!
//! A residual sees cards only through its leaves, so it cannot tell apart what none of them can. Its partition is
//! therefore the *meet* of theirs: two classes share a block only if they share one in each. A leaf is
//!
//! - a table read from one card, which pools the classes that have the same entry;
//! - a test that only compares entries with each other (`a == b`, `distinct`, `most`), under which classes with an
//!   entry of their own are exchangeable, as long as the cards already seen have shown each equally often; or
//! - a test of which of two entries is the higher, under which the classes are ordered.
//!
//! Take `a == b and c is an ace`, over the ranks A, K, Q, J:
//!
//! ```text
//! a == b        {A K Q J} exchangeable
//! c is an ace   {A} {K Q J} pooled
//! meet          {A} {K Q J} exchangeable, the weaker of the two
//! ```
//! Residuals share most of their nodes, so the partition of each node, and each meet, is worked out once.

use std::hash::Hash;
use std::iter::StepBy;
use std::ops::{Index, Range};

use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::partition::{Membership, Partition, PartitionId, Symmetry};
use super::{Graph, Operation, Store, TermId, Value, Values};
use crate::methods::exact::reductions::{Reduction, Reductions};
use crate::methods::exact::urn::Urn;

/// That of a residual which reads no card of the urn. A meet with it changes nothing.
const ALL_POOLED: PartitionId = PartitionId::from_raw_unchecked(0);

/// Those of one urn that have been met so far.
pub struct Partitions<'a> {
    urn: &'a Urn,
    all: IndexVec<PartitionId, Partition>,
    ids: FxHashMap<Vec<Membership>, PartitionId>,
    meets: FxHashMap<[PartitionId; 2], PartitionId>,
    of_tables: FxHashMap<TermId, PartitionId>,
    of_orders: FxHashMap<TermId, PartitionId>,
    /// By seat.
    of_nodes: Vec<Option<PartitionId>>,
    pub work: u64,
}

/// A node whose partition is being worked out. Chains of nodes are too long to recurse on.
struct Pending {
    node: TermId,
    so_far: PartitionId,
    /// The places of those that could still split it.
    operands: StepBy<Range<usize>>,
}

impl Index<PartitionId> for Partitions<'_> {
    type Output = Partition;

    fn index(&self, id: PartitionId) -> &Partition {
        &self.all[id]
    }
}

impl<'a> Partitions<'a> {
    pub fn new(urn: &'a Urn) -> Self {
        let mut new = Self {
            urn,
            all: IndexVec::new(),
            ids: FxHashMap::default(),
            meets: FxHashMap::default(),
            of_tables: FxHashMap::default(),
            of_orders: FxHashMap::default(),
            of_nodes: Vec::new(),
            work: 0,
        };
        let first = new.by_key(|_| ((), Symmetry::Pooled));
        debug_assert_eq!(first, ALL_POOLED);
        new
    }

    pub fn of(&mut self, graph: &Graph<'_>, residual: Value) -> PartitionId {
        let found = self.known(residual.node).unwrap_or_else(|| self.work_out(graph, residual.node));
        self.as_allowed(found, graph.reductions)
    }

    pub fn bytes(&self) -> usize {
        8 * self.of_nodes.len() + self.all.len() * (200 + 60 * self.urn.classes.len())
    }

    fn known(&self, node: TermId) -> Option<PartitionId> {
        self.of_nodes.get(Store::seat(node)).copied().flatten()
    }

    fn work_out(&mut self, graph: &Graph<'_>, root: TermId) -> PartitionId {
        self.of_nodes.resize(graph.store.seats(), None);
        let mut stack: SmallVec<[Pending; 8]> = smallvec![self.begin(graph, root)];
        while let Some(top) = stack.last_mut() {
            self.work += 15;
            let next = top.operands.clone().next().filter(|_| !self.all[top.so_far].is_discrete());
            match next.map(|place| graph.operand(top.node, place).node).map(|node| (node, self.known(node))) {
                Some((operand, None)) => stack.push(self.begin(graph, operand)),
                Some((_, Some(own))) => {
                    top.so_far = self.meet(top.so_far, own);
                    top.operands.next();
                }
                None => {
                    self.of_nodes[Store::seat(top.node)] = Some(top.so_far);
                    stack.pop();
                }
            }
        }
        self.known(root).expect("it is the last to be finished")
    }

    /// With what `node` tells apart by itself.
    fn begin(&mut self, graph: &Graph<'_>, node: TermId) -> Pending {
        let term = graph.term(node);
        let pending =
            |so_far, operands: usize, step| Pending { node, so_far, operands: (0..operands).step_by(step) };
        if let Some(table) = self.table_of(graph, node) {
            return pending(self.by_entries(graph, table), 0, 1);
        }
        let compared = |sought| self.table_compared(graph, graph.operand(node, 0).node, sought);
        match term.operation() {
            Operation::Is(sought) if let Some((table, 0)) = compared(sought) => {
                pending(self.by_repeats(graph, table, |_| 0), 0, 1)
            }
            Operation::AtLeast(least) if let Some((table, 0 | 1)) = compared(least) => {
                pending(self.by_order(graph, table), 0, 1)
            }
            // Every other operand is whether a term is there, which may read the cards in any way.
            Operation::Repeated(_) | Operation::Most(_)
                if let Some(own) = self.of_repeats(graph, &Values::from_iter(graph.operands(node))) =>
            {
                pending(own, term.operands(), 2)
            }
            _ => pending(ALL_POOLED, term.operands(), 1),
        }
    }

    /// Its table, if `node` is a card of this urn.
    fn table_of(&self, graph: &Graph<'_>, node: TermId) -> Option<TermId> {
        graph.as_card(node).filter(|&(position, _)| self.urn.holds(position as usize)).map(|(_, table)| table)
    }

    /// If `sum` is the gap between the entries of two cards in one table: that table, and the gap at which the node is `sought`.
    /// `a == b` is kept as `a - b == 0`, and `a > b` as `a - b >= 1`.
    fn table_compared(&self, graph: &Graph<'_>, sum: TermId, sought: i64) -> Option<(TermId, i64)> {
        let term = Some(graph.term(sum))
            .filter(|term| term.operation() == Operation::Sum && term.operands() == 2)?;
        let [a, b] = [0, 1].map(|place| graph.operand(sum, place));
        let table = self.table_of(graph, a.node)?;
        let is_difference = self.table_of(graph, b.node) == Some(table) && a.scale == -b.scale;
        is_difference.then_some((table, sought + term.base()))
    }

    /// For a statistic that counts equal terms, if all those to come are read from their cards in the same way.
    fn of_repeats(&mut self, graph: &Graph<'_>, operands: &[Value]) -> Option<PartitionId> {
        let terms = operands.as_chunks::<2>().0;
        let (seen, to_come) =
            terms.split_at(terms.partition_point(|term| term.iter().all(|part| part.is_constant())));
        let &[_, first] = to_come.first()?;
        let table = self.table_of(graph, first.node)?;
        let is_like_first = |&[_, value]: &[Value; 2]| {
            self.table_of(graph, value.node) == Some(table)
                && (value.scale, value.offset) == (first.scale, first.offset)
        };
        let times_seen = |entry: i64| {
            seen.iter().filter(|[_, value]| value.offset == entry * first.scale + first.offset).count()
        };
        to_come.iter().all(is_like_first).then(|| self.by_repeats(graph, table, times_seen))
    }

    fn by_entries(&mut self, graph: &Graph<'_>, table: TermId) -> PartitionId {
        if let Some(&known) = self.of_tables.get(&table) {
            return known;
        }
        let entries = Vec::from_iter(graph.entries(table).iter());
        let sides = self.urn.sides;
        let found = self.by_key(|class| (&entries[class * sides..][..sides], Symmetry::Pooled));
        *self.of_tables.entry(table).or_insert(found)
    }

    /// For entries of which only the higher is asked for. That helps if they rise or fall from class to class.
    fn by_order(&mut self, graph: &Graph<'_>, table: TermId) -> PartitionId {
        if let Some(&known) = self.of_orders.get(&table) {
            return known;
        }
        let entries = Vec::from_iter(graph.entries(table).iter());
        let found = match self.urn.sides == 1
            && (entries.is_sorted_by(|a, b| a < b) || entries.is_sorted_by(|a, b| a > b))
        {
            true => self.by_key(|_| ((), Symmetry::Ordered)),
            false => self.by_entries(graph, table),
        };
        *self.of_orders.entry(table).or_insert(found)
    }

    /// For entries that are only compared with each other.
    fn by_repeats(
        &mut self,
        graph: &Graph<'_>,
        table: TermId,
        times_seen: impl Fn(i64) -> usize,
    ) -> PartitionId {
        #[derive(PartialEq, Eq, Hash)]
        enum Key<'e> {
            /// No other class has its entry, which has been seen so often.
            Own(usize),
            Shared(&'e [i64]),
        }
        let entries = Vec::from_iter(graph.entries(table).iter());
        let sides = self.urn.sides;
        let mut faces_with = FxHashMap::<i64, usize>::default();
        entries.iter().for_each(|&entry| *faces_with.entry(entry).or_default() += 1);
        self.by_key(|class| match &entries[class * sides..][..sides] {
            own if faces_with[&own[0]] == sides && own[0] == own[sides - 1] => {
                (Key::Own(times_seen(own[0])), Symmetry::Exchangeable)
            }
            own => (Key::Shared(own), Symmetry::Pooled),
        })
    }

    fn meet(&mut self, a: PartitionId, b: PartitionId) -> PartitionId {
        if a == b || a.min(b) == ALL_POOLED {
            return a.max(b);
        }
        if let Some(&known) = self.meets.get(&[a, b]) {
            return known;
        }
        let [first, second] = [a, b].map(|id| self.all[id].members.clone());
        let leaders = |class: usize| [first[class].leader, second[class].leader];
        // For each class, the first of its neighbours that share its blocks.
        let runs = Vec::from_iter((0..first.len()).scan(0, |start, class| {
            *start = if leaders(class) == leaders(*start) { *start } else { class };
            Some(*start as u16)
        }));
        let meet = self.by_key(|class| match first[class].symmetry.max(second[class].symmetry) {
            Symmetry::Ordered => ([runs[class], u16::MAX], Symmetry::Ordered),
            weaker => (leaders(class), weaker),
        });
        *self.meets.entry([a, b]).or_insert(meet)
    }

    /// With the blocks broken up whose reduction is switched off.
    fn as_allowed(&mut self, id: PartitionId, reductions: &Reductions) -> PartitionId {
        let is_allowed = |symmetry: Symmetry| match symmetry {
            Symmetry::Pooled => reductions.allow(Reduction::Pooling),
            Symmetry::Exchangeable => reductions.allow(Reduction::Exchange),
            Symmetry::Ordered => reductions.allow(Reduction::Order),
        };
        if self.all[id].shared_blocks().all(|block| is_allowed(block.symmetry)) {
            return id;
        }
        let members = self.all[id].members.clone();
        self.by_key(|class| {
            let Membership { leader, symmetry } = members[class];
            let stays = usize::from(leader) != class && is_allowed(symmetry);
            (if stays { leader.into() } else { class }, symmetry)
        })
    }

    /// With a block for each key.
    fn by_key<K: Hash + Eq>(&mut self, key: impl Fn(usize) -> (K, Symmetry)) -> PartitionId {
        let mut leaders = FxHashMap::default();
        let members = Vec::from_iter((0..self.urn.classes.len()).map(|class| {
            let (key, symmetry) = key(class);
            Membership { leader: *leaders.entry(key).or_insert(class as u16), symmetry }
        }));
        self.work += 200 + 40 * members.len() as u64;
        *self.ids.entry(members).or_insert_with_key(|members| self.all.push(Partition::new(members.clone())))
    }
}
