//! Finds the positions whose order cannot matter.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::build::Builder;
use super::{Id, Node, Program};
use crate::base::{Result, Watch};

/// Splits `positions` into groups, within which cards may change places, with their spins, without
/// changing the outcome.
pub fn groups(program: &Program, positions: Range<usize>, watch: &Watch) -> Result<Vec<Vec<usize>>> {
    let ids: FxHashMap<Node, Id> = program.nodes.iter().cloned().map(sorted).zip(0..).collect();
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for position in positions {
        let joins = |group: &&mut Vec<usize>| {
            !watch.is_over() && can_change_places(program, &ids, group[0], position)
        };
        match groups.iter_mut().find(joins) {
            Some(group) => group.push(position),
            None => groups.push(vec![position]),
        }
    }
    watch.check().map(|()| groups)
}

/// Whether exchanging two positions turns the program into itself.
fn can_change_places(program: &Program, ids: &FxHashMap<Node, Id>, a: usize, b: usize) -> bool {
    let space = &program.space;
    let other = |position: usize| {
        if position == a {
            b
        } else if position == b {
            a
        } else {
            position
        }
    };
    let mut images: Vec<Id> = Vec::new();
    for node in &program.nodes {
        let image = match *node {
            Node::Card { position, swaps, table } => Node::Card { position: other(position), swaps, table },
            Node::Digit(digit) => {
                Node::Digit(space.spun(digit).map_or(digit, |position| space.spin(other(position))))
            }
            _ => sorted(node.with_operands(|operand| images[operand])),
        };
        let Some(&image) = ids.get(&image) else {
            return false;
        };
        images.push(image);
    }
    images[program.kept] == program.kept && images[program.bin] == program.bin
}

fn sorted(mut node: Node) -> Node {
    match &mut node {
        Node::Fold(_, operands) => operands.sort_unstable(),
        Node::Binary(op, operands) if op.commutes() => operands.sort_unstable(),
        _ => {}
    }
    node
}

impl Program {
    /// The same rules with position `order[p]` moved to `p`. Within a deal that changes no count.
    pub fn with_positions(&self, order: &[usize]) -> Self {
        let moved = |position: usize| {
            order.iter().position(|&old| old == position).expect("every position has a place")
        };
        Builder::rewrite(self, &[], |builder, node, _| {
            builder.add(match node {
                Node::Card { position, swaps, table } => {
                    Node::Card { position: moved(position), swaps, table }
                }
                Node::Digit(digit) => Node::Digit(
                    self.space.spun(digit).map_or(digit, |position| self.space.spin(moved(position))),
                ),
                node => node,
            })
        })
    }
}
