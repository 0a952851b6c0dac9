//! Tokens to statements, by recursive descent.
//!
//! ```text
//! statement = "title" TEXT | "deck" list | "draw" list | "spins" | "target" list
//!           | "param" NAME ("=" sum | "[" range "]" "=" "[" list "]") ["in" range]
//!           | "coin" NAME ["for" list] | "roll" NAME "in" range
//!           | ("let" | "def") NAME "=" expr | "require" expr
//!           | "swap" sum "," sum guard | "outcome" expr guard
//! guard     = ["if" expr] ["as" TEXT]
//! list      = item {"," item} [","]
//! item      = sum [".." sum] ["times" sum]
//! range     = sum ".." sum
//!
//! expr      = "if" expr "then" expr "else" expr | conjunct {"or" conjunct}
//! conjunct  = negation {"and" negation}
//! negation  = "not" negation | sum [COMPARISON sum | "in" (range | "[" list "]")]
//! sum       = product {("+" | "-") product}
//! product   = factor {("*" | "/" | "%") factor}
//! factor    = "-" factor | NUMBER | TEXT | "true" | "false" | "(" expr ")"
//!           | NAME ["[" expr "]" | "(" argument {"," argument} ")"]
//! argument  = expr ["over" range]
//! ```

use super::hints;
use super::operators::{Operator, Precedence};
use super::syntax::{Expr, ExprKind, Guard, Item, Name, Param, Range, Statement, StatementKind, too_deep};
use super::token::Token;
use crate::base::{Diagnostic, Result, Span, limits, typed};

pub fn parse<'a>(text: &'a str, tokens: &'a [(Token, Span)]) -> Result<Vec<Statement<'a>>> {
    let mut parser = Parser { text, tokens, next: 0, depth: 0 };
    let mut statements = Vec::new();
    while parser.next < parser.tokens.len() {
        if !parser.eat(Token::EndOfLine) {
            statements.push(parser.statement()?);
        }
    }
    Ok(statements)
}

/// That of a token which goes between two operands.
fn precedence(token: Token) -> Option<Precedence> {
    match token {
        Token::Operator(operator) => Some(operator.form().precedence),
        Token::In => Some(Precedence::Comparison),
        _ => None,
    }
}

struct Parser<'a> {
    text: &'a str,
    tokens: &'a [(Token, Span)],
    next: usize,
    depth: usize,
}

/// Statements.
impl<'a> Parser<'a> {
    fn statement(&mut self) -> Result<Statement<'a>> {
        let start = self.span();
        let keyword = self.spelling();
        self.next += 1;
        let kind = match keyword {
            "title" => StatementKind::Title(self.quoted()?),
            "param" => StatementKind::Param(self.param()?),
            "deck" => StatementKind::Deck(self.list()?),
            "draw" => StatementKind::Draw(self.list()?),
            "spins" => StatementKind::Spins,
            "target" => StatementKind::Target(self.list()?),
            "coin" => {
                let name = self.name()?;
                let cards = if self.eat_word("for") { self.list()? } else { Vec::new() };
                StatementKind::Coin { name, cards }
            }
            "roll" => {
                let name = self.name()?;
                self.expect(Token::In, "`in` and a range")?;
                StatementKind::Roll { name, range: self.range()? }
            }
            "let" | "def" => {
                let name = self.name()?;
                self.expect(Token::Assign, "`=`")?;
                let declare = if keyword == "let" { StatementKind::Let } else { StatementKind::Def };
                declare(name, self.expr(Precedence::Or)?)
            }
            "swap" => {
                let first = self.expr(Precedence::Sum)?;
                self.expect(Token::Comma, "`,` and a second card")?;
                StatementKind::Swap { cards: [first, self.expr(Precedence::Sum)?], guard: self.guard()? }
            }
            "require" => StatementKind::Require(self.expr(Precedence::Or)?),
            "outcome" => StatementKind::Outcome { value: self.expr(Precedence::Or)?, guard: self.guard()? },
            _ => return Err(hints::not_a_statement(keyword, start)),
        };
        let span = self.since(start);
        self.expect(Token::EndOfLine, "the end of the line")?;
        Ok(Statement { kind, span })
    }

    fn param(&mut self) -> Result<Param<'a>> {
        let name = self.name()?;
        let indexes = self.after(Token::OpenSquare, Self::range)?;
        if indexes.is_some() {
            self.expect(Token::CloseSquare, "`]`")?;
        }
        self.expect(Token::Assign, "`=` and a value")?;
        let start = self.span();
        let values = if indexes.is_some() {
            self.bracketed_list()?
        } else if self.peek() == Token::OpenSquare {
            let error = name.span.error("a table needs its index range");
            return Err(error.with_help(format!("write `param {}[1..3] = [a, b, c]`", name.text)));
        } else {
            let first = self.expr(Precedence::Sum)?;
            vec![Item { span: first.span, first, last: None, times: None }]
        };
        let values_span = self.since(start);
        let search_range = self.after(Token::In, Self::range)?;
        Ok(Param { name, indexes, values, values_span, search_range })
    }

    fn guard(&mut self) -> Result<Guard<'a>> {
        let condition = self.after(Token::If, |parser| parser.expr(Precedence::Or))?;
        let note = self.eat_word("as").then(|| self.quoted()).transpose()?;
        Ok(Guard { condition, note })
    }

    fn list(&mut self) -> Result<Vec<Item<'a>>> {
        let mut items = Vec::new();
        loop {
            let start = self.span();
            let first = self.expr(Precedence::Sum)?;
            let last = self.after(Token::DotDot, |parser| parser.expr(Precedence::Sum))?;
            let times = self.eat_word("times").then(|| self.expr(Precedence::Sum)).transpose()?;
            items.push(Item { span: self.since(start), first, last, times });
            if !self.eat(Token::Comma) || matches!(self.peek(), Token::CloseSquare | Token::EndOfLine) {
                return Ok(items);
            }
        }
    }

    fn bracketed_list(&mut self) -> Result<Vec<Item<'a>>> {
        self.expect(Token::OpenSquare, "`[` and a list")?;
        let items = self.list()?;
        self.expect(Token::CloseSquare, "`,` or `]`")?;
        Ok(items)
    }

    fn range(&mut self) -> Result<Range<'a>> {
        let first = self.expr(Precedence::Sum)?;
        self.expect(Token::DotDot, "`..` and the end of the range")
            .map_err(|error| error.with_help("a range is written `1..6`"))?;
        Ok([first, self.expr(Precedence::Sum)?])
    }
}

/// Expressions.
impl<'a> Parser<'a> {
    /// An expression whose operators bind at least as tightly as `loosest`.
    fn expr(&mut self, loosest: Precedence) -> Result<Expr<'a>> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            return Err(too_deep(self.span()));
        }
        let mut left = self.operand()?;
        let mut compared = false;
        while let Some(level) = precedence(self.peek()).filter(|&level| level >= loosest) {
            if compared && level == Precedence::Comparison {
                let error = self.span().error("comparisons do not chain");
                return Err(error.with_help("join them with `and`, or write `x in 1..5`"));
            }
            compared = level == Precedence::Comparison;
            let start = left.span;
            self.next += 1;
            let kind = match self.tokens[self.next - 1].0 {
                Token::Operator(operator) => ExprKind::Binary(operator, left, self.expr(level.tighter())?),
                _ => ExprKind::In(left, self.members()?),
            };
            left = self.node(kind, start)?;
        }
        self.depth -= 1;
        Ok(left)
    }

    fn members(&mut self) -> Result<Vec<Item<'a>>> {
        if self.peek() == Token::OpenSquare {
            return self.bracketed_list();
        }
        let [first, last] = self.range()?;
        Ok(vec![Item { span: first.span.to(last.span), first, last: Some(last), times: None }])
    }

    fn operand(&mut self) -> Result<Expr<'a>> {
        let start = self.span();
        let kind = match self.peek() {
            Token::Name => self.named()?,
            Token::Number => ExprKind::Number(self.number()?),
            Token::Text => ExprKind::Label(self.quoted()?),
            _ if self.eat(Token::True) => ExprKind::Boolean(true),
            _ if self.eat(Token::False) => ExprKind::Boolean(false),
            _ if self.eat(Token::Not) => ExprKind::Not(self.expr(Precedence::Comparison)?),
            // The lowest integer has no positive twin to negate.
            _ if self.eat(Token::Operator(Operator::Subtract)) => match self.peek() {
                Token::Number => ExprKind::Number(-self.number()?),
                _ => ExprKind::Negate(self.expr(Precedence::Call)?),
            },
            _ if self.eat(Token::If) => {
                let condition = self.expr(Precedence::Or)?;
                self.expect(Token::Then, "`then`")?;
                let then = self.expr(Precedence::Or)?;
                self.expect(Token::Else, "`else`")?;
                ExprKind::If([condition, then, self.expr(Precedence::Or)?])
            }
            _ if self.eat(Token::OpenRound) => {
                let inner = self.expr(Precedence::Or)?;
                self.expect(Token::CloseRound, "`)`")?;
                return Ok(Expr { span: self.since(start), ..inner });
            }
            _ => return Err(self.unexpected("a value")),
        };
        self.node(kind, start)
    }

    fn named(&mut self) -> Result<ExprKind<'a>> {
        let name = self.name()?;
        if let Some(index) = self.after(Token::OpenSquare, |parser| parser.expr(Precedence::Or))? {
            self.expect(Token::CloseSquare, "`]`")?;
            return Ok(ExprKind::Index(name, index));
        }
        if !self.eat(Token::OpenRound) {
            return Ok(ExprKind::Name(name));
        }
        let (mut arguments, mut over) = (Vec::new(), None);
        while arguments.is_empty() || self.eat(Token::Comma) {
            arguments.push(self.expr(Precedence::Or)?);
            if over.is_none() && self.eat_word("over") {
                over = Some(self.range()?);
            }
        }
        self.expect(Token::CloseRound, "`)`")?;
        Ok(ExprKind::Call { name, arguments, over })
    }

    fn node(&self, kind: ExprKind<'a>, start: Span) -> Result<Expr<'a>> {
        let height = 1 + kind.operands().iter().map(|operand| operand.height).max().unwrap_or(0);
        if height > limits::NESTING {
            return Err(too_deep(self.tokens[self.next - 1].1));
        }
        Ok(Expr { kind: Box::new(kind), span: self.since(start), height })
    }
}

/// Single tokens.
impl<'a> Parser<'a> {
    fn peek(&self) -> Token {
        self.tokens[self.next].0
    }

    fn span(&self) -> Span {
        self.tokens[self.next].1
    }

    fn spelling(&self) -> &'a str {
        self.span().of(self.text)
    }

    /// From `start` to the last token taken.
    fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.next - 1].1)
    }

    fn eat(&mut self, token: Token) -> bool {
        if self.peek() != token {
            return false;
        }
        self.next += 1;
        true
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.spelling() == word && self.eat(Token::Name)
    }

    /// What `rest` parses, if `token` comes first.
    fn after<T>(&mut self, token: Token, rest: fn(&mut Self) -> Result<T, Diagnostic>) -> Result<Option<T>> {
        self.eat(token).then(|| rest(self)).transpose()
    }

    fn expect(&mut self, token: Token, wanted: &str) -> Result<Name<'a>> {
        let found = Name { text: self.spelling(), span: self.span() };
        if self.eat(token) { Ok(found) } else { Err(self.unexpected(wanted)) }
    }

    fn name(&mut self) -> Result<Name<'a>> {
        self.expect(Token::Name, "a name")
    }

    fn quoted(&mut self) -> Result<&'a str> {
        let mut inside = self.expect(Token::Text, "text in double quotes")?.text.chars();
        inside.next();
        inside.next_back();
        Ok(inside.as_str())
    }

    fn number(&mut self) -> Result<i64> {
        let digits = self.expect(Token::Number, "a number")?;
        let value = typed::narrow(digits.text).replace('_', "").parse();
        value.map_err(|_| digits.span.error("this number does not fit in 32 bits"))
    }

    fn unexpected(&self, wanted: &str) -> Diagnostic {
        let found = match self.peek() {
            Token::EndOfLine => "the end of the line".into(),
            _ => format!("`{:.40}`", self.spelling()),
        };
        let error = self.span().error(format!("expected {wanted}, found {found}"));
        let word = |index: usize| {
            self.tokens
                .get(index)
                .map_or((Token::EndOfLine, ""), |&(token, span)| (token, span.of(self.text)))
        };
        hints::advise(error, [self.next - 1, self.next, self.next + 1].map(word))
    }
}
