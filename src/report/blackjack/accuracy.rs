//! The heuristic's error for every first card and up card.

use std::io;
use std::io::Write;

use serde::Serialize;
use serde_json::{Value, json};

use super::answer::{Answer, percent, records};
use super::grid::ChartGrid;
use crate::base::Result;
use crate::blackjack::Card;
use crate::blackjack::game::Game;
use crate::blackjack::model::{Accuracy, Pair, Pushes};
use crate::report::Report;
use crate::report::picture::{Canvas, MUTED, PALETTE, Picture, Text, tint};

impl Pushes {
    fn in_words(self) -> &'static str {
        match self {
            Self::Ignore => "Pushes are left out: exact is win / (win + lose).",
            Self::Half => "A push counts as half a win: exact is win + push / 2.",
            Self::Lose => "A push counts as a loss: exact is the chance of a win.",
        }
    }
}

impl Pair {
    fn error_in_points(&self) -> String {
        match format!("{:+.1}", 100.0 * self.error()) {
            none if none.ends_with("0.0") && none.len() == 4 => "0.0".into(),
            error => error,
        }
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

impl Accuracy {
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

    fn answer(&self, game: &Game) -> Answer {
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

    fn picture(&self, game: &Game) -> Canvas {
        let grid = ChartGrid { corner: [76.0, Canvas::HEADER + 44.0], cell: [56.0, 38.0] };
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

        let key = ChartGrid { corner: [grid.corner[0], bottom + 14.0], cell: [168.0, 24.0] };
        key.fill(&mut canvas, [0, 0], &colour(-limit), "the guess is too low");
        key.fill(&mut canvas, [1, 0], &colour(limit), "the guess is too high");
        for (down, line) in [1.9, 2.7, 3.5].into_iter().zip(self.summary()) {
            canvas.text(key.at(0.0, down), &line, Text::NOTE);
        }
        canvas
    }
}

pub struct AccuracyReport {
    accuracy: Accuracy,
    game: Game,
    answer: Answer,
}

impl AccuracyReport {
    pub fn new(accuracy: Accuracy, game: Game) -> Self {
        Self { answer: accuracy.answer(&game), accuracy, game }
    }
}

impl Report for AccuracyReport {
    fn picture(&self) -> Result<Picture> {
        Ok(self.accuracy.picture(&self.game).finish())
    }

    fn table(&self, out: &mut dyn Write) -> io::Result<()> {
        self.answer.table(out)
    }

    fn json(&self) -> impl Serialize {
        self.answer.json()
    }

    fn csv(&self) -> impl Iterator<Item = Vec<String>> {
        self.answer.csv()
    }
}
