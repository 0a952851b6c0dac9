use super::*;
use crate::testing::{fuzz, mutated};

/// Each card as `copies name trait=value`, then the note.
fn read(text: &str) -> String {
    let list = match DeckList::read("list", &text.into()) {
        Ok(list) => list,
        Err(error) => return format!("line {}: {}", error.line(), error.message()),
    };
    let card = |card: &ListedCard| {
        let traits = card.traits.iter().map(|(name, value)| match value {
            TraitValue::Integer(value) => format!(" {name}={value}"),
            TraitValue::Boolean(value) => format!(" {name}={value}"),
            TraitValue::Label(value) => format!(" {name}={value:?}"),
        });
        format!("{} {}{}; ", card.copies, card.name, String::from_iter(traits))
    };
    let warnings =
        list.warnings.iter().map(|warning| format!("; line {}: {}", warning.line(), warning.message()));
    String::from_iter(list.cards.iter().map(card).chain([list.note("it")]).chain(warnings))
}

const LISTS: &[(&str, &str)] = &[
    (
        "About\nName Moths: 2\n\nCommander\n1 Queen (ABC) 1\n\nDeck\n4 Dusk // Dawn (ABC) 7a\n2 Moth, Lamp's Bane (AB2) 12 *F*\n\nSideboard\n3 Net (ABC) 9",
        "4 Dusk // Dawn; 2 Moth, Lamp's Bane; read 6 cards from it, and left out the commander (1 card) and the sideboard (3 cards)",
    ),
    ("Companion\n1 Owl\n\n20 Moth", "20 Moth; read 20 cards from it, and left out the companion (1 card)"),
    (
        "// My moths\n40 Moth\n\n\n15 Net\n\n",
        "40 Moth section=\"my moths\"; read 40 cards from it, and left out the sideboard (15 cards)",
    ),
    ("40 Moth\n\n16 Net", "40 Moth; 16 Net; read 56 cards from it"),
    ("4 Moth\n\n2 Net\n\n1 Owl", "4 Moth; 2 Net; 1 Owl; read 7 cards from it"),
    (
        "4x Moth\nx3 Net\n2 x Owl\nLamp x5\nWick x 6\n７　Ash\n- 8\tBat\nB.F.M. (Big Moth)\n1 +2 Net\n10th Moth",
        "4 Moth; 3 Net; 2 Owl; 5 Lamp; 6 Wick; 7 Ash; 8 Bat; 1 B.F.M. (Big Moth); 1 +2 Net; 1 10th Moth; read 38 cards from it",
    ),
    (
        "Lands (4)\n4 Bog #land #Wet-land\n1x Moth (abc) 5 [Flyers,Bugs] ^Have,#37d67a^\n1x Queen [Commander{top}]\n1x Bat [Ideas{noDeck}]\nSB: 2 Net",
        "4 Bog wet_land=true land=true section=\"lands\"; 1 Moth section=\"flyers\"; read 5 cards from it, and left out the commander (1 card) and the maybeboard (1 card) and the sideboard (2 cards)",
    ),
    (
        "Pokémon: 1\n4 Moth ex ABC 7 PH\n\nEnergy: 1\n9 Basic {G} Energy PR-AB 1\n2 Grass Energy\n\nTotal Cards: 15",
        "4 Moth ex section=\"pokémon\"; 9 Basic {G} Energy section=\"energy\"; 2 Grass Energy section=\"energy\"; read 15 cards from it",
    ),
    (
        "#created by me\n#main\n1234567\n1234567\n#extra\n7654321\n!side\n1234567",
        "1 1234567; 1 1234567; read 2 cards from it, and left out the extra deck (1 card) and the sideboard (1 card)",
    ),
    (
        "<Deck>\n<Cards Quantity=\"4\" Sideboard=\"false\" Name=\"Moth &amp; Lamp\"/>\n<Cards Quantity=\"1\" Sideboard=\"true\" Name=\"Net\"/></Deck>",
        "4 Moth & Lamp; read 4 cards from it, and left out the sideboard (1 card)",
    ),
    (
        "<cockatrice_deck><zone name=\"main\"><card number=\"4\" name=\"Moth\"/></zone><zone name=\"side\"><card number=\"2\" name=\"Net\"/></zone></cockatrice_deck>",
        "4 Moth; read 4 cards from it, and left out the sideboard (2 cards)",
    ),
    (
        "Moths;;;\n;;;\nQty;Card Name;Mana cost;Is rare?\n3.0;\"Dusk; Dawn\";-1;x\n0;#1 Fan;;\n3;Total;;\n3;;;",
        "line 7: this row has no name",
    ),
    (
        "sep=;\nCard Name;Qty;Mana cost;Is rare?;Kind\n\"Dusk; Dawn\";3.0;-1;x;1\n#1 Fan;0;;;b\nTotal;3",
        "3 Dusk; Dawn mana_cost=-1 is_rare=true kind=\"1\"; 0 #1 Fan mana_cost=0 is_rare=false kind=\"b\"; read 3 cards from it",
    ),
    (
        "| Name | Board |\n|:--|--|\n| Moth | main |\n| Net | side |",
        "1 Moth board=\"main\"; read 1 card from it, and left out the sideboard (1 card)",
    ),
    ("Name\nMoth, Lamp's Bane\nNet", "1 Moth, Lamp's Bane; 1 Net; read 2 cards from it"),
    ("Name,Count\nMoth, Lamp's Bane,4", "line 2: this row has more cells than the 2 of the header"),
    ("Name,Count\nMoth,1.20E+01", "12 Moth; read 12 cards from it"),
    ("Name,Count\nMo\u{1a}th,1", "line 2: this card's name has an invisible control character"),
    (
        "4 Moth #card draw #!Big bug\n2 - Net\n6 cards",
        "4 Moth big_bug=true card_draw=true; 2 Net; read 6 cards from it",
    ),
    (
        "4 Moth, 20 Net",
        "line 1: this line is not a card: it has several cards, and each needs a line of its own",
    ),
    (
        "Moth 4\nNet 2",
        "1 Moth 4; 1 Net 2; read 2 cards from it; line 1: this is read as one card called \"Moth 4\"",
    ),
    (
        "My Moths\n4 Moth\n2 Net",
        "1 My Moths; 4 Moth; 2 Net; read 7 cards from it; line 1: this is read as one card called \"My Moths\"",
    ),
    (
        "Name,Number of copies\nMoth,3\nSubtotal,3\nNet,1",
        "1 Moth number_of_copies=3; 1 Net number_of_copies=1; read 2 cards from it; line 1: each row is read as one copy, and `Number of copies` as a trait",
    ),
    (
        "Name,Pos\nMoth,3",
        "1 Moth pos=3; read 1 card from it; line 1: no rule can read the column `Pos`, as `pos` is part of the language",
    ),
    ("Name,Count\nMoth,", "line 2: \"Moth\" has no count"),
    ("Name,Count\nMoth,1.5", "line 2: the count of \"Moth\" is `1.5`, which is not a number of copies"),
    (
        "Kind,Count\nMoth,4",
        "line 2: this line is not a card: it has columns, and no row above names one of them `Name`",
    ),
    ("4 Moth\n-1 Net", "line 2: this line is not a card: its count is not a whole number followed by a name"),
    (
        "4 Moth\n2.5 Net",
        "line 2: this line is not a card: its count is not a whole number followed by a name",
    ),
    ("4 Moth\n4", "line 2: this line is not a card: its count is not a whole number followed by a name"),
    ("4 Moth\nhttps://example.org/1", "line 2: this line is not a card: it does not look like a card's name"),
    ("Moth: 4\nNet: 2", "line 1: this reads as a header, but no card follows it"),
    ("Sideboard\n2 Net", "line 1: this list has no cards to shuffle"),
    ("<Deck>\n<Cards Quantity=\"4\" Name=\"Moth\"/>", "line 2: this XML cannot be read: it ends too soon"),
];

#[test]
fn each_form_gives_its_cards_or_says_why_not() {
    let misread = Vec::from_iter(
        LISTS
            .iter()
            .map(|&(text, expected)| (read(text), expected))
            .filter(|(found, expected)| found != expected),
    );
    assert!(misread.is_empty(), "{misread:#?}");
}

#[test]
fn no_text_makes_the_reader_panic() {
    let accepted = fuzz(20_000, |rng| {
        let [text, donor] = [(); 2].map(|()| rng.choice(LISTS).unwrap().0.as_bytes());
        match DeckList::read("list", &String::from_utf8_lossy(&mutated(text, donor, rng)).into()) {
            Ok(list) => {
                assert!(list.cards.iter().all(|card| !card.name.trim().is_empty()));
                true
            }
            Err(error) => error.to_string().is_empty(),
        }
    });
    assert!(accepted > 2_000, "only {accepted} were read");
}
