//! Replies that choose a drawing by its number.

use std::sync::LazyLock;

use regex::Regex;

pub(crate) fn write(place: usize, confidence: Option<f64>) -> String {
    format!("CHOICE: {}", place + 1) + &confidence.map(|share| format!(" | CONFIDENCE: {share:.2}")).unwrap_or_default()
}

/// A person's reply, which also has where they were shown that drawing.
pub(crate) fn write_seen(place: usize, shown: usize, is_hard: bool) -> String {
    format!("{} | SHOWN: {} | HARD: {}", write(place, None), shown + 1, if is_hard { "yes" } else { "no" })
}

/// The place of the chosen drawing among so many, and the confidence.
pub(crate) fn parse(text: &str, count: usize) -> Option<(usize, Option<f64>)> {
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [
            r"(?i)choice\W{1,9}(?:drawing )?(\d+)\b|^\W*(?:drawing )?(\d+)\W*(?:\||$)",
            r"(?i)confidence[^\w.]{1,9}(\d*\.?\d+)( ?%| to)?",
        ]
        .map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
    });
    let found = PATTERNS[0].captures_iter(text).last()?;
    let place =
        found.get(1).or(found.get(2))?.as_str().parse::<usize>().ok()?.checked_sub(1).filter(|&place| place < count)?;
    let confidence =
        PATTERNS[1].captures_iter(text).last().and_then(|found| match found.get(2).map(|unit| unit.as_str().trim()) {
            Some("%") => Some(found[1].parse::<f64>().ok()? / 100.0),
            Some(_) => None,
            None => found[1].parse().ok(),
        });
    Some((place, confidence.filter(|share| *share <= 1.0)))
}

/// The value of one of the labelled parts that a person's reply has.
fn noted<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    text.split(" | ").find_map(|part| part.strip_prefix(label)?.strip_prefix(": "))
}

pub(crate) fn is_hard(text: &str) -> Option<bool> {
    noted(text, "HARD").map(|word| word == "yes")
}

pub(crate) fn shown(text: &str) -> Option<usize> {
    noted(text, "SHOWN")?.parse::<usize>().ok()?.checked_sub(1)
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn a_reply_is_read_as_models_write_it() {
        let cases = [
            ("CHOICE: 3 | CONFIDENCE: 0.7", Some((2, Some(0.7)))),
            ("**Choice:** Drawing 8\nConfidence: 85%", Some((7, Some(0.85)))),
            ("CHOICE: 1 | CONFIDENCE: .5", Some((0, Some(0.5)))),
            ("CHOICE: 2 | CONFIDENCE: 4", Some((1, None))),
            (" Drawing 2.", Some((1, None))),
            ("CHOICE: 9", None),
            ("CHOICE: 0.5", None),
            ("CHOICE: <number> | CONFIDENCE: <0 to 1>", None),
            ("Drawing 1 has fewer crossings than drawing 2, but", None),
        ];
        cases.iter().for_each(|(text, expected)| assert_eq!(parse(text, 8), *expected, "{text}"));
    }
}
