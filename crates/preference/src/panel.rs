//! People's choices among some drawings, and how often another choice is the same.

use network::Sketch;

/// Drawings at least this alike after Procrustes' alignment count as one choice, as in the paper.
const NEAR_EQUAL: f64 = 0.95;

/// The choices that people made among one set of drawings. Each count is of equal choices, and then of all pairs.
pub struct Panel {
    /// A person, and the drawing that they chose.
    pub votes: Vec<(usize, usize)>,
    /// Whether each two drawings are near-equal; none where that cannot be told.
    pub(crate) alike: Vec<Vec<Option<bool>>>,
}

impl Panel {
    /// From the drawings and the votes.
    pub fn new(sketches: &[&Sketch], votes: Vec<(usize, usize)>) -> Self {
        let alike =
            sketches.iter().map(|a| sketches.iter().map(|b| a.similarity(b).map(|fit| fit >= NEAR_EQUAL)).collect());
        Self { votes, alike: alike.collect() }
    }

    fn are_equal(&self, a: usize, b: usize, merges: bool) -> f64 {
        f64::from(a == b || merges && self.alike[a][b] == Some(true))
    }

    /// Of one choice with people's. With `merges`, near-equal drawings are one.
    pub fn with(&self, pick: usize, merges: bool) -> [f64; 2] {
        [self.votes.iter().map(|vote| self.are_equal(pick, vote.1, merges)).sum(), self.votes.len() as f64]
    }

    /// Of people's choices with each other.
    pub fn among(&self, merges: bool) -> [f64; 2] {
        let votes = &self.votes;
        let pairs =
            votes.iter().enumerate().flat_map(|(at, a)| votes[..at].iter().filter(|b| a.0 != b.0).map(|b| (a.1, b.1)));
        pairs.fold([0.0; 2], |[equal, all], (a, b)| [equal + self.are_equal(a, b, merges), all + 1.0])
    }
}
