// From a state's index to its cards, spins, coins and rolls.
//
// An index is a mixed-radix number of up to 64 bits, and WGSL has only 32. So the host sends the
// digits of the batch's first row, and each thread adds its own small offset to them.

// Takes the next digit, lowest first, of `base + *offset`, and leaves the carry in `*offset`.
// The digit runs from 0 to `last`, a constant, so the division compiles to a multiplication.
fn next_digit(offset: ptr<function, u32>, base: u32, last: u32) -> u32 {
    // An offset is below 2^31, so any larger radix divides it alike.
    let radix = min(last, 0x7fffffffu) + 1u;
    let added = *offset % radix;
    let room = last - base;
    let carries = added > room;
    *offset = *offset / radix + u32(carries);
    return select(base + added, added - room - 1u, carries);
}

// A position's digit is a place among the cards that are left. This puts back the card that the
// position before took at digit `taken`; after all of them it is a place in the deck.
fn put_back(place: u32, taken: u32) -> u32 {
    return place + u32(place >= taken);
}
