//! `--checkpoint` and `--shard`, for `enumerate`, `simulate` and `faro sweep`.

use std::fs::File;
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use deckmath::part::{Keeper, Part, Shard, Task};
use deckmath::{Diagnostic, Error, ErrorKind, Options};

use super::failure::{Failure, Result, tell};
use super::file::Destination;
use super::flags::seconds;
use super::merge::present;
use super::output::{Format, Output};
use super::plot::Plot;
use super::progress::{interrupted, watched};
use super::spool::Spool;

const USUAL_INTERVAL: Duration = Duration::from_secs(3);
/// On a slow disk, saves are spaced out to take no more than one part in this many of the time.
const WORK_TO_A_SAVE: u32 = 100;

#[derive(Args)]
#[command(next_help_heading = "Long runs")]
pub struct LongRunFlags {
    /// Save progress here every few seconds and on Ctrl-C or SIGTERM; the same command resumes it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Save this often instead
    #[arg(long, value_name = "SECONDS", value_parser = seconds, requires = "checkpoint")]
    checkpoint_every: Option<Duration>,
    /// Do only part I of N, and write it to --output for `deckmath merge`
    #[arg(long, value_name = "I/N", requires = "output")]
    pub shard: Option<Shard>,
}

impl LongRunFlags {
    pub fn is_used(&self) -> bool {
        self.checkpoint.is_some() || self.shard.is_some()
    }

    /// What the checkpoint holds, if it has been written yet.
    pub fn saved(&self) -> Result<Option<Part>> {
        Ok(self.checkpoint.as_deref().filter(|path| path.exists()).map(read_part).transpose()?)
    }

    pub fn run(&self, task: Task, options: Options, output: &Output, plot: Option<Plot>) -> Result {
        let wants_rows =
            matches!(task, Task::Sweep(..)) && output.format == Format::Csv && self.shard.is_none();
        let mut part =
            self.resumed(Part::new(task, self.shard.unwrap_or(Shard::WHOLE))?, wants_rows, output)?;
        let mut saver = Saver {
            file: None,
            spool: None,
            every: self.checkpoint_every,
            due: Instant::now(),
            failure: None,
        };
        let mut options = options;
        if let Some(path) = &self.checkpoint {
            saver.file = Some(Destination::new(path)?);
            let rows = part.rows.filter(|_| wants_rows || !part.is_finished());
            saver.spool = rows.map(|mark| Spool::open(path, mark)).transpose()?;
            options = options.stop_when(interrupted()?);
        }
        saver.store(&mut part)?;

        let finished = watched(options, "items", |options| part.finish(options, &mut saver));
        saver.failure.take().map_or(Ok(()), Err)?;
        saver.store(&mut part)?;
        let stints = finished.map_err(|error| match error.kind() {
            ErrorKind::Stopped => Failure::Other(format!(
                "stopped at {:.1}%; run the same command to go on",
                100.0 * part.done()
            )),
            _ => error.into(),
        })?;
        if self.shard.is_none() {
            return present(&part, &stints, output, plot, |out| {
                saver.spool.as_mut().map_or(Ok(()), |spool| spool.copy_to(out))
            });
        }
        if plot.is_some() || output.format != Format::Table {
            tell("note: a shard has a format of its own; give --format and --plot to `deckmath merge`");
        }
        output.write(|out| Ok(out.write_all(&part.to_bytes())?))
    }

    /// The checkpoint's part in place of `fresh`, if there is one and it is of the same job.
    fn resumed(&self, mut fresh: Part, wants_rows: bool, output: &Output) -> Result<Part> {
        let refuse = |path: &Path, fault: String| {
            Err(Failure::BadInput(format!("{} {fault}; move it, or choose another name", path.display())))
        };
        if let Some(path) = output.path().filter(|path| self.shard.is_some() && path.is_file())
            && let Some(difference) = read_part(path).ok().and_then(|old| old.difference(&fresh))
        {
            return refuse(path, format!("holds another shard: {difference}"));
        }
        let Some((path, saved)) = self.checkpoint.as_deref().zip(self.saved()?) else {
            fresh.rows = wants_rows.then(Default::default);
            return Ok(fresh);
        };
        if let Some(difference) = saved.difference(&fresh) {
            return refuse(path, format!("is the checkpoint of another job: {difference}"));
        }
        if wants_rows && saved.rows.is_none() {
            return refuse(path, "was begun without --format csv, so it has no rows".into());
        }
        tell(&format!("note: resuming {} at {:.1}%", path.display(), 100.0 * saved.done()));
        Ok(saved)
    }
}

pub fn read_part(path: &Path) -> std::result::Result<Part, Diagnostic> {
    let file =
        File::open(path).map_err(|error| Error::Input(format!("cannot read {}: {error}", path.display())))?;
    Part::read(&path.to_string_lossy(), file)
}

struct Saver {
    file: Option<Destination>,
    spool: Option<Spool>,
    every: Option<Duration>,
    due: Instant,
    /// After this nothing more is saved, so the last good checkpoint stays.
    failure: Option<Failure>,
}

impl Saver {
    fn store(&mut self, part: &mut Part) -> Result {
        let started = Instant::now();
        if let Some(file) = &self.file {
            // Rows reach the disk before the checkpoint that counts on them.
            part.rows = self.spool.as_mut().map(Spool::mark).transpose()?.or(part.rows);
            file.write(|out| Ok(out.write_all(&part.to_bytes())?))?;
        }
        let interval = self.every.unwrap_or(USUAL_INTERVAL.max(WORK_TO_A_SAVE * started.elapsed()));
        self.due = Instant::now() + interval.min(Duration::from_secs(u32::MAX.into()));
        Ok(())
    }

    fn go_on(&mut self, result: Result) -> ControlFlow<()> {
        self.failure = result.err();
        if self.failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Keeper for Saver {
    fn row(&mut self, cards: u64, order: u64) -> ControlFlow<()> {
        let written: io::Result<()> = self.spool.as_mut().map_or(Ok(()), |spool| spool.row(cards, order));
        self.go_on(written.map_err(Failure::from))
    }

    fn is_due(&self) -> bool {
        self.file.is_some() && Instant::now() >= self.due
    }

    fn save(&mut self, part: &mut Part) -> ControlFlow<()> {
        let stored = self.store(part);
        self.go_on(stored)
    }
}
