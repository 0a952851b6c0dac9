//! The step that decides how many cards of a hand show one face.
//!
//! If the hand needs `r` more cards and the class has `n`, then `k` of them can be taken in C(r, k) ·
//! n · (n − 1) ⋯ (n − k + 1) ways. The hand's other cards then cannot show that face.

use super::layer::{Layer, Residual};
use super::sharing::Sharing;
use super::stepper::Stepper;
use crate::methods::exact::budget::Overrun;
use crate::methods::exact::frontier::Transition;
use crate::methods::exact::limbs;
use crate::methods::exact::plan::SPARE_SLOT;
use crate::methods::exact::reductions::Reduction;
use crate::methods::exact::residual::{Change, Graph, Partitions, Value};

impl Stepper<'_> {
    pub(super) fn share(
        mut self,
        graph: &mut Graph<'_>,
        known: &mut Partitions<'_>,
        number: usize,
        hand: usize,
        face: usize,
    ) -> Result<Layer, Overrun> {
        let urn = self.plan.urn(number);
        let sharing = Sharing::new(self.plan, number, hand, face);
        let mut most_left = vec![None; self.from.residuals.len()];
        self.from.frontier.iter().for_each(|(residual, undealt, ..)| {
            most_left[residual] = most_left[residual].max(Some(sharing.left(undealt)))
        });
        let mut rows = Vec::with_capacity(most_left.len());
        let mut transitions = 0;
        for (residual, left) in self.from.residuals.iter().zip(&most_left) {
            let room = sharing.room(residual.dealt);
            let needs = sharing.needs(residual.dealt);
            let takes = left.map_or(0..0, |left| sharing.takes(residual.dealt, needs, left));
            rows.push(ShareRow { room, needs, first_transition: transitions, takes: takes.clone() });
            transitions += takes.len();
        }
        self.next.reserve(graph, size_of::<(ShareTarget, Residual)>() * transitions + 96 * rows.len())?;
        let targets = self.share_targets(graph, &sharing, &rows, transitions)?;
        let reached = self.next.take();
        let after = Self::partitions(
            graph,
            &mut self.next,
            known,
            if sharing.completes_hand { &reached } else { &[] },
        )?;

        let size = urn.hands[hand].len() as f64;
        let most = f64::from(most_left.iter().flatten().copied().max().unwrap_or(0));
        let most_taken = rows.iter().map(|row| row.takes.end.saturating_sub(1)).max().unwrap_or(0) as f64;
        let binomials = self.binomials;
        let (_, cards) = self.slots(number);
        let bits = (most_taken * (size * most + 1.0).log2()).min(size * (most + 1.0).log2());
        let layer = self.expand(graph, bits, |residual, undealt, next, outlet| {
            let ShareRow { room, needs, first_transition, takes } = &rows[residual];
            let mut left = sharing.left(undealt);
            let least = takes.start.max(needs.saturating_sub(sharing.cards_to_come(undealt)));
            for taken in 0..takes.end {
                if taken >= least {
                    let ShareTarget { transition, spares } = targets[first_transition + taken - takes.start];
                    next.copy_from_slice(undealt);
                    next[sharing.slot] = if sharing.forgets { 0 } else { left };
                    next[SPARE_SLOT] += spares;
                    if let Some(&partition) = after.get(transition.residual as usize) {
                        known[partition].canonicalise(&mut next[cards.clone()]);
                    }
                    outlet.add(transition, next, binomials.get(*room, taken));
                }
                if left == 0 {
                    break;
                }
                limbs::scale(&mut outlet.ways, left.into());
                left -= u16::from(!urn.replaces);
            }
        });
        Ok(Layer { residuals: reached, ..layer? })
    }

    /// For each row, where it goes for each number of cards taken.
    fn share_targets(
        &mut self,
        graph: &mut Graph<'_>,
        sharing: &Sharing<'_>,
        rows: &[ShareRow],
        transitions: usize,
    ) -> Result<Vec<ShareTarget>, Overrun> {
        let Sharing { positions, is_last_face, stride, .. } = *sharing;
        let mut targets = vec![ShareTarget { transition: Transition::to(0), spares: 0 }; transitions];
        let mut by_position = vec![Vec::new(); positions.len() + 1];
        for (row, residual) in rows.iter().zip(&self.from.residuals).filter(|(row, _)| !row.takes.is_empty())
        {
            // With one face left, the cards were known as soon as the others were excluded.
            if is_last_face {
                let dealt = residual.dealt - (positions.len() - row.room) as u64 * stride;
                targets[row.first_transition].transition =
                    self.next.number(graph, Residual { dealt, ..*residual })?;
            } else {
                by_position[positions.len() - row.room].push((row, residual));
            }
        }
        let Reached { mut places, rules: mut shown } = self.fill(graph, sharing, by_position, transitions)?;
        if sharing.may_spare {
            for ((place, dealt), &rules) in places.iter_mut().zip(&shown) {
                let spares = sharing.room(*dealt);
                if spares > 0
                    && !graph.may_read(rules, positions)
                    && self.reductions.allow(Reduction::Sparing)
                {
                    targets[*place].spares = spares as u16;
                    *dealt += spares as u64 * stride;
                }
            }
        }
        if let Some(positions) = sharing.closes_up {
            let mut filled = Vec::from_iter(
                places.iter_mut().zip(&mut shown).filter(|((_, dealt), _)| dealt & stride != 0),
            );
            let mut moved = Vec::from_iter(filled.iter().map(|(_, rules)| **rules));
            self.next.rewrite(graph, Change::MovesUp(positions), &mut moved)?;
            for (((_, dealt), rules), moved) in filled.iter_mut().zip(moved) {
                **rules = moved;
                *dealt = (1 << dealt.count_ones()) - 1;
            }
        }
        for ((place, dealt), rules) in places.into_iter().zip(shown) {
            targets[place].transition = self.next.number(graph, Residual { rules, dealt })?;
        }
        Ok(targets)
    }

    /// `by_position` has the rows whose hand goes on at each. So one pass for each position serves all rows.
    fn fill(
        &mut self,
        graph: &mut Graph<'_>,
        sharing: &Sharing<'_>,
        by_position: Vec<Vec<(&ShareRow, &Residual)>>,
        transitions: usize,
    ) -> Result<Reached, Overrun> {
        let Sharing { positions, face, stride, .. } = *sharing;
        let mut fillings = Vec::new();
        let mut rules = Vec::new();
        let mut places = Vec::with_capacity(transitions);
        let mut shown = Vec::with_capacity(transitions);
        for (place, joining) in by_position.into_iter().enumerate() {
            for (row, residual) in joining {
                fillings.push(Filling::new(row, residual.dealt));
                rules.push(residual.rules);
            }
            let mut kept = 0;
            for own in 0..fillings.len() {
                let mut filling = fillings[own];
                if let Some(transition) = filling.transition() {
                    places.push((transition, filling.dealt));
                    shown.push(rules[own]);
                }
                filling.dealt += stride;
                filling.to_take -= 1;
                fillings[kept] = filling;
                rules[kept] = rules[own];
                kept += usize::from(filling.to_take > 0);
            }
            fillings.truncate(kept);
            rules.truncate(kept);
            if kept > 0 {
                self.next.rewrite(graph, Change::Shows { position: positions[place], face }, &mut rules)?;
            }
        }
        self.next.rewrite(graph, Change::Excludes { positions, face }, &mut shown)?;
        Ok(Reached { places, rules: shown })
    }
}

#[derive(Clone, Copy)]
struct ShareTarget {
    transition: Transition,
    /// The hand's other positions, if nothing reads them any more.
    spares: u16,
}

/// For each transition, in the order that they are reached.
struct Reached {
    /// Its place among the targets, and what it has [dealt](Residual::dealt).
    places: Vec<(usize, u64)>,
    rules: Vec<Value>,
}

/// A row that takes one card after another.
#[derive(Clone, Copy)]
struct Filling {
    dealt: u64,
    /// Until it has taken one more than it may.
    to_take: u32,
    /// How many transitions it has, and where they end.
    transitions: u32,
    end: usize,
}

impl Filling {
    fn new(ShareRow { takes, first_transition, .. }: &ShareRow, dealt: u64) -> Self {
        Self {
            dealt,
            to_take: takes.end as u32,
            transitions: takes.len() as u32,
            end: first_transition + takes.len(),
        }
    }

    /// That for the cards taken so far, unless they are too few.
    fn transition(self) -> Option<usize> {
        (self.to_take <= self.transitions).then(|| self.end - self.to_take as usize)
    }
}

/// The transitions of one residual.
struct ShareRow {
    /// The cards that its hand still needs.
    room: usize,
    /// With those of the hands that have had their turn at this face.
    needs: usize,
    takes: std::ops::Range<usize>,
    first_transition: usize,
}
