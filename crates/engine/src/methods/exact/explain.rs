//! How `exact` went about a question, for a user to read.

use super::attempt::Endings;
use super::plan::Step;
use super::reductions::Reductions;
use super::residual::Graph;
use super::urn::Urn;
use super::urns::Urns;
use crate::program::Program;
use crate::program::space::positions;
use deckmath_base::{Count, counted, listed};
use deckmath_language::Ruleset;

/// Longer lists of classes and steps are cut short.
const MOST_LISTED: usize = 24;

pub fn first_residual(program: &Program, urns: &Urns) -> String {
    let reductions = Reductions::default();
    let mut graph = Graph::new(program, &reductions);
    let whole = urns.whole(program, &mut graph);
    format!("residual, with nothing dealt:\n{}", graph.print(whole))
}

pub fn classes(scenario: &Ruleset, program: &Program, urns: &Urns) -> String {
    let mut lines = vec![format!("states: {}", Count(program.space.size()).roughly())];
    for urn in &urns.all {
        let mut classes = Vec::from_iter((0..urn.classes.len()).take(MOST_LISTED).map(|class| {
            format!("{} like {}", urn.classes[class].cards, example(scenario, program, urn, class))
        }));
        classes.extend((urn.classes.len() > MOST_LISTED).then(|| "…".into()));
        lines.push(format!(
            "classes: {} among {}: {}",
            urn.classes.len(),
            counted(urn.cards(), "card"),
            listed(classes)
        ));
        let hands = urn.hands.iter().filter(|hand| hand.len() > 1);
        lines.extend(hands.map(|hand| format!("  the order of {} does not matter", positions(hand))));
    }
    lines.join("\n")
}

pub fn plan(scenario: &Ruleset, program: &Program, Endings { plan, breadths, .. }: &Endings<'_>) -> String {
    let steps = plan.steps.iter().zip(breadths).filter_map(|(&step, breadth)| {
        let what = match step {
            Step::Open { .. } | Step::Close { .. } | Step::Spare { .. } => return None,
            Step::Draw { position, .. } => format!("deal {}", positions(&[position])),
            Step::Roll { .. } => "roll".into(),
            Step::Share { urn, hand, face } => {
                let urn = plan.urn(urn);
                let like = example(scenario, program, urn, face / urn.sides);
                format!("give those like {like} to {}", positions(&urn.hands[hand]))
            }
        };
        Some((what, breadth))
    });
    let steps = Vec::from_iter(steps);
    let widest = (0..steps.len()).max_by_key(|&step| steps[step].1.deals);
    let mut lines = vec![format!("plan: {}, in {}", plan.unfolding, counted(steps.len(), "step"))];
    lines.push("  step  partial deals  residuals".into());
    for (step, (what, breadth)) in steps.iter().enumerate() {
        if step < MOST_LISTED || Some(step) == widest || step + 1 == steps.len() {
            lines.push(format!("{:>6}  {:>13}  {:>9}  {what}", step + 1, breadth.deals, breadth.residuals));
        }
    }
    lines.join("\n")
}

/// One card of a class.
fn example(scenario: &Ruleset, program: &Program, urn: &Urn, class: usize) -> String {
    let stacks = scenario.stacks.iter().filter(|stack| stack.slots > 0);
    let (_, stack) = program
        .space
        .deals
        .iter()
        .zip(stacks)
        .find(|(deal, _)| deal.contains(&urn.positions[0]))
        .expect("an urn has a pile");
    scenario.card_in_words(scenario.deck[stack.places[urn.classes[class].place]])
}
