//! Paths as they are compared, stored and shown.

use std::path::{Component, Path, PathBuf};

/// `path` with each `.` and `name/..` taken out. Links are not followed.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for component in path.components() {
        match (component, tidied.components().next_back()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => _ = tidied.pop(),
            _ => tidied.push(component),
        }
    }
    tidied
}

pub fn absolute(path: &Path) -> PathBuf {
    tidy(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))
}

/// With forward slashes on every system, as manifests and presets have it.
pub fn portable(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// From the current folder if the path lies below it.
pub fn display(path: &Path) -> String {
    let below = std::env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok());
    below.filter(|rest| !rest.as_os_str().is_empty()).unwrap_or(path).display().to_string()
}

/// In upper or lower case.
pub fn has_extension(path: impl AsRef<Path>, extensions: &[&str]) -> bool {
    path.as_ref()
        .extension()
        .is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

/// `path` as seen from the folder that holds the file `beside`.
pub fn sibling(beside: &str, path: &str) -> String {
    portable(&tidy(&Path::new(beside).with_file_name("").join(path.replace('\\', "/"))))
}

/// Where Halflight keeps what belongs to no project.
pub fn data_folder() -> PathBuf {
    dirs::data_dir().unwrap_or_else(std::env::temp_dir).join("halflight")
}

/// The innermost folder that holds all of `files`.
pub fn common_folder<'a>(files: impl Iterator<Item = &'a str> + Clone) -> Option<&'a Path> {
    let first = Path::new(files.clone().next()?);
    first
        .ancestors()
        .skip(1)
        .find(|folder| files.clone().all(|file| Path::new(file).starts_with(folder)))
}

/// The way from `folder` to `path`. Both count from the same place.
pub fn way(folder: &str, path: &str) -> String {
    let shared = Path::new(folder)
        .ancestors()
        .enumerate()
        .find_map(|(ups, top)| Some((ups, Path::new(path).strip_prefix(top).ok()?)));
    shared.map_or_else(
        || path.to_owned(),
        |(ups, rest)| format!("{}{}", "../".repeat(ups), portable(rest)),
    )
}

/// Whether both paths lead to one file that exists.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// A folder that does not exist yet, among the user's documents, for a project made from a scene.
pub fn fresh_project_folder(scene: &str) -> PathBuf {
    let home = dirs::document_dir().or_else(dirs::home_dir).unwrap_or_default();
    let stem = Path::new(scene).file_stem().unwrap_or_default().to_string_lossy();
    let names =
        (1..).map(|nth| if nth == 1 { format!("my-{stem}") } else { format!("my-{stem}-{nth}") });
    names.map(|name| home.join(name)).find(|path| !path.exists()).unwrap_or_default()
}
