//! Rises and falls.

use super::atoms::Meaning;
use super::frame::{Context, Found, Frame, Mention, all};
use crate::{Claim, Pace, Quantity, Scope, Unit, Way};

impl Frame<'_> {
    fn way(&self) -> Option<Way> {
        let ways = [
            (Way::Up, &["up", "surge"][..]),
            (Way::Down, &["down", "plunge"]),
            (Way::Flat, &["flat"]),
            (Way::UpAndDown, &["waver"]),
        ];
        let multiple = self
            .amounts
            .iter()
            .find(|(_, amount, _)| amount.unit == Unit::Times)
            .map(|(_, amount, _)| if amount.value > 1.0 { Way::Up } else { Way::Down });
        match Vec::from_iter(ways.iter().filter(|(_, classes)| self.find(classes).is_some()))[..] {
            [(way, _)] => Some(*way),
            [] => match self.amounts[..] {
                [(_, from, "from"), (_, to, "to")] if self.has("moves") => {
                    Some(if to.value > from.value { Way::Up } else { Way::Down })
                }
                _ => multiple,
            },
            _ => None,
        }
    }

    /// The dimension that a trend runs along: one that is named with an order, or else time.
    fn course(&self) -> Option<usize> {
        let ordered = |dimension: &usize| self.sheet.dimensions[*dimension].order.len() > 1;
        let named = self
            .atoms
            .iter()
            .filter_map(|atom| if let Meaning::Dimension(dimension) = atom.meaning { Some(dimension) } else { None });
        let stretched = self
            .mentions
            .iter()
            .filter(|mention| ["from", "to", "since", "between"].contains(&mention.after))
            .map(|mention| mention.dimension);
        stretched
            .chain((0..self.sheet.dimensions.len()).filter(|&dimension| self.is_time(dimension)))
            .chain(named)
            .find(ordered)
    }

    pub(super) fn trend(&self) -> Found {
        let (way, dimension) = (self.way()?, self.course()?);
        self.only(&[
            "up", "down", "surge", "plunge", "flat", "waver", "moves", "steadily", "stepwise", "much", "slightly",
            "from", "to", "between", "since", "before", "by", "every", "than", "as",
        ])?;
        let (times, others): (Vec<&Mention>, Vec<&Mention>) =
            self.mentions.iter().partition(|mention| mention.dimension == dimension);
        let mut rest = self.scope(others)?.within(&self.context.setting).without(dimension);
        if let Some(subject) = self.context.subject.as_ref().filter(|_| self.mentions.len() == times.len()) {
            rest = rest.within(&subject.without(dimension));
        }
        let order = &self.sheet.dimensions[dimension].order;
        let place = |mention: &Mention| order.iter().position(|label| mention.labels.contains(label));
        let earlier = |scope: &Option<Scope>| {
            Some(Mention { at: 0, dimension, labels: scope.as_ref()?.get(dimension)?.to_vec(), after: "" })
        };
        let (before, last) = (earlier(&self.context.rival), earlier(&self.context.subject));
        let (from, to) = match times[..] {
            [one, other] if place(one) <= place(other) => (Some(one.clone()), Some(other.clone())),
            // "Rose in 2019 from 2010" names the end first, but "from 2019 to 2010" runs backwards.
            [one, other] if other.after != "to" => (Some(other.clone()), Some(one.clone())),
            [one] if ["since", "from", "than"].contains(&one.after) => (Some(one.clone()), None),
            [one] if one.after == "before" || one.after == "to" && self.amounts.is_empty() => {
                (last.clone(), Some(one.clone()))
            }
            [one] if last.is_some() && self.amounts.iter().any(|(.., after)| *after == "to") => {
                (last.clone(), Some(one.clone()))
            }
            // "Rose in 2015" is from the step before, unless 2015 is itself a stretch of months.
            [one]
                if one.labels.len() == 1
                    && one.after != "by"
                    && self.amounts.iter().all(|(.., after)| *after != "from") =>
            {
                (
                    Some(Mention { labels: vec![*order.get(place(one)?.checked_sub(1)?)?], ..one.clone() }),
                    Some(one.clone()),
                )
            }
            [] if before.is_some() && !self.amounts.is_empty() => (before, last),
            [] if last.is_none() => (None, None),
            _ => return None,
        };
        let stretch = self
            .stretch(dimension, from.as_ref(), to.as_ref())
            .filter(|stretch| stretch.len() > 1 && (from.is_some() || !self.is_sequence))?;
        let end = |mention: &Option<Mention>, label: u32| {
            mention.as_ref().map_or(vec![label], |mention| mention.labels.clone())
        };
        let (first, final_labels) = (end(&from, stretch[0]), end(&to, stretch[stretch.len() - 1]));
        let is_stepwise = self.has("stepwise")
            || self.find(&["every"]).is_some_and(|at| {
                self.atoms
                    .get(at + 1)
                    .is_some_and(|next| next.meaning == Meaning::Dimension(dimension) || next.is("neutral"))
                    && self.sheet.open(&rest).all(|open| open == dimension || self.is_time(dimension))
            });
        let pace = match () {
            () if is_stepwise => Pace::Stepwise,
            () if self.has("steadily") => Pace::Steady,
            () if from.is_some() && to.is_some() && first.len() == 1 || !self.amounts.is_empty() => Pace::EndToEnd,
            () => Pace::Overall,
        };
        let claim = |rest: &Scope| {
            let (start, finish) = (rest.with(dimension, &first), rest.with(dimension, &final_labels));
            let scope = if stretch.len() == order.len() { rest.clone() } else { rest.with(dimension, &stretch) };
            let mut claims = vec![Claim::Trend { scope, dimension, way, pace, degree: self.degree() }];
            for &(at, amount, after) in &self.amounts {
                let follows_cue = self.atoms[..at]
                    .iter()
                    .rev()
                    .take_while(|atom| !atom.is("is") && !atom.is("in"))
                    .any(|atom| atom.is("up") || atom.is("down"));
                let quantity = match after {
                    _ if !matches!(way, Way::Up | Way::Down) || is_stepwise => return None,
                    _ if amount.unit == Unit::Times => Quantity::Ratio(finish.clone(), start.clone()),
                    "from" => Quantity::Value(start.clone()),
                    "to" => Quantity::Value(finish.clone()),
                    _ if after == "by"
                        || follows_cue && after != "in" && after != "is"
                        || self.atoms.get(at + 1).is_some_and(|next| next.is("up") || next.is("down")) =>
                    {
                        Quantity::Lead(finish.clone(), start.clone())
                    }
                    _ => return None,
                };
                claims.push(Claim::Is(quantity, amount));
            }
            Some(all(claims))
        };
        let context = Context {
            subject: Some(rest.with(dimension, &final_labels)),
            rival: Some(rest.with(dimension, &first)),
            setting: rest.clone(),
            ..Context::default()
        };
        Some((
            if is_stepwise && self.count(&["every"]) < 2 && rest.labels.iter().all(|(_, labels)| labels.len() < 2) {
                claim(&rest)
            } else {
                self.distribute(&rest, claim, &[dimension])
            }?,
            context,
        ))
    }
}
