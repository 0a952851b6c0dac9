//! A trace as knitting: a row for each deck, and a stitch for each card.

use crate::base::{ErrorKind, Result};
use crate::report::picture::{Anchor, Canvas, MUTED, PALETTE, Text, blend};
use crate::report::table::counted;
use crate::shuffle::faro::{self, Shuffle};

/// Along either side. More would be smaller than a unit of the canvas.
const MOST_STITCHES: usize = 1024;
/// From the top card to the bottom one.
const YARNS: [&str; 7] = ["#27488f", "#2a8fb0", "#7fcdbb", "#f7f0cf", "#f6b352", "#e2603f", "#a01f4d"];
const BETWEEN_STITCHES: &str = "#1c1b29";
/// The two legs of a stitch one unit wide, from its top left corner.
const KNITTED: &str = "m.19 .15l.2 .72m.22 0l.2-.72";
/// For stitches too small to have a shape.
const PLAIN: &str = "m0 .5h1";
const SMALLEST_KNITTED: f64 = 5.0;
const LEFT: f64 = 56.0;
const TOP: f64 = Canvas::HEADER + 20.0;
const LEAST_WIDTH: f64 = 640.0;

#[derive(Clone, Copy)]
pub enum Colouring {
    /// Each card has its own colour, from blue for the top card to red for the bottom
    Card,
    /// Each cycle has a colour, in lighter shades for the cards further round it
    Cycle,
}

/// The cycles are those of `shuffle`.
pub fn draw(title: &str, decks: &[Vec<u64>], colouring: Colouring, shuffle: Shuffle) -> Result<Canvas> {
    let (cards, rows) = (decks[0].len(), decks.len());
    if cards.max(rows) > MOST_STITCHES {
        return Err(ErrorKind::Input.says(format!(
            "a scarf takes at most {MOST_STITCHES} cards and as many rows, and this has {cards} and {rows}"
        )));
    }
    let (colours, key) = match colouring {
        Colouring::Card => (by_card(cards), "a colour for each card".into()),
        Colouring::Cycle => {
            let cycles = faro::cycles(cards as u64, shuffle)?;
            let count = counted(cycles.len() as u64, "cycle");
            (by_cycle(cards, &cycles), format!("coloured by the {shuffle}-shuffle's {count}"))
        }
    };
    let stitch = (MOST_STITCHES / cards.max(rows)).clamp(1, 40) as f64;
    let size = [cards, rows].map(|stitches| stitch * stitches as f64);
    let mut canvas = Canvas::new(
        (LEFT + size[0] + Canvas::MARGIN).max(LEAST_WIDTH),
        TOP + size[1] + Canvas::MARGIN,
        title,
        &format!("A row for each shuffle, top card on the left, {key}."),
    );
    canvas.rect([LEFT, TOP], size, BETWEEN_STITCHES);
    knit(&mut canvas, decks, &colours, stitch);

    let every = [1, 2, 5, 10, 20, 50].into_iter().find(|&every| every as f64 * stitch >= 32.0).unwrap_or(50);
    let label = Text { size: 11.0, colour: MUTED, ..Text::LABEL };
    for position in (every..=cards).step_by(every) {
        canvas.text([LEFT + (position as f64 - 0.5) * stitch, TOP - 10.0], &position.to_string(), label);
    }
    for row in (0..rows).step_by(every) {
        let at = [LEFT - 8.0, TOP + (row as f64 + 0.5) * stitch];
        canvas.text(at, &row.to_string(), Text { anchor: Anchor::End, ..label });
    }
    Ok(canvas)
}

fn by_card(cards: usize) -> Vec<String> {
    (0..cards).map(|card| blend(&YARNS, card as f64 / (cards - 1) as f64)).collect()
}

/// A card never leaves its cycle's columns, so one shade for each would show only stripes.
fn by_cycle(cards: usize, cycles: &[Vec<u64>]) -> Vec<String> {
    let mut colours = vec![String::new(); cards];
    for (cycle, hue) in cycles.iter().zip(PALETTE.into_iter().cycle()) {
        for (step, &card) in cycle.iter().enumerate() {
            colours[card as usize - 1] = blend(&[hue, "#ffffff"], 0.75 * step as f64 / cycle.len() as f64);
        }
    }
    colours
}

/// One path for each card, through its place in every row.
fn knit(canvas: &mut Canvas, decks: &[Vec<u64>], colours: &[String], stitch: f64) {
    let (shape, pen, cap) =
        if stitch >= SMALLEST_KNITTED { (KNITTED, 0.38, "round") } else { (PLAIN, 1.0, "butt") };
    let mut paths = vec![String::new(); colours.len()];
    for (row, deck) in decks.iter().enumerate() {
        for (place, &card) in deck.iter().enumerate() {
            paths[card as usize - 1] += &format!("M{place} {row}{shape}");
        }
    }
    canvas.element(&format!(
        r#"<g transform="translate({LEFT} {TOP}) scale({stitch})" fill="none" stroke-width="{pen}" stroke-linecap="{cap}">"#
    ));
    for (path, colour) in paths.iter().zip(colours) {
        canvas.element(&format!(r#"<path stroke="{colour}" d="{path}"/>"#));
    }
    canvas.element("</g>");
}
