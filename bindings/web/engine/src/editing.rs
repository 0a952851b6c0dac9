//! What the editor asks between two keystrokes.

use deckmath::{Outline, Scenario, Source, text};
use serde_json::{Value, json};

use crate::Result;
use crate::problem::Problem;
use crate::work::Work;

/// Its words and its examples.
pub fn language() -> Value {
    let example =
        |source: Source| json!({"name": source.name(), "text": source.text(), "is_game": source.is_game()});
    let function = |(name, usage): (&str, String)| json!({"name": name, "usage": usage});
    json!({
        "examples": Value::from_iter(Source::built_ins().map(example)),
        "statements": Outline::statements(),
        "keywords": Outline::keywords(),
        "functions": Value::from_iter(Outline::functions().map(function)),
    })
}

/// The text of a file, and its encoding if that is a guess.
pub fn decode(name: &str, bytes: &[u8]) -> Result<Value> {
    let (text, form) = text::read(name, bytes, None)?;
    Ok(json!({"text": text, "guessed_encoding": form.is_guess.then(|| form.encoding.to_string())}))
}

pub fn check(work: &Work) -> Result<Value> {
    let (source, placed) = (work.source()?, |diagnostic: &_| Problem::placed(diagnostic, &work.text));
    let outline = Outline::of(&source);
    let (problems, notes, has_choices) = match Scenario::new(source, &[]) {
        Ok(scenario) => (
            scenario.warnings().iter().map(placed).collect(),
            scenario.notes().into(),
            scenario.has_choices(),
        ),
        Err(error) => (vec![placed(&error.into())], Vec::new(), false),
    };
    Ok(json!({"outline": outline, "problems": problems, "notes": notes, "has_choices": has_choices}))
}

/// The new text, unless the param is gone.
pub fn set_param(work: &Work, name: &str, values: Vec<i64>) -> Result<Option<String>> {
    Ok(Outline::of(&work.source()?).with_param(&work.text, name, values))
}
