//! How the window is arranged, which is remembered from one run to the next.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::dock::Tab;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Layout {
    /// In points, as the other sizes are.
    pub window: [f32; 2],
    pub left: f32,
    pub right: f32,
    pub dock: f32,
    pub shows_panels: bool,
    /// `None` while the dock is closed.
    pub tab: Option<Tab>,
    /// The sections of the left panel that are not as they are by default.
    pub toggled: BTreeSet<String>,
    /// `None` for the automatic one.
    pub render_scale: Option<f32>,
    /// Opens the user's own editor; `{file}`, `{line}` and `{column}` are filled in.
    pub editor: String,
    /// Whether a click on an error or a constant goes there.
    pub prefers_own_editor: bool,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            window: [1280.0, 760.0],
            left: 184.0,
            right: 340.0,
            dock: 300.0,
            shows_panels: true,
            tab: None,
            toggled: BTreeSet::new(),
            render_scale: None,
            editor: "code --goto {file}:{line}:{column}".to_owned(),
            prefers_own_editor: false,
        }
    }
}

/// The file that a layout is kept in, and what that holds.
pub struct Stored(PathBuf, Layout);

impl Stored {
    pub fn open(folder: &Path) -> Self {
        let path = folder.join("layout.json");
        let layout =
            std::fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        Self(path, layout.unwrap_or_default())
    }

    pub fn layout(&self) -> Layout {
        self.1.clone()
    }

    pub fn keep(&mut self, layout: &Layout) {
        if self.1 != *layout {
            self.1.clone_from(layout);
            // A layout that cannot be written costs the user nothing but itself.
            let _ = halflight_project::replace_file(
                &self.0,
                serde_json::json!(layout).to_string().as_bytes(),
            );
        }
    }
}
