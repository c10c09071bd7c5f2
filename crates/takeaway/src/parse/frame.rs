//! A clause's atoms, and what every kind of claim asks of them.

use super::atoms::{Atom, Meaning};
use crate::sheet::MEASURES;
use crate::{Amount, Claim, Degree, Reduce, Scope, Sheet};

/// The cues that any claim may have.
const HARMLESS: &str = "neutral is in and comma break with then shows chart share total mean not doubt throughout owns";

/// What the clause before was about.
#[derive(Debug, Clone, Default)]
pub(super) struct Context {
    /// What it spoke of, and against what.
    pub subject: Option<Scope>,
    pub rival: Option<Scope>,
    /// The labels that only set its scene.
    pub setting: Scope,
    /// Its ranking: the scope, the dimension, the next place, and whether from the top.
    pub ranking: Option<(Scope, usize, usize, bool)>,
    /// Whether a list of the next places has begun.
    pub is_listing: bool,
    /// Whether it made no claim that was understood.
    pub is_lost: bool,
}

pub(super) type Found = Option<(Claim, Context)>;

/// Labels as a clause names them.
#[derive(Debug, Clone)]
pub(super) struct Mention {
    pub at: usize,
    pub dimension: usize,
    pub labels: Vec<u32>,
    /// The cue that leads to it, such as "in" or "from".
    pub after: &'static str,
}

pub(super) struct Frame<'a> {
    pub sheet: &'a Sheet,
    pub atoms: &'a [Atom],
    pub context: &'a Context,
    pub mentions: Vec<Mention>,
    /// Each with its place and the cue that leads to it.
    pub amounts: Vec<(usize, Amount, &'static str)>,
    /// Whether its sentence tells one thing after another, so that a rise with no times is not over all of them.
    pub is_sequence: bool,
}

impl<'a> Frame<'a> {
    pub fn new(sheet: &'a Sheet, atoms: &'a [Atom], context: &'a Context) -> Self {
        let (mut mentions, mut amounts, mut after) = (Vec::<Mention>::new(), Vec::new(), "");
        for (at, atom) in atoms.iter().enumerate() {
            match &atom.meaning {
                Meaning::Label(dimension, labels) => {
                    let is_listed = mentions
                        .last()
                        .filter(|last| last.dimension == *dimension && ["and", "comma"].contains(&after));
                    mentions.push(Mention {
                        at,
                        dimension: *dimension,
                        labels: labels.clone(),
                        after: is_listed.map_or(after, |last| last.after),
                    });
                    after = "";
                }
                Meaning::Amount(amount) => amounts.push((at, *amount, std::mem::take(&mut after))),
                // In "A's best store", A is only the setting.
                Meaning::Cue("owns") => mentions
                    .last_mut()
                    .into_iter()
                    .filter(|last| ["", "is"].contains(&last.after))
                    .for_each(|last| last.after = "in"),
                Meaning::Cue("neutral" | "every") | Meaning::Dimension(_) => {}
                Meaning::Cue(class) => after = class,
                _ => after = if after == "in" { "" } else { after },
            }
        }
        Self { sheet, atoms, context, mentions, amounts, is_sequence: false }
    }

    /// The place of the first cue of some classes.
    pub fn find(&self, classes: &[&str]) -> Option<usize> {
        self.atoms.iter().position(|atom| classes.iter().any(|class| atom.is(class)))
    }

    pub fn has(&self, class: &str) -> bool {
        self.find(&[class]).is_some()
    }

    pub fn count(&self, classes: &[&str]) -> usize {
        self.atoms.iter().filter(|atom| classes.iter().any(|class| atom.is(class))).count()
    }

    /// Nothing if the clause has a cue that a kind of claim would pass over.
    pub fn only(&self, classes: &[&str]) -> Option<()> {
        let is_fine = |atom: &Atom| match atom.meaning {
            Meaning::Cue(class) => HARMLESS.split(' ').any(|own| own == class) || classes.contains(&class),
            Meaning::Ordinal(_) => classes.contains(&"ordinal"),
            _ => true,
        };
        self.atoms.iter().all(is_fine).then_some(())
    }

    /// Whether it names what it is about, and so does not lean on the clause before.
    pub fn stands_alone(&self) -> bool {
        let names_subject = self.mentions.iter().any(|mention| mention.dimension != MEASURES);
        names_subject
            && self.atoms.iter().any(|atom| atom.is_predicate() && !matches!(atom.meaning, Meaning::Amount(_)))
            && self.sheet.dimensions.len() < 3
    }

    pub fn degree(&self) -> Degree {
        match () {
            () if self.find(&["much", "surge", "plunge", "strong"]).is_some() => Degree::Large,
            () if self.find(&["slightly", "weak"]).is_some() => Degree::Slight,
            () => Degree::Any,
        }
    }

    pub fn is_time(&self, dimension: usize) -> bool {
        self.sheet.dimensions[dimension].is_time()
    }

    /// All labels of an ordered dimension from one mention to another.
    pub fn stretch(&self, dimension: usize, from: Option<&Mention>, to: Option<&Mention>) -> Option<Vec<u32>> {
        let order = &self.sheet.dimensions[dimension].order;
        let first = from.map_or(Some(0), |from| order.iter().position(|label| from.labels.contains(label)))?;
        let last =
            to.map_or(order.len().checked_sub(1), |to| order.iter().rposition(|label| to.labels.contains(label)))?;
        Some(order.get(first..=last)?.to_vec())
    }

    /// The scope of some mentions, in which two joined by "to" are a stretch. There is none if one is "since" or "before"
    /// something that has no order.
    pub fn scope<'m>(&self, mentions: impl IntoIterator<Item = &'m Mention>) -> Option<Scope> {
        let reduce = [("mean", Reduce::Mean), ("total", Reduce::Sum)]
            .into_iter()
            .find(|(class, _)| self.has(class))
            .map(|(_, reduce)| reduce);
        let (mut scope, mut mentions) = (Scope { labels: Vec::new(), reduce }, mentions.into_iter().peekable());
        while let Some(mention) = mentions.next() {
            let (dimension, is_ordered) =
                (mention.dimension, !self.sheet.dimensions[mention.dimension].order.is_empty());
            let labels = match mentions.next_if(|next| next.dimension == dimension && next.after == "to" && is_ordered)
            {
                Some(end) => self.stretch(dimension, Some(mention), Some(end))?,
                None if mention.after == "since" => self.stretch(dimension, Some(mention), None)?,
                None if mention.after == "before" => Vec::from_iter(
                    self.stretch(dimension, None, Some(mention))?
                        .into_iter()
                        .filter(|label| !mention.labels.contains(label)),
                ),
                None => mention.labels.clone(),
            };
            scope = scope.with(dimension, &[scope.get(dimension).unwrap_or_default(), &labels].concat());
        }
        scope.labels.iter().all(|(_, labels)| !labels.is_empty()).then_some(scope)
    }

    /// The dimension that the clause names, or else the only one, among those that a scope leaves open.
    pub fn dimension(&self, scope: &Scope, from: usize) -> Option<usize> {
        let open: Vec<usize> = self.sheet.open(scope).collect();
        let named = |atom: &Atom| {
            if let Meaning::Dimension(dimension) = atom.meaning {
                Some(dimension).filter(|dimension| open.contains(dimension))
            } else {
                None
            }
        };
        let only = |among: &[usize]| if let [only] = among { Some(*only) } else { None };
        self.atoms[from..]
            .iter()
            .find_map(named)
            .or(only(&open))
            .or(only(open.strip_prefix(&[MEASURES]).unwrap_or(&[])))
    }

    /// Makes a claim hold at each label where the clause says "every", or lists several as its setting.
    pub fn distribute(&self, scope: &Scope, claim: impl Fn(&Scope) -> Option<Claim>, taken: &[usize]) -> Option<Claim> {
        let is_listed = |dimension: usize| {
            self.mentions.iter().filter(|mention| mention.dimension == dimension).count() > 1 && !self.has("to")
        };
        let every = self.find(&["every", "never"]).filter(|&at| {
            self.atoms[at].is("never") || !self.atoms[at + 1..].iter().take(2).any(|atom| atom.is("others"))
        });
        let several = scope.labels.iter().find(|(dimension, labels)| {
            labels.len() > 1 && (is_listed(*dimension) && scope.reduce != Some(Reduce::Sum) || every.is_some())
        });
        let (dimension, labels) = match (several, every) {
            (Some((dimension, labels)), _) => (*dimension, labels.clone()),
            (None, Some(at)) => (
                self.dimension(&taken.iter().fold(scope.clone(), |scope, &own| scope.with(own, &[0])), at)?,
                Vec::new(),
            ),
            (None, None) => return claim(scope),
        };
        let each = claim(&scope.without(dimension))?;
        Some(Claim::Every(dimension, labels, if self.has("never") { Claim::Not(each.into()) } else { each }.into()))
    }

    /// A clause that claims nothing is true if it says what the title does, over the times that the sheet has.
    fn description(&self) -> Found {
        self.only(&["from", "to", "between", "by", "every", "as", "correlation"])?;
        let topical: usize = self
            .atoms
            .iter()
            .map(|atom| {
                if let Meaning::Topic(words) = atom.meaning {
                    words
                } else {
                    usize::from(matches!(atom.meaning, Meaning::Dimension(_) | Meaning::Label(..)))
                }
            })
            .sum();
        let scope = self.scope(&self.mentions)?;
        let is_whole = |(dimension, labels): &(usize, Vec<u32>)| {
            !self.is_time(*dimension) || labels.len() == self.sheet.dimensions[*dimension].labels.len()
        };
        let describes =
            self.has("shows") && self.has("chart") && topical > 0 && self.amounts.is_empty() && !self.has("not");
        (describes && scope.labels.iter().all(is_whole)).then(|| (Claim::Describes, Context::default()))
    }

    /// The claim that accounts for every cue and amount, with the context for the next clause.
    pub fn claim(&self) -> Found {
        let kinds: [fn(&Self) -> Found; 9] = [
            Self::next_place,
            Self::correlation,
            Self::comparison,
            Self::difference,
            Self::widest,
            Self::rank,
            Self::trend,
            Self::value,
            Self::description,
        ];
        if self.context.is_lost && !self.stands_alone() || self.count(&["not", "never"]) > 1 {
            return None;
        }
        let (claim, context) = kinds.iter().find_map(|kind| kind(self))?;
        // "A and B are not the highest" denies it of each, and "not A but B" of only one.
        let is_simple = !matches!(claim, Claim::All(_) | Claim::Every(_, _, _) | Claim::Rank { .. })
            || matches!(&claim, Claim::Rank { labels, .. } if labels.len() == 1)
            || self.has("every");
        match self.has("not") {
            true if is_simple
                && self.degree() == Degree::Any
                && !self.atoms.windows(2).any(|pair| {
                    pair[0].is("not") && matches!(pair[1].meaning, Meaning::Label(..) | Meaning::Topic(_))
                }) =>
            {
                // "Not higher in every store" may deny it of one store or of each.
                let each = if let Claim::Every(dimension, labels, inner) = &claim {
                    Some(Claim::Every(*dimension, labels.clone(), Claim::Not(inner.clone()).into()))
                } else {
                    None
                };
                let denial = Claim::Not(claim.into());
                Some((
                    match each {
                        Some(each) => Claim::Either(vec![denial, each]),
                        None => denial,
                    },
                    context,
                ))
            }
            true => None,
            false => Some((claim, context)),
        }
    }
}

/// One claim, or several that must all hold.
pub(super) fn all(mut claims: Vec<Claim>) -> Claim {
    if claims.len() == 1 { claims.remove(0) } else { Claim::All(claims) }
}
