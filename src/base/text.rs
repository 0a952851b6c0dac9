//! Reading text as editors save it and as people type it.

use std::io::Read;

use encoding_rs::{Encoding, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE};

use super::{Error, limits};

/// Reads a whole text file, with `\n` line ends. `name` is for messages.
pub fn read(name: &str, reader: impl Read) -> Result<String, Error> {
    let unreadable = |cause: String| Error::Input(format!("cannot read {name}: {cause}"));
    let mut bytes = Vec::new();
    let mut capped = reader.take(limits::FILE_BYTES as u64 + 1);
    let read = capped.read_to_end(&mut bytes);
    read.map_err(|error| unreadable(error.to_string()))?;
    if bytes.len() > limits::FILE_BYTES {
        return Err(unreadable("it is larger than the limit of 1 MiB".into()));
    }
    let text = decode(&bytes).map_err(unreadable)?;
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn decode(bytes: &[u8]) -> Result<String, String> {
    let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or((unmarked(bytes), 0));
    let bytes = &bytes[mark_length..];
    if let Some(text) = encoding.decode_without_bom_handling_and_without_replacement(bytes) {
        return Ok(text.into_owned());
    }
    let (lossy, _) = encoding.decode_without_bom_handling(bytes);
    let before = lossy.split(char::REPLACEMENT_CHARACTER).next();
    let line = before.map_or(1, |text| text.split('\n').count());
    Err(format!("line {line} is not UTF-8, UTF-16 or Shift_JIS text; save the file as UTF-8"))
}

/// The encoding of a file that has no byte order mark.
fn unmarked(bytes: &[u8]) -> &'static Encoding {
    // Only UTF-16 has zero bytes: the upper half of each ASCII character.
    let zeros = |skip: usize| bytes.iter().skip(skip).step_by(2).filter(|&&b| b == 0).count();
    match (zeros(0), zeros(1)) {
        (even, odd) if 8 * (even + odd) > bytes.len() => {
            if odd > even {
                UTF_16LE
            } else {
                UTF_16BE
            }
        }
        _ if str::from_utf8(bytes).is_err() && looks_japanese(bytes) => SHIFT_JIS,
        _ => UTF_8,
    }
}

/// Latin-1 often passes for Shift_JIS, but as lone kanji or half-width kana amid ASCII letters.
fn looks_japanese(bytes: &[u8]) -> bool {
    let Some(text) = SHIFT_JIS.decode_without_bom_handling_and_without_replacement(bytes) else {
        return false;
    };
    let letters: Vec<char> = text.chars().collect();
    let is_kanji = |c: &char| ('\u{4e00}'..='\u{9fff}').contains(c);
    let is_half_width = |c: &char| ('\u{ff61}'..='\u{ff9f}').contains(c);
    let inside_word = |pair: &[char]| {
        let suspect = pair.iter().any(|c| is_kanji(c) || is_half_width(c));
        suspect && pair.iter().any(char::is_ascii_alphabetic)
    };
    let plainly_japanese = |pair: &[char]| pair.iter().all(|c| !c.is_ascii());
    letters.windows(2).any(plainly_japanese) || !letters.windows(2).any(inside_word)
}

/// Turns the full-width forms and minus sign that input methods produce into ASCII.
pub fn narrow(text: &str) -> String {
    let ascii = |c: char| match c {
        '！'..='～' => char::from((u32::from(c) - u32::from('！')) as u8 + b'!'),
        '−' => '-',
        other => other,
    };
    text.chars().map(ascii).collect()
}

/// A whole number typed as `1000000`, `1_000_000`, `1e6` or `2.5e6`.
pub fn whole_number(typed: &str) -> Option<i128> {
    let typed = narrow(typed.trim()).replace('_', "");
    let Some((mantissa, exponent)) = typed.split_once(['e', 'E']) else {
        return typed.parse().ok();
    };
    let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let decimals = decimals.trim_end_matches('0');
    let zeros = exponent.parse::<u32>().ok()?.checked_sub(decimals.len() as u32)?;
    let digits: i128 = format!("{whole}{decimals}").parse().ok()?;
    digits.checked_mul(10_i128.checked_pow(zeros)?)
}

/// The known word that `typed` is most likely a slip for.
pub fn closest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let allowed = typed.chars().count().min(12) / 3;
    let alike_in_length = |word: &&str| word.len().abs_diff(typed.len()) <= 4 * allowed;
    let distance = |word: &str| strsim::osa_distance(&typed, &word.to_lowercase());
    let candidates = known.into_iter().filter(|word| word.len() < 100).filter(alike_in_length);
    let (distance, word) = candidates.map(|word| (distance(word), word)).min()?;
    (distance <= allowed).then_some(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_encodings_read_alike() {
        let text = "title \"開式\"\r\ndeck 1..6\r\n";
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        let marked = format!("\u{feff}{text}");
        let files: [Vec<u8>; 7] = [
            text.into(),
            marked.as_str().into(),
            utf16(text, u16::to_le_bytes),
            utf16(text, u16::to_be_bytes),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            SHIFT_JIS.encode(text).0.into(),
        ];
        for file in files {
            assert_eq!(read("x", &file[..]).unwrap(), "title \"開式\"\ndeck 1..6\n");
        }
    }

    #[test]
    fn whole_numbers_are_read_exactly() {
        for typed in ["2500000", "2_500_000", "25e5", "2.5e6", "2.50E6", "２５ｅ５"] {
            assert_eq!(whole_number(typed), Some(2_500_000), "{typed}");
        }
        assert_eq!(whole_number("1.000000000000000001e18"), Some(1_000_000_000_000_000_001));
        for typed in ["", "e6", "1.5", "1.25e1", "1e-1", "1e99", "1,000", "ten"] {
            assert_eq!(whole_number(typed), None, "{typed}");
        }
    }

    #[test]
    fn latin_1_is_refused_rather_than_garbled() {
        for file in [&b"deck 1\ntitle \"d\xe9s\""[..], b"deck 1\ntitle \"caf\xe9\""] {
            let message = read("x", file).unwrap_err().to_string();
            assert!(message.contains("line 2 is not UTF-8"), "{message}");
        }
    }
}
