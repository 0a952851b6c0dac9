//! The reference evaluator: the rules run as written, on one state at a time.
//!
//! It shares nothing with the fast paths but the checked tree, so a mistake in one of their
//! simplifications shows up as a difference. Keep it plain.

use std::collections::BTreeMap;

use super::Scenario;
use super::rules::{Aggregate, Expr, ExprKind, Guard, Member, Operator, Rule};
use crate::base::{Result, Watch};

/// One way that a scenario can be dealt.
#[derive(Clone, Debug, Default)]
pub struct State {
    /// The value at each position.
    pub cards: Vec<i64>,
    /// Empty without `spins`.
    pub upright: Vec<bool>,
    /// The value of each coin and roll.
    pub chances: Vec<i64>,
}

/// Runs the rules, and returns the outcome unless a `require` fails. `applied` sees each swap and
/// outcome that applies, with the cards as they lie after it.
pub fn play(scenario: &Scenario, state: &State, mut applied: impl FnMut(&Guard, &[i64])) -> Option<i64> {
    let mut play = Play { scenario, state, cards: state.cards.clone(), lets: Vec::new() };
    for rule in &scenario.rules {
        match rule {
            Rule::Let(value) => play.lets.push(play.value(value, 0)),
            Rule::Require(condition) if !play.holds(condition, 0) => return None,
            Rule::Swap { cards: [a, b], guard } if play.holds(&guard.condition, 0) => {
                for card in &mut play.cards {
                    if card == a {
                        *card = *b;
                    } else if card == b {
                        *card = *a;
                    }
                }
                applied(guard, &play.cards);
            }
            Rule::Outcome { value, guard } if play.holds(&guard.condition, 0) => {
                applied(guard, &play.cards);
                return Some(play.value(value, 0));
            }
            _ => {}
        }
    }
    unreachable!("the last rule is an outcome with no condition")
}

/// How many states give each outcome, found by dealing every one of them.
pub fn count(scenario: &Scenario, watch: &Watch) -> Result<BTreeMap<i64, u64>> {
    let mut counts = BTreeMap::new();
    deal(scenario, &mut State::default(), &mut Vec::new(), &mut |state| {
        if let Some(outcome) = play(scenario, state, |_, _| {}) {
            *counts.entry(outcome).or_default() += 1;
        }
        watch.check()
    })?;
    Ok(counts)
}

/// Completes `state` in every possible way. `taken` says where in the deck its cards came from.
fn deal(
    scenario: &Scenario,
    state: &mut State,
    taken: &mut Vec<usize>,
    visit: &mut impl FnMut(&State) -> Result,
) -> Result {
    let positions = scenario.positions();
    if taken.len() < positions {
        let mut deal_start = 0;
        for cards in &scenario.deals {
            if deal_start + cards > taken.len() {
                break;
            }
            deal_start += cards;
        }
        for (place, &card) in scenario.deck.iter().enumerate() {
            if !taken[deal_start..].contains(&place) {
                taken.push(place);
                state.cards.push(card);
                deal(scenario, state, taken, visit)?;
                state.cards.pop();
                taken.pop();
            }
        }
    } else if scenario.spins && state.upright.len() < positions {
        for upright in [false, true] {
            state.upright.push(upright);
            deal(scenario, state, taken, visit)?;
            state.upright.pop();
        }
    } else if let Some(chance) = scenario.chances.get(state.chances.len()) {
        for value in chance.range.lo..=chance.range.hi {
            state.chances.push(value);
            deal(scenario, state, taken, visit)?;
            state.chances.pop();
        }
    } else {
        visit(state)?;
    }
    Ok(())
}

/// A state part-way through the rules.
struct Play<'a> {
    scenario: &'a Scenario,
    state: &'a State,
    cards: Vec<i64>,
    lets: Vec<i64>,
}

impl Play<'_> {
    fn holds(&self, condition: &Expr, pos: i64) -> bool {
        self.value(condition, pos) != 0
    }

    /// `pos` is the position that `card` and `upright` describe, or 0 where there is none.
    fn value(&self, expr: &Expr, pos: i64) -> i64 {
        let value = |expr: &Expr| self.value(expr, pos);
        match &*expr.kind {
            ExprKind::Literal(literal) => *literal,
            ExprKind::Param(param) => self.scenario.params[*param].entry(0),
            ExprKind::Entry(param, index) => self.scenario.params[*param].entry(value(index)),
            ExprKind::Chance(chance) => self.state.chances[*chance],
            ExprKind::Let(binding) => self.lets[*binding],
            ExprKind::Def(def) => value(&self.scenario.defs[*def]),
            ExprKind::Card => self.cards[pos as usize - 1],
            ExprKind::Pos => pos,
            ExprKind::Upright => self.state.upright[pos as usize - 1].into(),
            ExprKind::At { position, value: per_card } => self.value(per_card, value(position)),
            ExprKind::Negate(operand) => -value(operand),
            ExprKind::Not(operand) => 1 - value(operand),
            ExprKind::Abs(operand) => value(operand).abs(),
            ExprKind::Has(card) => self.cards.contains(&value(card)).into(),
            ExprKind::Binary(operator, left, right) => binary(*operator, value(left), value(right)),
            ExprKind::In(sought, members) => {
                let sought = value(sought);
                let holds = |Member { first, last, times }: &Member| {
                    let first = value(first);
                    (first..=last.as_ref().map_or(first, value)).contains(&sought)
                        && times.as_ref().map_or(1, value) > 0
                };
                members.iter().any(holds).into()
            }
            ExprKind::If([condition, then, otherwise]) => {
                value(if self.holds(condition, pos) { then } else { otherwise })
            }
            ExprKind::Aggregate { aggregate, body, rank, over } => {
                let covered = match over {
                    Some([first, last]) => value(first)..=value(last),
                    None => 1..=self.cards.len() as i64,
                };
                let terms = covered.clone().map(|pos| self.value(body, pos));
                match aggregate {
                    Aggregate::Count | Aggregate::Sum => terms.sum(),
                    Aggregate::All | Aggregate::Min => terms.fold(i64::MAX, i64::min),
                    Aggregate::Any | Aggregate::Max => terms.fold(i64::MIN, i64::max),
                    Aggregate::First => covered.into_iter().find(|&pos| self.holds(body, pos)).unwrap_or(0),
                    Aggregate::Distinct => frequencies(terms).len() as i64,
                    Aggregate::Most => {
                        *frequencies(terms).get(rank.as_ref().map_or(1, value) as usize - 1).unwrap_or(&0)
                    }
                    Aggregate::Bits | Aggregate::Hexagram => {
                        terms.enumerate().map(|(bit, term)| term << bit).sum()
                    }
                }
            }
        }
    }
}

fn binary(operator: Operator, a: i64, b: i64) -> i64 {
    match operator {
        Operator::Or => a | b,
        Operator::And => a & b,
        Operator::Equal => (a == b).into(),
        Operator::NotEqual => (a != b).into(),
        Operator::Less => (a < b).into(),
        Operator::LessOrEqual => (a <= b).into(),
        Operator::Greater => (a > b).into(),
        Operator::GreaterOrEqual => (a >= b).into(),
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        Operator::Divide => a.div_euclid(b),
        Operator::Remainder => a.rem_euclid(b),
        Operator::Min => a.min(b),
        Operator::Max => a.max(b),
    }
}

/// How often each value occurs, commonest first.
fn frequencies(values: impl Iterator<Item = i64>) -> Vec<i64> {
    let mut values: Vec<i64> = values.collect();
    values.sort_unstable();
    let mut frequencies: Vec<i64> = values.chunk_by(i64::eq).map(|equal| equal.len() as i64).collect();
    frequencies.sort_unstable_by(|a, b| b.cmp(a));
    frequencies
}
