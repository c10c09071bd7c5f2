//! Comparisons, differences, ratios and correlations: the claims with two sides.

use std::cmp::Ordering;

use super::atoms::Meaning;
use super::frame::{Context, Found, Frame, Mention, all};
use crate::sheet::MEASURES;
use crate::{Amount, Claim, Degree, Quantity, Reduce, Scope, Unit};

const GREATER: [&str; 3] = ["more", "beats", "above"];
const LESSER: [&str; 3] = ["less", "trails", "below"];

/// Two lists are compared pair by pair, up to so many pairs.
const MOST_PAIRS: usize = 400;

/// The two sides of a comparison, and what they share.
struct Sides {
    left: Vec<Scope>,
    right: Vec<Scope>,
    shared: Scope,
    compared: Vec<usize>,
}

impl Frame<'_> {
    /// Parts the mentions at a place. A dimension that both sides name is compared, and any other is their setting.
    fn sides(&self, split: usize) -> Option<Sides> {
        let (before, after): (Vec<&Mention>, Vec<&Mention>) =
            self.mentions.iter().partition(|mention| mention.at < split);
        let (mut left, right) = (self.scope(before.iter().copied())?, self.scope(after.iter().copied())?);
        let is_compared = |left: &Scope, dimension: usize| {
            left.get(dimension).is_some()
                && right.get(dimension).is_some()
                && left.get(dimension) != right.get(dimension)
        };
        if !(0..self.sheet.dimensions.len()).any(|dimension| is_compared(&left, dimension)) {
            left = left.within(self.context.subject.as_ref()?);
        }
        // "A in North is above B in every store" sets one store against each.
        let is_each = |dimension: usize| {
            self.atoms[split..]
                .windows(2)
                .any(|pair| pair[0].is("every") && pair[1].meaning == Meaning::Dimension(dimension))
        };
        let is_lone = |dimension: usize| {
            left.get(dimension).is_some_and(|labels| labels.len() == 1)
                && right.get(dimension).is_none()
                && is_each(dimension)
        };
        let compared: Vec<usize> = (0..self.sheet.dimensions.len())
            .filter(|&dimension| is_compared(&left, dimension) || is_lone(dimension))
            .collect();
        let taken: Vec<usize> = compared.iter().copied().filter(|&dimension| !is_lone(dimension)).collect();
        let shared = compared
            .iter()
            .fold(left.within(&right).within(&self.context.setting), |scope, &dimension| scope.without(dimension));
        // "Higher than B and C" is higher than each, unless they are "combined".
        let each = |side: &Scope, mentions: &[&Mention]| {
            let own = Scope {
                labels: side.labels.iter().filter(|(dimension, _)| compared.contains(dimension)).cloned().collect(),
                reduce: side.reduce,
            };
            let listed: Vec<&&Mention> =
                mentions.iter().filter(|mention| compared.first() == Some(&mention.dimension)).collect();
            let is_list = listed.len() > 1
                && side.reduce != Some(Reduce::Sum)
                && listed.iter().all(|mention| mention.after != "to");
            if is_list {
                listed.iter().map(|mention| own.with(mention.dimension, &mention.labels)).collect()
            } else {
                vec![own]
            }
        };
        let (left, right) = (each(&left, &before), each(&right, &after));
        (!taken.is_empty() && left.len() * right.len() <= MOST_PAIRS).then_some(Sides {
            left,
            right,
            shared,
            compared: taken,
        })
    }

    /// Where the second of two mentions of one dimension stands, as in "A and B are equal".
    fn second_mention(&self) -> Option<usize> {
        let is_second = |mention: &&Mention| {
            self.mentions.iter().any(|earlier| {
                earlier.at < mention.at && earlier.dimension == mention.dimension && earlier.labels != mention.labels
            })
        };
        self.mentions.iter().find(is_second).map(|mention| mention.at)
    }

    fn each_pair(&self, sides: &Sides, claim: impl Fn(Scope, Scope) -> Vec<Claim>) -> Found {
        let within = |shared: &Scope| {
            Some(all(sides
                .left
                .iter()
                .flat_map(|left| sides.right.iter().flat_map(|right| claim(left.within(shared), right.within(shared))))
                .collect()))
        };
        let [subject, rival] =
            [&sides.left, &sides.right].map(|side| Some(side[0].within(&sides.shared)).filter(|_| side.len() == 1));
        Some((
            self.distribute(&sides.shared, within, &sides.compared)?,
            Context { subject, rival, setting: sides.shared.clone(), ..Context::default() },
        ))
    }

    /// "More than any other" is a rank, and "more than all others combined" a comparison with the rest.
    fn against_the_rest(&self, split: usize, order: Ordering) -> Found {
        let scope = self.scope(&self.mentions)?.within(&self.context.setting);
        let mut subjects = self
            .mentions
            .iter()
            .filter(|mention| mention.at < split && mention.after != "in" && mention.dimension != MEASURES);
        let subject = subjects
            .next()
            .or(self.mentions.first())
            .filter(|subject| subject.labels.len() == 1 && self.amounts.is_empty() && order != Ordering::Equal)?;
        let (dimension, rest) = (subject.dimension, scope.without(subject.dimension));
        let others: Vec<u32> = (0..self.sheet.dimensions[dimension].labels.len() as u32)
            .filter(|label| !subject.labels.contains(label))
            .collect();
        let claim = match self.atoms[split..].iter().any(|atom| atom.is("total")) {
            true => Claim::compare(scope.clone(), rest.with(dimension, &others), order),
            false if self.atoms[split..].iter().any(|atom| atom.is("mean")) => {
                Claim::compare(Scope { reduce: None, ..scope.clone() }, rest.clone(), order)
            }
            false => Claim::Rank {
                scope: rest.clone(),
                dimension,
                labels: subject.labels.clone(),
                place: 0,
                from_top: order.is_gt(),
                degree: self.degree(),
            },
        };
        let is_sure = scope.get(dimension) == Some(&subject.labels)
            && (self.sheet.left_out == chart::LeftOut::Nothing || matches!(claim, Claim::Rank { .. }));
        is_sure.then(|| (claim, Context { subject: Some(scope), setting: rest, ..Context::default() }))
    }

    pub(super) fn comparison(&self) -> Found {
        let (greater, lesser, equal) = (self.count(&GREATER), self.count(&LESSER), self.count(&["same", "similar"]));
        let is_half = |amount: &Amount| amount.unit == Unit::Percent && amount.steps == [0.0; 2] && self.has("as");
        let ratio = self.amounts.iter().find(|(_, amount, _)| amount.unit == Unit::Times || is_half(amount));
        if greater + lesser + equal > 1 || greater + lesser + equal == 0 && ratio.is_none() {
            return None;
        }
        self.only(&[
            "more", "beats", "above", "less", "trails", "below", "same", "similar", "than", "as", "against", "much",
            "slightly", "every", "never", "others", "by", "from", "to", "between", "since", "before",
        ])?;
        let order = [Ordering::Greater, Ordering::Less, Ordering::Equal][if lesser > 0 { 1 } else { 2 * equal }];
        let marked = self.find(&["than", "beats", "trails", "above", "below", "against"]);
        let split = marked.or_else(|| self.second_mention().filter(|_| equal > 0 || ratio.is_some()))?;
        let has_rival = self.mentions.iter().any(|mention| {
            mention.at >= split && self.mentions.iter().any(|own| own.at < split && own.dimension == mention.dimension)
        });
        if !has_rival
            && self.atoms[split..].iter().any(|atom| atom.is("others") || atom.is("mean") || atom.is("every"))
            && self.context.subject.is_none()
            && !self.has("never")
        {
            return self.against_the_rest(split, order);
        }
        let sides = self.sides(split).filter(|sides| {
            self.amounts.len() < 2
                && !self.has("others")
                && (!self.has("never") || sides.left.len() * sides.right.len() == 1)
        })?;
        let degree = if self.has("similar") { Degree::Slight } else { self.degree() };
        self.each_pair(&sides, |left, right| {
            let compare = Claim::Compare { left: left.clone(), right: right.clone(), order, degree };
            match (self.amounts.first().map(|(_, amount, _)| *amount), ratio) {
                (Some(amount), Some(_)) if is_half(&amount) => vec![Claim::Is(
                    Quantity::Ratio(left, right),
                    Amount { value: amount.value / 100.0, unit: Unit::Times, ..amount },
                )],
                (Some(amount), Some(_)) if order.is_lt() => vec![Claim::Is(Quantity::Ratio(right, left), amount)],
                (Some(amount), Some(_)) => vec![Claim::Is(Quantity::Ratio(left, right), amount)],
                (Some(amount), _) if order.is_eq() => vec![compare, Claim::Is(Quantity::Value(left), amount)],
                // An amount is the gap where it stands before the comparative or after "by", and otherwise a side's value.
                (Some(amount), _)
                    if self.amounts[0].2 == "by"
                        || self.find(&["more", "less", "above", "below"]) == Some(self.amounts[0].0 + 1) =>
                {
                    vec![compare, Claim::Is(Quantity::Lead(left, right), amount)]
                }
                (Some(amount), _) => vec![
                    compare,
                    Claim::Is(Quantity::Value(if self.amounts[0].0 < split { left } else { right }), amount),
                ],
                (None, _) => vec![compare],
            }
        })
    }

    /// "The gap between A and B is 5."
    pub(super) fn difference(&self) -> Found {
        self.find(&["difference"])?;
        self.only(&["difference", "between", "to", "by", "top", "bottom"])?;
        let &[(_, amount, _)] = &self.amounts[..] else { return None };
        if self.has("top") && self.has("bottom") {
            let scope = self.scope(&self.mentions)?;
            return Some((
                Claim::Is(Quantity::Range(scope.clone(), self.dimension(&scope, 0)?), amount),
                Context::default(),
            ));
        }
        let sides = match self.second_mention() {
            Some(split) => self.sides(split)?,
            None => Sides {
                left: vec![self.context.subject.clone()?],
                right: vec![self.context.rival.clone()?],
                shared: Scope::default(),
                compared: Vec::new(),
            },
        };
        self.each_pair(&sides, |left, right| vec![Claim::Is(Quantity::Gap(left, right), amount)])
            .filter(|_| !self.has("top") && !self.has("bottom"))
    }

    pub(super) fn correlation(&self) -> Found {
        let is_joint = self.count(&["up", "down"]) == 2 && self.has("as");
        self.find(&["correlation", "unrelated"]).or(is_joint.then_some(0))?;
        self.only(&[
            "correlation",
            "unrelated",
            "positive",
            "negative",
            "strong",
            "weak",
            "no",
            "between",
            "to",
            "as",
            "up",
            "down",
        ])?;
        let sides = self
            .sides(self.second_mention()?)
            .filter(|_| self.amounts.len() < 2 && (is_joint || self.count(&["up", "down"]) == 0))?;
        let sign = match () {
            () if is_joint => Some(if self.count(&["up"]) == 1 { Ordering::Less } else { Ordering::Greater }),
            () => [
                ("no", Ordering::Equal),
                ("unrelated", Ordering::Equal),
                ("negative", Ordering::Less),
                ("positive", Ordering::Greater),
            ]
            .into_iter()
            .find(|(class, _)| self.has(class))
            .map(|(_, sign)| sign),
        };
        self.each_pair(&sides, |one, other| {
            let stated = self
                .amounts
                .first()
                .map(|(_, amount, _)| Claim::Is(Quantity::Correlation(one.clone(), other.clone()), *amount));
            stated.into_iter().chain([Claim::Correlation { one, other, sign, degree: self.degree() }]).collect()
        })
    }
}
