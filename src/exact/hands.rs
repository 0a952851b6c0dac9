//! Deals one class of cards at a time to groups of interchangeable positions.
//!
//! A partial deal is its running totals and how full each group is. Cards go to the first free
//! positions of a group, and a binomial stands for all the other places that they could have gone.

use dashu_int::UBig;

use super::Method;
use super::columns::{Columns, ROWS};
use super::partial::{self, Budget, Class, OverBudget, Partials};
use super::symmetry;
use super::totals::{Term, Totals};
use crate::program::{Node, Program};

pub struct Hands {
    totals: Totals,
    deals: Vec<Deal>,
    /// The digit and the sides of each coin and roll that the rules read.
    chances: Vec<(usize, u64)>,
    /// The states that one combination of those stands for.
    unread: UBig,
}

struct Deal {
    groups: Vec<Group>,
    classes: Vec<Class>,
}

struct Group {
    positions: Vec<usize>,
    /// 2 if the rules read these positions' spins, or else 1.
    spins: usize,
}

impl Hands {
    pub fn new(program: &Program) -> Self {
        let (space, totals) = (&program.space, Totals::new(program));
        let mut read = vec![false; space.radixes.len()];
        for node in &program.nodes {
            if let Node::Digit(digit) = *node {
                read[digit] = true;
            }
        }
        let deal = |positions: &std::ops::Range<usize>| {
            // With loose terms first, hands that are equal in those lie in the same order, and merge.
            let mut terms: Vec<&Term> = totals.terms[positions.clone()].iter().flatten().collect();
            terms.sort_by_key(|term| !term.is_loose());
            let look = |place: usize| {
                terms.iter().flat_map(|term| &term.values[2 * place..][..2]).copied().collect()
            };
            let group = |positions: Vec<usize>| Group {
                spins: if space.spins && read[space.spin(positions[0])] { 2 } else { 1 },
                positions,
            };
            let groups = symmetry::groups(program, positions.clone()).into_iter().map(group).collect();
            Deal { groups, classes: partial::classes(space.deck, look) }
        };
        let deals = space.deals.iter().map(deal).collect();
        let chances = space.chances.iter().flatten().filter(|&&digit| read[digit]);
        let chances = chances.map(|&digit| (digit, space.radixes[digit])).collect();
        let unread = (space.positions()..read.len()).filter(|&digit| !read[digit]);
        Self {
            totals,
            deals,
            chances,
            unread: unread.map(|digit| UBig::from(space.radixes[digit])).product(),
        }
    }

    /// The program that is left to run on each of [`Self::visit`]'s states. It reads only digits.
    pub fn rest(&self) -> &Program {
        &self.totals.rest
    }

    /// Calls `visit` with the digits of each state that the rules can tell from the others, and
    /// how many states it stands for. It is charged `steps` for each.
    pub fn visit(
        &self,
        budget: &mut Budget,
        steps: f64,
        mut visit: impl FnMut(&[i64], &UBig) -> Result<(), OverBudget>,
    ) -> Result<(), OverBudget> {
        let mut hands = Partials::start(self.totals.empty.clone());
        for deal in &self.deals {
            hands = deal.complete(&self.totals, &hands, budget)?;
        }
        budget.spend(hands.iter().len() as f64 * self.combinations() * steps)?;
        let mut digits = vec![0; self.totals.first_slot + self.totals.empty.len()];
        for (slots, ways) in hands.iter() {
            digits[self.totals.first_slot..].copy_from_slice(slots);
            let ways = ways * &self.unread;
            loop {
                visit(&digits, &ways)?;
                let carries = |&(digit, sides): &(usize, u64)| {
                    digits[digit] = (digits[digit] + 1) % sides as i64;
                    digits[digit] == 0
                };
                if self.chances.iter().all(carries) {
                    break;
                }
            }
        }
        Ok(())
    }

    fn combinations(&self) -> f64 {
        self.chances.iter().map(|&(_, sides)| sides as f64).product()
    }

    fn steps_to_evaluate(&self) -> f64 {
        10.0 + self.rest().nodes.len() as f64 / 4.0
    }
}

impl Method for Hands {
    fn steps(&self) -> f64 {
        let (mut hands, mut steps) = (1.0, 0.0);
        for Deal { groups, classes } in &self.deals {
            let positions: usize = groups.iter().map(|group| group.positions.len()).sum();
            let arrangements = |group: &Group| partial::hands(classes, group.spins, group.positions.len());
            let fillings: f64 = groups.iter().map(|group| (group.positions.len() + 1) as f64).product();
            let choices = classes.iter().map(|class| {
                fillings.min(
                    2.0 * (groups.len() as f64).powi(class.cards.min(positions) as i32)
                        + class.cards.min(positions) as f64,
                )
            });
            hands *= groups.iter().map(arrangements).product::<f64>();
            let unmerged = hands * classes.len().min(4 * positions) as f64;
            let merged = self.totals.variety * fillings * choices.sum::<f64>();
            steps += unmerged.min(merged) * Partials::steps(self.totals.empty.len());
            hands = hands.min(self.totals.variety);
        }
        steps + hands * self.combinations() * self.steps_to_evaluate()
    }

    fn count(&self, budget: &mut Budget) -> Result<Vec<UBig>, OverBudget> {
        let mut bins = vec![UBig::ZERO; self.rest().bins];
        let (mut columns, mut waiting) = (Columns::new(self.rest()), Vec::new());
        let mut settle = |columns: &mut Columns<'_>, waiting: &mut Vec<UBig>| {
            for (bin, ways) in columns.run(waiting.len()).zip(waiting.drain(..)) {
                if let Some(bin) = bin {
                    bins[bin] += ways;
                }
            }
        };
        self.visit(budget, self.steps_to_evaluate(), |digits, ways| {
            columns.load(waiting.len(), digits);
            waiting.push(ways.clone());
            if waiting.len() == ROWS {
                settle(&mut columns, &mut waiting);
            }
            Ok(())
        })?;
        settle(&mut columns, &mut waiting);
        Ok(bins)
    }
}

impl Deal {
    /// Every way to add this deal to `hands`.
    fn complete(
        &self,
        totals: &Totals,
        hands: &Partials,
        budget: &mut Budget,
    ) -> Result<Partials, OverBudget> {
        let mut partials = Partials::default();
        for (slots, ways) in hands.iter() {
            let free = self.groups.iter().map(|group| group.positions.len() as i64);
            partials.add(&Vec::from_iter(slots.iter().copied().chain(free)), ways.clone(), budget)?;
        }
        let piles: Vec<(usize, bool)> = (0..self.groups.len())
            .flat_map(|group| [(group, false), (group, true)].into_iter().take(self.groups[group].spins))
            .collect();
        let mut complete = Partials::default();
        let mut later_cards: usize = self.classes.iter().map(|class| class.cards).sum();
        for class in &self.classes {
            later_cards -= class.cards;
            let mut next = Partials::default();
            let (complete, keys) = (&mut complete, Vec::new());
            let mut dealer = Dealer {
                deal: self,
                totals,
                piles: &piles,
                place: class.place,
                keys,
                next: &mut next,
                complete,
                budget,
            };
            for (key, ways) in partials.iter() {
                dealer.keys.clear();
                dealer.keys.extend(key);
                dealer.deal(0, class.cards, later_cards, ways.clone())?;
            }
            partials = next;
        }
        Ok(complete)
    }
}

/// Hands out the cards of one class. A key is the totals' slots, then each group's free positions.
struct Dealer<'a> {
    deal: &'a Deal,
    totals: &'a Totals,
    /// Where a card can go: a group, and which way up.
    piles: &'a [(usize, bool)],
    place: usize,
    /// A stack of keys, the one being worked on last.
    keys: Vec<i64>,
    next: &'a mut Partials,
    complete: &'a mut Partials,
    budget: &'a mut Budget,
}

impl Dealer<'_> {
    /// Gives each pile from `pile` on every possible number of the class's `cards` cards, leaving
    /// no more positions free than `later_cards` can fill.
    fn deal(
        &mut self,
        pile: usize,
        cards: usize,
        later_cards: usize,
        mut ways: UBig,
    ) -> Result<(), OverBudget> {
        let slots = self.totals.empty.len();
        let top = self.keys.len() - slots - self.deal.groups.len();
        let Some(&(group, upright)) = self.piles.get(pile) else {
            let key = &self.keys[top..];
            return match key[slots..].iter().all(|&free| free == 0) {
                true => self.complete.add(&key[..slots], ways, self.budget),
                false => self.next.add(key, ways, self.budget),
            };
        };
        let Group { positions, spins } = &self.deal.groups[group];
        let last_chance = upright || *spins == 1;
        let free = self.keys[top + slots + group] as usize;
        if free == 0 {
            return self.deal(pile + 1, cards, later_cards, ways);
        }
        let own = self.keys.len();
        self.keys.extend_from_within(top..);
        for given in 0..=free.min(cards) {
            let left_free = if last_chance { free - given } else { 0 };
            if given > 0 {
                for term in &self.totals.terms[positions[free - given]] {
                    term.add(&mut self.keys[own..], self.place, upright);
                }
                self.keys[own + slots + group] -= 1;
                // One more card, at one more of the free positions, in any order.
                ways = ways * ((cards - given + 1) * (free - given + 1)) / given;
            }
            if let Some(later_cards) = later_cards.checked_sub(left_free) {
                self.deal(pile + 1, cards - given, later_cards, ways.clone())?;
            }
        }
        self.keys.truncate(own);
        self.budget.spend(10.0)
    }
}
