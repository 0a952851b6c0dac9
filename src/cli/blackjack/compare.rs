//! `deckmath blackjack compare`

use clap::{Args, ValueEnum};
use deckmath::blackjack::{self, Card, Odds, Rules, Shoe};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};

use super::answer::{Answer, percent, records};
use super::game::GameFlags;
use super::grid::{Grid, ace_last};
use super::heuristic::{Model, ModelFlags};
use crate::cli::failure::{Failure, Result};
use crate::cli::output::OutputFlags;
use crate::cli::plot::{Canvas, MUTED, PALETTE, PlotFlags, Text, tint};

/// The heuristic knows only winning and losing, so the exact odds must be brought down to those.
#[derive(Clone, Copy, ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
enum Pushes {
    /// Leave them out: win / (win + lose)
    Ignore,
    /// Count each as half a win
    Half,
    /// Count each as a loss
    Lose,
}

impl Pushes {
    fn win(self, Odds { win, push, lose, .. }: Odds) -> f64 {
        match self {
            Self::Ignore if win + lose > 0.0 => win / (win + lose),
            Self::Ignore | Self::Half => win + push / 2.0,
            Self::Lose => win,
        }
    }

    fn in_words(self) -> &'static str {
        match self {
            Self::Ignore => "Pushes are left out: exact is win / (win + lose).",
            Self::Half => "A push counts as half a win: exact is win + push / 2.",
            Self::Lose => "A push counts as a loss: exact is the chance of a win.",
        }
    }
}

#[derive(Args)]
pub struct Arguments {
    /// How to treat pushes, which the heuristic does not have
    #[arg(long, value_enum, ignore_case = true, default_value = "ignore")]
    pushes: Pushes,
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    game: GameFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    plot: PlotFlags,
}

impl Arguments {
    pub fn run(self) -> Result {
        let (output, plot) = (self.output.open()?, self.plot.open()?);
        let (shoe, rules) = self.game.set_up()?;
        let comparison = Comparison::new(&self.model.load()?, &shoe, &rules, self.pushes)?;
        plot.map_or(Ok(()), |plot| plot.save(comparison.picture(&self.game)))?;
        output.report(&comparison.answer(&self.game))
    }
}

#[derive(Clone, Copy)]
struct Pair {
    mine: Card,
    dealer: Card,
    heuristic: f64,
    exact: f64,
    odds: Odds,
}

impl Pair {
    fn error(&self) -> f64 {
        self.heuristic - self.exact
    }

    fn error_in_points(&self) -> String {
        format!("{:+.1}", 100.0 * self.error())
    }

    fn json(&self) -> Value {
        let Self { mine, dealer, heuristic, exact, odds } = self;
        json!({
            "mine": mine.to_string(), "dealer": dealer.to_string(),
            "heuristic": heuristic, "exact": exact, "error": self.error(),
            "win": odds.win, "push": odds.push, "lose": odds.lose,
        })
    }
}

struct Comparison {
    cards: Vec<Card>,
    /// Those that the shoe can deal.
    pairs: Vec<Pair>,
    worst: Pair,
    pushes: Pushes,
}

impl Comparison {
    fn new(model: &Model, shoe: &Shoe, rules: &Rules, pushes: Pushes) -> Result<Self> {
        // A court card earns a row only if the model tells it from a ten.
        let distinct = |&card: &Card| card <= Card::Ten || model.rates.of(card) != model.rates.of(Card::Ten);
        let cards = ace_last(Card::ALL.into_iter().filter(distinct));
        let deals = cards.iter().flat_map(|&mine| cards.iter().map(move |&dealer| [mine, dealer]));
        let deals: Vec<[Card; 2]> = deals.filter(|deal| shoe.without(deal).is_ok()).collect();
        let pair = |[mine, dealer]: [Card; 2]| {
            let odds = blackjack::odds(shoe, rules, mine, dealer)?;
            Ok(Pair { mine, dealer, heuristic: model.win(mine, dealer)?, exact: pushes.win(odds), odds })
        };
        let pairs: Vec<Result<Pair>> = deals.into_par_iter().map(pair).collect();
        let pairs = pairs.into_iter().collect::<Result<Vec<_>>>()?;
        let worst = pairs.iter().max_by(|one, other| one.error().abs().total_cmp(&other.error().abs()));
        let worst =
            *worst.ok_or_else(|| Failure::BadInput("the shoe is too small to deal two cards".into()))?;
        Ok(Self { cards, pairs, worst, pushes })
    }

    fn pair(&self, mine: Card, dealer: Card) -> Option<&Pair> {
        self.pairs.iter().find(|pair| (pair.mine, pair.dealer) == (mine, dealer))
    }

    fn mean_error(&self) -> f64 {
        self.pairs.iter().map(|pair| pair.error().abs()).sum::<f64>() / self.pairs.len() as f64
    }

    fn summary(&self) -> [String; 3] {
        let Pair { mine, dealer, heuristic, exact, .. } = self.worst;
        let (mean, worst) = (100.0 * self.mean_error(), self.worst.error_in_points());
        let (heuristic, exact) = (percent(heuristic), percent(exact));
        [
            format!("Mean absolute error: {mean:.1} points, over {} pairs.", self.pairs.len()),
            format!(
                "Worst: {worst} points, for {mine} against {dealer} (guessed {heuristic}, exact {exact})."
            ),
            self.pushes.in_words().into(),
        ]
    }

    fn answer(&self, game: &GameFlags) -> Answer {
        let line = |label: String, cell: &dyn Fn(Card) -> String| {
            [label].into_iter().chain(self.cards.iter().copied().map(cell)).collect()
        };
        let row = |&mine: &Card| {
            line(mine.to_string(), &|dealer| {
                self.pair(mine, dealer).map_or("-".into(), Pair::error_in_points)
            })
        };
        let header = line("mine \\ up".into(), &|dealer| dealer.to_string());
        let pairs = || self.pairs.iter().map(Pair::json);
        Answer {
            heading: format!(
                "Heuristic − exact chance of winning, in percentage points: {}",
                game.shoe_in_words()
            ),
            rows: [header].into_iter().chain(self.cards.iter().map(row)).collect(),
            conclusion: self.summary().join("\n"),
            json: json!({
                "pushes": self.pushes,
                "mean_error": self.mean_error(),
                "worst_error": self.worst.error().abs(),
                "worst": self.worst.json(),
                "pairs": pairs().collect::<Value>(),
                "rules": game.json(),
            }),
            csv: records(pairs(), &["mine", "dealer", "heuristic", "exact", "error", "win", "push", "lose"]),
        }
    }

    fn picture(&self, game: &GameFlags) -> Canvas {
        let grid = Grid { corner: [76.0, Canvas::HEADER + 44.0], cell: [56.0, 38.0] };
        let side = self.cards.len() as f64;
        let [right, bottom] = grid.at(side, side);
        let subtitle = format!("Percentage points; {}", game.shoe_in_words());
        let title = "Guessed minus exact chance of winning";
        let mut canvas = Canvas::new(right + Canvas::MARGIN, bottom + 124.0, title, &subtitle);

        // The strongest tint still leaves dark text legible.
        let limit = self.worst.error().abs().max(1e-3);
        let colour = |error: f64| tint(PALETTE[if error < 0.0 { 0 } else { 1 }], 0.7 * error.abs() / limit);
        grid.label_columns(&mut canvas, &self.cards);
        let name = Text { colour: MUTED, turn: -90.0, ..Text::LABEL };
        canvas.text([Canvas::MARGIN + 6.0, grid.at(0.0, side / 2.0)[1]], "my first card", name);
        for (down, &mine) in self.cards.iter().enumerate() {
            grid.label_row(&mut canvas, down, &mine.to_string());
            for (across, &dealer) in self.cards.iter().enumerate() {
                if let Some(pair) = self.pair(mine, dealer) {
                    grid.fill(&mut canvas, [across, down], &colour(pair.error()), &pair.error_in_points());
                }
            }
        }

        let key = Grid { corner: [grid.corner[0], bottom + 14.0], cell: [168.0, 24.0] };
        key.fill(&mut canvas, [0, 0], &colour(-limit), "the guess is too low");
        key.fill(&mut canvas, [1, 0], &colour(limit), "the guess is too high");
        for (down, line) in [1.9, 2.7, 3.5].into_iter().zip(self.summary()) {
            canvas.text(key.at(0.0, down), &line, Text::NOTE);
        }
        canvas
    }
}
