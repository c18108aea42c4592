//! Captures, screenshots and thumbnails. Each is rendered on a thread and a device of its own, so
//! that the picture keeps moving.

use std::path::PathBuf;
use std::sync::Arc;

use halflight_compiler::export::Target;
use halflight_compiler::{Diagnostic, Mode};
use halflight_plan::Request;
use halflight_project::capture::{Capture, Form};
use halflight_project::{Scene, create_file, create_numbered, display, free_path, images};
use halflight_renderer::{Gpu, Picture, Pipelines};

use super::Notice;
use super::status::Shared;
use crate::capture::Moment;
use crate::{Failure, Job, Options};

const THUMBNAIL_SIZE: [u32; 2] = [128, 72];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Export {
    Capture,
    /// With no `size`, exactly the viewport's pixels.
    Png {
        size: Option<[u32; 2]>,
    },
    Clipboard {
        size: Option<[u32; 2]>,
    },
    /// The shown target's values, unclamped.
    Exr {
        size: Option<[u32; 2]>,
    },
    /// Into a new folder.
    Shaders(Target),
}

/// The last capture that was taken.
#[derive(Clone, Debug)]
pub struct Taken {
    pub capture: Arc<Capture>,
    /// The files from outside the project that its whole form would hold.
    pub outside: Vec<String>,
    /// `None` while it waits for consent to those.
    pub written: Option<Written>,
    folder: PathBuf,
}

#[derive(Clone, Debug)]
pub struct Written {
    pub path: PathBuf,
    pub form: Form,
    pub bytes: usize,
    /// Each file of the zip, with its unpacked size.
    pub files: Vec<(String, usize)>,
    pub report: String,
}

/// An export, with where it goes and on what it is rendered.
pub struct Order {
    pub export: Export,
    pub folder: PathBuf,
    pub adapter: String,
}

pub fn in_background(
    shared: &Arc<Shared>,
    work: impl FnOnce(&Shared) -> Result<(), Failure> + Send + 'static,
) {
    let shared = shared.clone();
    shared.update(|status| status.exports_under_way += 1);
    super::spawn("export", move || {
        let result = work(&shared);
        result.err().into_iter().for_each(|failure| shared.notify(Notice::failed(&failure.0)));
        shared.update(|status| status.exports_under_way -= 1);
    });
}

impl Order {
    /// `shown` is the target that the viewport shows, if not the output.
    pub fn carry_out(
        self,
        moment: &Moment,
        shown: Option<&str>,
        shared: &Shared,
    ) -> Result<(), Failure> {
        let seen =
            || moment.seen.clone().ok_or_else(|| Diagnostic::error("there is no picture yet"));
        let render = |size| {
            let gpu = Gpu::new(Some(&self.adapter))?;
            let mut rendering = moment.render_at(&gpu, &mut Pipelines::new(&gpu), size)?;
            let target = rendering.target(shown)?;
            rendering.render(&moment.state, target).map(|()| (rendering.renderer, target.into()))
        };
        let picture = |size: Option<[u32; 2]>| match size {
            Some(size) => render(size)
                .and_then(|(mut renderer, region)| Ok(Arc::new(renderer.picture(region, false)?))),
            None => Ok(seen()?),
        };
        let (extension, bytes) = match self.export {
            Export::Capture => {
                let capture = Arc::new(moment.capture(Some(&Gpu::new(Some(&self.adapter))?))?);
                let taken = Taken {
                    capture,
                    outside: moment.outside(),
                    written: None,
                    folder: self.folder,
                };
                if taken.outside.is_empty() {
                    return taken.write("", Form::Whole, shared);
                }
                shared.update(|status| status.taken = Some(Arc::new(taken)));
                return Ok(());
            }
            Export::Shaders(target) => {
                let (mut job, folder) =
                    (moment.job()?, free_path(&self.folder, &moment.scene, target.name()));
                crate::export::Export::of_scene(&mut job, target)?.write(&folder, &job)?;
                shared.notify(Notice::Done(format!("Exported to {}", display(&folder))));
                return Ok(());
            }
            Export::Clipboard { size } => {
                return picture(size).map(|picture| shared.notify(Notice::Copy(picture)));
            }
            Export::Png { size } => (
                "png",
                picture(size).map(|picture| images::encode_png(picture.size, &picture.bytes))?,
            ),
            Export::Exr { size } => {
                let (mut renderer, region) = render(size.unwrap_or(moment.size()))?;
                let texels = renderer.texels(region)?;
                ("exr", images::encode_exr(texels.size, texels.values()))
            }
        };
        let bytes = bytes.map_err(Diagnostic::error)?;
        let (path, ()) = create_numbered(&self.folder, &moment.scene, extension, |path| {
            create_file(path, &bytes)
        })?;
        shared.notify(Notice::Done(format!("Saved {}", display(&path))));
        Ok(())
    }
}

impl Taken {
    /// Writes it over its own earlier file of the same form, or else to a new one.
    pub(super) fn write(&self, note: &str, form: Form, shared: &Shared) -> Result<(), Failure> {
        let capture = Arc::new(Capture { note: note.to_owned(), ..(*self.capture).clone() });
        let own = self
            .written
            .as_ref()
            .filter(|written| written.form == form)
            .map(|written| written.path.clone());
        let stem = format!(
            "{}{}",
            capture.scene.trim_end_matches(".zip"),
            if form == Form::Small { "-small" } else { "" }
        );
        let (path, bytes) = match own {
            Some(path) => capture.write(&path, form, true).map(|bytes| (path, bytes)),
            None => {
                create_numbered(&self.folder, &stem, "zip", |path| capture.write(path, form, false))
            }
        }?;
        let entries = capture.entries(form);
        let report = entries
            .get("report.md")
            .map(|bytes| String::from_utf8_lossy(bytes).into_owned())
            .unwrap_or_default();
        let written = Written {
            path,
            form,
            bytes,
            report,
            files: entries.into_iter().map(|(name, bytes)| (name, bytes.len())).collect(),
        };
        shared.update(|status| {
            status.taken = Some(Arc::new(Self { capture, written: Some(written), ..self.clone() }))
        });
        Ok(())
    }
}

/// Draws each of the scene's presets small. With live values, they share their pipelines.
pub fn thumbnails(scene: Scene, adapter: &str, shared: &Shared) -> Result<(), Failure> {
    let gpu = Gpu::new(Some(adapter))?;
    let mut pipelines = Pipelines::new(&gpu);
    for name in scene.presets.names() {
        let mut draw = || -> Result<Picture, Failure> {
            let options = Options {
                preset: Some(name.clone()),
                size: Some(THUMBNAIL_SIZE.map(|side| 2 * side)),
                ..Options::default()
            };
            let mut job = Job::new(scene.clone(), &options)?;
            let settings = options.settings(&job.preset, halflight_compiler::Layer::Window);
            let build = job.workspace.build(&Request {
                mode: Mode::Live,
                settings,
                ..job.request(Some(&gpu))
            });
            let mut rendering = job.start(build, &gpu, &mut pipelines)?;
            let (output, began) = (rendering.prepared.plan.output, std::time::Instant::now());
            rendering.renderer.render_toward(&rendering.prepared, &job.state, &[output], || {
                began.elapsed().as_secs() < 2
            })?;
            let picture = rendering.renderer.picture(output.into(), false)?;
            let (size, bytes) = images::shrink(picture.size, &picture.bytes, THUMBNAIL_SIZE[0]);
            Ok(Picture { size, bytes })
        };
        // A preset that does not work says why when it is loaded.
        if let Ok(picture) = draw() {
            shared.update(|status| {
                _ = Arc::make_mut(&mut status.thumbnails)
                    .insert(scene.presets.folder.join(&name), Arc::new(picture))
            });
        }
    }
    Ok(())
}
