// Visits every state of a batch.
//
// A row is the states that differ only in their last few digits. A thread decodes a row once, then the
// generated `visit_row` steps through it, with one bit of a word for each of STATES_PER_TURN states.

struct Batch {
    rows: u32,
    // Two words for each digit, or each hand, of the first row.
    first_row: array<u32>,
}

@group(0) @binding(0) var<storage, read> batch: Batch;
@group(0) @binding(1) var<storage, read> tables: array<i32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    prepare(thread);
    for (var turn = 0u; turn < ROWS_PER_THREAD; turn++) {
        let row = (group.x * ROWS_PER_THREAD + turn) * THREADS + thread;
        if row < batch.rows {
            visit_row(row);
        }
    }
    publish(thread);
}

// A bit of `value`, in all 32 places.
fn spread(value: i32, bit: u32) -> u32 {
    return u32((value << (31u - bit)) >> 31u);
}

fn mux(condition: u32, then: u32, otherwise: u32) -> u32 {
    return (condition & then) | (~condition & otherwise);
}

fn majority(a: u32, b: u32, c: u32) -> u32 {
    return mux(a ^ b, c, a);
}

// The bit of `card` among the `word`-th 32 cards of the deck, if it is one of them.
fn card_bit(card: u32, word: u32) -> u32 {
    return select(0u, 1u << (card & 31u), card >> 5u == word);
}

fn cards_below(card: u32, word: u32) -> u32 {
    return select(0u, card_bit(card, word) - 1u, card >> 5u >= word);
}
