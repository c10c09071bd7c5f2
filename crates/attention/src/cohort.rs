//! People, their scores, and where they looked.

use std::collections::BTreeMap;
use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use scene::{Bitmap, Point, Rect};

use crate::sheet::Sheet;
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

/// A row's image and task. A set without tasks has one.
fn case_of<'a>(sheet: &'a Sheet, row: usize) -> Result<[&'a str; 2]> {
    Ok([sheet.name(row, "image")?, sheet.text(row, "task").unwrap_or_default()])
}

/// The picture of an `image`, which may be given with its ending or without.
fn picture(folder: &Path, image: &str) -> Result<Bitmap> {
    let files =
        [".png", ".jpg", ".jpeg", ".PNG", ".JPG", ".JPEG", ""].map(|ending| folder.join(format!("{image}{ending}")));
    let path = files.iter().find(|path| path.is_file()).unwrap_or(&files[0]);
    Bitmap::decode(&std::fs::read(path).map_err(|error| Error::new(path, error))?)
        .map_err(|error| Error::new(path, error))
}

impl Cohort {
    /// A table with a row for each point: `image`, `participant`, `x`, `y` and perhaps `task`, `order`, `correct`, and
    /// `duration_ms`, whose sum is the time taken.
    pub fn of_points(path: &Path) -> Result<Self> {
        Self::with_tasks(&Sheet::open(path)?).map(|(cohort, _)| cohort)
    }

    /// The same, with the task of each case.
    fn with_tasks<'a>(sheet: &'a Sheet) -> Result<(Self, Vec<&'a str>)> {
        let (mut people, mut cases) = (IndexSet::new(), BTreeMap::<_, IndexMap<usize, Viewing>>::new());
        let mut rows = sheet
            .rows()
            .map(|row| Ok((sheet.number(row, "order")?.unwrap_or(0.0), row)))
            .collect::<Result<Vec<_>>>()?;
        rows.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, row) in rows {
            let (person, _) = people.insert_full(sheet.name(row, "participant")?);
            let viewing = cases
                .entry(case_of(sheet, row)?)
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
        let case = |(&[image, task], viewings): (&[&'a str; 2], &IndexMap<usize, Viewing>)| {
            let is_shared = cases.range([image, ""]..).nth(1).is_some_and(|(key, _)| key[0] == image);
            let name = if is_shared { format!("{image}__{task}") } else { image.into() };
            (
                Case { name, image: image.into(), viewings: viewings.values().cloned().collect(), ..Case::default() },
                task,
            )
        };
        let (cases, tasks) = cases.iter().map(case).unzip();
        Ok((Self { people: people.into_iter().map(Into::into).collect(), cases, ..Self::default() }, tasks))
    }

    /// A folder with such a `points.csv`, its `images`, and perhaps `tasks.csv` with each `question` and `scores.csv` with each
    /// `participant` and a column for each test.
    pub fn of_folder(folder: &Path) -> Result<Self> {
        let [points, questions, scores] = ["points.csv", "tasks.csv", "scores.csv"].map(|name| folder.join(name));
        let sheet = Sheet::open(&points)?;
        let (mut cohort, tasks) = Self::with_tasks(&sheet)?;
        for case in &mut cohort.cases {
            case.picture = picture(&folder.join("images"), &case.image)?;
            case.check([case.picture.width, case.picture.height]).map_err(|cause| sheet.fault(cause))?;
        }
        if questions.exists() {
            cohort.add_questions(&Sheet::open(&questions)?, &tasks)?;
        }
        if scores.exists() {
            cohort.add_scores(&Sheet::open(&scores)?)?;
        }
        Ok(cohort)
    }

    /// Where either table gives no task, the image alone must tell the question.
    fn add_questions(&mut self, sheet: &Sheet, tasks: &[&str]) -> Result<()> {
        let mut asked = BTreeMap::<&str, BTreeMap<&str, &str>>::new();
        for row in sheet.rows() {
            let [image, task] = case_of(sheet, row)?;
            asked.entry(image).or_default().insert(task, sheet.text(row, "question")?);
        }
        let mut is_used = false;
        for (case, task) in self.cases.iter_mut().zip(tasks) {
            let Some(all) = asked.get(&*case.image) else { continue };
            let question = match all.get(task).or(all.get("")) {
                None if task.is_empty() && all.len() > 1 => {
                    return Err(sheet.fault(format!("{} has several tasks, so its points need a task too", case.image)));
                }
                None if task.is_empty() => all.values().next(),
                found => found,
            };
            is_used |= question.is_some();
            case.question = question.copied().unwrap_or_default().into();
        }
        if is_used { Ok(()) } else { Err(sheet.fault("no row has the image and the task of any point")) }
    }

    fn add_scores(&mut self, sheet: &Sheet) -> Result<()> {
        let rows =
            sheet.rows().map(|row| Ok((sheet.text(row, "participant")?, row))).collect::<Result<BTreeMap<_, _>>>()?;
        if !self.people.iter().any(|name| rows.contains_key(&**name)) {
            return Err(sheet.fault("no participant in it has any point; spell them alike in both tables"));
        }
        for test in sheet.measures().filter(|name| !name.eq_ignore_ascii_case("participant")) {
            let score = |name: &String| rows.get(&**name).map_or(Ok(None), |&row| sheet.number(row, test));
            self.scores.insert(test.into(), self.people.iter().map(score).collect::<Result<_>>()?);
        }
        Ok(())
    }
}

impl Case {
    /// Refuses points that lie outside a picture of some size.
    pub(crate) fn check(&self, size: [usize; 2]) -> Result<(), String> {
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
pub(crate) fn standings(scores: &[Option<f64>]) -> Vec<Option<f64>> {
    let mut known = stats::quantiles(&Vec::from_iter(scores.iter().flatten().copied())).into_iter();
    scores.iter().map(|score| score.and_then(|_| known.next())).collect()
}
