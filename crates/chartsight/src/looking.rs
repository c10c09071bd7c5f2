//! Where readers will look, and what they may miss.

use std::path::Path;
use std::sync::Arc;

use attention::{Part, Sight};
use scene::{Bitmap, Geometry, Rect, Role};
use serde::Serialize;
use serde_json::json;

use crate::format::{PNG_SCALE, by_ending};
use crate::{Error, Figure, Literacy, LiteracyTest, Look, LookModel, LookPredictor, Problem, Reach, Result};

/// What gets less than this share of a novice's attention is called likely to be missed. It is a judgement.
const MISSED: f64 = 0.06;
/// The endings of pictures. Those that cannot be read are here too, so that they are refused as pictures and not as text.
const PICTURES: [&str; 11] =
    [".png", ".jpg", ".jpeg", ".jfif", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".avif", ".heic"];

/// A chart, or a picture of one.
#[derive(Debug, Clone)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Viewed {
    Chart(Box<Figure>),
    Picture(Bitmap),
}

/// Who looks, and what for.
#[derive(Clone, Default)]
pub struct Gaze {
    /// Their question; empty for none.
    pub question: String,
    /// Their literacy; none for all readers together.
    pub literacy: Option<Literacy>,
    /// The model of readers.
    pub model: Arc<LookPredictor>,
}

/// A prediction of attention.
#[derive(Debug, Clone)]
pub struct Attention {
    /// The map, and its shares.
    pub look: Look,
    /// The picture's width and height.
    pub size: [usize; 2],
}

/// Something that matters, and that a novice is likely not to look at.
#[derive(Debug, Clone, Serialize)]
pub struct Missed {
    /// `cut_axis`, `legend` or `message`.
    pub kind: &'static str,
    /// What it is, and what to do.
    pub text: String,
    /// The predicted share of a novice's attention that comes near it.
    pub share: f64,
}

impl Viewed {
    /// Opens a PNG or JPEG, or else a saved chart or a specification.
    pub fn open(path: &Path, reach: Reach) -> Result<Self> {
        if by_ending(path, &PICTURES.map(|ending| (ending, ()))).is_err() {
            return Ok(Self::Chart(Figure::open(path, reach)?.into()));
        }
        let bytes = std::fs::read(path).map_err(|error| Error::file(path, error))?;
        Ok(Self::Picture(Bitmap::decode(&bytes).map_err(|error| Error::file(path, error))?))
    }

    fn picture(&self, scale: f64) -> Result<Bitmap> {
        Ok(match self {
            Self::Chart(figure) => figure.plot.scene().to_bitmap(scale)?,
            Self::Picture(picture) => picture.clone(),
        })
    }

    /// Predicts where readers look.
    ///
    /// ```
    /// use chartsight::{Data, Gaze, Viewed};
    ///
    /// let data = Data::read("rain", "city,rain\nOslo,760\nRome,800\nLima,16\n".as_bytes(), &Default::default())?;
    /// let chart = Viewed::Chart(data.chart(&"rain by city".into())?.charts.remove(0).into());
    /// let title = |question: &str| chart.look(&Gaze { question: question.into(), ..Gaze::default() }).map(|own| own.look.shares[0]);
    /// assert!(title("")? > title("How wet is Lima?")?);
    /// # Ok::<(), chartsight::Error>(())
    /// ```
    pub fn look(&self, Gaze { question, literacy, model }: &Gaze) -> Result<Attention> {
        let sight = match self {
            Self::Chart(figure) => Sight::of_plot(&figure.plot, question)?,
            Self::Picture(picture) => Sight::of_picture(picture, question),
        };
        let look = match &**model {
            LookPredictor::Cues(model) => model.look(&sight, *literacy),
            LookPredictor::Trained(model) => {
                model.look(&self.picture(1.0)?, &sight, question, literacy.map(|own| own.level))?
            }
        };
        Ok(Attention { look, size: sight.pixels })
    }

    /// A PNG of a heat map over the picture.
    pub fn overlay(&self, attention: &Attention) -> Result<Vec<u8>> {
        Ok(attention::overlay(&self.picture(PNG_SCALE)?, &attention.look.map).to_png()?)
    }

    /// The attention of experts and of novices in a test, and a PNG of both with their difference.
    pub fn compare(&self, gaze: &Gaze, test: LiteracyTest) -> Result<([Attention; 2], Vec<u8>)> {
        let [experts, novices] =
            [1.0, 0.0].map(|level| self.look(&Gaze { literacy: Some(Literacy { level, test }), ..gaze.clone() }));
        let both = [experts?, novices?];
        let png =
            attention::compared(&self.picture(1.0)?, [("Experts", &both[0].look.map), ("Novices", &both[1].look.map)])?
                .to_png()?;
        Ok((both, png))
    }
}

impl Attention {
    /// The JSON that `chartsight look --json` prints.
    pub fn to_json(&self) -> serde_json::Value {
        json!({"shares": serde_json::Value::from_iter(Part::ALL.map(|(name, part)| (name, self.look.shares[part as usize]))), "basis": self.look.basis})
    }

    /// A PNG of the picture's size, which is brighter where there is more attention.
    pub fn to_grey(&self) -> Result<Vec<u8>> {
        Ok(attention::grey(&self.look.map, self.size).to_png()?)
    }

    /// A small PNG that is white where there is none, to be multiplied with the picture.
    pub fn to_tint(&self) -> Result<Vec<u8>> {
        Ok(attention::tint(&self.look.map, self.look.map.size(), self.look.map.max()).to_png()?)
    }
}

impl Figure {
    /// Of a cut axis among its problems, its legend and the rows of a message, those that a novice may not look at.
    pub(crate) fn missed(&self, problems: &[Problem], message: &[usize]) -> Result<Vec<Missed>> {
        let ((scene, places), x) = (self.plot.scene_with_places(), &self.plot.channels().x);
        let of = |role: Role| scene.shapes.iter().filter(move |shape| shape.role == role);
        let categories =
            std::collections::HashSet::<String>::from_iter(x.domain.iter().flatten().map(|value| x.label(value)));
        let numbers = of(Role::TickLabel)
            .filter(|shape| matches!(&shape.geometry, Geometry::Text(text) if !categories.contains(&text.content)));
        let start =
            numbers.map(|shape| shape.bounds()).max_by(|a, b| (a.bottom - a.right).total_cmp(&(b.bottom - b.right)));
        let things: [(_, Vec<Rect>, _, _); 3] = [
            (
                "cut_axis",
                Vec::from_iter(start.filter(|_| problems.iter().any(|problem| problem.kind == "cut_axis"))),
                "where the axis starts",
                "Say so in the title, or start it at zero.",
            ),
            (
                "legend",
                of(Role::Legend).filter(|_| self.plot.has_series()).map(|shape| shape.bounds()).collect(),
                "the legend",
                "Name the series in the title, or give each a panel.",
            ),
            (
                "message",
                message.iter().map(|&row| Rect::around([places[row]]).grown(12.0)).collect(),
                "the marks of the message",
                "Pick them out, and make the message the title.",
            ),
        ];
        if things.iter().all(|(_, rects, ..)| rects.is_empty()) {
            return Ok(Vec::new());
        }
        let look = LookModel::embedded()
            .look(&Sight::of_plot(&self.plot, "")?, Some(Literacy { level: 0.0, test: LiteracyTest::MiniVlat }));
        let missed = |(kind, rects, what, fix): (_, Vec<Rect>, &str, &str)| {
            let share = Some(look.share_near(&rects)).filter(|&share| !rects.is_empty() && share < MISSED)?;
            Some(Missed {
                kind,
                text: format!(
                    "About {:.0}% of a novice's attention is predicted to come near {what}. {fix}",
                    share * 100.0
                ),
                share,
            })
        };
        Ok(things.into_iter().filter_map(missed).collect())
    }
}
