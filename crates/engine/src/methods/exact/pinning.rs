//! Leaves one of several decks unshuffled, where that changes no chance.
//!
//! Turn up two shuffled decks together and count the matches: `count(card == card[pos + 52])`. Whatever order the first is in, the
//! second is as likely to match it. So the first can be *pinned* to its written order, which leaves `count(card == pos)`. There are
//! two proofs of that, and either will do:
//!
//! - **Positions.** The whole pile is dealt, and any two of its positions can change places if their partners in other deals do.
//! - **Values.** The rules only ask whether two cards are the same, and no pile has a card twice. Renaming the cards then takes
//!   any deal to any other.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::program::symmetry::Mirror;
use crate::program::{Binary, Builder, Node, NodeId, PerNode, Program};

/// A single card is better left among the dice.
const LEAST_CARDS: usize = 2;
const MOST_PARTNERS: usize = 7;

/// `None` if no deal can be pinned.
pub fn pinned(program: &Program) -> Option<Program> {
    let read = BTreeSet::from_iter(program.nodes.iter().filter_map(position_of));
    let mut deals = program.space.deals.clone();
    deals.retain(|deal| read.range(deal.clone()).count() >= LEAST_CARDS);
    if deals.len() < 2 || program.space.spins {
        return None;
    }
    let deal = match reads_only_sameness(program) {
        true => &deals[0],
        false => deals.iter().find(|deal| moves_with_partners(program, deal))?,
    };
    Some(Builder::rewrite(program, &[], |builder, node, _| match node {
        Node::Card { position, table, .. } if deal.contains(&position) => {
            builder.constant(program.tables[table][position - deal.start])
        }
        node => builder.add(node),
    }))
}

fn position_of(node: &Node) -> Option<usize> {
    if let Node::Card { position, .. } = *node { Some(position) } else { None }
}

fn reads_only_sameness(program: &Program) -> bool {
    let table_of =
        |id: NodeId| if let Node::Card { table, .. } = program.nodes[id] { Some(table) } else { None };
    let is_card = |id: &NodeId| table_of(*id).is_some();
    let tables = Vec::from_iter(BTreeSet::from_iter(program.nodes.indices().filter_map(table_of)));
    let [table] = tables[..] else { return false };
    let entries = &program.tables[table];
    let is_test =
        |node: &Node| matches!(node, Node::Binary(Binary::Equal, cards) if cards.iter().all(is_card));
    BTreeSet::from_iter(entries.iter()).len() == entries.len()
        && program
            .nodes
            .iter()
            .filter_map(position_of)
            .all(|position| program.space.pile(position) == entries.len())
        && program.nodes.iter().all(|node| is_test(node) || !node.operands().iter().any(is_card))
        && ![program.kept, program.bin].iter().any(is_card)
}

fn moves_with_partners(program: &Program, deal: &Range<usize>) -> bool {
    let space = &program.space;
    if deal.len() != space.pile(deal.start) {
        return false;
    }
    let columns = columns(program, deal);
    let mirror = Mirror::new(program);
    let is_apart = BTreeSet::from_iter(columns.iter().flatten()).len() == deal.len() * columns[0].len();
    is_apart
        && columns.array_windows().all(|[a, b]| {
            let pairs = Vec::from_iter(a.iter().zip(b).map(|(&a, &b)| [a, b]));
            let shares_a_deal =
                |pair: &[usize; 2]| pair.map(|own| space.dealt_before(own).start).is_sorted_by(usize::eq);
            a.len() == b.len() && pairs.iter().all(shares_a_deal) && mirror.allows(&pairs)
        })
}

/// Each position of a `deal` with its partners: the positions that are read with it, before any other of its deal is.
fn columns(program: &Program, deal: &Range<usize>) -> Vec<BTreeSet<usize>> {
    let mut columns = Vec::from_iter(deal.clone().map(|position| BTreeSet::from([position])));
    // `None` for a node that reads many.
    let mut reads = PerNode::<Option<BTreeSet<usize>>>::new();
    for node in &program.nodes {
        let own = node.operands().iter().try_fold(BTreeSet::from_iter(position_of(node)), |own, &operand| {
            Some(&own | reads[operand].as_ref()?).filter(|own| own.len() <= 1 + MOST_PARTNERS)
        });
        if let Some(own) = &own
            && let [position] = Vec::from_iter(own.range(deal.clone()))[..]
        {
            columns[position - deal.start].extend(own);
        }
        reads.push(own);
    }
    columns
}
