//! Extremes, ranks and peaks.

use super::atoms::Meaning;
use super::frame::{Context, Found, Frame, Mention, all};
use crate::sheet::MEASURES;
use crate::{Amount, Claim, Quantity, Relation, Scope, Unit};

const SUPERLATIVES: [&str; 5] = ["top", "bottom", "peak", "trough", "majority"];

impl Frame<'_> {
    /// "…, followed by B (19%) and C".
    pub(super) fn next_place(&self) -> Found {
        let (scope, dimension, place, from_top) =
            self.context.ranking.clone().filter(|_| self.has("followed") || self.context.is_listing)?;
        self.only(&["followed"])?;
        let [mention] = &self.mentions[..] else { return None };
        let (own, &[label]) = (scope.with(dimension, &mention.labels), &mention.labels[..]) else { return None };
        let values = self.amounts.iter().map(|(_, amount, _)| Claim::Is(Quantity::Value(own.clone()), *amount));
        let claim =
            all([Claim::rank(scope.clone(), dimension, label, place, from_top)].into_iter().chain(values).collect());
        let context = Context {
            subject: Some(own),
            ranking: Some((scope, dimension, place + 1, from_top)),
            is_listing: true,
            ..self.context.clone()
        };
        (mention.dimension == dimension && self.amounts.len() < 2).then_some((claim, context))
    }

    /// The dimensions whose labels may be what is ranked, as against where.
    fn ranked_dimensions(&self, cue: usize) -> Vec<usize> {
        let is_stretch = |dimension: usize| {
            self.mentions.iter().any(|mention| {
                mention.dimension == dimension
                    && ["to", "since", "before"].contains(&mention.after)
                    && self.is_time(dimension)
            })
        };
        let mut named: Vec<&Mention> = self.mentions.iter().filter(|mention| !is_stretch(mention.dimension)).collect();
        let is_owner = |mention: &&Mention| self.atoms.get(mention.at + 1).is_some_and(|next| next.is("owns"));
        if named.iter().any(|mention| !is_owner(mention) && mention.dimension != MEASURES) {
            named.retain(|mention| !is_owner(mention));
        }
        let follows_verb = |mention: &Mention| {
            mention.at > cue
                && self.atoms[..mention.at]
                    .iter()
                    .rev()
                    .find(|atom| {
                        !atom.is("neutral") && !atom.is("in") && !matches!(atom.meaning, Meaning::Dimension(_))
                    })
                    .is_some_and(|atom| atom.is("is"))
        };
        let is_peak = self.atoms[cue].is("peak") || self.atoms[cue].is("trough");
        let is_last_time = |mention: &Mention| {
            mention.at > cue && mention.after == "in" && self.atoms[cue - 1..cue].iter().any(|atom| atom.is("is"))
        };
        let tests: [&dyn Fn(&Mention) -> bool; 5] = [
            &|mention| is_peak && !self.sheet.dimensions[mention.dimension].order.is_empty(),
            &follows_verb,
            &|mention| {
                mention.dimension != MEASURES
                    && mention.at < cue
                    && mention.after != "in"
                    && !(cue > 0 && named.iter().any(|other| is_last_time(other)))
            },
            &|mention| mention.dimension != MEASURES,
            &|mention| {
                mention.at < cue
                    && mention.after != "in"
                    && self.sheet.dimensions[1..].iter().all(|other| other.labels.len() < 2)
            },
        ];
        let mut dimensions = tests
            .iter()
            .map(|test| Vec::from_iter(named.iter().filter(|mention| test(mention)).map(|mention| mention.dimension)))
            .find(|found| !found.is_empty())
            .unwrap_or_default();
        // "In 2019, coal is the largest" ranks the columns of a wide table.
        let column =
            named.iter().find(|mention| mention.dimension == MEASURES && mention.at < cue && mention.after != "in");
        if column.is_some()
            && !is_peak
            && self.sheet.has_like_measures()
            && self.find(&["total", "mean"]).is_none()
            && named
                .iter()
                .all(|mention| mention.dimension == MEASURES || mention.after == "in" && !follows_verb(mention))
        {
            dimensions.push(MEASURES);
        }
        dimensions.sort_unstable();
        dimensions.dedup();
        dimensions
    }

    pub(super) fn rank(&self) -> Found {
        let cue = self.find(&SUPERLATIVES)?;
        self.only(&[
            "top", "bottom", "peak", "trough", "majority", "ordinal", "much", "every", "others", "from", "to",
            "between", "since", "before", "than", "by", "as",
        ])?;
        let from_top = self.find(&["bottom", "trough"]).is_none();
        if !from_top && self.find(&["top", "peak", "majority"]).is_some() || self.has("than") && !self.has("others") {
            return None;
        }
        let place = self
            .atoms
            .iter()
            .find_map(|atom| if let Meaning::Ordinal(place) = atom.meaning { Some(place) } else { None })
            .unwrap_or(0);
        let stated = self.scope(&self.mentions)?;
        let mut scope = stated.within(&self.context.setting);
        let mut dimensions = self.ranked_dimensions(cue);
        // "…, the highest of all" is about what came before.
        if let Some(subject) = self
            .context
            .subject
            .as_ref()
            .filter(|_| dimensions.is_empty() && self.amounts.is_empty() && self.context.ranking.is_none())
        {
            dimensions = subject
                .labels
                .iter()
                .map(|(dimension, _)| *dimension)
                .filter(|&dimension| dimension != MEASURES && self.context.setting.get(dimension).is_none())
                .collect();
            scope = scope.within(subject);
        }
        // "…but the lowest for B" ranks the same subject in another setting.
        if let (Some((setting, ranked, ..)), Some(subject)) = (&self.context.ranking, &self.context.subject)
            && !self.mentions.is_empty()
            && self.mentions.iter().all(|mention| mention.after == "in" && setting.get(mention.dimension).is_some())
        {
            (dimensions, scope) = (vec![*ranked], stated.within(subject));
        }
        let is_count = |(at, amount, _): &&(usize, Amount, &str)| {
            at.abs_diff(cue) == 1
                && amount.unit == Unit::Plain
                && dimensions.iter().any(|&own| {
                    scope.get(own).is_some_and(|labels| labels.len() > 1 && labels.len() as f64 == amount.value)
                })
        };
        let amounts: Vec<Amount> =
            self.amounts.iter().filter(|amount| !is_count(amount)).map(|(_, amount, _)| *amount).collect();
        if self.amounts.iter().any(|amount| {
            amount.0 == cue + 1
                && self.find(&["peak", "trough"]).is_none()
                && amount.1.unit == Unit::Plain
                && !is_count(&amount)
        }) {
            return None;
        } else if dimensions.is_empty() {
            let (&[amount], dimension) = (
                &amounts[..],
                self.dimension(&scope, 0)
                    .or(scope.labels.iter().find(|(_, labels)| labels.len() > 1).map(|(own, _)| *own))
                    .or(self.sheet.open(&scope).last())?,
            ) else {
                return None;
            };
            return (!self.has("majority")).then(|| {
                (
                    Claim::Is(Quantity::Extreme(scope.clone(), dimension, place, from_top), amount),
                    Context { setting: scope, ..Context::default() },
                )
            });
        }
        let meaning = |&dimension: &usize| {
            let labels = scope.get(dimension)?;
            let claim = |rest: &Scope| {
                let own = rest.with(dimension, labels);
                let rank = Claim::Rank {
                    scope: rest.clone(),
                    dimension,
                    labels: labels.to_vec(),
                    place,
                    from_top,
                    degree: self.degree(),
                };
                let half = Amount { relation: Relation::Over, ..Amount::exactly(50.0, Unit::Percent) };
                // People say "the majority" of the largest part too, so only both together settle it.
                let rank = if self.has("majority") {
                    Claim::Either(vec![Claim::Is(Quantity::Share(own.clone(), dimension), half), rank])
                } else {
                    rank
                };
                let value = |&amount: &Amount| {
                    Claim::Is(
                        if labels.len() > 1 && self.is_time(dimension) {
                            Quantity::Extreme(rest.clone(), dimension, place, from_top)
                        } else {
                            Quantity::Value(own.clone())
                        },
                        amount,
                    )
                };
                Some(all([rank].into_iter().chain(amounts.iter().map(value)).collect()))
            };
            let rest = scope.without(dimension);
            // "Of all the countries" names the field, and "in every year" asks for each.
            let is_each = self.find(&["every"]).is_none_or(|at| {
                self.dimension(&rest, at).is_some_and(|named| {
                    named != dimension && self.atoms[at..].iter().any(|atom| atom.meaning == Meaning::Dimension(named))
                })
            });
            if is_each { self.distribute(&rest, claim, &[dimension]) } else { claim(&rest) }
        };
        let mut meanings = dimensions.iter().map(meaning).collect::<Option<Vec<_>>>().filter(|_| amounts.len() < 2)?;
        let (dimension, setting) = (dimensions[0], scope.without(dimensions[0]));
        let next = place + if self.is_time(dimension) { 1 } else { scope.get(dimension)?.len() };
        let context = Context {
            subject: Some(scope),
            ranking: Some((setting.clone(), dimension, next, from_top)),
            setting,
            ..Context::default()
        };
        Some((if meanings.len() == 1 { meanings.remove(0) } else { Claim::Either(meanings) }, context))
    }
}
