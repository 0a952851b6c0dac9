// Counts states by bin: in workgroup memory, then once per workgroup into the output.
//
// The generated code sets BINS, whose last bin is for states that `require` rejects, and
// SHARED_BINS, as many of them as fit in workgroup memory. The rest go straight to the output.

@group(0) @binding(2) var<storage, read_write> counts: array<atomic<u32>>;
var<workgroup> shared_counts: array<atomic<u32>, SHARED_BINS>;

fn record(bin: u32, states: u32) {
    if BINS == SHARED_BINS || bin < SHARED_BINS {
        atomicAdd(&shared_counts[bin], states);
    } else {
        atomicAdd(&counts[bin], states);
    }
}

// Every thread of the workgroup must call this, last.
fn publish(thread: u32) {
    workgroupBarrier();
    for (var bin = thread; bin < SHARED_BINS; bin += THREADS) {
        let states = atomicLoad(&shared_counts[bin]);
        if states != 0u {
            atomicAdd(&counts[bin], states);
        }
    }
}
