//! People, their scores, and where they looked.

use std::collections::BTreeMap;
use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use scene::{Bitmap, Point, Rect};
use table::{Cells, Contents, ReadOptions};

use crate::{Error, Result};

/// One person's look at one chart.
#[derive(Debug, Clone, Default)]
pub struct Viewing {
    /// Their place among the people.
    pub person: usize,
    /// Their clicks or fixations, in the picture's pixels.
    pub points: Vec<Point>,
    /// How long they took.
    pub seconds: Option<f64>,
    /// Whether their answer was right.
    pub is_correct: Option<bool>,
}

/// One picture with one question.
#[derive(Debug, Clone, Default)]
pub struct Case {
    /// Its own name.
    pub name: String,
    /// The name of its picture, which other cases may share.
    pub image: String,
    /// Its question, if any.
    pub question: String,
    /// Its options, if they are known.
    pub options: Vec<String>,
    /// Its picture; an empty one for points that come without theirs.
    pub picture: Bitmap,
    /// Its title, labels and legend, if it is a chart of ours.
    pub regions: [Vec<Rect>; 3],
    /// At most one for each person.
    pub viewings: Vec<Viewing>,
}

/// Everyone in a study.
#[derive(Debug, Clone, Default)]
pub struct Cohort {
    /// Their names.
    pub people: Vec<String>,
    /// For each test of literacy, each person's score.
    pub scores: IndexMap<String, Vec<Option<f64>>>,
    /// What they looked at.
    pub cases: Vec<Case>,
}

pub(crate) struct Sheet<'a>(pub Cells, &'a Path);

impl<'a> Sheet<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        let options = ReadOptions::default();
        Ok(Self(
            Contents::open(path, &options)
                .and_then(|contents| contents.cells(&options))
                .map_err(|error| Error::new(path, error))?,
            path,
        ))
    }

    fn column(&self, name: &str) -> Option<usize> {
        self.0.names.iter().position(|own| table::words(own) == table::words(name))
    }

    pub fn text(&self, row: usize, name: &str) -> Result<&str> {
        Ok(self.0.text(row, self.column(name).ok_or_else(|| Error::new(self.1, format!("it has no column {name}")))?))
    }

    /// None for an empty cell, or a column that is not there. True and false are 1 and 0.
    pub fn number(&self, row: usize, name: &str) -> Result<Option<f64>> {
        let Some(text) = self.column(name).map(|column| self.0.value(row, column)).filter(|text| !text.is_empty())
        else {
            return Ok(None);
        };
        let number = text
            .parse()
            .ok()
            .or(text.to_lowercase().parse::<bool>().ok().map(f64::from))
            .filter(|number| number.is_finite());
        number
            .map(Some)
            .ok_or_else(|| Error::new(self.1, format!("in row {} of the data, {name} is no number", row + 1)))
    }

    pub fn needed(&self, row: usize, name: &str) -> Result<f64> {
        self.number(row, name)?.ok_or_else(|| Error::new(self.1, format!("row {} of the data has no {name}", row + 1)))
    }

    /// A row's image and task. A set without tasks has one.
    fn case(&self, row: usize) -> Result<[String; 2]> {
        Ok([self.text(row, "image")?.into(), self.text(row, "task").unwrap_or_default().into()])
    }
}

impl Cohort {
    /// A table with a row for each point: `image`, `participant`, `x`, `y` and perhaps `task`, `order`, `correct`, and
    /// `duration_ms`, whose sum is the time taken.
    pub fn of_points(path: &Path) -> Result<Self> {
        let (sheet, mut people, mut cases) =
            (Sheet::open(path)?, IndexSet::new(), BTreeMap::<_, IndexMap<usize, Viewing>>::new());
        let mut rows = (0..sheet.0.rows)
            .map(|row| Ok((sheet.number(row, "order")?.unwrap_or(0.0), row)))
            .collect::<Result<Vec<_>>>()?;
        rows.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, row) in rows {
            let (person, _) = people.insert_full(sheet.text(row, "participant")?);
            let viewing = cases
                .entry(sheet.case(row)?)
                .or_default()
                .entry(person)
                .or_insert(Viewing { person, ..Viewing::default() });
            viewing.points.push([sheet.needed(row, "x")?, sheet.needed(row, "y")?]);
            viewing.seconds = sheet
                .number(row, "duration_ms")?
                .map(|time| time / 1e3)
                .into_iter()
                .chain(viewing.seconds)
                .reduce(|a, b| a + b);
            viewing.is_correct = sheet.number(row, "correct")?.map(|own| own > 0.0).or(viewing.is_correct);
        }
        let case = |([image, task], viewings): (&[String; 2], &IndexMap<usize, Viewing>)| {
            let is_shared = cases.keys().filter(|key| key[0] == *image).count() > 1;
            let name = if is_shared { format!("{image}__{task}") } else { image.clone() };
            Case { name, image: image.clone(), viewings: viewings.values().cloned().collect(), ..Case::default() }
        };
        Ok(Self {
            people: people.into_iter().map(Into::into).collect(),
            cases: cases.iter().map(case).collect(),
            ..Self::default()
        })
    }

    /// A folder with such a `points.csv`, its `images`, and perhaps `tasks.csv` with each `question` and `scores.csv` with each
    /// `participant` and a column for each test.
    pub fn of_folder(folder: &Path) -> Result<Self> {
        let [points, tasks, scores] = ["points.csv", "tasks.csv", "scores.csv"].map(|name| folder.join(name));
        let (mut cohort, tasks) = (Self::of_points(&points)?, tasks.exists().then(|| Sheet::open(&tasks)).transpose()?);
        for case in &mut cohort.cases {
            let files =
                ["png", "jpg", "jpeg"].map(|ending| folder.join("images").join(format!("{}.{ending}", case.image)));
            let path = files.iter().find(|path| path.exists()).unwrap_or(&files[0]);
            case.picture = Bitmap::decode(&std::fs::read(path).map_err(|error| Error::new(path, error))?)
                .map_err(|error| Error::new(path, error))?;
            case.check([case.picture.width, case.picture.height]).map_err(|cause| Error::new(&points, cause))?;
            for (sheet, row) in tasks.iter().flat_map(|sheet| (0..sheet.0.rows).map(move |row| (sheet, row))) {
                if sheet.case(row).map(|[image, task]| [format!("{image}__{task}"), image].contains(&case.name))? {
                    case.question = sheet.text(row, "question")?.into();
                }
            }
        }
        if let Some(sheet) = scores.exists().then(|| Sheet::open(&scores)).transpose()? {
            let rows = (0..sheet.0.rows)
                .map(|row| Ok((sheet.text(row, "participant")?, row)))
                .collect::<Result<BTreeMap<_, _>>>()?;
            for test in sheet.0.names.iter().filter(|name| !name.eq_ignore_ascii_case("participant")) {
                let score = |name: &String| rows.get(&**name).map_or(Ok(None), |&row| sheet.number(row, test));
                cohort.scores.insert(test.clone(), cohort.people.iter().map(score).collect::<Result<_>>()?);
            }
        }
        Ok(cohort)
    }
}

impl Case {
    /// Refuses points that lie outside a picture of some size.
    pub fn check(&self, size: [usize; 2]) -> Result<(), String> {
        match self
            .viewings
            .iter()
            .flat_map(|viewing| &viewing.points)
            .all(|point| [0, 1].iter().all(|&axis| (0.0..=size[axis] as f64).contains(&point[axis])))
        {
            true => Ok(()),
            false => Err(format!(
                "a point of {} lies outside its {} by {} pixels; x and y are in the picture's own",
                self.name, size[0], size[1]
            )),
        }
    }
}

/// Each person's standing among those that have a score, from 0 to 1.
pub fn standings(scores: &[Option<f64>]) -> Vec<Option<f64>> {
    let mut known = stats::quantiles(&Vec::from_iter(scores.iter().flatten().copied())).into_iter();
    scores.iter().map(|score| score.and_then(|_| known.next())).collect()
}
