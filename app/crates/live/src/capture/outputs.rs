//! Small records of what each pass wrote, to find where two frames part ways.

use std::time::Instant;

use halflight_compiler::digest;
use halflight_plan::{FrameState, Plan, View};
use halflight_project::capture::{Output, PassRecord};
use halflight_project::compare::gap;
use halflight_renderer::{Region, Renderer, Texels};

use crate::{Failure, Rendering};

const GRID: [u32; 2] = [48, 27];
const BUFFER_SAMPLES: usize = 1024;

/// Runs the frame that was just rendered again, pass by pass.
pub fn record(rendering: &mut Rendering, state: &FrameState) -> Result<Vec<PassRecord>, Failure> {
    let plan = &rendering.prepared.plan;
    let mut passes = Vec::new();
    let mut began = Instant::now();
    rendering.renderer.forget_contents();
    let all = Vec::from_iter(0..plan.resources.len());
    rendering.renderer.render_by_pass(&rendering.prepared, state, &all, |renderer, steps| {
        let step = &steps[steps.len() - 1];
        let milliseconds = began.elapsed().as_secs_f64() * 1e3;
        let outputs = step.writes.iter().filter_map(|view| output(renderer, plan, view)).collect();
        passes.push(PassRecord {
            name: plan.passes[step.pass].name.clone(),
            milliseconds,
            outputs,
        });
        began = Instant::now();
    })?;
    Ok(passes)
}

/// `None` for what is too large to read back in one piece.
fn output(renderer: &mut Renderer, plan: &Plan, view: &View) -> Option<Output> {
    let resource = &plan.resources[view.resource];
    let region = Region { resource: view.resource, mip: view.mips.start, layer: None };
    let (digest, samples) = if resource.texture().is_some() {
        let texels = renderer.texels(region).ok()?;
        (digest(bytemuck::cast_slice::<_, u8>(&Vec::from_iter(texels.values()))), means(&texels))
    } else {
        let bytes = renderer.bytes(region).ok()?;
        let words = bytes.as_chunks().0;
        (
            digest(&bytes),
            words
                .iter()
                .step_by(words.len().div_ceil(BUFFER_SAMPLES).max(1))
                .map(|&word| f32::from_le_bytes(word))
                .collect(),
        )
    };
    Some(Output {
        resource: resource.name.clone(),
        is_buffer: resource.texture().is_none(),
        digest: format!("{digest:016x}"),
        samples,
    })
}

fn means(texels: &Texels) -> Vec<f32> {
    let (Texels { size: [width, height], channels, .. }, values) =
        (texels, Vec::from_iter(texels.values()));
    let [columns, rows] = [GRID[0].min(*width), GRID[1].min(*height)].map(|side| side as usize);
    let mut cells = vec![([0.0; 4], 0.0); columns * rows];
    for (y, row) in values.chunks(*width as usize).enumerate() {
        for (x, texel) in row.iter().enumerate() {
            let (sums, count) =
                &mut cells[y * rows / *height as usize * columns + x * columns / *width as usize];
            sums.iter_mut().zip(texel).for_each(|(sum, value)| *sum += value);
            *count += 1.0;
        }
    }
    cells
        .iter()
        .flat_map(|(sums, count)| sums[..*channels].iter().map(move |sum| (sum / count) as f32))
        .collect()
}

/// How two records of one resource differ.
pub struct Error {
    pub largest: f32,
    pub mean: f32,
    /// The percentage of samples that are off by more than the asked-for part of their size, or of 1.
    pub beyond: f64,
}

/// `None` where they are of different sizes.
pub fn error(a: &Output, b: &Output, part: f32) -> Option<Error> {
    // A buffer's words may be integers, which as floats are all next to 0.
    let value =
        |word: f32| if a.is_buffer && word.is_subnormal() { word.to_bits() as f32 } else { word };
    let pairs = a
        .samples
        .iter()
        .zip(&b.samples)
        .map(|(&a, &b)| (gap(value(a), value(b)), value(a).abs().clamp(1.0, f32::MAX)));
    let (gaps, count) = (pairs.clone().map(|(gap, _)| gap), a.samples.len().max(1));
    (a.samples.len() == b.samples.len()).then(|| Error {
        largest: gaps.clone().fold(0.0, f32::max),
        mean: gaps.sum::<f32>() / count as f32,
        beyond: 100.0 * pairs.filter(|(gap, size)| *gap > part * size.max(1.0)).count() as f64
            / count as f64,
    })
}
