//! The one table of actions that the menus, the buttons and the shortcuts share.

use eframe::egui::{self, Key, KeyboardShortcut, Modifiers, Ui};
use halflight_compiler::export::Target;
use halflight_live::{Command, Cue, Reference, Status};
use lucide_icons::Icon;

use super::dock::Tab;
use super::{Bench, widgets};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Open,
    SavePresetAs,
    SavePreset,
    Redo,
    Undo,
    ResetValues,
    Search,
    PlayOrPause,
    StepBack,
    StepForward,
    Restart,
    ResetCamera,
    TogglePanels,
    CompareWithBefore,
    WriteToSource,
    Capture,
    SavePicture,
    CopyPicture,
    SaveValues,
    ExportShaders(Target),
    /// Opens a panel of the dock, or closes the dock if it is the open one.
    Show(Tab),
    Palette,
    ResetLayout,
}

const PLAIN: Modifiers = Modifiers::NONE;
const COMMAND: Modifiers = Modifiers::COMMAND;
const COMMAND_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

type Entry = (Action, &'static str, Icon, Option<(Modifiers, Key)>);

/// A shortcut with Shift comes before the same one without, which would match it too.
const TABLE: &[Entry] = &[
    (Action::Open, "Open a file…", Icon::FolderOpen, Some((COMMAND, Key::O))),
    (Action::SavePresetAs, "Save as a new preset…", Icon::Plus, Some((COMMAND_SHIFT, Key::S))),
    (Action::SavePreset, "Save the preset", Icon::Save, Some((COMMAND, Key::S))),
    (Action::Redo, "Redo", Icon::Redo2, Some((COMMAND_SHIFT, Key::Z))),
    (Action::Undo, "Undo", Icon::Undo2, Some((COMMAND, Key::Z))),
    (Action::ResetValues, "Reset all values", Icon::RotateCcw, None),
    (Action::Search, "Search the constants", Icon::Search, Some((COMMAND, Key::F))),
    (Action::PlayOrPause, "Play or pause", Icon::Play, Some((PLAIN, Key::Space))),
    (Action::StepBack, "Previous frame", Icon::StepBack, Some((PLAIN, Key::Comma))),
    (Action::StepForward, "Next frame", Icon::StepForward, Some((PLAIN, Key::Period))),
    (Action::Restart, "Restart time and history", Icon::SkipBack, Some((PLAIN, Key::Home))),
    (Action::ResetCamera, "Reset the camera", Icon::Rotate3d, Some((PLAIN, Key::F))),
    (Action::TogglePanels, "Show or hide the panels", Icon::PanelRight, Some((PLAIN, Key::P))),
    (
        Action::CompareWithBefore,
        "Compare with before the last change",
        Icon::Columns2,
        Some((PLAIN, Key::B)),
    ),
    (Action::WriteToSource, "Write the values to the source", Icon::FilePen, None),
    (Action::Capture, "Capture for a bug report", Icon::Bug, Some((PLAIN, Key::F12))),
    (Action::CopyPicture, "Copy the picture", Icon::Copy, Some((Modifiers::SHIFT, Key::F11))),
    (Action::SavePicture, "Save the picture as PNG", Icon::Image, Some((PLAIN, Key::F11))),
    (Action::SaveValues, "Save the shown target as EXR", Icon::FileImage, None),
    (Action::ExportShaders(Target::ALL[0]), "Export the shaders as WGSL", Icon::FileCode, None),
    (Action::ExportShaders(Target::ALL[1]), "Export the shaders as GLSL", Icon::FileCode, None),
    (Action::ExportShaders(Target::ALL[2]), "Export the shaders as HLSL", Icon::FileCode, None),
    (Action::ExportShaders(Target::ALL[3]), "Export the shaders as MSL", Icon::FileCode, None),
    (Action::ExportShaders(Target::ALL[4]), "Export the shaders as SPIR-V", Icon::FileCode, None),
    (Action::Show(Tab::Target), "Inspect a target", Icon::ScanSearch, Some((COMMAND, Key::Num1))),
    (Action::Show(Tab::Trace), "Trace a pixel", Icon::Crosshair, Some((COMMAND, Key::Num2))),
    (Action::Show(Tab::Cost), "See the cost of each pass", Icon::Gauge, Some((COMMAND, Key::Num3))),
    (Action::Show(Tab::Source), "Edit the source", Icon::Code, Some((COMMAND, Key::Num4))),
    (Action::Show(Tab::Library), "Browse the library", Icon::BookOpen, Some((COMMAND, Key::Num5))),
    (Action::Palette, "Search the commands", Icon::Command, Some((COMMAND, Key::K))),
    (Action::ResetLayout, "Reset the layout", Icon::PanelsTopLeft, None),
];

/// The actions whose shortcuts were just pressed. A text field keeps to itself the keys that
/// could mean something to it.
pub fn pressed(ui: &Ui, status: &Status) -> Vec<Action> {
    let is_typing = ui.ctx().text_edit_focused();
    let is_pressed = |action: &Action| {
        let shortcut = action.shortcut().filter(|_| {
            !is_typing || matches!(action, Action::Show(_) | Action::Palette | Action::Capture)
        });
        shortcut.is_some_and(|shortcut| ui.input_mut(|input| input.consume_shortcut(&shortcut)))
            && action.is_enabled(status)
    };
    Action::all().filter(is_pressed).collect()
}

impl Action {
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|entry| entry.0)
    }

    pub fn label(self) -> &'static str {
        self.entry().1
    }

    pub fn icon(self) -> Icon {
        self.entry().2
    }

    /// Its shortcut as text; empty if it has none.
    pub fn keys(self, ui: &Ui) -> String {
        self.shortcut().map(|keys| ui.ctx().format_shortcut(&keys)).unwrap_or_default()
    }

    fn entry(self) -> &'static Entry {
        TABLE.iter().find(|entry| entry.0 == self).expect("every action is in the table")
    }

    fn shortcut(self) -> Option<KeyboardShortcut> {
        self.entry().3.map(|(modifiers, key)| KeyboardShortcut::new(modifiers, key))
    }

    pub fn is_enabled(self, status: &Status) -> bool {
        match self {
            Self::Undo => status.outline.can_undo,
            Self::Redo => status.outline.can_redo,
            Self::WriteToSource => {
                status.outline.constants.iter().any(|constant| constant.is_changed())
            }
            _ => true,
        }
    }

    pub fn button(self, ui: &mut Ui, bench: &mut Bench) {
        let &(_, label, icon, _) = self.entry();
        let icon = if self == Self::PlayOrPause && bench.status.playback.is_playing {
            Icon::Pause
        } else {
            icon
        };
        let label = self.shortcut().map_or(label.to_owned(), |keys| {
            format!("{label} ({})", ui.ctx().format_shortcut(&keys))
        });
        let is_on = bench.layout.tab.map(Self::Show) == Some(self);
        let button = |ui: &mut Ui| widgets::icon_button(ui, icon, &label, is_on);
        bench.actions.extend(
            ui.add_enabled(self.is_enabled(bench.status), button).clicked().then_some(self),
        );
    }

    pub fn menu_item(self, ui: &mut Ui, bench: &mut Bench) {
        let button = egui::Button::new((widgets::icon(self.icon()), self.label()))
            .shortcut_text(self.keys(ui));
        if ui.add_enabled(self.is_enabled(bench.status), button).clicked() {
            bench.actions.push(self);
            ui.close();
        }
    }

    /// Carries out an action that is the session's alone.
    pub fn tell(self, bench: &mut Bench) {
        let session = &mut *bench.session;
        match self {
            Self::Undo => _ = session.send(Command::Undo),
            Self::Redo => _ = session.send(Command::Redo),
            Self::ResetValues => _ = session.send(Command::ResetAll),
            Self::PlayOrPause => session.cue(Cue::Play(!bench.status.playback.is_playing)),
            Self::StepBack => session.cue(Cue::Step(-1)),
            Self::StepForward => session.cue(Cue::Step(1)),
            Self::Restart => session.cue(Cue::ResetHistory),
            Self::ResetCamera => session.cue(Cue::Pose(None)),
            Self::WriteToSource => _ = session.send(Command::WriteToSource(None)),
            Self::CompareWithBefore => {
                _ = session.send(Command::Compare(
                    bench.status.outline.contrast.is_none().then_some(Reference::Before),
                ))
            }
            _ => {}
        }
    }
}
