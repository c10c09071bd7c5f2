//! Puts the trials that a reader has not answered to it.

use std::path::Path;
use std::sync::Mutex;
use std::time::Instant;

use llm::{Ending, Message, Request, Role};
use serde::Serialize;

use crate::design::place_of;
use crate::picture::Picture;
use crate::prompt::Script;
use crate::store::Store;
use crate::study::{Prepared, png};
use crate::{Error, Question, Reader, Respondent, Result, Study, Trial};

/// A run stops after so many failures with no answer between them.
const MOST_FAILURES: usize = 12;
/// Trials times samples. Each is held in memory until it is answered.
const MOST_ANSWERS: usize = 1_000_000;
/// What a reply to an earlier turn is reckoned to add to a prompt.
const TURN_TOKENS: usize = 200;

/// Which trials to run, and how.
#[derive(Debug, Clone)]
pub struct Selection {
    /// Factors, each with a level that a trial must have. Of several levels of one factor, any will do.
    pub only: Vec<(String, String)>,
    /// So many of those, in an order that is random but always the same.
    pub limit: Option<usize>,
    /// The most questions that are open at once.
    pub concurrency: usize,
    /// Whether to go on if the design has changed in trials that have answers.
    pub accepts_changes: bool,
}

impl Default for Selection {
    fn default() -> Self {
        Self { only: Vec::new(), limit: None, concurrency: 4, accepts_changes: false }
    }
}

/// How far a run has come.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Progress {
    /// The answers that were in the store already.
    pub resumed: usize,
    /// The answers that were missing.
    pub missing: usize,
    /// How many of those are now stored.
    pub answered: usize,
    /// How many got an error, and will be asked again by the next run.
    pub failed: usize,
    /// What the user should know, such as the first of those errors.
    pub warnings: Vec<String>,
}

/// What a run would do.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Forecast {
    /// The answers that are missing.
    pub trials: usize,
    /// The requests that those take.
    pub calls: usize,
    /// An estimate of the tokens in all their prompts.
    pub tokens: usize,
    /// The first trial of each condition, by the condition's name.
    pub prompts: indexmap::IndexMap<String, String>,
    /// Whether the design has changed.
    pub warnings: Vec<String>,
}

/// An answer that is missing, with the replies that it has so far.
struct Job<'a> {
    trial: &'a Trial,
    script: &'a Script,
    sample: usize,
    replies: Vec<String>,
}

impl Job<'_> {
    /// The conversation up to a turn, in which `replies` answer the turns before.
    fn messages(&self, replies: &[String], png: &dyn Fn(&Picture) -> Result<Vec<u8>>) -> Result<Vec<Message>> {
        let mut messages =
            self.script.lead.iter().map(|(role, prompt)| prompt.message(*role, png)).collect::<Result<Vec<_>>>()?;
        for (turn, reply) in self.script.turns.iter().zip(replies.iter().map(Some).chain([None])) {
            messages.push(turn.message(Role::User, png)?);
            messages.extend(reply.map(|reply| Message::new(Role::Assistant, llm::Reply::conclusion(reply))));
        }
        Ok(messages)
    }
}

/// What the workers of a run share.
struct Run<'a> {
    prepared: &'a Prepared,
    folder: &'a Path,
    store: Mutex<&'a mut Store>,
    reader: i64,
    respondent: &'a dyn Respondent,
}

impl Run<'_> {
    fn answer(&self, job: &Job) -> Result<()> {
        let (Job { trial, script, sample, .. }, mut replies) = (job, job.replies.clone());
        loop {
            let messages = match self.respondent.reads_messages() {
                true => job.messages(&replies, &|picture| png(self.folder, picture))?,
                false => Vec::new(),
            };
            let start = Instant::now();
            let (stimulus, is_last) =
                (&self.prepared.plan.stimuli[&trial.stimulus], replies.len() + 1 >= script.turns.len());
            let question = Question {
                trial,
                stimulus,
                messages: &messages,
                temperature: script.temperature,
                sample: *sample,
                is_last,
                kind: self.prepared.design.kind,
            };
            let reply = self.respondent.reply(&question)?;
            // There is no going on from a turn that was not answered.
            let is_last = is_last || reply.ending != Ending::Complete || llm::Reply::conclusion(&reply.text).is_empty();
            let seconds = Some(start.elapsed().as_millis() as f64 / 1e3);
            let is_new = self.store.lock().expect("no holder panics").add(
                (&trial.id, self.reader, *sample),
                replies.len(),
                is_last,
                &reply,
                seconds,
            )?;
            // If it is not new, another run has this conversation.
            if is_last || !is_new {
                return Ok(());
            }
            replies.push(reply.text);
        }
    }
}

impl Prepared {
    fn warnings(&self) -> Vec<String> {
        let warning = |what: &String| {
            format!(
                "Since answers were stored, {what}; {} of them are to trials that are no longer in it.",
                self.orphans
            )
        };
        self.change.iter().map(warning).collect()
    }
}

impl Study {
    /// The answers that are missing, and the number that are there.
    fn jobs<'p>(
        &self,
        prepared: &'p Prepared,
        reader: Option<i64>,
        selection: &Selection,
    ) -> Result<(Vec<Job<'p>>, usize)> {
        let mut trials = Vec::from_iter(prepared.plan.trials.values());
        for (factor, level) in &selection.only {
            place_of("factor", factor, trials[0].0.factors.keys().map(String::as_str))
                .and_then(|_| place_of(factor, level, trials.iter().map(|(trial, _)| trial.level(factor))))
                .map_err(|error| Error::Run(format!("--only: {}", error.cause())))?;
        }
        let is_wanted = |trial: &Trial, factor: &String| {
            selection.only.iter().any(|(own, level)| own == factor && trial.level(factor) == level)
        };
        trials.retain(|(trial, _)| selection.only.iter().all(|(factor, _)| is_wanted(trial, factor)));
        // An id is a hash, so a run that is stopped early is a fair sample.
        trials.sort_by_key(|(trial, _)| &trial.id);
        trials.truncate(selection.limit.unwrap_or(usize::MAX));
        let (mut begun, samples) = (
            reader.map(|reader| self.store.begun(reader)).transpose()?.unwrap_or_default(),
            prepared.design.common.samples,
        );
        if trials.len() * samples > MOST_ANSWERS {
            return Err(Error::Run(format!(
                "{} trials of {samples} samples each are over a run's limit of a million answers; lower the design's samples, or give --only or --limit",
                trials.len()
            )));
        }
        let all = (0..samples).flat_map(|sample| trials.iter().map(move |(trial, script)| (trial, script, sample)));
        let jobs: Vec<Job> = all
            .filter_map(|(trial, script, sample)| {
                Some(Job {
                    replies: begun.remove(&(trial.id.clone(), sample)).unwrap_or(Some(Vec::new()))?,
                    trial,
                    script,
                    sample,
                })
            })
            .collect();
        let resumed = trials.len() * samples - jobs.len();
        Ok((jobs, resumed))
    }

    /// What running a reader would do. Nothing is sent or stored.
    pub fn forecast(&self, reader: &Reader, selection: &Selection) -> Result<Forecast> {
        let prepared = self.prepare()?;
        let (mut jobs, _) = self.jobs(&prepared, self.store.find(reader)?, selection)?;
        jobs.sort_by_key(|job| prepared.plan.trials.get_index_of(&job.trial.id));
        let mut forecast = Forecast { trials: jobs.len(), warnings: prepared.warnings(), ..Forecast::default() };
        for job in &jobs {
            for turn in job.replies.len()..job.script.turns.len() {
                let request = Request {
                    messages: job.messages(&vec!["<reply>".into(); turn], &|_| Ok(Vec::new()))?,
                    ..Request::default()
                };
                (forecast.calls, forecast.tokens) =
                    (forecast.calls + 1, forecast.tokens + request.tokens() + turn * TURN_TOKENS);
                if turn + 1 == job.script.turns.len() {
                    forecast.prompts.entry(job.trial.condition.clone()).or_insert_with(|| request.to_string());
                }
            }
        }
        Ok(forecast)
    }

    /// Has a reader answer what it has not yet, and stores each reply as it comes. `watch` is told after each answer.
    pub fn run(
        &mut self,
        respondent: &dyn Respondent,
        selection: &Selection,
        watch: &(dyn Fn(&Progress) + Sync),
    ) -> Result<Progress> {
        let prepared = self.adopt(selection.accepts_changes)?;
        let reader = self.store.enrol(&respondent.reader())?;
        let (jobs, resumed) = self.jobs(&prepared, Some(reader), selection)?;
        let progress = Progress { resumed, missing: jobs.len(), warnings: prepared.warnings(), ..Progress::default() };
        watch(&progress);
        let run =
            Run { prepared: &prepared, folder: &self.folder, store: Mutex::new(&mut self.store), reader, respondent };
        let shared = Mutex::new((jobs.iter(), progress, 0, None));
        let next = || Some(shared.lock().expect("no holder panics")).filter(|shared| shared.3.is_none())?.0.next();
        let work = || {
            while let Some(job) = next() {
                let outcome = run.answer(job);
                let (_, progress, failures, stop) = &mut *shared.lock().expect("no holder panics");
                match outcome {
                    Ok(()) => (progress.answered, *failures) = (progress.answered + 1, 0),
                    Err(Error::Model(error @ llm::Error::Failed { .. })) if *failures + 1 < MOST_FAILURES => {
                        progress
                            .warnings
                            .extend((progress.failed == 0).then(|| format!("The first trial that failed: {error}")));
                        (progress.failed, *failures) = (progress.failed + 1, *failures + 1);
                    }
                    Err(error) => _ = stop.get_or_insert(error),
                }
                watch(progress);
            }
        };
        std::thread::scope(|scope| (0..selection.concurrency.clamp(1, 256)).for_each(|_| _ = scope.spawn(work)));
        match shared.into_inner().expect("no holder panics") {
            (_, progress, _, Some(error)) => Err(Error::Run(format!(
                "{error}. The run is stopped with {} answers stored, and the same command resumes it",
                progress.resumed + progress.answered
            ))),
            (_, progress, ..) => Ok(progress),
        }
    }
}
