//! Whether a restatement keeps all that can be made out of its sentence.

use indexmap::IndexSet;

use super::Lexicon;
use super::atoms::{Atom, Meaning};
use crate::language::tokens;

/// Cues that say the same way: more, less, and neither.
const WAYS: [&str; 3] = [
    "top peak more beats above up surge majority positive",
    "bottom trough less trails below down plunge negative",
    "same similar flat",
];

impl Lexicon<'_> {
    pub fn is_faithful(&self, sentence: &str, restated: &str) -> bool {
        let words = [sentence, restated].map(tokens);
        let [own, other] = [0, 1].map(|at| self.atoms(&words[at]));
        let [numbers, restated_numbers] = [0, 1].map(|at| {
            std::collections::BTreeSet::from_iter(words[at].iter().filter_map(|token| Some(token.number?.to_bits())))
        });
        let labels = |atoms: &[Atom]| {
            IndexSet::<_>::from_iter(atoms.iter().filter_map(|atom| {
                if let Meaning::Label(dimension, labels) = &atom.meaning {
                    Some((*dimension, labels.clone()))
                } else {
                    None
                }
            }))
        };
        let amounts =
            |atoms: &[Atom]| {
                Vec::from_iter(atoms.iter().filter_map(|atom| {
                    if let Meaning::Amount(amount) = atom.meaning { Some(amount.value) } else { None }
                }))
            };
        let has =
            |atoms: &[Atom], classes: &str| atoms.iter().any(|atom| classes.split(' ').any(|class| atom.is(class)));
        let ways = |atoms: &[Atom]| WAYS.map(|classes| has(atoms, classes));
        let (named, renamed) = (labels(&own), labels(&other));
        // Within a dimension the labels keep their order, or "A beats B" could come back as "B beats A".
        let is_kept = |dimension: usize| {
            named
                .iter()
                .filter(|label| label.0 == dimension)
                .eq(renamed.iter().filter(|label| label.0 == dimension && named.contains(*label)))
        };
        let unknown = own.iter().filter(|atom| atom.meaning == Meaning::Unknown || atom.is("doubt")).count();
        numbers.is_subset(&restated_numbers)
            && amounts(&other).iter().all(|amount| amounts(&own).contains(amount))
            && amounts(&own).iter().all(|amount| amounts(&other).contains(amount))
            && (0..self.sheet.dimensions.len()).all(is_kept)
            && renamed.len() - named.len() <= unknown
            && (ways(&own) == [false; 3] || ways(&own) == ways(&other))
            && has(&own, "not never no") == has(&other, "not never no")
            && (!has(&own, "every") || has(&other, "every top bottom"))
    }
}
