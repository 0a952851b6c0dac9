//! A card that is yet to be dealt: its value for each face that it can still show.

use super::store::{Facts, Numbers};
use super::{Graph, Operation, TermId, Value};
use deckmath_base::Interval;

/// The entry of a face that the card can no longer show. The lowest other entry is 0.
const GONE: i64 = -1;

/// An operation, the table that it reads with the scale and the offset of its entries, and a constant operand.
pub type Derivation = (Operation, TermId, [i64; 2], i64);

#[derive(Clone, Copy)]
pub struct FaceTable {
    /// Its data are the entries, and then those that occur, in rising order.
    faces: TermId,
    /// What was taken off each entry.
    lowest: i64,
}

impl Graph<'_> {
    pub fn card(&mut self, position: usize, entries: &[i64]) -> Value {
        self.work += 10 * entries.len() as u64;
        let table = self.table(entries.iter().copied().map(Some).collect());
        self.card_of(position as u32, table)
    }

    fn table(&mut self, entries: Vec<Option<i64>>) -> FaceTable {
        let lowest = *entries.iter().flatten().min().expect("a card has a face");
        let mut values = Vec::from_iter(entries.iter().flatten().map(|entry| entry - lowest));
        values.sort_unstable();
        values.dedup();
        let facts = Facts { highest: values[values.len() - 1], ..Facts::default() };
        let data = Vec::from_iter(
            entries.iter().map(|entry| entry.map_or(GONE, |entry| entry - lowest)).chain(values),
        );
        let (faces, _) = self.store.intern(Operation::Faces(entries.len() as u32), &[], &data, |_| facts);
        FaceTable { faces, lowest }
    }

    fn card_of(&mut self, position: u32, FaceTable { faces, lowest }: FaceTable) -> Value {
        self.card_at(position, faces).plus(lowest)
    }

    pub(super) fn card_at(&mut self, position: u32, table: TermId) -> Value {
        self.intern(
            Operation::Card(position),
            &[Value::of(table)],
            Interval::new(0, self.term(table).highest()),
        )
    }

    /// Its position and its table, if `node` is a card.
    #[inline]
    pub(super) fn as_card(&self, node: TermId) -> Option<(u32, TermId)> {
        let term = self.term(node);
        if let Operation::Card(position) = term.operation() {
            Some((position, term.link(0).node()))
        } else {
            None
        }
    }

    /// For each face.
    #[inline]
    pub(super) fn entries(&self, table: TermId) -> Numbers<'_> {
        self.entries_and_values(table).0
    }

    #[inline]
    fn entries_and_values(&self, table: TermId) -> (Numbers<'_>, Numbers<'_>) {
        let term = self.term(table);
        let Operation::Faces(faces) = term.operation() else { unreachable!("it is a table") };
        term.data().split_at(faces as usize)
    }

    /// `function` of `operand` as one more table, if that is a card. `operation` and `constant` name the function.
    pub(super) fn tabulated(
        &mut self,
        operation: Operation,
        operand: Value,
        constant: i64,
        function: impl Fn(i64) -> i64,
    ) -> Option<Value> {
        self.derive(operation, operand, constant, |_, entry| {
            Some(function(entry * operand.scale + operand.offset))
        })
    }

    /// The card of `node`, once it cannot show `face`.
    pub(super) fn without_face(&mut self, node: TermId, face: usize) -> Value {
        self.derive(Operation::Zero, Value::of(node), face as i64, |own, entry| {
            (own != face).then_some(entry)
        })
        .expect("a card")
    }

    fn derive(
        &mut self,
        operation: Operation,
        operand: Value,
        constant: i64,
        entry: impl Fn(usize, i64) -> Option<i64>,
    ) -> Option<Value> {
        let (position, table) = self.as_card(operand.node)?;
        let key = (operation, table, [operand.scale, operand.offset], constant);
        let derived = self.derived.get(&key).copied().unwrap_or_else(|| {
            let entries = self.entries(table).iter().enumerate();
            let entries = Vec::from_iter(entries.map(|(face, own)| (own != GONE).then(|| entry(face, own))?));
            self.work += 100 + 10 * entries.len() as u64;
            let derived = self.table(entries);
            self.derived.insert(key, derived);
            derived
        });
        Some(self.card_of(position, derived))
    }

    /// False only if `value` can never be `sought`.
    pub(super) fn can_be(&self, value: Value, sought: i64) -> bool {
        let gap = sought - value.offset;
        let own = match value.scale {
            0 => return gap == 0,
            1 => gap,
            scale if gap % scale == 0 => gap / scale,
            _ => return false,
        };
        (0..=self.term(value.node).highest()).contains(&own)
            && self.as_card(value.node).is_none_or(|(_, table)| self.entries_and_values(table).1.contain(own))
    }
}
