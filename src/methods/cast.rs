//! One deal, and what the rules do to it.

use crate::base::{Error, Result, typed};
use crate::language::reference::{self, State};
use crate::language::rules::{Guard, Type};
use crate::language::{Outcome, Scenario};
use crate::methods::simulate;

/// A card as it lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Card {
    /// Its value.
    pub value: i32,
    /// Which way up it is, where the scenario cares.
    pub upright: Option<bool>,
}

/// A `swap` or an `outcome` that applied.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Applied {
    /// Where it starts in the source, counted from 1.
    pub line: usize,
    /// The statement as written.
    pub text: String,
    /// Its `as "note"`.
    pub note: Option<String>,
    /// The cards after it.
    pub cards: Vec<Card>,
}

/// The result of a [`cast`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cast {
    /// The cards as dealt.
    pub cards: Vec<Card>,
    /// Each coin and roll, by name.
    pub chances: Vec<(String, Outcome)>,
    /// Whether the seed decided anything.
    pub seeded: bool,
    /// The rules that applied, in order.
    pub applied: Vec<Applied>,
    /// `None` if a `require` rejects the deal.
    pub outcome: Option<Outcome>,
}

/// Plays one deal: `cards`, typed as `8,3r,…` with `r` for reversed, or else the first draw of
/// [`simulate`](crate::simulate) under `seed`. The seed also decides each coin and roll that neither
/// a [`Setting`](crate::Setting) nor a card's spin does.
///
/// ```
/// use deckmath::{Hexagram, Outcome, Scenario, cast};
///
/// let played = cast(&Scenario::open("plain")?, Some("1,2,4,6,8,10"), 0)?;
/// assert_eq!(played.outcome, Some(Outcome::Hexagram(Hexagram::from_bits(1))));
/// # Ok::<(), deckmath::Error>(())
/// ```
pub fn cast(scenario: &Scenario, cards: Option<&str>, seed: u64) -> Result<Cast, Error> {
    let mut state = simulate::state(scenario, seed, 0);
    let mut upright: Vec<Option<bool>> =
        (0..state.cards.len()).map(|position| state.upright.get(position).copied()).collect();
    if let Some(typed) = cards {
        let spins: Vec<bool>;
        (state.cards, spins) = read_cards(scenario, typed).map_err(Error::Input)?.into_iter().unzip();
        // A reversed card shows as such even where the rules do not care.
        upright = spins.iter().map(|&upright| (scenario.spins || !upright).then_some(upright)).collect();
        state.upright = spins;
    }
    let seeded = tie_coins_to_spins(scenario, &mut state, &mut upright) || cards.is_none();

    let lay = |values: &[i64]| {
        values.iter().zip(&upright).map(|(&value, &upright)| Card { value: value as i32, upright }).collect()
    };
    let source = scenario.source().text();
    let mut applied = Vec::new();
    let outcome = reference::play(scenario, &state, |Guard { note, span, .. }, cards| {
        let (line, text) = (span.line_in(source), source[span.start..span.end].into());
        applied.push(Applied { line, text, note: note.clone(), cards: lay(cards) });
    });
    let chances = scenario.chances.iter().zip(&state.chances).map(|(chance, &value)| {
        (
            chance.name.clone(),
            if chance.ty == Type::Boolean {
                Outcome::Boolean(value != 0)
            } else {
                Outcome::Integer(value as i32)
            },
        )
    });
    let outcome = outcome.map(|value| scenario.outcomes.outcome(value));
    Ok(Cast { cards: lay(&state.cards), chances: chances.collect(), seeded, applied, outcome })
}

/// Makes each `coin … for` agree with its card. True if any coin or roll is left to the seed.
fn tie_coins_to_spins(scenario: &Scenario, state: &mut State, shown: &mut [Option<bool>]) -> bool {
    let mut seeded = false;
    for (chance, value) in scenario.chances.iter().zip(&mut state.chances) {
        let is_set = chance.range.as_point().is_some();
        match state.cards.iter().position(|card| chance.spin_of.contains(card)) {
            Some(position) => {
                if let Some(&upright) = state.upright.get(position).filter(|_| !is_set) {
                    *value = upright.into();
                }
                if !scenario.spins {
                    shown[position] = Some(*value != 0);
                }
            }
            None => seeded |= !is_set,
        }
    }
    seeded
}

/// Each card's value and whether it is upright.
fn read_cards(scenario: &Scenario, typed: &str) -> Result<Vec<(i64, bool)>, String> {
    let typed = typed::narrow(typed);
    let words =
        typed.split(|c: char| c == ',' || c == '、' || c.is_whitespace()).filter(|word| !word.is_empty());
    let card = |word: &str| {
        let number = word.strip_suffix(['r', 'R']).unwrap_or(word);
        let value = number.parse().map_err(|_| {
            format!("`{word}` is not a card; write its number, with `r` after it if it is reversed")
        })?;
        Ok((value, number == word))
    };
    let cards = words.map(card).collect::<Result<Vec<(i64, bool)>, String>>()?;
    if cards.len() != scenario.positions() {
        return Err(format!("this scenario deals {} cards, not {}", scenario.positions(), cards.len()));
    }
    let mut rest = &cards[..];
    for &size in &scenario.deals {
        let deal = rest.split_off(..size).expect("as many cards as positions");
        for &(value, _) in deal {
            let given = deal.iter().filter(|card| card.0 == value).count();
            match scenario.deck.iter().filter(|&&card| card == value).count() {
                0 => return Err(format!("card {value} is not in the deck")),
                1 if given == 2 => {
                    return Err(format!("card {value} is given twice, but the deck has only one"));
                }
                copies if given > copies => {
                    return Err(format!(
                        "card {value} is given {given} times, but the deck has only {copies}"
                    ));
                }
                _ => {}
            }
        }
    }
    Ok(cards)
}
