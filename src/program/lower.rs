//! A checked scenario to a [`Program`].

use super::build::Builder;
use super::swaps::Swaps;
use super::{Binary, Fold, Id, Node, Program, TableId};
use crate::base::Interval;
use crate::language::Scenario;
use crate::language::rules::{Aggregate, Expr, ExprKind, Member, Operator, Rule};
use crate::program::Space;

impl Program {
    pub fn new(scenario: &Scenario) -> Self {
        Self::lower(scenario, false)
    }

    /// With each param that has a range left [`Node::Open`], unless one of them shapes the deal.
    pub fn with_open_params(scenario: &Scenario) -> Option<Self> {
        (!scenario.shaped_by_search).then(|| Self::lower(scenario, true))
    }

    fn lower(scenario: &Scenario, open: bool) -> Self {
        let range = scenario.outcomes.range;
        let mut builder = Builder::new(Space::of(scenario), range.len() as usize);
        let faces = builder.table(scenario.deck.as_slice().into());
        let mut open_entries = 0;
        let params = scenario.params.iter().map(|param| match param.search_range.filter(|_| open) {
            Some(range) => {
                open_entries += param.values.len() as i64;
                ParamNode::Open { first_entry: open_entries - param.values.len() as i64, range }
            }
            None => ParamNode::Fixed(builder.table(param.values.as_slice().into())),
        });
        let params = params.collect();
        let swaps = Swaps::new(&scenario.deck);
        let mut lowering = Lowering { scenario, builder, swaps, faces, params, lets: Vec::new() };

        let exits: Vec<Exit> = scenario.rules.iter().filter_map(|rule| lowering.rule(rule)).collect();
        let Lowering { mut builder, swaps, .. } = lowering;
        let (mut kept, mut bin) = (builder.constant(1), builder.constant(0));
        for exit in exits.into_iter().rev() {
            match exit {
                Exit::Unless(condition) => kept = builder.fold(Fold::Min, [condition, kept]),
                Exit::When { condition, outcome } => {
                    let own_bin = builder.offset(outcome, -range.lo);
                    bin = builder.select(condition, own_bin, bin);
                    kept = builder.fold(Fold::Max, [condition, kept]);
                }
            }
        }
        swaps.expand(&builder.finish(kept, bin))
    }
}

/// A rule that can end a state.
enum Exit {
    Unless(Id),
    When { condition: Id, outcome: Id },
}

#[derive(Clone, Copy)]
enum ParamNode {
    Fixed(TableId),
    Open { first_entry: i64, range: Interval },
}

struct Lowering<'a> {
    scenario: &'a Scenario,
    builder: Builder,
    swaps: Swaps,
    /// The values that a card can show by now.
    faces: TableId,
    params: Vec<ParamNode>,
    lets: Vec<Id>,
}

impl Lowering<'_> {
    fn rule(&mut self, rule: &Rule) -> Option<Exit> {
        match rule {
            Rule::Let(value) => {
                let value = self.expr(value, 0);
                self.lets.push(value);
                None
            }
            Rule::Swap { cards, guard } => {
                let condition = self.expr(&guard.condition, 0);
                self.swaps.push(*cards, condition);
                self.faces = self.builder.table(self.swaps.faces().into());
                None
            }
            Rule::Require(condition) => Some(Exit::Unless(self.expr(condition, 0))),
            Rule::Outcome { value, guard } => {
                Some(Exit::When { condition: self.expr(&guard.condition, 0), outcome: self.expr(value, 0) })
            }
        }
    }

    /// `pos` counts from 1, and is 0 outside every aggregate.
    fn expr(&mut self, expr: &Expr, pos: usize) -> Id {
        let scenario = self.scenario;
        match &*expr.kind {
            ExprKind::Literal(value) => self.builder.constant(*value),
            ExprKind::Param(param) => {
                let only = self.builder.constant(0);
                self.param(*param, only)
            }
            ExprKind::Entry(param, index) => {
                let index = self.expr(index, pos);
                self.param(*param, index)
            }
            ExprKind::Chance(chance) => {
                let digit = self
                    .builder
                    .add(self.builder.space().chances[*chance].map_or(Node::Constant(0), Node::Digit));
                self.builder.offset(digit, scenario.chances[*chance].range.lo)
            }
            ExprKind::Let(binding) => self.lets[*binding],
            ExprKind::Def(def) => self.expr(&scenario.defs[*def], pos),
            ExprKind::Card => self.card(pos),
            ExprKind::Pos => self.builder.constant(pos as i64),
            ExprKind::Upright => self.builder.add(Node::Digit(self.builder.space().spin(pos - 1))),
            ExprKind::At { position, value } => {
                let position = self.constant(position, pos);
                self.expr(value, position)
            }
            ExprKind::Negate(operand) => {
                let operand = self.expr(operand, pos);
                self.negate(operand)
            }
            ExprKind::Not(operand) => {
                let operand = self.expr(operand, pos);
                self.builder.not(operand)
            }
            ExprKind::Abs(operand) => {
                let operand = self.expr(operand, pos);
                let signed = [operand, self.negate(operand), self.builder.constant(0)];
                self.builder.fold(Fold::Max, signed)
            }
            ExprKind::Has(value) => {
                let value = self.expr(value, pos);
                let matches = (1..=scenario.positions()).map(|pos| {
                    let card = self.card(pos);
                    self.builder.binary(Binary::Equal, card, value)
                });
                let matches: Vec<Id> = matches.collect();
                self.builder.fold(Fold::Max, matches)
            }
            ExprKind::Binary(operator, left, right) => {
                let (left, right) = (self.expr(left, pos), self.expr(right, pos));
                self.binary(*operator, left, right)
            }
            ExprKind::In(value, members) => {
                let value = self.expr(value, pos);
                let matches: Vec<Id> = members.iter().map(|member| self.member(value, member, pos)).collect();
                self.builder.fold(Fold::Max, matches)
            }
            ExprKind::If(parts) => {
                let parts = parts.each_ref().map(|part| self.expr(part, pos));
                self.builder.add(Node::Select(parts))
            }
            ExprKind::Aggregate { aggregate, body, rank, over } => {
                let rank = rank.as_ref().map_or(1, |rank| self.constant(rank, pos));
                self.aggregate(*aggregate, body, rank, over, pos)
            }
        }
    }

    fn constant(&mut self, expr: &Expr, pos: usize) -> usize {
        let id = self.expr(expr, pos);
        self.builder.as_constant(id).expect("the checker found this constant") as usize
    }

    fn param(&mut self, param: usize, index: Id) -> Id {
        let lowest = self.scenario.params[param].indexes.lo;
        let node = match self.params[param] {
            ParamNode::Fixed(table) => Node::Lookup { table, index: self.builder.offset(index, -lowest) },
            ParamNode::Open { first_entry, range } => {
                Node::Open { entry: self.builder.offset(index, first_entry - lowest), range }
            }
        };
        self.builder.add(node)
    }

    fn card(&mut self, pos: usize) -> Id {
        self.builder.add(Node::Card { position: pos - 1, swaps: self.swaps.len(), table: self.faces })
    }

    fn negate(&mut self, operand: Id) -> Id {
        self.builder.with_constant(Binary::Multiply, operand, -1)
    }

    fn binary(&mut self, operator: Operator, a: Id, b: Id) -> Id {
        match operator {
            Operator::Or | Operator::Max => self.builder.fold(Fold::Max, [a, b]),
            Operator::And | Operator::Min => self.builder.fold(Fold::Min, [a, b]),
            Operator::Equal => self.builder.binary(Binary::Equal, a, b),
            Operator::NotEqual => self.builder.differ(a, b),
            Operator::Less => self.builder.binary(Binary::Less, a, b),
            Operator::Greater => self.builder.binary(Binary::Less, b, a),
            Operator::LessOrEqual => self.binary(Operator::GreaterOrEqual, b, a),
            Operator::GreaterOrEqual => {
                let less = self.builder.binary(Binary::Less, a, b);
                self.builder.not(less)
            }
            Operator::Add => self.builder.fold(Fold::Sum, [a, b]),
            Operator::Subtract => {
                let terms = [a, self.negate(b)];
                self.builder.fold(Fold::Sum, terms)
            }
            Operator::Multiply => self.builder.binary(Binary::Multiply, a, b),
            Operator::Divide => self.builder.binary(Binary::Divide, a, b),
            Operator::Remainder => self.builder.binary(Binary::Remainder, a, b),
        }
    }

    fn member(&mut self, value: Id, Member { first, last, times }: &Member, pos: usize) -> Id {
        let first = self.expr(first, pos);
        let mut conditions = match last.as_ref().map(|last| self.expr(last, pos)) {
            Some(last) => vec![
                self.binary(Operator::GreaterOrEqual, value, first),
                self.binary(Operator::LessOrEqual, value, last),
            ],
            None => vec![self.binary(Operator::Equal, value, first)],
        };
        if let Some(times) = times {
            let (times, never) = (self.expr(times, pos), self.builder.constant(0));
            conditions.push(self.binary(Operator::Greater, times, never));
        }
        self.builder.fold(Fold::Min, conditions)
    }

    fn aggregate(
        &mut self,
        aggregate: Aggregate,
        body: &Expr,
        rank: usize,
        over: &Option<[Expr; 2]>,
        pos: usize,
    ) -> Id {
        let [first, last] = match over {
            Some(bounds) => bounds.each_ref().map(|bound| self.constant(bound, pos)),
            None => [1, self.scenario.positions()],
        };
        let mut terms: Vec<Id> = (first..=last).map(|pos| self.expr(body, pos)).collect();
        let fold = match aggregate {
            Aggregate::Count | Aggregate::Sum => Fold::Sum,
            Aggregate::All | Aggregate::Min => Fold::Min,
            Aggregate::Any | Aggregate::Max => Fold::Max,
            Aggregate::Distinct => Fold::Distinct,
            Aggregate::Most => Fold::Most(rank),
            Aggregate::Bits | Aggregate::Hexagram => {
                for (bit, term) in terms.iter_mut().enumerate() {
                    *term = self.builder.with_constant(Binary::Multiply, *term, 1 << bit);
                }
                Fold::Sum
            }
            Aggregate::First => {
                let none = self.builder.constant(0);
                return (first..last + 1).zip(terms).rfold(none, |later, (pos, holds)| {
                    let pos = self.builder.constant(pos as i64);
                    self.builder.select(holds, pos, later)
                });
            }
        };
        self.builder.fold(fold, terms)
    }
}
