//! One beam search over the six steps, whoever answers them.

use chart::Mark;

use crate::options::encoding;
use crate::reading::Reading;
use crate::step::{Decision, How, Place, Slot};
use crate::{Answer, Answerer, Context, Draft, Result, Step};

/// How many drafts go on from each step, unless more charts are asked for.
const BEAM: usize = 12;
/// How much likelier, as a logarithm, a follow-up is to keep an answer that it does not speak of.
const STICKINESS: f32 = 5.0;

/// A draft on its way through the steps.
#[derive(Clone)]
pub(crate) struct Path {
    pub draft: Draft,
    pub score: f32,
    /// What the question said outright that the draft does not do.
    pub broken: Vec<&'static str>,
}

/// Merges drafts that a reader would call one chart, adding up their probabilities, and ranks them again.
fn distinct(reading: &Reading, paths: Vec<Path>) -> Vec<Path> {
    let essence = |draft: &Draft| {
        let mut draft = draft.clone();
        let slots = &mut draft.placement.slots;
        if draft.form.mark == Mark::Point && slots[0].map(|slot| slot.term) > slots[1].map(|slot| slot.term) {
            slots.swap(0, 1);
        }
        // Where each row is a group of its own, every aggregate of a column is the column.
        if slots[0].and_then(|slot| slot.term).is_some_and(|term| reading.terms[term].is_unique)
            && slots[0].is_some_and(|slot| slot.how == How::Plain)
        {
            slots[1].iter_mut().filter(|slot| slot.term.is_some()).for_each(|slot| slot.how = How::Plain);
        }
        (draft.conditions, draft.form, draft.placement, draft.sort.filter(|_| reading.demands.is_sorted))
    };
    let mut merged: Vec<(_, Path)> = Vec::new();
    for path in paths {
        let essence = essence(&path.draft);
        match merged.iter_mut().find(|(other, _)| *other == essence) {
            Some((_, best)) => {
                best.score += (path.score - best.score).exp().ln_1p();
                // An aggregate of single rows is better left out.
                if path.draft.derived.is_empty() && !best.draft.derived.is_empty() {
                    best.draft = path.draft;
                }
            }
            None => merged.push((essence, path)),
        }
    }
    merged.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
    merged.into_iter().map(|(_, path)| path).collect()
}

impl Context<'_> {
    fn advance(&self, answerer: &dyn Answerer, paths: &[Path], step: Step) -> Result<Vec<Path>> {
        if let Some(decision) = &self.fixed[step as usize] {
            // A given encoding is taken as it is; a given mark must be able to show the fields.
            let is_free = step != Step::Mark || self.fixed[Step::Encoding as usize].is_some();
            let given = paths.iter().map(|path| Path { draft: path.draft.with(decision.clone()), ..path.clone() });
            return Ok(given
                .filter(|Path { draft, .. }| is_free || encoding::can_draw(&self.reading, draft, draft.form.mark))
                .collect());
        }
        let (beam, mut next) = (Vec::from_iter(paths.iter().map(|path| (&path.draft, path.score))), Vec::new());
        for (path, answers) in paths.iter().zip(answerer.answer_all(self, &beam, step)?) {
            self.branch(path, step, answers, &mut next);
        }
        Ok(next)
    }

    fn branch(&self, path: &Path, step: Step, mut answers: Vec<(Answer, f32)>, paths: &mut Vec<Path>) {
        if let (Step::Mark, Some(Decision::Encoding(placement))) = (step, &self.fixed[Step::Encoding as usize]) {
            answers.retain(|(answer, _)| matches!(&answer.0, Decision::Mark(form) if encoding::is_valid(&self.reading, &path.draft, form.mark, placement)));
        }
        for (Answer(decision), mut score) in answers {
            if let Some(earlier) = &self.earlier[step as usize] {
                let text = self.reading.write(&decision);
                score += STICKINESS
                    * f32::from(text == *earlier || step == Step::Encoding && text.starts_with(&format!("{earlier},")));
            }
            if let Decision::Columns(columns) = &decision {
                score += 2.0 * STICKINESS * f32::from(self.kept_columns == Some(columns.len()));
            }
            let draft = path.draft.with(decision);
            let broken = [path.broken.clone(), self.reading.broken(&draft, step)].concat();
            paths.push(Path { score: path.score + score - self.reading.faults(&draft, step), draft, broken });
        }
    }

    /// Distinct finished drafts, the best first. Only those that break the fewest demands are kept.
    pub(crate) fn search(&self, answerer: &dyn Answerer, wanted: usize) -> Result<Vec<Path>> {
        let mut paths = Vec::new();
        // A narrow beam can lose every draft that would have met a demand of a later step.
        for width in [BEAM.max(wanted * 3), 8 * BEAM.max(wanted)] {
            paths = vec![Path { draft: Draft::default(), score: 0.0, broken: Vec::new() }];
            for step in Step::ALL {
                let mut next = self.advance(answerer, &paths, step)?;
                next.sort_by(|a, b| a.broken.len().cmp(&b.broken.len()).then(b.score.total_cmp(&a.score)));
                next.truncate(
                    if step >= Step::Mark { width * 3 / 2 } else { width } * if step == Step::Sort { 5 } else { 1 },
                );
                paths = next;
            }
            let fewest = paths.first().map_or(0, |best| best.broken.len());
            paths.retain(|path| path.broken.len() == fewest);
            paths = distinct(&self.reading, paths);

            // One bar for the whole table can be the answer, but it is no alternative to a chart.
            let is_lone = |path: &Path| path.draft.placement.at(Place::X) == Some(Slot::default());
            if paths.first().is_some_and(|best| !is_lone(best)) {
                paths.retain(|path| !is_lone(path));
            }
            if fewest == 0 && paths.len() >= wanted {
                break;
            }
        }
        Ok(paths)
    }
}
