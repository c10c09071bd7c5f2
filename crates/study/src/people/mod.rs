//! People as readers. They answer the same trials as models, into the same store.

mod allot;
pub(crate) mod protocol;
pub(crate) mod roster;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use allot::{Handed, Page, Pool};
use foldhash::HashMap;
use protocol::Protocol;
use roster::{Participant, Recruitment, now};
use serde_json::{Value as Json, json};

use crate::graphs::shuffled;
use crate::picture::Picture;
use crate::plan::{Plan, random};
use crate::screen::{Input, Screen};
use crate::{Error, Reader, ReaderKind, Response, Result, Study};

/// How soon the trials of those who have left are handed out again.
const RECOUNT: Duration = Duration::from_secs(60);
const LONGEST_ID: usize = 200;

/// A study that is open to people. It may be shared between threads.
pub struct Venue {
    folder: PathBuf,
    seed: u64,
    protocol: Protocol,
    plan: Plan,
    pool: Pool,
    checks: Vec<Screen>,
    pictures: HashMap<String, Arc<Picture>>,
    desk: Mutex<Desk>,
}

struct Desk {
    study: Study,
    handed: Handed,
    joined: usize,
    counted: Option<Instant>,
}

/// Random bytes that nobody can guess, as hexadecimal digits.
pub fn secret<const BYTES: usize>() -> String {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).expect("the system has random numbers");
    bytes.map(|byte| format!("{byte:02x}")).concat()
}

impl Venue {
    /// Takes the design as it now stands, unless that would set aside answers to trials that people see.
    pub fn new(study: Study) -> Result<Self> {
        let prepared = match study.adopt(false) {
            // People's answers become the examples in models' prompts, which is no reason to turn more people away.
            Err(changed @ Error::Changed { .. }) => {
                let (prepared, people) = (study.prepare()?, study.records(true)?);
                let trials = &prepared.plan.trials;
                let is_current = |id: &String| people.trials.get_index_of(id).is_some_and(|at| at < people.current);
                let adds = trials.iter().any(|(id, (_, script))| script.screen.is_some() && !is_current(id));
                let taken =
                    people.answers.iter().filter(|answer| people.participants.contains_key(&answer.place.reader));
                let takes_away =
                    taken.map(|answer| &people.trial(answer).id).any(|id| is_current(id) && !trials.contains_key(id));
                if adds || takes_away {
                    return Err(changed);
                }
                prepared
            }
            prepared => prepared?,
        };
        let (plan, seed) = (prepared.plan, prepared.design.common.seed);
        let protocol = prepared.design.people.ok_or(Error::Design("it has no [people] section".into()))?;
        let screens = plan.trials.values().filter_map(|(_, script)| script.screen.as_deref()).chain(&plan.practice);
        Ok(Self {
            folder: study.folder.clone(),
            pictures: screens
                .flat_map(Screen::pictures)
                .map(|picture| (picture.name.clone(), picture.clone()))
                .collect(),
            pool: Pool::new(&plan, &protocol)?,
            checks: protocol.checks.iter().map(protocol::Check::screen).collect(),
            desk: Mutex::new(Desk { study, handed: Handed::default(), joined: 0, counted: None }),
            seed,
            protocol,
            plan,
        })
    }

    fn desk(&self) -> MutexGuard<'_, Desk> {
        self.desk.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What is shown before anything is stored.
    pub fn welcome(&self) -> Json {
        json!({"title": self.protocol.title, "consent": self.protocol.consent})
    }

    /// The PNG of a picture that some page shows.
    pub fn picture(&self, name: &str) -> Result<Option<Vec<u8>>> {
        self.pictures.get(name).map(|picture| crate::study::png(&self.folder, picture)).transpose()
    }

    fn recount(&self, desk: &mut Desk) -> Result<()> {
        let (people, mut handed) = (desk.study.store.participants()?, Handed::default());
        for person in &people {
            let is_kept = person.is_finished() || person.is_active();
            *handed.cells.entry(person.cell.clone()).or_default() += usize::from(is_kept);
            let pages = person.pages.iter().take(if is_kept { usize::MAX } else { person.done });
            let trials = pages
                .filter_map(|page| if let Page::Trial(id) = page { self.plan.trials.get_index_of(id) } else { None });
            trials.for_each(|trial| *handed.trials.entry(trial).or_default() += 1);
        }
        (desk.handed, desk.joined, desk.counted) = (handed, people.len(), Some(Instant::now()));
        Ok(())
    }

    /// Admits someone who has consented, and returns the token by which they go on. One who comes again with all the same
    /// recruitment ids gets their old one.
    pub fn join(&self, recruitment: &Recruitment) -> Result<String> {
        let Recruitment { prolific_pid, study_id, session_id } = recruitment;
        if [prolific_pid, study_id, session_id].into_iter().flatten().any(|id| id.is_empty() || id.len() > LONGEST_ID) {
            return Err(Error::Response("an id in the address is empty or too long"));
        }
        let desk = &mut *self.desk();
        if let Some(known) =
            prolific_pid.as_ref().map(|id| desk.study.store.participant("recruit", id)).transpose()?.flatten()
        {
            let is_same = known.recruitment == *recruitment && session_id.is_some();
            return Some(known.token)
                .filter(|_| is_same)
                .ok_or(Error::Closed("someone has already taken part with this id"));
        }
        if desk.counted.is_none_or(|counted| counted.elapsed() > RECOUNT) {
            self.recount(desk)?;
        }
        if desk.joined >= self.protocol.participants {
            return Err(Error::Closed("this study has all the participants that it needs"));
        }
        let (cell, pages) = self.pool.allot(
            &self.plan,
            &self.protocol,
            &mut desk.handed,
            &mut random(self.seed, &format!("person {}", desk.joined)),
        );
        let (store, token) = (&desk.study.store, secret::<16>());
        let (reader, transaction) = (
            Reader {
                kind: ReaderKind::Person,
                name: format!("p{}", secret::<6>()),
                address: String::new(),
                parameters: json!({}),
            },
            store.transaction()?,
        );
        store.admit(store.enrol(&reader)?, &token, recruitment, &cell, &pages)?;
        transaction.commit()?;
        desk.joined += 1;
        Ok(token)
    }

    fn screen(&self, page: &Page) -> Option<&Screen> {
        match page {
            Page::Practice(at) => self.plan.practice.get(*at),
            Page::Trial(id) => self.plan.trials.get(id)?.1.screen.as_deref(),
            Page::Check(at) => self.checks.get(*at),
            _ => None,
        }
    }

    /// The order in which a person sees the drawings of their present page.
    fn order(&self, person: &Participant, screen: &Screen) -> Vec<u32> {
        shuffled(screen.options(), &mut random(self.seed, &format!("{} {}", person.reader, person.done)))
    }

    /// Passes over pages that an edit of the design has taken away.
    fn skip(&self, person: &mut Participant) {
        let is_gone = |page: &&Page| {
            matches!(page, Page::Practice(_) | Page::Trial(_) | Page::Check(_)) && self.screen(page).is_none()
        };
        person.done += person.pages.iter().skip(person.done).take_while(is_gone).count();
    }

    fn find(&self, desk: &Desk, token: &str) -> Result<Participant> {
        let mut person = desk.study.store.participant("token", token)?.ok_or(Error::Stranger)?;
        self.skip(&mut person);
        Ok(person)
    }

    /// A check looks like any trial, and nothing tells a trial's id, condition or answer.
    fn view(&self, person: &Participant) -> Json {
        let (protocol, page) = (&self.protocol, person.pages.get(person.done));
        let mut view = match page {
            Some(Page::Instructions) => json!({"type": "instructions", "text": protocol.instructions}),
            Some(Page::Ready) => json!({"type": "ready"}),
            Some(Page::Demographics) => json!({"type": "demographics", "questions": protocol.demographics}),
            Some(page) => json!({
                "type": if let Page::Practice(_) = page { "practice" } else { "trial" }, "screen": self.screen(page).map(|screen| screen.view(&self.order(person, screen))),
                "elapsed": (now() - person.since).max(0.0), "bubble": protocol.bubble, "blur": protocol.blur,
            }),
            None => {
                json!({"type": "end", "name": person.name, "code": Some(&protocol.completion_code).filter(|code| !code.is_empty()).unwrap_or(&person.name), "url": protocol.completion_url})
            }
        };
        let trials = |pages: usize| {
            person.pages.iter().take(pages).filter(|page| matches!(page, Page::Trial(_) | Page::Check(_))).count()
        };
        (view["title"], view["number"], view["done"], view["trials"]) =
            (json!(protocol.title), json!(person.done), json!(trials(person.done)), json!(trials(usize::MAX)));
        view
    }

    /// The page that a person is on.
    pub fn page(&self, token: &str) -> Result<Json> {
        let person = self.find(&self.desk(), token)?;
        Ok(self.view(&person))
    }

    /// Stores the response to the page with a number, and returns the next page. Once this returns, the response is in the
    /// store. A response to any other page than the present one changes nothing, so it is safe to send one twice.
    pub fn answer(&self, token: &str, number: usize, response: &Response) -> Result<Json> {
        let desk = self.desk();
        let (store, transaction) = (&desk.study.store, desk.study.store.transaction()?);
        let (mut person, mut feedback) = (self.find(&desk, token)?, None);
        let Some(page) = person.pages.get(number).filter(|_| number == person.done) else {
            return Ok(self.view(&person));
        };
        let screen = self.screen(page);
        let reply = screen.map(|screen| screen.reply(response, &self.order(&person, screen))).transpose()?;
        match (page, screen.zip(reply)) {
            (Page::Trial(id), Some((_, reply))) => {
                store.add((id, person.reader, 0), 0, true, &reply, Some((response.seconds * 1e3).round() / 1e3))?;
                store.set_clicks((id, person.reader, 0), &response.clicks)?;
            }
            (Page::Check(_), Some((screen, _))) => {
                person.failed_checks += usize::from(response.choice != screen.answer)
            }
            (Page::Practice(_), Some((Screen { input: Input::Choice(options, _), answer: Some(answer), .. }, _))) => {
                feedback = Some(json!({"is_right": response.choice == Some(*answer), "answer": options[*answer]}));
            }
            (Page::Demographics, _) => {
                let is_valid = |(name, answer): (&String, &String)| {
                    let asked = self.protocol.demographics.iter().find(|question| question.name == *name);
                    asked.is_some_and(|question| {
                        question.options.contains(answer)
                            || question.options.is_empty() && answer.chars().count() <= LONGEST_ID
                    })
                };
                let valid = Some(&response.demographics).filter(|all| all.iter().all(is_valid));
                person
                    .demographics
                    .clone_from(valid.ok_or(Error::Response("it answers something that was not asked"))?);
            }
            _ => {}
        }
        (person.done, person.since) = (number + 1, now());
        self.skip(&mut person);
        store.update(&person)?;
        transaction.commit()?;
        drop(desk);
        let mut view = self.view(&person);
        view["feedback"] = json!(feedback);
        Ok(view)
    }
}
