//! Proves that no rule can fail while states are counted, and evaluates constants.
//!
//! One walk does both. It expands defs and aggregates as the evaluators will, with an interval in
//! place of each value, and spends a fixed budget as it goes, so that it stops quickly on a
//! scenario that would expand without bound.

use super::Scenario;
use super::rules::{Aggregate, Expr, ExprKind, Operator};
use super::syntax::too_deep;
use crate::base::{Interval, Result, Span, limits};

/// What the walk knows at the current rule.
#[derive(Default)]
pub struct Bounds {
    /// The values a card can show. `None` until the rules start.
    pub card: Option<Interval>,
    pub lets: Vec<Interval>,
    /// Swaps so far. Each makes every later look at a card one step longer.
    pub swaps: u64,
    /// How often a param with a search range has been needed as a constant.
    pub open_constants: u64,
    pub size: u64,
}

#[derive(Clone, Copy)]
struct Place {
    pos: Option<i64>,
    /// Where a constant is needed, params have their values rather than their search ranges.
    constant: bool,
    depth: usize,
}

impl Bounds {
    /// Every value that `expr` can take, whatever is dealt and however `search` sets the params.
    pub fn range(&mut self, scenario: &Scenario, expr: &Expr) -> Result<Interval> {
        let mut walk = Walk { scenario, known: self, root: expr.span };
        walk.range(expr, Place { pos: None, constant: false, depth: 0 })
    }

    /// The same for an expression that may read the card, but nothing else of the deal.
    pub fn range_with_card(&mut self, scenario: &Scenario, expr: &Expr, card: i64) -> Result<Interval> {
        self.card = Some(Interval::point(card));
        self.range(scenario, expr)
    }

    pub fn constant(&mut self, scenario: &Scenario, expr: &Expr) -> Result<i64> {
        let mut walk = Walk { scenario, known: self, root: expr.span };
        walk.constant(expr, Place { pos: None, constant: true, depth: 0 })
    }

    /// Adds to the program size, on behalf of the text at `span`.
    pub fn spend(&mut self, operations: u64, span: Span) -> Result {
        self.size = self.size.saturating_add(operations);
        if self.size <= limits::PROGRAM_SIZE {
            return Ok(());
        }
        let limit = limits::PROGRAM_SIZE;
        Err(span
            .error(format!("the scenario grows past the program size limit of {limit} operations here"))
            .with_help(
                "a def is copied to each use and an aggregate to each position; `let` works a value out once",
            ))
    }
}

struct Walk<'a> {
    scenario: &'a Scenario,
    known: &'a mut Bounds,
    /// The expression to blame when its expansion is too large or too deep.
    root: Span,
}

impl Walk<'_> {
    fn constant(&mut self, expr: &Expr, place: Place) -> Result<i64> {
        Ok(self.range(expr, Place { constant: true, ..place })?.lo)
    }

    fn range(&mut self, expr: &Expr, place: Place) -> Result<Interval> {
        self.known.spend(1, self.root)?;
        if place.depth >= limits::NESTING {
            return Err(too_deep(self.root));
        }
        let range = self.unbounded_range(expr, Place { depth: place.depth + 1, ..place })?;
        if range.within(Interval::I32) {
            return Ok(range);
        }
        let extreme = if Interval::I32.contains(range.hi) { range.lo } else { range.hi };
        Err(match range.as_point() {
            Some(value) => expr.span.error(format!("{value} does not fit in 32 bits")),
            None => expr
                .span
                .error(format!("this can reach {extreme}, which does not fit in 32 bits"))
                .with_help("bound its parts with `clamp`, or cover fewer positions with `over`"),
        })
    }

    fn unbounded_range(&mut self, expr: &Expr, place: Place) -> Result<Interval> {
        use ExprKind::*;
        Ok(match &*expr.kind {
            Chance(_) | Let(_) | Card | Upright | Has(_) | Aggregate { .. } if place.constant => {
                let error = expr.span.error("a constant is needed here, and this can depend on the deal");
                return Err(error.with_help(
                    "constants are made of numbers, params, table entries, `pos` and defs of those",
                ));
            }
            Literal(value) => Interval::point(*value),
            Param(param) => self.param(*param, None, place)?,
            Entry(param, index) => self.param(*param, Some(index), place)?,
            Chance(chance) => self.scenario.chances[*chance].range,
            Let(binding) => self.known.lets[*binding],
            Def(def) => self.range(&self.scenario.defs[*def], place)?,
            Pos => Interval::point(place.pos.expect("the resolver allows `pos` only where there is one")),
            Card => {
                self.known.spend(self.known.swaps, self.root)?;
                self.known.card.expect("the deck is complete before rules are checked")
            }
            Upright if self.scenario.spins => Interval::BOOLEAN,
            Upright => {
                return Err(expr
                    .span
                    .error("cards have no spins in this scenario")
                    .with_help("add a line `spins`"));
            }
            At { position, value } => {
                let pos = Some(self.position(position, place)?);
                self.range(value, Place { pos, ..place })?
            }
            Negate(operand) => self.range(operand, place)?.neg(),
            Not(operand) => self.range(operand, place)?.not(),
            Abs(operand) => self.range(operand, place)?.abs(),
            Has(value) => {
                let looks = self.scenario.positions() as u64 * (1 + self.known.swaps);
                self.known.spend(looks, self.root)?;
                self.range(value, place)?;
                Interval::BOOLEAN
            }
            Binary(operator, left, right) => self.binary(*operator, left, right, place)?,
            In(value, members) => {
                let value = self.range(value, place)?;
                let mut found = Interval::point(0);
                for member in members {
                    let first = self.range(&member.first, place)?;
                    let last = member.last.as_ref().map_or(Ok(first), |last| self.range(last, place))?;
                    let mut holds = value.less(first).max(last.less(value)).not();
                    if let Some(times) = &member.times {
                        holds = holds.min(Interval::point(0).less(self.range(times, place)?));
                    }
                    found = found.max(holds);
                }
                found
            }
            If([condition, then, otherwise]) => {
                self.range(condition, place)?.select(self.range(then, place)?, self.range(otherwise, place)?)
            }
            Aggregate { aggregate, body, rank, over } => {
                self.aggregate(*aggregate, body, rank, over, expr.span, place)?
            }
        })
    }

    fn param(&mut self, param: usize, index: Option<&Expr>, place: Place) -> Result<Interval> {
        let param = &self.scenario.params[param];
        self.known.open_constants += u64::from(place.constant && param.open_range().is_some());
        let mut read = param.indexes;
        if let Some(index) = index {
            read = self.range(index, place)?;
            if !read.within(param.indexes) {
                let Interval { lo, hi } = param.indexes;
                let message =
                    format!("this index can be {read}, but `{}` has entries {lo}..{hi}", param.name);
                return Err(index
                    .span
                    .error(message)
                    .with_help(format!("bound it with `clamp(…, {lo}, {hi})`")));
            }
            self.known.spend(read.len() / 16, self.root)?;
        }
        Ok(match param.open_range() {
            Some(range) if !place.constant => range,
            _ => Interval::around((read.lo..=read.hi).map(|index| param.entry(index))),
        })
    }

    fn position(&mut self, expr: &Expr, place: Place) -> Result<i64> {
        let position = self.constant(expr, place)?;
        let last = self.scenario.positions() as i64;
        if (1..=last).contains(&position) {
            return Ok(position);
        }
        let error = expr.span.error(format!("position {position} is outside the draw, 1..{last}"));
        Err(match place.pos {
            Some(pos) => error.with_help(format!(
                "that is where `pos` is {pos}; narrow the enclosing aggregate with `over`"
            )),
            None => error,
        })
    }

    fn binary(&mut self, operator: Operator, left: &Expr, right: &Expr, place: Place) -> Result<Interval> {
        let (a, b) = (self.range(left, place)?, self.range(right, place)?);
        operator.range(a, b).ok_or_else(|| {
            let error = right.span.error(format!("a divisor must be positive, and this can be {}", b.lo));
            error.with_help("bound it with `max(…, 1)` or `clamp`; both arms of an `if` are checked")
        })
    }

    fn aggregate(
        &mut self,
        aggregate: Aggregate,
        body: &Expr,
        rank: &Option<Expr>,
        over: &Option<[Expr; 2]>,
        span: Span,
        place: Place,
    ) -> Result<Interval> {
        let (first, last) = match over {
            Some([first, last]) => (self.position(first, place)?, self.position(last, place)?),
            None => (1, self.scenario.positions() as i64),
        };
        if first > last {
            return Err(span
                .error(format!("`over {first}..{last}` covers no position"))
                .with_help("put the lower position first"));
        }

        let terms = (first..=last).map(|pos| self.range(body, Place { pos: Some(pos), ..place }));
        let terms = terms.collect::<Result<Vec<_>, _>>()?;
        if aggregate.form().is_quadratic {
            self.known.spend((terms.len() as u64).pow(2), self.root)?;
        }
        let nth = rank.as_ref().map_or(Ok(1), |rank| self.constant(rank, place))?;
        match rank {
            Some(rank) if nth < 1 => {
                Err(rank.span.error("the first is number 1, so this must be at least 1"))
            }
            _ => aggregate.range(&terms, last, nth, span),
        }
    }
}
