//! Links between a question's words and columns.

use std::ops::Range;

use table::TimeUnit;

use super::{Reading, overlap, within};
use crate::language::senses;
use crate::language::word::Match;
use crate::schema::Class;

/// The most columns that a question is linked to, which matters where 2,000 are named alike.
const MOST_LINKS: usize = 40;

#[derive(Debug, Clone)]
pub(crate) struct Link {
    pub term: usize,
    pub span: Range<usize>,
    /// How much of the column's name the words cover, and how well, from 0 to 1.
    pub quality: f32,
    /// How many of the question's words it explains, and how well.
    pub strength: f32,
    /// The best match among its words.
    pub how: Match,
    /// Whether the same words name another column better.
    pub is_beaten: bool,
    /// Whether the same words name another column just as well.
    pub is_tied: bool,
}

impl Link {
    /// One that has not yet met its rivals.
    pub(super) fn new(term: usize, span: Range<usize>, how: Match, quality: f32, strength: f32) -> Self {
        Self { term, span, quality, strength, how, is_beaten: false, is_tied: false }
    }

    /// Whether the words all but certainly name the column.
    pub(crate) fn is_firm(&self) -> bool {
        !self.is_beaten && self.how >= Match::Abbreviation && self.quality >= 0.62
    }

    /// Whether the words probably name the column.
    pub(crate) fn is_likely(&self) -> bool {
        !self.is_beaten && self.how > Match::Implied && self.strength >= 0.44 && self.quality >= 0.2
    }

    pub(crate) fn score(&self) -> f32 {
        self.strength + self.quality
    }
}

/// For one word of a column's name, the tokens that match it.
type Matches = Vec<(Range<usize>, Match, f32)>;

impl Reading<'_> {
    fn matches(&self, written: &crate::language::word::Word) -> Matches {
        let mut matches = Matches::new();
        for (at, (token, said)) in self.tokens.iter().zip(&self.words).enumerate() {
            let class = self.class_at(at);
            // Words about the chart itself name a column only by spelling, or through a listed sense.
            let least = match class {
                _ if token.number.is_some() => Match::Same,
                // "People" is a population only where it is counted; elsewhere it is who the rows are about.
                _ if token.text == "people"
                    && !matches!(self.class_at(at.wrapping_sub(1)), "count" | "most" | "least")
                    && self.literal_at(at.wrapping_sub(1)).is_none()
                    && self.word(at.wrapping_sub(1)) != "million" =>
                {
                    Match::Stem
                }
                "most" | "least" | "only" | "share" | "mean" | "max" | "min" | "greater" | "less" => Match::Sense,
                "" if !token.is_stop() => Match::Meaning,
                "" if ["who", "kind", "kinds"].contains(&token.text.as_str()) => Match::Sense,
                "" => Match::Same,
                _ => Match::Abbreviation,
            };
            let found = said.names(written).filter(|(how, _)| *how >= least);
            matches.extend(found.map(|(how, likeness)| (at..at + 1, how, likeness)));
            // "horse power" for horsepower, and "miles per gallon" for MPG.
            if written.text.len() > token.text.len() && written.text.starts_with(&token.text) && token.is_word() {
                let joined = format!("{}{}", token.text, self.word(at + 1));
                matches.extend(
                    (joined.trim_end_matches('s') == written.text.trim_end_matches('s') && at + 1 < self.tokens.len())
                        .then_some((at..at + 2, Match::Stem, 0.95)),
                );
            }
            // "first name" for fname.
            let is_initialled = !written.is_known
                && token.text.len() > 2
                && !token.is_stop()
                && written.text.len() > 4
                && written.text.get(..1) == token.text.get(..1);
            if is_initialled && written.text.get(1..) == Some(self.word(at + 1).trim_end_matches('s')) {
                matches.push((at..at + 2, Match::Stem, 0.95));
            }
            let initials = self
                .tokens
                .get(at..at + written.text.len())
                .filter(|run| (3..=4).contains(&run.len()) && !run[0].is_stop() && !run[run.len() - 1].is_stop());
            if initials.is_some_and(|run| {
                run.iter()
                    .zip(written.text.chars())
                    .all(|(token, letter)| token.text.starts_with(letter) && token.text.len() > 1)
            }) {
                matches.push((at..at + written.text.len(), Match::Abbreviation, 0.8));
            }
        }
        matches
    }

    /// The links of one column: for each run of matching tokens, how much of the name it covers.
    fn links_of(&self, term: usize, matches: &[Matches]) -> Vec<Link> {
        let name = &self.schema.names[term];
        let whole: f32 = name.iter().map(|(_, weight)| weight).sum();
        let mut links = Vec::new();
        let mut starts: Vec<usize> =
            name.iter().flat_map(|(word, _)| &matches[*word]).map(|(span, ..)| span.start).collect();
        starts.sort_unstable();
        starts.dedup();
        for start in starts {
            let mut link = Link::new(term, start..start, Match::Implied, 0.0, 0.0);
            let (mut unused, mut at, mut has_content) = (name.clone(), start, false);
            while at < self.tokens.len() && at <= link.span.end + 2 {
                let here = unused.iter().enumerate().flat_map(|(index, (word, _))| {
                    matches[*word].iter().filter(|found| found.0.start == at).map(move |found| (index, found))
                });
                // After a gap, only spelling carries a name on.
                let best = here
                    .filter(|(_, found)| at == link.span.end || found.1 >= Match::Abbreviation)
                    .max_by(|a, b| a.1.2.total_cmp(&b.1.2).then(b.0.cmp(&a.0)));
                if let Some((index, (span, how, likeness))) = best {
                    let (_, weight) = unused.remove(index);
                    let is_slight = self.tokens[at].is_stop() && *how == Match::Same;
                    link.quality += likeness * weight / whole;
                    link.strength += likeness * if is_slight { 0.1 } else { weight.max(0.6) };
                    link.how = if is_slight && name.len() > 1 { link.how } else { link.how.max(*how) };
                    has_content |= !is_slight;
                    (link.span.end, at) = (span.end, span.end);
                } else if ["of", "the", "'", "s", "-", "(", ".", "/", "per"].contains(&self.word(at)) && at > start {
                    at += 1;
                } else {
                    break;
                }
            }
            // The L of LName stands for the word before "name".
            let is_initial = |(word, _): &(usize, f32)| {
                *word == name[0].0
                    && self.schema.name_words[*word].text.len() == 1
                    && start > 0
                    && !self.tokens[start - 1].is_stop()
                    && self.word(start - 1).starts_with(&self.schema.name_words[*word].text)
            };
            if let Some(index) = unused.iter().position(is_initial) {
                (link.quality, link.strength, link.span.start) =
                    (link.quality + unused.remove(index).1 / whole * 0.9, link.strength + 0.6, start - 1);
            }
            // In "beak length and depth" and "min and max temperature", a word serves two names.
            let is_shared = |other: usize| {
                let between = if other < start { other + 1..start } else { link.span.end..other };
                (1..=3).contains(&between.len())
                    && between.clone().any(|at| ["and", "or", "vs", "versus", "/", ","].contains(&self.word(at)))
                    && between.clone().any(|at| at == start.wrapping_sub(1) || at == link.span.end)
                    && between.len() > 1
            };
            let shared = unused.iter().filter_map(|(word, weight)| {
                Some((
                    matches[*word].iter().find(|found| found.1 >= Match::Abbreviation && is_shared(found.0.start))?.2,
                    weight,
                ))
            });
            let gain: f32 = shared
                .filter(|_| link.how >= Match::Abbreviation)
                .map(|(likeness, weight)| likeness * weight * 0.9)
                .sum();
            (link.quality, link.strength) = (link.quality + gain / whole, link.strength + gain * 0.3);
            // "Hottest" is rather the maximum temperature, and "coldest" the minimum.
            let extreme =
                [("most", "max"), ("least", "min")].into_iter().find(|(class, _)| self.class_at(start) == *class);
            if extreme.is_some_and(|(_, word)| {
                unused.iter().any(|(index, _)| self.schema.name_words[*index].text.starts_with(word))
            }) {
                link.quality += 0.2;
            }
            // Of several columns that a word only hints at, a mostly empty one is the least likely.
            let filled = self.schema.profile.columns[term].present as f32 / self.schema.profile.sampled as f32;
            let trust = if link.how <= Match::Sense { 0.8 + 0.2 * filled } else { 1.0 };
            (link.quality, link.strength) = (link.quality * trust, link.strength * trust);
            // A column called "A" or "From" is linked only where it cannot be the English word.
            let is_framed = |at: usize| ["by", "vs", "versus", "against"].contains(&self.word(at));
            let ends_phrase = self.tokens.get(start + 1).is_none_or(|next| !next.is_word() || next.is_stop())
                || matches!(self.class_at(start + 1), "color" | "facet" | "size" | "time");
            let is_marked = self.tokens[start].is_capitalized && start > 0 && self.word(start) != "i"
                || is_framed(start + 1)
                || self.word(start) == "a" && ["and", ","].contains(&self.word(start + 1))
                || (is_framed(start.wrapping_sub(1))
                    || self.word(start.wrapping_sub(1)) == "of"
                    || self.class_at(start.wrapping_sub(1)) == "mean")
                    && ends_phrase;
            let is_spelled_out = link.quality > 0.99 && (name.len() > 1 || is_marked || self.word(start).len() > 4);
            if has_content || is_spelled_out {
                link.strength = if has_content { link.strength } else { 1.0 };
                links.push(link);
            }
        }
        // "mpg" for miles_per_gallon, and "bodymass" for body_mass.
        let words = || name.iter().map(|(word, _)| self.schema.name_words[*word].text.as_str());
        let (initials, joined): (String, String) =
            (words().filter_map(|word| word.chars().next()).collect(), words().collect());
        for (at, token) in self.tokens.iter().enumerate().filter(|(_, token)| name.len() > 1 && !token.is_stop()) {
            if name.len() > 2 && token.text == initials || token.text == joined {
                links.push(Link::new(term, at..at + 1, Match::Stem, 0.95, 1.0));
            }
        }
        links.sort_by(|a, b| b.score().total_cmp(&a.score()));
        let mut kept: Vec<Link> = Vec::new();
        for link in links {
            if kept.len() < 4 && !kept.iter().any(|other| overlap(&other.span, &link.span)) {
                kept.push(link);
            }
        }
        kept
    }

    pub(super) fn link_columns(&mut self) {
        let matches: Vec<Matches> = self.schema.name_words.iter().map(|word| self.matches(word)).collect();
        let is_empty = |term: usize| self.schema.profile.columns[term].present == 0;
        let mut links: Vec<Link> = (0..self.schema.names.len())
            .filter(|&term| !is_empty(term))
            .flat_map(|term| self.links_of(term, &matches))
            .collect();
        // "area chart" does not name a column Area, nor "number of" a column Number.
        links.retain(|link| {
            !self.cues.iter().any(|cue| {
                cue.span.len() > link.span.len()
                    && within(&link.span, &cue.span)
                    && (cue.class != "time" || link.quality < 0.9)
                    && !cue.class.contains("_of_")
                    && (self.word(cue.span.end - 1) != "than" || self.literal_at(cue.span.end).is_some())
            })
        });
        // The 2 of "over 2" is most of the name Q2, but without the letter it is only a number.
        links.retain(|link| {
            let is_small_number = self.tokens[link.span.start].number.is_some_and(|number| number < 1000.0);
            !(is_small_number && link.span.len() == 1 && link.is_firm() && link.quality < 0.9)
        });
        // "Number of rooms" is a count, not the room number.
        links.retain(|link| {
            !self.schema.profile.columns[link.term].identifier
                || self.cue_at(link.span.start).is_none_or(|cue| cue.class != "count" || cue.span.len() == 1)
        });
        // A word that spells one column does not also hint at others.
        let spelled: Vec<Range<usize>> = links
            .iter()
            .filter(|link| link.how >= Match::Stem && link.strength > 0.9)
            .map(|link| link.span.clone())
            .collect();
        links.retain(|link| link.how > Match::Sense || !spelled.iter().any(|span| within(&link.span, span)));
        links.sort_by(|a, b| b.score().total_cmp(&a.score()));
        let mut crowd = vec![0; self.tokens.len()];
        links.retain(|link| {
            crowd[link.span.start] += 1;
            crowd[link.span.start] <= 6
        });
        links.truncate(MOST_LINKS);
        self.links = links;
        self.compete();
        let is_named = |cue: &crate::language::cue::Cue, link: &Link| {
            let is_whole = link.is_firm() && (link.how >= Match::Stem || link.span.len() > 1)
                || !link.is_beaten
                    && link.span.len() > cue.span.len()
                    && link.how >= Match::Stem
                    && link.strength > 1.2;
            within(&cue.span, &link.span) && is_whole
        };
        let is_noun = |cue: &crate::language::cue::Cue| {
            cue.span.start > 0
                && self.tokens[cue.span.start].text == "order"
                && ["per", "each", "every", "an", "average", "largest"]
                    .contains(&self.tokens[cue.span.start - 1].text.as_str())
        };
        self.cues.retain(|cue| !is_noun(cue) && !self.links.iter().any(|link| is_named(cue, link)));
        // The slowest has the least speed, but the most latency.
        for cue in self.cues.iter_mut().filter(|cue| matches!(cue.class, "most" | "least")) {
            let columns = senses("inverse")
                .filter_map(|line| line.split_once(" > "))
                .filter(|(said, _)| said.split(' ').any(|word| word == self.tokens[cue.span.start].text));
            let words: Vec<&str> = columns.flat_map(|(_, written)| written.split(' ')).collect();
            let measure = self.links.iter().find(|link| {
                !link.is_beaten && link.how >= Match::Sense && self.terms[link.term].storage == table::Storage::Number
            });
            if measure.is_some_and(|link| {
                table::words(&self.terms[link.term].name).iter().any(|word| words.contains(&word.as_str()))
            }) {
                cue.class = if cue.class == "most" { "least" } else { "most" };
            }
        }
    }

    /// Marks the links whose words name another column better, or as well.
    pub(super) fn compete(&mut self) {
        self.links.sort_by(|a, b| b.score().total_cmp(&a.score()));
        for index in 0..self.links.len() {
            let (stronger, rest) = self.links.split_at_mut(index);
            let link = &mut rest[0];
            (link.is_beaten, link.is_tied) = (false, false);
            for other in stronger
                .iter_mut()
                .filter(|other| !other.is_beaten && other.term != link.term && overlap(&other.span, &link.span))
            {
                let is_tied = other.score() - link.score() < 0.04;
                link.is_beaten |= !is_tied && (within(&link.span, &other.span) || link.quality < 0.9);
                link.is_tied |= is_tied;
                other.is_tied |= is_tied;
            }
        }
    }

    /// Reads the periods that are named, and lets them and words such as "trend" imply the columns of time.
    pub(super) fn link_time(&mut self) {
        let times: Vec<usize> =
            (0..self.schema.terms.len()).filter(|&term| self.terms[term].is_temporal()).take(4).collect();
        let is_free = |span: &Range<usize>| !self.clauses.iter().any(|clause| overlap(&clause.span, span));
        let mut implied = Vec::new();
        for cue in self.cues.iter().filter(|cue| is_free(&cue.span)) {
            // "Which month" compares the months of the year; "by month" follows the timeline.
            let is_cyclic = ["which", "what"].contains(&self.word(cue.span.start.wrapping_sub(1)))
                || self.has("rect")
                || matches!(self.class_at(cue.span.start.wrapping_sub(1)), "most" | "least");
            let unit = match cue.class {
                "year" => Some(TimeUnit::Year),
                "quarter" => Some(TimeUnit::YearQuarter),
                "month" if is_cyclic => Some(TimeUnit::Month),
                "month" => Some(TimeUnit::YearMonth),
                "week" => Some(TimeUnit::YearWeek),
                "day" if self.has("rect") => {
                    Some(if self.has("hour") || self.has("hour_of_day") { TimeUnit::Weekday } else { TimeUnit::Day })
                }
                "day" => Some(TimeUnit::Date),
                "hour" | "hour_of_day" => Some(TimeUnit::Hour),
                "weekday" => Some(TimeUnit::Weekday),
                "month_of_year" => Some(TimeUnit::Month),
                "day_of_month" => Some(TimeUnit::Day),
                "time" | "hint_change" => None,
                _ => continue,
            };
            // In "rainy days by month" the days are the rows, not a period.
            let groups = ["by", "per", "each", "every", "which", "what", "over", "across", "and", "of", "into"]
                .contains(&self.word(self.before(cue.span.start)));
            let is_counted = matches!(self.class_at(self.before(cue.span.start)), "count" | "distinct");
            let is_ranked = matches!(self.class_at(self.before(cue.span.start)), "most" | "least");
            if self.word(cue.span.start) == "days" && (!groups && !is_ranked || is_counted) {
                continue;
            }
            self.units.extend(unit.filter(|unit| !self.units.contains(unit)));
            let suits = |&&term: &&usize| {
                self.terms[term].class == Class::Time || unit.is_none_or(|unit| unit == TimeUnit::Year)
            };
            let quality = if cue.class == "hint_change" {
                0.35
            } else if unit.is_some() {
                0.7
            } else {
                0.6
            };
            let link = |&term: &usize| Link::new(term, cue.span.clone(), Match::Implied, quality, quality);
            implied.extend(times.iter().filter(suits).map(link));
        }
        // Within a condition such as "over 50 years", a period is a unit and names no column.
        self.links.retain(|link| {
            !self.terms[link.term].is_temporal() || !self.clauses.iter().any(|clause| within(&link.span, &clause.span))
        });
        self.links.extend(implied);
        self.compete();
    }

    /// Whether a link's words only say what a condition tests.
    pub(crate) fn is_in_condition(&self, link: &Link) -> bool {
        // In "for corporate customers", the noun only carries the condition.
        let is_carrier = self.terms[link.term].storage == table::Storage::Text
            && self.terms[link.term].distinct > 30
            && self.word(link.span.end - 1).ends_with('s');
        let carries = |clause: &super::clause::Clause| {
            is_carrier
                && clause.span.end == link.span.start
                && ["for", "of", "among", "only"].contains(&self.word(self.before(clause.span.start)))
        };
        self.clauses.iter().any(|clause| clause.covers(link) || carries(clause))
    }

    /// Whether a link stands in a list after "by" or "per".
    pub(crate) fn is_grouping(&self, link: &Link) -> bool {
        let is_listed = |at: usize| {
            ["and", ",", "the", "of", "#"].contains(&self.word(at))
                || self.class_at(at) == "count"
                || self.links.iter().any(|other| other.is_likely() && other.span.contains(&at))
        };
        (0..link.span.start)
            .rev()
            .find(|&at| !is_listed(at))
            .is_some_and(|at| self.word(at) == "by" || self.class_at(at) == "hint_each")
    }

    /// The link that best shows that a term is to be plotted.
    pub(crate) fn best_link(&self, term: usize) -> Option<&Link> {
        let rank = |link: &Link| link.score() - f32::from(link.is_beaten) - 0.9 * f32::from(self.is_in_condition(link));
        self.links.iter().rev().filter(|link| link.term == term).max_by(|a, b| rank(a).total_cmp(&rank(b)))
    }

    /// The likely link that follows a place, past words such as "of" and "the".
    pub(crate) fn link_after(&self, at: usize) -> Option<&Link> {
        let is_passed = |at: usize| {
            (self.tokens[at].is_stop()
                || !self.tokens[at].is_word()
                || self.is_subject(at)
                || self.word(at) == "amount"
                    && self.word(at + 1) == "of"
                    && !self.links.iter().any(|link| link.span.start == at && link.is_likely()))
                && !["and", "for", "in", ",", "."].contains(&self.word(at))
        };
        let starting = |at: usize| self.links.iter().find(|link| link.is_likely() && link.span.start == at);
        let last = (at..self.tokens.len()).take(4).find(|&at| !is_passed(at)).unwrap_or(at + 2);
        (at..=last).rev().find_map(starting)
    }
}
