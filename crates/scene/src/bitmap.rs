//! Pictures as pixels.

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{
    DynamicImage, ExtendedColorType, ImageBuffer, ImageDecoder, ImageEncoder, ImageReader, Limits, Rgb, imageops,
};

use crate::Error;

const LONGEST_SIDE: u32 = 10_000;

/// An opaque picture.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Bitmap {
    /// Its width.
    pub width: usize,
    /// Its height.
    pub height: usize,
    /// Red, green and blue, row by row from the top.
    pub pixels: Vec<[u8; 3]>,
}

impl Bitmap {
    /// Reads a PNG or JPEG of at most 10,000 pixels a side as a viewer shows it: upright, and on white.
    pub fn decode(bytes: &[u8]) -> Result<Self, Error> {
        let (mut reader, mut limits) = (
            ImageReader::new(std::io::Cursor::new(bytes)).with_guessed_format().map_err(image::ImageError::from)?,
            Limits::default(),
        );
        (limits.max_image_width, limits.max_image_height) = (Some(LONGEST_SIDE), Some(LONGEST_SIDE));
        reader.limits(limits);
        let mut decoder = reader.into_decoder()?;
        let (orientation, mut image) = (decoder.orientation()?, DynamicImage::from_decoder(decoder)?);
        image.apply_orientation(orientation);
        let on_white = |&[red, green, blue, alpha]: &[u8; 4]| {
            [red, green, blue].map(|own| 255 - (u16::from(255 - own) * u16::from(alpha) / 255) as u8)
        };
        let (width, height) = (image.width() as usize, image.height() as usize);
        Ok(Self { width, height, pixels: image.into_rgba8().as_chunks::<4>().0.iter().map(on_white).collect() })
    }

    /// The same at another size, with each pixel a weighted mean of those that it covers.
    pub fn resized(&self, [width, height]: [usize; 2]) -> Self {
        let own =
            ImageBuffer::<Rgb<u8>, _>::from_raw(self.width as u32, self.height as u32, self.pixels.as_flattened());
        let resized =
            own.map(|own| imageops::resize(&own, width as u32, height as u32, imageops::FilterType::Triangle));
        Self { width, height, pixels: resized.map_or(vec![[255; 3]; width * height], |own| own.as_chunks().0.into()) }
    }

    /// A JPEG, for where size matters more than sharpness.
    pub fn to_jpeg(&self) -> Result<Vec<u8>, Error> {
        let mut file = Vec::new();
        self.write(JpegEncoder::new_with_quality(&mut file, 82)).map(|()| file)
    }

    fn write(&self, encoder: impl ImageEncoder) -> Result<(), Error> {
        let written = encoder.write_image(
            self.pixels.as_flattened(),
            self.width as u32,
            self.height as u32,
            ExtendedColorType::Rgb8,
        );
        written.map_err(|error| Error::Render(error.to_string()))
    }

    /// A PNG with no metadata.
    pub fn to_png(&self) -> Result<Vec<u8>, Error> {
        let mut file = Vec::new();
        self.write(PngEncoder::new_with_quality(&mut file, CompressionType::Fast, FilterType::Adaptive)).map(|()| file)
    }
}
