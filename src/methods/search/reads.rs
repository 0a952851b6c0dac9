//! Runs every state under every value of the few open entries that it reads.

use dashu_int::UBig;
use rustc_hash::FxHashMap;

use crate::base::Watch;
use crate::methods::exact::hands::Hands;
use crate::methods::exact::{Budget, OverBudget};
use crate::program::{Id, Node, Program};

/// Some minutes of work, and some hundreds of megabytes.
const MOST_STEPS: f64 = 5e10;
const MOST_RECORDS: usize = 1 << 21;
/// The share of the time limit. The slower route needs the rest, if this one fails.
const MOST_TIME: f64 = 0.5;
/// A state that reads more entries has too many branches anyway.
const MOST_READS: usize = 24;

const NODES_BETWEEN_LOOKS: usize = 1 << 20;

/// An entry and its value.
pub type Read = (usize, u64);

#[derive(Default)]
pub struct Reads {
    /// A tree of the ways that reading went. Path 0 reads nothing, and path `n + 1` is the path
    /// `steps[n].0` followed by one more read.
    steps: Vec<(usize, Read)>,
    paths: FxHashMap<(usize, Read), usize>,
    /// How many states take a path and then come to a bin.
    pub counts: FxHashMap<(usize, usize), UBig>,
}

impl Reads {
    /// Fails if there is too much to record, or time runs out.
    pub fn record(program: &Program, watch: &Watch) -> Result<Self, OverBudget> {
        let hands = Hands::new(program, watch).map_err(|_| OverBudget)?;
        let program = hands.rest();
        let values = vec![0; program.nodes.len()];
        let mut explorer = Explorer {
            program,
            watch,
            reads: Self::default(),
            values,
            assumed: Vec::new(),
            nodes_since_look: 0,
        };
        hands.visit(
            &mut Budget::new(MOST_STEPS, &watch.silent()),
            program.nodes.len() as f64,
            |digits, ways| explorer.run(0, 0, digits, ways),
        )?;
        Ok(explorer.reads)
    }

    /// The reads along `path`, in the order of the entries.
    pub fn along(&self, path: usize) -> Vec<Read> {
        let step = |path: usize| Some(self.steps[path.checked_sub(1)?]);
        let mut reads: Vec<Read> =
            std::iter::successors(step(path), |&(before, _)| step(before)).map(|(_, read)| read).collect();
        reads.sort_unstable();
        reads
    }

    fn after(&mut self, path: usize, read: Read) -> usize {
        *self.paths.entry((path, read)).or_insert_with(|| {
            self.steps.push((path, read));
            self.steps.len()
        })
    }
}

struct Explorer<'a> {
    program: &'a Program,
    watch: &'a Watch,
    reads: Reads,
    values: Vec<i64>,
    assumed: Vec<Read>,
    nodes_since_look: usize,
}

impl Explorer<'_> {
    /// Evaluates from node `start` on, and branches at the first entry that has no value yet.
    fn run(&mut self, start: Id, path: usize, digits: &[i64], ways: &UBig) -> Result<(), OverBudget> {
        let Program { nodes, tables, kept, bin, .. } = self.program;
        self.nodes_since_look += nodes.len();
        let too_large = self.reads.steps.len().max(self.reads.counts.len()) > MOST_RECORDS
            || self.assumed.len() > MOST_READS;
        if too_large {
            return Err(OverBudget);
        }
        if self.nodes_since_look > NODES_BETWEEN_LOOKS {
            self.nodes_since_look = 0;
            self.watch.share_done(self.watch.time_used());
            if self.watch.is_over() || self.watch.time_used() > MOST_TIME {
                return Err(OverBudget);
            }
        }
        for (id, node) in nodes.iter().enumerate().skip(start) {
            self.values[id] = match *node {
                Node::Digit(digit) => digits[digit],
                Node::Open { entry, range } => {
                    let entry = self.values[entry] as usize;
                    let Some(&(_, offset)) = self.assumed.iter().find(|read| read.0 == entry) else {
                        return (0..range.len()).try_for_each(|offset| {
                            let path = self.reads.after(path, (entry, offset));
                            self.assumed.push((entry, offset));
                            self.run(id, path, digits, ways).map(|()| _ = self.assumed.pop())
                        });
                    };
                    range.lo + offset as i64
                }
                _ => node.apply(tables, |operand| self.values[operand]),
            };
        }
        if self.values[*kept] != 0 {
            *self.reads.counts.entry((path, self.values[*bin] as usize)).or_default() += ways;
        }
        Ok(())
    }
}
