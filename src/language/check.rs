//! Statements to a [`Scenario`]: what is dealt, and rules that cannot fail.

use std::collections::BTreeSet;

use super::bounds::Bounds;
use super::resolve::{Meaning, Resolver};
use super::rules::{Expr, ExprKind, Guard, Rule, Type};
use super::scenario::{Chance, Param};
use super::slips::{self, MOST_WARNINGS};
use super::syntax::{self, Item, Name, Statement, StatementKind};
use super::target::{self, Repeated};
use super::{Scenario, Setting};
use crate::base::{Diagnostic, Interval, Result, Span, limits};

/// What a coin or a roll adds to the program size. Some work grows with the square of their number.
const CHANCE_SIZE: u64 = 200;

/// Fills in the empty `scenario` from its statements.
pub fn check(scenario: &mut Scenario, text: &str, statements: &[Statement<'_>]) -> Result {
    let mut checker = Checker {
        scenario,
        resolver: Resolver::new(text),
        bounds: Bounds::default(),
        lets: 0,
        outcome_type: None,
        target: None,
        draw: None,
        concluded: false,
        mentioned_cards: Vec::new(),
        left_out: Vec::new(),
    };
    for statement in statements {
        checker.statement(statement)?;
    }
    checker.finish(statements.last().map_or(Span::default(), |last| last.span))
}

struct Checker<'a> {
    scenario: &'a mut Scenario,

    resolver: Resolver<'a>,
    bounds: Bounds,
    lets: usize,
    outcome_type: Option<Type>,
    target: Option<(Vec<Repeated>, Span)>,
    draw: Option<Span>,
    /// Whether an `outcome` with no `if` has been seen.
    concluded: bool,
    /// Cards that a swap or a coin names, to warn about once the deck is complete.
    mentioned_cards: Vec<(i64, Span)>,
    /// Items with `times 0`. A rule may well ask for those.
    left_out: Vec<Interval>,
}

impl<'a> Checker<'a> {
    fn statement(&mut self, Statement { kind, span }: &Statement<'a>) -> Result {
        let once = |taken: bool, keyword: &str| match taken {
            true => Err(span.error(format!("there is already a `{keyword}` line"))),
            false => Ok(()),
        };
        if self.concluded {
            let error = span.error("nothing can follow an `outcome` with no `if`");
            return Err(error.with_help("move this line up, or give the outcome above an `if`"));
        }
        match kind {
            StatementKind::Title(title) => {
                once(self.scenario.title.is_some(), "title")?;
                self.scenario.title = Some((*title).into());
            }
            StatementKind::Param(param) => self.param(param)?,
            StatementKind::Deck(items) => {
                let room = limits::DECK - self.scenario.deck.len();
                let cards =
                    self.values(items, room, &format!("a deck holds at most {} cards", limits::DECK))?;
                self.scenario.deck.extend(cards);
            }
            StatementKind::Draw(items) => {
                once(self.draw.replace(*span).is_some(), "draw")
                    .map_err(|error| self.second_draw(error, items))?;
                self.draw(items, *span)?;
            }
            StatementKind::Spins => self.scenario.spins = true,
            StatementKind::Coin { name, cards } => {
                let spin_of =
                    self.values(cards, limits::DECK, "a coin cannot stand for more cards than a deck holds")?;
                self.bounds.spend(spin_of.len() as u64, *span)?;
                self.mentioned_cards.extend(spin_of.iter().map(|&card| (card, *span)));
                self.chance(*name, Type::Boolean, Interval::BOOLEAN, spin_of)?;
            }
            StatementKind::Roll { name, range } => {
                let range = self.range(range)?;
                self.chance(*name, Type::Integer, range, Vec::new())?;
            }
            StatementKind::Target(items) => {
                once(self.target.is_some(), "target")?;
                self.target = Some((self.runs(items)?, *span));
            }
            StatementKind::Let(name, value) => {
                let (value, ty) = self.resolver.whole(value)?;
                self.declare(*name, ExprKind::Let(self.lets), ty, false)?;
                self.lets += 1;
                self.scenario.rules.push(Rule::Let(value));
            }
            StatementKind::Def(name, value) => {
                let (value, ty, per_card) = self.resolver.shorthand(value)?;
                self.declare(*name, ExprKind::Def(self.scenario.defs.len()), ty, per_card)?;
                self.scenario.defs.push(value);
            }
            StatementKind::Swap { cards: [a, b], guard } => {
                let cards = [self.constant(a)?, self.constant(b)?];
                self.mentioned_cards.extend(cards.into_iter().zip([a.span, b.span]));
                let guard = self.guard(guard, *span)?;
                self.scenario.rules.push(Rule::Swap { cards, guard });
            }
            StatementKind::Require(condition) => {
                let condition = self.resolver.whole_of(Type::Boolean, condition)?;
                self.scenario.rules.push(Rule::Require(condition));
            }
            StatementKind::Outcome { value, guard } => {
                let (value, ty) = self.resolver.whole(value)?;
                let earlier = *self.outcome_type.get_or_insert(ty);
                if earlier != ty {
                    let error =
                        value.span.error(format!("this outcome is {ty}, but an earlier one is {earlier}"));
                    return Err(error.with_help("all outcomes of a scenario have one type"));
                }
                self.concluded = guard.condition.is_none();
                let guard = self.guard(guard, *span)?;
                self.scenario.rules.push(Rule::Outcome { value, guard });
            }
        }
        Ok(())
    }

    fn declare(&mut self, name: Name<'a>, kind: ExprKind, ty: Type, per_card: bool) -> Result {
        self.resolver.declare(name, Meaning::Value { kind, ty, per_card })
    }

    fn chance(&mut self, name: Name<'a>, ty: Type, range: Interval, spin_of: Vec<i64>) -> Result {
        self.bounds.spend(CHANCE_SIZE, name.span)?;
        self.declare(name, ExprKind::Chance(self.scenario.chances.len()), ty, false)?;
        let range = match self.setting(name) {
            Some(setting) => Interval::point(setting.chance(ty, range, name.span)?),
            None => range,
        };
        self.scenario.chances.push(Chance { name: name.text.into(), ty, range, spin_of });
        Ok(())
    }

    /// The last setting of that name.
    fn setting(&mut self, name: Name<'a>) -> Option<Setting> {
        let mut own = self.scenario.settings.iter().filter(|setting| setting.name == name.text);
        let last = own.next_back()?.clone();
        if let Some(other) = own.find(|other| other.value != last.value) {
            let warning = name.span.warning(format!(
                "`{}` is set more than once, so {:.40} is used and {:.40} is not",
                name.text, last.value, other.value
            ));
            self.scenario.warnings.push(warning.with_help("set it once; each value takes a run of its own"));
        }
        Some(last)
    }

    fn guard(&mut self, guard: &syntax::Guard<'a>, span: Span) -> Result<Guard> {
        let condition = match &guard.condition {
            Some(condition) => self.resolver.whole_of(Type::Boolean, condition)?,
            None => Expr::new(ExprKind::Literal(1), span),
        };
        Ok(Guard { condition, note: guard.note.map(Into::into), span })
    }

    fn param(&mut self, syntax: &syntax::Param<'a>) -> Result {
        let (name, span) = (syntax.name.text, syntax.values_span);
        let open_reads = self.bounds.open_constants;
        let indexes = syntax.indexes.as_ref().map_or(Ok(Interval::point(0)), |range| self.range(range))?;
        let search_range = syntax.search_range.as_ref().map(|range| self.range(range)).transpose()?;
        let range_is_open = search_range.is_some() && self.bounds.open_constants > open_reads;
        let entries = indexes.len();
        self.bounds.spend(entries, span)?;

        let too_many = format!("`{name}[{indexes}]` has only {entries} entries");
        let (values, origin) = match self.setting(syntax.name) {
            Some(setting) => (setting.integers(span)?, "its setting"),
            None => (self.values(&syntax.values, entries as usize, &too_many)?, "this"),
        };
        if values.len() as u64 != entries {
            let takes = if entries == 1 { "one value".into() } else { format!("{entries} values") };
            return Err(span.error(format!("`{name}` takes {takes}, but {origin} gives {}", values.len())));
        }
        // The range is for `search`. A setting may go outside it.
        let is_set = self.scenario.settings.iter().any(|setting| setting.name == name);
        let allowed = search_range.filter(|_| !is_set).unwrap_or(Interval::I32);
        if let Some(value) = values.iter().find(|&&value| !allowed.contains(value)) {
            return Err(span.error(format!("`{name}` must lie in {allowed}, but {origin} gives {value}")));
        }

        let number = self.scenario.params.len();
        let is_table = syntax.indexes.is_some();
        self.scenario.params.push(Param {
            name: name.into(),
            is_in_range: search_range.is_none_or(|range| values.iter().all(|&value| range.contains(value))),
            indexes,
            values,
            search_range,
            range_is_open,
            is_table,
            values_span: span,
            item_spans: syntax.values.iter().map(|item| item.span).collect(),
        });
        match is_table {
            true => self.resolver.declare(syntax.name, Meaning::Table(number)),
            false => self.declare(syntax.name, ExprKind::Param(number), Type::Integer, false),
        }
    }

    /// Most who write two `draw` lines want two hands from one deck, which `draw A, B` is not.
    fn second_draw(&mut self, error: Diagnostic, items: &[Item<'a>]) -> Diagnostic {
        let (first, second) = (self.scenario.positions() as i64, self.constant(&items[0].first).unwrap_or(1));
        let (next, both) = (first + 1, first + second);
        error.with_help(format!("for two hands from one deck, write `draw {both}`, and pick each with `over 1..{first}` or `over {next}..{both}`, as in `sum(card over 1..{first})`"))
.with_help(format!("to put the cards back and reshuffle between them, write `draw {first}, {second}`"))
    }

    fn draw(&mut self, items: &[Item<'a>], span: Span) -> Result {
        if let Some(range) = items.iter().find(|item| item.last.is_some()) {
            return Err(range
                .span
                .error("`draw` takes a number of cards, not a range")
                .with_help("write `draw 6`"));
        }
        let too_many = format!("a draw has at most {} positions", limits::POSITIONS);
        let deals = self.values(items, limits::POSITIONS, &too_many)?;
        if deals.is_empty() || deals.iter().any(|&cards| cards < 1) {
            return Err(span.error("each deal needs at least one card"));
        }
        if deals.iter().sum::<i64>() > limits::POSITIONS as i64 {
            return Err(span.error(too_many));
        }
        self.scenario.deals = deals.into_iter().map(|cards| cards as usize).collect();
        Ok(())
    }

    fn constant(&mut self, syntax: &syntax::Expr<'a>) -> Result<i64> {
        let expr = self.resolver.whole_of(Type::Integer, syntax)?;
        self.bounds.constant(self.scenario, &expr)
    }

    fn range(&mut self, [first, last]: &syntax::Range<'a>) -> Result<Interval> {
        self.between(first, last)
    }

    fn between(&mut self, first: &syntax::Expr<'a>, last: &syntax::Expr<'a>) -> Result<Interval> {
        let (lo, hi) = (self.constant(first)?, self.constant(last)?);
        if lo > hi {
            let error = first.span.to(last.span).error(format!("the range {lo}..{hi} runs backwards"));
            return Err(error.with_help("put the lower end first; to leave an item out, give it `times 0`"));
        }
        Ok(Interval::new(lo, hi))
    }

    /// The items of a list, without those that occur 0 times.
    fn runs(&mut self, items: &[Item<'a>]) -> Result<Vec<Repeated>> {
        let mut runs = Vec::new();
        for item in items {
            let times = item.times.as_ref().map_or(Ok(1), |times| self.constant(times))?;
            let times = u64::try_from(times)
                .map_err(|_| item.span.error(format!("an item cannot occur {times} times")))?;
            let last = item.last.as_ref().unwrap_or(&item.first);
            if times > 0 {
                runs.push(Repeated { values: self.between(&item.first, last)?, times });
            } else {
                let ends = [self.constant(&item.first)?, self.constant(last)?];
                self.left_out.push(Interval::around(ends));
            }
        }
        Ok(runs)
    }

    /// A list written out, if it has at most `room` values.
    fn values(&mut self, items: &[Item<'a>], room: usize, too_many: &str) -> Result<Vec<i64>> {
        let mut values = Vec::new();
        for item in items {
            for Repeated { values: run, times } in self.runs(std::slice::from_ref(item))? {
                if run.len().saturating_mul(times) > (room - values.len()) as u64 {
                    return Err(item.span.error(too_many));
                }
                values.extend((0..times).flat_map(|_| run.lo..=run.hi));
            }
        }
        Ok(values)
    }

    fn finish(mut self, last: Span) -> Result {
        let cards = self.scenario.deck.len();
        let undealable = |error: Diagnostic| match self.bounds.open_constants {
            0 => error,
            _ => error
                .with_help("start the open params at values that can be dealt; `search` skips the others"),
        };
        if cards == 0 {
            let error = self.draw.unwrap_or(last).error("there are no cards to deal");
            return Err(undealable(error.with_help("add a line such as `deck 1..52`")));
        }
        let Some(draw) = self.draw else {
            return Err(last
                .error("no cards are dealt")
                .with_help("add a line such as `draw 5` after the deck"));
        };
        if let Some(deal) = self.scenario.deals.iter().find(|&&deal| deal > cards) {
            return Err(undealable(draw.error(format!("cannot draw {deal} cards from a deck of {cards}"))));
        }
        let Some(ty) = self.outcome_type.filter(|_| self.concluded) else {
            let error = last.error("the last statement must be an `outcome` with no `if`");
            return Err(error.with_help("add one after this, for the states that nothing above has ended"));
        };
        let range = self.bound_rules()?;
        (self.scenario.size, self.scenario.shaped_by_search) =
            (self.bounds.size, self.bounds.open_constants > 0);
        self.warn_of_absent_cards();
        self.scenario.outcomes =
            target::describe(self.scenario, ty, range, self.resolver.labels, self.target)?;
        Ok(())
    }

    /// Checks the range of every expression, and returns that of the outcome.
    fn bound_rules(&mut self) -> Result<Interval> {
        let (scenario, bounds) = (&*self.scenario, &mut self.bounds);
        let mut card = Interval::around(scenario.deck.iter().copied());
        let mut outcome: Option<Interval> = None;
        for rule in &scenario.rules {
            bounds.card = Some(card);
            match rule {
                Rule::Let(value) => {
                    let range = bounds.range(scenario, value)?;
                    bounds.lets.push(range);
                }
                Rule::Require(condition) => _ = bounds.range(scenario, condition)?,
                Rule::Swap { cards, guard } => {
                    bounds.range(scenario, &guard.condition)?;
                    bounds.swaps += 1;
                    bounds.spend(2 * bounds.swaps * scenario.positions() as u64, guard.span)?;
                    card = card.hull(Interval::around(*cards));
                }
                Rule::Outcome { value, guard } => {
                    bounds.range(scenario, &guard.condition)?;
                    let range = bounds.range(scenario, value)?;
                    let all = *outcome.insert(outcome.map_or(range, |earlier| earlier.hull(range)));
                    if all.len() > limits::OUTCOME_RANGE {
                        let error = value
                            .span
                            .error(format!("outcomes can span {all}, more than the limit of 2^20 values"));
                        return Err(error.with_help("group them with `/`, or bound them with `clamp`"));
                    }
                }
            }
        }
        Ok(outcome.expect("the last rule is an outcome"))
    }

    fn warn_of_absent_cards(&mut self) {
        let mut faces = BTreeSet::from_iter(self.scenario.deck.iter().copied());
        faces.extend(self.left_out.iter().flat_map(|values| values.lo..=values.hi).take(limits::DECK));
        let absent = self.mentioned_cards.iter().filter(|(card, _)| !self.scenario.deck.contains(card));
        let absent = absent.map(|(card, span)| span.warning(format!("{card} is not in the deck")));
        let mut warnings = Vec::from_iter(absent.take(MOST_WARNINGS));
        for rule in &self.scenario.rules {
            if let Rule::Swap { cards, .. } = rule {
                faces.extend(cards);
            }
        }
        warnings.extend(slips::never_true(self.scenario, faces));
        self.scenario.warnings.extend(warnings);
    }
}
