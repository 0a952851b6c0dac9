//! A scenario that has passed every check.

use dashu_int::UBig;

use super::outcomes::Outcomes;
use super::rules::{Expr, Rule, Type};
use super::{Setting, Source};
use crate::base::{Count, Diagnostic, Interval, Span};

/// A deck, how it is dealt, and the rules that turn each deal into an outcome.
///
/// A scenario that exists has passed every check: none of its rules can overflow, divide by zero
/// or read outside a table.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub(super) source: Source,
    pub(super) title: Option<String>,
    pub(super) warnings: Vec<Diagnostic>,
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
    pub(super) is_in_range: bool,
    pub(super) is_table: bool,
    pub(super) values_span: Span,
    /// Where each item of its list is written.
    pub(super) item_spans: Vec<Span>,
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
    /// Its search range, unless it is set to a value outside that, which makes it a plain constant.
    pub fn open_range(&self) -> Option<Interval> {
        self.search_range.filter(|_| self.is_in_range)
    }

    pub fn entry(&self, index: i64) -> i64 {
        self.values[(index - self.indexes.lo) as usize]
    }
}

impl Scenario {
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
        let deals =
            self.deals.iter().flat_map(|&cards| (0..cards).map(|dealt| (self.deck.len() - dealt) as u64));
        let spins = std::iter::repeat_n(2, if self.spins { self.positions() } else { 0 });
        let chances = self.chances.iter().map(|chance| chance.range.len());
        Count(deals.chain(spins).chain(chances).map(UBig::from).product())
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

    pub(super) fn settable(&self) -> impl Iterator<Item = &str> {
        let params = self.params.iter().map(|param| param.name.as_str());
        params.chain(self.chances.iter().map(|chance| chance.name.as_str()))
    }

    pub(crate) fn positions(&self) -> usize {
        self.deals.iter().sum()
    }
}
