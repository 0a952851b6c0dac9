// The order of 2 modulo each of a run of odd numbers below 2^32, one to a thread.
//
// A thread factors its number by trial division, which costs a multiplication a prime and has the
// whole workgroup read the same entry. The longest case, a prime near 2^32, takes about 12,500
// loop turns: lavapipe ends loops at 65,535.

struct Batch {
    first: u32,
    count: u32,
}

// Multiplying by `inverse` divides the multiples of `value`, and only they land at or below `limit`.
struct SmallPrime {
    value: u32,
    inverse: u32,
    limit: u32,
    order: u32,
}

struct Answer {
    order: u32,
    is_prime: u32,
}

// Residues in Montgomery's form: x is held as x * 2^32.
struct Ring {
    modulus: u32,
    inverse: u32,
    one: u32,
}

@group(0) @binding(0) var<storage, read> batch: Batch;
// The odd primes below 2^16.
@group(0) @binding(1) var<storage, read> primes: array<SmallPrime>;
@group(0) @binding(2) var<storage, read_write> answers: array<Answer>;

fn ring_of(modulus: u32) -> Ring {
    // Right to 5 bits, then 10, 20 and 40.
    var inverse = (3u * modulus) ^ 2u;
    inverse *= 2u - modulus * inverse;
    inverse *= 2u - modulus * inverse;
    inverse *= 2u - modulus * inverse;
    return Ring(modulus, inverse, (0u - modulus) % modulus);
}

// The upper half of a 64-bit product.
fn high_product(a: u32, b: u32) -> u32 {
    let x = vec2(a & 0xffffu, a >> 16u);
    let y = vec2(b & 0xffffu, b >> 16u);
    let middle = x.y * y.x + ((x.x * y.x) >> 16u);
    let carried = x.x * y.y + (middle & 0xffffu);
    return x.y * y.y + (middle >> 16u) + (carried >> 16u);
}

fn subtract(ring: Ring, a: u32, b: u32) -> u32 {
    return a - b + select(0u, ring.modulus, a < b);
}

// Whether 2^exponent is one.
fn is_multiple_of_order(ring: Ring, exponent: u32) -> bool {
    var power = ring.one;
    for (var bit = 1u << (firstLeadingBit(exponent) & 31u); bit != 0u; bit >>= 1u) {
        let multiple = high_product(power * power * ring.inverse, ring.modulus);
        power = subtract(ring, high_product(power, power), multiple);
        power = select(power, subtract(ring, power, ring.modulus - power), (exponent & bit) != 0u);
    }
    return power == ring.one;
}

fn lcm(a: u32, b: u32) -> u32 {
    var pair = vec2(a, b);
    while pair.y != 0u {
        pair = vec2(pair.y, pair.x % pair.y);
    }
    return a / pair.x * b;
}

// The first small prime from `start` on that divides `number`, or the table's length if `number`
// is 1 or prime.
fn next_factor(number: u32, start: u32) -> u32 {
    for (var index = start; index < arrayLength(&primes); index++) {
        let value = primes[index].value;
        if value * value > number {
            break;
        }
        if number * primes[index].inverse <= primes[index].limit {
            return index;
        }
    }
    return arrayLength(&primes);
}

// A multiple of the order, less each `factor` that it can spare.
fn without_spare(ring: Ring, multiple: u32, factor: u32) -> u32 {
    var order = multiple;
    while order % factor == 0u && is_multiple_of_order(ring, order / factor) {
        order /= factor;
    }
    return order;
}

fn order_modulo_prime(prime: u32) -> u32 {
    let ring = ring_of(prime);
    var order = without_spare(ring, prime - 1u, 2u);
    var rest = (prime - 1u) >> (firstTrailingBit(prime - 1u) & 31u);
    for (var index = next_factor(rest, 0u); index < arrayLength(&primes); index = next_factor(rest, index)) {
        let factor = primes[index];
        order = without_spare(ring, order, factor.value);
        while rest * factor.inverse <= factor.limit {
            rest *= factor.inverse;
        }
    }
    if rest > 1u {
        order = without_spare(ring, order, rest);
    }
    return order;
}

fn answer(modulus: u32) -> Answer {
    var order = 1u;
    var rest = modulus;
    for (var index = next_factor(rest, 0u); index < arrayLength(&primes); index = next_factor(rest, index)) {
        let prime = primes[index];
        var power = prime.value;
        var lifted = prime.order;
        for (rest *= prime.inverse; rest * prime.inverse <= prime.limit; rest *= prime.inverse) {
            power *= prime.value;
            lifted *= select(prime.value, 1u, is_multiple_of_order(ring_of(power), lifted));
        }
        order = lcm(order, lifted);
    }
    if rest > 1u {
        order = lcm(order, order_modulo_prime(rest));
    }
    // The host takes an order of 0 as a failure.
    let checked = select(0u, order, is_multiple_of_order(ring_of(modulus), order));
    return Answer(checked, u32(rest == modulus && rest > 1u));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x < batch.count {
        answers[thread.x] = answer(batch.first + 2u * thread.x);
    }
}
