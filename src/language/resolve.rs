//! Looks up names and checks types, turning syntax into [`rules`](super::rules).

use rustc_hash::FxHashMap;

use super::functions::{self, Function, usage};
use super::rules::{Aggregate, Expr, ExprKind, Member, Operator, Type};
use super::syntax::{self, Name};
use crate::base::{Diagnostic, Result, Span, typed};

const PER_CARD_WORDS: [&str; 3] = ["card", "pos", "upright"];

/// What a declared name stands for.
#[derive(Clone, Debug)]
pub enum Meaning {
    Value { kind: ExprKind, ty: Type, per_card: bool },
    Table(usize),
}

/// The names and labels seen so far.
#[derive(Default)]
pub struct Resolver<'a> {
    text: &'a str,
    names: FxHashMap<&'a str, Meaning>,
    label_numbers: FxHashMap<&'a str, usize>,
    pub labels: Vec<String>,
    /// The first name in the current expression that needs a position and has none yet.
    loose: Option<Name<'a>>,
}

impl<'a> Resolver<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, ..Self::default() }
    }

    pub fn declare(&mut self, name: Name<'a>, meaning: Meaning) -> Result {
        let cause = if PER_CARD_WORDS.contains(&name.text) {
            "is part of the language"
        } else if self.names.insert(name.text, meaning).is_some() {
            "is already declared"
        } else {
            return Ok(());
        };
        Err(name.span.error(format!("`{}` {cause}", name.text)).with_help("choose another name"))
    }

    /// The body of a def, and whether it is per-card.
    pub fn shorthand(&mut self, syntax: &syntax::Expr<'a>) -> Result<(Expr, Type, bool)> {
        let (expr, ty) = self.infer(syntax)?;
        Ok((expr, ty, self.loose.take().is_some()))
    }

    /// An expression about the whole draw.
    pub fn whole(&mut self, syntax: &syntax::Expr<'a>) -> Result<(Expr, Type)> {
        let typed = self.infer(syntax)?;
        let Some(Name { text, span }) = self.loose.take() else {
            return Ok(typed);
        };
        Err(span.error(format!("`{text}` differs from card to card, and no position is given")).with_help(format!(
            "pick one with `{text}[1]`, use an aggregate such as `count` or `sum`, or declare this with `def`"
        )))
    }

    pub fn whole_of(&mut self, wanted: Type, syntax: &syntax::Expr<'a>) -> Result<Expr> {
        let (expr, found) = self.whole(syntax)?;
        same_type(wanted, found, &expr).map(|()| expr)
    }

    fn typed(&mut self, wanted: Type, syntax: &syntax::Expr<'a>) -> Result<Expr> {
        let (expr, found) = self.infer(syntax)?;
        same_type(wanted, found, &expr).map(|()| expr)
    }

    fn integer(&mut self, syntax: &syntax::Expr<'a>) -> Result<Expr> {
        self.typed(Type::Integer, syntax)
    }

    fn infer(&mut self, syntax: &syntax::Expr<'a>) -> Result<(Expr, Type)> {
        use syntax::ExprKind as Syntax;
        let (kind, ty) = match &*syntax.kind {
            Syntax::Number(value) => (ExprKind::Literal(*value), Type::Integer),
            Syntax::Boolean(value) => (ExprKind::Literal((*value).into()), Type::Boolean),
            Syntax::Label(text) => (ExprKind::Literal(self.label(text)), Type::Label),
            Syntax::Name(name) => self.name(*name)?,
            Syntax::Index(name, index) => self.index(*name, index)?,
            Syntax::Call { name, arguments, over } => self.call(*name, arguments, over, syntax.span)?,
            Syntax::Negate(operand) => (ExprKind::Negate(self.integer(operand)?), Type::Integer),
            Syntax::Not(operand) => (ExprKind::Not(self.typed(Type::Boolean, operand)?), Type::Boolean),
            Syntax::Binary(operator, left, right) => self.binary(*operator, left, right)?,
            Syntax::In(value, items) => {
                let (value, ty) = self.infer(value)?;
                let members = items.iter().map(|item| self.member(ty, item));
                (ExprKind::In(value, members.collect::<Result<_, _>>()?), Type::Boolean)
            }
            Syntax::If([condition, then, otherwise]) => {
                let condition = self.typed(Type::Boolean, condition)?;
                let (then, ty) = self.infer(then)?;
                (ExprKind::If([condition, then, self.typed(ty, otherwise)?]), ty)
            }
        };
        Ok((Expr::new(kind, syntax.span), ty))
    }

    fn label(&mut self, text: &'a str) -> i64 {
        let number = self.label_numbers.entry(text).or_insert_with(|| {
            self.labels.push(text.into());
            self.labels.len() - 1
        });
        *number as i64
    }

    fn meaning(&self, name: Name<'a>) -> Result<Meaning> {
        let per_card = |kind: ExprKind, ty: Type| Ok(Meaning::Value { kind, ty, per_card: true });
        match name.text {
            "card" => per_card(ExprKind::Card, Type::Integer),
            "pos" => per_card(ExprKind::Pos, Type::Integer),
            "upright" => per_card(ExprKind::Upright, Type::Boolean),
            text => self.names.get(text).cloned().ok_or_else(|| {
                let known = self.names.keys().copied().chain(PER_CARD_WORDS).chain(["true", "false"]);
                let help = match (usage(text), typed::closest(text, known)) {
                    (Some(usage), _) => format!("write {usage}"),
                    (_, Some(known)) => format!("did you mean `{known}`?"),
                    _ => "declare it on an earlier line with `let`, `def` or `param`; a label goes in quotes"
                        .into(),
                };
                name.span.error(format!("unknown name `{text:.40}`")).with_help(help)
            }),
        }
    }

    fn name(&mut self, name: Name<'a>) -> Result<(ExprKind, Type)> {
        let Meaning::Value { kind, ty, per_card } = self.meaning(name)? else {
            let error = name.span.error(format!("`{}` is a table", name.text));
            return Err(error.with_help(format!("pick an entry with `{}[i]`", name.text)));
        };
        if per_card {
            self.loose.get_or_insert(name);
        }
        Ok((kind, ty))
    }

    fn index(&mut self, name: Name<'a>, index: &syntax::Expr<'a>) -> Result<(ExprKind, Type)> {
        match self.meaning(name)? {
            Meaning::Table(param) => Ok((ExprKind::Entry(param, self.integer(index)?), Type::Integer)),
            Meaning::Value { kind, ty, per_card: true } => {
                Ok((ExprKind::At { position: self.integer(index)?, value: Expr::new(kind, name.span) }, ty))
            }
            Meaning::Value { .. } => {
                let error =
                    name.span.error(format!("`{}` is one value, not a table or a per-card def", name.text));
                Err(error.with_help("remove the index"))
            }
        }
    }

    fn binary(
        &mut self,
        operator: Operator,
        left: &syntax::Expr<'a>,
        right: &syntax::Expr<'a>,
    ) -> Result<(ExprKind, Type)> {
        let (form, (left, found)) = (operator.form(), self.infer(left)?);
        let takes = form.takes.unwrap_or(found);
        same_type(takes, found, &left)?;
        Ok((ExprKind::Binary(operator, left, self.typed(takes, right)?), form.gives))
    }

    fn member(&mut self, ty: Type, item: &syntax::Item<'a>) -> Result<Member> {
        if item.last.is_some() && ty != Type::Integer {
            return Err(item
                .span
                .error(format!("a range holds integers, but the value before `in` is {ty}")));
        }
        Ok(Member {
            first: self.typed(ty, &item.first)?,
            last: item.last.as_ref().map(|last| self.integer(last)).transpose()?,
            times: item.times.as_ref().map(|times| self.integer(times)).transpose()?,
        })
    }

    fn call(
        &mut self,
        name: Name<'a>,
        arguments: &[syntax::Expr<'a>],
        over: &Option<syntax::Range<'a>>,
        span: Span,
    ) -> Result<(ExprKind, Type)> {
        match (
            Aggregate::named(name.text),
            Operator::called(name.text),
            Function::named(name.text),
            arguments,
        ) {
            (Some(aggregate), _, _, [body]) => self.aggregate(aggregate, body, None, over),
            (Some(aggregate), _, _, [body, rank]) if aggregate.form().is_ranked => {
                self.aggregate(aggregate, body, Some(rank), over)
            }
            (_, Some(operator), _, [x, y]) if over.is_none() => self.binary(operator, x, y),
            (_, _, Some(Function::Has), [_]) if over.is_some() => {
                Err(span.error("`has` looks at the whole draw").with_help("write `any(card == 8 over 1..3)`"))
            }
            (_, _, Some(function), _) if over.is_none() && arguments.len() == function.form().1.len() => {
                self.function(function, arguments, span)
            }
            _ => Err(match usage(name.text) {
                Some(usage) => span
                    .error(format!("`{}` does not take these arguments", name.text))
                    .with_help(format!("write {usage}")),
                None => self.unknown_function(name),
            }),
        }
    }

    fn aggregate(
        &mut self,
        aggregate: Aggregate,
        body: &syntax::Expr<'a>,
        rank: Option<&syntax::Expr<'a>>,
        over: &Option<syntax::Range<'a>>,
    ) -> Result<(ExprKind, Type)> {
        let (form, rank) = (aggregate.form(), rank.map(|rank| self.integer(rank)).transpose()?);
        // The aggregate gives its body a position; its bounds still see the enclosing one.
        let enclosing = self.loose.take();
        let (term, found) = self.infer(body)?;
        let is_per_card = std::mem::replace(&mut self.loose, enclosing).is_some();
        let mismatch = |wanted: Type| term.span.error(format!("expected {wanted}, found {found}"));
        match (form.takes.unwrap_or(found), found) {
            (Type::Integer, Type::Boolean) if aggregate == Aggregate::Sum => {
                return Err(term
                    .span
                    .error("`sum` adds integers, but this is a boolean")
                    .with_help("use `count`"));
            }
            (Type::Boolean, Type::Integer) => {
                let written = body.span.of(self.text);
                let condition = if is_per_card {
                    format!("{written:.40} == 1")
                } else {
                    format!("card == {written:.40}")
                };
                let help =
                    format!("`{0}` takes a condition on each card, as in `{0}({condition})`", form.name);
                return Err(mismatch(Type::Boolean).with_help(help));
            }
            (takes, _) => same_type(takes, found, &term)?,
        }
        let over = match over {
            Some([first, last]) => Some([self.integer(first)?, self.integer(last)?]),
            None => None,
        };
        Ok((ExprKind::Aggregate { aggregate, body: term, rank, over }, form.gives))
    }

    fn function(
        &mut self,
        function: Function,
        arguments: &[syntax::Expr<'a>],
        span: Span,
    ) -> Result<(ExprKind, Type)> {
        let mut argument = |index: usize| self.integer(&arguments[index]);
        Ok(match function {
            Function::Abs => (ExprKind::Abs(argument(0)?), Type::Integer),
            Function::Has => (ExprKind::Has(argument(0)?), Type::Boolean),
            Function::Clamp => {
                let raised = Expr::new(ExprKind::Binary(Operator::Max, argument(0)?, argument(1)?), span);
                (ExprKind::Binary(Operator::Min, raised, argument(2)?), Type::Integer)
            }
        })
    }

    fn unknown_function(&self, name: Name<'a>) -> Diagnostic {
        let functions = functions::names();
        let help = match typed::closest(name.text, functions.iter().copied()) {
            _ if self.meaning(name).is_ok() => {
                format!("positions and entries take square brackets: `{}[1]`", name.text)
            }
            Some(function) => format!("did you mean `{function}`?"),
            None => format!("the functions are: {}", functions.join(", ")),
        };
        name.span.error(format!("unknown function `{:.40}`", name.text)).with_help(help)
    }
}

fn same_type(wanted: Type, found: Type, expr: &Expr) -> Result {
    let error = || expr.span.error(format!("expected {wanted}, found {found}"));
    match (wanted, found) {
        _ if wanted == found => Ok(()),
        (Type::Boolean, Type::Integer) => Err(error().with_help(match *expr.kind {
            ExprKind::Literal(value) => {
                format!("compare a card with it, as in `card[1] == {value}`, or ask `has({value})`")
            }
            _ => "compare it with something, as in `x > 0`".into(),
        })),
        (Type::Integer, Type::Boolean) => {
            Err(error().with_help("turn it into a number with `if … then 1 else 0`"))
        }
        (Type::Integer, Type::Hexagram) => {
            Err(error().with_help("`bits(…)` gives the same lines as an integer"))
        }
        _ => Err(error()),
    }
}
