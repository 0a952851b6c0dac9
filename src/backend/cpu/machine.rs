//! Runs a circuit: what all lanes share on single words, the rest on planes.
//!
//! A plane is long enough to hide the cost of choosing an instruction, so this interpreter runs as fast
//! as compiled code would. In `(a and b) and c`, where only `c` differs between lanes, `a and b` is one
//! word operation for the whole block, and a pass is three instructions: spread that word, load `c`,
//! and AND them. A register is reused as soon as its last reader has run, which keeps them in cache.

use super::gates::{Circuit, Gate, Input, Wire};
use super::histogram::Histogram;
use super::plane::Plane;
use super::simd::vectorised;
use super::synthesis::synthesise;
use crate::base::{Result, Watch};
use crate::program::Program;

/// A program compiled for the CPU. Threads share it, and each has its own [`Registers`].
pub struct Machine {
    /// The inputs that are the same in all lanes, and those that are not.
    pub shared_inputs: Vec<Input>,
    pub lane_inputs: Vec<Input>,
    /// Wires here name earlier entries of this list.
    shared_gates: Vec<Gate>,
    instructions: Vec<Instruction>,
    /// Wires here, and in the instructions, name registers.
    outputs: Vec<Wire>,
    registers: usize,
    bins: usize,
}

struct Instruction {
    register: usize,
    operation: Operation,
}

enum Operation {
    /// A shared gate, copied to every lane.
    Shared(usize),
    Gate(Gate),
}

pub struct Registers {
    shared: Vec<u64>,
    planes: Vec<Plane>,
    pub histogram: Histogram,
}

impl Machine {
    /// `varies` says which inputs differ between lanes.
    pub fn new(program: &Program, varies: &dyn Fn(&Input) -> bool, watch: &Watch) -> Result<Self> {
        let (circuit, outputs) = synthesise(program, varies, watch)?;
        Ok(Scheduler::new(&circuit, &outputs, program.bins).run(&outputs))
    }

    /// Plane operations for each pass.
    pub fn len(&self) -> usize {
        self.instructions.len()
    }

    pub fn registers(&self) -> Registers {
        Registers {
            shared: vec![0; self.shared_gates.len()],
            planes: vec![Plane::EMPTY; self.registers],
            histogram: Histogram::new(self.bins),
        }
    }

    /// Works out what the lanes share, for the passes that follow.
    pub fn share(&self, registers: &mut Registers, input: impl Fn(&Input) -> bool) {
        let values = &mut registers.shared;
        for (index, gate) in self.shared_gates.iter().enumerate() {
            let read = |wire: Wire| values[wire.gate()] ^ wire.flip();
            values[index] = match *gate {
                Gate::False => 0,
                Gate::Input(index) => Wire::constant(input(&self.shared_inputs[index as usize])).flip(),
                Gate::And([a, b]) => read(a) & read(b),
                Gate::Xor([a, b]) => read(a) ^ read(b),
                Gate::Majority(wires) => majority(wires.map(read)),
                Gate::Mux(wires) => mux(wires.map(read)),
            };
        }
    }

    /// Counts the states in `lanes`, given one plane for each of the lane inputs.
    pub fn pass(&self, registers: &mut Registers, inputs: &[Plane], lanes: &Plane) {
        vectorised(
            #[inline(always)]
            || execute(&self.instructions, registers, inputs),
        );
        registers.histogram.add(&registers.planes, &self.outputs, lanes);
    }
}

#[inline(always)]
fn majority([a, b, c]: [u64; 3]) -> u64 {
    a & b | c & (a | b)
}

#[inline(always)]
fn mux([condition, then, otherwise]: [u64; 3]) -> u64 {
    condition & then | !condition & otherwise
}

#[inline(always)]
fn execute(instructions: &[Instruction], Registers { shared, planes, .. }: &mut Registers, inputs: &[Plane]) {
    for &Instruction { register, ref operation } in instructions {
        let (below, rest) = planes.split_at_mut(register);
        let (result, above) = rest.split_first_mut().expect("the register exists");
        let read = |wire: Wire| match wire.gate().checked_sub(register + 1) {
            Some(index) => (&above[index], wire.flip()),
            None => (&below[wire.gate()], wire.flip()),
        };
        match *operation {
            Operation::Shared(gate) => result.0.fill(shared[gate]),
            Operation::Gate(Gate::False) => *result = Plane::EMPTY,
            Operation::Gate(Gate::Input(input)) => *result = inputs[input as usize],
            Operation::Gate(Gate::And([a, b])) => apply(result, [read(a), read(b)], |[a, b]| a & b),
            Operation::Gate(Gate::Xor([a, b])) => apply(result, [read(a), read(b)], |[a, b]| a ^ b),
            Operation::Gate(Gate::Majority([a, b, c])) => {
                apply(result, [read(a), read(b), read(c)], majority)
            }
            Operation::Gate(Gate::Mux([a, b, c])) => apply(result, [read(a), read(b), read(c)], mux),
        }
    }
}

/// Each operand is a plane and what to XOR it with.
#[inline(always)]
fn apply<const N: usize>(result: &mut Plane, operands: [(&Plane, u64); N], gate: impl Fn([u64; N]) -> u64) {
    result.fill(|word| gate(operands.map(|(plane, flip)| plane.0[word] ^ flip)));
}

/// Turns gates into instructions, loading each input late and reusing each register early so
/// that the planes stay in cache.
struct Scheduler<'a> {
    circuit: &'a Circuit,
    machine: Machine,
    live: Vec<bool>,
    /// Reads still to come of each gate's plane.
    reads: Vec<u32>,
    shared_slot: Vec<usize>,
    register: Vec<Option<usize>>,
    free: Vec<usize>,
}

impl<'a> Scheduler<'a> {
    fn new(circuit: &'a Circuit, outputs: &[Wire], bins: usize) -> Self {
        let gates = circuit.gates.len();
        let (mut live, mut reads) = (vec![false; gates], vec![0; gates]);
        for output in outputs {
            (live[output.gate()], reads[output.gate()]) = (true, 1);
        }
        for (index, gate) in circuit.gates.iter().enumerate().rev() {
            for operand in gate.operands() {
                live[operand.gate()] |= live[index];
                reads[operand.gate()] += u32::from(live[index] && circuit.varies[index]);
            }
        }
        let machine = Machine {
            shared_inputs: Vec::new(),
            lane_inputs: Vec::new(),
            shared_gates: Vec::new(),
            instructions: Vec::new(),
            outputs: Vec::new(),
            registers: 0,
            bins,
        };
        Self {
            circuit,
            machine,
            live,
            reads,
            shared_slot: vec![0; gates],
            register: vec![None; gates],
            free: Vec::new(),
        }
    }

    fn run(mut self, outputs: &[Wire]) -> Machine {
        for (index, &gate) in self.circuit.gates.iter().enumerate() {
            match gate {
                _ if !self.live[index] => {}
                _ if !self.circuit.varies[index] => self.share(index, gate),
                Gate::Input(_) => {}
                _ => self.compute(index, gate),
            }
        }
        self.machine.outputs = outputs.iter().map(|&output| self.load(output)).collect();
        self.machine
    }

    fn share(&mut self, index: usize, gate: Gate) {
        let gate = match gate {
            Gate::Input(input) => renumber(self.circuit, input, &mut self.machine.shared_inputs),
            _ => gate.with_operands(|wire| Wire::new(self.shared_slot[wire.gate()], wire.is_negated())),
        };
        self.shared_slot[index] = self.machine.shared_gates.len();
        self.machine.shared_gates.push(gate);
    }

    fn compute(&mut self, index: usize, gate: Gate) {
        let over_registers = gate.with_operands(|wire| self.load(wire));
        self.emit(index, Operation::Gate(over_registers));
        for operand in gate.operands() {
            self.reads[operand.gate()] -= 1;
            if self.reads[operand.gate()] == 0 {
                self.free.extend(self.register[operand.gate()]);
            }
        }
    }

    /// The register that holds `wire`, after filling one if there is none yet.
    fn load(&mut self, wire: Wire) -> Wire {
        let index = wire.gate();
        let register = self.register[index].unwrap_or_else(|| {
            let operation = match self.circuit.gates[index] {
                Gate::Input(input) if self.circuit.varies[index] => {
                    Operation::Gate(renumber(self.circuit, input, &mut self.machine.lane_inputs))
                }
                _ => Operation::Shared(self.shared_slot[index]),
            };
            self.emit(index, operation)
        });
        Wire::new(register, wire.is_negated())
    }

    fn emit(&mut self, index: usize, operation: Operation) -> usize {
        let register = self.free.pop().unwrap_or(self.machine.registers);
        self.machine.registers = self.machine.registers.max(register + 1);
        self.machine.instructions.push(Instruction { register, operation });
        *self.register[index].insert(register)
    }
}

/// Appends one of the circuit's inputs to `inputs`, and returns the gate that reads it there.
fn renumber(circuit: &Circuit, input: u32, inputs: &mut Vec<Input>) -> Gate {
    inputs.push(circuit.inputs[input as usize].clone());
    Gate::Input(inputs.len() as u32 - 1)
}
