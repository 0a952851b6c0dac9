//! A sample that Rust 1.95 miscompiles, to show that `check-mir` can fail.

pub fn miscompiled(values: &[u32], mut count: usize) -> usize {
    if step(values, &mut count) { count } else { 0 }
}

#[inline(always)]
fn step(values: &[u32], count: &mut usize) -> bool {
    let is_zero = values[*count] == 0;
    *count += is_zero as usize;
    is_zero
}
