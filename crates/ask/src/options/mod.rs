//! For each step, the answers that are valid for this table, each with the features by which it is ranked.

mod aggregate;
mod columns;
pub(crate) mod encoding;
mod filter;
mod mark;
mod sort;

use crate::features::{bucket, hash};
use crate::reading::Reading;
use crate::step::{Decision, How, Slot};
use crate::{Draft, Step};

pub(crate) struct Candidate {
    pub decision: Decision,
    pub features: Vec<u64>,
}

pub(crate) fn options(reading: &Reading, draft: &Draft, step: Step) -> Vec<Candidate> {
    let options = match step {
        Step::Columns => columns::options,
        Step::Filter => filter::options,
        Step::Aggregate => aggregate::options,
        Step::Mark => mark::options,
        Step::Encoding => encoding::options,
        Step::Sort => sort::options,
    };
    options(reading, draft)
}

impl Reading<'_> {
    /// What kind of field a slot is, apart from which column.
    fn kind(&self, slot: Slot) -> u64 {
        let class = slot.term.map(|term| self.terms[term].class);
        match slot.how {
            How::Plain | How::Period(_) => {
                hash!("plain", class, matches!(slot.how, How::Period(unit) if unit.is_cyclic()))
            }
            How::Bin(_) => hash!("bin"),
            How::Aggregate(_) | How::Share(_) => hash!("aggregate", slot.term.is_some()),
        }
    }

    /// What kinds of fields these are, in any order.
    fn signature(&self, slots: impl IntoIterator<Item = Slot>) -> u64 {
        slots.into_iter().fold(0, |sum, slot| sum.wrapping_add(self.kind(slot)))
    }

    /// About how many groups a slot makes.
    fn groups(&self, slot: Slot) -> usize {
        match (slot.how, slot.term) {
            (How::Plain, Some(term)) => self.terms[term].distinct,
            (How::Period(unit), _) if !unit.is_cyclic() => 30,
            (How::Bin(_) | How::Period(_), _) => 10,
            _ => 1,
        }
    }

    fn size(&self, slot: Slot) -> usize {
        bucket(self.groups(slot), &[2, 3, 5, 9, 16, 40, 120])
    }

    fn table_size(&self) -> usize {
        bucket(self.schema.profile.rows, &[25, 120])
    }

    /// The pair of each cue in the question with something about an answer.
    fn crossed(&self, with: u64) -> impl Iterator<Item = u64> {
        self.cues.iter().map(move |cue| hash!("with cue", cue.class, with))
    }

    /// The words around where a term is named, each paired with something about the term.
    fn surroundings(&self, term: Option<usize>, with: u64) -> Vec<u64> {
        let Some(link) = term.and_then(|term| self.best_link(term)) else {
            return vec![hash!("unnamed", term.is_some(), with)];
        };
        // "The average of each car's weight": what counts is the word before the whole phrase.
        let mut lead = self.before(link.span.start);
        while lead < self.tokens.len() && (self.is_subject(lead) || self.word(lead) == "different") {
            lead = self.before(lead);
        }
        let phrase = self.cue_at(lead).map_or(lead, |cue| cue.span.start);
        let (earlier, next) = (self.before(phrase), link.span.end);
        let say = |at: usize| self.cue_at(at).map_or(self.symbol_at(at), |cue| hash!(cue.class));
        vec![
            hash!("after", self.symbol_at(lead), with),
            hash!("after class", say(lead), with),
            hash!("after two", say(earlier), say(lead), with),
            hash!("two after", say(earlier), with),
            hash!("before", say(next), with),
            hash!("before two", say(next), say(next + 1), with),
        ]
    }
}
