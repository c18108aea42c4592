//! Keyframes, as glTF defines them.

use glam::{Quat, Vec3};

use super::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
    /// How far into a looping run of keyframes, the run's first, and its length.
    Keyframes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    Step,
    Linear,
    /// Each key holds an in-tangent, a value and an out-tangent.
    CubicSpline,
}

#[derive(Debug)]
pub struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// Rising, and at least one.
    pub times: Vec<f32>,
    /// The same count for each key.
    pub values: Vec<f32>,
}

#[derive(Debug)]
pub struct Animation {
    pub name: String,
    pub channels: Vec<Channel>,
}

impl Animation {
    pub fn duration(&self) -> f32 {
        self.channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, f32::max)
    }

    pub fn apply(&self, time: f32, nodes: &mut [Node]) {
        for channel in &self.channels {
            let (value, node) = (channel.sample(time), &mut nodes[channel.node]);
            match channel.property {
                Property::Translation => node.translation = Vec3::from_slice(&value),
                Property::Rotation => node.rotation = Quat::from_slice(&value).normalize(),
                Property::Scale => node.scale = Vec3::from_slice(&value),
                Property::Weights => node.weights = value,
                Property::Keyframes => {
                    let [at, first, count] = [0, 1, 2].map(|part| value[part] as usize);
                    let frames = [at, at + 1].map(|at| first + at % count);
                    node.keyframes = super::Between { frames, blend: value[0].fract() };
                }
            }
        }
    }
}

impl Channel {
    /// How many runs of numbers a key holds.
    fn runs(&self) -> usize {
        if self.interpolation == Interpolation::CubicSpline { 3 } else { 1 }
    }

    /// Whether there are as many values as the keys and the property call for.
    pub fn is_consistent(&self) -> bool {
        let runs = self.times.len() * self.runs();
        runs > 0
            && match self.property {
                Property::Translation | Property::Scale | Property::Keyframes => {
                    self.values.len() == 3 * runs
                }
                Property::Rotation => self.values.len() == 4 * runs,
                Property::Weights => self.values.len().is_multiple_of(runs),
            }
    }

    fn sample(&self, time: f32) -> Vec<f32> {
        let width = self.values.len() / (self.times.len() * self.runs());
        let run =
            |key: usize, which: usize| &self.values[(key * self.runs() + which) * width..][..width];
        let value = |key: usize| run(key, self.runs() / 2);
        let next = self.times.partition_point(|&key| key <= time);
        let key = next.saturating_sub(1);
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return value(key).to_vec();
        }
        let span = self.times[next] - self.times[key];
        let t = (time - self.times[key]) / span;
        let (from, to) = (value(key), value(next));
        match (self.interpolation, self.property) {
            (Interpolation::CubicSpline, _) => {
                let ease = t * t * (3.0 - 2.0 * t);
                let (leaving, arriving) =
                    (span * t * (1.0 - t) * (1.0 - t), span * t * t * (t - 1.0));
                let hermite = |i: usize| {
                    from[i]
                        + (to[i] - from[i]) * ease
                        + run(key, 2)[i] * leaving
                        + run(next, 0)[i] * arriving
                };
                (0..width).map(hermite).collect()
            }
            (_, Property::Rotation) => {
                let [from, to] = [from, to].map(|key| Quat::from_slice(key).normalize());
                from.slerp(to, t).to_array().into()
            }
            _ => from.iter().zip(to).map(|(from, to)| from + (to - from) * t).collect(),
        }
    }
}
