//! Where either processor puts the orders that it has found: a tally, and rows if anyone wants them.

use std::ops::{ControlFlow, Range};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::segments::segments;
use super::tally::{Stretch, Tally};
use super::window::Window;
use crate::backend::Merge;
use crate::base::{Diagnostic, Result};

pub struct Sweep {
    pub window: Window,
    /// The latest step's rows, if anyone wants them.
    rows: Option<Mutex<StepRows>>,
}

#[derive(Default)]
struct StepRows {
    start: u64,
    orders: Vec<Vec<u64>>,
}

impl Sweep {
    pub fn new(window: Window) -> Self {
        Self { window, rows: None }
    }

    pub fn keeps_rows(&self) -> bool {
        self.rows.is_some()
    }

    fn exchange_rows(&self, new: StepRows) -> StepRows {
        let exchange = |rows: &Mutex<StepRows>| {
            std::mem::replace(&mut *rows.lock().unwrap_or_else(PoisonError::into_inner), new)
        };
        self.rows.as_ref().map(exchange).unwrap_or_default()
    }

    pub fn keeping_rows(self) -> Self {
        Self { rows: Some(Mutex::default()), ..self }
    }

    /// Calls `row` with each size and order of the step that has just ended.
    pub fn hand_over_rows(&self, row: &mut impl FnMut(u64, u64) -> ControlFlow<()>) -> Result {
        let StepRows { start, orders } = self.exchange_rows(StepRows::default());
        let mut rows = orders.iter().flatten().zip(start..);
        let flow = rows.try_for_each(|(&order, index)| row(self.window.size(index), order));
        flow.continue_value().ok_or_else(Diagnostic::stopped)
    }

    /// Ends an engine's step: has the threads get `indexes` from `stretch`, and tallies them.
    pub(super) fn record(
        &self,
        indexes: Range<u64>,
        tally: &mut Tally,
        stretch: impl Fn(Range<u64>) -> Stretch + Sync,
    ) {
        let (window, keeping_rows) = (self.window, self.rows.is_some());
        let tallied = |piece: Range<u64>| {
            let (mut part, stretch) = (Tally::default(), stretch(piece.clone()));
            part.add(window, piece.start, &stretch);
            (part, keeping_rows.then_some(stretch.orders))
        };
        let (parts, orders): (Vec<Tally>, Vec<_>) = segments(indexes.clone()).map(tallied).unzip();
        parts.iter().for_each(|part| tally.merge(part));
        self.exchange_rows(StepRows { start: indexes.start, orders: orders.into_iter().flatten().collect() });
    }
}
