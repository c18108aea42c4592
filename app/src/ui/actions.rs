//! The one table of actions that the menus, the buttons and the shortcuts share.

use eframe::egui::{self, Key, KeyboardShortcut, Modifiers, Ui};
use halflight_live::{Command, Cue, Reference, Status};
use lucide_icons::Icon;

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
    (Action::ResetCamera, "Reset the camera", Icon::Focus, Some((PLAIN, Key::F))),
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
];

/// The actions whose shortcuts were just pressed. A text field keeps the keys to itself.
pub fn pressed(ui: &Ui, status: &Status) -> Vec<Action> {
    let is_typing = ui.ctx().text_edit_focused();
    let is_pressed = |action: &Action| {
        let shortcut = action.shortcut().filter(|_| !is_typing);
        shortcut.is_some_and(|shortcut| ui.input_mut(|input| input.consume_shortcut(&shortcut)))
            && action.is_enabled(status)
    };
    TABLE.iter().map(|entry| entry.0).filter(is_pressed).collect()
}

impl Action {
    fn entry(self) -> &'static Entry {
        TABLE.iter().find(|entry| entry.0 == self).expect("every action is in the table")
    }

    fn shortcut(self) -> Option<KeyboardShortcut> {
        self.entry().3.map(|(modifiers, key)| KeyboardShortcut::new(modifiers, key))
    }

    fn is_enabled(self, status: &Status) -> bool {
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
        let button = |ui: &mut Ui| widgets::icon_button(ui, icon, &label, false);
        bench.actions.extend(
            ui.add_enabled(self.is_enabled(bench.status), button).clicked().then_some(self),
        );
    }

    pub fn menu_item(self, ui: &mut Ui, bench: &mut Bench) {
        let &(_, label, icon, _) = self.entry();
        let keys = self.shortcut().map(|keys| ui.ctx().format_shortcut(&keys)).unwrap_or_default();
        let button = egui::Button::new((widgets::icon(icon), label)).shortcut_text(keys);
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
