//! What a question says outright. These hold whichever answerer is used and whatever it thinks.

use std::ops::Range;

use chart::{Axis, BarLayout, Bin, Mark, Order, Orientation};
use table::Aggregate;

use super::link::Link;
use super::{Reading, distance};
use crate::language::cue::Cue;
use crate::language::word::Match;
use crate::schema::Class;
use crate::step::Place;

#[derive(Debug, Clone, Default)]
pub(crate) struct Demands {
    /// Terms that must be plotted.
    pub columns: Vec<usize>,
    /// For each phrase that names a column: the terms that it may mean, and what a chart loses by having none.
    pub named: Vec<(Vec<usize>, f32)>,
    pub aggregates: Vec<Aggregate>,
    /// The measures that an aggregate's word stands right before.
    pub measured: Vec<(Aggregate, usize)>,
    pub bin: Option<Bin>,
    pub mark: Option<Mark>,
    pub layout: Option<BarLayout>,
    pub orientation: Option<Orientation>,
    pub places: Vec<(Place, usize)>,
    pub log: Vec<Axis>,
    pub is_sorted: bool,
    pub sort_by: Option<Axis>,
    pub order: Option<Order>,
    pub limit: Option<usize>,
    /// Numbers that are not conditions.
    pub taken: Vec<Range<usize>>,
}

/// The cues of each step, so that a follow-up can replace those of an earlier turn.
pub(crate) const MARKS: [&str; 8] = ["bar", "line", "point", "arc", "area", "rect", "boxplot", "histogram"];
pub(crate) const LAYOUTS: [&str; 3] = ["normalized", "stacked", "grouped"];
pub(crate) const AGGREGATES: [&str; 8] = ["mean", "median", "sum", "total", "max", "min", "count", "distinct"];
pub(crate) const ORDERS: [&str; 7] =
    ["sort", "ascending", "descending", "alphabetical", "reverse_alphabetical", "top", "bottom"];
pub(crate) const PERIODS: [&str; 10] =
    ["year", "quarter", "month", "week", "day", "hour", "weekday", "month_of_year", "hour_of_day", "day_of_month"];

impl Reading<'_> {
    /// Reads the numbers that count something in the chart: a top N, and bins. Returns where they stand.
    pub(super) fn read_counts(&mut self) -> Vec<Range<usize>> {
        for at in 0..self.tokens.len() {
            let (count, lead) = (self.count_at(at).filter(|&count| count > 0), self.before(at));
            let extreme = [lead].into_iter().chain(at + 1..at + 6).find_map(|at| match self.class_at(at) {
                "most" => Some(Order::Desc),
                "least" => Some(Order::Asc),
                _ => None,
            });
            let is_picked = ["which", "what", "show", "me", ""].contains(&self.word(lead))
                || self.word(at.wrapping_sub(1)) == "the";
            let is_small = count.is_some_and(|count| count < 1000 && (count > 1 || self.tokens[at].number.is_some()));
            let is_ranked = self.class_at(at + 1) == "most"
                || self.class_at(at + 1) == "least"
                || self.class_at(lead) == "most"
                || self.class_at(lead) == "least";
            let order = match self.class_at(lead) {
                "top" => Some((Axis::Y, extreme.unwrap_or(Order::Desc))),
                "bottom" => Some((Axis::Y, Order::Asc)),
                "first" if is_small => Some((Axis::X, Order::Asc)),
                _ if is_small && (is_ranked || is_picked) => extreme.map(|order| (Axis::Y, order)),
                _ => None,
            };
            let near_bin = self
                .cues_of(&["bin"])
                .find(|cue| distance(&cue.span, &(at..at + 1)) <= if cue.span.start < at { 2 } else { 1 })
                .cloned();
            // In "under 10, bin the dates", the number is a bound.
            let is_bound = matches!(
                self.class_at(lead),
                "greater" | "less" | "at_least" | "at_most" | "after" | "before" | "since" | "between"
            );
            let near_bin = near_bin.filter(|cue| !is_bound && (cue.span.start < at || self.word(at + 1) != ","));
            let counts_charts = self.class_at(at + 1) == "facet"
                || MARKS.contains(&self.class_at(at + 1))
                || matches!(self.class_at(at + 1), "hint_chart" | "hint_separate");
            let sets_axis = matches!(self.class_at(lead), "x_axis" | "y_axis");
            if let (Some(count), Some((by, order))) =
                (count, order.filter(|_| !["%", "percent"].contains(&self.word(at + 1))))
            {
                (self.demands.limit, self.demands.sort_by, self.demands.order) = (Some(count), Some(by), Some(order));
            } else if let (Some(number), Some(cue)) =
                (self.tokens[at].number.or(count.map(|count| count as f64)), near_bin)
            {
                // Nobody wants so many that "1000 buckets" could be their number.
                let is_count = cue.span.start == at + 1 && self.word(at + 1).ends_with('s') && number < 1000.0;
                self.demands.bin = Some(if is_count { Bin::Count(number as usize) } else { Bin::Step(number) });
            } else if !(count.is_some() && (counts_charts || sets_axis)) {
                continue;
            }
            self.demands.taken.push(at..at + 1);
        }
        self.demands.taken.clone()
    }

    /// Whether a word is the "area" of "stacked area". Alone it is no cue, being as often a place or a size.
    pub(super) fn is_stacked_area(&self, at: usize) -> bool {
        self.word(at) == "area" && self.cues_of(&["stacked"]).any(|cue| cue.span.end == at)
    }

    fn named_aggregate(&self, cue: &Cue) -> Option<(Aggregate, Option<usize>)> {
        let next = self.link_after(cue.span.end);
        let target =
            next.filter(|link| !self.is_in_condition(link) || self.word(cue.span.end) != "above").map(|link| link.term);
        // "Average payment" is of the amount, not of the payment's id.
        let rivals = next
            .filter(|link| link.quality < 0.9)
            .into_iter()
            .flat_map(|link| self.links.iter().filter(|other| super::overlap(&other.span, &link.span)));
        let amount = rivals
            .map(|link| link.term)
            .find(|&term| self.terms[term].is_measure())
            .filter(|_| cue.class != "distinct");
        let target = target.map(|term| if self.terms[term].is_measure() { term } else { amount.unwrap_or(term) });
        let is_measure = target.is_some_and(|term| self.terms[term].is_measure());
        let aggregate = match cue.class {
            _ if matches!(self.class_at(cue.span.end), "x_axis" | "y_axis") => return None,
            "mean" => Aggregate::Mean,
            "median" => Aggregate::Median,
            "max" => Aggregate::Max,
            "min" => Aggregate::Min,
            "sum" => Aggregate::Sum,
            "count" if self.word(cue.span.end) == "them" => return Some((Aggregate::Count, None)),
            "total" if is_measure && self.word(cue.span.end) != "by" => Aggregate::Sum,
            // "Sales total by region", and "total by year" where the table has only one kind of number.
            "total"
                if self.schema.unpivot.is_some()
                    || self.links.iter().any(|link| {
                        link.is_firm() && link.span.end == cue.span.start && self.terms[link.term].is_measure()
                    }) =>
            {
                return Some((Aggregate::Sum, None));
            }
            // "For each distinct city" groups; "number of distinct cities" counts.
            "distinct"
                if target.is_some()
                    && (cue.span.len() > 1
                        && self.tokens.iter().any(|token| ["per", "each", "by"].contains(&token.text.as_str()))
                        || cue.span.len() == 1
                            && !["each", "every", "by", "per", "all"]
                                .contains(&self.word(self.before(cue.span.start)))) =>
            {
                Aggregate::Distinct
            }
            _ => return None,
        };
        let is_tested = next.is_some_and(|link| {
            self.is_in_condition(link) && self.best_link(link.term).is_some_and(|best| self.is_in_condition(best))
        }) && matches!(aggregate, Aggregate::Min | Aggregate::Max);
        let is_of_count = self.class_at(cue.span.end) == "count"
            && self.link_after(cue.span.end + 2).is_none_or(|link| !self.terms[link.term].is_measure());
        (!is_tested && !is_of_count).then_some((
            aggregate,
            target.filter(|&term| aggregate == Aggregate::Distinct || self.terms[term].storage != table::Storage::Text),
        ))
    }

    /// The column that a channel's cue speaks of: "colour by origin", or "weight on the x axis".
    fn placed(&self, cue: &Cue) -> Option<usize> {
        let lead = self.before(cue.span.start);
        let is_after = ["on", "to", "in", "as", "along"].contains(&self.word(lead))
            || ["as", "for"].contains(&self.word(cue.span.start));
        let earlier = self
            .links
            .iter()
            .find(|link| link.is_firm() && (link.span.end == lead || link.span.end == cue.span.start) && is_after);
        let is_sorting = self.cues_of(&ORDERS).any(|other| distance(&other.span, &cue.span) <= 4)
            && matches!(cue.class, "x_axis" | "y_axis")
            && earlier.is_none();
        let mut next = cue.span.end;
        while matches!(self.class_at(next), "hint_each" | "count" | "mean" | "sum" | "total")
            || ["by", "for", "of", "on", "=", ":", "#"].contains(&self.word(next))
        {
            next += 1;
        }
        let later = self.link_after(next).filter(|_| !is_sorting && ![",", "."].contains(&self.word(cue.span.end)));
        // In "number of cars on the y axis", it is the count that goes there.
        let is_counted = |link: &&Link| cue.class == "y_axis" && self.class_at(self.before(link.span.start)) == "count";
        earlier.or(later).filter(|link| !is_counted(link)).map(|link| link.term)
    }

    /// How much a chart loses, as a logarithm, by leaving out what a link names. It loses nothing if the words say
    /// what the rows are, what a condition tests or what the order follows.
    fn call_for(&self, link: &Link) -> Option<f32> {
        let (term, lead) = (&self.terms[link.term], self.before(link.span.start));
        let is_compound = self.links.iter().any(|other| {
            other.is_likely() && other.term != link.term && other.span.start == link.span.end && other.how >= link.how
        });
        // In sales.csv, "sales" is the column of that name before it is the rows.
        let is_subject = self.names_rows(&link.span);
        let is_rows = is_subject && !(link.is_firm() && term.is_measure()) || self.class_at(lead) == "count";
        let is_order = self
            .cues_of(&ORDERS)
            .any(|cue| cue.span.end <= link.span.start && cue.class != "top" && cue.class != "bottom");
        let measures = self.links.iter().filter(|other| other.is_firm() && self.terms[other.term].is_measure()).count();
        let names_rows = term.class == Class::Label
            && (measures > 1 || !["by", "per", "each"].contains(&self.word(lead)) || self.has("hint_spread"));
        let is_tested = self.is_in_condition(link);
        let is_cue =
            self.cue_at(link.span.start).is_some_and(|cue| !matches!(cue.class, "most" | "least" | "greater" | "less"))
                || ["most", "least", "highest", "lowest", "best"].contains(&self.word(link.span.start));
        let loss = match link.how {
            _ if link.is_firm() => 3.0 + 2.0 * f32::from(is_subject),
            Match::Implied | Match::Meaning => return None,
            Match::Sense if !term.is_measure() => return None,
            Match::Sense
                if self.word(lead) == "how"
                    || ["er", "est"].iter().any(|ending| self.word(link.span.start).ends_with(ending)) =>
            {
                2.5
            }
            Match::Sense => 1.0 + 2.5 * f32::from(matches!(self.class_at(lead), "most" | "least")),
            _ => 2.5 * f32::from(link.strength > 0.7),
        };
        (link.is_likely()
            && term.distinct > 1
            && !is_compound
            && !is_rows
            && !is_order
            && !names_rows
            && !is_tested
            && !is_cue
            && self.class_at(lead) != "not")
            .then_some(loss)
    }

    pub(super) fn read_demands(&mut self) {
        let mut demands = std::mem::take(&mut self.demands);
        for (link, loss) in self.links.iter().filter_map(|link| Some((link, self.call_for(link)?))) {
            let rivals = self.links.iter().filter(|other| !other.is_beaten && super::overlap(&other.span, &link.span));
            let terms: Vec<usize> = rivals.map(|other| other.term).collect();
            if demands.named.iter().all(|(others, _)| !others.contains(&link.term)) {
                demands.named.push((terms, loss));
            }
        }
        // "Rain" may be a kind of weather, but it is first the amount that fell.
        for clause in self.clauses.iter().filter(|clause| !clause.is_outright) {
            let rivals = self.links.iter().filter(|link| {
                link.span == clause.span && link.how >= Match::Sense && self.terms[link.term].class == Class::Amount
            });
            demands.named.extend(rivals.take(1).map(|link| (vec![link.term], 2.5)));
        }
        // The top ten of what the rows are is a list of rows, by their names.
        let is_grouped = self.links.iter().any(|link| {
            link.is_likely() && self.terms[link.term].class == Class::Category && !self.is_subject(link.span.start)
        });
        if demands.limit.is_some() && !is_grouped && (0..self.tokens.len()).any(|at| self.is_subject(at)) {
            demands.named.push((
                (0..self.terms.len())
                    .filter(|&term| {
                        self.terms[term].class == Class::Label
                            || self.terms[term].class == Class::Id && self.terms[term].is_unique
                    })
                    .collect(),
                5.0,
            ));
        }
        for (aggregate, target) in self.cues.iter().filter_map(|cue| self.named_aggregate(cue)) {
            demands.aggregates.extend((!demands.aggregates.contains(&aggregate)).then_some(aggregate));
            demands.measured.extend(target.map(|term| (aggregate, term)));
        }
        // "Sort the bars" names no chart if another is named in full.
        let named = self.cues_of(&MARKS).map(|cue| {
            (cue, cue.span.len() > 1 || !["bar", "bars", "line", "lines"].contains(&self.word(cue.span.start)))
        });
        let mark = named.min_by_key(|(cue, is_full)| (!is_full, cue.span.start)).map(|(cue, _)| cue.class);
        demands.mark = mark.map(|class| Mark::ALL.into_iter().find(|mark| mark.name() == class).unwrap_or(Mark::Bar));
        let layouts = LAYOUTS.into_iter().zip([BarLayout::Normalized, BarLayout::Stacked, BarLayout::Grouped]);
        demands.layout = layouts.into_iter().find(|(class, _)| self.has(class)).map(|(_, layout)| layout);
        if self.cues_of(&["grouped"]).any(|cue| self.word(cue.span.end - 1).starts_with("bar")) {
            demands.mark = Some(Mark::Bar);
        } else if (0..self.tokens.len()).any(|at| self.is_stacked_area(at)) {
            demands.mark = Some(Mark::Area);
        }
        demands.orientation = [("horizontal", Orientation::Horizontal), ("vertical", Orientation::Vertical)]
            .into_iter()
            .find(|(class, _)| self.has(class))
            .map(|(_, way)| way);
        for (class, place) in [
            ("x_axis", Place::X),
            ("y_axis", Place::Y),
            ("color", Place::Color),
            ("size", Place::Size),
            ("facet", Place::Facet),
        ] {
            demands.places.extend(self.cues_of(&[class]).find_map(|cue| self.placed(cue)).map(|term| (place, term)));
        }
        for cue in self.cues_of(&["log"]) {
            let names =
                |axis: &str| (cue.span.start.saturating_sub(2)..cue.span.end + 3).any(|at| self.word(at) == axis);
            let is_both = self.quote(&cue.span).ends_with('s') || self.word(cue.span.start + 1) == "log";
            demands.log = if is_both {
                vec![Axis::X, Axis::Y]
            } else if names("x") {
                vec![Axis::X]
            } else {
                vec![Axis::Y]
            };
        }
        let is_alphabetical = self.has("alphabetical") || self.has("reverse_alphabetical");
        let orders = [
            ("descending", Order::Desc),
            ("reverse_alphabetical", Order::Desc),
            ("ascending", Order::Asc),
            ("alphabetical", Order::Asc),
        ];
        if demands.limit.is_none() {
            demands.order = orders.into_iter().find(|(class, _)| self.has(class)).map(|(_, order)| order);
            // "From the smallest to the biggest", in any such words.
            let run = |cue: &Cue| match (
                cue.class,
                self.word(cue.span.end),
                self.class_at(cue.span.end + 1 + usize::from(self.word(cue.span.end + 1) == "the")),
            ) {
                ("most", "to", "least") => Some(Order::Desc),
                ("least", "to", "most") => Some(Order::Asc),
                _ => None,
            };
            demands.order = demands.order.or_else(|| self.cues.iter().find_map(run));
            demands.sort_by = is_alphabetical.then_some(Axis::X);
        }
        let sorts = |cue: &Cue| self.word(cue.span.end) != "of" || self.word(cue.span.start) == "in";
        demands.is_sorted = demands.order.is_some() || self.cues_of(&["sort"]).any(sorts);
        self.demands = demands;
    }
}
