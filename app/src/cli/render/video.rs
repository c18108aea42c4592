//! Pipes frames through ffmpeg.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use halflight_compiler::Diagnostic;
use halflight_project::{has_extension, replace_file};

pub const EXTENSIONS: [&str; 3] = ["mp4", "webm", "gif"];

pub struct Video {
    ffmpeg: Child,
    /// ffmpeg writes here, so that a failure leaves the output as it was.
    draft: PathBuf,
    output: PathBuf,
    _folder: tempfile::TempDir,
}

fn failed(error: std::io::Error) -> Diagnostic {
    match error.kind() {
        std::io::ErrorKind::NotFound => Diagnostic::error(
            "a video needs the program `ffmpeg`; install it, or render to numbered `.png` files",
        ),
        _ => Diagnostic::error(format!("ffmpeg failed: {error}")),
    }
}

impl Video {
    pub fn start(output: &Path, [width, height]: [u32; 2], fps: f64) -> Result<Self, Diagnostic> {
        let folder = tempfile::tempdir().map_err(|error| {
            Diagnostic::error(format!("cannot make a temporary folder: {error}"))
        })?;
        let draft = folder
            .path()
            .join("video")
            .with_extension(output.extension().unwrap_or_default().to_ascii_lowercase());
        // Players want even sides, and guess the colours wrongly unless they are told.
        let encoding = match has_extension(output, &["gif"]) {
            true => "-filter_complex split[a][b];[a]palettegen[p];[b][p]paletteuse",
            false => {
                "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709 -pix_fmt yuv420p -crf 18 -b:v 0 \
                      -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1"
            }
        };
        let options = format!(
            "-loglevel error -f rawvideo -pix_fmt rgba -s {width}x{height} -r {fps} -i - -fflags +bitexact {encoding}"
        );
        let ffmpeg = Command::new("ffmpeg")
            .args(options.split_whitespace())
            .arg(&draft)
            .stdin(Stdio::piped())
            .spawn()
            .map_err(failed)?;
        Ok(Self { ffmpeg, draft, output: output.to_owned(), _folder: folder })
    }

    pub fn add(&mut self, frame: &[u8]) -> Result<(), Diagnostic> {
        self.ffmpeg.stdin.iter_mut().try_for_each(|input| input.write_all(frame)).map_err(failed)
    }

    pub fn finish(mut self) -> Result<(), Diagnostic> {
        let status = self.ffmpeg.wait().map_err(failed)?;
        match status.success() {
            true => replace_file(&self.output, &std::fs::read(&self.draft).map_err(failed)?),
            false => Err(Diagnostic::error(format!("ffmpeg failed ({status})"))),
        }
    }
}
