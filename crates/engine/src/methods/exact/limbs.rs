//! Counts as runs of 64-bit words, lowest first. All counts of one step have as many, so none is allocated
//! on its own. What does not fit is dropped, which changes no result that does.

use dashu_int::UBig;

#[inline]
pub fn add(sum: &mut [u64], term: &[u64]) {
    let mut carry = false;
    for (sum, &term) in sum.iter_mut().zip(term) {
        (*sum, carry) = sum.carrying_add(term, carry);
    }
}

#[inline]
pub fn scale(number: &mut [u64], factor: u64) {
    let mut carry = 0;
    for limb in number {
        (*limb, carry) = limb.carrying_mul(factor, carry);
    }
}

#[inline]
pub fn negate(number: &mut [u64]) {
    let mut borrow = false;
    for limb in number {
        (*limb, borrow) = 0_u64.borrowing_sub(*limb, borrow);
    }
}

/// Sets `product` to `a` times `b`. It has as many limbs as `a`.
#[inline]
pub fn multiply(product: &mut [u64], a: &[u64], b: &[u64]) {
    let mut carry = 0;
    for (low, limb) in product.iter_mut().zip(a) {
        (*low, carry) = limb.carrying_mul(b[0], carry);
    }
    for (shift, &factor) in b.iter().enumerate().take(a.len()).skip(1) {
        let mut carry = 0;
        for (sum, &limb) in product[shift..].iter_mut().zip(a) {
            (*sum, carry) = limb.carrying_mul_add(factor, *sum, carry);
        }
    }
}

pub fn whole(number: &[u64]) -> UBig {
    match *number {
        [only] => only.into(),
        _ => UBig::from_le_bytes(&Vec::from_iter(number.iter().flat_map(|limb| limb.to_le_bytes()))),
    }
}

/// Pascal's triangle down to a row of at most 256.
pub struct Binomials {
    limbs: usize,
    rows: Vec<Vec<u64>>,
}

impl Binomials {
    pub fn up_to(last_row: usize) -> Self {
        let limbs = last_row / 64 + 1;
        let mut rows = vec![vec![0; limbs]];
        rows[0][0] = 1;
        for above in 0..last_row {
            let mut row = [&rows[above][..], &vec![0; limbs]].concat();
            row[limbs..]
                .chunks_mut(limbs)
                .zip(rows[above].chunks(limbs))
                .for_each(|(sum, term)| add(sum, term));
            rows.push(row);
        }
        Self { limbs, rows }
    }

    #[inline]
    pub fn get(&self, n: usize, k: usize) -> &[u64] {
        &self.rows[n][k * self.limbs..][..self.limbs]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_middle_binomial_fits() {
        for n in 0..=256 {
            let falling = |top: usize| (0..n / 2).map(|below| UBig::from(top - below)).product::<UBig>();
            assert_eq!(whole(Binomials::up_to(n).get(n, n / 2)), falling(n) / falling(n / 2));
        }
    }
}
