//! Says a claim in English, in words that the parser reads back as the same claim.

use std::cmp::Ordering;

use chart::{Name, capitalized, series};
use scene::number::value;

use crate::language::{cue, tokens};
use crate::sheet::MEASURES;
use crate::{Amount, Claim, Degree, Pace, Quantity, Reduce, Relation, Scope, Sheet, Unit, Way};

impl Sheet {
    /// A label as it can stand in a sentence: a bare number after its dimension's name, and a common word in quotes.
    fn name(&self, dimension: usize, label: u32) -> String {
        let (text, own) = (self.label(dimension, label), &self.dimensions[dimension]);
        let words = tokens(text);
        let is_shared = self.dimensions.iter().enumerate().any(|(other, one)| {
            other != dimension && one.labels.len() < 100 && one.labels.iter().any(|label| label == text)
        });
        match () {
            () if dimension == MEASURES && self.measures.len() > 1 && !own.is_time() => Name::of(text).phrase,
            () if own.is_time() => text.to_owned(),
            () if !own.name.is_empty()
                && (is_shared || words.iter().all(|word| word.number.is_some() || !word.is_word())) =>
            {
                format!("{} {text}", Name::of(&own.name).phrase)
            }
            () if text.len() > 1 && cue(&words).is_some_and(|(_, length)| length == words.len()) => format!("“{text}”"),
            () => text.to_owned(),
        }
    }

    fn names(&self, dimension: usize, labels: &[u32]) -> String {
        match labels {
            [first, .., last] if labels.len() > 4 => {
                format!("{} to {}", self.name(dimension, *first), self.name(dimension, *last))
            }
            _ => series(&Vec::from_iter(labels.iter().map(|&label| self.name(dimension, label))), "and"),
        }
    }

    /// What the values of a scope are: "total revenue".
    fn what(&self, scope: &Scope) -> String {
        let measure = scope.get(MEASURES).map(|labels| labels[0]).or((self.measures.len() == 1).then_some(0));
        let phrase = measure.map_or("value".into(), |measure| Name::of(self.label(MEASURES, measure)).phrase);
        let has = |words: &[&str]| words.iter().any(|word| phrase.starts_with(word));
        match scope.reduce {
            Some(Reduce::Sum) if !has(&["total", "sum"]) => format!("total {phrase}"),
            Some(Reduce::Mean) if !has(&["average", "mean"]) => format!("average {phrase}"),
            _ => phrase,
        }
    }

    /// The labels of a scope, for evidence.
    pub(crate) fn place(&self, scope: &Scope) -> String {
        let named = scope.labels.iter().filter(|(dimension, _)| {
            (*dimension != MEASURES || self.measures.len() > 1) && !self.dimensions[*dimension].is_anonymous
        });
        let names: Vec<String> = named.map(|(dimension, labels)| self.names(*dimension, labels)).collect();
        if names.is_empty() { self.what(&Scope { reduce: None, ..scope.clone() }) } else { names.join(", ") }
    }

    /// A value of a scope's measure with its unit.
    pub(crate) fn figure(&self, scope: &Scope, number: f64) -> String {
        let measure = self.measure(scope);
        match measure.symbol.as_deref() {
            _ if measure.is_percent => value(number) + "%",
            Some(symbol) if symbol.chars().all(char::is_alphabetic) => format!("{} {symbol}", value(number)),
            Some(symbol) if symbol.chars().count() == 1 && number >= 0.0 => format!("{symbol}{}", value(number)),
            _ => value(number),
        }
    }

    /// " for A in 2019": the labels of a scope as its setting.
    fn setting(&self, scope: &Scope) -> String {
        let mut named: Vec<_> = scope.labels.iter().filter(|(dimension, _)| *dimension != MEASURES).collect();
        named.sort_by_key(|(dimension, _)| self.dimensions[*dimension].is_time());
        let phrase = |(dimension, labels): &&(usize, Vec<u32>)| {
            format!(
                " {} {}",
                if self.dimensions[*dimension].is_time() { "in" } else { "for" },
                self.names(*dimension, labels)
            )
        };
        named.iter().map(phrase).collect()
    }

    /// The labels that two scopes share, and the names of what is left of each.
    fn sides(&self, left: &Scope, right: &Scope) -> (Scope, [String; 2]) {
        let shared = Scope {
            labels: left.labels.iter().filter(|one| right.labels.contains(one)).cloned().collect(),
            reduce: left.reduce,
        };
        let own = |scope: &Scope| {
            let mut rest = Vec::from_iter(scope.labels.iter().filter(|one| !shared.labels.contains(one)).rev());
            rest.sort_by_key(|(dimension, _)| *dimension != MEASURES);
            let mut rest = rest.into_iter();
            let first = rest.next().map(|(dimension, labels)| self.names(*dimension, labels)).unwrap_or_default();
            first + &self.setting(&Scope { labels: rest.cloned().collect(), reduce: None })
        };
        let names = [own(left), own(right)];
        (shared, names)
    }

    fn amount(&self, scope: &Scope, amount: &Amount) -> String {
        let number = |number: f64| match amount.unit {
            Unit::Percent => value(number) + "%",
            Unit::Points => value(number) + " percentage points",
            Unit::Times => value(number) + " times",
            Unit::Plain | Unit::Of(..) => self.figure(scope, number),
        };
        let hedge = match amount.relation {
            Relation::UpTo(high) => return format!("between {} and {}", number(amount.value), number(high)),
            Relation::Exactly => "",
            Relation::About => "about ",
            Relation::Nearly => "nearly ",
            Relation::JustOver => "just over ",
            Relation::Over => "over ",
            Relation::Under => "under ",
            Relation::AtLeast => "at least ",
            Relation::AtMost => "at most ",
        };
        hedge.to_owned() + &number(amount.value)
    }

    fn statement(&self, quantity: &Quantity, amount: &Amount) -> String {
        match quantity {
            Quantity::Value(scope) => {
                format!("{}{} is {}", self.what(scope), self.setting(scope), self.amount(scope, amount))
            }
            Quantity::Share(scope, dimension) => {
                let (part, rest) =
                    (self.names(*dimension, scope.get(*dimension).unwrap_or_default()), scope.without(*dimension));
                format!(
                    "{part} makes up {} of the {}{}",
                    self.amount(scope, amount),
                    self.what(&rest).trim_start_matches("number of "),
                    self.setting(&rest)
                )
            }
            Quantity::Extreme(scope, _, place, from_top) => format!(
                "the {} {}{} is {}",
                rank(*place, *from_top),
                self.what(scope),
                self.setting(scope),
                self.amount(scope, amount)
            ),
            Quantity::Range(scope, _) => format!(
                "the gap between the highest and the lowest {}{} is {}",
                self.what(scope),
                self.setting(scope),
                self.amount(scope, amount)
            ),
            Quantity::Count(dimension) => format!(
                "there are {} values of {}",
                value(amount.value),
                Name::of(&self.dimensions[*dimension].name).phrase
            ),
            Quantity::Correlation(..) => format!("r = {}", value(amount.value)),
            Quantity::Lead(left, right) | Quantity::Gap(left, right) | Quantity::Ratio(left, right) => {
                let ((shared, [one, other]), stated) = (self.sides(left, right), self.amount(left, amount));
                let (what, setting) = (self.what(&shared), self.setting(&shared));
                match quantity {
                    Quantity::Ratio(..) => format!("{one} has {stated} the {what} of {other}{setting}"),
                    Quantity::Lead(..) if self.value(left) >= self.value(right) => {
                        format!("{one} has {stated} higher {what} than {other}{setting}")
                    }
                    Quantity::Lead(..) => format!("{one} has {stated} lower {what} than {other}{setting}"),
                    _ => format!("the gap in {what} between {one} and {other}{setting} is {stated}"),
                }
            }
        }
    }

    /// With `has_values`, it gives the numbers too.
    fn clause(&self, claim: &Claim, has_values: bool) -> String {
        let figure = |scope: &Scope| self.value(scope).filter(|_| has_values).map(|number| self.figure(scope, number));
        let aside = |scopes: &[&Scope]| {
            scopes
                .iter()
                .map(|scope| figure(scope))
                .collect::<Option<Vec<_>>>()
                .map(|all| format!(" ({})", all.join(" against ")))
                .unwrap_or_default()
        };
        match claim {
            Claim::Is(quantity, amount) => self.statement(quantity, amount),
            Claim::Compare { left, right, order, degree } => {
                let (shared, [one, other]) = self.sides(left, right);
                let (what, ending) = (self.what(&shared), self.setting(&shared) + &aside(&[left, right]));
                let way = format!(
                    "{}{}",
                    ["", "slightly ", "much "][*degree as usize],
                    if order.is_gt() { "higher" } else { "lower" }
                );
                match order {
                    Ordering::Equal => format!(
                        "{one} and {other} have {} {what}{ending}",
                        if *degree == Degree::Slight { "similar" } else { "the same" }
                    ),
                    _ if left.get(MEASURES) != right.get(MEASURES) => format!("{one} is {way} than {other}{ending}"),
                    _ if what.ends_with('s') && !what.ends_with("ss") && !what.contains(" of ") => {
                        format!("{one} has {way} {what} than {other}{ending}")
                    }
                    _ => format!("{one} has a {way} {what} than {other}{ending}"),
                }
            }
            Claim::Rank { scope, dimension, labels, place, from_top, degree } => {
                let (names, what) = (
                    self.names(*dimension, labels),
                    if *dimension == MEASURES { "value".into() } else { self.what(scope) },
                );
                let (rank, aside) = (
                    format!("{}the {}", if *degree == Degree::Large { "by far " } else { "" }, rank(*place, *from_top)),
                    aside(&[&scope.with(*dimension, labels)]),
                );
                match labels.len() {
                    1 if self.dimensions[*dimension].is_time() => {
                        format!("{rank} {what}{} is in {names}{aside}", self.setting(scope))
                    }
                    1 => format!("{names} has {rank} {what}{}{aside}", self.setting(scope)),
                    _ => format!("{names} have {rank} {what}{}", self.setting(scope)),
                }
            }
            Claim::Trend { scope, dimension, way, pace, degree } => {
                let (rest, order) = (scope.without(*dimension), &self.dimensions[*dimension].order);
                let present = self.values_along(scope, *dimension);
                let is_meant = |label: &&u32| present.binary_search_by_key(*label, |(own, _)| *own).is_ok();
                let end = |label: Option<&u32>| {
                    let label = label.copied().unwrap_or(0);
                    figure(&rest.with(*dimension, &[label])).map(|figure| figure + " in ").unwrap_or_default()
                        + &self.name(*dimension, label)
                };
                let verb = ["rises", "falls", "is stable", "fluctuates"][*way as usize];
                let manner = ["", " slightly", " sharply"][*degree as usize].to_owned()
                    + if *pace == Pace::Stepwise {
                        " monotonically"
                    } else if *pace == Pace::Steady {
                        " steadily"
                    } else {
                        ""
                    };
                let span =
                    format!("from {} to {}", end(order.iter().find(is_meant)), end(order.iter().rfind(is_meant)));
                let span = if matches!(way, Way::Up | Way::Down) || !has_values {
                    span
                } else {
                    return self.clause(claim, false);
                };
                format!("{}{} {verb}{manner} {span}", self.what(&rest), self.setting(&rest))
            }
            Claim::Widest { left, right, sign, dimension, label, from_top } => {
                let ((shared, [to, from]), name) = (self.sides(left, right), self.name(*dimension, *label));
                let (size, what) =
                    (if *from_top { "largest" } else { "smallest" }, self.what(&shared) + &self.setting(&shared));
                match sign.map(|sign| if sign.is_gt() { "rise" } else { "fall" }) {
                    None => format!("the gap in {what} between {from} and {to} is {size} for {name}"),
                    Some(change) if left == right => format!("the {size} {change} in {what} is in {name}"),
                    Some(change) => format!("the {size} {change} in {what} from {from} to {to} is for {name}"),
                }
            }
            Claim::Correlation { one, other, sign, degree } => {
                let (shared, [a, b]) = self.sides(one, other);
                let how = ["", "weakly ", "strongly "][*degree as usize].to_owned()
                    + sign.map_or("", |sign| ["negatively ", "not ", "positively "][(sign as i8 + 1) as usize]);
                format!("{a} and {b} are {how}correlated{}", self.setting(&shared))
            }
            Claim::Every(dimension, labels, inner) if labels.is_empty() => {
                format!(
                    "{} for every {}",
                    self.clause(inner, false),
                    Some(Name::of(&self.dimensions[*dimension].name).phrase)
                        .filter(|name| !name.is_empty())
                        .unwrap_or("category".into())
                )
            }
            Claim::Every(dimension, labels, inner) => format!(
                "{} for {}{}",
                self.clause(inner, false),
                if labels.len() == 2 { "both " } else { "each of " },
                self.names(*dimension, labels)
            ),
            Claim::All(parts) => {
                // A ranking from its first place down reads as one list.
                let next = |(at, part): (usize, &Claim)| match part {
                    Claim::Rank { dimension, labels, place, .. } if *place == at + 1 => {
                        Some(self.names(*dimension, labels))
                    }
                    _ => None,
                };
                match parts
                    .iter()
                    .skip(1)
                    .enumerate()
                    .map(next)
                    .collect::<Option<Vec<_>>>()
                    .filter(|rest| !rest.is_empty())
                {
                    Some(rest) => format!("{}, followed by {}", self.clause(&parts[0], false), series(&rest, "and")),
                    None => parts
                        .iter()
                        .map(|part| self.clause(part, parts.len() == 1))
                        .collect::<Vec<_>>()
                        .join(", while "),
                }
            }
            Claim::Either(meanings) => meanings.first().map(|first| self.clause(first, has_values)).unwrap_or_default(),
            Claim::Not(inner) => format!("it is not so that {}", self.clause(inner, false)),
            Claim::Describes => format!("the chart shows {}", self.what(&Scope::default())),
        }
    }

    /// A claim as a sentence, with the numbers that it rests on.
    pub fn say(&self, claim: &Claim) -> String {
        let text = self.clause(claim, true);
        // A label keeps its own case, as "eBay" must.
        let is_label = self.dimensions[1..]
            .iter()
            .flat_map(|dimension| &dimension.labels)
            .any(|label| label.contains(char::is_uppercase) && text.starts_with(label.as_str()));
        (if is_label { text } else { capitalized(&text) }) + "."
    }
}

fn rank(place: usize, from_top: bool) -> String {
    let ordinal = crate::language::listed("ordinal").nth(place).filter(|_| place > 0).map(|word| format!("{word} "));
    ordinal.unwrap_or_else(|| if place > 0 { format!("{}th ", place + 1) } else { String::new() })
        + if from_top { "highest" } else { "lowest" }
}
