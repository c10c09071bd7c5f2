//! Finds text: thin strokes, in pieces the size of letters, that stand together.

use scene::Rect;

use super::Planes;
use super::blobs::{blobs, spread};
use crate::Map;

/// Strokes are at most twice this and one wide.
const STROKE: usize = 3;
const FAINTEST: u8 = 40;
/// A straight stroke of twice this length is a rule, and no letter.
const RULE: usize = 18;

/// The pixels of thin strokes, dark on light or light on dark, apart from rules.
fn strokes(Planes { light, size: [width, _], .. }: &Planes) -> Vec<bool> {
    let square = |values: &[u8], join: fn(u8, u8) -> u8| spread(values, *width, [STROKE; 2], join);
    let (closed, opened) = (square(&square(light, u8::max), u8::min), square(&square(light, u8::min), u8::max));
    // The gaps in dark text are thin and light too, so light strokes count only where most around them is dark.
    let whole =
        Map { width: *width, height: light.len() / width, values: light.iter().map(|&own| own.into()).collect() };
    let around = whole.resized(whole.size().map(|side| side.div_ceil(12))).resized(whole.size());
    let is_stroke =
        |at: usize| if around.values[at] > 135.0 { closed[at] - light[at] } else { light[at] - opened[at] } > FAINTEST;
    let thin = Vec::from_iter((0..light.len()).map(|at| u8::from(is_stroke(at))));
    let [level, upright] =
        [[RULE, 0], [0, RULE]].map(|reach| spread(&spread(&thin, *width, reach, u8::min), *width, reach, u8::max));
    (0..thin.len()).map(|at| thin[at] > level[at].max(upright[at])).collect()
}

/// Words and lines, in pixels.
pub(super) fn find(planes: &Planes) -> Vec<Rect> {
    let mut letters = blobs(strokes(planes), planes.size[0]);
    letters.retain(|blob| {
        let (short, long) = (blob.rect.width().min(blob.rect.height()), blob.rect.width().max(blob.rect.height()));
        blob.pixels.len() > 3 && short <= 42.0 && long <= 14.0 * short.max(1.6) && blob.solidity() > 0.18
    });
    let mut joined = Map::new(planes.size);
    for rect in letters.iter().map(|letter| letter.rect) {
        let (gap, rise) =
            ((rect.height().min(24.0) * 0.45).max(2.0), if rect.width() > rect.height() * 1.2 { 2.0 } else { 0.0 });
        joined.fill(Rect::between([rect.left - gap, rect.top - rise], [rect.right + gap, rect.bottom + rise]), 1.0);
    }
    let (groups, mut owners) =
        (blobs(joined.values.iter().map(|&value| value > 0.0).collect(), joined.width), vec![0; joined.values.len()]);
    groups.iter().enumerate().for_each(|(group, blob)| blob.pixels.iter().for_each(|&at| owners[at as usize] = group));
    let mut members = vec![Vec::new(); groups.len()];
    letters.iter().for_each(|letter| members[owners[letter.pixels[0] as usize]].push(letter));
    let text = |letters: Vec<&super::blobs::Blob>| {
        let rect = super::around(letters.iter().map(|letter| letter.rect));
        // Dots and dashes are solid, and letters are not.
        let is_written = letters
            .iter()
            .any(|letter| letter.solidity() < 0.72 && letter.rect.width().min(letter.rect.height()) >= 3.0);
        let ink: usize = letters.iter().map(|letter| letter.pixels.len()).sum();
        (is_written && rect.height() >= 5.0 && ink as f64 > 0.09 * rect.width() * rect.height()).then_some(rect)
    };
    members.into_iter().filter_map(text).collect()
}
