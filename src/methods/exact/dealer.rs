//! Deals one class of cards at a time to groups of interchangeable positions.
//!
//! A partial deal is its running totals and how full each group is. Cards go to the last free
//! positions of a group, and a binomial stands for all the other places that they could have gone.
//!
//! That is why it is fast: the work grows with the classes and the totals, and not with the deals. Take
//! two aces and three other cards, dealt to one group of two positions, with the aces counted:
//!
//! ```text
//! aces given   ways so far                then the others       total: ways
//!     0        1                          2 cards: 3 · 2 = 6    0:  6
//!     1        2 aces · 2 positions = 4   1 card:  3            1: 12
//!     2        2 · 1 = 2                  none:    1            2:  2
//! ```
//! Three partial deals stand for all 20 ordered ones. The k-th card given multiplies the ways by the
//! cards left times the positions free, over k. [`Deal::merge`] adds up the partial deals with equal
//! totals after each class; [`Deal::stream`] stores none, for rules under which few would be equal.

use dashu_int::UBig;

use super::budget::{Budget, OverBudget};
use super::partial::{self, Class, Partials};
use super::totals::Totals;

/// Streaming recurses once for each class and pile.
const MOST_DEPTH: usize = 1024;

pub struct Deal {
    pub groups: Vec<PositionGroup>,
    pub classes: Vec<Class>,
}

pub struct PositionGroup {
    pub positions: Vec<usize>,
    /// 2 if the rules read these positions' spins, or else 1.
    pub spins: usize,
}

/// Takes the totals of a complete hand, and its number of ways.
type Player<'a> = dyn FnMut(&[i64], UBig, &mut Budget) -> Result<(), OverBudget> + 'a;

impl Deal {
    pub const STEPS_TO_STREAM: f64 = 50.0;

    /// How many hands there are if none merge, at most.
    pub fn arrangements(&self) -> f64 {
        let in_group =
            |group: &PositionGroup| partial::hands(&self.classes, group.spins, group.positions.len());
        let by_group: f64 = self.groups.iter().map(in_group).product();
        // That lets every group have all of a scarce class, so count sequences too.
        let spins: f64 =
            self.groups.iter().map(|group| (group.spins as f64).powi(group.positions.len() as i32)).product();
        by_group.min(spins * partial::sequences(&self.classes, self.positions()))
    }

    /// How many partial hands [`Self::merge`] records at most, if they would make `unmerged` hands
    /// and their totals can take `variety` values.
    pub fn merges(&self, unmerged: f64, variety: f64) -> f64 {
        let positions = self.positions();
        let fillings: f64 = self.groups.iter().map(|group| (group.positions.len() + 1) as f64).product();
        let choices = |class: &Class| {
            let cards = class.cards.min(positions);
            fillings.min(2.0 * (self.groups.len() as f64).powi(cards as i32) + cards as f64)
        };
        let if_all_merge = variety * fillings * self.classes.iter().map(choices).sum::<f64>();
        if_all_merge.min(unmerged * self.classes.len().min(4 * positions) as f64)
    }

    pub fn can_stream(&self) -> bool {
        self.classes.len() * (self.groups.iter().map(|group| group.spins).sum::<usize>() + 1) <= MOST_DEPTH
    }

    fn positions(&self) -> usize {
        self.groups.iter().map(|group| group.positions.len()).sum()
    }

    /// Every way to add this deal to `hands`, with equal partial hands merged after each class.
    pub fn merge(
        &self,
        totals: &Totals,
        hands: &Partials,
        budget: &mut Budget,
    ) -> Result<Partials, OverBudget> {
        let (mut partials, mut complete) = (Partials::default(), Partials::default());
        hands.iter().try_for_each(|(slots, ways)| partials.add(&self.key(slots), ways.clone(), budget))?;
        let mut record = |slots: &[i64], ways: UBig, budget: &mut Budget| complete.add(slots, ways, budget);
        let mut dealer = ClassDealer::new(self, totals, budget, &mut record);
        for class in 0..self.classes.len() {
            dealer.merged = Some(Partials::default());
            partials.iter().try_for_each(|(key, ways)| dealer.start(key, class, ways))?;
            partials = dealer.merged.take().unwrap_or_default();
        }
        Ok(complete)
    }

    /// Gives `play` every way to add this deal to `hands`, and stores none.
    pub fn stream(
        &self,
        totals: &Totals,
        hands: &Partials,
        budget: &mut Budget,
        play: &mut Player<'_>,
    ) -> Result<(), OverBudget> {
        let mut dealer = ClassDealer::new(self, totals, budget, play);
        hands.iter().try_for_each(|(slots, ways)| dealer.start(&self.key(slots), 0, ways))
    }

    /// A partial hand's key is the totals' slots, then each group's free positions.
    fn key(&self, slots: &[i64]) -> Vec<i64> {
        slots.iter().copied().chain(self.groups.iter().map(|group| group.positions.len() as i64)).collect()
    }
}

struct ClassDealer<'a, 'w> {
    deal: &'a Deal,
    totals: &'a Totals,
    /// Where a card can go: a group, and which way up.
    piles: Vec<(usize, bool)>,
    /// For each class, the cards in those after it.
    later_cards: Vec<usize>,
    /// A stack of keys, the one being worked on last.
    keys: Vec<i64>,
    /// Where partial hands wait for the next class. Without it they go straight on.
    merged: Option<Partials>,
    play: &'a mut Player<'a>,
    budget: &'a mut Budget<'w>,
}

/// How far the dealing of one class has got.
#[derive(Clone, Copy)]
struct Turn {
    class: usize,
    pile: usize,
    /// Its cards that are still in the deck.
    cards: usize,
    /// How many more positions it may leave for the later classes to fill.
    spare: usize,
}

impl<'a, 'w> ClassDealer<'a, 'w> {
    fn new(deal: &'a Deal, totals: &'a Totals, budget: &'a mut Budget<'w>, play: &'a mut Player<'a>) -> Self {
        let piles = |(index, group): (usize, &PositionGroup)| {
            [(index, false), (index, true)].into_iter().take(group.spins)
        };
        let deck: usize = deal.classes.iter().map(|class| class.cards).sum();
        let later_cards = deal.classes.iter().scan(deck, |left, class| {
            *left -= class.cards;
            Some(*left)
        });
        let (piles, later_cards) =
            (deal.groups.iter().enumerate().flat_map(piles).collect(), later_cards.collect());
        Self { deal, totals, piles, later_cards, keys: Vec::new(), merged: None, play, budget }
    }

    fn first_turn(&self, class: usize) -> Turn {
        Turn { class, pile: 0, cards: self.deal.classes[class].cards, spare: self.later_cards[class] }
    }

    fn start(&mut self, key: &[i64], class: usize, ways: &UBig) -> Result<(), OverBudget> {
        self.keys.clear();
        self.keys.extend(key);
        self.deal(self.first_turn(class), ways)
    }

    /// Gives each pile from this turn's on every possible number of the class's cards.
    fn deal(&mut self, mut turn: Turn, ways: &UBig) -> Result<(), OverBudget> {
        let slots = self.totals.empty.len();
        let (top, end) = (self.keys.len() - slots - self.deal.groups.len(), self.keys.len());
        let free_in = &self.keys[top + slots..];
        while self.piles.get(turn.pile).is_some_and(|&(group, _)| free_in[group] == 0) {
            turn.pile += 1;
        }
        let Some(&(group, upright)) = self.piles.get(turn.pile) else {
            return match &mut self.merged {
                _ if free_in.iter().all(|&free| free == 0) => {
                    (self.play)(&self.keys[top..top + slots], ways.clone(), self.budget)
                }
                Some(merged) => merged.add(&self.keys[top..], ways.clone(), self.budget),
                None => self.deal(self.first_turn(turn.class + 1), ways),
            };
        };
        let (PositionGroup { positions, spins }, free) = (&self.deal.groups[group], free_in[group] as usize);
        let is_last_pile_of_group = upright || *spins == 1;
        let mut ways = ways.clone();
        for given in 0..=free.min(turn.cards) {
            if given == 1 {
                self.keys.extend_from_within(top..);
            }
            if given > 0 {
                for term in &self.totals.terms[positions[free - given]] {
                    term.add(&mut self.keys[end..], self.deal.classes[turn.class].place, upright);
                }
                self.keys[end + slots + group] -= 1;
                // One more card, at one more of the free positions, in any order.
                ways *= (turn.cards - given + 1) * (free - given + 1);
            }
            if given > 1 {
                ways /= given;
            }
            if let Some(spare) = turn.spare.checked_sub(if is_last_pile_of_group { free - given } else { 0 })
            {
                self.deal(Turn { pile: turn.pile + 1, cards: turn.cards - given, spare, ..turn }, &ways)?;
            }
        }
        self.keys.truncate(end);
        self.budget.spend(5.0)
    }
}
