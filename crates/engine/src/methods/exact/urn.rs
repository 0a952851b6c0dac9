//! What `exact` deals from. Cards that no rule tells apart form a *class*, and choosing among them is a
//! factor, not a branch.

/// A pile, and the positions that the rules read from it.
#[derive(Clone)]
pub struct Urn {
    pub classes: Vec<CardClass>,
    /// 2 if a spin is read. A *face* is a class and a side: `class * sides + side`.
    pub sides: usize,
    /// Whether each position has the whole pile to itself.
    pub replaces: bool,
    /// In rising order, as are the positions of each hand.
    pub positions: Vec<usize>,
    /// The positions again, in groups whose order no rule reads, by their first.
    pub hands: Vec<Vec<usize>>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct CardClass {
    /// Where one of its cards lies in the pile.
    pub place: usize,
    pub cards: u16,
}

impl Urn {
    pub fn holds(&self, position: usize) -> bool {
        self.positions.binary_search(&position).is_ok()
    }

    /// Whether the order of any two positions matters.
    pub fn has_no_hand(&self) -> bool {
        self.hands.len() == self.positions.len()
    }

    pub fn faces(&self) -> usize {
        self.classes.len() * self.sides
    }

    pub fn cards(&self) -> usize {
        self.classes.iter().map(|class| usize::from(class.cards)).sum()
    }

    pub fn cards_after(&self, class: usize) -> usize {
        self.classes[class + 1..].iter().map(|class| usize::from(class.cards)).sum()
    }
}
