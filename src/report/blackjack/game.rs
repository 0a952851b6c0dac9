//! The shoe and the house rules, in words and in JSON.

use serde_json::{Value, json};

use crate::blackjack::Doubling;
use crate::blackjack::game::Game;
use crate::report::table::grouped;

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

    /// The shoe and the dealer's rule: all that matters if the player only hits or stands.
    pub(super) fn shoe_in_words(&self) -> String {
        let decks = format!("{} deck{}", grouped(self.decks), if self.decks == 1 { "" } else { "s" });
        let seen = &self.seen;
        let less = match seen.0.len() {
            0 => String::new(),
            1..=MOST_SEEN_LISTED => format!(" less {seen}"),
            cards => format!(" less {cards} cards"),
        };
        let soft17 = if self.rules.hit_soft_17 { "hits" } else { "stands on" };
        format!("{decks}{less}, dealer {soft17} soft 17")
    }

    /// The player's options and the payout.
    pub(super) fn options_in_words(&self) -> String {
        let splits = match (self.rules.max_hands, !self.rules.double_after_split) {
            (1, _) => "no splitting".into(),
            (hands, true) => format!("split to {hands} hands, no double after split"),
            (hands, false) => format!("split to {hands} hands, double after split"),
        };
        let resplit = if self.rules.resplit_aces { ", resplit aces" } else { "" };
        let surrender = if self.rules.surrender { "late" } else { "no" };
        let bet =
            (1..=20).map(f64::from).find(|bet| (self.rules.natural_pays * bet).fract() == 0.0).unwrap_or(1.0);
        let (double, win) = (self.doubling(), self.rules.natural_pays * bet);
        format!("double {double}, {splits}{resplit}, {surrender} surrender, blackjack pays {win}:{bet}")
    }

    pub(super) fn in_words(&self) -> String {
        format!("{},\n{}", self.shoe_in_words(), self.options_in_words())
    }

    pub(super) fn json(&self) -> Value {
        json!({
            "decks": self.decks,
            "seen": self.seen.names(),
            "soft17": if self.rules.hit_soft_17 { "hit" } else { "stand" },
            "double": self.doubling(),
            "das": self.rules.double_after_split,
            "max_hands": self.rules.max_hands,
            "resplit_aces": self.rules.resplit_aces,
            "surrender": self.rules.surrender,
            "pays": self.rules.natural_pays,
        })
    }
}
