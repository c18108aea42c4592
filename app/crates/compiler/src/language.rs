//! The languages that shaders are read in.

use naga::ShaderStage;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// With naga_oil's directives.
    Wgsl,
    Wesl,
    /// With the stage, if the file's extension names one.
    Glsl(Option<ShaderStage>),
}

impl Language {
    /// By the file's extension, in upper or lower case. `None` for a file that is no shader.
    pub fn of(file: impl AsRef<std::path::Path>) -> Option<Self> {
        let stem = file.as_ref().file_stem()?.to_string_lossy();
        Some(match file.as_ref().extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "wgsl" => Self::Wgsl,
            "wesl" => Self::Wesl,
            "glsl" if stem.ends_with(".vert") => Self::Glsl(Some(ShaderStage::Vertex)),
            "glsl" => Self::Glsl(None),
            "frag" | "fs" => Self::Glsl(Some(ShaderStage::Fragment)),
            "vert" | "vs" => Self::Glsl(Some(ShaderStage::Vertex)),
            _ => return None,
        })
    }
}

impl crate::SourceFile {
    /// A file of no known extension is read as WGSL.
    pub fn language(&self) -> Language {
        Language::of(&self.name).unwrap_or(Language::Wgsl)
    }

    pub fn is_glsl(&self) -> bool {
        matches!(self.language(), Language::Glsl(_))
    }
}
