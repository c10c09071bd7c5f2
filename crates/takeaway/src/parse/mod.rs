//! Reads sentences into claims.
//!
//! `atoms` gives every token a meaning: a label, an amount, a cue, a word of the title, or nothing known. The atoms are
//! cut into clauses here, and `frame` finds the one claim that accounts for all the atoms of a clause.

mod atoms;
mod comparison;
mod faithful;
mod frame;
mod labels;
mod numbers;
mod rank;
mod settle;
mod trend;
mod value;
mod widest;

use std::ops::Range;

use atoms::{Atom, Meaning};
use frame::{Context, Frame};
pub(crate) use labels::Lexicon;

use crate::Claim;
use crate::language::{Token, tokens};

/// A clause, what it claims, and its words that mean nothing here.
pub(crate) struct Clause {
    pub text: String,
    pub claim: Option<Claim>,
    pub unknown: Vec<String>,
}

/// A full stop ends a sentence unless it ends an abbreviation, which a label or a date has taken by now.
fn ends_sentence(atom: &Atom, all: &[Token]) -> bool {
    let next = all.get(atom.tokens.end);
    atom.tokens.len() == 1
        && [".", "!"].contains(&&*all[atom.tokens.start].text)
        && next.is_none_or(|next| !next.is_joined && !next.written.starts_with(char::is_lowercase))
}

/// Cuts a sentence at commas and conjunctions. A piece that claims nothing, such as "In 2019" or one name of a list,
/// joins the next that does or, failing that before a firm break, the one before.
fn clauses(sentence: &[Atom]) -> Vec<Range<usize>> {
    if sentence.iter().any(|atom| atom.is("respectively")) {
        return std::iter::once(0..sentence.len()).collect();
    }
    let is_firm = |atom: &Atom| atom.is("break") || atom.is("followed");
    let starts = (0..sentence.len())
        .filter(|&at| at == 0 || is_firm(&sentence[at]) || sentence[at].is("comma") || sentence[at].is("and"));
    let starts: Vec<usize> = starts.chain([sentence.len()]).collect();
    let (mut clauses, mut pending): (Vec<Range<usize>>, usize) = (Vec::new(), 0);
    let mut is_list = false;
    for piece in starts.windows(2).map(|pair| pair[0]..pair[1]) {
        let atoms = &sentence[piece.clone()];
        is_list = atoms[0].is("followed") || is_list && (!atoms[0].is("break") || atoms[0].is("with"));
        let claims = atoms.iter().any(Atom::is_predicate)
            || is_list && atoms.iter().any(|atom| matches!(atom.meaning, Meaning::Label(..)));
        // "More women and men than" and "as high as, or" are one claim in two pieces.
        let is_rest = clauses.last().is_some_and(|last| {
            last.end == pending
                && sentence[last.clone()].iter().any(|atom| atom.is("more") || atom.is("less"))
                && !sentence[last.clone()].iter().any(|atom| atom.is("than"))
        }) && atoms.iter().any(|atom| atom.is("than"))
            && !atoms.iter().any(|atom| atom.is("more") || atom.is("less"));
        let is_subject = atoms[0].is("and")
            && sentence.get(piece.end).is_some_and(|next| next.is("with"))
            && clauses.last().is_some_and(|last| sentence[last.start].is("with"));
        let is_last = sentence.get(piece.end).is_none_or(is_firm) && !is_subject;
        match clauses.last_mut() {
            Some(last) if is_rest || !claims && is_last && !is_firm(&sentence[pending]) => last.end = piece.end,
            Some(last)
                if !claims
                    && piece.end == sentence.len()
                    && sentence[pending..].iter().all(|atom| !matches!(atom.meaning, Meaning::Label(..))) =>
            {
                last.end = piece.end
            }
            _ if claims || piece.end == sentence.len() => clauses.push(pending..piece.end),
            _ => continue,
        }
        pending = piece.end;
    }
    clauses
}

impl Lexicon<'_> {
    pub fn sentences<'t>(&self, text: &'t str) -> Vec<&'t str> {
        let all = tokens(text);
        let end = |atom: &Atom| all.get(atom.tokens.end).map_or(text.len(), |next| next.start);
        self.atoms(&all)
            .split_inclusive(|atom| ends_sentence(atom, &all))
            .map(|own| text[all[own[0].tokens.start].start..end(&own[own.len() - 1])].trim())
            .collect()
    }

    pub fn parse(&self, text: &str) -> Vec<Clause> {
        let all = tokens(text);
        let (atoms, mut found) = (self.atoms(&all), Vec::new());
        for sentence in atoms.split(|atom| ends_sentence(atom, &all)).filter(|sentence| !sentence.is_empty()) {
            let (mut context, mut doubts) = (Context::default(), Vec::new());
            let is_sequence = sentence.iter().any(|atom| atom.is("then") || atom.is("followed"));
            for range in clauses(sentence) {
                let atoms = &sentence[range];
                let span = |tokens: Range<usize>| {
                    &text[all[tokens.start].start..all.get(tokens.end).map_or(text.len(), |next| next.start)]
                };
                let unknown = atoms.iter().filter(|atom| atom.is("doubt") || atom.meaning == Meaning::Unknown);
                let unknown: Vec<String> = unknown.map(|atom| span(atom.tokens.clone()).trim().to_owned()).collect();
                let frame = Frame { is_sequence, ..Frame::new(self.sheet, atoms, &context) };
                // What leans on a clause that was not understood is not understood either.
                let leans = !frame.stands_alone();
                let (claim, next) = frame.claim().unzip();
                doubts = if leans && unknown.is_empty() { doubts } else { unknown };
                context = next.unwrap_or(Context { is_lost: true, ..Context::default() });
                let text = span(atoms[0].tokens.start..atoms[atoms.len() - 1].tokens.end)
                    .trim_matches([' ', ',', ';', '(', ')'])
                    .to_owned();
                found.push(Clause { text, claim, unknown: doubts.clone() });
            }
        }
        found
    }
}
