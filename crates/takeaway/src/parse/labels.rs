//! Finds the labels of a sheet, and the words of its title, in a sentence.

use foldhash::{HashMap, HashSet};

use crate::Sheet;
use crate::language::{Token, cue, listed, stems, tokens};
use crate::sheet::{MEASURES, ROWS};
use crate::when::When;

struct Entry {
    dimension: usize,
    label: u32,
    stems: Vec<String>,
    /// How many of those come before any brackets.
    main: usize,
}

/// The words of a sheet.
pub(crate) struct Lexicon<'a> {
    pub(super) sheet: &'a Sheet,
    entries: Vec<Entry>,
    /// The entries that hold each stem.
    holding: HashMap<String, Vec<usize>>,
    /// The stems of each title, and of the names of the dimensions and of a lone measure.
    topics: Vec<Vec<String>>,
    pub(super) known: HashSet<String>,
    /// The stems of the measures' names, among which are their units.
    pub(super) units: HashSet<String>,
    /// The stems of what a table's rows are.
    pub(super) noun: Vec<String>,
    /// The stems of each dimension's name.
    names: Vec<Vec<String>>,
}

/// A dimension, some of its labels, and the number of tokens that name them.
pub(super) type Match = (usize, Vec<u32>, usize);

fn is_content(token: &Token) -> bool {
    token.is_word() && cue(std::slice::from_ref(token)).is_none()
}

impl<'a> Lexicon<'a> {
    pub fn new(sheet: &'a Sheet) -> Self {
        let names: Vec<Vec<String>> = sheet.dimensions.iter().map(|dimension| stems(&dimension.name)).collect();
        let mut topics: Vec<Vec<String>> = sheet.topic.iter().map(|title| stems(title)).chain(names.clone()).collect();
        let (mut entries, mut holding) = (Vec::new(), HashMap::<String, Vec<usize>>::default());
        for (dimension, own) in sheet.dimensions.iter().enumerate().filter(|(_, own)| !own.is_anonymous) {
            for (text, label) in own.labels.iter().zip(0..) {
                let all = tokens(text);
                let main = all.iter().skip(1).position(|token| token.text == "(").map_or(all.len(), |at| at + 1);
                let entry = Entry {
                    dimension,
                    label,
                    stems: stems(text),
                    main: all[..main].iter().filter(|token| token.is_word()).count(),
                };
                if dimension == MEASURES {
                    topics.push(entry.stems[if own.labels.len() == 1 { 0 } else { entry.main }..].to_vec());
                }
                if (dimension != MEASURES || own.labels.len() > 1) && entry.main > 0 {
                    entry
                        .stems
                        .iter()
                        .collect::<HashSet<_>>()
                        .into_iter()
                        .for_each(|stem| holding.entry(stem.clone()).or_default().push(entries.len()));
                    entries.push(entry);
                }
            }
        }
        // A word that every measure has, such as "sales" in "sales 2019" and "sales 2020", says what they all are.
        let measures = || entries.iter().filter(|entry| entry.dimension == MEASURES);
        topics.extend(measures().next().map(|first| {
            first.stems.iter().filter(|stem| measures().all(|entry| entry.stems.contains(stem))).cloned().collect()
        }));
        let mut known: HashSet<String> = topics.iter().flatten().cloned().collect();
        let symbols =
            sheet.dimensions[MEASURES].labels.iter().flat_map(|name| tokens(name)).filter(|token| !token.is_word());
        known.extend(symbols.map(|token| token.stem));
        let implied = listed("implies")
            .filter_map(|entry| entry.split_once(" = "))
            .filter(|(word, _)| stems(word).iter().any(|stem| known.contains(stem)));
        known.extend(Vec::from_iter(implied.flat_map(|(_, others)| stems(others))));
        let units = sheet.dimensions[MEASURES].labels.iter().flat_map(|name| stems(name)).collect();
        let noun = sheet.table.as_ref().map(|(table, _)| stems(&table.profile().name)).unwrap_or_default();
        Self { sheet, known, units, noun, entries, holding, topics, names }
    }

    /// The dimension whose name has a word.
    pub(super) fn dimension_named(&self, token: &Token) -> Option<usize> {
        self.names.iter().position(|name| {
            name.contains(&token.stem) && (name.len() == 1 || is_content(token) || name.last() == Some(&token.stem))
        })
    }

    /// The number of tokens at `at` that repeat a run of a title's words, and the number of those words.
    pub(super) fn quotation(&self, all: &[Token], at: usize) -> (usize, usize) {
        let words: Vec<usize> = (at..all.len()).filter(|&place| all[place].is_word()).take(60).collect();
        let run =
            |topic: &[String]| topic.iter().zip(&words).take_while(|(stem, place)| **stem == all[**place].stem).count();
        let longest =
            self.topics.iter().flat_map(|topic| (0..topic.len()).map(|start| run(&topic[start..]))).max().unwrap_or(0);
        if longest == 0 || !all[at].is_word() { (0, 0) } else { (words[longest - 1] + 1 - at, longest) }
    }

    /// Whether a label of one number or one common word is meant as a label here.
    fn is_marked(&self, entry: &Entry, all: &[Token], at: usize, end: usize) -> bool {
        let (token, label) = (&all[at], self.sheet.label(entry.dimension, entry.label));
        let neighbours = [at.checked_sub(1).map(|before| &all[before]), all.get(end)];
        let is_named =
            all[..at].iter().rfind(|before| before.is_word() || !label.contains(&*before.text)).is_some_and(|before| {
                self.names[entry.dimension].contains(&before.stem) && is_content(before)
                    || [self.names[entry.dimension].first(), self.names[entry.dimension].last()]
                        .contains(&Some(&before.stem))
            });
        let is_quoted = neighbours.iter().all(|token| token.is_some_and(|token| ["\"", "'"].contains(&&*token.text)));
        let next = cue(&all[end..]).map(|(class, _)| class);
        match () {
            // Where the measure is "b" and a label is "B", the case tells them apart.
            () if entry.main == 1
                && entry.dimension != MEASURES
                && token.written != label
                && self.topics.iter().any(|name| name[..] == entry.stems[..])
                && !is_quoted =>
            {
                false
            }
            () if is_named || is_quoted => true,
            () if token.text.starts_with("other")
                && neighbours[1].is_some_and(|after| ["category", "slice", "segment"].contains(&&*after.text)) =>
            {
                true
            }
            () if all[at..end].iter().all(|token| token.number.is_some() || !token.is_word()) => {
                entry.main > 1 || self.sheet.dimensions[entry.dimension].is_time() && token.text.len() == 4
            }
            () if all[at..end].iter().any(is_content)
                || entry.main > 1 && cue(&all[at..]).is_none_or(|(_, length)| length < end - at) =>
            {
                true
            }
            // "A" begins "A beats B" as a label, and "A total of" as an article.
            () if token.text == "a" && at == 0 => {
                label.starts_with('A')
                    && (neighbours[1].is_some_and(|after| {
                        ["had", "did", "made", "sold"].contains(&&*after.text)
                            || after.text.ends_with('s') && !after.text.ends_with("ss") && after.text != "series"
                    }) || next.is_some_and(|class| {
                        ![
                            "neutral", "total", "more", "less", "much", "slightly", "steadily", "share", "majority",
                            "up", "down", "chart",
                        ]
                        .contains(&class)
                    }))
            }
            () => {
                token.is_capitalized()
                    && (label.starts_with(&*token.written) || token.written.strip_suffix('s') == Some(label))
                    && (at > 0
                        || neighbours[1].is_some_and(|after| ["is", "was", "has", "had"].contains(&&*after.text))
                        || !matches!(cue(&all[at..]), Some((class, _)) if class != "neutral"))
            }
        }
    }

    /// The label that is written out at `at`, with or without its brackets.
    pub(super) fn whole(&self, all: &[Token], at: usize) -> Option<Match> {
        let words: Vec<usize> = (at..all.len()).filter(|&place| all[place].is_word()).take(60).collect();
        let fit = |entry: &Entry| {
            let same = entry.stems.iter().zip(&words).take_while(|(stem, place)| **stem == all[**place].stem).count();
            let count = if same == entry.stems.len() { same } else { Some(entry.main).filter(|&main| main <= same)? };
            let end = words[count - 1] + 1;
            // A label has no full stop or comma of the sentence's inside it.
            let is_cut = all[at..end].iter().any(|token| {
                [",", ";", "."].contains(&&*token.text)
                    && !self.sheet.label(entry.dimension, entry.label).contains(&*token.text)
            });
            // Nor is it the start of a longer word, as "B" is of "B2".
            let is_cut = is_cut || all.get(end).is_some_and(|next| next.is_joined && next.number.is_some());
            (!is_cut && self.is_marked(entry, all, at, end)).then_some((end, count == entry.stems.len()))
        };
        let candidates = self
            .holding
            .get(&all[at].stem)?
            .iter()
            .map(|&entry| &self.entries[entry])
            .filter(|entry| entry.stems[0] == all[at].stem);
        let mut found: Vec<_> =
            candidates.filter_map(|entry| fit(entry).map(|(end, is_full)| (entry, end, is_full))).collect();
        let best = found.iter().map(|(_, end, is_full)| (*end, *is_full)).max()?;
        found.retain(|(_, end, is_full)| (*end, *is_full) == best);
        // Of several that read alike, it is the one written so, or the one whose dimension is named before it.
        let is_exact = |entry: &Entry| {
            tokens(self.sheet.label(entry.dimension, entry.label))
                .iter()
                .zip(&all[at..])
                .all(|(own, token)| own.text == token.text)
        };
        let is_named = |entry: &Entry| at > 0 && self.names[entry.dimension].contains(&all[at - 1].stem);
        for test in [&is_named as &dyn Fn(&Entry) -> bool, &is_exact] {
            if found.iter().any(|(entry, ..)| test(entry)) {
                found.retain(|(entry, ..)| test(entry));
            }
        }
        let [(entry, end, _)] = found[..] else { return None };
        let label = self.sheet.label(entry.dimension, entry.label).trim_end();
        let trailing = all[end..]
            .iter()
            .take_while(|token| {
                token.is_joined && !token.is_word() && label.ends_with(&*token.written) && token.text != "."
                    || token.text == "*"
            })
            .count();
        Some((entry.dimension, vec![entry.label], end + trailing - at))
    }

    /// The labels of a time that is named at `at`; none of them if the sheet does not have that time.
    pub(super) fn time(&self, all: &[Token], at: usize) -> Option<Match> {
        let (when, length) = When::parse(&all[at..])?;
        let (dimension, own) = self.sheet.dimensions.iter().enumerate().find(|(_, own)| own.is_time())?;
        // Months of one year have that year in the title or in the name of their measure.
        let has_years = own.times[0].0[0].is_some();
        let is_titled = when.0[0].is_some_and(|year| self.known.contains(&year.to_string()));
        let when = When([when.0[0].filter(|_| has_years || !is_titled), when.0[1], when.0[2], when.0[3]]);
        Some((
            dimension,
            (0..).zip(&own.times).filter(|(_, time)| when.holds(**time)).map(|(label, _)| label).collect(),
            length,
        ))
        .filter(|_| when != When::default())
    }

    /// The one label that some of its words stand for: its first, or more than half. Any word will do for a measure.
    pub(super) fn part(&self, all: &[Token], at: usize) -> Option<Match> {
        if !is_content(&all[at]) || all[at].number.is_some() {
            return None;
        }
        let reach = |entry: &Entry| {
            let is_inside = |token: &&Token| {
                entry.stems.contains(&token.stem) || ["-", "/", "&", "and", "of"].contains(&&*token.text)
            };
            all[at..]
                .iter()
                .take_while(is_inside)
                .enumerate()
                .filter(|(_, token)| is_content(token) && entry.stems.contains(&token.stem))
                .last()
                .map_or(0, |(last, _)| last + 1)
        };
        let candidates: Vec<(&Entry, usize)> = self
            .holding
            .get(&all[at].stem)?
            .iter()
            .map(|&entry| (&self.entries[entry], reach(&self.entries[entry])))
            .collect();
        let longest = candidates.iter().map(|(_, length)| *length).max()?;
        let mut best = candidates.iter().filter(|(_, length)| *length == longest);
        let (&(entry, length), None) = (best.next()?, best.next()) else { return None };
        let said = &all[at..at + length];
        let has = |stem: &String| said.iter().any(|token| token.stem == *stem);
        let is_enough = entry.dimension == MEASURES
            || has(&entry.stems[0])
            || entry.stems[..entry.main].iter().filter(|stem| has(stem)).count() * 2 > entry.main;
        let is_own = said.iter().any(|token| is_content(token) && !self.known.contains(&token.stem));
        (is_enough && is_own).then(|| (entry.dimension, vec![entry.label], length))
    }

    /// The measure that has one of some words in its name, or with none the number of rows. The inner value is none
    /// where it is the only measure.
    pub(super) fn measure_of(&self, words: &[String]) -> Option<Option<u32>> {
        let labels = &self.sheet.dimensions[MEASURES].labels;
        let fits = |label: &String| {
            if words.is_empty() { label == ROWS } else { stems(label).iter().any(|stem| words.contains(stem)) }
        };
        match Vec::from_iter((0..).zip(labels).filter(|(_, label)| fits(label)))[..] {
            [(label, _)] => Some((labels.len() > 1).then_some(label)),
            [] => words.iter().any(|word| self.known.contains(word)).then_some(None),
            _ => None,
        }
    }
}
