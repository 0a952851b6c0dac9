//! The scenario language: from `.deck` text to a checked [`Scenario`].
//!
//! ```text
//! source → token → parse (syntax) → check: resolve (rules), bounds, outcomes
//! ```
//! [`reference`] evaluates the result as it stands, and is the oracle for every faster method.

mod bounds;
mod check;
mod diagnostic;
mod outcomes;
mod parse;
pub(crate) mod reference;
mod resolve;
mod rewrite;
pub(crate) mod rules;
mod setting;
mod source;
mod syntax;
mod token;

pub use diagnostic::Diagnostic;
pub use setting::Setting;
pub use source::Source;

use self::diagnostic::Span;
use self::outcomes::Outcomes;
use self::rules::{Expr, Rule, Type};
use crate::interval::Interval;
use crate::space::Space;
use crate::{Count, Error, limits, text};

/// A deck, how it is dealt, and the rules that turn each deal into an outcome.
///
/// A scenario that exists has passed every check: none of its rules can overflow, divide by zero
/// or read outside a table.
#[derive(Clone, Debug)]
pub struct Scenario {
    source: Source,
    title: Option<String>,
    warnings: Vec<Diagnostic>,
    pub(crate) settings: Vec<Setting>,
    pub(crate) params: Vec<Param>,
    /// The cards' values, in the order written.
    pub(crate) deck: Vec<i64>,
    /// How many cards each deal takes from the reshuffled deck.
    pub(crate) deals: Vec<usize>,
    pub(crate) spins: bool,
    pub(crate) chances: Vec<Chance>,
    pub(crate) defs: Vec<Expr>,
    pub(crate) rules: Vec<Rule>,
    pub(crate) outcomes: Outcomes,
    /// Operations, with defs and aggregates expanded.
    pub(crate) size: u64,
    /// Whether a param with a range decides the deck, a position or another constant.
    pub(crate) shaped_by_search: bool,
}

/// A named constant. A single value is a table with the one index 0.
#[derive(Clone, Debug)]
pub(crate) struct Param {
    pub name: String,
    pub indexes: Interval,
    pub values: Vec<i64>,
    pub search_range: Option<Interval>,
    /// Whether it is open, and its indexes or its search range depend on another that is.
    pub range_is_open: bool,
    is_table: bool,
    values_span: Span,
    /// Where each item of its list is written.
    item_spans: Vec<Span>,
}

/// The value of a param.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ParamValue {
    /// `param n = 20`
    Single(i32),
    /// `param t[0..2] = [1, 2, 3]`
    Table(Vec<i32>),
}

/// A coin or a roll.
#[derive(Clone, Debug)]

pub(crate) struct Chance {
    pub name: String,
    pub ty: Type,
    pub range: Interval,
    /// For `coin … for LIST`: the coin is the spin of the first of these cards dealt.
    pub spin_of: Vec<i64>,
}

impl Param {
    pub fn entry(&self, index: i64) -> i64 {
        self.values[(index - self.indexes.lo) as usize]
    }
}

impl Scenario {
    /// Parses and checks `source`, with `settings` in place of its params' defaults. A
    /// setting may also name a coin or a roll, which then always has that value.
    pub fn new(source: Source, settings: &[Setting]) -> Result<Self, Error> {
        if source.text().len() > 3 * limits::FILE_BYTES {
            return Err(Error::Input(format!("{} is larger than the limit of 1 MiB", source.name())));
        }
        let mut scenario = Self {
            source: source.clone(),
            title: None,
            warnings: Vec::new(),
            settings: settings.to_vec(),
            params: Vec::new(),
            deck: Vec::new(),
            deals: Vec::new(),
            spins: false,
            chances: Vec::new(),
            defs: Vec::new(),
            rules: Vec::new(),
            outcomes: Outcomes::default(),
            size: 0,
            shaped_by_search: false,
        };
        parse::parse(source.text())
            .and_then(|statements| check::check(&mut scenario, &statements))
            .map_err(|flaw| Error::Scenario(Box::new(flaw.into_error(&source))))?;
        settings.iter().try_for_each(|setting| scenario.require_param(&setting.name))?;
        Ok(scenario)
    }

    /// The built-in of that name, or else the file at that path, with its default params.
    pub fn open(name_or_path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        Self::new(Source::find(name_or_path)?, &[])
    }

    /// The text it was read from.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Its `title` line, if it has one.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// What is allowed but probably a slip.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The number of equally likely states: ordered draws × spins × coins × rolls.
    pub fn states(&self) -> Count {
        Count(Space::of(self).size())
    }

    /// The params that have a range, and so may be varied by [`search`](crate::search).
    pub fn open_params(&self) -> impl Iterator<Item = (&str, ParamValue)> {
        self.params.iter().filter(|param| param.search_range.is_some()).map(|param| {
            let values: Vec<i32> = param.values.iter().map(|&value| value as i32).collect();
            (
                param.name.as_str(),
                if param.is_table { ParamValue::Table(values) } else { ParamValue::Single(values[0]) },
            )
        })
    }

    /// Whether a [`Setting`] of that name applies: whether it is a param, a coin or a roll.
    pub fn declares(&self, name: &str) -> bool {
        self.settable().any(|own| own == name)
    }

    fn settable(&self) -> impl Iterator<Item = &str> {
        let params = self.params.iter().map(|param| param.name.as_str());
        params.chain(self.chances.iter().map(|chance| chance.name.as_str()))
    }

    pub(crate) fn positions(&self) -> usize {
        self.deals.iter().sum()
    }

    fn require_param(&self, name: &str) -> Result<(), Error> {
        let params: Vec<&str> = self.settable().collect();
        let hint = match text::closest(name, params.iter().copied()) {
            _ if params.contains(&name) => return Ok(()),
            Some(param) => format!("did you mean `{param}`?"),
            None if params.is_empty() => "it has none".into(),
            None => format!("these can be set: {}", params.join(", ")),
        };
        Err(Error::Input(format!("{} has no param `{name}` to set; {hint}", self.source.name())))
    }
}

impl std::str::FromStr for Scenario {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::new(Source::new("scenario", text), &[])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::Program;
    use crate::testing::{fuzz, mutated, random_scenario};

    /// What the checker lets through must then be safe to lower and to play.
    #[test]
    fn no_text_makes_the_checker_panic() {
        let built_ins = Source::built_ins().map(|source| source.text().to_owned());
        let texts: Vec<String> = built_ins
            .chain((0..200).map(|seed| random_scenario(seed, u64::MAX).source().text().into()))
            .collect();
        let accepted = fuzz(5_000, |rng| {
            let [text, donor] = [(); 2].map(|()| rng.choice(&texts).unwrap().as_bytes());
            let scenario = Source::read("fuzzed", &mutated(text, donor, rng)[..])
                .and_then(|source| Scenario::new(source, &[]));
            scenario.is_ok_and(|scenario| {
                let outcome =
                    reference::play(&scenario, &crate::simulate::state(&scenario, rng.u64(..), 0), |_, _| {});
                assert!(outcome.is_none_or(|outcome| scenario.outcomes.range.contains(outcome)));
                Program::new(&scenario).bins > 0
            })
        });
        assert!(accepted > 100, "only {accepted} got past the checker");
    }
}
