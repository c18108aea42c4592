//! `halflight probe`

mod report;

use std::collections::BTreeSet;
use std::path::PathBuf;

use halflight_compiler::{Diagnostic, did_you_mean};
use halflight_live::inspect::{self, Lens, Table, Trace};
use halflight_live::{Failure, Job, Rendering};
use halflight_plan::{Probe, Request, Shown, Subject};
use halflight_project::{has_extension, images, replace_file};
use halflight_renderer::{Gpu, Pipelines};

use super::flags::Flags;
use report::Report;

/// Print a texel's value, and the values in a function that led to it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  halflight probe clouds 640,500 --passes
  halflight probe clouds 640,500 --trace transmittance
  halflight probe my.wgsl 10,20 --nan
  halflight probe cables 0,0 --trace grade --show cover -o cover.png")]
pub struct Arguments {
    scene: String,
    /// The texel, from the top left. For a buffer, the first row and how many
    #[arg(value_name = "X,Y", value_parser = numbers::<2>)]
    at: [u32; 2],
    /// A texture or buffer of the scene, in place of its output
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
    /// Read the target as it stood after this pass
    #[arg(long, value_name = "PASS")]
    after: Option<String>,
    /// Which of the target's mips
    #[arg(long, value_name = "N", default_value_t = 0)]
    mip: u32,
    /// Which layer, face or slice
    #[arg(long, value_name = "N", default_value_t = 0)]
    layer: u32,
    /// Turn depth into distance along the camera's view
    #[arg(long)]
    linear_depth: bool,
    /// Also print what each pass left at the pixel
    #[arg(long)]
    passes: bool,
    /// Also print each argument, `let` and `var` of this function
    #[arg(long, value_name = "FUNCTION")]
    trace: Option<String>,
    /// Search the passes for the first value that is NaN at the pixel, and trace its function
    #[arg(long, conflicts_with = "trace")]
    nan: bool,
    /// The pass to trace; by default the last that runs the function for the pixel
    #[arg(long, value_name = "NAME")]
    pass: Option<String>,
    /// Which run of a repeated pass
    #[arg(long, value_name = "N")]
    run: Option<u32>,
    /// Trace a vertex in place of the pixel
    #[arg(long, value_name = "INDEX[,INSTANCE]", value_parser = numbers::<2>)]
    vertex: Option<[u32; 2]>,
    /// Trace a compute invocation in place of the pixel
    #[arg(long, value_name = "X[,Y,Z]", value_parser = numbers::<3>, conflicts_with = "vertex")]
    invocation: Option<[u32; 3]>,
    /// Write a variable of the traced function over the whole picture, as it is last set or as a line sets it
    #[arg(long, value_name = "NAME[:LINE]", requires_all = ["trace", "output"])]
    show: Option<String>,
    /// Write the shown value, or else the target: a .png fitted to its range, or an .exr
    #[arg(short, long, value_name = "FILE", value_parser = output)]
    output: Option<PathBuf>,
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: Flags,
}

/// Those that are left out are 0.
fn numbers<const N: usize>(text: &str) -> Result<[u32; N], String> {
    let given: Result<Vec<u32>, _> = text.split(',').map(|number| number.trim().parse()).collect();
    let given = given.ok().filter(|given| given.len() <= N);
    given
        .map(|given| std::array::from_fn(|at| given.get(at).copied().unwrap_or_default()))
        .ok_or_else(|| {
            format!("expected up to {N} whole numbers with commas between, such as 640,360")
        })
}

fn output(text: &str) -> Result<PathBuf, &'static str> {
    has_extension(text, &["png", "exr"])
        .then(|| text.into())
        .ok_or("its extension must be png or exr")
}

/// A scene that is built again for each trace.
struct Prober<'a> {
    arguments: &'a Arguments,
    job: Job,
    gpu: Gpu,
    pipelines: Pipelines,
    rendering: Rendering,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let options = arguments.flags.options();
    let mut job = Job::new(super::open_scene(&arguments.scene, &options)?, &options)?;
    let gpu = Gpu::new(options.adapter.as_deref())?;
    let mut pipelines = Pipelines::new(&gpu);
    let rendering = job.prepare(&gpu, &mut pipelines)?;
    super::report(&rendering.warnings);
    arguments.output.as_deref().map(|path| job.check_output(path)).transpose()?;
    let report = Prober { arguments, job, gpu, pipelines, rendering }.probe()?;
    if arguments.json {
        super::print(report.to_json())
    } else {
        super::print(report.to_text().trim_matches('\n'))
    }
}

impl Prober<'_> {
    fn probe(&mut self) -> Result<Report, Failure> {
        let (arguments, state) = (self.arguments, self.job.state);
        let target = self.rendering.target(arguments.target.as_deref())?;
        let Rendering { prepared, renderer, .. } = &mut self.rendering;
        let after = arguments.after.as_ref().map(|name| prepared.plan.pass(name)).transpose()?;
        renderer.render(prepared, &state, &[])?;
        let (mut report, mut uv) = (Report::default(), [0.0; 2]);
        if let Some(layout) =
            prepared.plan.resources[target].texture().map(|texture| texture.layout)
        {
            let (Arguments { at: [x, y], mip, layer, .. }, size) =
                (arguments, layout.size_at(arguments.mip.min(31)));
            if *mip >= layout.mips || *x >= size[0] || *y >= size[1] || *layer >= size[2] {
                return Err(Diagnostic::error(format!(
                    "{x},{y} of layer {layer} of mip {mip} is outside the target, which is {layout}"
                ))
                .into());
            }
            uv = [0, 1].map(|axis| (f64::from(arguments.at[axis]) + 0.5) / f64::from(size[axis]));
            report.look = Some((
                inspect::look(renderer, prepared, &state, target, &self.arguments.lens())?,
                arguments.at,
            ));
        } else {
            let [first, count] = arguments.at.map(|number| number as usize);
            report.table = Some((
                Table::read(renderer, prepared, &state, target, after)?,
                first..first + count.max(1),
            ));
        }
        if arguments.passes || arguments.nan {
            report.passes = inspect::passes_at(renderer, prepared, &state, target, uv)?;
        }

        let subject = match (arguments.vertex, arguments.invocation) {
            (Some([index, instance]), _) => Subject::Vertex { index, instance },
            (_, Some(id)) => Subject::Invocation(id),
            _ => Subject::Pixel(uv),
        };

        let probe = Probe {
            subject,
            pass: arguments.pass.clone(),
            function: arguments.trace.clone(),
            run: arguments.run,
            shown: None,
        };
        if arguments.nan {
            report.trace = self.find_nan(probe.clone(), &report)?;
            report.has_no_nan = report.trace.is_none();
        } else if probe.function.is_some()
            || probe.pass.is_some()
            || !matches!(subject, Subject::Pixel(_))
        {
            report.trace = Some(self.find_call(probe.clone(), target)?);
        }
        self.write_picture(probe, &report)?;
        if !matches!(subject, Subject::Pixel(_)) && !arguments.json && arguments.target.is_none() {
            report.look = None;
        }
        Ok(report)
    }

    fn trace(&mut self, probe: Probe) -> Result<Trace, Failure> {
        let request =
            Request { probe: Some(probe), verify: false, ..self.job.request(Some(&self.gpu)) };
        let build = self.job.workspace.build(&request);
        let Rendering { prepared, renderer, .. } = &mut self.rendering;
        *prepared = self.pipelines.prepare(build.plan.ok_or(Failure(build.diagnostics))?)?;
        Ok(Trace::read(renderer, prepared, &self.job.state)?)
    }

    /// The trace of the last pass in which the function ran. Those that write the target come first.
    fn find_call(&mut self, probe: Probe, target: usize) -> Result<Trace, Failure> {
        let request = Request { probe: Some(probe.clone()), ..self.job.request(Some(&self.gpu)) };
        let build = self.job.workspace.build(&request);
        let plan = build.plan.ok_or(Failure(build.diagnostics))?;
        let probed = plan.probed.clone().transpose()?;
        let mut passes: Vec<_> = probed
            .iter()
            .flat_map(|it| it.candidates.iter().rev())
            .map(|&pass| &plan.passes[pass])
            .collect();
        passes.retain(|pass| probe.pass.as_ref().is_none_or(|name| *name == pass.name));
        passes.sort_by_key(|pass| !pass.writes.contains(&plan.resources[target].name));
        let in_pass = |name: &String| Probe { pass: Some(name.clone()), ..probe.clone() };
        for pass in passes.iter().filter(|_| passes.len() > 1) {
            let trace = self.trace(in_pass(&pass.name))?;
            if trace.record.invocations.iter().any(|invocation| invocation.calls > 0) {
                return Ok(trace);
            }
        }
        self.trace(passes.first().map_or(probe.clone(), |pass| in_pass(&pass.name)))
    }

    /// Tries the first pass that left a NaN at the pixel, and else each in turn, since a NaN need
    /// not reach a target to spoil it.
    fn find_nan(&mut self, probe: Probe, report: &Report) -> Result<Option<Trace>, Failure> {
        let spoilt = report.passes.iter().find(|at| at.value.iter().any(|value| value.is_nan()));
        let mut passes: Vec<_> =
            spoilt.into_iter().chain(&report.passes).map(|at| Some(at.pass.clone())).collect();
        passes.dedup();
        if probe.pass.is_some() || !matches!(probe.subject, Subject::Pixel(_)) {
            passes = vec![probe.pass.clone()];
        }
        for pass in &passes {
            let probe = Probe { pass: pass.clone(), ..probe.clone() };
            let trace = match self.trace(probe.clone()) {
                // A pass that draws only depth has nothing to trace.
                Err(_) if passes.len() > 1 => continue,
                trace => trace?,
            };
            if let Some(site) = trace.first_nan() {
                let function = Some(trace.probed.map.functions[site.function].key.clone());
                return self.trace(Probe { function, pass: Some(trace.pass), ..probe }).map(Some);
            }
        }
        Ok(None)
    }

    /// The value that `--show` names, in the function of `trace`.
    fn shown(written: &str, trace: &Trace) -> Result<Shown, Diagnostic> {
        let (name, line) = written.split_once(':').unwrap_or((written, ""));
        let map = &trace.probed.map;
        let line_of = |site: usize| map.sites[site].location.line().to_string();
        let named: Vec<_> = Shown::choices(map).filter(|(path, ..)| path == name).collect();
        let lines: Vec<_> = named.iter().map(|&(_, site, _)| line_of(site)).collect();
        let found = named.iter().rfind(|&&(_, site, _)| line.is_empty() || line_of(site) == line);
        let Some(&(_, site, leaf)) = found else {
            let paths = BTreeSet::from_iter(Shown::choices(map).map(|(path, ..)| path));
            let (function, guess) = (trace.function(), did_you_mean(name, &paths));
            return Err(match lines.is_empty() {
                true => Diagnostic::error(format!(
                    "`{function}` has no scalar or vector `{name}`{guess}"
                ))
                .note(format!("it has: {}", Vec::from_iter(paths).join(", "))),
                false => Diagnostic::error(format!("line {line} does not set `{name}`"))
                    .note(format!("these do: {}", lines.join(", "))),
            });
        };
        if line.is_empty() && lines.len() > 1 {
            eprintln!(
                "This is `{name}` of line {}. `{name}:LINE` chooses among {}.",
                line_of(site),
                lines.join(", ")
            );
        }
        Ok(Shown::new(map, site, leaf, None))
    }

    fn write_picture(&mut self, probe: Probe, report: &Report) -> Result<(), Failure> {
        let Some(path) = &self.arguments.output else { return Ok(()) };
        let mut shown = None;
        if let Some((name, trace)) = self.arguments.show.as_ref().zip(report.trace.as_ref()) {
            let (pass, value) = (Some(trace.pass.clone()), Some(Self::shown(name, trace)?));
            let trace = self.trace(Probe { pass, shown: value, ..probe })?;
            let outlet = trace.probed.outlet.ok_or_else(|| Diagnostic::error(Trace::NO_OUTLET));
            let Rendering { prepared, renderer, .. } = &mut self.rendering;
            shown = Some(inspect::look(
                renderer,
                prepared,
                &self.job.state,
                outlet?,
                &Lens::default(),
            )?);
        }
        let look = shown.as_ref().or(report.look.as_ref().map(|(look, _)| look));
        let look = look.ok_or_else(|| Diagnostic::error("a buffer is not a picture"))?;
        eprintln!("The picture's range is {} to {}.", look.range[0], look.range[1]);
        let bytes = match has_extension(path, &["png"]) {
            true => images::encode_png(look.texels.size, &look.picture(&Lens::default()).bytes),
            false => images::encode_exr(look.texels.size, look.texels.values()),
        };
        Ok(replace_file(path, &bytes.map_err(Diagnostic::error)?)?)
    }
}

impl Arguments {
    fn lens(&self) -> Lens {
        Lens {
            after: self.after.clone(),
            mip: self.mip,
            layer: self.layer,
            linear_depth: self.linear_depth,
            ..Lens::default()
        }
    }
}
