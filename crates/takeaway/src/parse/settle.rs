//! Settles the atoms whose meaning depends on their neighbours.

use super::atoms::{Atom, Meaning};
use super::labels::Lexicon;
use crate::language::{Token, cue, listed, stems, tokens};
use crate::sheet::MEASURES;
use crate::{Amount, Relation, Unit};

/// The nearest of some atoms that is not a neutral word.
fn nearest<'a>(mut atoms: impl Iterator<Item = &'a Atom>) -> Option<&'a Atom> {
    atoms.find(|atom| !atom.is("neutral"))
}

/// Folds hedges into their amounts.
fn hedged(atoms: Vec<Atom>) -> Vec<Atom> {
    let hedges = [
        ("about", Relation::About),
        ("nearly", Relation::Nearly),
        ("just_over", Relation::JustOver),
        ("over", Relation::Over),
        ("beats", Relation::Over),
        ("under", Relation::Under),
        ("at_least", Relation::AtLeast),
        ("at_most", Relation::AtMost),
        ("only", Relation::Exactly),
    ];
    let mut joined: Vec<Atom> = Vec::new();
    for mut atom in atoms {
        let is_last = |joined: &[Atom], back: usize, class: &str| {
            joined.len().checked_sub(back).is_some_and(|at| joined[at].is(class))
        };
        while let Some(amount) = atom.amount() {
            let than = [("more", Relation::Over), ("less", Relation::Under)]
                .into_iter()
                .find(|(class, _)| is_last(&joined, 1, "than") && is_last(&joined, 2, class));
            let found = than.map(|(_, relation)| (relation, 2)).or(hedges
                .into_iter()
                .find(|(class, _)| is_last(&joined, 1, class))
                .map(|(_, relation)| (relation, 1)));
            let Some((relation, length)) =
                found.filter(|_| matches!(amount.relation, Relation::Exactly | Relation::About))
            else {
                break;
            };
            amount.relation = if relation == Relation::Exactly { amount.relation } else { relation };
            atom.tokens.start = joined[joined.len() - length].tokens.start;
            joined.truncate(joined.len() - length);
        }
        // The "and" of "between A and B" joins no clauses.
        let opening = joined
            .iter()
            .rposition(|earlier| ["between", "and", "to", "break", "comma"].iter().any(|class| earlier.is(class)));
        if atom.is("and") && opening.is_some_and(|at| joined[at].is("between")) {
            atom.meaning = Meaning::Cue("to");
        }
        joined.push(atom);
    }
    joined
}

/// "From 1 to 2 million" is from one million.
fn share_units(atoms: &mut [Atom]) {
    for at in 2..atoms.len() {
        if let (true, Some(high)) = (atoms[at - 1].is("to"), atoms[at].amount().copied())
            && let Some(low) = atoms[at - 2].amount().filter(|low| low.unit == Unit::Plain && !low.is_scaled)
        {
            let scale = if high.is_scaled && low.value < 1000.0 {
                1e3f64.powf((high.value.abs().log10() / 3.0).floor())
            } else {
                1.0
            };
            *low = Amount {
                value: low.value * scale,
                steps: low.steps.map(|step| step * scale),
                is_scaled: scale > 1.0,
                unit: high.unit,
                ..*low
            };
        }
    }
}

/// "As age increases" and "with increasing age" only name what a trend runs along.
fn name_courses(atoms: &mut [Atom], all: &[Token]) {
    for at in 0..atoms.len() {
        let is_course =
            |atom: &Atom| matches!(atom.meaning, Meaning::Dimension(_)) || all[atom.tokens.start].text == "time";
        let length = atoms[at + 1..]
            .iter()
            .take_while(|atom| {
                is_course(atom) || matches!(atom.meaning, Meaning::Topic(_) | Meaning::Cue("up" | "neutral" | "in"))
            })
            .count();
        let phrase = &atoms[at + 1..at + 1 + length];
        let rise = phrase.iter().position(|atom| atom.is("up"));
        let is_led = match all[atoms[at].tokens.start].text.as_str() {
            "as" => rise.is_some_and(|rise| phrase[..rise].iter().any(is_course)),
            "with" => {
                phrase[rise.unwrap_or(0)..].iter().take(4).any(is_course)
                    && rise.is_none_or(|rise| rise < 2)
                    && atoms[..at].iter().rev().take(2).any(|atom| atom.is("up") || atom.is("down"))
            }
            _ => false,
        };
        if is_led {
            [Some(at), rise.map(|rise| at + 1 + rise)]
                .into_iter()
                .flatten()
                .for_each(|at| atoms[at].meaning = Meaning::Cue("neutral"));
        }
    }
}

impl Lexicon<'_> {
    /// What a bare number is where it is no value: a label, as in "stores 1 and 3", or a count that sets the scene, as in
    /// "all three stores" and "the 10-year period". One that fits neither is unknown, and never taken for a value.
    fn bare_number(&self, atoms: &[Atom], at: usize, all: &[Token]) -> Option<Meaning> {
        let Meaning::Amount(amount @ Amount { unit: Unit::Plain, is_scaled: false, .. }) = atoms[at].meaning else {
            return None;
        };
        let label = |dimension: usize| {
            let found = self.sheet.dimensions[dimension]
                .labels
                .iter()
                .position(|label| label.replace(',', "").parse() == Ok(amount.value));
            found
                .filter(|_| amount.relation == Relation::Exactly)
                .map(|label| Meaning::Label(dimension, vec![label as u32]))
        };
        let is_numbered = |dimension: usize| {
            !self.sheet.dimensions[dimension].is_time()
                && self.sheet.dimensions[dimension].labels.iter().any(|label| label.parse::<f64>().is_ok())
        };
        let (before, after) =
            (nearest(atoms[..at].iter().rev()), atoms[at + 1..].iter().find(|atom| all[atom.tokens.start].text != "-"));
        let is_period = after.is_some_and(|after| {
            listed("period").any(|word| word == all[after.tokens.start].stem)
                && !self.units.contains(&all[after.tokens.start].stem)
        });
        let is_scene = at > 0
            && (["all", "the", "this", "these", "those"].contains(&&*all[atoms[at - 1].tokens.start].text)
                || atoms[at - 1].is("in"));
        let is_part = matches!(all[atoms[at].tokens.end..].first().map(|next| &*next.text), Some("of" | "out"))
            && atoms[at + 1..]
                .iter()
                .take(3)
                .find(|atom| !atom.is("neutral") && !atom.is("in"))
                .is_some_and(|whole| matches!(whole.meaning, Meaning::Amount(_)));
        match (before.map(|atom| &atom.meaning), after.map(|atom| &atom.meaning)) {
            _ if is_part => Some(Meaning::Unknown),
            (Some(&Meaning::Dimension(dimension)), _)
                if is_numbered(dimension) && atoms[at - 1].tokens.end == atoms[at].tokens.start =>
            {
                label(dimension).or(Some(Meaning::Unknown))
            }
            (Some(Meaning::Cue(joint @ ("and" | "to" | "comma"))), _)
                if at > 1
                    && matches!(atoms[at - 2].meaning, Meaning::Label(dimension, _) if is_numbered(dimension)) =>
            {
                let Meaning::Label(dimension, _) = atoms[at - 2].meaning else { return None };
                label(dimension).or((*joint == "and").then_some(Meaning::Unknown))
            }
            (_, Some(&Meaning::Dimension(dimension))) if is_numbered(dimension) && !is_scene => {
                label(dimension).or(Some(Meaning::Unknown))
            }
            (_, Some(&Meaning::Dimension(dimension))) if is_scene && !is_period => {
                let is_all = self.sheet.dimensions[dimension].labels.len() as f64 == amount.value;
                // "In two stores" counts them, though a store be named 2.
                let is_count = after.is_some_and(|after| all[after.tokens.end - 1].text.ends_with('s'));
                if is_all {
                    Some(Meaning::Cue("neutral"))
                } else {
                    label(dimension).filter(|_| !is_count).or(Some(Meaning::Unknown))
                }
            }
            _ if is_period => {
                let years = self.sheet.dimensions.iter().filter_map(|own| {
                    Some(f64::from(
                        own.times[*own.order.last().filter(|_| own.is_time())? as usize].0[0]?
                            - own.times[own.order[0] as usize].0[0]?,
                    ))
                });
                let is_years = after.is_some_and(|after| all[after.tokens.start].stem == "year");
                let is_span = is_years && years.into_iter().any(|span| [span, span + 1.0].contains(&amount.value));
                Some(if is_span { Meaning::Cue("neutral") } else { Meaning::Unknown })
            }
            _ => None,
        }
    }

    /// Whether things are counted that the sheet does not count, as in "the most users" of a chart of revenue.
    fn is_foreign_count(&self, atoms: &[Atom], at: usize, all: &[Token]) -> bool {
        let token = &all[atoms[at].tokens.start];
        let is_plural = token.text.ends_with('s') || token.text == "people";
        let is_quantity = |atom: &Atom| {
            matches!(
                atom.meaning,
                Meaning::Amount(_)
                    | Meaning::Cue("top" | "bottom" | "more" | "less" | "total" | "mean" | "up" | "down")
            ) || all[atom.tokens.start].text == "number"
        };
        let is_counted =
            atoms[..at].iter().rev().find(|atom| !atom.is("neutral") || is_quantity(atom)).is_some_and(is_quantity);
        let is_share = self.sheet.measures.iter().all(|measure| measure.is_percent);
        let is_nameless = self.sheet.dimensions[MEASURES]
            .labels
            .iter()
            .all(|name| tokens(name).iter().all(|word| !word.is_word() || cue(std::slice::from_ref(word)).is_some()));
        is_plural
            && is_counted
            && !is_share
            && !is_nameless
            && !self.known.contains(&token.stem)
            && listed("kind").any(|kind| stems(kind)[0] == token.stem)
    }

    /// Whether words name a period that is finer than the sheet's times, or a kind of chart that it is not.
    fn is_foreign_form(&self, words: &[Token]) -> bool {
        let has_part = |part: usize| {
            self.sheet
                .dimensions
                .iter()
                .any(|dimension| dimension.times.first().is_some_and(|time| time.0[part].is_some()))
        };
        !self.known.contains(&words[0].stem)
            && match &*words[0].stem {
                "day" | "week" => !has_part(3),
                "month" => !has_part(2),
                "bar" | "pie" | "line" | "area" => {
                    self.sheet.table.is_none() && matches!(cue(&words[1..]), Some(("chart", _)))
                }
                _ => false,
            }
    }

    /// The sense of a cue that has several.
    fn cue_at(&self, atoms: &[Atom], at: usize, all: &[Token]) -> Option<Meaning> {
        let Meaning::Cue(class) = atoms[at].meaning else { return None };
        let next = nearest(
            atoms[at + 1..].iter().filter(|atom| !matches!(atom.meaning, Meaning::Dimension(_) | Meaning::Topic(_))),
        );
        let is_before_label = next.is_some_and(|next| matches!(next.meaning, Meaning::Label(..)) || next.is("mean"));
        let follows_verb = atoms[..at]
            .iter()
            .rev()
            .find(|atom| !["much", "slightly", "every", "not", "never"].iter().any(|class| atom.is(class)))
            .is_some_and(|atom| atom.is("is"));
        let is_inside = |atom: &&Atom| !["break", "comma", "and"].iter().any(|class| atom.is(class));
        let clause =
            || atoms[..at].iter().rev().take_while(is_inside).chain(atoms[at + 1..].iter().take_while(is_inside));
        let has_than = atoms[at + 1..].iter().take_while(is_inside).any(|atom| atom.is("than"));
        let is_alone = atoms
            .iter()
            .filter(|atom| matches!(atom.meaning, Meaning::Label(1.., _)) || atom.is_predicate() || atom.is("than"))
            .count()
            == 2;
        let time = self.sheet.dimensions.iter().position(|dimension| dimension.is_time());
        Some(Meaning::Cue(match class {
            "over" if is_before_label && follows_verb => "above",
            "under" if is_before_label && follows_verb => "below",
            "over" if !follows_verb => "neutral",
            "about" if !matches!(next.map(|next| &next.meaning), Some(&Meaning::Label(dimension, _)) if !self.sheet.dimensions[dimension].order.is_empty()) => {
                "neutral"
            }
            // People write "the highest compared with B", and "the higher share" of the highest.
            "top" | "bottom" if has_than && !clause().any(|atom| atom.is("others") || atom.is("every")) => {
                if class == "top" { "more" } else { "less" }
            }
            "more" | "less" if at > 0 && all[atoms[at - 1].tokens.start].text == "the" && is_alone => {
                if class == "more" { "top" } else { "bottom" }
            }
            "only" => "doubt",
            "steadily"
                if clause().any(|atom| ["than", "beats", "trails"].iter().any(|class| atom.is(class)))
                    && !clause().any(|atom| atom.is("up") || atom.is("down")) =>
            {
                "every"
            }
            "neutral"
                if at > 0
                    && all[atoms[at].tokens.start].text == "'s"
                    && matches!(atoms[at - 1].meaning, Meaning::Label(..)) =>
            {
                "owns"
            }
            "neutral"
                if self.is_foreign_count(atoms, at, all) || self.is_foreign_form(&all[atoms[at].tokens.start..]) =>
            {
                return Some(Meaning::Unknown);
            }
            "no" if matches!(atoms.get(at + 1)?.meaning, Meaning::Dimension(_)) => "never",
            // "Not in any store" is "never".
            "every" if all[atoms[at].tokens.start].text == "any" && clause().any(|atom| atom.is("never")) => "neutral",
            "not"
                if clause().any(|atom| all[atom.tokens.start].text == "any")
                    && !clause().any(|atom| atom.is("others")) =>
            {
                "never"
            }
            "opens" | "closes"
                if clause()
                    .any(|atom| matches!(atom.meaning, Meaning::Label(dimension, _) if Some(dimension) == time)) =>
            {
                "neutral"
            }
            "opens" | "closes" => {
                let Some(time) = time else { return Some(Meaning::Unknown) };
                let order = &self.sheet.dimensions[time].order;
                return Some(Meaning::Label(time, vec![order[if class == "opens" { 0 } else { order.len() - 1 }]]));
            }
            _ => return None,
        }))
    }

    /// In a likeness or a gap, "both companies" and "the two companies" name the two.
    fn name_both(&self, atoms: &mut Vec<Atom>, all: &[Token]) {
        let pair = |at: usize| match atoms[at].meaning {
            Meaning::Dimension(dimension)
                if self.sheet.dimensions[dimension].labels.len() == 2
                    && ["both", "two"].contains(&&*all[atoms[at - 1].tokens.start].text) =>
            {
                Some((at, dimension))
            }
            _ => None,
        };
        let is_named = |dimension: usize| {
            (0..self.sheet.dimensions.len()).any(|other| {
                atoms.iter().filter(|atom| matches!(atom.meaning, Meaning::Label(own, _) if own == other)).count()
                    > usize::from(other != dimension)
            })
        };
        if let Some((at, dimension)) = (1..atoms.len()).find_map(pair).filter(|&(_, dimension)| {
            !is_named(dimension)
                && atoms.iter().any(|atom| ["same", "similar", "difference"].iter().any(|class| atom.is(class)))
        }) {
            let tokens = atoms[at - 1].tokens.start..atoms[at].tokens.end;
            atoms.splice(
                at - 1..=at,
                [Meaning::Label(dimension, vec![0]), Meaning::Cue("to"), Meaning::Label(dimension, vec![1])]
                    .map(|meaning| Atom { meaning, tokens: tokens.clone() }),
            );
        }
    }

    pub(super) fn settle(&self, atoms: Vec<Atom>, all: &[Token]) -> Vec<Atom> {
        let mut atoms = hedged(atoms);
        name_courses(&mut atoms, all);
        share_units(&mut atoms);
        self.name_both(&mut atoms, all);
        for at in 0..atoms.len() {
            if let Some(meaning) = self.bare_number(&atoms, at, all).or_else(|| self.cue_at(&atoms, at, all)) {
                atoms[at].meaning = meaning;
            }
        }
        atoms
    }
}
