// Visits every state of a batch.
//
// A row is the ROW_STATES states that differ only in their last few digits. A thread decodes a
// row once, then the generated `visit_row` steps through its states.

struct Batch {
    rows: u32,
    // States of the first row that come before the batch.
    skipped: u32,
    states: u32,
    first_row: array<u32>,
}

@group(0) @binding(0) var<storage, read> batch: Batch;
@group(0) @binding(1) var<storage, read> tables: array<i32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    for (var turn = 0u; turn < ROWS_PER_THREAD; turn++) {
        let row = (group.x * ROWS_PER_THREAD + turn) * THREADS + thread;
        if row < batch.rows {
            // A state before the batch wraps round to a number after it.
            visit_row(row, row * ROW_STATES - batch.skipped, batch.states);
        }
    }
    publish(thread);
}
