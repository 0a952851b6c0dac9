//! Finds the positions whose order cannot matter.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::build::Builder;
use super::{Node, NodeId, PerNode, Program};
use deckmath_base::{Result, Watch};

/// Splits each of `sets` of positions into groups, within which cards may change places, with their spins,
/// without changing the outcome.
pub fn groups(program: &Program, sets: &[Vec<usize>], watch: &Watch) -> Result<Vec<Vec<usize>>> {
    let mirror = Mirror::new(program);
    let roles = roles(program);
    let mut groups = Vec::<Vec<usize>>::new();
    for set in sets {
        let first = groups.len();
        for &position in set {
            let joins = |group: &&mut Vec<usize>| {
                roles[group[0]] == roles[position]
                    && !watch.is_over()
                    && mirror.allows(&[[group[0], position]])
            };
            match groups[first..].iter_mut().find(joins) {
                Some(group) => group.push(position),
                None => groups.push(vec![position]),
            }
        }
    }
    watch.check().map(|()| groups)
}

/// For each position, a hash of the ways in which the result depends on its card. Positions that differ in
/// that cannot change places, which saves trying most pairs.
fn roles(program: &Program) -> Vec<u64> {
    let mut of_node = program.per_node(0_u64);
    let mut of_position = vec![0_u64; program.space.positions()];
    of_node[program.bin] = 1;
    for (id, node) in program.nodes.iter_enumerated().rev() {
        let own = of_node[id];
        if let Node::Card { position, table, .. } = *node {
            of_position[position] = of_position[position].wrapping_add(FxBuildHasher.hash_one((own, table)));
        }
        let role = FxBuildHasher.hash_one((own, std::mem::discriminant(node), node.operands().len()));
        node.operands().iter().for_each(|&operand| of_node[operand] = of_node[operand].wrapping_add(role));
    }
    of_position
}

/// Holds a program against itself with some positions exchanged.
pub struct Mirror<'a> {
    program: &'a Program,
    ids: FxHashMap<Node, NodeId>,
}

impl<'a> Mirror<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self {
            program,
            ids: program.nodes.iter().cloned().map(Node::sorted).zip(program.nodes.indices()).collect(),
        }
    }

    /// Whether exchanging the positions of each of these `pairs`, all at once, turns the program into itself. No two pairs may overlap.
    pub fn allows(&self, pairs: &[[usize; 2]]) -> bool {
        let Self { program, ids } = self;
        let space = &program.space;
        let other = |position: usize| {
            pairs.iter().find(|pair| pair.contains(&position)).map_or(position, |[a, b]| a + b - position)
        };
        let mut images = PerNode::<NodeId>::new();
        for node in &program.nodes {
            let image = match *node {
                Node::Card { position, swaps, table } => {
                    Node::Card { position: other(position), swaps, table }
                }
                Node::Digit(digit) => {
                    Node::Digit(space.spun(digit).map_or(digit, |position| space.spin(other(position))))
                }
                _ => node.with_operands(|operand| images[operand]).sorted(),
            };
            let Some(&image) = ids.get(&image) else {
                return false;
            };
            images.push(image);
        }
        images[program.kept] == program.kept && images[program.bin] == program.bin
    }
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
