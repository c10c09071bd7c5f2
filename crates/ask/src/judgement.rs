//! What holds whichever answerer is used: the demands that a draft breaks, and the faults that mark it down.

use chart::{Mark, Order};
use table::{Aggregate, Op};

use crate::options::encoding;
use crate::reading::clause::Clause;
use crate::reading::link::Link;
use crate::reading::{Reading, overlap};
use crate::schema::Class;
use crate::step::{How, Place};
use crate::{Draft, Step};

impl Reading<'_> {
    /// What the question said outright that the latest answer of a draft goes against.
    pub(crate) fn broken(&self, draft: &Draft, step: Step) -> Vec<&'static str> {
        let demands = &self.demands;
        let (placement, mark) = (&draft.placement, draft.form.mark);
        let checks: Vec<(bool, &'static str)> = match step {
            Step::Columns => {
                let named = demands
                    .columns
                    .iter()
                    .chain(demands.measured.iter().map(|(_, term)| term))
                    .chain(demands.places.iter().map(|(_, term)| term));
                named.map(|term| (draft.columns.contains(term), "column")).collect()
            }
            Step::Filter => {
                let tests = |term: Option<usize>| {
                    term.map_or(!draft.conditions.having.is_empty(), |term| {
                        draft.conditions.filter.conditions().any(|condition| condition.column == self.terms[term].name)
                    })
                };
                // A value's name is a condition unless the chart gives it another meaning: "rain" may be a column too.
                let is_plotted = |clause: &Clause| {
                    let rivals =
                        self.links.iter().filter(|link| overlap(&link.span, &clause.span)).map(|link| link.term);
                    let is_compared = |&term: &usize| {
                        clause.values > 1
                            || self.asks_for_share()
                            || self.best_link(term).is_some_and(|link| link.is_firm())
                    };
                    rivals
                        .chain(clause.choices.iter().filter_map(|choice| choice.term).filter(is_compared))
                        .any(|term| draft.columns.contains(&term))
                };
                let is_binding = |clause: &&Clause| clause.is_outright || clause.is_value && !is_plotted(clause);
                let clauses = self.clauses.iter().filter(is_binding).filter(|clause| !clause.choices.is_empty());
                clauses.map(|clause| (clause.choices.iter().any(|choice| tests(choice.term)), "condition")).collect()
            }
            Step::Aggregate => {
                let has = |aggregate: Aggregate, term: Option<usize>| {
                    demands.mark == Some(Mark::Boxplot)
                        || draft.derived.iter().any(|slot| {
                            slot.aggregate() == Some(aggregate) && term.is_none_or(|term| slot.term == Some(term))
                        })
                };
                let aggregates = demands.aggregates.iter().map(|&aggregate| {
                    has(aggregate, demands.measured.iter().find(|pair| pair.0 == aggregate).map(|pair| pair.1))
                });
                let bins = demands.bin.is_none_or(|bin| draft.derived.iter().any(|slot| slot.how == How::Bin(bin)));
                let can_draw = demands.mark.is_none_or(|mark| encoding::can_draw(self, draft, mark));
                aggregates
                    .map(|holds| (holds, "aggregate"))
                    .chain([(bins, "size of bins"), (can_draw, "kind of chart")])
                    .collect()
            }
            Step::Mark => {
                let is_possible = demands.mark.filter(|&mark| encoding::can_draw(self, draft, mark));
                let is_laid_out = demands.layout.is_none() || demands.mark.is_some() || draft.form.layout.is_some();
                let can_turn =
                    demands.orientation.is_none() || demands.mark.is_some() || draft.form.orientation.is_some();
                vec![
                    (is_possible.is_none_or(|asked| asked == mark), "kind of chart"),
                    (is_laid_out && can_turn, "layout"),
                    (demands.limit.is_none() || demands.mark.is_some() || mark != Mark::Point, "order"),
                    (demands.log.is_empty() || !matches!(mark, Mark::Arc | Mark::Rect), "log scale"),
                ]
            }
            Step::Encoding => {
                let holds = |&(place, term): &(Place, usize)| {
                    let is_at = |place| placement.at(place).is_some_and(|slot| slot.term == Some(term));
                    let is_turnable = matches!(mark, Mark::Bar | Mark::Boxplot) && matches!(place, Place::X | Place::Y);
                    is_at(place)
                        || is_turnable && (is_at(Place::X) || is_at(Place::Y))
                        || mark == Mark::Arc
                        || place == Place::Y && !placement.beside.is_empty()
                };
                let has_facets = !self.has("facet") || placement.at(Place::Facet).is_some();
                demands
                    .places
                    .iter()
                    .map(|place| (holds(place), "channel"))
                    .chain([(has_facets, "small multiples")])
                    .collect()
            }
            Step::Sort => {
                let agrees = |by, order: Order, limit| {
                    demands.sort_by.is_none_or(|asked| asked == by)
                        && demands.order.is_none_or(|asked| asked == order)
                        && limit == demands.limit
                };
                vec![(
                    !demands.is_sorted || draft.sort.is_some_and(|sort| agrees(sort.by, sort.order, sort.limit)),
                    "order",
                )]
            }
        };
        checks.into_iter().filter(|(holds, _)| !holds).map(|(_, what)| what).collect()
    }

    /// What a draft loses by leaving out columns that are named.
    fn omissions(&self, draft: &Draft) -> f32 {
        let missed =
            self.demands.named.iter().filter(|(terms, _)| !terms.iter().any(|term| draft.columns.contains(term)));
        missed.map(|(_, loss)| loss).sum()
    }

    /// How much the latest answer of a draft loses, as a logarithm, for faults that labelled data tolerate but a
    /// reader would not.
    pub(crate) fn faults(&self, draft: &Draft, step: Step) -> f32 {
        let demands = &self.demands;
        match step {
            Step::Columns => {
                let is_second_best = |&&term: &&usize| self.best_link(term).is_some_and(|link| link.is_beaten);
                let links: Vec<&Link> = draft.columns.iter().filter_map(|&term| self.best_link(term)).collect();
                let is_named_twice = links
                    .iter()
                    .enumerate()
                    .any(|(index, ours)| links[..index].iter().any(|theirs| ours.span == theirs.span));
                let is_unbidden = |&term: &usize| {
                    self.best_link(term).is_none()
                        && !demands.columns.contains(&term)
                        && !self
                            .clauses
                            .iter()
                            .any(|clause| clause.choices.iter().any(|choice| choice.term == Some(term)))
                };
                let is_padded = draft.columns.len() > 2 && draft.columns.iter().any(is_unbidden);
                let second_best = draft.columns.iter().filter(is_second_best).count() as f32;
                let is_key = |&term: &usize| {
                    let is_identifier = self.schema.profile.columns.get(term).is_some_and(|column| column.identifier);
                    is_identifier
                        && self.terms[term].is_unique
                        && self.schema.profile.rows >= 40
                        && demands.limit.is_none()
                        && !self.best_link(term).is_some_and(|link| link.quality > 0.9)
                };
                4.0 * f32::from(draft.columns.iter().any(is_key))
                    + self.omissions(draft)
                    + second_best
                    + 2.0 * f32::from(is_named_twice)
                    + 1.5 * f32::from(is_padded)
            }
            Step::Filter => {
                // A filter that nobody meant is a wrong answer, so words that name a plotted column, or that only resemble a
                // value, seldom make one.
                let is_applied = |clause: &&Clause| {
                    clause.choices.iter().any(|choice| {
                        !choice.filter.is_empty()
                            && choice
                                .filter
                                .conditions()
                                .all(|ours| draft.conditions.filter.conditions().any(|theirs| ours == theirs))
                    })
                };
                let is_doubtful = |clause: &&Clause| {
                    let names_column =
                        self.links.iter().any(|link| link.span == clause.span && draft.columns.contains(&link.term));
                    let is_text = clause
                        .choices
                        .iter()
                        .any(|choice| choice.term.is_some_and(|term| self.terms[term].storage == table::Storage::Text));
                    names_column || clause.values == 1 && is_text && !clause.is_value
                };
                // A column that is narrowed to one value has nothing left to show.
                let is_narrowed = |&term: &usize| matches!(&draft.conditions.filter.0[..], [group] if group.iter().any(|condition| condition.op == Op::Equal && condition.time_unit.is_none() && condition.column == self.terms[term].name));
                2.0 * f32::from(draft.columns.iter().any(is_narrowed))
                    + 3.0
                        * self
                            .clauses
                            .iter()
                            .filter(|clause| !clause.is_outright)
                            .filter(is_applied)
                            .filter(is_doubtful)
                            .count() as f32
            }
            Step::Aggregate => {
                let (measures, groups): (Vec<_>, Vec<_>) =
                    draft.slots().into_iter().partition(|slot| slot.aggregate().is_some());
                let is_asked = self.has("count") || !demands.aggregates.is_empty();
                let fixes_period = |condition: &table::Condition| {
                    condition.op == Op::Equal
                        && self.schema.period.is_some_and(|period| self.terms[period].name == condition.column)
                };
                let is_one_row = |term: usize| {
                    self.terms[term].is_unique
                        || self.terms[term].is_entity && draft.conditions.filter.conditions().any(fixes_period)
                };
                let counts_ones = measures.iter().any(|slot| slot.term.is_none())
                    && groups.iter().any(|slot| slot.how == How::Plain && slot.term.is_some_and(is_one_row));
                let measures_grouping = measures.len() > 1
                    && measures
                        .iter()
                        .filter_map(|slot| self.best_link(slot.term?))
                        .any(|link| self.is_grouping(link) && !demands.is_sorted);
                let is_lone_bar = groups.is_empty() && measures.len() == 1;
                let has_measure = self.schema.terms.iter().any(|term| term.is_measure());
                // "Rain in March" asks what happened then, not how it was distributed.
                let is_spread = self.cues_of(&["hint_spread", "histogram", "bin", "count", "rect"]).next().is_some();
                let is_narrowed = draft.conditions.filter.conditions().any(|condition| {
                    self.schema.profile.position(&condition.column).is_ok_and(|term| {
                        self.terms[term].is_temporal()
                            || self.terms[term].is_entity
                            || self.terms[term].class == Class::Label
                    })
                });
                let bins_unasked =
                    !is_spread && is_narrowed && groups.iter().any(|slot| matches!(slot.how, How::Bin(_)));
                // With one row for each thing and period, a count says only how many periods there are.
                let counts_periods = self.schema.period.is_some()
                    && has_measure
                    && !is_asked
                    && measures.iter().any(|slot| slot.term.is_none());
                3.0 * f32::from(counts_periods)
                    + 2.5 * f32::from(bins_unasked)
                    + 3.0 * f32::from(counts_ones && !is_asked && has_measure)
                    + 2.5 * f32::from(measures_grouping)
                    + 2.5 * f32::from(is_lone_bar && (!is_asked || self.has("hint_each")))
            }
            Step::Encoding => {
                let (placement, is_bar) = (&draft.placement, draft.form.mark == Mark::Bar);
                let stacks_nothing =
                    demands.layout.is_some() && placement.at(Place::Color).is_none() && placement.beside.is_empty();
                let is_year = placement
                    .at(Place::Y)
                    .is_some_and(|y| y.how == How::Plain && y.term.is_some_and(|term| self.terms[term].is_temporal()));
                // Two bars with one name are better summed up.
                let places = [Place::X, Place::Color, Place::Facet]
                    .into_iter()
                    .filter_map(|place| placement.at(place)?.term)
                    .fold(1, |places: usize, term| places.saturating_mul(self.terms[term].distinct));
                let is_measure =
                    placement.at(Place::Y).and_then(|y| y.term).is_some_and(|term| self.terms[term].is_measure());
                let repeats = draft.derived.is_empty()
                    && is_measure
                    && draft.conditions.filter.is_empty()
                    && places.saturating_mul(10) < self.schema.profile.sampled * 9;
                let x = placement.at(Place::X).filter(|x| x.how == How::Plain).and_then(|x| x.term);
                let is_backwards = draft.derived.is_empty()
                    && !is_measure
                    && x.is_some_and(|term| self.terms[term].is_measure())
                    && draft.form.mark != Mark::Point;
                5.0 * f32::from(is_backwards)
                    + 2.5 * f32::from(is_bar && repeats)
                    + 2.0 * f32::from(stacks_nothing)
                    + 2.0 * f32::from(is_bar && is_year)
            }
            Step::Sort => {
                // "Ascending", with nothing more said, is by size and not by the alphabet.
                let x = draft
                    .placement
                    .at(Place::X)
                    .and_then(|slot| slot.term)
                    .filter(|&term| self.terms[term].storage == table::Storage::Text);
                let is_explained = demands.sort_by.is_some()
                    || self.has("x_axis")
                    || self.tokens.iter().any(|token| {
                        ["name", "names", "bar", "bars", "label", "labels"].contains(&token.text.as_str())
                    })
                    || self.links.iter().filter(|link| Some(link.term) == x && !link.is_beaten).count() > 1;
                2.0 * f32::from(
                    x.is_some() && !is_explained && draft.sort.is_some_and(|sort| sort.by == chart::Axis::X),
                )
            }
            Step::Mark => 0.0,
        }
    }
}
