// What the rules need beyond WGSL's operators.

// Bit `card` of `mask`. A shift by 32 or more is undefined on some back ends.
fn marked(mask: u32, card: u32) -> bool {
    return ((mask >> (card & 31u)) & 1u) != 0u;
}

// Rounds down, for a positive divisor. Drivers disagree on signed division, so this flips the bits
// of a negative dividend and divides without a sign.
fn floor_quotient(dividend: i32, divisor: i32) -> i32 {
    let flip = dividend >> 31u;
    return i32(u32(dividend ^ flip) / u32(divisor)) ^ flip;
}

fn floor_remainder(dividend: i32, divisor: i32) -> i32 {
    return dividend - floor_quotient(dividend, divisor) * divisor;
}
