//! The shoe and the house rules, in words and in JSON.

use serde_json::{Value, json};

use crate::blackjack::game::{Filling, Game};
use crate::blackjack::{Doubling, EarlySurrender};
use crate::report::table::counted;

/// A longer list of seen cards is counted in a heading, not spelled out.
const MOST_SEEN_LISTED: usize = 8;

impl Game {
    fn doubling(&self) -> &'static str {
        match self.rules.doubling {
            Doubling::Any => "any",
            Doubling::NineToEleven => "9-11",
            Doubling::TenToEleven => "10-11",
        }
    }

    fn early_surrender(&self) -> Option<&'static str> {
        match self.rules.early_surrender {
            EarlySurrender::Never => None,
            EarlySurrender::Any => Some("any"),
            EarlySurrender::NotAce => Some("not-ace"),
        }
    }

    /// The shoe and all rules that matter if the player only hits or stands.
    pub(super) fn shoe_in_words(&self) -> String {
        let decks = match self.filling {
            Filling::Decks(decks) => counted(decks.into(), "deck"),
            Filling::Counts(counts) => {
                format!("a shoe of {}", counts.map(|count| count.to_string()).join(","))
            }
        };
        let seen = &self.seen;
        let less = match seen.0.len() {
            0 => String::new(),
            1..=MOST_SEEN_LISTED => format!(" less {seen}"),
            cards => format!(" less {cards} cards"),
        };
        let soft17 = if self.rules.hit_soft_17 { "hits" } else { "stands on" };
        let hole = if self.rules.no_hole_card { ", no hole card" } else { "" };
        let charlie = self.rules.charlie.map(|cards| format!(", {cards}-card Charlie")).unwrap_or_default();
        format!("{decks}{less}, dealer {soft17} soft 17{hole}{charlie}")
    }

    /// The player's options and the payout.
    pub(super) fn options_in_words(&self) -> String {
        let splits = match (self.rules.max_hands, !self.rules.double_after_split) {
            (1, _) => "no splitting".into(),
            (hands, true) => format!("split to {hands} hands, no double after split"),
            (hands, false) => format!("split to {hands} hands, double after split"),
        };
        let resplit = if self.rules.resplit_aces { ", resplit aces" } else { "" };
        let hit = if self.rules.hit_split_aces { ", hit split aces" } else { "" };
        let surrender = match (self.rules.early_surrender, self.rules.surrender) {
            (EarlySurrender::Never, false) => "no surrender",
            (EarlySurrender::Never, true) => "late surrender",
            (EarlySurrender::Any, _) => "early surrender",
            (EarlySurrender::NotAce, false) => "early surrender but not to an ace",
            (EarlySurrender::NotAce, true) => "early surrender but late to an ace",
        };
        let bet =
            (1..=20).map(f64::from).find(|bet| (self.rules.natural_pays * bet).fract() == 0.0).unwrap_or(1.0);
        let (double, win) = (self.doubling(), self.rules.natural_pays * bet);
        format!("double {double}, {splits}{resplit}{hit}, {surrender}, blackjack pays {win}:{bet}")
    }

    pub(super) fn in_words(&self) -> String {
        format!("{},\n{}", self.shoe_in_words(), self.options_in_words())
    }

    pub(super) fn json(&self) -> Value {
        json!({
            "decks": if let Filling::Decks(decks) = self.filling { Some(decks) } else { None },
            "seen": self.seen.names(),
            "soft17": if self.rules.hit_soft_17 { "hit" } else { "stand" },
            "double": self.doubling(),
            "das": self.rules.double_after_split,
            "max_hands": self.rules.max_hands,
            "resplit_aces": self.rules.resplit_aces,
            "surrender": self.rules.surrender,
            "pays": self.rules.natural_pays,
            "no_hole_card": self.rules.no_hole_card,
            "early_surrender": self.early_surrender(),
            "hit_split_aces": self.rules.hit_split_aces,
            "charlie": self.rules.charlie,
            "shoe": self.shoe.counts(),
        })
    }
}
