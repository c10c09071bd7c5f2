//! Reads an answer that a user or a language model wrote. It is parsed into values and never run.

mod filter;

use chart::{Axis, Bin, Mark, Order, Sort};
use table::{Aggregate, Arithmetic, Formula, Lookup, Storage, TimeUnit, did_you_mean};

use super::write::{AGGREGATES, LAYOUTS, ORIENTATIONS};
use super::{Decision, Form, How, Place, Placement, Slot};
use crate::reading::Reading;
use crate::{Error, Step};

const MOST_BYTES: usize = 20_000;
const MOST_DEPTH: usize = 32;

type Parsed<T> = Result<T, String>;

struct Parser<'r, 'a> {
    reading: &'r Reading<'a>,
    lookup: &'r dyn Lookup,
    rest: &'r str,
    depth: usize,
    /// Formulas that the reading has no term for yet. Their terms are numbered on from its last.
    formulas: Vec<Formula>,
}

/// An answer, and the formulas whose terms must be added to the reading, in order, for it to hold.
pub(crate) fn parse(
    reading: &Reading,
    lookup: &dyn Lookup,
    step: Step,
    text: &str,
) -> crate::Result<(Decision, Vec<Formula>)> {
    if text.len() > MOST_BYTES {
        return Err(Error::Limit("the length of a step's answer", MOST_BYTES));
    }
    let mut parser = Parser { reading, lookup, rest: text.trim(), depth: 0, formulas: Vec::new() };
    let decision = parser.decision(step).and_then(|decision| {
        if parser.rest.is_empty() { Ok(decision) } else { Err(format!("\"{}\" was not expected", parser.rest)) }
    });
    Ok((decision.map_err(|cause| Error::Step { step, cause })?, parser.formulas))
}

impl<'r> Parser<'r, '_> {
    /// The rest after a word or sign, if it comes next. Case does not matter.
    fn after(&self, word: &str) -> Option<&'r str> {
        let rest =
            self.rest.get(word.len()..).filter(|_| self.rest[..word.len()].to_lowercase() == word.to_lowercase())?;
        let runs_on =
            word.ends_with(char::is_alphanumeric) && rest.starts_with(|c: char| c.is_alphanumeric() || c == '_');
        (!runs_on).then(|| rest.trim_start())
    }

    fn eat(&mut self, word: &str) -> bool {
        self.after(word).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, sign: &str) -> Parsed<()> {
        if self.eat(sign) { Ok(()) } else { Err(format!("\"{sign}\" is missing {}", self.here())) }
    }

    fn here(&self) -> String {
        if self.rest.is_empty() { "at the end".into() } else { format!("before \"{}\"", self.rest) }
    }

    fn choose<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        choices.iter().find(|(word, _)| self.eat(word)).map(|(_, choice)| *choice)
    }

    /// Takes the text up to the first of some signs or spaced words.
    fn until(&mut self, stops: &[&str]) -> &'r str {
        let lower = self.rest.to_ascii_lowercase();
        let (taken, rest) =
            self.rest.split_at(stops.iter().filter_map(|stop| lower.find(stop)).min().unwrap_or(lower.len()));
        self.rest = rest.trim_start();
        taken.trim()
    }

    /// Quoted text, in which a quote is written twice.
    fn quoted(&mut self) -> Parsed<Option<String>> {
        let Some(quote) = self.rest.chars().next().filter(|c| "\"'`".contains(*c)) else { return Ok(None) };
        let mut text = String::new();
        while let Some(inside) = self.rest.strip_prefix(quote) {
            let (part, rest) = inside.split_once(quote).ok_or("a quote is never closed")?;
            text.push_str(part);
            text.extend(rest.starts_with(quote).then_some(quote));
            self.rest = rest;
        }
        self.rest = self.rest.trim_start();
        Ok(Some(text))
    }

    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.depth += 1;
        let parsed =
            if self.depth > MOST_DEPTH { Err(format!("it nests more than {MOST_DEPTH} deep")) } else { inner(self) };
        self.depth -= 1;
        parsed
    }

    /// The longest column's name that comes next and is followed by what can follow a name.
    fn known_column(&self) -> Option<(usize, &'r str)> {
        let ends_name = |rest: &str| {
            !rest.starts_with(|c: char| c.is_alphanumeric() || c == '(')
                || filter::FOLLOWERS.iter().any(|word| {
                    rest.to_lowercase().starts_with(word.trim_start()) || rest.eq_ignore_ascii_case(word.trim())
                })
        };
        let columns = self.reading.schema.profile.columns.iter().enumerate();
        let found = columns.filter_map(|(index, column)| {
            Some((index, self.after(&column.name).filter(|rest| ends_name(rest))?, self.rest.starts_with(&column.name)))
        });
        found.min_by_key(|(_, rest, is_exact)| (rest.len(), !is_exact)).map(|(index, rest, _)| (index, rest))
    }

    fn column(&mut self) -> Parsed<usize> {
        if let Some((index, rest)) = self.known_column() {
            self.rest = rest;
            return Ok(index);
        }
        let stops = [&[",", ")", "=", "<", ">", "!", "/", "*", "+", " - "], filter::FOLLOWERS].concat();
        let name = self.quoted()?.unwrap_or_else(|| self.until(&stops).to_owned());
        if name.is_empty() {
            return Err(format!("a column is missing {}", self.here()));
        }
        self.reading.schema.profile.position(&name).map_err(|error| error.to_string())
    }

    fn number(&mut self) -> Option<f64> {
        let end = self
            .rest
            .char_indices()
            .find(|&(at, c)| !(c.is_ascii_digit() || c == '.' || at == 0 && c == '-'))
            .map_or(self.rest.len(), |(at, _)| at);
        let number = self.rest[..end].parse().ok().filter(|_| !self.rest[end..].starts_with(char::is_alphabetic))?;
        self.rest = self.rest[end..].trim_start();
        Some(number)
    }

    /// Sums of products, or with `level` 1 a product.
    fn formula(&mut self, level: usize) -> Parsed<Formula> {
        if level == 2 {
            if self.known_column().is_none() && self.eat("(") {
                return self.nested(|parser| parser.formula(0)).and_then(|inner| self.expect(")").map(|()| inner));
            }
            let number = if self.known_column().is_none() { self.number() } else { None };
            return number.map_or_else(
                || Ok(self.reading.terms[self.column()?].name.as_str().into()),
                |number| Ok(Formula::Number(number)),
            );
        }
        let operators =
            [0, 1].map(|index| Arithmetic::ALL[level * 2 + index]).map(|operator| (operator.symbol(), operator));
        let mut left = self.formula(level + 1)?;
        for _ in 0..MOST_DEPTH {
            let Some(operator) = self.choose(&operators) else { break };
            left = Formula::binary(left, operator, self.formula(level + 1)?);
        }
        Ok(left)
    }

    fn term(&mut self) -> Parsed<usize> {
        let (formula, profile) = (self.formula(0)?, &self.reading.schema.profile);
        if let Formula::Column(name) = &formula {
            return profile.position(name).map_err(|error| error.to_string());
        } else if formula.columns().is_empty() {
            return Err(format!("there is no column \"{formula}\""));
        } else if let Some(column) = formula
            .columns()
            .into_iter()
            .filter_map(|name| profile.column(name).ok())
            .find(|column| column.storage != Storage::Number)
        {
            return Err(format!(
                "\"{}\" holds {}, so it cannot be calculated with",
                column.name,
                column.storage.holds()
            ));
        }
        let known = self
            .reading
            .terms
            .iter()
            .map(|term| term.formula.as_ref())
            .chain(self.formulas.iter().map(Some))
            .position(|other| other == Some(&formula));
        Ok(known.unwrap_or_else(|| {
            self.formulas.push(formula);
            self.reading.terms.len() + self.formulas.len() - 1
        }))
    }

    /// The name of a function that comes next, up to and with its bracket. `None` if a column comes next.
    fn function(&mut self) -> Option<String> {
        let (name, rest) = self.rest.split_once('(').filter(|_| self.known_column().is_none())?;
        let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphabetic() || c == '_');
        is_name.then(|| self.rest = rest.trim_start()).map(|()| name.to_lowercase())
    }

    /// A field. As in the paper, `count(a)` counts the rows, and the brackets may be left out: `average Gross`.
    fn slot(&mut self) -> Parsed<Slot> {
        let aggregates =
            [&AGGREGATES[..], &[("average", Aggregate::Mean), ("avg", Aggregate::Mean), ("total", Aggregate::Sum)]]
                .concat();
        let Some(name) = self.function() else {
            let aggregate = if self.known_column().is_none() { self.choose(&aggregates) } else { None };
            return Ok(match aggregate {
                Some(Aggregate::Count) => (self.until(&[","]), Slot::COUNT).1,
                Some(aggregate) => self.checked(aggregate)?,
                None if self.known_column().is_none() && self.eat("none") => Slot::default(),
                None => Slot::new(self.term()?, How::Plain),
            });
        };
        let is_empty = self.eat("*") || self.rest.starts_with(')');
        let slot = match (
            name.as_str(),
            aggregates.iter().find(|(word, _)| *word == name),
            TimeUnit::all().find(|unit| unit.name() == name),
        ) {
            ("count", ..) if is_empty => Slot::COUNT,
            ("count", ..) => self.term().map(|_| Slot::COUNT)?,
            ("share", ..) if is_empty => Slot { term: None, how: How::Share(Aggregate::Count) },
            ("share", ..) => Slot { how: How::Share(Aggregate::Sum), ..self.checked(Aggregate::Sum)? },
            ("bin" | "bins", ..) => {
                let term = self.stored_as(Storage::Number, "put in bins")?;
                let size = self
                    .eat(",")
                    .then(|| self.number().filter(|&size| size > 0.0).ok_or("a bin needs a size above zero"))
                    .transpose()?;
                Slot::new(
                    term,
                    How::Bin(size.map_or(Bin::Auto, |size| {
                        if name == "bin" { Bin::Step(size) } else { Bin::Count(size as usize) }
                    })),
                )
            }
            (_, Some((_, aggregate)), _) => self.checked(*aggregate)?,
            (_, _, Some(unit)) => Slot::new(self.stored_as(Storage::Time, "taken by period")?, How::Period(unit)),
            _ => {
                let known = aggregates
                    .iter()
                    .map(|(word, _)| *word)
                    .chain(["share", "bin", "bins"])
                    .chain(TimeUnit::all().map(TimeUnit::name));
                return Err(format!("there is no function \"{name}\"{}", did_you_mean(&name, known)));
            }
        };
        self.expect(")").map(|()| slot)
    }

    fn stored_as(&mut self, storage: Storage, purpose: &str) -> Parsed<usize> {
        let term = self.term()?;
        match self.reading.terms.get(term).filter(|term| term.storage != storage) {
            Some(term) => Err(format!("\"{}\" holds {}, so it cannot be {purpose}", term.name, term.storage.holds())),
            None => Ok(term),
        }
    }

    fn checked(&mut self, aggregate: Aggregate) -> Parsed<Slot> {
        let term = if aggregate == Aggregate::Distinct {
            self.term()
        } else {
            self.stored_as(Storage::Number, "summed up as a number")
        };
        Ok(Slot::new(term?, How::Aggregate(aggregate)))
    }

    fn list<T: PartialEq>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.rest.is_empty() && (items.is_empty() || self.eat(",")) {
            let next = item(self)?;
            items.extend((!items.contains(&next)).then_some(next));
            if items.len() > 12 {
                return Err("a chart has at most 12 fields".into());
            }
        }
        Ok(items)
    }

    fn form(&mut self) -> Parsed<Form> {
        let orientation = self.choose(&ORIENTATIONS);
        let layout = self.choose(&LAYOUTS).or_else(|| self.choose(&[("normalized", chart::BarLayout::Normalized)]));
        let others = [
            ("pie", Mark::Arc),
            ("scatter", Mark::Point),
            ("scatterplot", Mark::Point),
            ("heatmap", Mark::Rect),
            ("heat map", Mark::Rect),
            ("box", Mark::Boxplot),
            ("histogram", Mark::Bar),
        ];
        let marks = [&Mark::ALL.map(|mark| (mark.name(), mark))[..], &others].concat();
        let mark = self.choose(&marks).ok_or_else(|| {
            format!(
                "there is no mark \"{}\"{}",
                self.rest,
                did_you_mean(self.rest, marks.iter().map(|(name, _)| *name))
            )
        })?;
        self.choose(&[("chart", ()), ("plot", ())]);
        Ok(Form { mark, layout, orientation })
    }

    fn placement(&mut self) -> Parsed<Placement> {
        let mut placement = Placement::default();
        self.list(|parser| {
            let channel = parser.until(&["="]).to_lowercase().replace("colour", "color");
            let place = Place::ALL.into_iter().find(|place| place.name() == channel);
            if place.is_none() && channel != "log" {
                return Err(format!(
                    "there is no channel \"{channel}\"; write it as x=…, y=…, color=…, size=…, facet=… or log=y"
                ));
            }
            parser.expect("=")?;
            match place {
                None => placement.log.push(parser.choose(&[("x", Axis::X), ("y", Axis::Y)]).ok_or("log is x or y")?),
                Some(Place::Y) if placement.at(Place::Y).is_some() => placement.beside.push(parser.slot()?),
                Some(place) => {
                    placement.slots[place as usize] =
                        Some(parser.slot()?).filter(|slot| *slot != Slot::default() || place == Place::X)
                }
            }
            Ok(parser.rest.len())
        })?;
        if placement.at(Place::X).and(placement.at(Place::Y)).is_none() {
            Err("both x and y are needed".into())
        } else {
            Ok(placement)
        }
    }

    fn sort(&mut self) -> Parsed<Sort> {
        const FORM: &str = "write it as \"y desc\", \"x asc\" or \"y desc limit 10\"";
        let by = self.choose(&[("x", Axis::X), ("y", Axis::Y)]);
        let order = self.choose(&[
            ("asc", Order::Asc),
            ("ascending", Order::Asc),
            ("desc", Order::Desc),
            ("descending", Order::Desc),
        ]);
        let end = self.choose(&[("limit", None), ("top", Some(Order::Desc)), ("bottom", Some(Order::Asc))]);
        let limit = end.map(|_| self.number().filter(|&limit| limit >= 1.0).ok_or(FORM)).transpose()?;
        Ok(Sort {
            by: by.unwrap_or(Axis::Y),
            order: order.or(end.flatten()).or(by.map(|_| Order::Asc)).ok_or(FORM)?,
            limit: limit.map(|limit| limit as usize),
        })
    }

    fn decision(&mut self, step: Step) -> Parsed<Decision> {
        if self.rest.eq_ignore_ascii_case("none") {
            self.rest = "";
        }
        Ok(match step {
            Step::Columns => Decision::Columns(self.list(Self::term)?),
            Step::Filter => Decision::Filter(self.conditions()?),
            Step::Aggregate => {
                Decision::Aggregate(self.list(Self::slot)?.into_iter().filter(|slot| slot.how != How::Plain).collect())
            }
            Step::Mark => Decision::Mark(self.form()?),
            Step::Encoding => Decision::Encoding(self.placement()?),
            Step::Sort => Decision::Sort((!self.rest.is_empty()).then(|| self.sort()).transpose()?),
        })
    }
}
