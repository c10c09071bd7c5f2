//! A language model may restate a sentence that the parser cannot read. The evaluator still decides it.

use llm::{Chat, Ending, Message, Reply, Request, Role};

use crate::parse::Lexicon;
use crate::sheet::MEASURES;
use crate::{Check, Claim, Part, Result, Sheet, Verdict, check};

const MOST_LABELS: usize = 60;

/// A model's words for a sentence. It is told the sheet's names and, with `has_labels`, its labels, but never a value.
pub fn restate(sheet: &Sheet, sentence: &str, chat: &dyn Chat, has_labels: bool) -> Result<String> {
    let (said, mut lines) = (table::fold(sentence), Vec::new());
    for (at, dimension) in sheet.dimensions.iter().enumerate().filter(|(_, dimension)| !dimension.is_anonymous) {
        let mut labels =
            Vec::from_iter(dimension.labels.iter().map(String::as_str).filter(|_| has_labels || at == MEASURES));
        labels.sort_by_cached_key(|label| !said.contains(&table::fold(label)));
        labels.truncate(MOST_LABELS);
        let listed = if labels.is_empty() { String::new() } else { format!(": {}", labels.join("; ")) };
        lines.push(if at == MEASURES {
            format!("Measures{listed}")
        } else {
            format!("Dimension {}{listed}", dimension.name)
        });
    }
    let messages = vec![
        Message::new(Role::System, include_str!("../data/restate.txt")),
        Message::new(Role::User, format!("{}\nSentence: {sentence}", lines.join("\n"))),
    ];
    let reply = chat.chat(&Request { messages, max_tokens: 256, ..Request::default() })?;
    Ok(if reply.ending == Ending::Complete { Reply::conclusion(&reply.text).into() } else { String::new() })
}

/// The verdict on a sentence as a model restated it. It stays unclear if the model lost or changed any number, label
/// or direction that the parser could make out itself.
pub fn check_restated(sheet: &Sheet, sentence: &str, restated: &str) -> Result<Check> {
    let lines = restated
        .lines()
        .map(|line| line.trim().trim_start_matches(['-', '*', ' ']).trim_matches('"'))
        .filter(|line| !line.is_empty());
    let restated = lines.map(|line| line.trim_end_matches('.').to_owned() + ".").collect::<Vec<_>>().join(" ");
    let lexicon = Lexicon::new(sheet);
    let found = check(sheet, &restated)
        .ok()
        .filter(|found| found.is_understood() && found.parts.iter().all(|part| part.claim != Some(Claim::Describes)));
    let Some(mut found) = found.filter(|_| lexicon.is_faithful(sentence, &restated)) else {
        return check(sheet, sentence);
    };
    found.evidence = format!("The model read it as “{restated}” {}", found.evidence);
    Ok(found)
}

/// Like [`check`], but each sentence that was not wholly understood is restated by a model.
pub fn check_with(sheet: &Sheet, text: &str, chat: &dyn Chat, has_labels: bool) -> Result<Check> {
    let mut parts = Vec::new();
    // This refuses a text that is too long before anything is sent.
    check(sheet, text)?;
    for sentence in Lexicon::new(sheet).sentences(text) {
        let own = check(sheet, sentence)?;
        if own.verdict != Verdict::Unclear || own.is_understood() {
            parts.extend(own.parts);
            continue;
        }
        let found = check_restated(sheet, sentence, &restate(sheet, sentence, chat, has_labels)?)?;
        parts.push(Part {
            text: sentence.into(),
            verdict: found.verdict,
            claim: found.gist().filter(|_| found.is_understood()),
            gist: found.gist(),
            evidence: found.evidence,
        });
    }
    Ok(Check::of(parts))
}
