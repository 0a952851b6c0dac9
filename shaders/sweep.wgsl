// The order of BASE modulo the odd part of each of some numbers, in two passes.
//
// `strike` sieves: it lists the small primes of every number in a run. In `main` a thread then divides its number
// n = m p by those, which leaves a prime p. As p - 1 divides n - m, the list of that number has its factors too.
// No thread searches for a factor, so neighbours take about as long as each other.

struct Batch {
    // The first number that is sieved, which is `margin` below the first modulus.
    lowest: Number,
    margin: u32,
    step: u32,
    count: u32,
    numbers: u32,
    primes: u32,
    // The first so many primes have so many threads each.
    shared_primes: u32,
    shares: u32,
}

struct SmallPrime {
    value: u32,
    // The order in the low 26 bits. Above them, how many higher powers of the prime have the same order.
    order: u32,
}

@group(0) @binding(0) var<storage, read> batch: Batch;
// The odd primes in turn.
@group(0) @binding(1) var<storage, read> primes: array<SmallPrime>;
// Two words for each answer. Then a row with the length of each number's list, and a row for each place in the lists.
@group(0) @binding(2) var<storage, read_write> words: array<atomic<u32>>;

@compute @workgroup_size(64)
fn strike(@builtin(global_invocation_id) thread: vec3u) {
    let is_shared = thread.x < batch.shared_primes * batch.shares;
    let index = select(thread.x - batch.shared_primes * (batch.shares - 1u), thread.x / batch.shares, is_shared);
    if index >= batch.primes {
        return;
    }
    let prime = primes[index].value;
    let first = (prime - remainder(batch.lowest, prime)) % prime;
    let stride = prime * select(1u, batch.shares, is_shared);
    let numbers = batch.numbers;
    let lists = 2u * batch.count;
    for (var offset = first + prime * select(0u, thread.x % batch.shares, is_shared); offset < numbers; offset += stride) {
        let listed = atomicAdd(&words[lists + offset], 1u);
        atomicStore(&words[lists + offset + (listed + 1u) * numbers], index);
    }
}

struct Factors {
    start: u32,
    stride: u32,
    count: u32,
}

fn factors_at(offset: u32) -> Factors {
    let start = 2u * batch.count + offset;
    return Factors(start, batch.numbers, atomicLoad(&words[start]));
}

fn factor(factors: Factors, place: u32) -> u32 {
    return atomicLoad(&words[factors.start + (place + 1u) * factors.stride]);
}

// A number as what is left of it, and the product of what has been taken out.
struct Split {
    rest: Number,
    taken: Number,
}

fn taking(whole: Split, prime: Divisor) -> Split {
    var split = whole;
    for (var next = divided(split.rest, prime); next.is_exact; next = divided(split.rest, prime)) {
        split = Split(next.quotient, times(split.taken, prime.value));
    }
    return split;
}

// `prime` times `cofactor` is the number at `offset`. Each turn of the loop takes one power, whichever factor a
// thread has got to, so that none waits for its neighbours to finish with theirs.
fn order_modulo_prime(prime: Number, cofactor: Number, offset: u32) -> Number {
    let ring = ring_of(prime);
    // Without a list the prime is small, and trial division is short.
    let is_listed = cofactor.y == 0u && cofactor.x <= offset;
    let factors = factors_at(offset - select(0u, cofactor.x, is_listed));
    var count = select(batch.primes, factors.count, is_listed);
    var place = 0u;

    // The order divides `rest * taken`, and only `taken` has been tried.
    var split = Split(odd_part(minus(prime, ONE)), power_of_two(twos_in(minus(prime, ONE))));
    var is_at_two = true;
    var divisor = divisor_of(ONE);
    var may_spare = true;
    if BASE == 2u {
        // 2 is a square only modulo the primes that are next to a multiple of 8.
        let is_square = ((prime.x + 1u) & 4u) == 0u;
        split.taken = shifted_down(split.taken, u32(is_square));
        may_spare = is_square && split.taken.x != 1u;
    }
    var is_done = false;
    while !is_done {
        is_at_two &= may_spare;
        for (; !may_spare && place < count; place++) {
            var index = place;
            if is_listed {
                index = factor(factors, place);
            }
            divisor = divisor_of(Number(primes[index].value, 0u));
            let before = split.rest;
            split = taking(split, divisor);
            may_spare = any(split.rest != before);
            count = select(count, 0u, !is_listed && is_below(split.rest, times(divisor.value, divisor.value)));
        }
        // When no small factor is left, the rest is 1 or a prime, and is tried last.
        is_done = !may_spare;
        let fewer = select(divided(split.taken, divisor).quotient, shifted_down(split.taken, 1u), is_at_two);
        let tried = Split(select(split.rest, ONE, is_done), select(fewer, split.taken, is_done));
        may_spare = is_multiple_of_order(ring, times(tried.rest, tried.taken));
        split = Split(select(split.rest, tried.rest, may_spare), select(split.taken, tried.taken, may_spare));
        may_spare &= select(divided(split.taken, divisor).is_exact, (split.taken.x & 1u) == 0u, is_at_two);
    }
    return times(split.rest, split.taken);
}

fn answer(offset: u32) -> Number {
    let modulus = plus(batch.lowest, Number(offset, 0u));
    let factors = factors_at(offset);
    var split = Split(odd_part(modulus), power_of_two(twos_in(modulus)));
    var order = ONE;
    var is_prime = factors.count == 0u && any(modulus != ONE);
    for (var place = 0u; place < factors.count; place++) {
        let prime = primes[factor(factors, place)];
        let divisor = divisor_of(Number(prime.value, 0u));
        var own = Number(prime.order & 0x3ffffffu, 0u);
        var spared = 1u + (prime.order >> 26u);
        for (var next = divided(split.rest, divisor); next.is_exact; next = divided(split.rest, divisor)) {
            split = Split(next.quotient, times(split.taken, divisor.value));
            own = select(own, times(own, divisor.value), spared == 0u);
            spared -= min(spared, 1u);
        }
        is_prime |= all(modulus == divisor.value);
        order = lcm(order, own);
    }
    if any(split.rest != ONE) {
        order = lcm(order, order_modulo_prime(split.rest, split.taken, offset));
    }
    return order | Number(0u, u32(is_prime) << 31u);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x < batch.count {
        let found = answer(batch.margin + batch.step * thread.x);
        atomicStore(&words[2u * thread.x], found.x);
        atomicStore(&words[2u * thread.x + 1u], found.y);
    }
}
