//! Every editable constant of every built-in scene does something, and is safe at both ends of its
//! range. `HALFLIGHT_SWEEP` chooses the keys that hold its text, with an empty one for all; by
//! default a seeded sample is swept.

use halflight_compiler::{
    Constant, Given, Hints, Layer, Mode, Scalar, Setting, Shape, Widget, digest,
};
use halflight_live::inspect::Table;
use halflight_live::{Job, Options};
use halflight_plan::{FrameState, Request};
use halflight_project::Scene;
use halflight_renderer::{Pipelines, Renderer};

use crate::harness::GPU;

static PRESETS: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/presets");
/// How many constants of each scene the sample has.
const SAMPLE: usize = 3;
const SIZE: [u32; 2] = [160, 90];
/// Rates and periods do nothing until time has passed.
const LATER: f64 = 1.7;

/// One scene under one preset, with live values.
struct Case {
    job: Job,
    request: Request,
    constants: Vec<std::sync::Arc<Constant>>,
    /// The digests of its resources, once it has been rendered as it is.
    plain: Option<Vec<u64>>,
}

struct Sweep {
    pipelines: Pipelines,
    renderer: Renderer,
    /// By signature, the digest of a resource's contents.
    seen: std::collections::HashMap<u64, u64>,
}

impl Case {
    fn new(scene: &Scene, preset: Option<String>, delay: f64) -> Self {
        let mut job = Job::new(
            scene.clone(),
            &Options { preset, size: Some(SIZE), fps: Some(10.0), ..Options::default() },
        )
        .unwrap();
        job.state = FrameState { time: job.state.time + delay, ..job.state };
        let request = Request { mode: Mode::Live, ..job.request(Some(&GPU)) };
        let constants = job.workspace.build(&request).catalogue.unwrap().constants;
        Self { job, request, constants, plain: None }
    }
}

impl Sweep {
    /// The digest of each resource, or what is wrong with the frame.
    fn render(&mut self, case: &mut Case, setting: Option<Setting>) -> Result<Vec<u64>, String> {
        let mut request = case.request.clone();
        request.settings.extend(setting);
        let build = case.job.workspace.build(&request);
        let plan = build.plan.ok_or_else(|| build.diagnostics[0].message.clone())?;
        let prepared = self.pipelines.prepare(plan).map_err(|error| error.to_string())?;
        let (all, state, renderer) =
            (Vec::from_iter(0..prepared.plan.resources.len()), &case.job.state, &mut self.renderer);
        renderer.reset_history();
        renderer.render(&prepared, state, &all).map_err(|error| error.to_string())?;
        let mut digests = Vec::new();
        for (index, resource) in prepared.plan.resources.iter().enumerate() {
            let signature = renderer.signature(index).unwrap();
            if let std::collections::hash_map::Entry::Vacant(unseen) = self.seen.entry(signature) {
                let is_finite = match resource.texture().map(|texture| texture.layout.format_name())
                {
                    Some(format) if format.starts_with("depth") || !format.contains("float") => {
                        true
                    }
                    Some(_) => renderer
                        .texels(index.into())
                        .unwrap()
                        .values()
                        .flatten()
                        .all(f64::is_finite),
                    None => {
                        let table = Table::read(renderer, &prepared, state, index, None).unwrap();
                        let rows = table
                            .sections
                            .iter()
                            .flat_map(|it| (0..it.rows()).map(move |row| (it, row)));
                        rows.flat_map(|(section, row)| table.row(section, row))
                            .all(|(_, numbers)| !numbers.iter().any(|it| it.is_nan()))
                    }
                };
                if !is_finite {
                    return Err(format!("`{}` is not finite", resource.name));
                }
                let bytes = renderer.bytes(index.into()).map(|bytes| digest(&bytes));
                unseen.insert(
                    bytes.unwrap_or_else(|_| digest(&renderer.texels(index.into()).unwrap().words)),
                );
            }
            digests.push(self.seen[&signature]);
        }
        Ok(digests)
    }

    /// Tries both ends under each case in turn, until one of them changes something.
    fn fault(&mut self, cases: &mut [Case], key: &str) -> Option<String> {
        for case in cases {
            let Some(constant) =
                case.constants.iter().find(|constant| constant.key == key).cloned()
            else {
                continue;
            };
            if case.plain.is_none() {
                case.plain = Some(self.render(case, None).unwrap());
            }
            let mut has_effect = false;
            for end in [false, true] {
                let value = constant.shape.to_json(&at_end(
                    &constant.hints,
                    &constant.shape,
                    &constant.value,
                    end,
                ));
                match self.render(
                    case,
                    Some(Setting::new(key, Given::Json(value.clone()), Layer::Command)),
                ) {
                    Ok(digests) => has_effect |= Some(digests) != case.plain,
                    Err(why) => {
                        return Some(format!(
                            "at {value} under {:?}: {why}",
                            case.job.options.preset
                        ));
                    }
                }
            }
            if has_effect {
                return None;
            }
        }
        Some("changes nothing".to_owned())
    }
}

/// The value with each slider at one end. Of a table, that is its first row's.
fn at_end(hints: &Hints, shape: &Shape, mut value: &[f64], is_top: bool) -> Vec<f64> {
    match (shape, hints.range_for(shape, value)) {
        (Shape::Array { element, .. }, _) => {
            let (first, rest) = value.split_at(element.count());
            [&at_end(hints, element, first, is_top), rest].concat()
        }
        (Shape::Struct { fields, .. }, _) => fields
            .iter()
            .flat_map(|it| {
                at_end(
                    &hints.of_part(shape, it),
                    &it.shape,
                    value.split_off(..it.shape.count()).unwrap(),
                    is_top,
                )
            })
            .collect(),
        // The ends of a direction's elevation.
        (Shape::Vector(_, 3), _) if hints.widget == Widget::Direction => {
            vec![0.0, if is_top { 1.0 } else { -1.0 }, 0.0]
        }
        (_, range) => {
            let end =
                range.map_or(f64::from(is_top), |range| if is_top { range.max } else { range.min });
            vec![shape.scalar().unwrap_or(Scalar::F32).round(end); value.len()]
        }
    }
}

fn sweep(name: &str) {
    let scene = Scene::open(&format!("builtin:{name}"), &[], &PRESETS).unwrap();
    let presets = || [None].into_iter().chain(scene.presets.names().into_iter().map(Some));
    let wanted = std::env::var("HALFLIGHT_SWEEP").ok();
    let mut cases: Vec<_> = presets()
        .map(|preset| (preset, LATER))
        .chain(presets().map(|preset| (preset, 0.0)))
        .map(|(preset, delay)| Case::new(&scene, preset, delay))
        .collect();
    let editable =
        cases.iter().flat_map(|case| &case.constants).filter(|constant| constant.is_editable());
    let keys: std::collections::BTreeSet<_> =
        editable.map(|constant| constant.key.clone()).collect();
    let mut keys: Vec<_> = keys
        .into_iter()
        .filter(|key| wanted.as_ref().is_none_or(|text| key.contains(text)))
        .collect();
    assert!(wanted.is_some() || keys.len() > SAMPLE);
    if wanted.is_none() {
        keys.sort_by_key(|key| digest(&(2027, key)));
        keys.truncate(SAMPLE);
    }
    let mut sweep = Sweep {
        pipelines: Pipelines::new(&GPU),
        renderer: Renderer::new(&GPU),
        seen: Default::default(),
    };
    let faults: Vec<_> = keys
        .iter()
        .filter_map(|key| Some(format!("{key} {}", sweep.fault(&mut cases, key)?)))
        .collect();
    println!("{name}: {} constants swept", keys.len());
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

macro_rules! scenes {
    ($($test:ident $name:literal,)*) => {
        $(#[test] fn $test() { sweep($name) })*

        #[test]
        fn no_scene_is_left_out() {
            let shipped: Vec<_> = PRESETS.dirs().map(|folder| folder.path().to_str().unwrap()).collect();
            assert_eq!(shipped, [$($name),*]);
        }
    };
}

scenes! {
    cables "cables",
    clouds "clouds",
    emissives "emissives",
    outpost "outpost",
    stained_glass "stained-glass",
    vertex_light "vertex-light",
}
