//! A capture against this adapter, and two captures or images against each other.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use halflight_compiler::Diagnostic;
use halflight_plan::asset::{Image, Pixels};
use halflight_project::capture::{Capture, Output, PassRecord};
use halflight_project::compare::{Difference, Tolerance};
use halflight_project::{Scene, display, has_extension, images};
use halflight_renderer::{Gpu, Pipelines, describe};

use super::outputs;
use crate::{Failure, Job, Options};

#[derive(Default)]
pub struct Comparison {
    pub differs: bool,
    /// What was found, for people.
    pub lines: Vec<String>,
    /// Of the pictures, where both have one of the same size.
    pub difference: Option<Difference>,
}

impl Comparison {
    fn add_pictures(&mut self, a: &Image, b: &Image, tolerance: Tolerance) {
        let difference = Difference::new(a, b);
        self.differs |=
            !difference.as_ref().is_ok_and(|difference| difference.is_within(tolerance));
        self.lines.push(format!(
            "Picture: {}",
            difference
                .as_ref()
                .map_or_else(String::clone, |difference| difference.summary(tolerance))
        ));
        self.difference = difference.ok();
    }

    fn add_section(&mut self, title: &str, lines: Vec<String>) {
        self.lines.extend((!lines.is_empty()).then(|| format!("{title}:")));
        self.lines.extend(lines.into_iter().map(|line| format!("  {line}")));
    }
}

fn frame(capture: &Capture) -> Option<Result<Image, Diagnostic>> {
    let decode = |bytes| {
        images::decode(bytes)
            .map_err(|why| Diagnostic::error(format!("in the capture's {}: {why}", Capture::FRAME)))
    };
    capture.pictures.get(Capture::FRAME).map(|bytes| decode(bytes))
}

/// Renders a capture again. `adjust` may change the tolerance that suits the adapter.
pub fn replay(
    path: &Path,
    gpu: &Gpu,
    adjust: impl Fn(Tolerance) -> Tolerance,
) -> Result<Comparison, Failure> {
    let scene = Scene::at(path, &[])?;
    let capture = scene
        .capture
        .clone()
        .ok_or_else(|| Diagnostic::error(format!("{} is not a `.zip` capture", display(path))))?;
    let mut job = Job::new(scene, &Options::default())?;
    let mut rendering = job.prepare(gpu, &mut Pipelines::new(gpu))?;
    let output = rendering.prepared.plan.output;
    rendering.render(&job.state, output)?;
    let picture = rendering.renderer.picture(output.into(), false)?;
    let stored = frame(&capture)
        .ok_or_else(|| Diagnostic::error("the capture holds no picture to compare with"))??;

    let here = [describe(&gpu.info), env!("CARGO_PKG_VERSION").to_owned()];
    let there = [capture.adapter.clone().unwrap_or_default(), capture.halflight.clone()];
    let tolerance =
        adjust(if here == there { Tolerance::EXACT } else { Tolerance::ACROSS_DRIVERS });
    let mut comparison = Comparison::default();
    if here == there {
        comparison.lines.push(format!("This is the same adapter and driver: {}", here[0]));
    } else {
        let lines =
            [("captured", &there), ("replayed", &here)].map(|(verb, [adapter, release])| {
                format!("{verb} on {adapter} by Halflight {release}")
            });
        comparison.add_section("This is another adapter, driver or release", lines.into());
    }
    comparison.lines.push(format!(
        "Tolerance: {}",
        if tolerance == Tolerance::EXACT { "none".to_owned() } else { tolerance.to_string() }
    ));
    comparison.add_pictures(
        &stored,
        &Image::new(picture.size, Pixels::Bytes(picture.bytes), true),
        tolerance,
    );

    if comparison.differs || here != there {
        let passes = outputs::record(&mut rendering, &job.state)?;
        let first = |tolerance| first_difference(&capture.passes, &passes, tolerance);
        // A fault in a few texels can pass the coarse records' tolerance, but not their digests.
        let found =
            first(tolerance).or_else(|| first(Tolerance::EXACT).filter(|_| comparison.differs));
        comparison.lines.push(
            found.unwrap_or_else(|| {
                "No pass's output differs by more than the tolerance.".to_owned()
            }),
        );
    }
    Ok(comparison)
}

fn first_difference(
    stored: &[PassRecord],
    replayed: &[PassRecord],
    tolerance: Tolerance,
) -> Option<String> {
    stored.iter().zip(replayed).find_map(|(stored, replayed)| {
        let differing = |(a, b): (&Output, &Output)| {
            let error = outputs::error(a, b, tolerance.steps as f32 / 255.0)
                .filter(|_| a.digest != b.digest)?;
            (tolerance == Tolerance::EXACT || error.beyond > tolerance.outliers)
                .then(|| format!("`{}` by up to {:.3e}", a.resource, error.largest))
        };
        let outputs: Vec<_> =
            stored.outputs.iter().zip(&replayed.outputs).filter_map(differing).collect();
        (!outputs.is_empty()).then(|| {
            format!(
                "The first pass whose output differs is `{}`: {}",
                stored.name,
                outputs.join(", ")
            )
        })
    })
}

/// Compares two files, each an image or a capture.
pub fn diff(paths: [&Path; 2], tolerance: Tolerance) -> Result<Comparison, Diagnostic> {
    let open = |path: &Path| match has_extension(path, &["zip"]) {
        true => Capture::read(path)
            .and_then(|capture| Ok((frame(&capture).transpose()?, Some(capture)))),
        false => images::read(path).map(|image| (Some(image), None)).map_err(Diagnostic::error),
    };
    let ((first_image, first), (second_image, second)) = (open(paths[0])?, open(paths[1])?);
    let mut comparison = Comparison::default();
    if let Some((a, b)) = first.as_ref().zip(second.as_ref()) {
        let (values, sources) = (changes(values(a), values(b)), source_changes(a, b));
        comparison.differs = !values.is_empty() || !sources.is_empty();
        comparison.add_section("Machines", changes(machine(a), machine(b)));
        comparison.add_section("Values", values);
        comparison.add_section("Sources", sources);
        comparison.add_section("Targets, by their means over a coarse grid", target_errors(a, b));
    }
    match (first_image, second_image) {
        (Some(a), Some(b)) => comparison.add_pictures(&a, &b, tolerance),
        (a, b) => {
            comparison.differs |= a.is_some() || b.is_some();
            comparison
                .lines
                .push(format!("Picture: {} has none", display(paths[usize::from(a.is_some())])));
        }
    }
    Ok(comparison)
}

type Facts = BTreeMap<String, String>;

fn machine(capture: &Capture) -> Facts {
    let facts = [
        ("adapter", capture.adapter.clone().unwrap_or_default()),
        ("Halflight", capture.halflight.clone()),
    ];
    facts.map(|(name, fact)| (name.to_owned(), fact)).into()
}

fn values(capture: &Capture) -> Facts {
    let state = serde_json::json!(capture.state);
    let mut facts: Facts = state
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, value)| (name.replace("pose", "camera"), value.to_string()))
        .collect();
    facts.insert("size".to_owned(), format!("{}×{}", capture.size[0], capture.size[1]));
    if let Some(sources) = capture.values() {
        facts.extend(
            sources.values.constants.iter().map(|(key, value)| (key.clone(), value.to_string())),
        );
        let defines = sources.project_defines.iter().chain(&sources.values.defines);
        facts.extend(
            defines.map(|(name, value)| {
                (format!("define {name}"), serde_json::json!(value).to_string())
            }),
        );
        facts.extend(
            sources
                .values
                .assets
                .iter()
                .map(|(name, path)| (format!("asset {name}"), path.clone())),
        );
    }
    facts
}

fn changes(a: Facts, b: Facts) -> Vec<String> {
    let names: BTreeSet<_> =
        a.keys().chain(b.keys()).filter(|&name| a.get(name) != b.get(name)).collect();
    let spell = |facts: &Facts, name| facts.get(name).cloned().unwrap_or("(default)".to_owned());
    names
        .into_iter()
        .map(|name| format!("{name}: {} -> {}", spell(&a, name), spell(&b, name)))
        .collect()
}

/// A unified diff of one file.
pub(crate) fn text_diff(name: &str, old: &[u8], new: &[u8]) -> String {
    match (std::str::from_utf8(old), std::str::from_utf8(new)) {
        (Ok(old), Ok(new)) => {
            let diff = similar::TextDiff::configure()
                .timeout(std::time::Duration::from_secs(2))
                .diff_lines(old, new);
            diff.unified_diff()
                .context_radius(2)
                .header(&format!("a/{name}"), &format!("b/{name}"))
                .to_string()
        }
        _ if old.is_empty() => format!("{name} is in the second only\n"),
        _ if new.is_empty() => format!("{name} is in the first only\n"),
        _ => format!("{name} differs\n"),
    }
}

fn source_changes(a: &Capture, b: &Capture) -> Vec<String> {
    let Some((a, b)) =
        a.sources().zip(b.sources()).map(|(a, b)| (&a.bundle.files, &b.bundle.files))
    else {
        return Vec::new();
    };
    let paths: BTreeSet<_> =
        a.keys().chain(b.keys()).filter(|&path| a.get(path) != b.get(path)).collect();
    let text: String = paths
        .into_iter()
        .map(|path| {
            text_diff(
                path,
                a.get(path).map_or(&[], |bytes| bytes),
                b.get(path).map_or(&[], |bytes| bytes),
            )
        })
        .collect();
    text.lines().map(str::to_owned).collect()
}

fn target_errors(a: &Capture, b: &Capture) -> Vec<String> {
    fn finals(capture: &Capture) -> BTreeMap<&String, &Output> {
        capture
            .passes
            .iter()
            .flat_map(|pass| &pass.outputs)
            .map(|output| (&output.resource, output))
            .collect()
    }
    let (a, b) = (finals(a), finals(b));
    let line = |name: &&String| match a
        .get(name)
        .zip(b.get(name))
        .map(|(a, b)| (a.digest == b.digest, outputs::error(a, b, 0.0)))
    {
        None => format!("{name}: written in only one"),
        Some((true, _)) => format!("{name}: identical"),
        Some((_, None)) => format!("{name}: the sizes differ"),
        Some((_, Some(error))) => {
            format!("{name}: largest error {:.3e}, mean {:.3e}", error.largest, error.mean)
        }
    };
    a.keys().chain(b.keys()).collect::<BTreeSet<_>>().into_iter().map(line).collect()
}
