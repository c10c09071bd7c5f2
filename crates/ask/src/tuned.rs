//! A fine-tuned T5 as the answerer (section 4.2 of the paper).
//!
//! It reads the question and the table once, and writes each step's answer after the earlier ones. Its next token is always chosen
//! among those that go on to a valid answer, in training too, so it never spends a step on spelling a name.

use std::path::Path;

use neural::t5::{END, Fork, START, T5};
use neural::{Tuning, stored};
use table::{Storage, Value};

use crate::ranker::log_softmax;
use crate::{Answer, Context, Draft, Result, Step, T5Record};

/// The file by which a T5's folder is known.
pub const T5_FILE: &str = "t5.json";
const MOST_COLUMNS: usize = 12;
const LONGEST_CELL: usize = 14;
const MOST_TOKENS: usize = 400;
/// How many forks go through the decoder at once. Its time goes to reading its weights, so several cost little more than one.
const WIDTH: usize = 6;
/// An answer that is this much less likely than the best, as a logarithm, is not worked out.
const HORIZON: f32 = 7.0;
/// Nor is any once so many likelier ones are whole.
const ENOUGH: usize = 5;

pub(crate) struct Tuned(pub T5);

/// The answers to one draft that begin with the same `depth` tokens.
struct Branch {
    draft: usize,
    members: Vec<usize>,
    depth: usize,
    chance: f32,
}

/// Text in the words that T5 knows best, which has no token for some signs.
fn spoken(text: &str) -> String {
    let signs = [
        ("<=", " at most "),
        (">=", " at least "),
        ("!=", " not "),
        ("<", " under "),
        (">", " over "),
        (" = ", " is "),
        ("-", " - "),
        ("/", " / "),
        ("+", " + "),
        ("*", " * "),
    ];
    let text = signs.iter().fold(text.to_owned(), |text, (sign, words)| text.replace(sign, words));
    let word = |word: &str| if word.contains(char::is_alphabetic) { table::words(word).join(" ") } else { word.into() };
    let part = |part: &str| {
        Vec::from_iter(part.split([' ', '(', ')', '=', '\'', '"']).filter(|own| !own.is_empty()).map(word)).join(" ")
    };
    Vec::from_iter(text.split(',').map(part)).join(", ")
}

/// The question, and each column's name, type and first two cells. Of a wide table, the columns that the question may mean come first.
fn prompt(Context { reading, table, .. }: &Context) -> String {
    let (columns, rows) = (&reading.schema.profile.columns, table.head(2));
    let worth = |term: usize| {
        let is_tested =
            reading.clauses.iter().flat_map(|clause| &clause.choices).any(|choice| choice.term == Some(term));
        reading.best_link(term).map_or(0.0, |link| 1.0 + link.score()) + f32::from(is_tested)
    };
    let mut kept = Vec::from_iter((0..columns.len()).map(|term| (term, worth(term))));
    kept.sort_by(|a, b| b.1.total_cmp(&a.1));
    kept.truncate(MOST_COLUMNS);
    kept.sort_by_key(|(term, _)| *term);
    let describe = |(term, _): (usize, f32)| {
        let (column, term) = (&columns[term], &reading.terms[term]);
        let cells: Vec<&Value> = match table.profile().columns.iter().position(|own| own.name == column.name) {
            Some(at) => rows.iter().map(|row| &row[at]).collect(),
            None => column.values.iter().take(2).map(|(value, _)| value).collect(),
        };
        let cell = |cell: &&Value| match cell {
            Value::Number(number) => ((number * 10.0).round() / 10.0).to_string(),
            Value::Time(_) => cell.to_string().chars().take(7).collect(),
            _ => cell.to_string().chars().take(LONGEST_CELL).collect(),
        };
        let kind = if term.is_temporal() {
            "time"
        } else if column.storage == Storage::Text {
            "text"
        } else {
            "number"
        };
        format!("{}: {kind} {}", spoken(&column.name), Vec::from_iter(cells.iter().map(cell)).join(" "))
    };
    let question = reading.text.replace('<', " under ").replace('>', " over ");
    format!(
        "question: {question} table {}: {}",
        spoken(&reading.schema.profile.name),
        Vec::from_iter(kept.into_iter().map(describe)).join("; ")
    )
}

/// Where some answers that agree up to `depth` part, and which of them go on with each token; none if they are all the same.
fn parting(answers: &[Vec<u32>], members: &[usize], depth: usize) -> Option<(usize, Vec<Vec<usize>>)> {
    let first = &answers[*members.first()?];
    let depth = (depth..first.len()).find(|&at| members.iter().any(|&own| answers[own][at] != first[at]))?;
    let mut ways = indexmap::IndexMap::<u32, Vec<usize>>::new();
    members.iter().for_each(|&own| ways.entry(answers[own][depth]).or_default().push(own));
    Some((depth, ways.into_values().collect()))
}

fn fork(before: &[u32], answers: &[Vec<u32>], depth: usize, ways: &[Vec<usize>]) -> Fork {
    Fork {
        before: [before, &answers[ways[0][0]][..depth]].concat(),
        among: ways.iter().map(|way| answers[way[0]][depth]).collect(),
    }
}

impl Tuned {
    pub fn load(folder: &Path) -> Result<Self> {
        stored::record::<T5Record>(&folder.join(T5_FILE))?;
        Ok(Self(T5::load(&folder.to_string_lossy(), Tuning::Frozen, 0)?))
    }

    pub fn input(&self, context: &Context) -> Result<Vec<u32>> {
        let mut tokens = self.0.tokens(&prompt(context))?;
        tokens.splice(tokens.len().min(MOST_TOKENS) - 1.., [END]);
        Ok(tokens)
    }

    fn tokens(&self, context: &Context, answer: &Answer) -> Result<Vec<u32>> {
        Ok(self.0.tokens(&spoken(&context.write(answer)))?)
    }

    /// The output before a step's answer: the earlier answers, each after its step's name in place of the end of the one before.
    fn before(&self, context: &Context, draft: &Draft, step: Step) -> Result<Vec<u32>> {
        let earlier = Step::ALL
            .into_iter()
            .filter(|&own| own < step)
            .map(|own| format!("{own} {} ", spoken(&context.write(&draft.answer(own)))));
        let tokens = self.0.tokens(&(String::from_iter(earlier) + step.name()))?;
        Ok([&[START], &tokens[..tokens.len() - 1]].concat())
    }

    /// The forks on the way to the right one of some answers.
    pub fn forks(
        &self,
        context: &Context,
        draft: &Draft,
        step: Step,
        all: &[Answer],
        right: usize,
    ) -> Result<Vec<Fork>> {
        let (before, answers) = (
            self.before(context, draft, step)?,
            all.iter().map(|own| self.tokens(context, own)).collect::<Result<Vec<_>>>()?,
        );
        let (mut forks, mut members) = (Vec::new(), Vec::from_iter(0..all.len()));
        while let Some((depth, mut ways)) = parting(&answers, &members, 0) {
            ways.sort_by_key(|way| !way.contains(&right));
            forks.push(fork(&before, &answers, depth, &ways));
            members = ways.swap_remove(0);
        }
        Ok(forks)
    }

    /// Every valid answer to each draft. The likeliest branches are followed first, and those left share their chance alike.
    pub fn answer(&self, context: &Context, beam: &[(&Draft, f32)], step: Step) -> Result<Vec<Vec<(Answer, f32)>>> {
        let valid = Vec::from_iter(beam.iter().map(|(draft, _)| context.valid(draft, step)));
        let mut texts: Vec<Option<(_, Vec<Vec<u32>>)>> = vec![None; beam.len()];
        let mut branches =
            Vec::from_iter(valid.iter().enumerate().filter(|(_, own)| !own.is_empty()).map(|(draft, own)| Branch {
                draft,
                members: (0..own.len()).collect(),
                depth: 0,
                chance: 0.0,
            }));
        let (mut cache, score) = (context.decoding.borrow_mut(), |own: &Branch| beam[own.draft].1 + own.chance);
        loop {
            branches.sort_by(|a, b| score(b).total_cmp(&score(a)));
            let (mut forks, mut open, mut whole) = (Vec::new(), Vec::new(), 0);
            for (at, branch @ Branch { draft, members, depth, .. }) in branches.iter().enumerate() {
                if whole == ENOUGH
                    || forks.len() == WIDTH
                    || score(branch) < score(&branches[0]) - HORIZON && whole + forks.len() >= 3
                {
                    break;
                }
                let (before, answers) = match &mut texts[*draft] {
                    Some(own) => own,
                    none => {
                        let answers =
                            valid[*draft].iter().map(|own| self.tokens(context, own)).collect::<Result<_>>()?;
                        none.insert((self.before(context, beam[*draft].0, step)?, answers))
                    }
                };
                match parting(answers, members, *depth) {
                    Some((depth, ways)) => {
                        forks.push(fork(before, answers, depth, &ways));
                        open.push((at, depth, ways));
                    }
                    None => whole += 1,
                }
            }
            if forks.is_empty() {
                break;
            }
            let decoding = match &mut *cache {
                Some(decoding) => decoding,
                none => none.insert(self.0.begin(&self.input(context)?)?),
            };
            for ((at, depth, ways), mut logits) in open.into_iter().zip(self.0.logits(decoding, &forks)?).rev() {
                let Branch { draft, chance, .. } = branches.remove(at);
                log_softmax(&mut logits);
                branches.extend(ways.into_iter().zip(logits).map(|(members, own)| Branch {
                    draft,
                    members,
                    depth: depth + 1,
                    chance: chance + own,
                }));
            }
        }
        let mut all =
            Vec::from_iter(valid.into_iter().map(|own| Vec::from_iter(own.into_iter().map(|answer| (answer, 0.0)))));
        for Branch { draft, members, chance, .. } in branches {
            members.iter().for_each(|&own| all[draft][own].1 = chance - (members.len() as f32).ln());
        }
        Ok(all)
    }
}
