//! One step of a plan, in two halves. First each residual is rewritten for each way to go on, which makes
//! a table of transitions. Then every partial deal follows that table, which is only arithmetic.

mod draw;
mod layer;
mod share;
mod sharing;
mod spare;
mod stepper;

pub use self::layer::{Breadth, Layer, NextResiduals, Residual};
pub use self::stepper::Stepper;
use super::budget::Overrun;
use super::plan::Step;
use super::residual::{Graph, Partitions};

impl Stepper<'_> {
    /// `known` has the partitions of each urn.
    pub fn take(self, graph: &mut Graph<'_>, known: &mut [Partitions<'_>]) -> Result<Layer, Overrun> {
        match self.step {
            Step::Open { urn } => self.open(graph, &mut known[urn], urn),
            Step::Draw { urn, position } => self.draw(graph, &mut known[urn], urn, position),
            Step::Share { urn, hand, face } => self.share(graph, &mut known[urn], urn, hand, face),
            Step::Spare { urn, face } => self.spare(graph, urn, face),
            Step::Roll { digit } => self.roll(graph, digit),
            Step::Close { urn } => self.close(graph, urn),
        }
    }
}
