//! Maps as pictures.

use scene::palette::ramp;
use scene::{Anchor, Bitmap, Color, Font, Role, Scene};

use crate::{Map, fitted};

const HEAT: [Color; 5] =
    [Color::WHITE, Color::hex(0xfff0b3), Color::hex(0xffc24d), Color::hex(0xfa7d3c), Color::hex(0xe8384f)];
/// Orange where the second of two has more, and purple where the first has.
const DIFFERENCE: [Color; 3] = [Color::hex(0xf08c1a), Color::WHITE, Color::hex(0x9a5fd0)];
/// Three panels of the largest picture that can be read would take gigabytes.
const LONGEST_PANEL: usize = 4000;

fn painted(map: &Map, [width, height]: [usize; 2], stops: &[Color], share: impl Fn(f32) -> f32) -> Bitmap {
    let colors: [[u8; 3]; 256] = std::array::from_fn(|level| ramp(stops, level as f64 / 255.0).0);
    Bitmap {
        width,
        height,
        pixels: map
            .resized([width, height])
            .values
            .into_iter()
            .map(|value| colors[usize::from((share(value) * 255.0).round() as u8)])
            .collect(),
    }
}

/// From black for none to white for the most.
pub fn grey(map: &Map, size: [usize; 2]) -> Bitmap {
    let most = map.max();
    // Black would say that nobody ever looks there.
    painted(map, size, &[Color::hex(0x01_0101), Color::WHITE], |value| value / most)
}

/// From white for none to red for `most`. It is meant to be multiplied with a pale picture.
pub fn tint(map: &Map, size: [usize; 2], most: f32) -> Bitmap {
    painted(map, size, &HEAT, |value| value / most)
}

/// The picture is greyed, so that no colour of its own is taken for heat.
fn multiplied(picture: &Bitmap, mut tint: Bitmap) -> Bitmap {
    for (own, color) in tint.pixels.iter_mut().zip(&picture.pixels) {
        let light = color.iter().map(|&channel| u32::from(channel)).sum::<u32>() / 3;
        *own = own.map(|channel| (u32::from(channel) * (80 + light * 175 / 255) / 255) as u8);
    }
    tint
}

/// A heat map over its picture.
pub fn overlay(picture: &Bitmap, map: &Map) -> Bitmap {
    multiplied(picture, tint(map, [picture.width, picture.height], map.max()))
}

/// Two named heat maps on one scale, and their difference, side by side.
pub fn compared(picture: &Bitmap, [(one, first), (other, second)]: [(&str, &Map); 2]) -> Result<Bitmap, scene::Error> {
    let smaller = (picture.width.max(picture.height) > LONGEST_PANEL).then(|| fitted(picture, LONGEST_PANEL as f64));
    let picture = smaller.as_ref().unwrap_or(picture);
    let (size, most, mut difference) = ([picture.width, picture.height], first.max().max(second.max()), first.clone());
    difference.add(second, -1.0);
    // A slight difference stays pale.
    let reach = difference.values.iter().fold(most / 4.0, |reach, value| reach.max(value.abs()));
    let tints = [
        tint(first, size, most),
        tint(second, size, most),
        painted(&difference, size, &DIFFERENCE, |value| 0.5 + value / reach / 2.0),
    ];
    let (panels, font) =
        (tints.map(|tint| multiplied(picture, tint)), Font::bold((picture.width as f64 / 36.0).max(6.0)));
    let heading = |(at, text): (usize, &str)| {
        font.text(
            Role::Title,
            text,
            [(at as f64 + 0.5) * picture.width as f64, font.size * 1.2],
            Anchor::Middle,
            Color::INK,
        )
    };
    let shapes = [one, other, &format!("{one} more in purple, {} in orange", other.to_lowercase())]
        .into_iter()
        .enumerate()
        .map(heading)
        .collect();
    let mut sheet = Scene { width: 3.0 * picture.width as f64, height: font.size * 2.2, shapes, ..Scene::default() }
        .to_bitmap(1.0)?;
    sheet.pixels.extend(
        (0..picture.height)
            .flat_map(|row| panels.iter().flat_map(move |panel| &panel.pixels[row * panel.width..][..panel.width])),
    );
    Ok(Bitmap { height: sheet.height + picture.height, ..sheet })
}
