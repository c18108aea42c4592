//! The panels under the viewport, which look inside the frame. One that is closed costs nothing.

mod code;
mod cost;
mod library;
mod source;
mod table;
mod target;
mod trace;

use eframe::egui::{self, Align, Ui};
use halflight_live::inspect::Lens;
use halflight_live::{Command, Cue};
use halflight_plan::Probe;
use lucide_icons::Icon;

use super::{Action, Bench, Go, theme, widgets};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tab {
    Target,
    Trace,
    Cost,
    Source,
    Library,
}

impl Tab {
    pub const ALL: [(Self, &str); 5] = [
        (Self::Target, "Target"),
        (Self::Trace, "Trace"),
        (Self::Cost, "Cost"),
        (Self::Source, "Source"),
        (Self::Library, "Library"),
    ];
}

/// All that the open panel needs the session to work out.
#[derive(Clone, Default, PartialEq)]
struct Needs {
    lens: Option<Lens>,
    pixel: Option<[f64; 2]>,
    probe: Option<Probe>,
    composed: Option<String>,
    measures: bool,
}

#[derive(Default)]
pub struct Dock {
    /// The picked point of the picture, from 0 to 1.
    pub pixel: Option<[f64; 2]>,
    target: target::TargetPanel,
    trace: trace::TracePanel,
    source: source::SourcePanel,
    library: library::LibraryPanel,
    asked: Needs,
}

impl Dock {
    pub fn show(&mut self, ui: &mut Ui, tab: Tab, bench: &mut Bench) {
        ui.take_available_space();
        ui.horizontal(|ui| {
            ui.add_space(widgets::MARGIN - 4.0);
            for (other, title) in Tab::ALL {
                if widgets::tab(ui, title, other == tab).clicked() && other != tab {
                    bench.actions.push(Action::Show(other));
                }
            }
            ui.with_layout(egui::Layout::right_to_left(Align::Center), |ui| {
                ui.add_space(4.0);
                if widgets::icon_button(ui, Icon::X, "Close the panel", false).clicked() {
                    bench.actions.push(Action::Show(tab));
                }
            });
        });
        ui.painter().hline(ui.max_rect().x_range(), ui.cursor().top() - 2.0, (1.0, theme::DIVIDER));
        ui.add_space(2.0);
        // What does not fit is cut off, and never makes the dock taller.
        let mut inner =
            ui.new_child(egui::UiBuilder::new().max_rect(ui.available_rect_before_wrap()));
        inner.shrink_clip_rect(inner.max_rect());
        match tab {
            Tab::Target => self.target.show(&mut inner, bench),
            Tab::Trace => self.trace.show(&mut inner, &mut self.pixel, bench),
            Tab::Cost => cost::show(&mut inner, bench),
            Tab::Source => self.source.show(&mut inner, bench),
            Tab::Library => self.library.show(&mut inner, bench),
        }
    }

    /// For another scene.
    pub fn begin(&mut self, bench: &Bench) {
        let (source, library) = (self.source.carry_over(bench), std::mem::take(&mut self.library));
        let asked = Needs { measures: self.asked.measures, ..Needs::default() };
        *self = Self { source, library, asked, ..Self::default() };
    }

    pub fn follow(&mut self, go: Go, bench: &mut Bench) {
        let tab = match go {
            Go::Target(name, after) => {
                self.target.choose(&name, after, bench);
                Some(Tab::Target)
            }
            Go::Pixel(uv) | Go::Texel(uv) => {
                self.pixel = Some(uv);
                self.trace.follow_pixel();
                None
            }
            Go::Trace(pass) => {
                self.trace.choose_pass(pass, bench);
                Some(Tab::Trace)
            }
            Go::Line(location) => self.source.go_to(location, bench).then_some(Tab::Source),
            Go::Composed(pass) => {
                self.source.compose(pass);
                Some(Tab::Source)
            }
        };
        bench.layout.tab = tab.or(bench.layout.tab);
    }

    /// Tells the session what has changed in the needs of the open panel.
    pub fn ask(&mut self, ui: &Ui, bench: &mut Bench) {
        self.source.flush(ui, bench, false);
        let lens = self.target.lens(bench.status);
        let needs = match bench.layout.tab {
            Some(Tab::Target) => Needs { lens: Some(lens), ..Needs::default() },
            Some(Tab::Trace) => Needs {
                lens: Some(self.trace.lens().unwrap_or(lens)),
                pixel: self.pixel,
                probe: self.trace.probe(self.pixel, bench.status),
                ..Needs::default()
            },
            Some(Tab::Cost) => Needs { measures: true, ..Needs::default() },
            Some(Tab::Source) => Needs { composed: self.source.composed(), ..Needs::default() },
            Some(Tab::Library) | None => Needs::default(),
        };
        let old = std::mem::replace(&mut self.asked, needs.clone());
        if needs.lens.is_none() {
            self.target.reset();
        }
        let cues = [
            (needs.lens.is_none() && old.lens.is_some()).then_some(Cue::Show(None)),
            (needs.lens != old.lens).then_some(Cue::Lens(needs.lens)),
            (needs.pixel != old.pixel).then_some(Cue::Pick(needs.pixel)),
            (needs.measures != old.measures).then_some(Cue::Measure(needs.measures)),
        ];
        cues.into_iter().flatten().for_each(|cue| bench.session.cue(cue));
        let commands = [
            (needs.probe != old.probe).then_some(Command::Probe(needs.probe)),
            (needs.composed != old.composed).then_some(Command::Compose(needs.composed)),
        ];
        commands.into_iter().flatten().for_each(|command| _ = bench.session.send(command));
    }

    /// Sends an edit that is still waiting for the typing to pause.
    pub fn flush(&mut self, ui: &Ui, bench: &mut Bench) {
        self.source.flush(ui, bench, true);
    }
}

/// A line of controls at the top of a panel.
fn toolbar(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    egui::Frame::NONE.inner_margin(egui::Margin::symmetric(widgets::MARGIN as i8, 2)).show(
        ui,
        |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
                contents(ui);
            })
        },
    );
}

/// Splits the rest of a panel at `width` from its left.
fn columns(ui: &mut Ui, width: f32) -> [Ui; 2] {
    let rect = ui.available_rect_before_wrap();
    let (left, right) = rect.split_left_right_at_x(rect.left() + width);
    ui.painter().vline(left.right(), rect.y_range(), (1.0, theme::DIVIDER));
    [("left", left), ("right", right)].map(|(side, rect)| {
        let mut column = ui.new_child(egui::UiBuilder::new().id_salt(side).max_rect(rect));
        column.shrink_clip_rect(rect);
        column.spacing_mut().item_spacing.y = 0.0;
        column
    })
}
