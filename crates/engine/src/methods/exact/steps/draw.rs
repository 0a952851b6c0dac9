//! The step that deals one position.
//!
//! A partial deal goes on in one way for each card that is left, but most of those ways meet again at once. Cards
//! of one class leave the same residual. So do the classes of one [block](Partition), up to their names: to deal
//! any of them is to rename it as the block's leader, and to deal the leader. So the rules are rewritten for the
//! leaders alone, and the other classes only add to the number of ways.
//!
//! Say that the residual is `a == b`, and 4, 4, 3 and 2 cards are left of four exchangeable ranks. Dealing `a`
//! takes one rewrite, to `b is the leader`, and three additions in place of thirteen:
//!
//! ```text
//! a is from a rank with   ways    left, leader first   canonical under `b is the leader`
//! 4 cards                 4 · 2   3, 4, 3, 2           3, 9, 0, 0
//! 3 cards                 3       2, 4, 4, 2           2, 10, 0, 0
//! 2 cards                 2       1, 4, 3, 4           1, 11, 0, 0
//! ```
//! A position that the residual no longer reads is *skipped*. A shuffled pile is as likely to have any card there
//! as last of all, so it is only counted, and dealt from what remains when the urn is closed.
//!
//! With [exceptions](Unfolding::Exceptions) every position is skipped, as if its card did what is *usual*. Each card that does
//! otherwise is then dealt twice: added with its own residual, and subtracted with the usual one. In `count(card == pos)`
//! only card 1 is ever named at position 1, and it is pooled with the earlier ones right after.

use super::layer::{Layer, Residual};
use super::stepper::Stepper;
use crate::methods::exact::budget::Overrun;
use crate::methods::exact::frontier::Transition;
use crate::methods::exact::plan::Unfolding;
use crate::methods::exact::reductions::Reduction;
use crate::methods::exact::residual::{Change, Graph, Partition, PartitionId, Partitions, Symmetry};
use crate::methods::exact::urn::Urn;

/// Where each residual that is in use goes for each face. It has a row for each.
struct DrawTable {
    faces: usize,
    /// Filled in only for the faces of leaders.
    transitions: Vec<Transition>,
    is_skipped: Vec<bool>,
    partitions: Vec<PartitionId>,
}

impl DrawTable {
    fn row(&self, row: usize) -> &[Transition] {
        &self.transitions[row * self.faces..][..self.faces]
    }

    /// Where most faces go. It is that of a face which dealing any other renames nothing of.
    fn usual(&self, row: usize, partition: &Partition, sides: usize) -> Option<Transition> {
        let is_fixed = |face: &usize| !partition.is_exchangeable(face / sides);
        let of_face = |face: usize| self.row(row)[partition.leader(face / sides) * sides + face % sides];
        let mut all = Vec::from_iter((0..self.faces).filter(is_fixed).map(of_face));
        all.sort_unstable();
        all.chunk_by(Transition::eq).max_by_key(|equal| equal.len()).map(|equal| equal[0])
    }
}

impl Stepper<'_> {
    pub(super) fn draw(
        mut self,
        graph: &mut Graph<'_>,
        partitions: &mut Partitions<'_>,
        urn_number: usize,
        position: usize,
    ) -> Result<Layer, Overrun> {
        let urn = self.plan.urn(urn_number);
        let (numbers, residuals): (Vec<usize>, Vec<Residual>) = self.live_residuals().into_iter().unzip();
        let mut row_of = vec![0; self.from.residuals.len()];
        numbers.iter().enumerate().for_each(|(row, &number)| row_of[number] = row);

        let table = self.draw_table(graph, partitions, urn, position, &residuals)?;
        let reached = self.next.take();
        let partitions_after = Self::partitions(graph, &mut self.next, partitions, &reached)?;

        let (skipped, cards) = self.slots(urn_number);
        let all_faces = (urn.cards() * urn.sides) as u64;
        let taken = u16::from(!urn.replaces);
        let has_exceptions = self.plan.unfolding == Unfolding::Exceptions && !urn.replaces;
        let rows = 0..if has_exceptions { residuals.len() } else { 0 };
        let usual =
            Vec::from_iter(rows.map(|row| table.usual(row, &partitions[table.partitions[row]], urn.sides)));
        let settle = |transition: Transition, undealt: &mut [u16]| {
            partitions[partitions_after[transition.residual as usize]]
                .canonicalise(&mut undealt[cards.clone()])
        };
        let layer = self.expand(graph, (all_faces as f64).log2(), |residual, undealt, next, outlet| {
            let row = row_of[residual];
            if table.is_skipped[row] {
                undealt[skipped] += taken;
                return outlet.add(table.row(row)[0], undealt, &[if urn.replaces { all_faces } else { 1 }]);
            }
            let usual = usual.get(row).copied().flatten();
            if let Some(usual) = usual {
                next.copy_from_slice(undealt);
                next[skipped] += 1;
                settle(usual, next);
                outlet.add(usual, next, &[1]);
            }
            for_each_draw(
                &partitions[table.partitions[row]],
                &undealt[cards.clone()],
                |leader, class, ways| {
                    let deal = |transition: Transition, next: &mut [u16]| {
                        next.copy_from_slice(undealt);
                        next.swap(cards.start + leader, cards.start + class);
                        next[cards.start + leader] -= taken;
                        settle(transition, next);
                    };
                    for &transition in table.row(row)[leader * urn.sides..][..urn.sides]
                        .iter()
                        .filter(|&&own| Some(own) != usual)
                    {
                        deal(transition, next);
                        outlet.add(transition, next, &[ways]);
                        if let Some(usual) = usual {
                            deal(usual, next);
                            outlet.subtract(usual, next, &[ways]);
                        }
                    }
                },
            );
        });
        Ok(Layer { residuals: reached, ..layer? })
    }

    /// One pass for each face serves all `residuals`, as they share most of their nodes.
    fn draw_table(
        &mut self,
        graph: &mut Graph<'_>,
        partitions: &mut Partitions<'_>,
        urn: &Urn,
        position: usize,
        residuals: &[Residual],
    ) -> Result<DrawTable, Overrun> {
        let faces = urn.faces();
        let partitions_before = Self::partitions(graph, &mut self.next, partitions, residuals)?;
        self.next.reserve(graph, size_of::<Transition>() * residuals.len() * faces)?;
        let mut transitions = vec![Transition::to(0); residuals.len() * faces];
        let mut is_skipped = vec![false; residuals.len()];
        for face in 0..faces {
            let class = face / urn.sides;
            let leads =
                |&row: &usize| !is_skipped[row] && partitions[partitions_before[row]].leader(class) == class;
            let rows = Vec::from_iter((0..residuals.len()).filter(leads));
            let mut shown = Vec::from_iter(rows.iter().map(|&row| residuals[row].rules));
            self.next.rewrite(graph, Change::Shows { position, face }, &mut shown)?;
            for (row, rules) in rows.into_iter().zip(shown) {
                let residual = residuals[row];
                // Showing a card that is read always changes the rules, so the first face tells.
                is_skipped[row] = rules == residual.rules && self.reductions.allow(Reduction::Skipping);
                transitions[row * faces + face] = self.next.number(graph, Residual { rules, ..residual })?;
            }
            graph.work += residuals.len() as u64;
        }
        Ok(DrawTable { faces, transitions, is_skipped, partitions: partitions_before })
    }
}

/// Gives `draw` each different way to take one of the cards `left`: the leader of a block, one of its classes, and
/// how many cards lead to the same partial deal as those of that class.
#[inline]
fn for_each_draw(partition: &Partition, left: &[u16], mut draw: impl FnMut(usize, usize, u64)) {
    let cards_of = |class: u16| left[usize::from(class)];
    for block in &partition.blocks {
        let is_ordered = block.symmetry == Symmetry::Ordered;
        // In canonical form, classes with as many cards left lie side by side.
        for equal in block.classes.chunk_by(|&a, &b| !is_ordered && cards_of(a) == cards_of(b)) {
            let ways = u64::from(cards_of(equal[0])) * equal.len() as u64;
            if ways > 0 {
                draw(if is_ordered { equal[0] } else { block.classes[0] }.into(), equal[0].into(), ways);
            }
        }
    }
}
