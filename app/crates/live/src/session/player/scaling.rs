//! Chooses how far below the viewport's size a moving picture is drawn.

use std::time::Duration;

const STEPS: [f32; 5] = [1.0, 0.75, 0.5, 0.375, 0.25];
/// The frame time that is aimed at.
const AIM: Duration = Duration::from_millis(80);
/// A picture with fewer pixels than this is not worth the frames that it gains.
const FEWEST_PIXELS: f32 = 100_000.0;

pub struct Scaling {
    /// The user's choice; `None` follows the frame time.
    pub fixed: Option<f32>,
    automatic: f32,
    /// Of the last frames that were drawn at that scale.
    times: Vec<Duration>,
}

impl Default for Scaling {
    fn default() -> Self {
        Self { fixed: None, automatic: 1.0, times: Vec::new() }
    }
}

impl Scaling {
    pub fn wanted(&self) -> f32 {
        self.fixed.unwrap_or(self.automatic)
    }

    /// Takes in the time of a frame that was drawn at `scale` of `size`.
    pub fn note(&mut self, scale: f32, size: [u32; 2], time: Duration) {
        if scale != self.automatic || self.fixed.is_some() {
            return;
        }
        self.times.push(time);
        self.times.drain(..self.times.len().saturating_sub(3));
        // One slow frame may have run a bake.
        let Some(time) = self.times.iter().min().filter(|_| self.times.len() > 1) else { return };
        let pixels = size[0] as f32 * size[1] as f32;
        let mut allowed =
            STEPS.into_iter().filter(|step| *step == 1.0 || pixels * step * step >= FEWEST_PIXELS);
        // The present step gets some slack, so that a time near the aim does not flicker between two.
        let fits = |&step: &f32| {
            time.mul_f32((step / scale).powi(2))
                <= AIM.mul_f32(if step == scale { 1.3 } else { 1.0 })
        };
        let chosen = allowed.clone().find(fits).or(allowed.next_back()).unwrap_or(1.0);
        if chosen != scale {
            (self.automatic, self.times) = (chosen, Vec::new());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The scale that is settled on for frames that take `milliseconds` at full size.
    fn settled(scaling: &mut Scaling, size: [u32; 2], milliseconds: f32) -> f32 {
        for _ in 0..12 {
            let scale = scaling.wanted();
            scaling.note(scale, size, Duration::from_secs_f32(milliseconds / 1e3 * scale * scale));
        }
        scaling.wanted()
    }

    #[test]
    fn the_scale_follows_the_frame_time_down_and_up_but_keeps_enough_pixels() {
        let mut scaling = Scaling::default();
        let scales = [100.0, 300.0, 9000.0, 130.0, 20.0]
            .map(|time| settled(&mut scaling, [1280, 720], time));
        assert_eq!(scales, [1.0, 0.5, 0.375, 0.75, 1.0]);
        assert_eq!(settled(&mut scaling, [320, 180], 9000.0), 1.0);
    }

    #[test]
    fn one_slow_frame_changes_nothing() {
        let mut scaling = Scaling::default();
        [900, 10, 900, 10]
            .into_iter()
            .for_each(|time| scaling.note(1.0, [1280, 720], Duration::from_millis(time)));
        assert_eq!(scaling.wanted(), 1.0);
    }
}
