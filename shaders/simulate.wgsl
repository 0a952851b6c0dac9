// Plays every draw of a batch, through the generated `play`.

struct Batch {
    // 64-bit numbers, low word first.
    seed: vec2u,
    first_draw: vec2u,
    draws: u32,
}

@group(0) @binding(0) var<storage, read> batch: Batch;
@group(0) @binding(1) var<storage, read> tables: array<i32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    prepare(thread);
    let seed = batch.seed;
    let first = batch.first_draw;
    let draws = batch.draws;
    for (var turn = 0u; turn < DRAWS_PER_THREAD; turn++) {
        let offset = (group.x * DRAWS_PER_THREAD + turn) * THREADS + thread;
        if offset < draws {
            let low = first.x + offset;
            record(play(vec2u(low, first.y + u32(low < offset)), seed), 1u);
        }
    }
    publish(thread);
}
