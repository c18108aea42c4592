//! The scene's files: edited here and shown before they are saved, or opened in the user's editor.

mod editor;
mod outside;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::{self, Key, Modifiers, RichText, Ui};
use halflight_compiler::{Location, SourceFile};
use halflight_live::{Command, Draft, Source, plain_text};
use lucide_icons::Icon;

use crate::ui::{Bench, Go, theme, widgets};
use editor::Editor;

/// How long typing must pause before the edit is compiled.
const TYPING_PAUSE: Duration = Duration::from_millis(120);

/// A file as the editor holds it.
struct Buffer {
    draft: Draft,
    /// The session's text that it last took over.
    seen: Arc<SourceFile>,
    /// Set while an edit is yet to be sent.
    typed: Option<Instant>,
    /// The number of the last command about it.
    sent: u64,
}

#[derive(Default)]
enum View {
    /// The first of the scene's own files.
    #[default]
    First,
    File(Arc<SourceFile>),
    /// A pass, with its imports.
    Composed(String),
}

#[derive(Default)]
pub struct SourcePanel {
    view: View,
    /// By the files' names.
    buffers: HashMap<String, Buffer>,
    editor: Editor,
    /// Where a project is to be made, while that is being asked.
    folder: Option<String>,
}

impl Buffer {
    fn new(file: &Arc<SourceFile>) -> Self {
        let text = plain_text(&file.text);
        Self { draft: Draft { base: text.clone(), text }, seen: file.clone(), typed: None, sent: 0 }
    }

    /// Takes over the session's text, unless the session has yet to see the editor's.
    fn follow(&mut self, source: &Source, applied: u64) {
        if self.typed.is_none() && self.sent <= applied {
            if std::mem::replace(&mut self.seen, source.file.clone()) != source.file {
                self.draft.text = plain_text(&source.file.text);
            }
            if !source.has_draft {
                self.draft.base.clone_from(&self.draft.text);
            }
        }
    }
}

impl SourcePanel {
    pub fn compose(&mut self, pass: String) {
        self.view = View::Composed(pass);
    }

    pub fn composed(&self) -> Option<String> {
        if let View::Composed(pass) = &self.view { Some(pass.clone()) } else { None }
    }

    /// Gives whether it is shown here, rather than in the user's own editor.
    pub fn go_to(&mut self, location: Location, bench: &mut Bench) -> bool {
        let source = bench.status.outline.sources.get(&location.file.name);
        let path =
            source.filter(|source| !source.has_draft).and_then(|source| source.path.as_ref());
        if let Some(path) = path.filter(|_| bench.layout.prefers_own_editor) {
            outside::open(path, [location.line(), location.column()], bench);
            return false;
        }
        self.editor.go_to([location.line(), location.column()]);
        self.view = View::File(location.file);
        true
    }

    /// Sends the edits after which typing has paused, or else `all`.
    pub fn flush(&mut self, ui: &Ui, bench: &mut Bench, all: bool) {
        for (name, buffer) in &mut self.buffers {
            let path =
                bench.status.outline.sources.get(name).and_then(|source| source.path.clone());
            match (path, buffer.typed.map(|typed| TYPING_PAUSE.saturating_sub(typed.elapsed()))) {
                (Some(path), Some(wait)) if all || wait.is_zero() => {
                    (buffer.sent, buffer.typed) =
                        (bench.session.send(Command::Edit(path, buffer.draft.clone())), None);
                }
                (Some(_), Some(wait)) => ui.request_repaint_after(wait),
                _ => {}
            }
        }
    }

    /// What is on view. A file that the scene does not use, and a composed text, cannot be edited.
    fn source(&self, bench: &Bench) -> Option<Source> {
        let outline = &bench.status.outline;
        let foreign = |file: &Arc<SourceFile>| Source {
            file: file.clone(),
            path: None,
            has_draft: false,
            has_conflict: false,
        };
        match &self.view {
            View::First => outline
                .sources
                .values()
                .min_by_key(|it| (!it.has_draft, !it.file.own, it.file.name.ends_with(".toml")))
                .cloned(),
            View::File(file) => {
                Some(outline.sources.get(&file.name).cloned().unwrap_or_else(|| foreign(file)))
            }
            View::Composed(_) => outline.composed.as_ref().map(foreign),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, bench: &mut Bench) {
        let source = self.source(bench);
        if let (View::First, Some(source)) = (&self.view, &source) {
            self.view = View::File(source.file.clone());
        }
        super::toolbar(ui, |ui| self.choices(ui, source.as_ref(), bench));
        let Some(source) = source else {
            return widgets::advice(ui, "Choose a file, or a pass to see composed.");
        };
        self.notices(ui, &source, bench);
        let buffer = self
            .buffers
            .entry(source.file.name.clone())
            .or_insert_with(|| Buffer::new(&source.file));
        buffer.follow(&source, bench.status.outline.applied);
        let problems: Vec<_> = bench
            .status
            .diagnostics()
            .filter(|it| it.location().is_some_and(|at| *at.file == *buffer.seen))
            .collect();
        let problems = if buffer.typed.is_none() { &problems[..] } else { &[] };
        if self.editor.show(
            ui,
            &source.file.name,
            &mut buffer.draft.text,
            source.path.is_some(),
            problems,
        ) {
            buffer.typed = Some(Instant::now());
        }
    }

    fn choices(&mut self, ui: &mut Ui, source: Option<&Source>, bench: &mut Bench) {
        let outline = &bench.status.outline;
        let title = |source: &Source| {
            format!("{}{}", source.file.name, if source.has_draft { " •" } else { "" })
        };
        let mut files: Vec<_> = outline.sources.values().collect();
        files.sort_by_key(|source| !source.file.own);
        let current = source.filter(|_| self.composed().is_none()).map_or("File".to_owned(), title);
        if let Some(file) = widgets::choice(
            ui,
            "File",
            &current,
            files.into_iter().map(|it| (title(it), it.file.clone())),
        ) {
            self.view = View::File(file);
        }
        let passes = outline.passes.iter().map(|pass| (pass.name.clone(), pass.name.clone()));
        let current =
            self.composed().map_or("Composed".to_owned(), |pass| format!("Composed: {pass}"));
        bench.goes.extend(widgets::choice(ui, "Composed pass", &current, passes).map(Go::Composed));
        let Some(source) = source else { return };
        if let Some(path) = &source.path {
            let is_edited = source.has_draft
                || self.buffers.get(&source.file.name).is_some_and(|it| it.typed.is_some());
            let is_pressed = self.editor.has_focus
                && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::S));
            let button =
                |icon, label| move |ui: &mut Ui| widgets::icon_button(ui, icon, label, false);
            if ui.add_enabled(is_edited, button(Icon::Save, "Save the file (Ctrl+S)")).clicked()
                || is_pressed
            {
                self.finish(ui, source, Command::SaveEdit(path.clone()), bench);
            }
            if ui
                .add_enabled(is_edited, button(Icon::RotateCcw, "Go back to the saved file"))
                .clicked()
            {
                self.finish(ui, source, Command::DropEdit(path.clone()), bench);
            }
            outside::buttons(ui, path, self.editor.cursor, bench);
        }
        ui.add_space(8.0);
        self.editor.find_bar(ui);
    }

    /// Saves the edit or drops it.
    fn finish(&mut self, ui: &Ui, source: &Source, command: Command, bench: &mut Bench) {
        self.flush(ui, bench, true);
        let Some(buffer) = self.buffers.get_mut(&source.file.name) else { return };
        if matches!(command, Command::SaveEdit(_)) {
            buffer.draft.base.clone_from(&buffer.draft.text);
        }
        // Whatever the session then has is taken over, even if it is the text that was last seen.
        buffer.seen = SourceFile::new("", "", false, "");
        buffer.sent = bench.session.send(command);
    }

    fn notices(&mut self, ui: &mut Ui, source: &Source, bench: &mut Bench) {
        if let Some(path) = source.path.as_ref().filter(|_| source.has_conflict) {
            super::toolbar(ui, |ui| {
                ui.label(RichText::new("This file has also changed on disk. The version that you pass over is kept beside it.").color(theme::WARNING));
                for (label, command) in [
                    ("Keep mine", Command::SaveEdit(path.clone())),
                    ("Take the disk's", Command::DropEdit(path.clone())),
                ] {
                    if ui.button(label).clicked() {
                        self.finish(ui, source, command, bench);
                    }
                }
            });
        }
        if source.path.is_some()
            || !bench.status.outline.sources.contains_key(&source.file.name)
            || self.composed().is_some()
        {
            return;
        }
        super::toolbar(ui, |ui| {
            ui.label(RichText::new("This file is built in, or within a capture.").weak());
            let Some(folder) = &mut self.folder else {
                if ui.button("Make a project to edit it in").clicked() {
                    self.folder = Some(
                        halflight_project::fresh_project_folder(&bench.status.outline.name)
                            .display()
                            .to_string(),
                    );
                }
                return;
            };
            let field = widgets::text_field(ui, folder, "An empty or new folder", 320.0);
            if ui.button("Make it").clicked()
                || field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))
            {
                bench.session.send(Command::MakeProject(folder.trim().into()));
            }
        });
    }

    /// For another scene. A copy of the file that was on view stays on view.
    pub fn carry_over(&self, bench: &Bench) -> Self {
        let View::File(old) = &self.view else { return Self::default() };
        let copy = bench
            .status
            .outline
            .sources
            .values()
            .find(|it| it.file.text == old.text && it.file.module == old.module);
        Self {
            view: copy.map_or(View::First, |copy| View::File(copy.file.clone())),
            ..Self::default()
        }
    }
}
