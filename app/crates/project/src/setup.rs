//! Writes the `halflight.toml` of a Cargo project, from what cargo knows of its dependencies.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use halflight_compiler::Diagnostic;
use serde::Deserialize;

use crate::paths::{absolute, portable};
use crate::project::PROJECT_FILE;
use crate::root::Root;

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    workspace_root: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    manifest_path: PathBuf,
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
}

fn metadata(folder: &Path) -> Result<Metadata, String> {
    let mut cargo = Command::new("cargo");
    cargo.args(["metadata", "--format-version", "1"]).current_dir(folder).stderr(Stdio::inherit());
    let output = cargo.output().map_err(|error| format!("cannot run cargo: {error}"))?;
    if !output.status.success() {
        return Err("`cargo metadata` failed".to_owned());
    }
    serde_json::from_slice(&output.stdout)
        .map_err(|error| format!("cannot read what `cargo metadata` printed: {error}"))
}

/// Where the file of the workspace that holds `folder` belongs, and its text. A dependency that has a
/// host of its name brings that host's settings.
pub fn for_cargo(folder: &Path) -> Result<(PathBuf, String), Diagnostic> {
    let Metadata { packages, workspace_root: top } =
        metadata(&absolute(folder)).map_err(Diagnostic::error)?;
    let of_host = |package: &Package| {
        halflight_shader_lib::file(&format!("hosts/{}/{PROJECT_FILE}", package.name))
    };
    let (engine, template) = packages
        .iter()
        .find_map(|it| Some((it.name.as_str(), String::from_utf8_lossy(of_host(it)?))))
        .unzip();
    let mut settings: toml::Table =
        template.as_deref().unwrap_or("version = 1").parse().expect("the hosts are valid");
    let own = settings.get("lib").and_then(toml::Value::as_array).cloned().unwrap_or_default();

    let homes = packages.iter().map(|package| package.manifest_path.with_file_name(""));
    let members = std::iter::once(top.clone()).chain(homes.filter(|home| home.starts_with(&top)));
    let named =
        members.flat_map(|home| own.iter().filter_map(move |name| Some(home.join(name.as_str()?))));
    // With an engine: its crates, and those that build on it. Others hold shaders only for their tests.
    let is_related = |it: &&Package| {
        it.dependencies
            .iter()
            .map(|it| &it.name)
            .chain([&it.name])
            .any(|name| name.starts_with(engine.unwrap_or_default()))
            || it.manifest_path.starts_with(&top)
    };
    let sources =
        packages.iter().filter(is_related).map(|it| it.manifest_path.with_file_name("src"));
    let has_shaders = |folder: &PathBuf| {
        Root::Disk(folder.clone()).shaders(usize::MAX).paths.iter().any(crate::root::is_importable)
    };
    let mut folders = Vec::new();
    for folder in named
        .filter(|folder| folder.is_dir() || folder.parent() == Some(&top))
        .chain(sources.filter(has_shaders))
    {
        let in_home = || Some(Path::new("~").join(folder.strip_prefix(dirs::home_dir()?).ok()?));
        let written = portable(
            &folder
                .strip_prefix(&top)
                .ok()
                .map(Path::to_owned)
                .or_else(in_home)
                .unwrap_or(folder.clone()),
        );
        folders.extend((!folders.contains(&written)).then_some(written));
    }
    settings.insert("lib".to_owned(), folders.into());
    Ok((top.join(PROJECT_FILE), toml::to_string_pretty(&settings).expect("a table can be written")))
}
