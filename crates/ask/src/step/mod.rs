//! The six steps, their answers, and the chart that the answers make.

pub(crate) mod config;
pub(crate) mod parse;
pub(crate) mod write;

use std::fmt;
use std::str::FromStr;

use chart::{Axis, BarLayout, Bin, Chart, Encoding, Field, Layer, Mark, Orientation, Sort, Style, Transform};
use table::{Aggregate, Filter, Op, TimeUnit};

use crate::Error;
use crate::reading::Reading;

/// A filter is an OR of ANDs, whose groups grow exponentially as conditions are multiplied out.
pub(crate) const MOST_GROUPS: usize = 2000;

/// One decision on the way from a question to a chart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Step {
    /// Which columns are plotted.
    Columns,
    /// Which rows are kept.
    Filter,
    /// How rows are grouped and summed up.
    Aggregate,
    /// The kind of chart.
    Mark,
    /// Which field goes on which channel.
    Encoding,
    /// The order, and a top N.
    Sort,
}

impl Step {
    /// The steps, in the order in which they are answered.
    pub const ALL: [Self; 6] = [Self::Columns, Self::Filter, Self::Aggregate, Self::Mark, Self::Encoding, Self::Sort];

    /// Its name on the command line and in JSON.
    pub fn name(self) -> &'static str {
        ["columns", "filter", "aggregate", "mark", "encoding", "sort"][self as usize]
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Step {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL
            .into_iter()
            .find(|step| step.name().trim_end_matches('s').eq_ignore_ascii_case(name.trim().trim_end_matches('s')));
        found.ok_or_else(|| Error::UnknownStep {
            name: name.to_owned(),
            hint: table::did_you_mean(name, Self::ALL.map(Self::name)),
        })
    }
}

/// What is made of a term.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum How {
    #[default]
    Plain,
    Bin(Bin),
    Period(TimeUnit),
    Aggregate(Aggregate),
    /// An aggregate as a share of the whole.
    Share(Aggregate),
}

/// A field, by the index of its term. With no term it is the count of rows or, if plain, the whole table as one group.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Slot {
    pub term: Option<usize>,
    pub how: How,
}

impl Slot {
    pub(crate) const COUNT: Self = Self { term: None, how: How::Aggregate(Aggregate::Count) };

    pub(crate) fn new(term: usize, how: How) -> Self {
        Self { term: Some(term), how }
    }

    pub(crate) fn aggregate(self) -> Option<Aggregate> {
        if let How::Aggregate(aggregate) | How::Share(aggregate) = self.how { Some(aggregate) } else { None }
    }

    fn field(self, reading: &Reading) -> Field {
        Field {
            column: self.term.map(|term| reading.terms[term].name.clone()),
            aggregate: self.aggregate(),
            bin: if let How::Bin(bin) = self.how { Some(bin) } else { None },
            time_unit: if let How::Period(unit) = self.how { Some(unit) } else { None },
            share: matches!(self.how, How::Share(_)),
        }
    }
}

/// A channel.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    X,
    Y,
    Color,
    Size,
    Facet,
}

impl Place {
    pub(crate) const ALL: [Self; 5] = [Self::X, Self::Y, Self::Color, Self::Size, Self::Facet];

    pub(crate) fn name(self) -> &'static str {
        ["x", "y", "color", "size", "facet"][self as usize]
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Conditions {
    pub filter: Filter,
    /// Tests of each group's measure.
    pub having: Vec<(Op, f64)>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Form {
    pub mark: Mark,
    pub layout: Option<BarLayout>,
    pub orientation: Option<Orientation>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Placement {
    /// By [`Place`].
    pub slots: [Option<Slot>; 5],
    pub beside: Vec<Slot>,
    pub log: Vec<Axis>,
}

impl Placement {
    pub(crate) fn at(&self, place: Place) -> Option<Slot> {
        self.slots[place as usize]
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = Slot> {
        self.slots.iter().flatten().chain(&self.beside).copied()
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Decision {
    Columns(Vec<usize>),
    Filter(Conditions),
    /// The fields that are not plain columns.
    Aggregate(Vec<Slot>),
    Mark(Form),
    Encoding(Placement),
    Sort(Option<Sort>),
}

/// An answer to one step. It is made and read through a [`crate::Context`].
#[derive(Debug, Clone, PartialEq)]
pub struct Answer(pub(crate) Decision);

/// The answers so far.
#[derive(Debug, Clone, PartialEq)]
pub struct Draft {
    pub(crate) columns: Vec<usize>,
    pub(crate) conditions: Conditions,
    pub(crate) derived: Vec<Slot>,
    pub(crate) form: Form,
    pub(crate) placement: Placement,
    pub(crate) sort: Option<Sort>,
}

impl Default for Draft {
    fn default() -> Self {
        let form = Form { mark: Mark::Bar, layout: None, orientation: None };
        Self {
            columns: Vec::new(),
            conditions: Conditions::default(),
            derived: Vec::new(),
            form,
            placement: Placement::default(),
            sort: None,
        }
    }
}

impl Draft {
    pub(crate) fn with(&self, decision: Decision) -> Self {
        let mut draft = self.clone();
        match decision {
            Decision::Columns(columns) => draft.columns = columns,
            Decision::Filter(conditions) => draft.conditions = conditions,
            Decision::Aggregate(derived) => draft.derived = derived,
            Decision::Mark(form) => draft.form = form,
            Decision::Encoding(placement) => draft.placement = placement,
            Decision::Sort(sort) => draft.sort = sort,
        }
        draft
    }

    /// Its answer to a step that has been answered.
    pub fn answer(&self, step: Step) -> Answer {
        Answer(match step {
            Step::Columns => Decision::Columns(self.columns.clone()),
            Step::Filter => Decision::Filter(self.conditions.clone()),
            Step::Aggregate => Decision::Aggregate(self.derived.clone()),
            Step::Mark => Decision::Mark(self.form),
            Step::Encoding => Decision::Encoding(self.placement.clone()),
            Step::Sort => Decision::Sort(self.sort),
        })
    }

    /// Every field to be placed: the columns that stay plain, then the rest.
    pub(crate) fn slots(&self) -> Vec<Slot> {
        let is_plain = |term: &&usize| self.derived.iter().all(|slot| slot.term != Some(**term));
        self.columns
            .iter()
            .filter(is_plain)
            .map(|&term| Slot::new(term, How::Plain))
            .chain(self.derived.iter().copied())
            .collect()
    }

    pub(crate) fn chart(&self, reading: &Reading) -> Chart {
        let [x, y, color, size, facet] = self.placement.slots.map(|slot| slot.map(|slot| slot.field(reading)));
        let beside = self.placement.beside.iter().map(|slot| slot.field(reading)).collect();
        let encoding = Encoding { x: x.unwrap_or_default(), y: y.unwrap_or_else(Field::count), beside, color, size };
        let terms = self.columns.iter().map(|&term| &reading.terms[term]);
        let computed = terms.filter_map(|term| Some(Transform::Calculate(term.name.clone(), term.formula.clone()?)));
        let mut transforms: Vec<Transform> =
            reading.schema.unpivot.iter().cloned().map(Transform::Unpivot).chain(computed).collect();
        transforms
            .extend((!self.conditions.filter.is_empty()).then(|| Transform::Filter(self.conditions.filter.clone())));
        transforms.extend(self.conditions.having.iter().map(|&(op, bound)| Transform::Having(op, bound)));
        let style = Style { orientation: self.form.orientation, log: self.placement.log.clone(), ..Style::default() };
        Chart {
            transforms,
            layers: vec![Layer {
                mark: self.form.mark,
                encoding,
                layout: self.form.layout,
                finish: Default::default(),
            }],
            facet,
            sort: self.sort,
            style,
        }
    }
}
