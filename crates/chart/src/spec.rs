//! What a chart shows, apart from any data.

use scene::Color;
use serde::{Deserialize, Serialize};
use table::{Aggregate, Filter, Formula, Op, TimeUnit, Unpivot};

use crate::{Error, Result};

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A chart: transforms of a table, and layers of marks on shared scales.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    /// What is done to the table first.
    pub transforms: Vec<Transform>,
    /// The marks, from the back to the front. The first layer names the axes and decides the order of categories.
    pub layers: Vec<Layer>,
    /// The field whose values each get a small chart of their own.
    pub facet: Option<Field>,
    /// The order that was asked for. Without one, ordered values keep their order and others are ranked by size.
    pub sort: Option<Sort>,
    /// How the author finished it.
    #[serde(default)]
    pub style: Style,
}

/// A step between the table and the marks.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Transform {
    /// Turns the years or months of a wide table into rows.
    Unpivot(Unpivot),
    /// Adds a computed column with this name.
    Calculate(String, Formula),
    /// Keeps some rows.
    Filter(Filter),
    /// Keeps the groups whose measure passes a comparison.
    Having(Op, f64),
}

/// One kind of mark, and the fields that place and colour it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Layer {
    /// The kind of mark.
    pub mark: Mark,
    /// Its fields.
    pub encoding: Encoding,
    /// How bars or areas of different colours share a place. Without one, counts and sums stack and others do not.
    pub layout: Option<BarLayout>,
    /// How its marks are shaped.
    #[serde(default, skip_serializing_if = "is_default")]
    pub finish: Finish,
}

/// The shape of a layer's marks, where it is not the usual one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Finish {
    /// What stands at each point.
    pub glyph: Glyph,
    /// How far towards the next point a stepped line changes its height, from 0 to 1.
    pub steps: Option<f64>,
    /// Whether points of different colours stand side by side in their band.
    pub is_dodged: bool,
    /// Across and down: the side of its point that a text stands on, from -1 to 1, and its distance in pixels.
    pub nudge: [[f64; 2]; 2],
}

/// What is drawn at a point.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Glyph {
    /// A disc.
    #[default]
    Dot,
    /// A short stroke across the band.
    Tick,
    /// A line along y, or across the whole panel where there is no x.
    Rule,
    /// The datum's text.
    Text,
}

/// A kind of mark.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    /// Bars, and over bins a histogram.
    Bar,
    /// Lines.
    Line,
    /// A scatter plot.
    Point,
    /// A pie.
    Arc,
    /// Filled lines.
    Area,
    /// A heat map.
    Rect,
    /// Quartiles and extremes.
    Boxplot,
}

impl Mark {
    /// Every mark.
    pub const ALL: [Self; 7] = [Self::Bar, Self::Line, Self::Point, Self::Arc, Self::Area, Self::Rect, Self::Boxplot];

    /// Its name in JSON and in steps.
    pub fn name(self) -> &'static str {
        ["bar", "line", "point", "arc", "area", "rect", "boxplot"][self as usize]
    }

    /// What a reader calls a chart of it.
    pub fn noun(self) -> &'static str {
        ["bar chart", "line chart", "scatter plot", "pie chart", "area chart", "heat map", "box plot"][self as usize]
    }
}

/// How bars of different colours share a category.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BarLayout {
    /// End to end.
    Stacked,
    /// Side by side.
    Grouped,
    /// End to end, as shares that add up to 100%.
    Normalized,
}

/// The fields of a layer. Of a bar or an arc, x is the category and y the measure, whichever way it is drawn.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Encoding {
    pub x: Field,
    pub y: Field,
    /// More measures on the y axis. With any, colour tells the measures apart.
    #[serde(default, skip_serializing_if = "is_default")]
    pub beside: Vec<Field>,
    pub color: Option<Field>,
    pub size: Option<Field>,
}

/// A column, and what is made of it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Field {
    /// A column of the table or of a transform; none for the count of rows or, with no aggregate, for all rows as one group.
    pub column: Option<String>,
    /// How each group of rows is summed up.
    pub aggregate: Option<Aggregate>,
    /// How numbers are put in bins.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bin: Option<Bin>,
    /// The period by which times are grouped.
    #[serde(default, skip_serializing_if = "is_default")]
    pub time_unit: Option<TimeUnit>,
    /// Whether the aggregate is shown as a share of the whole.
    #[serde(default, skip_serializing_if = "is_default")]
    pub share: bool,
}

/// The bins of a histogram.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Bin {
    /// A round width that suits the data.
    Auto,
    /// This width.
    Step(f64),
    /// This many.
    Count(usize),
}

impl Field {
    /// A column as it is.
    pub fn of(column: &str) -> Self {
        Self { column: Some(column.to_owned()), ..Self::default() }
    }

    /// The number of rows.
    pub fn count() -> Self {
        Self { aggregate: Some(Aggregate::Count), ..Self::default() }
    }

    /// An aggregate of a column.
    pub fn aggregated(aggregate: Aggregate, column: &str) -> Self {
        Self { aggregate: Some(aggregate), ..Self::of(column) }
    }
}

/// One of the two position channels.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Axis {
    X,
    Y,
}

/// A direction of sorting.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Order {
    Asc,
    Desc,
}

/// An order of the categories.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sort {
    /// By the categories themselves, or by their measure.
    pub by: Axis,
    /// Which way.
    pub order: Order,
    /// Keeps only the first so many. Where x is a timeline and there are colours, it counts the colours.
    #[serde(default, skip_serializing_if = "is_default")]
    pub limit: Option<usize>,
}

/// The direction in which bars grow.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Orientation {
    Vertical,
    Horizontal,
}

/// The author's finish. Whatever is not set is worked out from the data.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Style {
    /// The title.
    pub title: Option<String>,
    /// Where the data come from, written under the chart.
    pub source: Option<String>,
    /// The name of the x field's axis.
    pub x_label: Option<String>,
    /// The name of the y field's axis.
    pub y_label: Option<String>,
    /// The width of the whole picture in pixels.
    pub width: Option<u32>,
    /// Its height.
    pub height: Option<u32>,
    /// The colours of the series, in the order of the legend.
    pub colors: Vec<Color>,
    /// The direction of bars and boxes.
    pub orientation: Option<Orientation>,
    /// The axes with a logarithmic scale.
    pub log: Vec<Axis>,
    /// How many facets stand in a row.
    #[serde(skip_serializing_if = "is_default")]
    pub columns: Option<usize>,
}

impl Style {
    /// This style, with whatever the other sets in its place.
    pub fn with(&self, other: &Self) -> Self {
        let (base, other) = (self.clone(), other.clone());
        Self {
            title: other.title.or(base.title),
            source: other.source.or(base.source),
            x_label: other.x_label.or(base.x_label),
            y_label: other.y_label.or(base.y_label),
            width: other.width.or(base.width),
            height: other.height.or(base.height),
            colors: if other.colors.is_empty() { base.colors } else { other.colors },
            orientation: other.orientation.or(base.orientation),
            columns: other.columns.or(base.columns),
            log: if other.log.is_empty() { base.log } else { other.log },
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        for (what, size, least) in [("width", self.width, 300), ("height", self.height, 200)] {
            if size.is_some_and(|size| !(least..=5000).contains(&size)) {
                return Err(Error::Size { what, least, most: 5000 });
            }
        }
        Ok(())
    }
}

impl Layer {
    /// The field that the marks measure: a heat map's colour, and otherwise y.
    pub fn measure(&self) -> &Field {
        self.encoding.color.as_ref().filter(|_| self.mark == Mark::Rect).unwrap_or(&self.encoding.y)
    }
}

impl Chart {
    /// A chart of one layer and nothing else.
    pub fn new(mark: Mark, x: Field, y: Field) -> Self {
        let layer = Layer {
            mark,
            encoding: Encoding { x, y, beside: Vec::new(), color: None, size: None },
            layout: None,
            finish: Finish::default(),
        };
        Self { transforms: Vec::new(), layers: vec![layer], facet: None, sort: None, style: Style::default() }
    }

    /// All of its filters as one.
    pub fn filter(&self) -> Filter {
        let filters = self
            .transforms
            .iter()
            .filter_map(|step| if let Transform::Filter(filter) = step { Some(filter) } else { None });
        filters.fold(Filter::default(), |all, filter| all.and(filter))
    }

    /// Its comparisons of the measure.
    pub fn having(&self) -> impl Iterator<Item = (Op, f64)> {
        self.transforms
            .iter()
            .filter_map(|step| if let Transform::Having(op, bound) = step { Some((*op, *bound)) } else { None })
    }

    /// Its unpivoting, if it has one.
    pub fn unpivot(&self) -> Option<&Unpivot> {
        self.transforms
            .iter()
            .find_map(|step| if let Transform::Unpivot(unpivot) = step { Some(unpivot) } else { None })
    }

    /// The chart for another table of the same kind, in which a wide table may have gained or lost periods.
    pub fn following(&self, profile: &table::Profile) -> Self {
        let mut chart = self.clone();
        for transform in &mut chart.transforms {
            if let (Transform::Unpivot(unpivot), Some(periods)) = (transform, profile.periods()) {
                unpivot.columns = periods.columns;
            }
        }
        chart
    }

    /// What a field's column stands for: a computed column's formula, or the column itself.
    pub fn formula(&self, field: &Field) -> Option<Formula> {
        let column = field.column.as_deref()?;
        let computed = self.transforms.iter().find_map(|step| match step {
            Transform::Calculate(name, formula) if name == column => Some(formula.clone()),
            _ => None,
        });
        Some(computed.unwrap_or_else(|| column.into()))
    }

    /// Whether a field is one quantity divided by another.
    pub fn is_ratio(&self, field: &Field) -> bool {
        self.formula(field).is_some_and(|formula| formula.is_ratio())
    }

    /// Whether the values of a field's groups add up to that of the whole.
    pub fn is_additive(&self, field: &Field) -> bool {
        matches!(field.aggregate, Some(Aggregate::Count | Aggregate::Sum)) && !self.is_ratio(field)
    }

    /// The layout that a layer's bars or areas are drawn in.
    pub fn layout(&self, layer: &Layer) -> BarLayout {
        let stacks =
            self.is_additive(&layer.encoding.y) && (layer.encoding.beside.is_empty() || layer.mark == Mark::Area);
        match layer.layout {
            _ if !matches!(layer.mark, Mark::Bar | Mark::Area) || self.style.log.contains(&Axis::Y) => {
                BarLayout::Grouped
            }
            Some(layout) => layout,
            None if stacks => BarLayout::Stacked,
            None => BarLayout::Grouped,
        }
    }

    /// The names of the columns that it reads, some perhaps twice, and with those that unpivoting makes.
    pub fn columns(&self) -> Vec<String> {
        let encodings = self.layers.iter().map(|layer| &layer.encoding);
        let fields = encodings.flat_map(|encoding| {
            [&encoding.x, &encoding.y].into_iter().chain(&encoding.beside).chain(&encoding.color).chain(&encoding.size)
        });
        let formulas: Vec<Formula> = fields.chain(&self.facet).filter_map(|field| self.formula(field)).collect();
        let filter = self.filter();
        let tested = filter.conditions().map(|condition| condition.column.as_str());
        let folded =
            self.unpivot().into_iter().flat_map(|unpivot| unpivot.columns.iter().map(|(name, _)| name.as_str()));
        formulas.iter().flat_map(Formula::columns).chain(tested).chain(folded).map(str::to_owned).collect()
    }
}
