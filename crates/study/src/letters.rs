//! Replies that choose an option by its letter.

use std::sync::LazyLock;

use regex::Regex;

use crate::design::Cells;

pub(crate) const MOST_OPTIONS: usize = 26;

pub(crate) fn letter(option: usize) -> char {
    char::from(b'A' + option as u8)
}

pub(crate) fn write(option: usize, confidence: Option<u8>) -> String {
    format!("ANSWER: {}", letter(option))
        + &confidence.map(|level| format!(" | CONFIDENCE: {level}")).unwrap_or_default()
}

/// An imported row's confidence.
pub(crate) fn confidence(cell: Cells) -> Result<Option<u8>, &'static str> {
    let level = |text: String| {
        text.parse().ok().filter(|level| (1..=5).contains(level)).ok_or("its confidence is not from 1 to 5")
    };
    cell("confidence").map(level).transpose()
}

/// The place of the chosen option among so many, and the confidence. The form as a prompt gives it, "A or B", is no answer.
pub(crate) fn parse(text: &str, count: usize) -> Option<(usize, Option<usize>)> {
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let answer = r"(?:(?i:answer(?: is)?)\W{1,9}(?i:option )?(?:([A-Z])\b|([a-z])\W*(?:\||$))|^\W*([A-Z])(?:\W*$|[).]|\W*\|))(\W*(?:or|/|to)\W*[A-Z]\b)?";
        [answer, r"(?i)confidence\W{1,9}([1-5])(?:\.0)?(\s*(?:to|-|–)\s*5|[\d%]|\.\d)?"]
            .map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
    });
    let letters = PATTERNS[0]
        .captures_iter(text)
        .filter(|found| found.get(4).is_none())
        .filter_map(|found| (1..=3).find_map(|group| found.get(group)));
    let place = letters
        .map(|letter| usize::from(letter.as_str().as_bytes()[0].to_ascii_uppercase() - b'A'))
        .filter(|&place| place < count)
        .last()?;
    let confidence = PATTERNS[1].captures_iter(text).last().filter(|found| found.get(2).is_none());
    Some((place, confidence.and_then(|found| found[1].parse().ok())))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_reply_is_read_as_models_write_it() {
        let cases = [
            ("ANSWER: A | CONFIDENCE: 4", Some((0, Some(4)))),
            ("**Answer:** <B>\n**Confidence:** 5/5", Some((1, Some(5)))),
            ("answer: b | confidence: 90%", Some((1, None))),
            (" B) The graph has no edge like that.", Some((1, None))),
            ("I first thought ANSWER: A.\nANSWER: B | CONFIDENCE: 2.", Some((1, Some(2)))),
            ("{\"answer\": \"A\", \"confidence\": 3}", Some((0, Some(3)))),
            ("ANSWER: <A or B> | CONFIDENCE: <1 to 5>", None),
            ("A bridge is an edge. The answer is a hard one.", None),
            ("Answer: Both", None),
            ("Answer: C", None),
        ];
        cases.iter().for_each(|(text, expected)| assert_eq!(super::parse(text, 2), *expected, "{text}"));
    }
}
