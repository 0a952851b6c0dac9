//! What was probably meant, where the parser meets something that it does not expect.

use super::operators::Operator;
use super::token::Token;
use crate::base::{Diagnostic, Span, typed};

const STATEMENTS: [&str; 13] = [
    "title", "param", "deck", "draw", "spins", "coin", "roll", "target", "let", "def", "swap", "require",
    "outcome",
];

const OTHER_KEYWORDS: [&str; 11] =
    ["if", "then", "else", "or", "and", "not", "in", "times", "over", "as", "for"];
const CONTINUATION: &str = "a statement goes on over several lines only inside brackets";

/// Adds help to an `error` at the second of three tokens, each given with its spelling.
pub fn advise(error: Diagnostic, [before, found, after]: [(Token, &str); 3]) -> Diagnostic {
    let miscased = |(token, word): (Token, &str)| {
        let keyword =
            OTHER_KEYWORDS.into_iter().find(|keyword| word.eq_ignore_ascii_case(keyword) && word != *keyword);
        keyword.filter(|_| token == Token::Name)
    };
    if let Some(keyword) = miscased(found).or(miscased(before)) {
        return error.with_help(lower_case(keyword));
    }
    let help = match (before.0, found.0) {
        (Token::Assign, Token::Operator(Operator::Less | Operator::Greater)) => "write `<=` or `>=`",
        (Token::Operator(Operator::Less), Token::Operator(Operator::Greater)) => "write `!=`",
        (_, Token::Assign) if matches!(after.0, Token::Operator(Operator::Less | Operator::Greater)) => {
            "write `<=` or `>=`"
        }
        (_, Token::Assign) => "compare with `==`",
        (Token::Number, Token::Number | Token::Comma)
            if is_thousands(if found.0 == Token::Comma { after.1 } else { found.1 }) =>
        {
            "write a large number as `1000` or `1_000`; the items of a list have commas between them"
        }
        (Token::Number, Token::Number) => "separate the items of a list with commas",
        (Token::Number, Token::Name)
            if found.1.trim_end_matches(char::is_numeric).eq_ignore_ascii_case("x") =>
        {
            "write `times` for copies of a card, or `*` to multiply"
        }
        (Token::Number, Token::Name) if found.1 == "to" => "a range is written `1..6`",
        (Token::Operator(_) | Token::Comma, Token::EndOfLine) => CONTINUATION,
        (_, Token::DotDot) => {
            "a range stands bare in a list, or after `in`: `deck 1..13 times 4`, `count(card in 1..3)`"
        }
        (_, Token::Not) => "`not` goes before the whole comparison: `not x in 1..5`",
        _ => return error,
    };
    error.with_help(help)
}

fn is_thousands(digits: &str) -> bool {
    digits.len() == 3 && digits.bytes().all(|byte| byte.is_ascii_digit())
}

fn lower_case(keyword: &str) -> String {
    format!("keywords are lower case: write `{keyword}`")
}

pub fn not_a_statement(word: &str, span: Span) -> Diagnostic {
    let help = match typed::closest(word, STATEMENTS) {
        _ if ["and", "or", "then", "else"].contains(&word) => CONTINUATION.into(),
        _ if word.starts_with(char::is_numeric) => {
            "a list ends with its line; to add more cards, start another with `deck`".into()
        }
        Some(keyword) if keyword.eq_ignore_ascii_case(word) => lower_case(keyword),
        Some(keyword) => format!("did you mean `{keyword}`?"),
        None => format!("a line starts with one of: {}", STATEMENTS.join(", ")),
    };
    span.error(format!("`{word:.40}` does not start a statement")).with_help(help)
}
