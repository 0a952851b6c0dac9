//! A part of a long job and how far it has got: both a checkpoint and a shard.
//!
//! The program is built on this module, but it is not part of the library's stable API. The file
//! format is stable.

mod file;
mod task;

use std::ops::{ControlFlow, Range};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use self::task::Tally;
pub use self::task::{Finding, Task};
use crate::backend::{Options, WorkShare};
use crate::base::{Diagnostic, ErrorKind, Result, text};

/// One of `count` equal parts of a job, numbered from 1. It parses and displays as `I/N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    index: u64,
    count: u64,
}

/// How much of a sweep's CSV had been written when a part was saved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RowsMark {
    /// Its length.
    pub bytes: u64,
    /// Its CRC-32.
    pub checksum: u32,
}

/// A shard of a task, with the result of the items done so far.
#[derive(Clone, Debug)]
pub struct Part {
    task: Task,
    shard: Shard,
    range: Range<u64>,
    next: u64,
    tally: Tally,
    /// Present if the rows of a sweep are being kept.
    pub rows: Option<RowsMark>,
}

/// Looks after a part while it runs. A `Break` ends the run with [`Error::Stopped`].
pub trait Keeper {
    /// Takes the next size and order of a sweep whose rows are being kept.
    fn row(&mut self, cards: u64, order: u64) -> ControlFlow<()>;

    /// Whether it is time to [`save`](Self::save).
    fn is_due(&self) -> bool;

    /// Stores `part`, which accounts for exactly the rows given so far.
    fn save(&mut self, part: &mut Part) -> ControlFlow<()>;
}

impl Shard {
    /// The whole job.
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    fn is_valid(self) -> bool {
        (1..=self.count).contains(&self.index)
    }

    fn of(self, items: u64) -> Range<u64> {
        let border = |index: u64| (u128::from(items) * u128::from(index) / u128::from(self.count)) as u64;
        border(self.index - 1)..border(self.index)
    }
}

impl FromStr for Shard {
    type Err = Diagnostic;

    fn from_str(typed: &str) -> Result<Self> {
        let number = |typed: &str| u64::try_from(text::whole_number(typed)?).ok();
        let shard = typed
            .split_once('/')
            .and_then(|(index, count)| Some(Self { index: number(index)?, count: number(count)? }));
        shard
            .filter(|shard| shard.is_valid())
            .ok_or_else(|| ErrorKind::Input.says("a shard is I/N, with I from 1 to N, as in 3/8"))
    }
}

impl std::fmt::Display for Shard {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl Part {
    /// With nothing done yet.
    pub fn new(task: Task, shard: Shard) -> Result<Self> {
        let range = shard.of(task.items()?);
        Ok(Self { tally: task.empty_tally(), task, shard, next: range.start, range, rows: None })
    }

    /// The job that it is a part of.
    pub fn task(&self) -> &Task {
        &self.task
    }

    /// The share of it that is done, from 0 to 1.
    pub fn done(&self) -> f64 {
        if self.is_finished() {
            1.0
        } else {
            (self.next - self.range.start) as f64 / (self.range.end - self.range.start) as f64
        }
    }

    /// Whether nothing is left to do.
    pub fn is_finished(&self) -> bool {
        self.next == self.range.end
    }

    /// How this differs from being the same shard of the same job as `other`, if it does.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let shard = || {
            (self.shard != other.shard).then(|| format!("it is shard {}, not {}", self.shard, other.shard))
        };
        self.task.difference(&other.task).or_else(shard)
    }

    /// Does the rest. Whatever the result, the part then holds exactly the steps that ended.
    pub fn finish(&mut self, options: &Options, keeper: &mut dyn Keeper) -> Result<Vec<WorkShare>> {
        let (task, remaining, keeps_rows) =
            (self.task.clone(), self.next..self.range.end, self.rows.is_some());
        let mut tally = self.tally.clone();
        let result =
            task.run(remaining, &mut tally, options, keeps_rows, keeper, &mut |keeper, next, tally| {
                self.next = next;
                if !keeper.is_due() {
                    return ControlFlow::Continue(());
                }
                self.tally = tally();
                keeper.save(self)
            });
        self.tally = tally;
        result
    }

    /// The result so far.
    pub fn finding(&self) -> Result<Finding<'_>> {
        self.task.finding(&self.tally)
    }

    /// Joins every shard of one job, each with the name that messages call it by.
    pub fn merge(parts: impl IntoIterator<Item = Result<(String, Self)>>) -> Result<Self> {
        let mut parts = parts.into_iter();
        let (first_name, first) =
            parts.next().ok_or_else(|| ErrorKind::Input.says("there is nothing to merge"))??;
        let (mut whole, count) = (Self::new(first.task.clone(), Shard::WHOLE)?, first.shard.count);
        let mut names = std::collections::BTreeMap::new();
        for part in [Ok((first_name.clone(), first))].into_iter().chain(parts) {
            let (name, part) = part?;
            let fault = if let Some(difference) = part.task.difference(&whole.task) {
                format!("belongs to another job than {first_name}: {difference}")
            } else if part.shard.count != count {
                format!("is shard {}, but {first_name} is one of {count}", part.shard)
            } else if !part.is_finished() {
                format!("is a checkpoint, only {:.0}% done", (100.0 * part.done()).floor())
            } else if let Some(twin) = names.insert(part.shard.index, name.clone()) {
                format!("is shard {}, and so is {twin}", part.shard)
            } else {
                whole.tally.merge(&part.tally);
                continue;
            };
            return Err(ErrorKind::Input.says(format!("{name} {fault}")));
        }
        let absent = (1..=count).filter(|index| !names.contains_key(index));
        let listed: Vec<String> = absent.take(20).map(|index| Shard { index, count }.to_string()).collect();
        match count - names.len() as u64 {
            0 => Ok(Self { next: whole.range.end, ..whole }),
            1 => Err(ErrorKind::Input.says(format!("shard {} is missing", listed[0]))),
            missing => {
                let more = if missing > listed.len() as u64 { ", …" } else { "" };
                Err(ErrorKind::Input
                    .says(format!("{missing} shards are missing: {}{more}", listed.join(", "))))
            }
        }
    }
}
