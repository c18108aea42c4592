//! Chooses what is traced: a pixel, vertex or invocation, a pass, and a function.

mod listing;

use eframe::egui::{self, Align2, Color32, RichText, Sense, Ui, vec2};
use halflight_compiler::Scalar;
use halflight_live::Status;
use halflight_live::inspect::{AtPixel, Lens, Trace};
use halflight_plan::{Probe, Shown, Subject};

use crate::ui::{Bench, Go, magnifier, theme, widgets};

#[derive(Clone, Copy, Default, PartialEq)]
enum Kind {
    #[default]
    Pixel,
    Vertex,
    Invocation,
}

const KINDS: [(&str, Kind); 3] =
    [("Pixel", Kind::Pixel), ("Vertex", Kind::Vertex), ("Invocation", Kind::Invocation)];

#[derive(Default)]
pub struct TracePanel {
    kind: Kind,
    /// A vertex and its instance, or an invocation.
    id: [u32; 3],
    /// `None` until the user chooses: the first that left a NaN at the pixel, or else the last.
    pass: Option<String>,
    function: Option<String>,
    run: Option<u32>,
    /// `None` for the one that is seen.
    fragment: Option<usize>,
    /// With the lens that it is seen through.
    shown: Option<(Shown, Lens)>,
    listing: listing::Listing,
}

impl TracePanel {
    pub fn follow_pixel(&mut self) {
        (self.kind, self.fragment) = (Kind::Pixel, None);
    }

    pub fn choose_pass(&mut self, name: String, bench: &Bench) {
        let is_compute =
            bench.status.outline.passes.iter().any(|pass| pass.name == name && pass.is_compute);
        let kind = match self.kind {
            Kind::Vertex if is_compute => Kind::Invocation,
            Kind::Invocation if !is_compute => Kind::Pixel,
            kind => kind,
        };
        *self = Self { kind, id: self.id, pass: Some(name), ..Self::default() };
    }

    fn choose_function(&mut self, key: String, trace: &Trace) {
        (self.pass, self.function, self.shown) = (Some(trace.pass.clone()), Some(key), None);
        self.listing = Default::default();
    }

    pub fn lens(&self) -> Option<Lens> {
        self.shown.as_ref().map(|(_, lens)| lens.clone())
    }

    pub fn probe(&self, pixel: Option<[f64; 2]>, status: &Status) -> Option<Probe> {
        let subject = match self.kind {
            Kind::Pixel => Subject::Pixel(pixel?),
            Kind::Vertex => Subject::Vertex { index: self.id[0], instance: self.id[1] },
            Kind::Invocation => Subject::Invocation(self.id),
        };
        let passes = status.at_pixel.iter().filter(|_| self.kind == Kind::Pixel);
        let likely = passes
            .clone()
            .find(|at| at.value.iter().any(|value| value.is_nan()))
            .or(passes.clone().next_back());
        // Nothing is compiled for a pixel until its passes are known.
        let pass = self.pass.clone().or(likely.map(|at| at.pass.clone()));
        let shown = self.shown.as_ref().map(|(shown, _)| shown.clone());
        (pass.is_some() || self.kind != Kind::Pixel).then(|| Probe {
            subject,
            pass,
            function: self.function.clone(),
            run: self.run,
            shown,
        })
    }

    pub fn show(&mut self, ui: &mut Ui, pixel: &mut Option<[f64; 2]>, bench: &mut Bench) {
        let status = bench.status;
        let asked = self.probe(*pixel, status);
        let answer = status.trace.as_deref().filter(|_| asked.is_some());
        let trace = answer.and_then(|answer| answer.as_ref().ok());
        let pass = asked.and_then(|probe| probe.pass).or(trace.map(|trace| trace.pass.clone()));
        super::toolbar(ui, |ui| {
            self.subject(ui, pixel, status);
            let names = status
                .outline
                .passes
                .iter()
                .filter(|it| it.is_active)
                .map(|it| (it.name.clone(), it.name.clone()));
            bench.goes.extend(
                widgets::choice(ui, "Traced pass", pass.as_deref().unwrap_or("Pass"), names)
                    .map(Go::Trace),
            );
            trace.into_iter().for_each(|trace| self.choices(ui, trace));
            if status.is_compiling {
                ui.label(RichText::new("Compiling…").small().color(theme::WARNING));
            }
        });
        if pixel.is_none() && self.kind == Kind::Pixel {
            return widgets::advice(
                ui,
                "Click a pixel of the picture to see what each pass left there, and every value that led to it.",
            );
        }
        let [mut left, mut right] =
            super::columns(ui, if self.kind == Kind::Pixel { 236.0 } else { 0.0 });
        egui::ScrollArea::vertical().auto_shrink(false).show(&mut left, |ui| {
            let clicked = status.at_pixel.iter().filter(|at| {
                self.kind == Kind::Pixel && pass_row(ui, at, Some(&at.pass) == pass.as_ref())
            });
            bench.goes.extend(clicked.map(|at| Go::Trace(at.pass.clone())));
        });
        match answer {
            Some(Ok(trace)) => self.values(&mut right, trace, bench),
            Some(Err(error)) => {
                widgets::advice(&mut right, &format!("Nothing is traced: {}.", error.message));
                super::toolbar(&mut right, |ui| {
                    if (self.function.is_some() || self.run.is_some())
                        && ui.button("Trace the entry point").clicked()
                    {
                        (self.function, self.run, self.shown) = (None, None, None);
                    }
                });
            }
            None => widgets::advice(&mut right, "Compiling the trace…"),
        }
    }

    fn subject(&mut self, ui: &mut Ui, pixel: &mut Option<[f64; 2]>, status: &Status) {
        let current =
            KINDS.iter().find(|(_, kind)| *kind == self.kind).map_or("", |(name, _)| name);
        if let Some(kind) = widgets::choice(
            ui,
            "What is traced",
            current,
            KINDS.map(|(name, kind)| (name.to_owned(), kind)),
        ) {
            *self = Self { kind, pass: self.pass.take(), ..Self::default() };
        }
        let fields = |ui: &mut Ui, numbers: &mut [u32], labels: &[&str]| {
            let field = |(number, label): (&mut u32, &&str)| {
                let response =
                    ui.add(egui::DragValue::new(number).speed(0.25)).on_hover_text(*label);
                ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(*label));
                response.changed()
            };
            numbers.iter_mut().zip(labels).map(field).filter(|is_changed| *is_changed).count() > 0
        };
        match (self.kind, pixel.zip(status.look.as_ref())) {
            (Kind::Pixel, Some((uv, look))) => {
                let mut texel = magnifier::texel_at(look.texels.size, uv);
                if fields(ui, &mut texel, &["Pixel x", "Pixel y"]) {
                    *pixel = Some(magnifier::uv_of(look.texels.size, texel));
                }
            }
            (Kind::Pixel, None) => {}
            (Kind::Vertex, _) => _ = fields(ui, &mut self.id, &["Vertex index", "Instance index"]),
            (Kind::Invocation, _) => {
                _ = fields(ui, &mut self.id, &["Invocation x", "Invocation y", "Invocation z"])
            }
        }
        ui.add_space(8.0);
    }

    fn fragment(&self, trace: &Trace) -> usize {
        self.fragment.filter(|&at| at < trace.record.invocations.len()).unwrap_or(trace.foremost())
    }

    /// Of the run, the function and the fragment.
    fn choices(&mut self, ui: &mut Ui, trace: &Trace) {
        let (runs, invocation) =
            (&trace.probed.runs, trace.record.invocations.get(self.fragment(trace)));
        if runs.len() > 1 {
            let current = invocation
                .map(|it| it.run)
                .or(runs.iter().find(|run| run.1).map(|run| run.0))
                .unwrap_or_default();
            let options = runs.iter().map(|&(run, _)| (format!("Run {run}"), Some(run)));
            self.run = widgets::choice(ui, "Traced run", &format!("Run {current}"), options)
                .unwrap_or(self.run);
        }
        let functions = trace.probed.map.functions.iter().enumerate().rev();
        let called = functions
            .filter(|(at, _)| invocation.is_none_or(|it| it.called[*at]))
            .map(|(_, it)| (it.key.clone(), it.key.clone()));
        if let Some(key) = widgets::choice(ui, "Traced function", trace.function(), called) {
            self.choose_function(key, trace);
        }
        if let Some(title) = trace.title(self.fragment(trace)) {
            let titles = (0..trace.record.invocations.len())
                .filter_map(|at| Some((trace.title(at)?, Some(at))));
            self.fragment =
                widgets::choice(ui, "Fragment", &title, titles).unwrap_or(self.fragment);
        }
    }

    fn values(&mut self, ui: &mut Ui, trace: &Trace, bench: &mut Bench) {
        let Some(invocation) = trace.record.invocations.get(self.fragment(trace)) else {
            return widgets::advice(
                ui,
                "This pass ran nothing here. Choose another pass, or another place.",
            );
        };
        let map = &trace.probed.map;
        if let Some(site) = invocation.first_nan.map(|site| &map.sites[site]) {
            let key = &map.functions[site.function].key;
            super::toolbar(ui, |ui| {
                ui.label(
                    RichText::new(format!(
                        "The first NaN is {} in {key}, line {}",
                        site.name,
                        site.location.line()
                    ))
                    .color(theme::NAN),
                );
                if site.function != map.function && ui.button("Trace that function").clicked() {
                    self.choose_function(key.clone(), trace);
                }
            });
        }
        if let Some((shown, lens)) = &mut self.shown {
            let mut is_dropped = false;
            super::toolbar(ui, |ui| {
                is_dropped = widgets::toggle(ui, &format!("Showing {}", shown.path), true)
                    .on_hover_text("Back to the picture")
                    .clicked();
                ui.add_space(8.0);
                match bench.status.look.as_ref().filter(|look| look.is_shown_value) {
                    Some(look) => super::target::controls(ui, lens, look, bench),
                    None if trace.probed.outlet.is_none() => {
                        _ = ui
                            .label(RichText::new(format!("Not here: {}", Trace::NO_OUTLET)).weak())
                    }
                    None => {}
                }
            });
            self.shown.take_if(|_| is_dropped);
        }
        if trace.record.is_cut_short {
            super::toolbar(ui, |ui| {
                _ = ui.label(
                    RichText::new("There was no room for the later values.").color(theme::WARNING),
                )
            });
        }
        let current = self.shown.as_ref().map(|(shown, _)| shown);
        match self.listing.show(ui, trace, invocation, current) {
            Some(listing::Clicked::Show(shown)) => {
                self.pass = Some(trace.pass.clone());
                self.shown = (current != Some(&shown)).then(|| (shown, Lens::default()));
            }
            Some(listing::Clicked::Line(location)) => bench.goes.push(Go::Line(location)),
            Some(listing::Clicked::Function(key)) => self.choose_function(key, trace),
            None => {}
        }
    }
}

/// Gives whether it was clicked.
fn pass_row(ui: &mut Ui, at: &AtPixel, is_chosen: bool) -> bool {
    let value = widgets::numbers(at.scalar, &at.value);
    let (rect, response) = widgets::labelled_row(
        ui,
        &format!("{} left {} at {value}", at.pass, at.target),
        Sense::click(),
        is_chosen,
    );
    let channel = |index: usize| {
        let value = at
            .value
            .get(if at.value.len() == 1 { 0 } else { index })
            .map_or(0.0, |&value| value as f32);
        if at.scalar == Scalar::F32 { value } else { value / 255.0 }
    };
    let color = Some(theme::of_values(&at.value)).filter(|&color| color != theme::TEXT);
    let swatch = Align2::LEFT_CENTER.align_size_within_rect(vec2(14.0, 14.0), rect);
    let fill = color
        .unwrap_or_else(|| Color32::from(egui::Rgba::from_rgb(channel(0), channel(1), channel(2))));
    ui.painter().rect(swatch, 3, fill, (1.0, theme::FILL), egui::StrokeKind::Inside);
    let room = rect.with_min_x(rect.left() + 22.0);
    let taken = widgets::paint_text(
        ui,
        room,
        Align2::LEFT_CENTER,
        &at.pass,
        theme::BODY,
        color.unwrap_or(theme::TEXT),
    );
    widgets::paint_text(
        ui,
        room.with_min_x(room.left() + taken + 8.0),
        Align2::RIGHT_CENTER,
        &at.target,
        theme::SMALL,
        theme::TEXT_WEAK,
    );
    response.on_hover_text(format!("{} after {}\n{value}", at.target, at.pass)).clicked()
}
