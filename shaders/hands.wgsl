// From the number of a hand, whose order is ignored, to its digits. Such a number can pass 32 bits, so
// it is a low and a high word.

fn is_less(a: vec2u, b: vec2u) -> bool {
    return (a.y < b.y) | ((a.y == b.y) & (a.x < b.x));
}

fn minus(a: vec2u, b: vec2u) -> vec2u {
    return vec2u(a.x - b.x, a.y - b.y - u32(a.x < b.x));
}

// `next_digit` for a digit that is wider than any offset, and so carries 1 at most.
fn next_wide_digit(offset: ptr<function, u32>, base: vec2u, last: vec2u) -> vec2u {
    let added = vec2u(*offset, 0u);
    let room = minus(last, base);
    let carries = is_less(room, added);
    *offset = u32(carries);
    return select(minus(last, minus(room, added)), vec2u(added.x - room.x - 1u, 0u), carries);
}

fn binomial(table: u32, digit: u32) -> vec2u {
    return vec2u(u32(tables[table + 2u * digit]), u32(tables[table + 2u * digit + 1u]));
}

// The highest digit whose binomial is at most `*number`, which loses that much. The table has a
// power of two of `values`.
fn next_of_hand(number: ptr<function, vec2u>, table: u32, values: u32) -> u32 {
    var digit = 0u;
    for (var reach = values / 2u; reach > 0u; reach /= 2u) {
        digit += select(reach, 0u, is_less(*number, binomial(table, digit + reach)));
    }
    *number = minus(*number, binomial(table, digit));
    return digit;
}
