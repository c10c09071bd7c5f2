//! Colours.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

/// An opaque sRGB colour. It is parsed from any CSS colour and written as `#rrggbb`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Color(pub [u8; 3]);

impl Color {
    /// The page.
    pub const WHITE: Self = Self::hex(0xff_ff_ff);
    /// Titles and values.
    pub const INK: Self = Self::hex(0x1b_1f_24);
    /// Labels and notes; 6.4 to 1 against white.
    pub const MUTED: Self = Self::hex(0x57_60_6a);

    /// From `0xrrggbb`.
    pub const fn hex(rgb: u32) -> Self {
        Self([(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8])
    }

    /// The colour a share of the way to another.
    pub fn towards(self, other: Self, share: f64) -> Self {
        Self(std::array::from_fn(|i| {
            (f64::from(self.0[i]) * (1.0 - share) + f64::from(other.0[i]) * share).round() as u8
        }))
    }

    /// Its red, green and blue as amounts of light, from 0 to 1.
    pub(crate) fn linear(self) -> [f64; 3] {
        self.0
            .map(|c| f64::from(c) / 255.0)
            .map(|c| if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) })
    }

    /// WCAG 2's contrast ratio, from 1 to 21.
    pub fn contrast(self, other: Self) -> f64 {
        let luminance = |color: Self| {
            let linear = color.linear();
            0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05
        };
        let ratio = luminance(self) / luminance(other);
        ratio.max(1.0 / ratio)
    }

    /// The colour for text that stands on this one.
    pub fn legible(self) -> Self {
        if self.contrast(Self::WHITE) >= self.contrast(Self::INK) { Self::WHITE } else { Self::INK }
    }

    /// This colour, darkened until small text in it can be read on white.
    pub fn for_text(self) -> Self {
        (0..10)
            .map(|step| self.towards(Self::INK, f64::from(step) / 10.0))
            .find(|color| color.contrast(Self::WHITE) >= 4.5)
            .unwrap_or(Self::INK)
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.0[0], self.0[1], self.0[2])
    }
}

impl FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let color: svgtypes::Color = text.trim().parse().map_err(|_| Error::Color(text.to_owned()))?;
        Ok(Self([color.red, color.green, color.blue]))
    }
}

impl From<Color> for String {
    fn from(color: Color) -> Self {
        color.to_string()
    }
}

impl TryFrom<String> for Color {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}
