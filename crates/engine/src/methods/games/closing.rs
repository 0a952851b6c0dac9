//! A game's last draw, when that is large, as a single deal.
//!
//! Video poker ends by drawing up to five cards and scoring them: 2.6 million hands, each of which the machine would
//! take microseconds over. But from there on the game is one deal and a formula. So the rest of the flow is run once
//! with the cards unknown, which gives a [`Program`], and `exact` counts that by combinatorics or with its kernel.

mod terms;

use dashu_int::UBig;
use rustc_hash::FxHashMap;

use self::terms::{HandLowering, HeldCard, Origin, Symbolic};
use crate::methods::exact;
use crate::program::{Binary, Builder, NodeId, Program, Space};
use deckmath_backend::{Options, Terms};
use deckmath_base::limits;
use deckmath_game::flow::{Address, BlockId, Exit, Flow, MOVING, Op, Part, Pause, WANTED};
use deckmath_game::pile::{Batch, binomial};
use deckmath_game::{Closer, FEW_PICKS, Reduced, State};
use deckmath_solver::{Ending, Fate, Meter, Unsolved};

/// About what it costs to build a program and count it.
const WORK_OF_CLOSING: u64 = 15_000_000;
/// What the machine takes for a hand, and more for each part of a term.
const WORK_OF_A_HAND: u64 = 200;
const WORK_OF_A_PART: u64 = 10;
/// Blocks to run, on all ways together, before giving up.
const MOST_BLOCKS: usize = 2000;

pub struct LastDraw<'a> {
    pub options: &'a Options,
}

impl Closer for LastDraw<'_> {
    fn close(
        &self,
        reduced: &Reduced,
        state: &State,
        at: BlockId,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Vec<(Ending, u64)>>, Unsolved> {
        let Some((&Pause::Draw { from, end, .. }, next, _)) = reduced.flow.pause(at) else { return Ok(None) };
        let layer = state.piles[from].layer_at(end);
        let cards = state.numbers[WANTED] as usize;
        let size = deckmath_game::pile::size(layer);
        let Some(ways) = binomial(size as u64, cards as u64) else { return Ok(None) };
        let is_worth_it = |hands: u64| {
            hands > FEW_PICKS
                && parts_to_the_end(&reduced.flow, next).is_some_and(|parts| {
                    hands.saturating_mul(WORK_OF_A_HAND + WORK_OF_A_PART * parts) > WORK_OF_CLOSING
                })
        };
        let fits = cards <= limits::POSITIONS && size <= limits::DECK && reduced.flow.questions.len() == 1;
        if ways <= FEW_PICKS
            || !fits
            || reduced.keeps(next, from)
            || !is_worth_it(different_hands(layer, cards))
        {
            return Ok(None);
        }
        meter.spend(WORK_OF_CLOSING)?;
        let Some((program, lowest, fate)) = lower(&reduced.flow, state, layer, cards, next) else {
            return Ok(None);
        };
        let quietly = self.options.with_watch(self.options.watch().silent()).with_fallback();
        let Some(bins) = exact::count_bins(&program, &quietly).map_err(|_| Unsolved::Watch)? else {
            return Ok(None);
        };

        let orderings: UBig = (1..=cards).map(UBig::from).product();
        let weight =
            |count: UBig| u64::try_from(count / &orderings).expect("it is no more than all the hands");
        let mut endings = Vec::from_iter(
            bins.into_iter().map(|(bin, count)| (Ending { values: vec![lowest + bin], fate }, weight(count))),
        );
        let rejected = ways - endings.iter().map(|&(_, weight)| weight).sum::<u64>();
        endings.push((Ending { values: Vec::new(), fate: Fate::Rejected }, rejected));
        endings.retain(|&(_, weight)| weight > 0);
        Ok(Some(endings))
    }
}

/// The multisets of so many `cards` that a `layer` has.
fn different_hands(layer: &[Batch], cards: usize) -> u64 {
    let mut of_size = vec![0_u64; cards + 1];
    of_size[0] = 1;
    for batch in layer {
        for size in (1..=cards).rev() {
            of_size[size] = of_size[size.saturating_sub(batch.count.into())..=size].iter().sum();
        }
    }
    of_size[cards]
}

/// The size of all that can follow `start`, unless that has a pause.
fn parts_to_the_end(flow: &Flow, start: BlockId) -> Option<u64> {
    let mut seen = rustc_hash::FxHashSet::from_iter([start]);
    let mut pending = vec![start];
    let mut parts = 0;
    while let Some(id) = pending.pop() {
        let block = Some(&flow.blocks[id]).filter(|block| !matches!(block.exit, Exit::Pause(..)))?;
        let terms =
            block.ops.iter().flat_map(Op::reads).chain(block.exit.terms().into_iter().map(Part::Number));
        parts += terms.flat_map(Part::all).count() as u64;
        pending.extend(block.exit.targets().iter().filter(|&&target| seen.insert(target)));
    }
    Some(parts)
}

/// With the outcome of bin 0, and the fate of the games that are kept. `None` if the rest of the game might have a
/// fault, or does what no program can.
fn lower(
    flow: &Flow,
    state: &State,
    layer: &[Batch],
    cards: usize,
    next: BlockId,
) -> Option<(Program, i64, Fate)> {
    let each_card = |batches: &[Batch]| {
        Vec::from_iter(batches.iter().flat_map(|batch| std::iter::repeat_n(batch.face, batch.count.into())))
    };
    let pile = each_card(layer);
    let radixes = (0..cards).map(|dealt| (pile.len() - dealt) as u64).collect();
    let space =
        Space { deals: std::iter::once(0..cards).collect(), radixes, spins: false, chances: Vec::new() };
    let mut builder = Builder::new(space, 0);
    let [never, is_there] = [0, 1].map(|value| builder.constant(value));
    let known = |batches: &[Batch]| {
        each_card(batches)
            .into_iter()
            .map(|face| HeldCard { origin: Origin::Known(face), is_there })
            .collect()
    };
    let mut symbolic = Symbolic {
        numbers: state.numbers.iter().map(|&value| builder.constant(value.into())).collect(),
        piles: state.piles.iter().map(|pile| known(&pile.0)).collect(),
        earned: never,
    };
    symbolic.piles[MOVING]
        .extend((0..cards).map(|position| HeldCard { origin: Origin::Drawn(position), is_there }));

    let lowering = HandLowering {
        builder,
        views: &flow.views,
        pile,
        numbers: FxHashMap::default(),
        hands: FxHashMap::default(),
        steps: 0,
    };
    let mut runner = Remainder { flow, lowering, fate: None, blocks: 0 };
    let [value, kept] = runner.run(symbolic, next)?;
    let mut builder = runner.lowering.builder;
    let range = Some(builder.range(value)).filter(|range| range.len() <= limits::OUTCOME_RANGE)?;
    let bin = builder.offset(value, -range.lo);
    let program = Program { bins: range.len() as usize, ..builder.finish(kept, bin) };
    Some((Builder::rewrite(&program, &[], |builder, node, _| builder.add(node)), range.lo, runner.fate?))
}

struct Remainder<'a> {
    flow: &'a Flow,
    lowering: HandLowering<'a>,
    /// That of every ending so far, but for rejections.
    fate: Option<Fate>,
    blocks: usize,
}

impl Remainder<'_> {
    /// The outcome from the block `at` on, and whether the game is kept.
    fn run(&mut self, mut state: Symbolic, mut at: BlockId) -> Option<[NodeId; 2]> {
        // Each branch on the way, with what its other arm comes to.
        let mut branches = Vec::new();
        let last = loop {
            self.blocks = Some(self.blocks + 1).filter(|&blocks| blocks <= MOST_BLOCKS)?;
            let block = &self.flow.blocks[at];
            block.ops.iter().try_for_each(|op| self.apply(op, &mut state))?;
            at = match &block.exit {
                Exit::Jump(next) | Exit::Repeat(next) => *next,
                Exit::Branch(condition, [then, otherwise]) => {
                    let condition = self.lowering.number(condition, &state, None)?;
                    match self.lowering.builder.as_constant(condition) {
                        Some(1) => *then,
                        Some(_) => *otherwise,
                        None => {
                            // Recursion is paid for out of the same budget, and more dearly.
                            self.blocks += 10;
                            branches.push((condition, self.run(state.clone(), *then)?));
                            *otherwise
                        }
                    }
                }
                Exit::End(_, Fate::Rejected, _) => break [self.lowering.builder.constant(0); 2],
                Exit::End(values, fate, _) => {
                    let ([value], true) = (&values[0][..], *self.fate.get_or_insert(*fate) == *fate) else {
                        return None;
                    };
                    let mut value = self.lowering.number(value, &state, None)?;
                    if *fate == Fate::Rewarded {
                        value = self.lowering.sum([value, state.earned])?;
                    }
                    break [value, self.lowering.builder.constant(1)];
                }
                Exit::Pause(..) | Exit::FallOff(_) => return None,
            };
        };
        let builder = &mut self.lowering.builder;
        Some(branches.into_iter().rfold(last, |otherwise, (condition, then)| {
            [0, 1].map(|part| builder.select(condition, then[part], otherwise[part]))
        }))
    }

    fn apply(&mut self, op: &Op, state: &mut Symbolic) -> Option<()> {
        let lowering = &mut self.lowering;
        match op {
            Op::Set(Address::Fixed(slot), value) => {
                state.numbers[*slot] = lowering.number(value, state, None)?
            }
            Op::SetHand(Address::Fixed(pile), value) => {
                state.piles[*pile] = lowering.hand(value, state, None)?
            }
            Op::Earn(term, factors) => {
                let term = lowering.number(term, state, None)?;
                let earned = lowering.builder.with_constant(
                    Binary::Multiply,
                    term,
                    i32::try_from(factors[0]).ok()?.into(),
                );
                state.earned = lowering.sum([state.earned, earned])?;
            }
            // No more cards are drawn, so no order matters.
            Op::Shuffle(_) => {}
            Op::Transfer { from, to, .. } => {
                let cards = std::mem::take(&mut state.piles[*from]);
                state.piles[*to].extend(cards);
            }
            _ => return None,
        }
        Some(())
    }
}
