//! What readers take away from a chart, and whether a sentence is true.

use serde_json::json;
use takeaway::{Sheet, advise, problems};

use crate::{Advice, Assistant, Check, Data, Figure, Missed, Problem, Result, Takeaway, TakeawayModel};

/// What to find out about a chart.
#[derive(Debug, Clone)]
pub struct Question {
    /// How many takeaways to give.
    pub top: usize,
    /// The message that readers should see.
    pub want: Option<String>,
    /// The model of readers.
    pub model: TakeawayModel,
}

impl Default for Question {
    fn default() -> Self {
        Self { top: 10, want: None, model: TakeawayModel::embedded() }
    }
}

/// How a chart will be read.
#[derive(Debug, Clone)]
pub struct Reading {
    /// What readers are likely to take away, the likeliest first. Each is true.
    pub takeaways: Vec<Takeaway>,
    /// The share of each type of comparison.
    pub types: Vec<(&'static str, f64)>,
    /// What the prediction rests on.
    pub basis: String,
    /// What misleads.
    pub problems: Vec<Problem>,
    /// What matters, and is likely not to be looked at.
    pub missed: Vec<Missed>,
    /// The verdict on the wanted message.
    pub want: Option<Check>,
    /// The ways to show that message, the best first.
    pub advice: Vec<Advice>,
    /// The chart in each of those ways, emphasised and titled. There is at least one if the message is true.
    pub ways: Vec<Figure>,
}

fn check(sheet: &Sheet, text: &str, assistant: Option<&Assistant>) -> Result<Check> {
    Ok(match assistant {
        Some(Assistant { chat, sends_values }) => takeaway::check_with(sheet, text, &**chat, *sends_values),
        None => takeaway::check(sheet, text),
    }?)
}

impl Figure {
    /// Predicts what readers take away, finds what misleads, and says how best to show a message.
    ///
    /// ```
    /// use chartsight::{Data, Question};
    ///
    /// let csv = "store,brand,sales\nNorth,A,3\nNorth,B,5\nSouth,A,4\nSouth,B,9\nWest,A,1\nWest,B,2\n";
    /// let data = Data::read("sales", csv.as_bytes(), &Default::default())?;
    /// let figure = &data.chart(&"sales by store and brand".into())?.charts[0];
    /// let reading = figure.read(&Question { want: Some("B beats A in every store".into()), ..Default::default() })?;
    /// assert_eq!(reading.advice[0].layout, Some("overlaid"));
    /// assert_eq!(reading.ways[0].plot.title(), "B beats A in every store");
    /// # Ok::<(), chartsight::Error>(())
    /// ```
    pub fn read(&self, Question { top, want, model }: &Question) -> Result<Reading> {
        let scene = self.plot.scene();
        let takeaway::Reading { takeaways, types, basis } = takeaway::read(&self.plot, &scene, model, *top);
        let problems = problems(&self.plot, &scene);
        let mut reading = Reading {
            takeaways,
            types: types.into_iter().collect(),
            basis,
            problems,
            missed: Vec::new(),
            want: None,
            advice: Vec::new(),
            ways: Vec::new(),
        };
        if let Some(counsel) = want.as_ref().map(|message| advise(&self.plot, message, model)).transpose()? {
            (reading.want, reading.advice) = (Some(counsel.check), counsel.advice);
            reading.ways = counsel.ways.into_iter().map(|plot| self.with_plot(plot)).collect();
        }
        let message = reading.want.as_ref().filter(|_| !reading.ways.is_empty()).and_then(Check::gist);
        let rows = Vec::from_iter(message.iter().flat_map(|claim| Sheet::of_plot(&self.plot).rows_of(claim)));
        reading.missed = self.missed(&reading.problems, &rows)?;
        Ok(reading)
    }

    /// The rows that each of some of its takeaways is about.
    pub fn rows_of(&self, takeaways: &[Takeaway]) -> Vec<Vec<usize>> {
        let sheet = Sheet::of_plot(&self.plot);
        takeaways.iter().map(|takeaway| sheet.rows_of(&takeaway.claim).into_iter().collect()).collect()
    }

    /// The likeliest takeaway.
    pub fn takeaway(&self) -> Option<Takeaway> {
        self.takeaway_in(&self.plot.scene())
    }

    fn takeaway_in(&self, scene: &scene::Scene) -> Option<Takeaway> {
        takeaway::read(&self.plot, scene, &TakeawayModel::embedded(), 1).takeaways.pop()
    }

    /// The chart's picture, whose description begins with its likeliest takeaway.
    pub(crate) fn described_scene(&self) -> scene::Scene {
        let mut scene = self.plot.scene();
        if let Some(top) = self.takeaway_in(&scene) {
            scene.description = format!("{} {}", top.text, scene.description);
        }
        scene
    }

    /// Decides a sentence or a caption against what the chart shows. `title` says more of what that is.
    pub fn check(&self, text: &str, title: Option<&str>) -> Result<Check> {
        self.check_with(text, title, None)
    }

    /// The same, with a language model to restate what the checker cannot read.
    pub fn check_with(&self, text: &str, title: Option<&str>, assistant: Option<&Assistant>) -> Result<Check> {
        check(&Sheet::of_plot(&self.plot).titled(title), text, assistant)
    }
}

impl Data {
    /// Decides a sentence or a caption against the table. `title` says what the table shows.
    ///
    /// ```
    /// use chartsight::{Data, Verdict};
    ///
    /// let data = Data::read("rain", "city,rain\nOslo,760\nRome,800\nLima,16\n".as_bytes(), &Default::default())?;
    /// assert_eq!(data.check("Rome has 50 times the rain of Lima.", None)?.verdict, Verdict::True);
    /// assert_eq!(data.check("Oslo is the wettest city.", None)?.evidence, "Oslo is 760, while Rome is 800.");
    /// # Ok::<(), chartsight::Error>(())
    /// ```
    pub fn check(&self, text: &str, title: Option<&str>) -> Result<Check> {
        check(&Sheet::of_table(&self.table, title)?, text, self.assistant.as_ref())
    }
}

impl Reading {
    /// The JSON that `chartsight read --json` prints.
    pub fn to_json(&self) -> serde_json::Value {
        let Self { takeaways, types, basis, problems, missed, want, advice, .. } = self;
        let types = serde_json::Value::from_iter(types.iter().copied());
        json!({"takeaways": takeaways, "types": types, "problems": problems, "missed": missed, "advice": advice, "want": want, "basis": basis})
    }
}
