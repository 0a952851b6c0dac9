//! `distinct` and `most` without sorting.
//!
//! Call a value's *repeat* the number of equal values before it. Each value that occurs more than
//! `r` times has exactly one occurrence with repeat `r`, so counting repeats answers both.

use super::build::Builder;
use super::{Binary, Fold, Id, Node, Program};

impl Program {
    /// The same program with no `Distinct` or `Most`, for kernels that cannot branch.
    pub fn with_pairwise_comparisons(&self) -> Self {
        Builder::rewrite(self, &[], |builder, node, _| match node {
            Node::Fold(Fold::Distinct, values) => {
                let repeated = compare_with_earlier(builder, &values, Fold::Max);
                count_equal(builder, &repeated, 0)
            }
            Node::Fold(Fold::Most(rank), values) => {
                let repeats = compare_with_earlier(builder, &values, Fold::Sum);
                most(builder, &repeats, rank)
            }
            node => builder.add(node),
        })
    }
}

/// For each value, the fold of its comparisons with those before it.
fn compare_with_earlier(builder: &mut Builder, values: &[Id], fold: Fold) -> Vec<Id> {
    let compare = |(earlier, &value): (usize, &Id)| {
        let mut equal = vec![builder.constant(0)];
        equal.extend(values[..earlier].iter().map(|&other| builder.binary(Binary::Equal, other, value)));
        builder.fold(fold, equal)
    };
    values.iter().enumerate().map(compare).collect()
}

fn count_equal(builder: &mut Builder, values: &[Id], to: usize) -> Id {
    let equal = values.iter().map(|&value| builder.with_constant(Binary::Equal, value, to as i64));
    let equal: Vec<Id> = equal.collect();
    builder.fold(Fold::Sum, equal)
}

fn most(builder: &mut Builder, repeats: &[Id], rank: usize) -> Id {
    if rank == 1 {
        let highest = builder.fold(Fold::Max, repeats);
        return builder.offset(highest, 1);
    }
    let reached = (0..repeats.len() / rank).map(|repeat| {
        let values = count_equal(builder, repeats, repeat);
        let too_few = builder.with_constant(Binary::Less, values, rank as i64);
        builder.not(too_few)
    });
    let reached: Vec<Id> = reached.collect();
    builder.fold(Fold::Sum, reached)
}
