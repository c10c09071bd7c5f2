//! The largest and the smallest of gaps, and of rises or falls.

use std::cmp::Ordering;

use super::frame::{Context, Found, Frame, Mention};
use crate::sheet::MEASURES;
use crate::{Claim, Scope};

impl Frame<'_> {
    /// "The gap between A and B is widest in North", "the largest rise was in 2022", "A grew the most".
    pub(super) fn widest(&self) -> Found {
        let [greatest, least, gaps, ups, downs] =
            [&["top"][..], &["bottom"], &["difference"], &["up", "surge"], &["down", "plunge"]]
                .map(|classes| self.count(classes));
        self.only(&[
            "top",
            "bottom",
            "difference",
            "up",
            "down",
            "surge",
            "plunge",
            "from",
            "to",
            "between",
            "since",
            "others",
            "stepwise",
        ])?;
        if greatest + least != 1 || gaps + ups + downs != 1 || !self.amounts.is_empty() {
            return None;
        }
        let pair =
            self.mentions.windows(2).position(|pair| pair[0].dimension == pair[1].dimension && pair[1].after == "to");
        let is_paired = |at: &usize| pair.is_some_and(|pair| (pair..pair + 2).contains(at));
        let others: Vec<&Mention> =
            (0..self.mentions.len()).filter(|at| !is_paired(at)).map(|at| &self.mentions[at]).collect();
        let (rest, time) = (
            self.scope(others.iter().copied())?,
            (0..self.sheet.dimensions.len()).find(|&dimension| self.is_time(dimension)),
        );
        let ranked = others.iter().rfind(|mention| mention.dimension != MEASURES);
        let side = |scope: &Scope, mention: &Mention| scope.with(mention.dimension, &mention.labels);
        let (dimension, label, [left, right]) = match (pair.map(|pair| &self.mentions[pair..pair + 2]), time) {
            (Some([one, other]), _) if ranked.is_some() && (gaps > 0 || Some(one.dimension) == time) => {
                let (ranked, rest) = (ranked?, rest.without(ranked?.dimension));
                (ranked.dimension, ranked.labels.clone(), [side(&rest, other), side(&rest, one)])
            }
            // From one step to the next.
            (Some([one, other]), Some(time))
                if gaps == 0 && self.stretch(time, Some(one), Some(other))?.len() == 2 && one.dimension == time =>
            {
                (time, other.labels.clone(), [rest.clone(), rest])
            }
            (None, Some(time))
                if gaps == 0
                    && rest.get(time).is_some()
                    && !self.has("since")
                    && self.sheet.open(&rest).next().is_none()
                    && others
                        .iter()
                        .all(|one| one.dimension == time || one.dimension == MEASURES || one.after == "in") =>
            {
                (time, rest.get(time)?.to_vec(), [rest.without(time), rest.without(time)])
            }
            (None, Some(time)) if gaps == 0 && rest.get(time).is_none() => {
                let (ranked, order) = (ranked?, &self.sheet.dimensions[time].order);
                (
                    ranked.dimension,
                    ranked.labels.clone(),
                    [order.last()?, order.first()?].map(|&end| rest.without(ranked.dimension).with(time, &[end])),
                )
            }
            _ => return None,
        };
        let &[label] = &label[..] else { return None };
        let sign = (gaps == 0).then_some(if ups > 0 { Ordering::Greater } else { Ordering::Less });
        Some((Claim::Widest { left, right, sign, dimension, label, from_top: greatest > 0 }, Context::default()))
    }
}
