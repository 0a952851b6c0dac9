//! Finds the urns of a program: their classes, their hands, and good orders for their classes.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::reductions::{Reduction, Reductions};
use super::residual::{Graph, Value};
use super::urn::{CardClass, Urn};
use crate::program::{Fold, Node, NodeId, Program, Statistic, TableId, symmetry};
use deckmath_base::{Result, Watch};

/// Whether the highest entries of a table should be dealt first, or the lowest.
#[derive(Clone, Copy, PartialEq)]
pub struct ClassOrder(TableId, bool);

#[derive(Clone)]
pub struct Urns {
    pub all: Vec<Urn>,
    /// For each digit that is read, the first node that does. A position also stands for its spin.
    pub first_reads: Vec<Option<NodeId>>,
    /// In how many ways the digits that nothing reads can fall.
    pub unread: UBig,
}

impl Urns {
    pub fn new(program: &Program, reductions: &Reductions, watch: &Watch) -> Result<Self> {
        let space = &program.space;
        let mut first_reads = vec![None; space.radixes.len()];
        let mut tables = vec![Vec::new(); space.positions()];
        let mut is_spun = vec![false; space.positions()];
        for (id, node) in program.nodes.iter_enumerated() {
            let digit = match *node {
                Node::Card { position, table, .. } => {
                    tables[position].push(table);
                    position
                }
                Node::Digit(digit) => {
                    space.spun(digit).inspect(|&position| is_spun[position] = true).unwrap_or(digit)
                }
                _ => continue,
            };
            first_reads[digit].get_or_insert(id);
        }
        let mut all = Vec::new();
        for (mut urn, pile) in Self::piles(program, &first_reads, reductions) {
            let mut read =
                Vec::from_iter(urn.positions.iter().flat_map(|&position| &tables[position]).copied());
            read.sort_unstable();
            read.dedup();
            urn.classes = classes(program, &read, pile).0;
            urn.sides = 1 + usize::from(urn.positions.iter().any(|&position| is_spun[position]));
            all.push(urn);
        }
        let sets = Vec::from_iter(all.iter().map(|urn| urn.positions.clone()));
        for hand in symmetry::groups(program, &sets, watch)? {
            let urn = all.iter_mut().find(|urn| urn.holds(hand[0])).expect("a position is in an urn");
            match hand.len() > 1 && reductions.allow(Reduction::Hands) {
                true => urn.hands.push(hand),
                false => urn.hands.extend(hand.into_iter().map(|position| vec![position])),
            }
        }
        all.iter_mut().for_each(|urn| urn.hands.sort_unstable());
        let drawn = |urn: &Urn| {
            let cards = urn.cards();
            let sides = urn.sides;
            let replaces = urn.replaces;
            (0..urn.positions.len())
                .map(move |dealt| (sides * if replaces { cards } else { cards - dealt }) as u64)
        };
        let rolled = (space.positions()..space.radixes.len())
            .filter(|&digit| first_reads[digit].is_some())
            .map(|digit| space.radixes[digit]);
        let unread =
            space.size() / all.iter().flat_map(drawn).chain(rolled).map(UBig::from).product::<UBig>();
        Ok(Self { all, first_reads, unread })
    }

    /// One for each deal, with every position: a player sees even the cards that no rule reads. Also the class of
    /// each card of each.
    pub fn for_game(program: &Program) -> (Self, Vec<Vec<usize>>) {
        let urn = |deal: &std::ops::Range<usize>| {
            let mut tables = BTreeSet::new();
            let mut sides = 1;
            for node in &program.nodes {
                match *node {
                    Node::Card { position, table, .. } if deal.contains(&position) => {
                        _ = tables.insert(table)
                    }
                    Node::Digit(digit)
                        if program.space.spun(digit).is_some_and(|position| deal.contains(&position)) =>
                    {
                        sides = 2
                    }
                    _ => {}
                }
            }
            let (classes, class_of) =
                classes(program, &Vec::from_iter(tables), program.space.pile(deal.start));
            (
                Urn { classes, sides, replaces: false, positions: deal.clone().collect(), hands: Vec::new() },
                class_of,
            )
        };
        let (all, classes) = program.space.deals.iter().map(urn).unzip();
        (Self { all, first_reads: Vec::new(), unread: UBig::ONE }, classes)
    }

    /// Each urn with just its positions, and how many cards it has.
    fn piles(
        program: &Program,
        first_reads: &[Option<NodeId>],
        reductions: &Reductions,
    ) -> Vec<(Urn, usize)> {
        let mut piles = Vec::<(Urn, usize)>::new();
        for deal in &program.space.deals {
            let positions = Vec::from_iter(deal.clone().filter(|&position| first_reads[position].is_some()));
            let cards = program.space.pile(deal.start);
            let replaces = positions.len() == 1;
            match piles.iter_mut().find(|(urn, own)| replaces && urn.replaces && *own == cards) {
                _ if positions.is_empty() => {}
                Some((urn, _)) if reductions.allow(Reduction::Dice) => urn.positions.extend(positions),
                _ => piles.push((
                    Urn { classes: Vec::new(), sides: 1, replaces, positions, hands: Vec::new() },
                    cards,
                )),
            }
        }
        piles
    }

    /// How many ways there are to fill all hands, roughly.
    pub fn hands(&self) -> f64 {
        let of_urn = |urn: &Urn| {
            let cards = urn.hands.iter().flat_map(|hand| 1..=hand.len());
            cards.map(|place| (urn.cards() * urn.sides) as f64 / place as f64).product::<f64>()
        };
        self.all.iter().map(of_urn).product()
    }

    /// The orders that could settle something early: by what a statistic or an extreme looks at.
    pub fn orders(program: &Program) -> Vec<ClassOrder> {
        let mut orders = Vec::new();
        for node in program.nodes.iter().rev() {
            let (values, is_falling, weight) = match node {
                Node::Statistic(Statistic::Highest(_) | Statistic::Run, terms) => {
                    (Vec::from_iter(terms.iter().map(|term| term[1])), true, 0)
                }
                Node::Statistic(_, terms) => (terms.iter().map(|term| term[1]).collect(), true, 1),
                Node::Fold(fold @ (Fold::Max | Fold::Min), operands) => {
                    (operands.to_vec(), *fold == Fold::Max, 2)
                }
                _ => continue,
            };
            let varied = values.into_iter().filter(|&id| program.ranges[id].len() > 2);
            let table = |id: NodeId| {
                let cards = [id].into_iter().chain(program.nodes[id].operands().iter().copied());
                cards
                    .filter_map(|id| {
                        if let Node::Card { table, .. } = program.nodes[id] { Some(table) } else { None }
                    })
                    .next_back()
            };
            orders.extend(
                varied.filter_map(table).map(|table| (weight, ClassOrder(table, is_falling))).take(1),
            );
        }
        orders.sort_by_key(|&(weight, _)| weight);
        orders.into_iter().map(|(_, order)| order).collect()
    }

    /// Without an `order`, or where that leaves a choice, the largest class comes last, where it takes
    /// whatever is left and so needs no branch.
    pub fn in_order(&self, program: &Program, order: Option<ClassOrder>) -> Self {
        let mut sorted = self.clone();
        for urn in &mut sorted.all {
            let order = order.filter(|&ClassOrder(table, _)| program.tables[table].len() == urn.cards());
            urn.classes.sort_by_key(|class| {
                let entry = order.map(|ClassOrder(table, is_falling)| {
                    program.tables[table][class.place] * if is_falling { -1 } else { 1 }
                });
                (entry, class.cards, Reverse(class.place))
            });
        }
        sorted
    }

    /// The whole program, with its cards as tables over the faces of these urns.
    pub fn whole(&self, program: &Program, graph: &mut Graph<'_>) -> Value {
        let urn_of = |position: usize| self.all.iter().find(|urn| urn.holds(position)).expect("it is read");
        graph.whole(|graph, node| match *node {
            Node::Card { position, table, .. } => {
                let urn = urn_of(position);
                graph.card(
                    position,
                    &Vec::from_iter(
                        (0..urn.faces())
                            .map(|face| program.tables[table][urn.classes[face / urn.sides].place]),
                    ),
                )
            }
            Node::Digit(digit) => match program.space.spun(digit) {
                Some(position) => graph.card(position, &[0, 1].repeat(urn_of(position).classes.len())),
                None => graph.roll(digit),
            },
            _ => unreachable!("no other node is an input"),
        })
    }
}

/// Of a pile of so many `cards`, by their entries in `tables`; and the class of each card.
pub fn classes(program: &Program, tables: &[TableId], cards: usize) -> (Vec<CardClass>, Vec<usize>) {
    let mut firsts = vec![0; cards];
    for &table in tables {
        let mut seen = FxHashMap::default();
        for (place, first) in firsts.iter_mut().enumerate() {
            *first = *seen.entry((*first, program.tables[table][place])).or_insert(place);
        }
    }
    let mut classes = Vec::from_iter((0..cards).map(|place| CardClass { place, cards: 0 }));
    firsts.iter().for_each(|&first| classes[first].cards += 1);
    classes.retain(|class| class.cards > 0);
    let class_of = firsts.iter().map(|&first| classes.partition_point(|class| class.place < first)).collect();
    (classes, class_of)
}
