//! Links between a question's words and cell values.

use std::ops::Range;
use std::sync::LazyLock;

use table::{Hit, Value};

use super::link::Link;
use super::{Reading, distance, overlap, within};
use crate::language::word::{Match, Word};
use crate::language::{listed, senses, token};
use crate::schema::Class;

/// Words of the question that may be a value of a column.
#[derive(Debug, Clone)]
pub(super) struct Mention {
    pub span: Range<usize>,
    pub column: usize,
    pub value: Value,
    /// The weakest match among its words.
    pub how: Match,
    /// Whether the words are all of the value, and not a part of it.
    pub is_whole: bool,
}

type Alias = Vec<&'static str>;

/// Lists of spellings of one value, each as its words, and how many of them a table may use.
static ALIASES: LazyLock<Vec<(Vec<Alias>, usize)>> = LazyLock::new(|| {
    let aliases = |line: &'static str| {
        let (written, said) = line.split_once(" < ").unwrap_or((line, ""));
        let all = written.split(" = ").chain(said.split_whitespace()).map(|alias| alias.split(' ').collect());
        (all.collect(), written.split(" = ").count())
    };
    senses("value").map(aliases).collect()
});

impl Reading<'_> {
    /// How a token matches a word of a value. Countries are all close in meaning, so closeness alone must be great;
    /// with a common root, as in "Japanese" and "Japan", less will do.
    fn value_match(&self, at: usize, written: &Word) -> Option<Match> {
        let (token, said) = (&self.tokens[at], &self.words[at]);
        if token.is_stop() || !token.is_word() || self.cue_at(at).is_some() && token.text != "times" {
            return (said.text == written.text).then_some(Match::Same);
        }
        let spelled = said.spelled_like(written).filter(|(_, likeness)| *likeness > 0.5).map(|(how, _)| how);
        // "Dramas" is Drama, but "graphical" only resembles Graphics.
        let is_inflected = ["s", "ed"]
            .iter()
            .any(|ending| said.text.ends_with(ending) || written.text.strip_suffix(ending) == Some(&said.text));
        let spelled = spelled
            .map(|how| if how == Match::Stem && !is_inflected && said.text.len() > 4 { Match::Meaning } else { how });
        let root = said.text.bytes().zip(written.text.bytes()).take_while(|(a, b)| a == b).count();
        let shares_root = root >= 3 && root + 2 >= written.text.len() && said.text.len() > root;
        let is_demonym = root >= 4
            && said
                .text
                .get(root..)
                .is_some_and(|ending| listed("demonym").any(|known| known == ending.trim_end_matches('s')));
        let closeness = said.cosine(written);
        match spelled {
            Some(how) if how > Match::Abbreviation => Some(how),
            _ if shares_root && (is_demonym || closeness > 0.55) => Some(Match::Sense),
            _ => spelled.or((closeness > 0.74 && !token.is_capitalized).then_some(Match::Meaning)),
        }
    }

    /// Where a run of words that starts at a token ends, and its weakest match. Punctuation is passed over.
    fn run(
        &self,
        start: usize,
        length: usize,
        matches: impl Fn(usize, usize) -> Option<Match>,
    ) -> Option<(Range<usize>, Match)> {
        let mut places = (start..self.tokens.len()).filter(|&at| self.tokens[at].is_word());
        (0..length).try_fold((start..start, Match::Same), |(span, how), index| {
            let at = places.next().filter(|&at| at <= span.end + 2 && (index > 0 || at == start))?;
            Some((start..at + 1, how.min(matches(index, at)?)))
        })
    }

    /// Adds the mentions of one value. `matches` tells how a token matches one of its words.
    fn mention(
        &self,
        column: usize,
        value: &Value,
        words: &[&str],
        matches: impl Fn(usize, usize) -> Option<Match>,
        mentions: &mut Vec<Mention>,
    ) {
        let mut add =
            |(span, how), is_whole| mentions.push(Mention { span, column, value: value.clone(), how, is_whole });
        for start in 0..self.tokens.len() {
            let longest = |from: usize| {
                (1..=words.len() - from)
                    .rev()
                    .find_map(|length| Some((self.run(start, length, |index, at| matches(from + index, at))?, length)))
            };
            if let Some((found, length)) = (0..words.len())
                .filter(|&from| matches(from, start).is_some())
                .filter_map(longest)
                .max_by_key(|(_, length)| *length)
            {
                let has_content = found.0.clone().any(|at| {
                    !self.tokens[at].is_stop()
                        && self.cue_at(at).is_none()
                        && self.word(at).len() > 2
                        && self.tokens[at].number.is_none()
                        && !self.is_subject(at)
                });
                if length == words.len() || has_content && found.1 >= Match::Typo {
                    add(found, length == words.len());
                }
            }
        }
        for (aliases, _) in
            ALIASES.iter().filter(|(aliases, written)| aliases[..*written].iter().any(|alias| alias == words))
        {
            for (alias, start) in aliases
                .iter()
                .filter(|alias| *alias != words && alias.concat().len() > 1)
                .flat_map(|alias| (0..self.tokens.len()).map(move |start| (alias, start)))
            {
                let is_pronoun = self.word(start) == "us"
                    && !self.tokens[start].is_capitalized
                    && !["the", "in", "non", "only"].contains(&self.word(start.wrapping_sub(1)));
                if let Some((span, _)) = self.run(start, alias.len(), |index, at| {
                    (self.word(at) == alias[index] && !is_pronoun).then_some(Match::Same)
                }) {
                    add((span, Match::Stem), true);
                }
            }
        }
    }

    pub(super) fn mentions(&self, hits: &[Hit]) -> Vec<Mention> {
        let (schema, mut mentions) = (self.schema, Vec::new());
        let matched = |word: &Word| {
            (0..self.tokens.len()).filter_map(|at| Some((at, self.value_match(at, word)?))).collect::<Vec<_>>()
        };
        let find =
            |matches: &[(usize, Match)], at: usize| matches.iter().find(|found| found.0 == at).map(|found| found.1);
        let matches: Vec<Vec<(usize, Match)>> = schema.value_words.iter().map(matched).collect();
        let alias_words: foldhash::HashSet<&str> =
            ALIASES.iter().flat_map(|(aliases, _)| aliases).map(|alias| alias[0]).collect();
        for cell in &schema.cells {
            let has_alias =
                cell.words.first().is_some_and(|&word| alias_words.contains(schema.value_words[word].text.as_str()));
            if has_alias || cell.words.iter().any(|&word| !matches[word].is_empty()) {
                let words: Vec<&str> = cell.words.iter().map(|&word| schema.value_words[word].text.as_str()).collect();
                self.mention(
                    cell.column,
                    &cell.value,
                    &words,
                    |index, at| find(&matches[cell.words[index]], at),
                    &mut mentions,
                );
            }
        }
        for hit in hits {
            let (Ok(column), value) = (schema.profile.position(&hit.column), Value::from(hit.value.as_str())) else {
                continue;
            };
            let words = token::words(&hit.value);
            if words.len() <= 16 && !mentions.iter().any(|mention| mention.column == column && mention.value == value) {
                let same = |index: usize, at: usize| (self.word(at) == words[index]).then_some(Match::Same);
                self.mention(
                    column,
                    &value,
                    &words.iter().map(String::as_str).collect::<Vec<_>>(),
                    same,
                    &mut mentions,
                );
            }
        }
        mentions.retain(|mention| self.is_plausible(mention));
        // Of two values with a word's root, the longer is meant: "Nigerian" is not of Niger.
        let root = |mention: &Mention| if mention.how == Match::Sense { mention.value.to_string().len() } else { 0 };
        let rank = |mention: &Mention| {
            (
                mention.is_whole && mention.how >= Match::Sense,
                mention.span.len(),
                mention.is_whole,
                mention.how,
                root(mention),
            )
        };
        mentions.sort_by_key(|mention| std::cmp::Reverse(rank(mention)));
        let mut kept: Vec<Mention> = Vec::new();
        for mention in mentions {
            if !kept.iter().any(|other| {
                overlap(&other.span, &mention.span) && (other.span != mention.span || rank(other) > rank(&mention))
            }) {
                kept.push(mention);
            }
        }
        // "C" is not "C++", where both are values and one is written out in full.
        let is_verbatim = |mention: &Mention| {
            let (rest, text) = (&self.text[self.tokens[mention.span.start].bytes.start..], mention.value.to_string());
            rest.get(..text.len())
                .filter(|start| start.eq_ignore_ascii_case(&text))
                .map(|start| (text.len(), start == text))
        };
        let all = kept.clone();
        kept.retain(|mention| {
            !all.iter().any(|other| {
                other.span == mention.span
                    && other.column == mention.column
                    && is_verbatim(other) > is_verbatim(mention)
            })
        });
        kept
    }

    /// Whether words that are only a part of a value, or only like one, are more likely there by chance.
    fn is_chance(&self, mention: &Mention) -> bool {
        let (span, column) = (&mention.span, &self.terms[mention.column]);
        let (lead, is_capitalized) = (self.before(span.start), self.tokens[span.start].is_capitalized);
        // "Cat" is not short for "category", though "Asst Prof" is for "assistant professor".
        if mention.how == Match::Abbreviation && span.len() == 1 {
            return true;
        } else if mention.is_whole || is_capitalized || span.len() > 1 || !self.words[span.start].is_known {
            return false;
        }
        // In "number of stores", the word is what the rows are, though it is also part of "Acme Stores".
        let is_noun = self.class_at(lead) == "count"
            || self.links.iter().any(|link| link.is_likely() && link.how >= Match::Sense && link.span == *span);
        // Some title among thousands holds any everyday word, unless that is what is asked: "star in the title".
        let is_located = self.word(span.end) == "in"
            && self.link_after(span.end + 1).is_some_and(|link| link.term == mention.column);
        let is_placed = ["in", "for", "from", "only"].contains(&self.word(lead)) && mention.how == Match::Same;
        let has_many = column.distinct > 60 || column.class == Class::Label;
        is_noun || has_many && !is_located && !is_placed
    }

    /// Whether a small word, such as "in" for Indiana, is marked as a value: by capitals, or by its column's name.
    fn is_marked(&self, mention: &Mention) -> bool {
        let (span, first) = (&mention.span, &self.tokens[mention.span.start]);
        let is_verbatim = mention.value.text() == Some(self.quote(span));
        let is_cue = self.cue_at(span.start).is_some();
        let names = || {
            self.links
                .iter()
                .filter(|link| link.term == mention.column && link.how >= Match::Stem && !overlap(&link.span, span))
        };
        let is_stated = |link: &Link| {
            let is_joined =
                (link.span.end..span.start).all(|at| ["is", "=", "was", "not", "!", ":"].contains(&self.word(at)));
            link.is_firm()
                && link.span.end <= span.start
                && is_joined
                && (link.span.end < span.start || !first.is_stop() && !is_cue || first.is_capitalized)
        };
        let is_code = is_verbatim
            && first.is_capitalized
            && (span.start > 0 || !first.is_stop())
            && names().any(|link| distance(&link.span, span) <= 3);
        let is_inside = span.start > 0 && self.word(span.start - 1) != ".";
        let is_proper = first.is_capitalized
            && is_inside
            && !is_cue
            && first.text != "i"
            && (span.len() > 1 || is_verbatim || mention.how == Match::Stem);
        is_code || is_proper || span.len() > 2 || names().any(is_stated)
    }

    /// Whether words could be meant as this value. In quotes they always are.
    fn is_plausible(&self, mention: &Mention) -> bool {
        let span = &mention.span;
        if [span.start.wrapping_sub(1), span.end].iter().all(|&at| ["\"", "'"].contains(&self.word(at))) {
            return true;
        }
        let is_small = |at: usize| {
            let token = &self.tokens[at];
            token.is_stop()
                || self.cue_at(at).is_some()
                || !token.is_word()
                || token.number.is_some()
                || token.text.len() == 1
        };
        let is_name = |link: &Link| match mention.is_whole {
            true => {
                link.is_firm() && within(span, &link.span) && (link.span.len() > span.len() || link.how >= mention.how)
            }
            false => link.is_likely() && link.how >= Match::Stem && overlap(span, &link.span),
        };
        (!span.clone().all(is_small) || self.is_marked(mention))
            && !self.links.iter().any(is_name)
            && !self.is_chance(mention)
    }
}
