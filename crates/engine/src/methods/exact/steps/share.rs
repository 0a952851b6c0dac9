//! The step that decides how many cards of a hand show one face.
//!
//! If the hand needs `r` more cards and the class has `n`, then `k` of them can be taken in C(r, k) ·
//! n · (n − 1) ⋯ (n − k + 1) ways. The hand's other cards then cannot show that face.

use super::layer::{Layer, Residual};
use super::stepper::Stepper;
use crate::methods::exact::budget::Overrun;
use crate::methods::exact::frontier::Transition;
use crate::methods::exact::limbs;
use crate::methods::exact::plan::{Plan, Unfolding};
use crate::methods::exact::residual::{Change, Graph, Partitions};
use crate::methods::exact::urn::Urn;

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
            let takes = left.map_or(0..0, |left| sharing.takes(residual.dealt, left));
            rows.push(ShareRow { room, first_transition: transitions, takes: takes.clone() });
            transitions += takes.len();
        }
        self.next.reserve(graph, size_of::<(Transition, Residual)>() * transitions + 96 * rows.len())?;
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
            let ShareRow { room, first_transition, takes } = &rows[residual];
            let mut left = sharing.left(undealt);
            let least = takes.start.max(room.saturating_sub(sharing.cards_to_come(undealt)));
            for taken in 0..takes.end {
                if taken >= least {
                    let target = targets[first_transition + taken - takes.start];
                    next.copy_from_slice(undealt);
                    next[sharing.slot] = if sharing.forgets { 0 } else { left };
                    if let Some(&partition) = after.get(target.residual as usize) {
                        known[partition].canonicalise(&mut next[cards.clone()]);
                    }
                    outlet.add(target, next, binomials.get(*room, taken));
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

    /// For each row, where it goes for each number of cards taken. A hand fills from its first position, so
    /// one pass for each position serves all rows.
    fn share_targets(
        &mut self,
        graph: &mut Graph<'_>,
        sharing: &Sharing<'_>,
        rows: &[ShareRow],
        transitions: usize,
    ) -> Result<Vec<Transition>, Overrun> {
        let Sharing { positions, face, is_last_face, stride, .. } = *sharing;
        let mut targets = vec![Transition::to(0); transitions];
        let mut by_position = vec![Vec::new(); positions.len() + 1];
        for (row, residual) in rows.iter().zip(&self.from.residuals).filter(|(row, _)| !row.takes.is_empty())
        {
            // With one face left, the cards were known as soon as the others were excluded.
            if is_last_face {
                let dealt = residual.dealt - (positions.len() - row.room) as u64 * stride;
                targets[row.first_transition] = self.next.number(graph, Residual { dealt, ..*residual })?;
            } else {
                by_position[positions.len() - row.room].push((row, residual));
            }
        }
        let mut fillings = Vec::new();
        let mut rules = Vec::new();
        // For each transition, in the order that they are reached.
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
        for ((transition, dealt), rules) in places.into_iter().zip(shown) {
            targets[transition] = self.next.number(graph, Residual { rules, dealt })?;
        }
        Ok(targets)
    }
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
    takes: std::ops::Range<usize>,
    first_transition: usize,
}

/// How many cards of one face a hand can take.
#[derive(Clone, Copy)]
struct Sharing<'a> {
    urn: &'a Urn,
    hand: usize,
    positions: &'a [usize],
    face: usize,
    is_by_class: bool,
    is_last_face: bool,
    /// What one card of the hand adds to [`Residual::dealt`].
    stride: u64,
    /// Of the class among the undealt cards.
    slot: usize,
    /// Its cards, if the partial deal does not count them yet.
    fresh: Option<u16>,
    /// Whether they need not be counted afterwards.
    forgets: bool,
    /// Whether the undealt cards can be put in canonical form afterwards.
    completes_hand: bool,
    /// Of the classes after this one, if the rest of the hand must come from them.
    later: Option<(usize, usize)>,
}

impl<'a> Sharing<'a> {
    fn new(plan: &'a Plan, number: usize, hand: usize, face: usize) -> Self {
        let urn = plan.urn(number);
        let is_by_class = plan.unfolding == Unfolding::Classes;
        let class = face / urn.sides;
        let side = face % urn.sides;
        let is_last_face = face + 1 == urn.faces();
        let later_cards = urn.classes[class + 1..].iter().map(|class| usize::from(class.cards)).sum();
        Self {
            urn,
            hand,
            positions: &urn.hands[hand],
            face,
            is_by_class,
            is_last_face,
            stride: urn.hands[..if is_by_class { hand } else { 0 }]
                .iter()
                .map(|hand| hand.len() as u64 + 1)
                .product(),
            slot: if is_by_class { 0 } else { plan.starts[number] + 1 + class },
            fresh: (is_by_class && side == 0 && hand == 0).then_some(urn.classes[class].cards),
            forgets: is_by_class && side + 1 == urn.sides && hand + 1 == urn.hands.len(),
            completes_hand: is_last_face && !is_by_class,
            later: (!urn.replaces && side + 1 == urn.sides)
                .then_some((urn.classes.len() - 1 - class, later_cards)),
        }
    }

    fn left(&self, undealt: &[u16]) -> u16 {
        self.fresh.unwrap_or(undealt[self.slot])
    }

    fn room(&self, dealt: u64) -> usize {
        self.positions.len() - (dealt / self.stride % (self.positions.len() as u64 + 1)) as usize
    }

    /// For any partial deal with at most so many `left`. The later classes must be able to fill the hands so far.
    fn takes(&self, mut dealt: u64, left: u16) -> std::ops::Range<usize> {
        let room = self.room(dealt);
        let needs =
            self.urn.hands[if self.is_by_class { 0 } else { self.hand }..=self.hand].iter().map(|hand| {
                let digits = hand.len() as u64 + 1;
                let has = dealt % digits;
                dealt /= digits;
                hand.len() - has as usize
            });
        let least = match self.later {
            _ if self.is_last_face => room,
            // By hand, it is each partial deal that says how many cards the later classes have.
            Some((_, cards)) if self.is_by_class => needs.sum::<usize>().saturating_sub(cards),
            _ => 0,
        };
        least..least.max(1 + if self.urn.replaces && left > 0 { room } else { room.min(left.into()) })
    }

    /// How many cards the later classes have among the `undealt`.
    fn cards_to_come(&self, undealt: &[u16]) -> usize {
        match self.later {
            Some((classes, _)) if !self.is_by_class => {
                undealt[self.slot + 1..][..classes].iter().sum::<u16>().into()
            }
            _ => usize::MAX,
        }
    }
}
