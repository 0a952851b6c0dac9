//! The orders in which a deal can be unfolded. All give the same counts, at very different costs.

use dashu_int::ops::BitTest;

use super::urn::Urn;
use super::urns::Urns;
use crate::program::{Node, Program};

/// Class orders to try, besides the plain one.
const MOST_ORDERS: usize = 3;
/// With fewer, it does not pay to count spare positions.
const MANY_HANDS: usize = if cfg!(test) { 3 } else { 6 };
/// Where a partial deal counts them.
pub const SPARE_SLOT: usize = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
pub enum Unfolding {
    /// Each class in turn, to all hands. Nothing about the deck need be remembered.
    #[strum(to_string = "class by class")]
    Classes,
    /// The same for single cards, but as a position is filled, those before it move up. Whichever it was, what is left to do may
    /// then be the same: after the highest card, the inversions among the others are those of a shorter deal.
    #[strum(to_string = "class by class, closing the gaps")]
    Gaps,
    /// Each hand in turn, class by class. A hand that is complete is soon forgotten.
    #[strum(to_string = "hand by hand")]
    Hands,
    /// One card after another, as at the table. Only this sees that classes may change places within a hand.
    #[strum(to_string = "card by card")]
    Cards,
    /// The same by inclusion and exclusion: a position takes any card and does what most do, and the few cards that do
    /// otherwise are put right afterwards. So the cards that it does not name need not be remembered.
    #[strum(to_string = "card by card, with inclusion and exclusion")]
    Exceptions,
}

impl Unfolding {
    pub fn is_by_class(self) -> bool {
        matches!(self, Self::Classes | Self::Gaps)
    }

    fn spares(self, urn: &Urn) -> bool {
        self.is_by_class() && urn.hands.len() >= MANY_HANDS
    }
}

#[derive(Clone, Copy)]
pub enum Step {
    /// Starts to keep track of the cards left in an urn.
    Open {
        urn: usize,
    },
    Draw {
        urn: usize,
        position: usize,
    },
    /// Decides how many cards of a hand show a face.
    Share {
        urn: usize,
        hand: usize,
        face: usize,
    },
    /// Decides the same for the positions that nothing reads any more.
    Spare {
        urn: usize,
        face: usize,
    },
    Roll {
        digit: usize,
    },
    /// Deals the positions that were skipped, and forgets the urn.
    Close {
        urn: usize,
    },
}

pub struct Plan {
    pub unfolding: Unfolding,
    pub urns: Urns,
    pub steps: Vec<Step>,
    /// Where in a partial deal each urn has its numbers: the positions skipped, then the cards left of each class.
    /// By class, they are the cards left of the class at hand, and the spare positions.
    pub starts: Vec<usize>,
    pub undealt_len: usize,
}

impl Plan {
    /// The likeliest first.
    pub fn all(program: &Program, urns: &Urns) -> Vec<Self> {
        let mut orders = Vec::<Urns>::new();
        let keyed = Urns::orders(program).into_iter().take(64).map(Some);
        for order in keyed.chain([None]) {
            let sorted = urns.in_order(program, order);
            let is_new = orders
                .iter()
                .all(|known| known.all.iter().zip(&sorted.all).any(|(a, b)| a.classes != b.classes));
            orders.extend((is_new && (order.is_none() || orders.len() < MOST_ORDERS)).then_some(sorted));
        }
        let has_hands = !urns.all.iter().all(Urn::has_no_hand);
        // Otherwise dealing by hand is much the same as one of the others.
        let suits_hands =
            urns.all.iter().any(|urn| urn.hands.len() > 1 && urn.hands.iter().any(|hand| hand.len() > 2));
        // Gaps close only in rules that treat all pairs of positions alike.
        let reads_all_pairs = urns.all.iter().any(|urn| {
            urn.has_no_hand()
                && urn.hands.len() >= MANY_HANDS
                && 2 * program.nodes.len() >= urn.hands.len().pow(2)
        });
        let mut plans = Vec::new();
        for urns in &orders {
            plans.extend(Self::new(Unfolding::Classes, urns));
            plans.extend(suits_hands.then(|| Self::new(Unfolding::Hands, urns)).flatten());
        }
        plans.extend(reads_all_pairs.then(|| Self::new(Unfolding::Gaps, &orders[0])).flatten());
        let by_card = Self::new(Unfolding::Cards, urns).expect("it suits any deal");
        plans.insert(if has_hands { plans.len().min(2) } else { 0 }, by_card);
        plans
            .extend(names_few_cards(program, urns).then(|| Self::new(Unfolding::Exceptions, urns)).flatten());
        plans
    }

    /// `None` if there are too many hands to deal at once.
    pub fn new(unfolding: Unfolding, urns: &Urns) -> Option<Self> {
        let mut turns = Vec::new();
        let first_read = |digits: &[usize]| digits.iter().filter_map(|&digit| urns.first_reads[digit]).min();
        for (urn, own) in urns.all.iter().enumerate() {
            let has_spares = unfolding.spares(own);
            let shares = |hands: std::ops::Range<usize>| {
                let of_face = |face| {
                    let spare = has_spares.then_some(Step::Spare { urn, face });
                    spare.into_iter().chain(hands.clone().map(move |hand| Step::Share { urn, hand, face }))
                };
                Vec::from_iter((0..own.faces()).flat_map(of_face))
            };
            if unfolding.is_by_class() {
                own.hands.iter().try_fold(1_u64, |ways, hand| ways.checked_mul(hand.len() as u64 + 1))?;
                turns.push((first_read(&own.positions), shares(0..own.hands.len())));
                continue;
            }
            for (hand, positions) in own.hands.iter().enumerate() {
                let steps = match unfolding == Unfolding::Hands && positions.len() > 1 {
                    true => shares(hand..hand + 1),
                    false => positions.iter().map(|&position| Step::Draw { urn, position }).collect(),
                };
                turns.push((first_read(positions), steps));
            }
        }
        let is_roll = |&digit: &usize| {
            urns.first_reads[digit].is_some() && !urns.all.iter().any(|urn| urn.holds(digit))
        };
        turns.extend(
            (0..urns.first_reads.len())
                .filter(is_roll)
                .map(|digit| (first_read(&[digit]), vec![Step::Roll { digit }])),
        );
        turns.sort_by_key(|&(first_read, _)| first_read);
        let steps = turns.into_iter().flat_map(|(_, steps)| steps).collect();
        let plan =
            Self { unfolding, urns: urns.clone(), steps, starts: vec![0; urns.all.len()], undealt_len: 2 };
        Some(if unfolding.is_by_class() { plan } else { plan.with_undealt() })
    }

    /// Opens each urn before its first step and closes it after its last. Those not open at once share room.
    fn with_undealt(mut self) -> Self {
        let urn_of = |step: &Step| {
            if let Step::Draw { urn, .. } | Step::Share { urn, .. } = *step { Some(urn) } else { None }
        };
        let mut last_steps = vec![0; self.urns.all.len()];
        self.steps
            .iter()
            .enumerate()
            .for_each(|(index, step)| urn_of(step).into_iter().for_each(|urn| last_steps[urn] = index));
        let width = 1 + self.urns.all.iter().map(|urn| urn.classes.len()).max().unwrap_or(0);
        let mut steps = Vec::new();
        let mut tenants = Vec::<Option<usize>>::new();
        for (index, &step) in self.steps.iter().enumerate() {
            if let Some(urn) = urn_of(&step).filter(|&urn| !tenants.contains(&Some(urn))) {
                let room = tenants.iter().position(Option::is_none).unwrap_or(tenants.len());
                tenants.resize(tenants.len().max(room + 1), None);
                (tenants[room], self.starts[urn]) = (Some(urn), room * width);
                steps.push(Step::Open { urn });
            }
            steps.push(step);
            if let Some(urn) = urn_of(&step).filter(|&urn| last_steps[urn] == index) {
                tenants[self.starts[urn] / width] = None;
                steps.push(Step::Close { urn });
            }
        }
        Self { steps, undealt_len: tenants.len() * width, ..self }
    }

    /// The words of each count, if counts can be negative on the way. They then wrap round, and only the last are sure to be right.
    pub fn wrapping_limbs(&self, program: &Program) -> Option<usize> {
        (self.unfolding == Unfolding::Exceptions).then(|| program.space.size().bit_len() / 64 + 1)
    }

    pub fn has_spares(&self, urn: usize) -> bool {
        self.unfolding.spares(self.urn(urn))
    }

    /// Spare positions are one hand.
    pub fn largest_hand(&self) -> usize {
        let hands = self
            .urns
            .all
            .iter()
            .flat_map(|urn| urn.hands.iter().chain(self.unfolding.spares(urn).then_some(&urn.positions)));
        hands.map(Vec::len).max().unwrap_or(0)
    }

    pub fn urn(&self, urn: usize) -> &Urn {
        &self.urns.all[urn]
    }

    /// How many ways a partial deal can go on in `step`, roughly.
    pub fn branches(&self, step: Step, program: &Program) -> f64 {
        match step {
            Step::Open { .. } | Step::Close { .. } | Step::Spare { .. } => 0.5,
            Step::Draw { urn, .. } => self.urn(urn).faces() as f64,
            Step::Share { urn, hand, face } => {
                let (urn, size) = (self.urn(urn), self.urn(urn).hands[hand].len());
                let most =
                    if urn.replaces { size } else { size.min(urn.classes[face / urn.sides].cards.into()) };
                if face + 1 == urn.faces() { 0.5 } else { 1.0 + most as f64 }
            }
            Step::Roll { digit } => program.space.radixes[digit] as f64,
        }
    }
}

/// Whether positions name different cards, and each only a few, as in `card == pos`. The residuals of open entries are left
/// out: those that should cancel may differ in form.
fn names_few_cards(program: &Program, urns: &Urns) -> bool {
    const LEAST_CLASSES: usize = 6;
    let is_mostly_one = |entries: &[i64]| {
        let share = |sought: &i64| entries.iter().filter(|&entry| entry == sought).count();
        [0, entries.len() / 2, entries.len() - 1]
            .iter()
            .any(|&place| 3 * share(&entries[place]) >= 2 * entries.len())
    };
    urns.all.iter().any(|urn| !urn.replaces && urn.classes.len().min(urn.hands.len()) >= LEAST_CLASSES)
        && program.nodes.iter().all(|node| match *node {
            Node::Card { table, .. } => is_mostly_one(&program.tables[table]),
            _ => !matches!(node, Node::Open { .. }),
        })
}
