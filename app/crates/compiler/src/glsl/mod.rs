//! The GLSL front end.
//!
//! A shader is preprocessed, put into the form that naga's GLSL reader takes, and written out again
//! as WGSL whose every token has a place in the author's files. From there on it is a shader like
//! any other, with live constants and all the rest.

mod condition;
mod declarations;
mod entry;
mod flow;
mod lower;
mod modules;
mod preprocess;
mod sampling;
mod supplied;
mod words;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use naga::ShaderStage;

use crate::wgsl::unit::Unit;
use crate::{Defines, Diagnostic, Import, Language, SourceFile, Sources};
use lower::Remedy;

/// How often a shader is read again for a [`Remedy::Index`].
const MAX_REMEDIES: usize = 256;

/// What a GLSL shader needs to know of its pass, since its own text does not say.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// For a file whose extension names no stage. By default, the fragment stage.
    pub stage: Option<ShaderStage>,
    /// Files that are read before it.
    pub preludes: Vec<Arc<SourceFile>>,
    pub inputs: Inputs,
}

/// Where a GLSL stage's inputs come from.
#[derive(Clone, Debug, Default, Hash)]
pub enum Inputs {
    /// A stage that is known only by its locations. Inputs that name none are numbered in order.
    #[default]
    InOrder,
    /// A GLSL vertex stage, with the location of each of its outputs by name.
    Glsl(BTreeMap<String, u32>),
    /// One of the library's vertex stages.
    Library,
    /// A mesh, with the names of the inputs that are texture coordinates.
    Mesh(BTreeSet<String>),
}

/// A unit, with each include that was followed for it: who asked, for what, and the file's digest.
pub struct Translated {
    pub unit: Arc<Unit>,
    includes: Vec<(Arc<SourceFile>, Import, u64)>,
}

impl Translated {
    /// Whether each include is still the file that it was.
    pub fn is_current(&self, sources: &mut dyn Sources) -> bool {
        self.includes.iter().all(|(importer, import, digest)| {
            sources
                .shader(import, Some(importer))
                .is_ok_and(|file| file.is_some_and(|it| it.digest == *digest))
        })
    }
}

impl Setup {
    pub(crate) fn stage_of(&self, file: &SourceFile) -> ShaderStage {
        match file.language() {
            Language::Glsl(Some(stage)) => stage,
            _ => self.stage.unwrap_or(ShaderStage::Fragment),
        }
    }

    pub(crate) fn digest(&self, file: &SourceFile, defines: &Defines) -> u64 {
        let preludes: Vec<_> = self.preludes.iter().map(|prelude| prelude.digest).collect();
        crate::digest(&(file.digest, defines, self.stage_of(file), preludes, &self.inputs))
    }
}

pub fn translate(
    sources: &mut dyn Sources,
    file: &Arc<SourceFile>,
    defines: &Defines,
    setup: &Setup,
) -> Result<Translated, Diagnostic> {
    let stage = setup.stage_of(file);
    let mut text = preprocess::preprocess(sources, &setup.preludes, file, defines, stage)?;
    let adapted = declarations::adapt(&mut text, stage)?;
    // Shadertoy's channels have no declaration. One is a cube if it is no good as a flat texture.
    let mut cubes = BTreeSet::new();
    let mut words = supplied::complete(&adapted, stage, &cubes);
    let mut remedies = 0..MAX_REMEDIES;
    let lowered = loop {
        match lower::lower(&text.files, &words, &adapted) {
            Err((_, Some(Remedy::Cube(channel)))) if cubes.insert(channel.clone()) => {
                words = supplied::complete(&adapted, stage, &cubes)
            }
            Err((_, Some(Remedy::Index(at, index)))) if remedies.next().is_some() => {
                _ = words.splice(at - 1..=at, words[at].becomes(&format!("[{index}]")))
            }
            result => break result.map_err(|(error, _)| error)?,
        }
    };
    let digests: Vec<_> = text.files.iter().map(|file| file.digest).collect();
    let digest = crate::digest(&(setup.digest(file, defines), digests));
    let unit = modules::unit(&text, lowered, (stage, &setup.inputs), digest)?;
    Ok(Translated { unit: Arc::new(unit), includes: text.includes })
}
