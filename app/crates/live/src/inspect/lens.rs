//! A texture's values as a picture, with their range, their histogram and their faults.

use std::sync::{Arc, LazyLock};

use halflight_compiler::{Diagnostic, Scalar, trace};
use halflight_plan::{FrameState, Plan};
use halflight_renderer::{Picture, Prepared, Region, Renderer, Texels, Window};

pub const HISTOGRAM_BINS: usize = 96;
const NAN_COLOR: [u8; 4] = [255, 0, 255, 255];
const INFINITY_COLOR: [u8; 4] = [0, 255, 255, 255];
/// Where a shown value was never reached.
const BLANK_COLOR: [u8; 4] = [20, 20, 22, 255];

/// How a target is looked at.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lens {
    /// The pass that it is seen after; `None` for the end of the frame.
    pub after: Option<String>,
    pub mip: u32,
    /// Also a cube's face or a volume's slice.
    pub layer: u32,
    /// One channel as grey; `None` for red, green and blue.
    pub channel: Option<usize>,
    /// The values that are black and white; `None` fits them to what is there.
    pub range: Option<[f32; 2]>,
    /// Whether depth is turned into distance along the camera's view.
    pub linear_depth: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Survey {
    /// How many texels hold one, in any channel.
    pub nan: usize,
    pub infinite: usize,
    /// The first texel with either.
    pub first_fault: Option<[u32; 2]>,
    /// The least and the greatest finite value of the shown channels.
    pub extremes: Option<[f32; 2]>,
    /// For each shown channel, how many values lie in each equal part between those.
    pub histogram: Vec<[u32; HISTOGRAM_BINS]>,
}

/// One layer of one mip, through a lens.
#[derive(Debug)]
pub struct Look {
    pub texels: Texels,
    pub survey: Survey,
    /// As it was given, or as it was fitted.
    pub range: [f32; 2],
    /// Whether it is a traced function's value, in which one number is shown by [`ramp`].
    pub is_shown_value: bool,
    is_encoded: bool,
}

/// From dark blue at 0, through teal and green, to yellow at 1. Its lightness rises all the way.
pub fn ramp(at: f32) -> [u8; 4] {
    const STOPS: [[f32; 3]; 5] = [
        [38., 24., 92.],
        [44., 94., 152.],
        [36., 152., 140.],
        [122., 200., 84.],
        [250., 232., 70.],
    ];
    let scaled = at.clamp(0.0, 1.0) * 4.0;
    let stop = (scaled as usize).min(3);
    let mixed =
        |i: usize| STOPS[stop][i] + (STOPS[stop + 1][i] - STOPS[stop][i]) * (scaled - stop as f32);
    [mixed(0) as u8, mixed(1) as u8, mixed(2) as u8, 255]
}

/// Reads a texture of the frame that was rendered last. Mips and layers that it lacks become its last.
pub fn look(
    renderer: &mut Renderer,
    prepared: &Arc<Prepared>,
    state: &FrameState,
    resource: usize,
    lens: &Lens,
) -> Result<Look, Diagnostic> {
    let plan = &prepared.plan;
    let pass = lens.after.as_ref().and_then(|name| plan.pass(name).ok());
    renderer.render_through(prepared, state, resource, pass.unwrap_or(plan.passes.len()))?;
    let layout = plan.resources[resource]
        .texture()
        .ok_or_else(|| Diagnostic::error("a buffer is not a picture"))?
        .layout;
    let mip = lens.mip.min(layout.mips - 1);
    let region = Region { resource, mip, layer: Some(lens.layer.min(layout.size_at(mip)[2] - 1)) };
    Ok(Look::new(renderer.texels(region)?, plan, resource, lens))
}

/// A small picture of a rendered texture. Depth and integers are fitted to their range.
pub fn preview(
    renderer: &mut Renderer,
    plan: &Plan,
    resource: usize,
    longest: u32,
) -> Result<Picture, Diagnostic> {
    let texels = renderer.texels_in(resource.into(), Window::Sparse(longest))?;
    let is_color = texels.scalar == Scalar::F32 && texels.channels > 1;
    let lens = Lens { range: is_color.then_some([0.0, 1.0]), ..Lens::default() };
    Ok(Look::new(texels, plan, resource, &lens).picture(&lens))
}

impl Look {
    fn new(mut texels: Texels, plan: &Plan, resource: usize, lens: &Lens) -> Self {
        let probed = plan.probed.iter().flatten().find(|probed| probed.outlet == Some(resource));
        let leaf =
            probed.and_then(|it| it.shown.map(|(site, leaf)| &it.map.sites[site].leaves[leaf]));
        if let Some(leaf) = leaf {
            (texels.scalar, texels.channels) = (leaf.scalar, leaf.count);
        }
        // The far plane would take up most of a fitted range.
        let depth =
            plan.resources[resource].texture().filter(|it| it.layout.format.has_depth_aspect());
        let mut unfitted = depth.map(|depth| depth.initial[0] as f32);
        if depth.is_some() && lens.linear_depth {
            let view_from_clip = plan.camera.clip_from_view(1.0).inverse();
            let distance = |depth: f32| -view_from_clip.project_point3([0.0, 0.0, depth].into()).z;
            texels
                .words
                .iter_mut()
                .for_each(|words| words[0] = distance(f32::from_bits(words[0])).to_bits());
            unfitted = unfitted.map(distance);
        }
        let mut look = Self {
            texels,
            survey: Survey::default(),
            range: [0.0, 1.0],
            is_shown_value: probed.is_some(),
            is_encoded: plan.resources[resource].texture().is_some_and(|it| it.is_encoded),
        };
        look.survey = look.survey(lens, unfitted);
        let fitted = |[least, most]: [f32; 2]| {
            if least < most { [least, most] } else { [least.min(0.0), most.max(1.0)] }
        };
        look.range = lens.range.or(look.survey.extremes.map(fitted)).unwrap_or(look.range);
        look
    }

    fn channels(&self, lens: &Lens) -> std::ops::Range<usize> {
        let chosen = lens.channel.filter(|&channel| channel < self.texels.channels);
        chosen.map_or(0..self.texels.channels.min(3), |channel| channel..channel + 1)
    }

    /// Each texel's values, with 0 for a channel that it lacks; `None` where there is no value.
    fn values(&self) -> impl Iterator<Item = Option<[f32; 4]>> {
        let Texels { words, scalar, channels, .. } = &self.texels;
        words.iter().map(|words| {
            let value =
                |at: usize| if at < *channels { scalar.from_word(words[at]) as f32 } else { 0.0 };
            (!self.is_shown_value || words[3] != trace::UNREACHED)
                .then(|| std::array::from_fn(value))
        })
    }

    /// One texel's channels; `None` outside, and where a shown value was never reached.
    pub fn at(&self, [x, y]: [u32; 2]) -> Option<Vec<f64>> {
        let values = self.texels.at([x, y])?;
        let words = self.texels.words[y as usize * self.texels.size[0] as usize + x as usize];
        (!self.is_shown_value || words[3] != trace::UNREACHED).then_some(values)
    }

    fn survey(&self, lens: &Lens, unfitted: Option<f32>) -> Survey {
        let (channels, width) = (self.channels(lens), self.texels.size[0] as usize);
        let is_counted = |value: f32| value.is_finite() && Some(value) != unfitted;
        let (mut survey, mut least, mut most) =
            (Survey::default(), f32::INFINITY, f32::NEG_INFINITY);
        for (index, texel) in self.values().enumerate() {
            let Some(texel) = texel else { continue };
            if !texel.iter().all(|value| value.is_finite()) {
                survey.nan += usize::from(texel.iter().any(|value| value.is_nan()));
                survey.infinite += usize::from(texel.iter().any(|value| value.is_infinite()));
                survey.first_fault.get_or_insert([(index % width) as u32, (index / width) as u32]);
            }
            for &value in texel[channels.clone()].iter().filter(|&&value| is_counted(value)) {
                (least, most) = (least.min(value), most.max(value));
            }
        }
        survey.extremes = (least <= most).then_some([least, most]);
        survey.histogram = vec![[0; HISTOGRAM_BINS]; channels.len()];
        let scale = HISTOGRAM_BINS as f32 / (most - least).max(f32::MIN_POSITIVE);
        for texel in self.values().flatten() {
            for (bins, &value) in survey.histogram.iter_mut().zip(&texel[channels.clone()]) {
                bins[(((value - least) * scale) as usize).min(HISTOGRAM_BINS - 1)] +=
                    u32::from(is_counted(value));
            }
        }
        survey
    }

    /// NaN is magenta, and infinity cyan.
    pub fn picture(&self, lens: &Lens) -> Picture {
        const STEPS: usize = 1 << 14;
        static SRGB: LazyLock<Vec<u8>> = LazyLock::new(|| {
            let encode =
                |step: usize| halflight_plan::asset::encode_srgb(step as f32 / STEPS as f32);
            (0..=STEPS).map(|step| (255.0 * encode(step)).round() as u8).collect()
        });
        let (channels, [black, white], table) = (self.channels(lens), self.range, SRGB.as_slice());
        let fraction = |value: f32| (value - black) / (white - black);
        let byte = |value: f32| match self.is_encoded {
            true => (255.0 * fraction(value) + 0.5) as u8,
            false => table[((fraction(value) * STEPS as f32 + 0.5) as usize).min(STEPS)],
        };
        let color = |texel: Option<[f32; 4]>| match texel {
            None => BLANK_COLOR,
            Some(texel) if texel.iter().any(|value| value.is_nan()) => NAN_COLOR,
            Some(texel) if texel.iter().any(|value| value.is_infinite()) => INFINITY_COLOR,
            Some(texel) => match texel[channels.clone()] {
                [value] if self.is_shown_value => ramp(fraction(value)),
                [value] => [byte(value), byte(value), byte(value), 255],
                [red, green] => [byte(red), byte(green), 0, 255],
                _ => [byte(texel[0]), byte(texel[1]), byte(texel[2]), 255],
            },
        };
        Picture {
            size: self.texels.size,
            bytes: self.values().map(color).collect::<Vec<_>>().into_flattened(),
        }
    }
}
