//! Small random scenarios that use the whole language.

use fastrand::Rng;

use crate::language::Scenario;

/// The scenario of that seed, with at most `most_states` states.
pub fn random_scenario(seed: u64, most_states: u64) -> Scenario {
    let mut rng = Rng::with_seed(seed);
    // Some attempts overflow or are too large; the checker says which.
    let attempts = std::iter::repeat_with(|| Writer { rng: rng.fork(), ..Default::default() }.scenario());
    let mut valid = attempts.take(1000).filter_map(|text| text.parse::<Scenario>().ok());
    valid.find(|scenario| scenario.states() <= most_states.into()).expect("most attempts are valid")
}

#[derive(Default)]
struct Writer {
    rng: Rng,
    positions: i32,
    spins: bool,
    /// Names by kind. The per-card ones are defs.
    integers: Vec<String>,
    booleans: Vec<String>,
    card_integers: Vec<String>,
    card_booleans: Vec<String>,
}

impl Writer {
    fn one_of(&mut self, options: &[&'static str]) -> &'static str {
        self.rng.choice(options).unwrap()
    }

    fn scenario(mut self) -> String {
        let lowest = self.rng.i32(-3..3);
        let mut lines = vec![
            format!("param k = {} in 1..3", self.rng.i32(1..=3)),
            format!(
                "param t[-1..2] = [{}, {} times 2, 1] in -1..2",
                self.rng.i32(-1..=2),
                self.rng.i32(-1..=2)
            ),
            format!(
                "deck {lowest}..{}, {} times {}",
                lowest + self.rng.i32(1..7),
                self.rng.i32(-4..9),
                self.rng.i32(0..4)
            ),
        ];
        let deals: Vec<i32> =
            (0..self.rng.usize(1..=3).min(self.rng.usize(1..=3))).map(|_| self.rng.i32(1..=5)).collect();
        self.positions = deals.iter().sum();
        lines.push(format!("draw {}", deals.iter().map(i32::to_string).collect::<Vec<_>>().join(", ")));
        self.spins = self.rng.u8(..4) == 0;
        lines.extend(self.spins.then(|| "spins".into()));
        (self.integers, self.booleans) = (vec!["k".into()], vec!["true".into()]);
        (self.card_integers, self.card_booleans) =
            (vec!["card".into()], vec![if self.spins { "upright" } else { "(card % 2 == 0)" }.into()]);
        for index in 0..self.rng.usize(..9) {
            lines.push(self.statement(format!("n{index}")));
        }
        let kind = self.rng.u8(..5);
        for _ in 0..self.rng.usize(..3) {
            lines.push(format!("outcome {} if {} as \"note\"", self.outcome(kind), self.boolean(2, false)));
            lines.extend((self.rng.u8(..3) == 0).then(|| self.swap()));
            lines.extend((self.rng.u8(..5) == 0).then(|| format!("require {}", self.boolean(2, false))));
        }
        lines.extend((kind == 0).then(|| "target -2..6, 1..3 times 2".into()));
        lines.push(format!("outcome {}", self.outcome(kind)));
        lines.join("\n")
    }

    fn statement(&mut self, name: String) -> String {
        let (line, names) = match self.rng.u8(..11) {
            0 => (format!("coin {name}"), &mut self.booleans),
            1 => (
                format!("roll {name} in {}..{}", self.rng.i32(-3..=1), self.rng.i32(1..5)),
                &mut self.integers,
            ),
            2 => (format!("let {name} = {}", self.integer(3, false)), &mut self.integers),
            3 => (format!("let {name} = {}", self.boolean(3, false)), &mut self.booleans),
            4 => (format!("def {name} = {}", self.integer(2, false)), &mut self.integers),
            5 => (format!("def {name} = card + {}", self.integer(2, true)), &mut self.card_integers),
            6 => (format!("def {name} = (card > 0) == {}", self.boolean(2, true)), &mut self.card_booleans),
            7 => return format!("require {} or {}", self.boolean(2, false), self.boolean(2, false)),
            _ => return self.swap(),
        };
        names.push(name);
        line
    }

    fn swap(&mut self) -> String {
        let condition =
            if self.rng.u8(..4) > 0 { format!("if {}", self.boolean(2, false)) } else { String::new() };
        format!("swap {}, {} {condition}", self.rng.i32(-2..6), self.rng.i32(-2..9))
    }

    fn outcome(&mut self, kind: u8) -> String {
        match kind {
            1 => self.boolean(3, false),
            2 => format!(
                "if {} then \"yes\" else {}",
                self.boolean(2, false),
                self.one_of(&["\"no\"", "\"maybe\""])
            ),
            3 if self.positions >= 6 => format!("hexagram({} over 1..6)", self.boolean(2, true)),
            3 => format!("{} * 1000 + {}", self.integer(2, false), self.integer(2, false)),
            _ => format!("{} + {}", self.integer(3, false), self.aggregate(2, false)),
        }
    }

    fn position(&mut self, per_card: bool) -> String {
        match self.rng.u8(..4) {
            0 if per_card => "pos".into(),
            1 if per_card => format!("pos % {} + 1", self.positions),
            _ => self.rng.i32(1..=self.positions).to_string(),
        }
    }

    fn over(&mut self, per_card: bool) -> String {
        let (first, last) = (self.rng.i32(1..=self.positions), self.positions);
        match self.rng.u8(..7) {
            0 => format!(" over {first}..{}", self.rng.i32(first..=last)),
            1 if per_card => " over 1..pos".into(),
            2 if per_card => format!(" over pos..{last}"),
            _ => String::new(),
        }
    }

    fn name(&mut self, boolean: bool, per_card: bool) -> String {
        let mut rng = self.rng.fork();
        let (whole, each) = if boolean {
            (&self.booleans, &self.card_booleans)
        } else {
            (&self.integers, &self.card_integers)
        };
        let (whole, each) = (rng.choice(whole).unwrap().clone(), rng.choice(each).unwrap().clone());
        match rng.u8(..6) {
            0 | 1 => whole,
            2.. if per_card && rng.u8(..8) > 0 => each,
            _ if each.starts_with('(') => whole,
            _ => format!("{each}[{}]", self.position(per_card)),
        }
    }

    fn aggregate(&mut self, depth: u8, per_card: bool) -> String {
        let over = self.over(per_card);
        match self.rng.u8(..9) {
            0..4 => format!(
                "{}({}{over})",
                self.one_of(&["count", "count", "first", "bits"]),
                self.boolean(depth, true)
            ),
            4 => format!("most({}, {}{over})", self.integer(depth, true), self.rng.u8(1..4)),
            _ => format!(
                "{}({}{over})",
                self.one_of(&["sum", "sum", "min", "max", "distinct", "most"]),
                self.integer(depth, true)
            ),
        }
    }

    fn integer(&mut self, depth: u8, per_card: bool) -> String {
        let Some(depth) = depth.checked_sub(1) else {
            return match self.rng.u8(..8) {
                0 | 1 => self.rng.i32(-4..9).to_string(),
                2 if per_card => "pos".into(),
                _ => self.name(false, per_card),
            };
        };
        let [a, b] = [depth, self.rng.u8(..=depth)].map(|depth| self.integer(depth, per_card));
        match self.rng.u8(..14) {
            0..3 => format!("({a} {} {b})", self.one_of(&["+", "-", "*"])),
            3 => format!("({a} {} {})", self.one_of(&["/", "%"]), self.rng.u8(1..8)),
            4 => format!("({a} {} (abs({b}) + 1))", self.one_of(&["/", "%"])),
            5 => format!("{}({a}, -{b})", self.one_of(&["min", "max"])),
            6 => format!("t[clamp({a}, -1, 2)]"),
            7 => format!("(if {} then {a} else {b})", self.boolean(depth, per_card)),
            8 => format!(
                "({a} * 1000003 {} {})",
                self.one_of(&["/ 999331", "% 11"]),
                self.one_of(&["", "- 2"])
            ),
            9 => a,
            _ => self.aggregate(depth, per_card),
        }
    }

    fn boolean(&mut self, depth: u8, per_card: bool) -> String {
        let Some(depth) = depth.checked_sub(1) else {
            return self.name(true, per_card);
        };
        let [x, y] = [depth, 0].map(|depth| self.integer(depth, per_card));
        match self.rng.u8(..11) {
            0..4 => format!("({x} {} {y})", self.one_of(&["==", "!=", "<", "<=", ">", ">="])),
            4 | 5 => {
                let [a, b] = [depth; 2].map(|depth| self.boolean(depth, per_card));
                format!("({a} {} {b})", self.one_of(&["and", "or", "and not", "==", "!="]))
            }
            6 => format!("({x} in {})", self.one_of(&["0..2", "-1..k", "[1, 3..5, 0 times 0]"])),
            7 => format!("has({y})"),
            8 => self.name(true, per_card),
            _ => format!(
                "{}({}{})",
                self.one_of(&["any", "all"]),
                self.boolean(depth, true),
                self.over(per_card)
            ),
        }
    }
}
