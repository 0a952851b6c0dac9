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

// Where states outside the batch go. No bin from here up is ever recorded.
const NO_BIN = BINS;

// Neighbouring states share a handful of outcomes. So a thread counts its four latest in
// registers, and pays for an atomic only when one drops out.
var<private> recent_bins = vec4u(NO_BIN);
var<private> recent_states = vec4u(0u);

fn tally(bin: u32) {
    let matches = recent_bins == vec4u(bin);
    let is_new = !any(matches);
    if is_new & (recent_bins.w < NO_BIN) {
        record(recent_bins.w, recent_states.w);
    }
    recent_bins = select(recent_bins, vec4u(bin, recent_bins.xyz), is_new);
    recent_states = select(recent_states + vec4u(matches), vec4u(1u, recent_states.xyz), is_new);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    for (var turn = 0u; turn < ROWS_PER_THREAD; turn++) {
        let row = (group.x * ROWS_PER_THREAD + turn) * THREADS + thread;
        if row < batch.rows {
            // A state before the batch wraps round to a number after it.
            visit_row(row, row * ROW_STATES - batch.skipped, batch.states);
        }
    }
    // Four new bins that do not exist push out the real ones.
    for (var slot = 1u; slot <= 4u; slot++) {
        tally(NO_BIN + slot);
    }
    publish(thread);
}
