//! `faro sweep`

use std::io::{self, Write};
use std::ops::{ControlFlow, RangeInclusive};

use clap::Args;
use deckmath::faro::{self, Line, Run, Shuffle, Summary};
use deckmath::part::Task;
use deckmath::{Options, WorkShare};
use serde::Serialize;
use serde_json::{Value, json};

use super::{ShuffleFlag, density, size};
use crate::cli::distribution::{backend_name, share_facts, share_json};
use crate::cli::failure::Result;
use crate::cli::flags::JobFlags;
use crate::cli::long_run::LongRunFlags;
use crate::cli::output::{Format, OutputFlags, Report, cells};
use crate::cli::plot::PlotFlags;
use crate::cli::progress::watched;
use crate::cli::table::{decimal, grouped, write_table};

/// JSON has the rest.
const LINES_IN_TABLE: usize = 12;

#[derive(Args)]
pub struct Arguments {
    /// The smallest size
    #[arg(long, value_name = "A", default_value = "2", value_parser = size, allow_negative_numbers = true)]
    from: u64,
    /// The largest size, such as 5798, 1_000_000 or 1e9
    #[arg(long, value_name = "B", value_parser = size, allow_negative_numbers = true)]
    to: u64,
    #[command(flatten)]
    shuffle: ShuffleFlag,
    #[command(flatten)]
    job: JobFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    plot: PlotFlags,
    #[command(flatten)]
    long_run: LongRunFlags,
}

impl Arguments {
    pub fn run(self) -> Result {
        let (output, plot, options) = (self.output.open()?, self.plot.open()?, self.job.options()?);
        if self.long_run.is_used() {
            return self.long_run.run(
                Task::Sweep(self.from..=self.to, self.shuffle.get()),
                options,
                &output,
                plot,
            );
        }
        let draw = |summary: &Summary| plot.iter().try_for_each(|plot| plot.save(density::draw(summary)));
        if output.format == Format::Csv {
            return output.write(|out| {
                draw(&stream_rows(self.from..=self.to, self.shuffle.get(), options, out)?.summary)
            });
        }
        let sweep = |options: &Options| faro::sweep(self.from..=self.to, self.shuffle.get(), options);
        let Run { summary, stints, .. } = watched(options, "sizes", sweep)?;
        draw(&summary)?;
        output.report(&Swept { summary: &summary, stints: &stints })
    }
}

pub const ROWS_HEADER: &str = "cards,order\n";

/// Writes each row as it comes. The header waits for the first, so a refusal prints nothing.
pub fn stream_rows(
    sizes: RangeInclusive<u64>,
    shuffle: Shuffle,
    options: Options,
    out: &mut dyn Write,
) -> Result<Run> {
    let (mut header, mut written) = (ROWS_HEADER, Ok(()));
    let row = |cards, order| {
        written = writeln!(out, "{}{cards},{order}", std::mem::take(&mut header));
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };

    let run = watched(options, "sizes", |options| faro::sweep_rows(sizes, shuffle, options, row));
    written?;
    Ok(run?)
}

pub struct Swept<'a> {
    pub summary: &'a Summary,
    pub stints: &'a [WorkShare],
}

/// The number of cards that move, and the modulus, in terms of the size `n`.
pub fn formulas(shuffle: Shuffle) -> [&'static str; 2] {
    match shuffle {
        Shuffle::In => ["n", "n + 1"],
        Shuffle::Out => ["n − 2", "n − 1"],
    }
}

/// Such as `n/3`.
pub fn line_name(shuffle: Shuffle, k: impl ToString) -> String {
    match (formulas(shuffle)[0], k.to_string().as_str()) {
        (moving, "1") => moving.into(),
        ("n", k) => format!("n/{k}"),
        (moving, k) => format!("({moving})/{k}"),
    }
}

pub fn heading(summary: &Summary) -> String {
    let (first, last) = (grouped(summary.sizes.start()), grouped(summary.sizes.end()));
    format!("Perfect {}-shuffles of every even deck from {first} to {last} cards", summary.shuffle)
}

impl Swept<'_> {
    fn share(&self, primes: u64) -> Option<f64> {
        (self.summary.primes > 0).then(|| primes as f64 / self.summary.primes as f64)
    }

    /// The sizes, the primes and the predicted share of the lines that come after `shown`.
    fn beyond(&self, shown: &[Line]) -> (u64, u64, f64) {
        let whole = (self.summary.on_lines, self.summary.primes, 1.0);
        shown.iter().fold(whole, |(decks, primes, share), line| {
            (decks - line.decks, primes - line.primes, share - line.predicted_share())
        })
    }
}

fn figures(line: &Line) -> (u64, u64, f64) {
    (line.decks, line.primes, line.predicted_share())
}

impl Report for Swept<'_> {
    fn table(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { summary, stints } = self;
        let [moving, modulus] = formulas(summary.shuffle);
        writeln!(out, "{}\n", heading(summary))?;

        let row = |name: String, (decks, primes, predicted)| {
            let seen = self.share(primes).map_or("-".into(), decimal);
            cells![name, grouped(decks), grouped(primes), seen, decimal(predicted)]
        };
        let shown = &summary.lines[..LINES_IN_TABLE];
        let mut rows =
            vec![cells!["order", "sizes", format!("{modulus} prime"), "share of primes", "predicted"]];
        rows.extend(shown.iter().map(|line| row(line_name(summary.shuffle, line.k), figures(line))));
        rows.push(row(
            format!("{}, k > {LINES_IN_TABLE}", line_name(summary.shuffle, 'k')),
            self.beyond(shown),
        ));
        write_table(out, "<>>>>", rows)?;
        writeln!(out)?;

        let facts = [
            cells!["sizes", grouped(summary.decks)],
            cells!["sum of orders", grouped(summary.order_sum)],
            cells![format!("need all {moving} shuffles"), grouped(summary.full_cycles)],
            cells![format!("{modulus} prime"), grouped(summary.primes)],
        ];
        write_table(out, "<<", facts.into_iter().chain(share_facts(stints, "sizes")))
    }

    fn json(&self) -> impl Serialize {
        let Self { summary, stints } = self;
        let described = |k: Value, (decks, primes, predicted): (u64, u64, f64)| {
            json!({
                "k": k,
                "decks": decks.to_string(),
                "primes": primes.to_string(),
                "share": self.share(primes),
                "predicted_share": predicted,
            })
        };
        json!({
            "shuffle": summary.shuffle.to_string(),
            "backend": backend_name(stints),
            "from": summary.sizes.start().to_string(),
            "to": summary.sizes.end().to_string(),
            "decks": summary.decks.to_string(),
            "order_sum": summary.order_sum.to_string(),
            "full_cycles": summary.full_cycles.to_string(),
            "primes": summary.primes.to_string(),
            "lines": summary.lines.iter().map(|line| described(line.k.into(), figures(line))).collect::<Value>(),
            "later_lines": described(Value::Null, self.beyond(&summary.lines)),
            "processors": stints.iter().map(share_json).collect::<Value>(),
        })
    }

    /// A summary has no rows of single sizes, so it gives its lines.
    fn csv(&self) -> impl Iterator<Item = Vec<String>> {
        let row = |line: &Line| cells![line.k, line.decks, line.primes, line.predicted_share()];
        [cells!["k", "decks", "primes", "predicted_share"]]
            .into_iter()
            .chain(self.summary.lines.iter().map(row))
    }
}
