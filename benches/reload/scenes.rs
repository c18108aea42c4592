//! The scenes that are timed, each in a folder of its own.

use std::path::PathBuf;

use halflight_live::{Job, Options};
use halflight_project::Scene;
use halflight_project::scaffold::Contents;

pub struct Subject {
    pub name: &'static str,
    /// Of the constant that is dragged and edited.
    pub key: String,
    folder: tempfile::TempDir,
    file: PathBuf,
    text: String,
    /// Begins the function whose result a code edit adds to.
    function: &'static str,
    /// A run-time `f32` in that function.
    variable: &'static str,
}

impl Subject {
    pub fn scene(&self) -> Scene {
        Scene::at(self.folder.path(), &[]).unwrap()
    }

    /// Saves the file with its `value`th value and its `code`th code; the 0th code is the original.
    pub fn save(&self, value: usize, code: usize) {
        let mut text = self.text.clone();
        let after = |text: &str, from: usize, needle: &str| {
            from + text[from..].find(needle).unwrap() + needle.len()
        };
        if code > 0 {
            let at = after(&text, after(&text, 0, self.function), "return ");
            text.insert_str(
                at,
                &format!("0.01 * {}{}{} + ", "sin(".repeat(code), self.variable, ")".repeat(code)),
            );
        }
        let name = self.key.rsplit("::").next().unwrap();
        let start = after(&text, after(&text, 0, &format!("const {name}")), "= ");
        text.replace_range(
            start..after(&text, start, ";") - 1,
            &format!("{:?}", 0.5 + value as f64 / 64.0),
        );
        std::fs::write(&self.file, text).unwrap();
    }
}

fn subject(
    name: &'static str,
    contents: Contents,
    [file, key, function, variable]: [&'static str; 4],
    more: &[(String, String)],
) -> Subject {
    let folder = tempfile::tempdir().unwrap();
    contents.write(folder.path()).unwrap();
    more.iter().for_each(|(path, text)| std::fs::write(folder.path().join(path), text).unwrap());
    let file = folder.path().join(file);
    Subject {
        name,
        key: key.to_owned(),
        text: std::fs::read_to_string(&file).unwrap(),
        folder,
        file,
        function,
        variable,
    }
}

/// 150 passes over 300 modules with 3,000 constants. Each pass has two modules to itself.
fn large() -> Vec<(String, String)> {
    let mut manifest =
        "version = 1\ntextures.color = { format = 'rgba16float', size = 64 }\n".to_owned();
    let mut files = Vec::new();
    for module in 0..300 {
        let constants: String =
            (0..10).map(|i| format!("const K{i}: f32 = 0.{module}{i};\n")).collect();
        let terms: Vec<_> = (0..10).map(|i| format!("K{i} * sin({}.0 * x)", module + i)).collect();
        files.push((format!("m{module}.wgsl"), format!("#define_import_path m{module}\n{constants}fn wave(x: f32) -> f32 {{ return {}; }}\n", terms.join(" + "))));
    }
    for pass in 0..150 {
        let body = format!(
            "return vec4f(m{}::wave(uv.x), m{}::wave(uv.y), 0.0, 1.0);",
            2 * pass,
            2 * pass + 1
        );
        files.push((
            format!("p{pass}.wgsl"),
            format!(
                "@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {{ {body} }}\n"
            ),
        ));
        manifest += &format!(
            "[[passes]]\nshader = 'p{pass}.wgsl'\ncolor = {{ texture = 'color', blend = 'add' }}\n"
        );
    }
    files.push(("scene.toml".to_owned(), manifest));
    files
}

pub fn all() -> Vec<Subject> {
    let template = || Contents::of_template("fullscreen").unwrap();
    let mut job = Job::new(
        Scene::open("builtin:cables", &[], &crate::NO_PRESETS).unwrap(),
        &Options::default(),
    )
    .unwrap();
    job.build(None);
    let cables =
        Contents::of_scene(&job.workspace.scene, &job.workspace.snapshot.record()).unwrap();
    vec![
        subject("one pass", template(), ["main.wgsl", "main::RINGS", "fn main", "wave"], &[]),
        subject(
            "cables",
            cables,
            [
                "lib/halflight/cable/tent.wgsl",
                "halflight::cable::tent::TENT_HEIGHT_FACTOR",
                "fn ridge_height",
                "half_width",
            ],
            &[],
        ),
        subject("150 passes", template(), ["m7.wgsl", "m7::K3", "fn wave", "x"], &large()),
    ]
}
