//! Everyday notation that reads as something else in a list: `1,000`, `1-13` and `13 * 4`.
//!
//! Arithmetic with a name in it, after `times` or in round brackets is taken to be meant.

use crate::base::{Diagnostic, Span, limits, typed};
use crate::language::operators::Operator;
use crate::language::syntax::{Call, Clause, Expr, ExprKind, Item, Statement, StatementKind};
use crate::language::token::Token;

pub fn in_lists(text: &str, tokens: &[(Token, Span)], statements: &[Statement<'_>]) -> Vec<Diagnostic> {
    let lines = tokens.split_inclusive(|&(token, _)| token == Token::EndOfLine);
    let thousands = lines.flat_map(|line| thousands(text, line));
    let of_cards = statements
        .iter()
        .flat_map(cards)
        .filter_map(|item| dash(text, item, true).or_else(|| star(text, item)));
    let of_members = members(statements).into_iter().filter_map(|item| dash(text, item, false));
    thousands.chain(of_cards).chain(of_members).take(limits::WARNINGS).collect()
}

/// The items of a statement that lists values.
fn cards<'a>(statement: &'a Statement<'a>) -> &'a [Item<'a>] {
    match &statement.kind {
        StatementKind::Deck(items)
        | StatementKind::Target(items)
        | StatementKind::Remove(items)
        | StatementKind::Known(_, items)
        | StatementKind::Coin { cards: items, .. } => items,
        _ => &[],
    }
}

/// The items of every list after `in`.
fn members<'a>(statements: &'a [Statement<'a>]) -> Vec<&'a Item<'a>> {
    let mut pending = Vec::from_iter(statements.iter().flat_map(|statement| statement.kind.rules()));
    let mut members = Vec::new();
    while let Some(expr) = pending.pop() {
        if let ExprKind::In(_, items)
        | ExprKind::Call(Call { clause: Some(Clause::ForItems(_, items)), .. }) = &*expr.kind
        {
            members.extend(items);
        }
        pending.extend(expr.kind.operands());
    }
    members
}

/// `deck 100,200,300` is a list, so a comma before three digits needs more evidence: a leading zero,
/// spaces after the line's other commas, or a count or the end of a range before it.
fn thousands<'a>(text: &'a str, line: &'a [(Token, Span)]) -> impl Iterator<Item = Diagnostic> + 'a {
    let is_spaced = line.windows(2).any(|pair| pair[0].0 == Token::Comma && pair[0].1.end < pair[1].1.start);
    let starts_a_part =
        move |(token, span): (Token, Span)| token == Token::DotDot || span.of(text) == "times";
    line.windows(5).filter_map(move |window| {
        let &[before, (Token::Number, high), (Token::Comma, comma), (Token::Number, low), after] = window else { return None };
        let [first, second] = [high, low].map(|span| typed::narrow(span.of(text)));
        let looks_grouped = high.end == comma.start && comma.end == low.start && first.len() <= 3 && second.len() == 3 && !first.starts_with('0');
        let is_likely = second.starts_with('0') || is_spaced || starts_a_part(before) && !starts_a_part(after);
        (looks_grouped && is_likely).then(|| {
            let read = second.parse::<u16>().unwrap_or_default();
            high.to(low).warning(format!("the comma makes this two numbers, {first} and {read}"))
                .with_help(format!("in one number leave commas out or use `_`, as in `{first}{second}` or `{first}_{second}`; between two, add a space"))
        })
    })
}

/// The operands, if `expr` is that operation and has no brackets round it.
fn bare<'a>(expr: &'a Expr<'a>, wanted: Operator) -> Option<[&'a Expr<'a>; 2]> {
    match &*expr.kind {
        ExprKind::Binary(operator, left, right)
            if *operator == wanted && left.span.start == expr.span.start =>
        {
            Some([left, right])
        }
        _ => None,
    }
}

/// `1-13` for `1..13`. Where only constants can stand, so is `1-n`.
fn dash(text: &str, item: &Item<'_>, is_constant: bool) -> Option<Diagnostic> {
    let [left, whole_right] = bare(&item.first, Operator::Subtract).filter(|_| item.last.is_none())?;
    let (right, copies) =
        bare(whole_right, Operator::Multiply).map_or((whole_right, None), |[a, b]| (a, Some(b)));
    let is_tight = !text[left.span.end..right.span.start].contains(char::is_whitespace);
    let read = match (&*left.kind, &*right.kind) {
        (&ExprKind::Number(a), &ExprKind::Number(b)) if a < b && copies.is_none() => {
            format!("the one value {}", a.saturating_sub(b))
        }
        (ExprKind::Number(a), ExprKind::Number(b)) if a < b => "one value".into(),
        (ExprKind::Number(_) | ExprKind::Name(_), ExprKind::Name(_)) if is_tight && is_constant => {
            "one value".into()
        }
        _ => return None,
    };
    let [first, last] = [left, right].map(|end| end.span.of(text));
    let times = copies.map_or(String::new(), |copies| format!(" times {:.20}", copies.span.of(text)));
    let warning = item.first.span.warning(format!("this is a subtraction, which gives {read}"));
    Some(warning.with_help(format!(
        "for a range write `{first:.20}..{last:.20}{times}`; to subtract, write `({first:.20} - {last:.20})`"
    )))
}

/// `1..13 * 4` for `1..13 times 4`.
fn star(text: &str, item: &Item<'_>) -> Option<Diagnostic> {
    if let (Some(last), Some([copies, first])) = (&item.last, bare(&item.first, Operator::Multiply))
        && let (&ExprKind::Number(copies), &ExprKind::Number(first)) = (&*copies.kind, &*first.kind)
    {
        let last = last.span.of(text);
        let warning = item.span.warning(format!(
            "`*` multiplies, so this is read as `{}..{last:.20}`",
            copies.saturating_mul(first)
        ));
        return Some(warning.with_help(format!("for copies write `{first}..{last:.20} times {copies}`")));
    }
    let product = item.last.as_ref().unwrap_or(&item.first);
    let [left, right] = bare(product, Operator::Multiply).filter(|_| item.times.is_none())?;
    let (&ExprKind::Number(value), &ExprKind::Number(copies)) = (&*left.kind, &*right.kind) else {
        return None;
    };
    let start = &text[item.span.start..product.span.start];
    let warning = item
        .span
        .warning(format!("`*` multiplies, so this is read as `{start:.20}{}`", value.saturating_mul(copies)));
    Some(warning.with_help(format!(
        "for copies write `{start:.20}{value} times {copies}`; to multiply, write `{start:.20}({value} * {copies})`"
    )))
}
