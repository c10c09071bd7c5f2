//! The things that a scene is made of.

use crate::{Color, Text};

/// `[x, y]`, with y growing downwards.
pub type Point = [f64; 2];

/// An upright rectangle.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    /// The rectangle with these opposite corners.
    pub fn between(a: Point, b: Point) -> Self {
        Self { left: a[0].min(b[0]), top: a[1].min(b[1]), right: a[0].max(b[0]), bottom: a[1].max(b[1]) }
    }

    /// The least rectangle that holds the points.
    pub fn around(points: impl IntoIterator<Item = Point>) -> Self {
        let each = points.into_iter().map(|point| Self::between(point, point));
        let join = |a: Self, b: Self| Self {
            left: a.left.min(b.left),
            top: a.top.min(b.top),
            right: a.right.max(b.right),
            bottom: a.bottom.max(b.bottom),
        };
        each.reduce(join).unwrap_or_default()
    }

    /// Its width.
    pub fn width(&self) -> f64 {
        self.right - self.left
    }

    /// Its height.
    pub fn height(&self) -> f64 {
        self.bottom - self.top
    }

    /// Its middle.
    pub fn center(&self) -> Point {
        [(self.left + self.right) / 2.0, (self.top + self.bottom) / 2.0]
    }

    /// The rectangle grown on every side, or shrunk if `margin` is negative.
    pub fn grown(&self, margin: f64) -> Self {
        Self {
            left: self.left - margin,
            top: self.top - margin,
            right: self.right + margin,
            bottom: self.bottom + margin,
        }
    }

    /// Whether the two share any area.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.left < other.right && other.left < self.right && self.top < other.bottom && other.top < self.bottom
    }

    /// Whether the other lies wholly inside.
    pub fn contains(&self, other: &Self) -> bool {
        self.left <= other.left && other.right <= self.right && self.top <= other.top && other.bottom <= self.bottom
    }
}

/// What a shape is to its reader.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    /// The title, or the line under it.
    Title,
    /// A note or the source line.
    Note,
    /// A baseline or a tick.
    Axis,
    /// A grid line.
    Grid,
    /// The label of a tick or a category.
    TickLabel,
    /// The name of an axis.
    AxisTitle,
    /// A swatch, a legend's text or a series' own label.
    Legend,
    /// The name of a small multiple.
    FacetTitle,
    /// A bar, line, point, slice or cell that stands for data.
    Mark,
    /// A number or name written on a mark, or the line that leads to it.
    MarkLabel,
    /// A node of a network.
    Node,
    /// An edge of a network, or its arrow.
    Edge,
}

impl Role {
    /// Its name as a class in SVG and as a group in a scene graph.
    pub(crate) fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// Where a shape is.
#[derive(Debug, Clone)]
pub enum Geometry {
    /// A rectangle.
    Rect(Rect),
    /// A centre and a radius.
    Circle(Point, f64),
    /// An open line through points.
    Line(Vec<Point>),
    /// A closed outline.
    Polygon(Vec<Point>),
    /// A slice of a disc: its centre, radius, and two angles in turns clockwise from the top.
    Wedge(Point, f64, [f64; 2]),
    /// Straight lines that are too many to be shapes of their own.
    Segments(Vec<[Point; 2]>),
    /// The centres of discs that are too many to be shapes of their own, and their radius.
    Dots(Vec<Point>, f64),
    /// One line of text. Its outline is a halo behind it.
    Text(Text),
}

/// An outline.
#[derive(Debug, Clone, Copy, PartialEq)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Stroke {
    pub color: Color,
    pub width: f64,
    pub dashed: bool,
}

/// One drawn thing.
#[derive(Debug, Clone)]
pub struct Shape {
    /// What it is.
    pub role: Role,
    /// Where it is.
    pub geometry: Geometry,
    /// The colour inside it.
    pub fill: Option<Color>,
    /// Its outline.
    pub stroke: Option<Stroke>,
    /// From 0 to 1.
    pub opacity: f64,
    /// The index of the datum that it stands for; for a line or an area, that of its first point.
    pub datum: Option<usize>,
}

impl Shape {
    /// A filled shape.
    pub fn filled(role: Role, geometry: Geometry, fill: Color) -> Self {
        Self { role, geometry, fill: Some(fill), stroke: None, opacity: 1.0, datum: None }
    }

    /// A line through points.
    pub fn line(role: Role, points: Vec<Point>, color: Color, width: f64) -> Self {
        Self { fill: None, ..Self::filled(role, Geometry::Line(points), color) }.outlined(color, width)
    }

    /// The shape with an outline.
    pub fn outlined(self, color: Color, width: f64) -> Self {
        Self { stroke: Some(Stroke { color, width, dashed: false }), ..self }
    }

    /// The shape with its outline dashed.
    pub fn dashed(self) -> Self {
        Self { stroke: self.stroke.map(|stroke| Stroke { dashed: true, ..stroke }), ..self }
    }

    /// The shape made translucent.
    pub fn faded(self, opacity: f64) -> Self {
        Self { opacity, ..self }
    }

    /// The shape tied to a datum.
    pub fn of(self, datum: usize) -> Self {
        Self { datum: Some(datum), ..self }
    }

    /// Its middle.
    pub fn center(&self) -> Point {
        let Geometry::Wedge([x, y], radius, [from, to]) = self.geometry else { return self.bounds().center() };
        let (across, up) = ((from + to) * std::f64::consts::PI).sin_cos();
        [x + across * radius * 0.6, y - up * radius * 0.6]
    }

    /// A rectangle that holds the shape, its outline aside.
    pub fn bounds(&self) -> Rect {
        match &self.geometry {
            Geometry::Rect(rect) => *rect,
            Geometry::Circle(center, radius) | Geometry::Wedge(center, radius, _) => {
                Rect::between(*center, *center).grown(*radius)
            }
            Geometry::Text(text) => text.bounds(),
            Geometry::Line(points) | Geometry::Polygon(points) => Rect::around(points.iter().copied()),
            Geometry::Segments(segments) => Rect::around(segments.iter().flatten().copied()),
            Geometry::Dots(centers, radius) => Rect::around(centers.iter().copied()).grown(*radius),
        }
    }
}
