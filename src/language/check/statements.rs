//! Takes each line in turn, and then checks the scenario as a whole.

use std::collections::BTreeSet;

use super::checker::Checker;
use crate::base::{Diagnostic, Interval, Result, Span, limits};
use crate::language::rules::{Def, Expr, ExprKind, Guard, Rule, Type};
use crate::language::slips;
use crate::language::syntax::{self, Statement, StatementKind};
use crate::language::{Scenario, origins, target};

impl<'a> Checker<'a> {
    pub fn statement(&mut self, Statement { kind, span }: &'a Statement<'a>) -> Result {
        let span = *span;
        let once = |taken: bool, keyword: &str| match taken {
            true => Err(span.error(format!("there is already a `{keyword}` line"))),
            false => Ok(()),
        };
        if self.concluded {
            let error = span.error("nothing can follow an `outcome` with no `if`");
            return Err(error.with_help(
                "move this line up, or give the outcome above an `if`; for several questions, use `ask`",
            ));
        }
        if matches!(kind, StatementKind::Known(..) | StatementKind::Deal(_) | StatementKind::Reshuffle) {
            self.use_hands(span)?;
        }
        if matches!(
            kind,
            StatementKind::Deck(_)
                | StatementKind::DeckFrom { .. }
                | StatementKind::Card(_)
                | StatementKind::Remove(_)
        ) {
            self.doubt_late_change(span);
        }
        match kind {
            StatementKind::Title(title) => {
                once(self.scenario().title.replace((*title).into()).is_some(), "title")?
            }
            StatementKind::Param(param) => self.param(param)?,
            StatementKind::Deck(items) => self.deck(items, span)?,
            StatementKind::DeckFrom { path, times } => self.deck_from(*path, times.as_ref(), span)?,
            StatementKind::Card(line) => {
                self.doubt_extra_copy(line, span);
                self.card_line(line, 1, span)?;
            }
            StatementKind::Remove(items) => {
                let cards = self.cards(items)?;
                self.taken_out.extend(cards);
            }
            StatementKind::Draw(items) => {
                once(self.draw.replace(span).is_some(), "draw")
                    .map_err(|error| self.second_draw(error, items))?;
                self.draw(items, span)?;
            }
            StatementKind::Known(name, items) => self.known(*name, items, span)?,
            StatementKind::Deal(line) => self.deal(line, span)?,
            StatementKind::Reshuffle => {
                self.shuffles += 1;
                self.scenario().rules.push(Rule::Reshuffle);
            }
            StatementKind::Spins => self.scenario().spins = true,
            StatementKind::Coin { name, cards } => {
                let spin_of = Vec::from_iter(self.cards(cards)?.into_iter().map(|(card, _)| card));
                self.mentioned_cards.extend(spin_of.iter().map(|&card| (card, span)));
                self.chance(*name, Type::Boolean, Interval::BOOLEAN, spin_of)?;
            }
            StatementKind::Roll { name, range } => {
                let range = self.range(range)?;
                self.chance(*name, Type::Integer, range, Vec::new())?;
            }
            StatementKind::Choose { name, range } => self.choose(*name, range.as_ref(), span)?,
            StatementKind::Target(items) => {
                once(self.target.is_some(), "target")?;
                self.target = Some((self.runs(items)?, span));
            }
            StatementKind::Let(name, value) => {
                let value = self.resolver.whole(value)?;
                let variable = self.variable(*name, value.ty)?;
                self.scenario().rules.push(Rule::Let(variable, value));
            }
            StatementKind::Def(name, value) => {
                let ((body, per_card), number) =
                    (self.resolver.shorthand(value)?, self.scenario().defs.len());
                self.declare(*name, ExprKind::Def(number, Vec::new()), body.ty, per_card)?;
                self.scenario().defs.push(Def { body, is_built_in: false });
            }
            StatementKind::Function(function) => self.resolver.declare_function(function)?,
            StatementKind::Swap { cards: [a, b], guard } => {
                let (cards, guard) = ([self.card(a)?, self.card(b)?], self.guard(guard, span)?);
                self.mentioned_cards.extend(cards.into_iter().zip([a.span, b.span]));
                self.has_swap = true;
                self.scenario().rules.push(Rule::Swap { cards, guard });
            }
            StatementKind::Require(_) if self.is_asking() => {
                return Err(span
                    .error("`require` holds for every question, so it comes before them")
                    .with_help("move it above the first `ask`"));
            }
            StatementKind::Require(_) if self.first_choice.is_some() => {
                let error = span.error(
                    "a `require` cannot follow a choice, as the player could then choose which deals count",
                );
                return Err(error.with_help(
                    "move it above the first choice, or give these deals an outcome of their own",
                ));
            }
            StatementKind::Require(condition) => {
                let condition = self.resolver.whole_of(Type::Boolean, condition)?;
                self.scenario().rules.push(Rule::Require(condition));
            }
            StatementKind::Outcome { values, guard } => {
                self.concluded = guard.condition.is_none();
                self.outcome(values, |checker| checker.guard(guard, span))?;
            }
            StatementKind::Ask(name, values) => self.ask(*name, values, span)?,
        }
        Ok(())
    }

    fn is_asking(&self) -> bool {
        self.resolver.scenario.questions.first().is_some_and(|question| question.name.is_some())
    }

    fn guard(&mut self, guard: &'a syntax::Guard<'a>, span: Span) -> Result<Guard> {
        let condition = match &guard.condition {
            Some(condition) => self.resolver.whole_of(Type::Boolean, condition)?,
            None => Expr::new(ExprKind::Literal(1), Type::Boolean, span),
        };
        Ok(Guard { condition, note: guard.note.map(Into::into), span })
    }

    pub fn finish(mut self, last: Span) -> Result<Scenario> {
        self.complete_deck()?;
        self.require_cards(last).map_err(|error| self.undealable(error))?;
        if !self.concluded && !self.is_asking() {
            let error = last.error("the last statement must be an `outcome` with no `if`, or an `ask`");
            return Err(error.with_help("add one after this, for the states that nothing above has ended"));
        }
        self.check_choices(last)?;
        origins::check_labels(self.scenario())?;
        self.find_stacks()?;
        let expansion = self.bounds.rules(&self.resolver.scenario)?;
        self.allot(&expansion.sizes)?;
        self.bound_questions(&expansion)?;
        self.warn_of_absent_cards();

        let mut scenario = self.resolver.scenario;
        (scenario.size, scenario.shaped_by_search) = (self.bounds.size, self.bounds.open_constants > 0);
        scenario.warnings.extend(self.bounds.warnings.into_iter().take(limits::WARNINGS));
        target::set(&mut scenario, self.target)?;
        Ok(scenario)
    }

    /// Unless the scenario is one of coins and rolls alone.
    fn require_cards(&self, last: Span) -> Result {
        let scenario = &self.resolver.scenario;
        let (cards, dealing) = (scenario.deck.len(), self.draw.or(self.hands));
        let has_deck = self.numbered_deck.is_some() || scenario.has_named_cards();
        let too_long =
            scenario.allotments.iter().map(|of_draw| of_draw.sizes.hi).find(|&deal| deal > cards as i64);
        match (dealing, too_long) {
            (None, _)
                if !has_deck
                    && self.resolver.reads_cards.is_none()
                    && scenario.chances.len() + scenario.choices.len() > 0 =>
            {
                Ok(())
            }
            _ if cards == 0 && self.taken_out.is_empty() => Err(dealing
                .or(self.resolver.reads_cards)
                .unwrap_or(last)
                .error("there are no cards to deal")
                .with_help("add a line such as `deck standard`, `card \"Island\" times 24` or `deck 1..52`")),
            (None, _) => Err(last
                .error("no cards are dealt")
                .with_help("add a line such as `deal hand 5` after the deck")),
            (Some(draw), Some(deal)) => {
                Err(draw.error(format!("cannot draw {deal} cards from a deck of {cards}")))
            }
            (Some(_), None) => Ok(()),
        }
    }

    fn undealable(&self, error: Diagnostic) -> Diagnostic {
        match self.bounds.open_constants {
            0 => error,
            _ => error
                .with_help("start the open params at values that can be dealt; `search` skips the others"),
        }
    }

    fn warn_of_absent_cards(&mut self) {
        let scenario = &mut self.resolver.scenario;
        let mut faces = BTreeSet::from_iter(scenario.deck.iter().copied().chain(scenario.known_cards()));
        let absent = self.mentioned_cards.iter().filter(|(card, _)| !faces.contains(card));
        let absent = absent.map(|&(card, span)| {
            span.warning(format!("{} is not in the deck", scenario.card_in_words(card)))
        });
        let mut warnings = Vec::from_iter(absent.take(limits::WARNINGS));
        faces.extend(self.left_out.iter().flat_map(|values| values.lo..=values.hi).take(limits::DECK));
        for rule in &scenario.rules {
            if let Rule::Swap { cards, .. } = rule {
                faces.extend(cards);
            }
        }
        warnings.extend(slips::never_true(scenario, faces));
        scenario.warnings.extend(warnings);
    }
}
