//! Paints batches of lines and dots. A general rasteriser spends microseconds on each path before its first pixel,
//! which for a million edges is longer than their layout takes.

use rayon::prelude::*;
use resvg::tiny_skia::Pixmap;

use crate::{Color, Geometry, Point, Shape};

/// Bands of this many rows are painted in parallel, each in the order of the shapes.
const BAND: usize = 256;

pub(crate) fn is_batch(shape: &Shape) -> bool {
    matches!(shape.geometry, Geometry::Segments(_) | Geometry::Dots(..))
}

/// Opaque pixels, `size` across and down, from row `top` of the picture.
struct Band<'a> {
    pixels: &'a mut [[u8; 4]],
    size: [usize; 2],
    top: f32,
}

/// The pixels that a stretch touches, among the first `count`.
fn touched(from: f32, to: f32, count: usize) -> std::ops::Range<usize> {
    from as usize..((to + 1.0) as usize).min(count)
}

impl Band<'_> {
    fn blend(&mut self, index: usize, color: Color, share: f32) {
        let share = (share * 256.0 + 0.5) as i32;
        for (channel, ink) in self.pixels[index].iter_mut().zip(color.0) {
            *channel = (i32::from(*channel) + (((i32::from(ink) - i32::from(*channel)) * share + 128) >> 8)) as u8;
        }
    }

    /// Steps along the line's longer axis, and covers each pixel across it by the share that the line takes.
    fn line(&mut self, [a, b]: [[f32; 2]; 2], width: f32, color: Color, opacity: f32) {
        if a[1].max(b[1]) < -width || a[1].min(b[1]) > self.size[1] as f32 + width || a == b {
            return;
        }
        let along = usize::from((b[1] - a[1]).abs() > (b[0] - a[0]).abs());
        let (across, strides) = (1 - along, [1, self.size[0]]);
        let (a, b) = if a[along] < b[along] { (a, b) } else { (b, a) };
        let slope = (b[across] - a[across]) / (b[along] - a[along]);
        let half = width / 2.0 * (1.0 + slope * slope).sqrt();
        let [enters, leaves] =
            [-half - 1.0, self.size[across] as f32 + half + 1.0].map(|edge| a[along] + (edge - a[across]) / slope);
        for step in touched(a[along].max(enters.min(leaves)), b[along].min(enters.max(leaves)), self.size[along]) {
            let length = b[along].min(step as f32 + 1.0) - a[along].max(step as f32);
            let middle = a[across] + slope * (step as f32 + 0.5 - a[along]);
            for side in touched(middle - half, middle + half, self.size[across]) {
                let cover = (middle + half).min(side as f32 + 1.0) - (middle - half).max(side as f32);
                self.blend(step * strides[along] + side * strides[across], color, cover * length * opacity);
            }
        }
    }

    fn dot(&mut self, [x, y]: [f32; 2], radius: f32, color: Color, opacity: f32) {
        for row in touched(y - radius, y + radius, self.size[1]) {
            for column in touched(x - radius, x + radius, self.size[0]) {
                let (dx, dy) = (column as f32 + 0.5 - x, row as f32 + 0.5 - y);
                let cover = (radius + 0.5 - (dx * dx + dy * dy).sqrt()).clamp(0.0, radius.min(1.0));
                self.blend(row * self.size[0] + column, color, cover * opacity);
            }
        }
    }
}

/// Paints onto opaque pixels, `scale` of them to each of the scene's.
pub(crate) fn paint(shapes: &[Shape], scale: f64, picture: &mut Pixmap) {
    let width = picture.width() as usize;
    picture.data_mut().as_chunks_mut().0.par_chunks_mut(width * BAND).enumerate().for_each(|(index, pixels)| {
        let mut band = Band { size: [width, pixels.len() / width], pixels, top: (index * BAND) as f32 };
        let top = band.top;
        let local = |[x, y]: Point| [(x * scale) as f32, (y * scale) as f32 - top];
        for shape in shapes {
            let opacity = shape.opacity as f32;
            match (&shape.geometry, shape.stroke, shape.fill) {
                (Geometry::Segments(segments), Some(stroke), _) => segments
                    .iter()
                    .for_each(|ends| band.line(ends.map(local), (stroke.width * scale) as f32, stroke.color, opacity)),
                (Geometry::Dots(centers, radius), _, Some(fill)) => {
                    centers.iter().for_each(|&at| band.dot(local(at), (radius * scale) as f32, fill, opacity));
                }
                _ => {}
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use resvg::usvg::{Options, Tree};

    use super::*;
    use crate::{Role, Scene};

    #[test]
    fn batches_look_as_their_svg_does() {
        let at = |i: u32| [f64::from(i * 7919 % 280 + 10), f64::from(i * i * 31 % 280 + 10)];
        let mut segments: Vec<[Point; 2]> = (0..20).map(|i| [at(i), at(i + 40)]).collect();
        segments.extend([[[5.0, 128.0], [290.0, 128.0]], [[40.0, 3.0], [40.0, 297.0]]]);
        let lines =
            Shape { geometry: Geometry::Segments(segments), ..Shape::line(Role::Edge, vec![], Color::INK, 0.8) };
        let dots = Shape::filled(Role::Node, Geometry::Dots((0..60).map(at).collect(), 2.5), Color::MUTED);
        let scene = Scene { width: 300.0, height: 300.0, shapes: vec![lines, dots], ..Scene::default() };
        let painted = Pixmap::decode_png(&scene.to_png(2.0).unwrap()).unwrap();
        let mut drawn = Pixmap::new(600, 600).unwrap();
        let tree = Tree::from_str(&scene.to_svg(), &Options::default()).unwrap();
        resvg::render(&tree, resvg::tiny_skia::Transform::from_scale(2.0, 2.0), &mut drawn.as_mut());
        let ink: u32 = drawn.data().iter().map(|&byte| u32::from(255 - byte)).sum();
        let apart: u32 = painted.data().iter().zip(drawn.data()).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
        assert!(apart * 10 < ink, "{apart} of {ink}");
    }
}
