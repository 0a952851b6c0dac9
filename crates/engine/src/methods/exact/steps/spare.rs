//! The step that gives cards of one face to the *spare* positions: those that the rules no longer read.
//!
//! Class by class, a partial deal says which hands are filled, and for many single cards that is any subset of them. But spare
//! positions need only be counted. In `count(card > max(card over 1..pos - 1))` the highest card makes all after it spare, so
//! a partial deal is just where the last record fell.

use super::layer::Layer;
use super::stepper::Stepper;
use crate::methods::exact::budget::Overrun;
use crate::methods::exact::frontier::Transition;
use crate::methods::exact::limbs;
use crate::methods::exact::plan::SPARE_SLOT;
use crate::methods::exact::residual::Graph;

impl Stepper<'_> {
    pub(super) fn spare(mut self, graph: &mut Graph<'_>, urn: usize, face: usize) -> Result<Layer, Overrun> {
        let urn = self.plan.urn(urn);
        let class = face / urn.sides;
        let side = face % urn.sides;
        let cards = urn.classes[class].cards;
        let cards_to_come = match () {
            () if face + 1 == urn.faces() => 0,
            () if !urn.replaces && side + 1 == urn.sides => urn.cards_after(class),
            () => usize::MAX,
        };
        let most_spares =
            self.from.frontier.iter().map(|(_, undealt, ..)| undealt[SPARE_SLOT]).max().unwrap_or(0);
        let most_taken = if urn.replaces { most_spares } else { most_spares.min(cards) };
        let bits = f64::from(most_taken) * (f64::from(most_spares) * f64::from(cards) + 1.0).log2();
        let binomials = self.binomials;
        self.next.residuals.clone_from(&self.from.residuals);
        self.expand(graph, bits, |residual, undealt, _, outlet| {
            let spares = undealt[SPARE_SLOT];
            let mut left = if side == 0 { cards } else { undealt[0] };
            for taken in 0..=spares {
                if usize::from(spares - taken) <= cards_to_come {
                    undealt[0] = left;
                    undealt[SPARE_SLOT] = spares - taken;
                    outlet.add(Transition::to(residual), undealt, binomials.get(spares.into(), taken.into()));
                }
                if left == 0 {
                    break;
                }
                limbs::scale(&mut outlet.ways, left.into());
                left -= u16::from(!urn.replaces);
            }
        })
    }
}
