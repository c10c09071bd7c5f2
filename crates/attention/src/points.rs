//! A folder of pictures, with the points that people looked at.

use std::collections::BTreeMap;
use std::path::Path;

use scene::{Bitmap, Point};
use table::{Cells, Contents, ReadOptions};

use crate::{Error, Result};

/// One picture with one task.
pub(crate) struct Case {
    pub image: String,
    pub question: String,
    pub picture: Bitmap,
    /// Each participant's points, in the picture's pixels.
    pub viewings: Vec<Vec<Point>>,
}

struct Sheet<'a>(Cells, &'a Path);

impl<'a> Sheet<'a> {
    fn open(path: &'a Path) -> Result<Self> {
        let options = ReadOptions::default();
        Ok(Self(
            Contents::open(path, &options)
                .and_then(|contents| contents.cells(&options))
                .map_err(|error| Error::new(path, error))?,
            path,
        ))
    }

    fn column(&self, name: &str) -> Result<usize> {
        self.0
            .names
            .iter()
            .position(|own| own.eq_ignore_ascii_case(name))
            .ok_or_else(|| Error::new(self.1, format!("it has no column {name}")))
    }

    /// A row's image and task. A set without tasks has one.
    fn case(&self, row: usize) -> Result<[String; 2]> {
        Ok([
            self.0.text(row, self.column("image")?).into(),
            self.column("task").map_or("", |task| self.0.text(row, task)).into(),
        ])
    }
}

pub(crate) fn read(folder: &Path) -> Result<Vec<Case>> {
    let [points, tasks] = ["points.csv", "tasks.csv"].map(|name| folder.join(name));
    let (sheet, mut cases, mut questions) =
        (Sheet::open(&points)?, BTreeMap::<_, BTreeMap<&str, Vec<Point>>>::new(), BTreeMap::new());
    let (person, [x, y]) = (sheet.column("participant")?, [sheet.column("x")?, sheet.column("y")?]);
    for row in 0..sheet.0.rows {
        let number = |column: usize| {
            sheet
                .0
                .value(row, column)
                .parse()
                .map_err(|_| Error::new(&points, format!("row {} of the data has no number for x or y", row + 1)))
        };
        cases
            .entry(sheet.case(row)?)
            .or_default()
            .entry(sheet.0.text(row, person))
            .or_default()
            .push([number(x)?, number(y)?]);
    }
    if let Some(sheet) = tasks.exists().then(|| Sheet::open(&tasks)).transpose()? {
        for row in 0..sheet.0.rows {
            questions.insert(sheet.case(row)?, sheet.0.text(row, sheet.column("question")?).to_owned());
        }
    }
    let case = |(key, people): ([String; 2], BTreeMap<&str, Vec<Point>>)| {
        let files = ["png", "jpg", "jpeg"].map(|ending| folder.join("images").join(format!("{}.{ending}", key[0])));
        let path = files.iter().find(|path| path.exists()).unwrap_or(&files[0]);
        let picture = Bitmap::decode(&std::fs::read(path).map_err(|error| Error::new(path, error))?)
            .map_err(|error| Error::new(path, error))?;
        if people
            .values()
            .flatten()
            .any(|[x, y]| !(0.0..=picture.width as f64).contains(x) || !(0.0..=picture.height as f64).contains(y))
        {
            return Err(Error::new(
                &points,
                format!("a point of {} lies outside its picture; x and y are in the picture's own pixels", key[0]),
            ));
        }
        Ok(Case {
            question: questions.get(&key).cloned().unwrap_or_default(),
            image: key[0].clone(),
            picture,
            viewings: people.into_values().collect(),
        })
    };
    cases.into_iter().map(case).collect()
}
