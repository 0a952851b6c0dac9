//! MTGO's `.dek` and Cockatrice's `.cod`.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::zones::{SIDEBOARD, Zone};
use super::{DeckList, ListedCard, copies, error_on_line};
use crate::base::Result;

pub fn read(text: &str) -> Result<DeckList> {
    let (mut reader, mut list, mut zone) = (Reader::from_str(text), DeckList::default(), None);
    let (mut line, mut read, mut depth) = (1, 0, 0_usize);
    loop {
        let event = reader.read_event();
        let end = (reader.buffer_position() as usize).clamp(read, text.len());
        line += text.as_bytes()[std::mem::replace(&mut read, end)..end]
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count();
        let fault = |cause: String| error_on_line(text, line, format!("this XML cannot be read: {cause}"));
        match event.map_err(|error| fault(error.to_string()))? {
            Event::Eof if depth == 0 => return Ok(list),
            Event::Eof => return Err(fault("it ends too soon".into())),
            Event::End(_) => depth = depth.saturating_sub(1),
            ref event @ (Event::Start(ref tag) | Event::Empty(ref tag)) => {
                depth += usize::from(matches!(event, Event::Start(_)));
                let said = |names: &[&str]| attribute(tag, names).map_err(fault);
                match tag.local_name().as_ref().to_lowercase().as_str() {
                    "zone" => zone = said(&["name"])?.as_deref().and_then(Zone::named).and_then(Zone::aside),
                    "card" | "cards" => {
                        let name = said(&["name"])?.filter(|name| !name.trim().is_empty());
                        let count = said(&["quantity", "number"])?.as_deref().and_then(copies);
                        let (name, copies) = name
                            .zip(count)
                            .ok_or_else(|| fault("a card needs a `Name` and a whole `Quantity`".into()))?;
                        let is_aside =
                            said(&["sideboard"])?.is_some_and(|said| said.eq_ignore_ascii_case("true"));
                        list.add(
                            zone.or(is_aside.then_some(SIDEBOARD)),
                            ListedCard { name: name.trim().into(), copies, traits: Vec::new(), line },
                        );
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }
}

/// The value of the first that has one of these `names`.
fn attribute(tag: &BytesStart<'_>, names: &[&str]) -> Result<Option<String>, String> {
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(|error| error.to_string())?;
        if names.iter().any(|name| attribute.key.as_ref().eq_ignore_ascii_case(name)) {
            return Ok(Some(
                quick_xml::escape::unescape(&attribute.value).map_err(|error| error.to_string())?.into(),
            ));
        }
    }
    Ok(None)
}
