//! Compares two images, and draws where they differ.

use std::fmt;

use halflight_plan::asset::{Image, Pixels};

/// How far two pictures may differ and still count as the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    /// For one channel, out of 255.
    pub steps: f64,
    /// The percentage of pixels that may be further off.
    pub outliers: f64,
}

impl Tolerance {
    pub const EXACT: Self = Self { steps: 0.0, outliers: 0.0 };
    pub const ONE_DRIVER: Self = Self { steps: 2.0, outliers: 0.1 };
    /// Drivers differ in where edges fall, and in how they filter and round.
    pub const ACROSS_DRIVERS: Self = Self { steps: 4.0, outliers: 1.0 };
}

impl fmt::Display for Tolerance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/255 on {}% of the pixels", self.steps, 100.0 - self.outliers)
    }
}

pub struct Difference {
    size: [u32; 2],
    /// For each pixel, its largest channel's, out of 255.
    errors: Vec<f32>,
}

/// Out of 255. Floats that stand against whole numbers are encoded as the viewport would show them.
fn channels(image: &Image, against_integers: bool) -> Vec<f32> {
    let encode = |linear: f32| {
        if linear <= 0.003_130_8 {
            12.92 * linear.max(0.0)
        } else {
            1.055 * linear.min(1.0).powf(1.0 / 2.4) - 0.055
        }
    };
    match &image.pixels {
        Pixels::Bytes(bytes) => bytes.iter().copied().map(f32::from).collect(),
        Pixels::Floats(floats) if against_integers && !image.is_integer => floats
            .chunks(4)
            .flat_map(|texel| [encode(texel[0]), encode(texel[1]), encode(texel[2]), 1.0])
            .map(|value| (255.0 * value).round())
            .collect(),
        Pixels::Floats(floats) => floats.iter().map(|value| 255.0 * value).collect(),
    }
}

/// Infinite where only one of the two is not a finite number.
pub fn gap(a: f32, b: f32) -> f32 {
    let gap = (a - b).abs();
    if a == b || a.is_nan() && b.is_nan() {
        0.0
    } else if gap.is_nan() {
        f32::INFINITY
    } else {
        gap
    }
}

/// Black for no error, then blue, red, and yellow from 64 steps on.
pub fn heat(error: f32) -> [u8; 4] {
    let level = (1.0 + error).log2() / 6.0;
    let ramp = |from: f32, to: f32| (255.0 * (level - from) / (to - from)) as u8;
    if error == 0.0 {
        [0, 0, 0, 255]
    } else {
        [ramp(0.1, 0.6), ramp(0.6, 1.0), ramp(0.6, 0.1), 255]
    }
}

impl Difference {
    pub fn new(a: &Image, b: &Image) -> Result<Self, String> {
        if a.size != b.size {
            return Err(format!(
                "the sizes differ: {}×{} and {}×{}",
                a.size[0], a.size[1], b.size[0], b.size[1]
            ));
        }
        let (ours, theirs) = (channels(a, b.is_integer), channels(b, a.is_integer));
        let error = |(a, b): (&[f32], &[f32])| {
            a.iter().zip(b).map(|(&a, &b)| gap(a, b)).fold(0.0, f32::max)
        };
        Ok(Self { size: a.size, errors: ours.chunks(4).zip(theirs.chunks(4)).map(error).collect() })
    }

    /// The percentage of pixels that are off by more than `steps`.
    pub fn beyond(&self, steps: f64) -> f64 {
        100.0 * self.errors.iter().filter(|&&error| f64::from(error) > steps).count() as f64
            / self.errors.len() as f64
    }

    pub fn is_within(&self, tolerance: Tolerance) -> bool {
        self.beyond(tolerance.steps) <= tolerance.outliers
    }

    pub fn summary(&self, tolerance: Tolerance) -> String {
        let largest = self.errors.iter().copied().fold(0.0, f32::max);
        let mean =
            self.errors.iter().copied().map(f64::from).sum::<f64>() / self.errors.len() as f64;
        match largest {
            0.0 => "identical".to_owned(),
            _ => format!(
                "{:.3}% of the pixels are off by more than {}/255; the most is {largest}/255 and the mean {mean:.3}/255",
                self.beyond(tolerance.steps),
                tolerance.steps
            ),
        }
    }

    /// As a PNG file.
    pub fn heat_map(&self) -> Result<Vec<u8>, String> {
        crate::images::encode_png(
            self.size,
            &self.errors.iter().flat_map(|&error| heat(error)).collect::<Vec<_>>(),
        )
    }
}
