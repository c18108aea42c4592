//! The shaders in Bevy's crates, each under several sets of defines.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use halflight_compiler::{Define, Defines, Diagnostic};
use halflight_live::Options;
use naga_oil::compose::{
    ComposableModuleDescriptor, Composer, NagaModuleDescriptor, ShaderDefValue,
    get_preprocessor_data,
};

static NO_PRESETS: include_dir::Dir = include_dir::Dir::new("", &[]);

/// The built-in host's, and then with each line of `defines.txt` over those. Its first is in all.
fn define_sets() -> Vec<Defines> {
    let host =
        std::str::from_utf8(halflight_shader_lib::file("hosts/bevy/halflight.toml").unwrap())
            .unwrap();
    let base = host.split("[defines]").nth(1).unwrap().replace(" = ", "=");
    let lines: Vec<_> = include_str!("defines.txt").lines().collect();
    let set = |line: &&str| {
        let words = [&base, lines[0], line].into_iter().flat_map(str::split_whitespace);
        words.map(|word| Define::parse_named(word).unwrap()).collect()
    };
    lines.iter().map(set).collect()
}

/// The first error of `halflight check`, with each crate's sources as an import root.
fn check(folder: &Path, shader: &Path, defines: &Defines) -> Option<Diagnostic> {
    let libraries =
        folder.read_dir().unwrap().map(|entry| entry.unwrap().path().join("src")).collect();
    let options = Options { libraries, defines: defines.clone(), ..Options::default() };
    let (_, diagnostics) =
        halflight_live::check(&[shader.to_str().unwrap().to_owned()], &options, &NO_PRESETS);
    diagnostics.into_iter().find(Diagnostic::is_error)
}

/// With each module, after those that it imports.
fn composer(shaders: &[(PathBuf, String)]) -> Composer {
    let mut composer = Composer::default().with_capabilities(naga::valid::Capabilities::all());
    let mut waiting: Vec<_> =
        shaders.iter().filter(|(_, text)| get_preprocessor_data(text).0.is_some()).collect();
    loop {
        let count = waiting.len();
        waiting.retain(|(path, source)| {
            let module = ComposableModuleDescriptor {
                source,
                file_path: path.to_str().unwrap(),
                ..Default::default()
            };
            composer.add_composable_module(module).is_err()
        });
        if waiting.len() == count {
            return composer;
        }
    }
}

/// Gives whether Halflight accepts all that a stock `Composer` does.
pub fn naga_oil(folder: &Path) -> bool {
    let read = |path: PathBuf| (path.clone(), std::fs::read_to_string(path).unwrap());
    let shaders: Vec<_> = crate::files(folder, "wgsl").into_iter().map(read).collect();
    let (mut composer, sets) = (composer(&shaders), define_sets());
    let (mut by_stock, mut by_both, mut by_us) = (0, 0, 0);
    for (path, source) in &shaders {
        let mut stock_takes = |defines: &&Defines| {
            let value = |(name, define): (&String, &Define)| match *define {
                Define::Flag(flag) => (name.clone(), ShaderDefValue::Bool(flag)),
                Define::Number(number) => (name.clone(), ShaderDefValue::Int(number)),
            };
            let shader_defs: HashMap<_, _> = defines.iter().map(value).collect();
            let shader = NagaModuleDescriptor {
                source,
                file_path: path.to_str().unwrap(),
                shader_defs,
                ..Default::default()
            };
            composer.make_naga_module(shader).is_ok()
        };
        let accepted: Vec<_> = sets.iter().filter(&mut stock_takes).collect();
        let refusal = accepted.iter().find_map(|defines| check(folder, path, defines));
        refusal
            .iter()
            .for_each(|error| eprintln!("naga_oil accepts {}, but:\n{error}\n", path.display()));
        by_stock += usize::from(!accepted.is_empty());
        by_both += usize::from(!accepted.is_empty() && refusal.is_none());
        by_us += usize::from(sets.iter().any(|defines| check(folder, path, defines).is_none()));
    }
    crate::row("Bevy 0.19.1 shaders that `check` accepts", by_us, shaders.len());
    crate::row("of those that stock naga_oil accepts, under the same defines", by_both, by_stock);
    by_both == by_stock
}

pub fn wesl(folder: &Path) {
    let (shaders, sets) = (crate::files(folder, "wesl"), define_sets());
    let errors = |path: &PathBuf| {
        sets.iter().map(|defines| check(folder, path, defines)).collect::<Option<Vec<_>>>()
    };
    let refused: Vec<_> = shaders.iter().filter_map(|path| Some((path, errors(path)?))).collect();
    refused.iter().for_each(|(path, errors)| eprintln!("{}:\n{}\n", path.display(), errors[0]));
    crate::row(
        "Bevy 0.20.1 shaders, in WESL, that `check` accepts",
        shaders.len() - refused.len(),
        shaders.len(),
    );
}
