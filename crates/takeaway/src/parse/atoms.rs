//! Gives every token of a sentence its meaning.

use std::ops::Range;

use super::labels::Lexicon;
use super::numbers;
use crate::language::{Token, cue, listed, stems};
use crate::sheet::MEASURES;
use crate::{Amount, Unit};

/// The cues that make a piece of a sentence claim something.
const PREDICATES: &str = "top bottom peak trough more less beats trails same similar up down surge plunge flat waver majority correlation unrelated difference above below";

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Meaning {
    /// Labels of a dimension: one, or all that a time holds.
    Label(usize, Vec<u32>),
    Amount(Amount),
    /// A place in a ranking, from 0.
    Ordinal(usize),
    Cue(&'static str),
    /// The name of a dimension.
    Dimension(usize),
    /// Words of a title or a header, and how many.
    Topic(usize),
    Unknown,
}

#[derive(Debug, Clone)]
pub(super) struct Atom {
    pub meaning: Meaning,
    pub tokens: Range<usize>,
}

impl Atom {
    pub fn is(&self, class: &str) -> bool {
        matches!(self.meaning, Meaning::Cue(own) if own == class || class == "break" && ["with", "then"].contains(&own))
    }

    pub fn is_predicate(&self) -> bool {
        matches!(self.meaning, Meaning::Amount(_)) || PREDICATES.split(' ').any(|class| self.is(class))
    }

    pub fn amount(&mut self) -> Option<&mut Amount> {
        if let Meaning::Amount(amount) = &mut self.meaning { Some(amount) } else { None }
    }
}

fn ordinal(rest: &[Token]) -> Option<(usize, usize)> {
    let figures = rest[0].text.parse::<usize>().ok().filter(|&place| {
        place > 0 && rest.get(1).is_some_and(|next| next.is_joined && ["st", "nd", "rd", "th"].contains(&&*next.text))
    });
    let (place, length) = figures
        .map(|place| (place - 1, 2))
        .or_else(|| Some((listed("ordinal").position(|word| word == rest[0].text)?, 1)))?;
    let length = length + usize::from(rest.get(length).is_some_and(|next| next.text == "-"));
    let is_superlative = |token: &Token| token.text.ends_with("est");
    (matches!(cue(&rest[length..]), Some(("top" | "bottom", _))) || rest.get(length).is_some_and(is_superlative))
        .then_some((place, length))
}

impl Lexicon<'_> {
    /// "Heaviest" is the highest mass or weight, if the sheet has one.
    fn sense(&self, token: &Token) -> Option<Vec<Meaning>> {
        let senses = listed("sense").filter_map(|sense| sense.split_once(" = "));
        let mut fitting = senses.filter_map(|(forms, measures)| {
            Some((forms.split(' ').position(|form| form == token.text)?, self.measure_of(&stems(measures))?))
        });
        let (form, measure) = fitting.next()?;
        Some(
            measure
                .map(|label| Meaning::Label(MEASURES, vec![label]))
                .into_iter()
                .chain([Meaning::Cue(["more", "top", "less", "bottom"][form])])
                .collect(),
        )
    }

    /// The meanings of the tokens from `at`, and how many they take.
    fn meanings(&self, all: &[Token], at: usize, previous: Option<&Atom>) -> (Vec<Meaning>, usize) {
        let (token, rest) = (&all[at], &all[at..]);
        let one = |meaning: Meaning, length: usize| (vec![meaning], length);
        let (quoted, words) = self.quotation(all, at);
        let is_signed = !token.is_joined
            && previous.is_none_or(|atom| !matches!(atom.meaning, Meaning::Amount(_) | Meaning::Label(..)))
            || previous.is_some_and(|atom| atom.is("comma"));
        // The digits of "CO2" or "10:30" are no amount.
        let is_suffix = token.is_joined
            && token.number.is_some()
            && all[at - 1].text.ends_with(|c: char| c.is_alphabetic() || c == ':');
        let amount = numbers::amount(rest, is_signed).filter(|_| !is_suffix);
        // "2000 tonnes" and "2000%" are not years.
        let is_measured = amount.is_some_and(|(amount, _)| amount.unit != Unit::Plain || amount.is_scaled);
        let (whole, time) = (self.whole(all, at), self.time(all, at).filter(|_| !is_measured));
        let found = [time.clone(), whole]
            .into_iter()
            .flatten()
            .filter(|(_, labels, _)| !labels.is_empty())
            .max_by_key(|(_, _, length)| *length);
        let phrase = cue(rest);
        if let Some((dimension, labels, length)) = found.filter(|(_, _, length)| {
            phrase.is_none_or(|(_, own)| own <= *length)
                && (words < 3 || quoted <= *length + 1 || token.number.is_some() || at == 0)
        }) {
            // A name inside a run of the title's words is still a name, so such a run stops before it.
            return one(Meaning::Label(dimension, labels), length);
        }
        let stop = (at + 1..at + quoted)
            .find(|&place| self.whole(all, place).is_some() && words < 4 || self.time(all, place).is_some())
            .unwrap_or(at + quoted);
        let is_plain = |token: &Token| {
            !token.is_word()
                || matches!(
                    cue(std::slice::from_ref(token)),
                    Some(("neutral" | "in" | "is" | "and" | "from" | "to" | "by" | "between", _))
                )
        };
        let content = all[at..stop.max(at)].iter().filter(|token| !is_plain(token)).count();
        let last = (at..stop).rfind(|&place| !is_plain(&all[place]));
        if let Some(last) = last.filter(|_| {
            content > 1 && !is_plain(token) && !(matches!(phrase, Some(("top" | "bottom", _))) && content < 4)
        }) {
            let named = all[at..=last].iter().rev().find_map(|token| self.dimension_named(token));
            return (
                std::iter::once(Meaning::Topic(content)).chain(named.map(Meaning::Dimension)).collect(),
                last + 1 - at,
            );
        }
        let is_known = self.known.contains(&token.stem);
        // After a verb, a number that is none of the sheet's years is a value.
        let is_stated = previous.is_some_and(|atom| atom.is("is") || atom.is("with")) && !is_known;
        let time = time.filter(|(_, _, length)| *length > 1 || !is_stated || amount.is_none());
        // "Ranks second" and "in second place" count from the top.
        let is_placed = at > 0 && ["rank", "come", "came"].contains(&&*all[at - 1].stem)
            || rest.get(1).is_some_and(|next| ["place", "position"].contains(&&*next.text));
        if let Some(place) =
            listed("ordinal").position(|word| word == token.text).filter(|_| is_placed && ordinal(rest).is_none())
        {
            return (vec![Meaning::Ordinal(place), Meaning::Cue("top")], 1);
        }
        // In a table of penguins, "344 penguins" is a number of rows.
        let is_counted = all[at.saturating_sub(2)..at].iter().any(|token| token.number.is_some())
            && self.noun.last() == Some(&token.stem)
            && time.is_none();
        if let Some(rows) = self.measure_of(&[]).flatten().filter(|_| {
            is_counted && previous.is_some_and(|atom| matches!(atom.meaning, Meaning::Amount(_) | Meaning::Label(..)))
        }) {
            return one(Meaning::Label(MEASURES, vec![rows]), 1);
        }
        match (time, ordinal(rest), amount, phrase) {
            (Some((.., length)), ..) => one(if is_known { Meaning::Topic(1) } else { Meaning::Unknown }, length),
            (_, Some((place, length)), ..) => one(Meaning::Ordinal(place), length),
            (.., Some((_, 1)), _)
                if token.text.len() == 4
                    && (1500.0..2200.0).contains(&token.number.unwrap_or(0.0))
                    && previous.is_some_and(|atom| atom.is("in") || is_known || all[at - 1].stem == "year") =>
            {
                one(if is_known { Meaning::Topic(1) } else { Meaning::Unknown }, 1)
            }
            (.., Some((amount, length)), _) => one(Meaning::Amount(amount), length),
            (.., Some((class, length))) => {
                let counts = ["number", "count", "common", "frequent", "popular"]
                    .iter()
                    .any(|word| all[at..at + length].iter().any(|token| token.text == *word));
                let rows = self
                    .measure_of(&[])
                    .flatten()
                    .filter(|_| counts)
                    .map(|label| Meaning::Label(MEASURES, vec![label]));
                let own = match self.dimension_named(token) {
                    Some(dimension)
                        if ["neutral", "doubt"].contains(&class)
                            && length == 1
                            && token.text.len() > 2
                            && token.text != "the" =>
                    {
                        Meaning::Dimension(dimension)
                    }
                    // "Growth" or "records" in the measure's own name is no claim.
                    _ if is_known
                        && (class == "doubt" && token.text.len() > 3 && length == 1
                            || token.text == "growth"
                            || class == "is" && token.text.ends_with("ds")) =>
                    {
                        Meaning::Topic(1)
                    }
                    _ => Meaning::Cue(class),
                };
                (rows.into_iter().chain([own]).collect(), length)
            }
            _ => match (self.part(all, at), self.sense(token), self.dimension_named(token)) {
                (Some((dimension, labels, length)), ..) => one(Meaning::Label(dimension, labels), length),
                (_, Some(meanings), _) => (meanings, 1),
                (.., Some(dimension)) => one(Meaning::Dimension(dimension), 1),
                _ if is_known || token.text == "%" => one(Meaning::Topic(1), 1),
                _ => one(Meaning::Unknown, 1),
            },
        }
    }

    pub(super) fn atoms(&self, all: &[Token]) -> Vec<Atom> {
        let (mut atoms, mut at) = (Vec::<Atom>::new(), 0);
        while at < all.len() {
            let (meanings, length) = self.meanings(all, at, atoms.last());
            let is_hyphen = all[at].text == "-"
                && all[at].is_joined
                && all.get(at + 1).is_some_and(|next| next.is_joined && next.number.is_none());
            atoms.extend(meanings.into_iter().map(|meaning| Atom {
                meaning: if is_hyphen && length == 1 { Meaning::Cue("neutral") } else { meaning },
                tokens: at..at + length,
            }));
            at += length;
        }
        self.settle(atoms, all)
    }
}
