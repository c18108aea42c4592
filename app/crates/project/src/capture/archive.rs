//! A capture's zip. One that is read comes from a stranger, so it is only ever read into memory.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::path::Path;
use std::sync::Arc;

use halflight_compiler::Diagnostic;
use halflight_plan::toml_file::check_version;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::{Capture, VERSION};
use crate::project::PROJECT_FILE;
use crate::{display, split_asset};

const MAX_UNPACKED_BYTES: u64 = 1 << 30;
const MAX_ENTRIES: usize = 20_000;
const MAX_INDEX_BYTES: u64 = 16 << 20;
const INDEX: &str = "capture.json";
const FOLDERS: [&str; 2] = ["sources/", "broken/"];

type Entries = BTreeMap<String, Arc<[u8]>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Whole,
    /// With no sources, history or source lines.
    Small,
}

/// Whether a path stays within the folder that it is unpacked into, and means nothing special there.
fn is_plain(path: &str) -> bool {
    let is_special = |part: &str| {
        matches!(part, "" | "." | "..")
            || [".git", PROJECT_FILE].iter().any(|name| part.eq_ignore_ascii_case(name))
    };
    !path.contains(['\\', ':', '\0']) && !path.split('/').any(is_special)
}

/// A resource's name as part of an entry's.
fn escape(name: &str) -> String {
    const UNSAFE: &percent_encoding::AsciiSet =
        &percent_encoding::NON_ALPHANUMERIC.remove(b'_').remove(b'-');
    percent_encoding::utf8_percent_encode(name, UNSAFE).to_string()
}

fn history_name(resource: &str) -> String {
    format!("history/{}.raw", escape(resource))
}

impl Capture {
    pub fn preview_name(resource: &str) -> String {
        format!("previews/{}.png", escape(resource))
    }

    /// The files of the zip.
    pub fn entries(&self, form: Form) -> Entries {
        let mut capture = self.clone();
        let mut entries = self.pictures.clone();
        if form == Form::Small {
            capture.diagnostics.iter_mut().for_each(|problem| {
                problem.text = problem.text.lines().take(2).collect::<Vec<_>>().join("\n")
            });
        } else {
            for (folder, sources) in FOLDERS.into_iter().zip([&self.good, &self.broken]) {
                let files = sources.iter().flat_map(|sources| sources.bundle.files.iter());
                entries
                    .extend(files.map(|(path, bytes)| (format!("{folder}{path}"), bytes.clone())));
            }
            entries.extend(
                self.history.iter().map(|(name, saved)| (history_name(name), saved.bytes.clone())),
            );
        }
        for (index, output) in self.passes.iter().flat_map(|pass| &pass.outputs).enumerate() {
            entries.insert(
                format!("passes/{index:03}.raw"),
                output.samples.iter().flat_map(|sample| sample.to_le_bytes()).collect(),
            );
        }
        entries.insert("report.md".to_owned(), capture.report().into_bytes().into());
        entries.insert(
            INDEX.to_owned(),
            serde_json::to_vec_pretty(&capture).unwrap_or_default().into(),
        );
        entries
    }

    /// Gives the file's size. One that is there already is an error, unless it is to be `replaced`.
    pub fn write(&self, path: &Path, form: Form, replace: bool) -> Result<usize, Diagnostic> {
        let entries = self.entries(form);
        let fail =
            |why: String| Diagnostic::error(format!("cannot write {}: {why}", display(path)));
        check_contents(entries.iter().map(|(name, bytes)| (name.as_str(), bytes.len() as u64)))
            .map_err(fail)?;
        let pack = || {
            let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
            for (name, bytes) in &entries {
                let method = if name.ends_with(".png") {
                    CompressionMethod::Stored
                } else {
                    CompressionMethod::Deflated
                };
                zip.start_file(
                    name,
                    zip::write::SimpleFileOptions::default().compression_method(method),
                )?;
                zip.write_all(bytes)?;
            }
            zip.finish()
        };
        let bytes = pack().map_err(|error| fail(error.to_string()))?.into_inner();
        let write = if replace { crate::replace_file } else { crate::create_file };
        write(path, &bytes).map(|()| bytes.len())
    }

    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let file =
            std::fs::File::open(path).map_err(|error| crate::io_error("read", path, &error))?;
        Self::unpack(file).map_err(|why| {
            Diagnostic::error(format!("{} cannot be opened as a capture: {why}", display(path)))
        })
    }

    fn unpack(file: std::fs::File) -> Result<Self, String> {
        let damaged = |error: &dyn std::fmt::Display| {
            format!("it is damaged, or not a whole zip file ({error})")
        };
        let mut zip =
            ZipArchive::new(std::io::BufReader::new(file)).map_err(|error| damaged(&error))?;
        let mut listing = Vec::new();
        for index in 0..zip.len().min(MAX_ENTRIES + 1) {
            let entry = zip.by_index_raw(index).map_err(|error| damaged(&error))?;
            let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
            if entry.is_symlink() {
                return Err(format!("its entry {name:?} is a link"));
            }
            listing.extend((!entry.is_dir()).then(|| (index, name, entry.size())));
        }
        check_contents(listing.iter().map(|(_, name, size)| (name.as_str(), *size)))?;
        let mut read = |&(index, ref name, size): &(usize, String, u64)| {
            let mut bytes = Vec::new();
            let entry = zip.by_index(index).map_err(|error| damaged(&error))?;
            entry.take(size + 1).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
            (bytes.len() as u64 == size)
                .then(|| Arc::<[u8]>::from(bytes))
                .ok_or_else(|| format!("its entry {name:?} is not of the size that it states"))
        };

        let index =
            listing.iter().find(|(_, name, size)| name == INDEX && *size <= MAX_INDEX_BYTES);
        let index =
            read(index.ok_or(format!("it holds no {INDEX} at its top, or too large a one"))?)?;
        let json: serde_json::Value =
            serde_json::from_slice(&index).map_err(|error| format!("in {INDEX}: {error}"))?;
        check_version(json["version"].as_i64(), VERSION.into())?;
        let mut capture: Self =
            serde_json::from_value(json).map_err(|error| format!("in {INDEX}: {error}"))?;
        capture.check()?;
        capture.fill(
            listing
                .iter()
                .map(|entry| Ok((entry.1.clone(), read(entry)?)))
                .collect::<Result<_, String>>()?,
        );
        Ok(capture)
    }

    fn check(&self) -> Result<(), String> {
        for sources in self.good.iter().chain(&self.broken) {
            let (roots, assets) = (&sources.bundle.roots, sources.values.assets.values());
            let from_scene =
                |path: &str| crate::paths::sibling(&format!("{}/file", roots[0]), path);
            let mut paths = roots
                .iter()
                .cloned()
                .chain(assets.map(|asset| from_scene(split_asset(asset).1)))
                .chain([sources.bundle.entry.clone()])
                .chain(sources.bundle.host.clone().map(|(_, path)| path));
            if roots.len() <= sources.bundle.host.as_ref().map_or(0, |(root, _)| *root)
                || roots.len() > 256
            {
                return Err("it has no list of folders of a usable length".to_owned());
            }
            if let Some(path) = paths.find(|path| !is_plain(path)) {
                return Err(format!("the path {path:?} leads outside it"));
            }
        }
        let state = &self.state;
        let is_usable = !self.size.contains(&0)
            && halflight_plan::FrameState::FPS.contains(&state.fps)
            && (0.0..=1e9).contains(&state.time);
        is_usable.then_some(()).ok_or("its size, time or frame rate is out of range")?;
        Ok(state.pose.map_or(Ok(()), |pose| pose.check())?)
    }

    fn fill(&mut self, entries: Entries) {
        let within = |folder: &str| -> Entries {
            entries
                .iter()
                .filter_map(|(name, bytes)| {
                    Some((name.strip_prefix(folder)?.to_owned(), bytes.clone()))
                })
                .collect()
        };
        for (folder, sources) in FOLDERS.into_iter().zip([&mut self.good, &mut self.broken]) {
            sources.iter_mut().for_each(|sources| sources.bundle.files = Arc::new(within(folder)));
        }
        for (name, saved) in &mut self.history {
            saved.bytes = entries.get(&history_name(name)).cloned().unwrap_or_default();
        }
        for (index, output) in self.passes.iter_mut().flat_map(|pass| &mut pass.outputs).enumerate()
        {
            let bytes = entries.get(&format!("passes/{index:03}.raw")).cloned().unwrap_or_default();
            output.samples =
                bytes.as_chunks().0.iter().map(|&word| f32::from_le_bytes(word)).collect();
        }
        self.pictures = entries;
        self.pictures.retain(|name, _| {
            [Self::FRAME, Self::SEEN].contains(&name.as_str()) || name.starts_with("previews/")
        });
    }
}

/// Takes each entry's name and unpacked size.
fn check_contents<'a>(entries: impl Iterator<Item = (&'a str, u64)>) -> Result<(), String> {
    let mut total = 0u64;
    for (index, (name, size)) in entries.enumerate() {
        total = total.saturating_add(size);
        if !is_plain(name) {
            return Err(format!(
                "the entry {name:?} would lie outside it, or has a name that a capture cannot hold"
            ));
        }
        if total > MAX_UNPACKED_BYTES || index >= MAX_ENTRIES {
            return Err(format!(
                "unpacked, it is over the limit of {} MiB or of {MAX_ENTRIES} files",
                MAX_UNPACKED_BYTES >> 20
            ));
        }
    }
    Ok(())
}
