//! Values, totals, means, shares, ranges and counts.

use super::atoms::Meaning;
use super::frame::{Context, Found, Frame, all};
use crate::sheet::MEASURES;
use crate::{Amount, Claim, Quantity, Relation, Scope, Unit};

impl Frame<'_> {
    /// "A, B and C have 1, 2 and 3 respectively."
    fn in_turn(&self) -> Found {
        let listed =
            self.mentions.iter().map(|mention| mention.dimension).find(|&own| {
                self.mentions.iter().filter(|other| other.dimension == own).count() == self.amounts.len()
            })?;
        let rest = self.scope(self.mentions.iter().filter(|mention| mention.dimension != listed))?;
        let each = self.mentions.iter().filter(|mention| mention.dimension == listed).zip(&self.amounts);
        Some((
            all(each
                .map(|(mention, (_, amount, _))| {
                    Claim::Is(Quantity::Value(rest.with(listed, &mention.labels)), *amount)
                })
                .collect()),
            Context::default(),
        ))
    }

    /// Two amounts: the sides of the comparison before, the ends of a range, or a value at each of two times.
    fn two_values(&self, scope: &Scope, [one, other]: [Amount; 2]) -> Found {
        let value = |scope: Scope, amount| Claim::Is(Quantity::Value(scope), amount);
        let claim = match &self.mentions[..] {
            [] if self.has("against") || self.has("than") => {
                Claim::All(vec![value(self.context.subject.clone()?, one), value(self.context.rival.clone()?, other)])
            }
            _ if self.amounts[1].2 == "to"
                && self.has("range")
                && one.value < other.value
                && self.amounts[1].0 == self.amounts[0].0 + 2 =>
            {
                let dimension = self.dimension(scope, 0)?;
                let end = |amount: Amount, from_top| {
                    Claim::Is(Quantity::Extreme(scope.clone(), dimension, 0, from_top), amount)
                };
                let inside = Claim::Every(
                    dimension,
                    Vec::new(),
                    value(scope.clone(), Amount { relation: Relation::UpTo(other.value), ..one }).into(),
                );
                // The ends may be exact, or only bounds.
                Claim::Either(vec![Claim::All(vec![end(one, false), end(other, true)]), inside])
            }
            _ if self.amounts[0].2 == "between" && self.amounts[1].2 == "to" && one.value < other.value => self
                .distribute(
                    scope,
                    |scope| Some(value(scope.clone(), Amount { relation: Relation::UpTo(other.value), ..one })),
                    &[],
                )?,
            _ => {
                return self
                    .in_turn()
                    .filter(|_| !self.has("range") && self.mentions.iter().all(|mention| mention.after != "to"));
            }
        };
        Some((claim, self.context.clone()))
    }

    pub(super) fn value(&self) -> Found {
        self.only(&[
            "from",
            "to",
            "between",
            "since",
            "before",
            "every",
            "never",
            "respectively",
            "against",
            "than",
            "range",
            "by",
            "as",
        ])?;
        let stated = self.scope(&self.mentions)?;
        let names_subject = self.mentions.iter().any(|mention| mention.dimension != MEASURES);
        let earlier = self
            .context
            .subject
            .as_ref()
            .filter(|_| !names_subject && !self.has("every") && (stated.reduce.is_none() || self.has("with")));
        let mut scope = stated.within(earlier.unwrap_or(&self.context.setting));
        // "With a total of" only brings in the subject's value.
        scope.reduce = scope
            .reduce
            .filter(|_| earlier.is_none() || !self.has("total"))
            .or(earlier.and_then(|earlier| earlier.reduce))
            .or(self.context.setting.reduce);
        let (at, amount, after) = match self.amounts[..] {
            [] => return None,
            [one] => one,
            [one, other] if !self.has("respectively") => return self.two_values(&scope, [one.1, other.1]),
            _ => return self.in_turn().filter(|_| self.has("respectively")),
        };
        if ["from", "to", "between", "by"].contains(&after) && !self.has("total") && after != "to"
            || amount.unit == Unit::Times
            || self.find(&["range", "against", "than"]).is_some()
        {
            return None;
        }
        let is_whole = amount.unit == Unit::Plain && !amount.is_scaled && amount.value.fract() == 0.0;
        let counted = self.atoms[at + 1..]
            .iter()
            .take(3)
            .take_while(|atom| matches!(atom.meaning, Meaning::Topic(_) | Meaning::Dimension(_)) || atom.is("neutral"));
        let counted = counted
            .filter_map(|atom| if let Meaning::Dimension(dimension) = atom.meaning { Some(dimension) } else { None })
            .next();
        if let Some(dimension) = counted.filter(|_| is_whole && !names_subject && earlier.is_none()) {
            return (!self.is_time(dimension))
                .then(|| (Claim::Is(Quantity::Count(dimension), amount), Context::default()));
        }
        // A number with nothing to tie it to is no claim about any value.
        let is_open = self.sheet.open(&scope).filter(|&dimension| dimension != MEASURES).count()
            == self.sheet.dimensions.iter().skip(1).filter(|own| own.labels.len() > 1).count();
        if is_open
            && scope.reduce.is_none()
            && scope.get(MEASURES).is_none()
            && self.find(&["every", "never", "throughout"]).is_none()
        {
            return None;
        }
        let plain = |scope: &Scope| Some(Claim::Is(Quantity::Value(scope.clone()), amount));
        let open_time = self
            .sheet
            .open(&scope)
            .chain(scope.labels.iter().filter(|(_, labels)| labels.len() > 1).map(|(own, _)| *own))
            .find(|&own| self.is_time(own));
        let claim = match open_time
            .filter(|_| self.has("throughout") && scope.reduce.is_none() && self.find(&["every", "never"]).is_none())
        {
            Some(time) => {
                Claim::Every(time, scope.get(time).unwrap_or_default().to_vec(), plain(&scope.without(time))?.into())
            }
            // "A and B make up 60%" may be each or both.
            None if !self.has("never")
                && self.mentions.iter().filter(|mention| mention.after != "in").count() > 1
                && scope.reduce.is_none()
                && !self.has("every")
                && scope.labels.iter().any(|(_, labels)| labels.len() > 1) =>
            {
                Claim::Either(vec![
                    self.distribute(&scope, plain, &[])?,
                    plain(&Scope { reduce: Some(crate::Reduce::Sum), ..scope.clone() })?,
                ])
            }
            None => self.distribute(&scope, plain, &[])?,
        };
        let setting = Scope { labels: scope.labels.clone(), reduce: stated.reduce };
        Some((
            claim,
            Context {
                subject: Some(scope),
                setting: if self.context.is_listing || earlier.is_some() {
                    self.context.setting.clone()
                } else {
                    setting
                },
                ..self.context.clone()
            },
        ))
    }
}
