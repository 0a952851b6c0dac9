//! The flags that set the shoe and the house rules.

use clap::{Args, ValueEnum};
use deckmath::blackjack::{Doubling, Rules, Shoe};
use serde::Serialize;
use serde_json::{Value, json};

use super::typed::{self, Cards};
use crate::cli::failure::{Failure, Result};
use crate::cli::flags::ThreadFlags;
use crate::cli::table::grouped;

/// A longer list of seen cards is counted in a heading, not spelled out.
const MOST_SEEN_LISTED: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
enum Soft17 {
    Stand,
    Hit,
}

#[derive(Clone, Copy, ValueEnum)]
enum Double {
    Any,
    #[value(name = "9-11")]
    NineToEleven,
    #[value(name = "10-11")]
    TenToEleven,
}

#[derive(Args)]
pub struct GameFlags {
    /// Decks in the shoe
    #[arg(long, value_name = "N", default_value_t = 6, help_heading = "Rules")]
    decks: u16,
    /// Cards out of the shoe besides those named, such as 5,5,K
    #[arg(long, value_name = "CARDS", help_heading = "Rules")]
    seen: Vec<Cards>,
    /// What the dealer does on a soft 17
    #[arg(
        long,
        value_name = "ACTION",
        value_enum,
        ignore_case = true,
        default_value = "stand",
        help_heading = "Rules"
    )]
    soft17: Soft17,
    /// The two-card totals that may double
    #[arg(
        long,
        value_name = "TOTALS",
        value_enum,
        ignore_case = true,
        default_value = "any",
        help_heading = "Rules"
    )]
    double: Double,
    /// No doubling after a split
    #[arg(long, help_heading = "Rules")]
    no_das: bool,
    /// The most hands that splitting may make, from 1 to 8
    #[arg(long, value_name = "N", default_value_t = 4, help_heading = "Rules")]
    max_hands: u8,
    /// Aces may be split more than once
    #[arg(long, help_heading = "Rules")]
    resplit_aces: bool,
    /// Late surrender is allowed
    #[arg(long, help_heading = "Rules")]
    surrender: bool,
    /// What a blackjack pays
    #[arg(long, value_name = "RATIO", default_value = "3:2", value_parser = typed::payout, help_heading = "Rules")]
    pays: f64,
    #[command(flatten)]
    threads: ThreadFlags,
}

impl GameFlags {
    /// Also starts the threads, so call it once.
    pub fn set_up(&self) -> Result<(Shoe, Rules)> {
        self.threads.apply()?;
        let mut rules = Rules::default();
        rules.hit_soft_17 = self.soft17 == Soft17::Hit;
        rules.doubling = self.doubling().0;
        rules.double_after_split = !self.no_das;
        rules.max_hands = self.max_hands;
        rules.resplit_aces = self.resplit_aces;
        rules.surrender = self.surrender;
        rules.natural_pays = self.pays;
        let shoe = Shoe::decks(self.decks)?.without(&Cards::joined(&self.seen).0);
        Ok((shoe.map_err(|error| Failure::BadInput(format!("--seen: {error}")))?, rules))
    }

    fn doubling(&self) -> (Doubling, &'static str) {
        match self.double {
            Double::Any => (Doubling::Any, "any"),
            Double::NineToEleven => (Doubling::NineToEleven, "9-11"),
            Double::TenToEleven => (Doubling::TenToEleven, "10-11"),
        }
    }

    /// The shoe and the dealer's rule: all that matters if the player only hits or stands.
    pub fn shoe_in_words(&self) -> String {
        let decks = format!("{} deck{}", grouped(self.decks), if self.decks == 1 { "" } else { "s" });
        let seen = Cards::joined(&self.seen);
        let less = match seen.0.len() {
            0 => String::new(),
            1..=MOST_SEEN_LISTED => format!(" less {seen}"),
            cards => format!(" less {cards} cards"),
        };
        let soft17 = if self.soft17 == Soft17::Hit { "hits" } else { "stands on" };
        format!("{decks}{less}, dealer {soft17} soft 17")
    }

    /// The player's options and the payout.
    pub fn options_in_words(&self) -> String {
        let splits = match (self.max_hands, self.no_das) {
            (1, _) => "no splitting".into(),
            (hands, true) => format!("split to {hands} hands, no double after split"),
            (hands, false) => format!("split to {hands} hands, double after split"),
        };
        let resplit = if self.resplit_aces { ", resplit aces" } else { "" };
        let surrender = if self.surrender { "late" } else { "no" };
        let bet = (1..=20).map(f64::from).find(|bet| (self.pays * bet).fract() == 0.0).unwrap_or(1.0);
        let (double, win) = (self.doubling().1, self.pays * bet);
        format!("double {double}, {splits}{resplit}, {surrender} surrender, blackjack pays {win}:{bet}")
    }

    pub fn in_words(&self) -> String {
        format!("{},\n{}", self.shoe_in_words(), self.options_in_words())
    }

    pub fn json(&self) -> Value {
        json!({
            "decks": self.decks,
            "seen": Cards::joined(&self.seen).names(),
            "soft17": self.soft17,
            "double": self.doubling().1,
            "das": !self.no_das,
            "max_hands": self.max_hands,
            "resplit_aces": self.resplit_aces,
            "surrender": self.surrender,
            "pays": self.pays,
        })
    }
}
