//! Puts the panels in their places, and carries out what they ask of each other.

use eframe::egui::{self, Panel, Ui};
use halflight_live::{Command, Cue, Session};

use super::dock::{Dock, Tab};
use super::layout::{Layout, Stored};
use super::{Action, Bench, Go, actions, constants, dropping, exports, palette, presets, problems};
use super::{scene_panel, status_line, toasts, top_bar, viewport};

pub struct Workbench {
    pub session: Session,
    pub layout: Layout,
    stored: Stored,
    panels: Panels,
}

struct Panels {
    adapter: String,
    /// Which of the session's scenes they are of.
    opened: u64,
    /// Counts resets of the layout, since a panel keeps its size under its name.
    arrangement: u32,
    /// What the session was last told.
    render_scale: Option<f32>,
    viewport: viewport::Viewport,
    scene: scene_panel::ScenePanel,
    constants: constants::ConstantsPanel,
    dock: Dock,
    presets: presets::PresetMenu,
    palette: palette::Palette,
    dropping: dropping::Dropping,
    exports: exports::Exports,
    toasts: toasts::Toasts,
}

impl Workbench {
    /// `fixed_size` is the viewport's.
    pub fn new(
        session: Session,
        adapter: String,
        fixed_size: Option<[u32; 2]>,
        stored: Stored,
    ) -> Self {
        let panels = Panels {
            adapter,
            opened: 0,
            arrangement: 0,
            render_scale: None,
            viewport: viewport::Viewport::new(fixed_size),
            scene: Default::default(),
            constants: Default::default(),
            dock: Default::default(),
            presets: Default::default(),
            palette: Default::default(),
            dropping: Default::default(),
            exports: Default::default(),
            toasts: Default::default(),
        };
        Self { session, layout: stored.layout(), stored, panels }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let status = self.session.status();
        self.layout.window = ui.max_rect().size().into();
        let bench = &mut Bench {
            session: &mut self.session,
            status: &status,
            layout: &mut self.layout,
            actions: actions::pressed(ui, &status),
            goes: Vec::new(),
            notices: Vec::new(),
        };
        self.panels.show(ui, bench);
        if !ui.input(|input| input.pointer.any_down()) {
            self.stored.keep(&self.layout);
        }
    }
}

impl Panels {
    fn show(&mut self, ui: &mut Ui, bench: &mut Bench) {
        let outline = &bench.status.outline;
        if std::mem::replace(&mut self.opened, outline.opened) != outline.opened {
            ui.send_viewport_cmd(egui::ViewportCommand::Title(format!(
                "{} – Halflight",
                outline.name
            )));
            self.viewport.begin();
            self.dock.begin(bench);
        }
        let whole = ui.max_rect();
        self.edges(ui, bench);
        let area = ui.available_rect_before_wrap();
        let picked =
            self.dock.pixel.filter(|_| matches!(bench.layout.tab, Some(Tab::Target | Tab::Trace)));
        let free = self.viewport.show(ui, area, picked, bench);
        // Over the viewport rather than beside it, so that an error does not resize the picture.
        problems::show(ui, area, bench);
        self.dropping.show(ui, area, bench);
        self.exports.card(ui, free, bench);
        self.palette.show(ui, whole, bench);

        for go in std::mem::take(&mut bench.goes) {
            if let Go::Texel(uv) = go {
                self.viewport.magnifier.focus(uv);
            }
            self.dock.follow(go, bench);
            ui.request_repaint();
        }
        self.toasts.show(ui, free, bench);
        for action in std::mem::take(&mut bench.actions) {
            self.act(ui, action, bench);
            ui.request_repaint();
        }
        self.dock.ask(ui, bench);
        self.scene.ask(bench);
        if ui.input(|input| input.viewport().close_requested()) {
            self.dock.flush(ui, bench);
        }
        if std::mem::replace(&mut self.render_scale, bench.layout.render_scale) != self.render_scale
        {
            bench.session.cue(Cue::Scale(self.render_scale));
        }
    }

    /// The bars and panels around the viewport.
    fn edges(&mut self, ui: &mut Ui, bench: &mut Bench) {
        let margins = |x, y| egui::Frame::NONE.inner_margin(egui::Margin::symmetric(x, y));
        Panel::top("top")
            .frame(margins(8, 5))
            .show(ui, |ui| top_bar::show(ui, bench, &mut self.presets, &mut self.exports));
        Panel::bottom("status")
            .frame(margins(10, 1))
            .show(ui, |ui| status_line::show(ui, bench, &self.adapter));
        if bench.layout.shows_panels {
            let right = Panel::right(("constants", self.arrangement))
                .frame(margins(0, 6))
                .default_size(bench.layout.right);
            bench.layout.right = right
                .size_range(260.0..=640.0)
                .show(ui, |ui| self.constants.show(ui, bench))
                .response
                .rect
                .width();
        }
        if let Some(tab) = bench.layout.tab {
            let dock = Panel::bottom(("dock", self.arrangement))
                .frame(margins(0, 3))
                .resizable(true)
                .default_size(bench.layout.dock);
            let most = (ui.available_height() - 80.0).max(120.0);
            bench.layout.dock = dock
                .size_range(120.0..=most)
                .show(ui, |ui| self.dock.show(ui, tab, bench))
                .response
                .rect
                .height();
        }
        if bench.layout.shows_panels {
            let left = Panel::left(("scene", self.arrangement))
                .frame(margins(0, 6))
                .default_size(bench.layout.left);
            bench.layout.left = left
                .size_range(120.0..=420.0)
                .show(ui, |ui| self.scene.show(ui, bench))
                .response
                .rect
                .width();
        }
    }

    fn act(&mut self, ui: &Ui, action: Action, bench: &mut Bench) {
        match action {
            Action::Open => self.dropping.browse(ui.ctx()),
            Action::SavePreset => self.presets.save(ui.ctx(), bench),
            Action::SavePresetAs => self.presets.ask_for_name(ui.ctx()),
            Action::Search => {
                (bench.layout.shows_panels, self.constants.wants_focus) = (true, true)
            }
            Action::TogglePanels => bench.layout.shows_panels ^= true,
            Action::Show(tab) => {
                bench.layout.tab = Some(tab).filter(|_| bench.layout.tab != Some(tab))
            }
            Action::Palette => self.palette.toggle(),
            Action::ResetLayout => {
                let Layout { editor, prefers_own_editor, .. } = std::mem::take(bench.layout);
                *bench.layout = Layout { editor, prefers_own_editor, ..Layout::default() };
                self.arrangement += 1;
            }
            other => match self.exports.export(other) {
                Some(export) => _ = bench.session.send(Command::Export(export)),
                None => other.tell(bench),
            },
        }
    }
}
