//! How many cards of one face a hand can take.

use crate::methods::exact::plan::{Plan, SPARE_SLOT, Unfolding};
use crate::methods::exact::urn::Urn;

#[derive(Clone, Copy)]
pub struct Sharing<'a> {
    urn: &'a Urn,
    hand: usize,
    pub positions: &'a [usize],
    pub face: usize,
    is_by_class: bool,
    pub is_last_face: bool,
    /// What one card of the hand adds to [`Residual::dealt`].
    pub stride: u64,
    /// Of the class among the undealt cards.
    pub slot: usize,
    /// Its cards, if the partial deal does not count them yet.
    fresh: Option<u16>,
    /// Whether they need not be counted afterwards.
    pub forgets: bool,
    /// Whether the undealt cards can be put in canonical form afterwards.
    pub completes_hand: bool,
    /// Whether the plan deals spare positions.
    pub may_spare: bool,
    /// If the plan closes gaps: the positions up to this one. Each is a hand, so each bit of `dealt` is one.
    pub closes_up: Option<&'a [usize]>,
    /// Of the classes after this one, if the rest of the hand must come from them.
    later: Option<(usize, usize)>,
}

impl<'a> Sharing<'a> {
    pub fn new(plan: &'a Plan, number: usize, hand: usize, face: usize) -> Self {
        let urn = plan.urn(number);
        let is_by_class = plan.unfolding.is_by_class();
        let class = face / urn.sides;
        let side = face % urn.sides;
        let is_last_face = face + 1 == urn.faces();
        let may_spare = plan.has_spares(number);
        Self {
            urn,
            hand,
            positions: &urn.hands[hand],
            face,
            is_by_class,
            is_last_face,
            may_spare,
            closes_up: (plan.unfolding == Unfolding::Gaps && urn.has_no_hand())
                .then(|| &urn.positions[..=hand]),
            stride: urn.hands[..if is_by_class { hand } else { 0 }]
                .iter()
                .map(|hand| hand.len() as u64 + 1)
                .product(),
            slot: if is_by_class { 0 } else { plan.starts[number] + 1 + class },
            fresh: (is_by_class && side == 0 && hand == 0 && !may_spare).then_some(urn.classes[class].cards),
            forgets: is_by_class && side + 1 == urn.sides && hand + 1 == urn.hands.len(),
            completes_hand: is_last_face && !is_by_class,
            later: (!urn.replaces && side + 1 == urn.sides)
                .then_some((urn.classes.len() - 1 - class, urn.cards_after(class))),
        }
    }

    pub fn left(&self, undealt: &[u16]) -> u16 {
        self.fresh.unwrap_or(undealt[self.slot])
    }

    pub fn room(&self, dealt: u64) -> usize {
        self.positions.len() - (dealt / self.stride % (self.positions.len() as u64 + 1)) as usize
    }

    /// The cards that it and the hands before it still need.
    pub fn needs(&self, mut dealt: u64) -> usize {
        // Those before it are then complete, and no longer counted.
        if !self.is_by_class || self.is_last_face {
            return self.room(dealt);
        }
        let needs = self.urn.hands[..=self.hand].iter().map(|hand| {
            let digits = hand.len() as u64 + 1;
            let has = dealt % digits;
            dealt /= digits;
            hand.len() - has as usize
        });
        needs.sum()
    }

    /// For any partial deal with at most so many `left`. The later classes must be able to fill the hands so far.
    pub fn takes(&self, dealt: u64, needs: usize, left: u16) -> std::ops::Range<usize> {
        let room = self.room(dealt);
        let least = match self.later {
            _ if self.is_last_face => room,
            // By hand, it is each partial deal that says how many cards the later classes have.
            Some((_, cards)) if self.is_by_class => needs.saturating_sub(cards),
            _ => 0,
        };
        least..least.max(1 + if self.urn.replaces && left > 0 { room } else { room.min(left.into()) })
    }

    /// How many of the `undealt` cards of the later classes are free for the hands.
    pub fn cards_to_come(&self, undealt: &[u16]) -> usize {
        match self.later {
            Some((classes, _)) if !self.is_by_class => {
                undealt[self.slot + 1..][..classes].iter().sum::<u16>().into()
            }
            Some((_, cards)) => cards.saturating_sub(undealt[SPARE_SLOT].into()),
            None => usize::MAX,
        }
    }
}
