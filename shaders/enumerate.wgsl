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

// Neighbouring states share a handful of outcomes. So a thread counts its four latest in
// registers, and pays for an atomic only when one drops out. They start as bins that do not exist.
var<private> recent_bins = vec4u(0xffffffffu);
var<private> recent_states = vec4u(0u);

// `states` is 1, or 0 for a state outside the batch.
fn tally(bin: u32, states: u32) {
    let is_new = !any(recent_bins == vec4u(bin));
    if is_new & (recent_states.w != 0u) {
        record(recent_bins.w, recent_states.w);
    }
    recent_bins = select(recent_bins, vec4u(bin, recent_bins.xyz), is_new);
    recent_states = select(recent_states, vec4u(0u, recent_states.xyz), is_new);
    recent_states += vec4u(recent_bins == vec4u(bin)) & vec4u(states);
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
    // Four more bins that do not exist push out the real ones.
    for (var slot = 0u; slot < 4u; slot++) {
        tally(BINS + slot, 0u);
    }
    publish(thread);
}
