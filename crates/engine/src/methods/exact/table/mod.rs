//! The plan for a card table: a large hand that all share, and small ones that `require` may narrow.
//!
//! The largest hand is the *board*, and fills the CPU's lanes. Each other is a [`Seat`], with the list of hands that it may
//! hold. Every board meets every way to fill the seats, in a [`TableMachine`], but for boards that a
//! [symmetry](symmetries) of the rules turns into each other: one of those stands for all.
//!
//! Queens or better against tens or better is 18 and 30 hands on 134,459 boards, where a plain visit has 2.8·10^12 states.

mod boards;
mod symmetries;
mod visit;

use std::ops::Range;

use dashu_int::UBig;

use self::boards::Board;
use self::symmetries::Renaming;
use self::visit::Visitor;
use super::kernel::{self, GATE_WORK};
use crate::kernel::cpu::{LANES, Owner, TableMachine};
use crate::methods::enumerate::HandGroups;
use crate::program::space::positions;
use crate::program::{Binary, Builder, Fold, Node, NodeId, PerNode, Program, Seat};
use deckmath_base::{ErrorKind, Result, Watch, listed};

/// A bit for each card of the pile.
type Cards = u128;

/// What a thread may remember of the inner seats: 128 MiB.
const MOST_PLANES: usize = 1 << 18;
/// So many ways to fill the seats would take days, so the hands of further seats are not worth listing.
const MOST_FILLINGS: f64 = 1e13;

pub struct CardTable {
    /// Without statistics, and without the requirements that the seats have settled.
    program: Program,
    pile: usize,
    board: Vec<usize>,
    /// The one with most hands first.
    seats: Vec<Seat>,
    renamings: Vec<Renaming>,
    pub work: f64,
}

fn cards_of(hand: &[u16]) -> Cards {
    hand.iter().map(|&place| 1 << place).sum()
}

impl CardTable {
    /// `None` unless the rules read only the cards of one small pile, in a few hands. `plain` is the program without statistics.
    pub fn new(
        program: &Program,
        plain: &Program,
        groups: &HandGroups,
        watch: &Watch,
    ) -> Result<Option<Self>> {
        let space = &program.space;
        let mut hands = groups.covering(program.nodes.iter().filter_map(Node::digit));
        let is_in_one_deal =
            |deal: &Range<usize>| hands.iter().flatten().all(|position| deal.contains(position));
        if !space.deals.iter().any(is_in_one_deal) {
            return Ok(None);
        }
        hands.sort_by_key(Vec::len);
        let fits = |board: &Vec<usize>| {
            board.len() <= size_of::<Board>() && space.pile(board[0]) <= Cards::BITS as usize
        };
        let Some(board) = hands.pop().filter(fits) else {
            return Ok(None);
        };
        let pile = space.pile(board[0]);
        let mut requirements = program.requirements();
        let mut fillings = 1.0;
        let seats = hands.into_iter().map(|hand| {
            let seat = Seat::new(program, &[hand], &mut requirements)?;
            fillings *= seat.len() as f64;
            (fillings < MOST_FILLINGS).then_some(seat)
        });
        let Some(mut seats) = seats.collect::<Option<Vec<_>>>() else { return Ok(None) };
        seats.sort_by_key(|seat| std::cmp::Reverse(seat.len()));
        requirements.retain(|requirement| seats.iter().any(|seat| seat.settles(requirement)));
        let settled = (!requirements.is_empty()).then(|| {
            Builder::rewrite(program, &[], |builder, node, became| {
                let is_settled = requirements.iter().any(|requirement| requirement.root == became.next_idx());
                builder.add(if is_settled { Node::Constant(1) } else { node })
            })
        });
        let renamings = symmetries::of(settled.as_ref().unwrap_or(program), pile, &seats, watch)?;
        let program = settled.map_or_else(|| plain.clone(), |settled| settled.without_statistics());
        let mut table = Self { program, pile, board, seats, renamings, work: 0.0 };
        table.work = table.estimate();
        Ok(Some(table))
    }

    /// Roughly.
    fn boards(&self) -> f64 {
        let all: f64 =
            (0..self.board.len()).map(|dealt| (self.pile - dealt) as f64 / (dealt + 1) as f64).product();
        all / self.renamings.len() as f64
    }

    fn estimate(&self) -> f64 {
        let program = &self.program;
        let fillings: f64 = self.seats.iter().map(|seat| seat.len() as f64).product();
        let mut owners = PerNode::<Owner>::new();
        let [mut once, mut for_each_board] =
            [kernel::LEAST_WORK, fillings * (0.02 + kernel::tallying(program))];
        for node in &program.nodes {
            let own = node.digit().map_or(Owner::Board, |position| Owner::of(&self.seats, position));
            let owner = node.operands().iter().map(|&operand| owners[operand]).fold(own, Owner::and);
            owners.push(owner);
            let runs = match owner {
                Owner::Board => 1.0,
                Owner::Seat(seat) => self.seats[seat].len() as f64,
                Owner::Several => fillings,
            };
            let gates = kernel::gates(program, node);
            once += kernel::SETUP_WORK * gates;
            for_each_board += runs * gates * GATE_WORK;
        }
        // With more renamings each test is longer, and more starts are tried for each board that is kept.
        let listing = self.boards() * (self.board.len() + self.renamings.len().pow(2) / 16) as f64;
        once + listing + self.boards().max(LANES as f64) * for_each_board
    }

    pub fn plan(&self) -> String {
        let seats =
            self.seats.iter().map(|seat| format!("{} hands for {}", seat.len(), positions(&seat.positions)));
        let each = match self.renamings.len() {
            1 => String::new(),
            alike => format!(", as one of up to {alike} that are alike"),
        };
        let with = if self.seats.is_empty() { "" } else { ", with " };
        format!(
            "too little merges, so each hand of {} was visited{each}{with}{}",
            positions(&self.board),
            listed(seats)
        )
    }

    /// The count in each bin, or `None` if the rules are too long for a kernel.
    pub fn count(&self, watch: &Watch) -> Result<Option<Vec<UBig>>> {
        let machine = match TableMachine::new(&self.without_clashes(), &self.seats, watch) {
            Err(error) if error.kind() == ErrorKind::Limit => return watch.check().map(|()| None),
            machine => machine?,
        };
        if (1..self.seats.len()).map(|seat| self.seats[seat].len() * machine.width(seat)).sum::<usize>()
            > MOST_PLANES
        {
            return Ok(None);
        }
        let counts = Visitor { table: self, machine: &machine, watch }.count()?;
        let states = self.states_of_a_visit();
        Ok(Some(counts.into_iter().map(|count| count * &states).collect()))
    }

    /// Its orders, times the ways in which what is not read can fall.
    fn states_of_a_visit(&self) -> UBig {
        let sizes = || self.seats.iter().map(|seat| seat.positions.len()).chain([self.board.len()]);
        let orders: UBig = sizes().flat_map(|size| 1..=size).map(UBig::from).product();
        let read: UBig = (0..sizes().sum()).map(|dealt| UBig::from(self.pile - dealt)).product();
        self.program.space.size() / read * orders
    }

    /// The program for a kernel, in which no state is kept whose board has a card of a seat.
    fn without_clashes(&self) -> Program {
        if self.seats.is_empty() {
            return self.program.clone();
        }
        let program = self.program.in_stages(&|position| {
            self.seats.iter().position(|seat| seat.positions.contains(&position)).map_or(0, |seat| seat + 1)
        });
        let mut builder = Builder::resume(&program);
        let table = builder.table((0..self.pile as i64).collect());
        let mut is_free = |seat: &Seat| -> NodeId {
            let pairs =
                seat.positions.iter().flat_map(|&own| self.board.iter().map(move |&shared| [own, shared]));
            let differ = Vec::from_iter(pairs.map(|pair| {
                let [a, b] = pair.map(|position| builder.add(Node::Card { position, swaps: 0, table }));
                let same = builder.binary(Binary::Equal, a, b);
                builder.not(same)
            }));
            builder.fold(Fold::Min, differ)
        };
        let conditions = Vec::from_iter(self.seats.iter().map(&mut is_free).chain([program.kept]));
        let kept = builder.fold(Fold::Min, conditions);
        builder.finish(kept, program.bin)
    }
}
