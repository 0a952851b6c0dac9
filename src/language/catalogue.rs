//! The traits that cards have been given, until it is known which of them the rules read.
//!
//! A sheet has columns that no rule needs, and those may be as untidy as they like. So nothing is held
//! against a trait before it is read.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::labels::{Labels, folded};
use super::rules::Type;
use super::scenario::Trait;
use crate::base::{Diagnostic, Result, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TraitValue {
    Integer(i64),
    Boolean(bool),
    Label(Box<str>),
}

/// One card's value for a trait, and where that is said.
pub struct Mention {
    pub card: i64,
    pub value: TraitValue,
    pub span: Span,
    /// In the file that `span` names, or 0.
    pub line: usize,
}

#[derive(Default)]
pub struct Catalogue {
    mentions: BTreeMap<String, Vec<Mention>>,
    /// By number.
    read: Vec<String>,
    numbers: FxHashMap<String, usize>,
}

impl TraitValue {
    fn ty(&self) -> Type {
        match self {
            Self::Integer(_) => Type::Integer,
            Self::Boolean(_) => Type::Boolean,
            Self::Label(_) => Type::Label,
        }
    }

    fn number(&self, labels: &mut Labels) -> i64 {
        match self {
            Self::Integer(value) => *value,
            Self::Boolean(value) => (*value).into(),
            Self::Label(text) => labels.number(text),
        }
    }
}

impl std::fmt::Display for Mention {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.value {
            TraitValue::Integer(value) => write!(f, "{value}"),
            TraitValue::Boolean(value) => write!(f, "{value}"),
            TraitValue::Label(text) => write!(f, "\"{text:.40}\""),
        }?;
        if self.line > 0 { write!(f, " (line {} of its file)", self.line) } else { Ok(()) }
    }
}

impl Catalogue {
    pub fn add(&mut self, name: &str, mention: Mention) {
        match self.mentions.get_mut(name) {
            Some(mentions) => mentions.push(mention),
            None => _ = self.mentions.insert(name.into(), vec![mention]),
        }
    }

    pub fn traits(&self) -> impl Iterator<Item = &str> {
        self.mentions.keys().map(String::as_str)
    }

    /// The texts that traits have as values.
    pub fn labels(&self) -> BTreeSet<&str> {
        let values = self.mentions.values().flatten().map(|mention| &mention.value);
        values
            .filter_map(|value| if let TraitValue::Label(text) = value { Some(&**text) } else { None })
            .collect()
    }

    /// The number and the type of a trait, if there is one of that name.
    pub fn read(&mut self, name: &str, labels: &mut Labels) -> Option<(usize, Type)> {
        let mentions = self.mentions.get(name)?;
        let number = self.numbers.get(name).copied().unwrap_or_else(|| {
            // So that its labels are reported in the order of the deck.
            mentions.iter().for_each(|mention| _ = mention.value.number(labels));
            self.numbers.insert(name.into(), self.read.len());
            self.read.push(name.into());
            self.read.len() - 1
        });
        Some((number, mentions[0].value.ty()))
    }

    /// Help for a trait that is a label where another type is `wanted`.
    pub fn why_label(&self, number: usize, wanted: Type) -> String {
        let name = &self.read[number];
        let is_odd = |mention: &&Mention| match &mention.value {
            TraitValue::Label(text) => !text.is_empty() && text.parse::<i32>().is_err(),
            _ => false,
        };
        match self.mentions[name].iter().find(is_odd).filter(|_| wanted == Type::Integer) {
            Some(odd) => {
                format!("`{name}` is a label because one card has {odd}, which is not a whole number")
            }
            None => format!("compare it with one of its values, as in `{name} == \"…\"`"),
        }
    }

    /// About labels of one trait that are different only as they are typed.
    pub fn doubts(&self) -> impl Iterator<Item = Diagnostic> {
        self.read.iter().filter_map(|name| {
            let mut spellings = FxHashMap::default();
            self.mentions[name].iter().find_map(|mention| {
                let TraitValue::Label(text) = &mention.value else { return None };
                let earlier: &Mention = spellings.entry(folded(text)).or_insert(mention);
                let differ = || {
                    mention.span.warning(format!(
                        "`{name}` has both {earlier} and {mention}, which count as different"
                    ))
                };
                (earlier.value != mention.value)
                    .then(|| differ().with_help("if they are the same, spell them alike"))
            })
        })
    }

    /// The traits that were read, if each gives every card one value of one type.
    pub fn finish(&self, labels: &mut Labels) -> Result<Vec<Trait>> {
        self.read.iter().map(|name| settled(name, &self.mentions[name], labels)).collect()
    }
}

fn settled(name: &str, mentions: &[Mention], labels: &mut Labels) -> Result<Trait> {
    let (first, mut by_card) = (&mentions[0], FxHashMap::default());
    for mention in mentions {
        let (card, earlier) = (labels.text(mention.card), *by_card.entry(mention.card).or_insert(mention));
        if mention.value.ty() != first.value.ty() {
            let (other, types) =
                (labels.text(first.card), [mention, first].map(|mention| mention.value.ty()));
            let message = format!("`{name}` is {} on \"{card}\", but {} on \"{other}\"", types[0], types[1]);
            return Err(mention.span.error(message).with_help("give a trait values of one type"));
        }
        if earlier.value != mention.value {
            let error = mention.span.error(format!("\"{card}\" has `{name}` {earlier}, and also {mention}"));
            return Err(
                error.with_help("cards of one name are alike; make them agree, or give them different names")
            );
        }
    }
    let values = mentions.iter().map(|mention| (mention.card, mention.value.number(labels))).collect();
    let needs_blank = first.value.ty() == Type::Label && by_card.len() < labels.cards().len();
    Ok(Trait { name: name.into(), values, blank: if needs_blank { labels.number("") } else { 0 } })
}
