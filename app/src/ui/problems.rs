//! Errors and warnings, at the foot of the viewport.

use eframe::egui::{self, Align, Align2, Id, Layout, Rect, RichText, Ui, vec2};
use halflight_compiler::Diagnostic;
use halflight_live::Command;
use lucide_icons::Icon;

use super::{Bench, Go, theme, widgets};

pub fn show(ui: &mut Ui, area: Rect, bench: &mut Bench) {
    let diagnostics: Vec<_> = bench.status.diagnostics().collect();
    if diagnostics.is_empty() {
        return;
    }
    // Errors open by themselves, unless the editor shows them. Warnings wait until they are asked for.
    let is_stale = bench.status.is_stale();
    let opens = is_stale && bench.layout.tab != Some(super::dock::Tab::Source);
    let id = Id::unique(("problems", is_stale, opens));
    let mut is_open = ui.data(|data| data.get_temp(id)).unwrap_or(opens);
    let place = egui::Area::new(Id::unique("problems"))
        .pivot(Align2::RIGHT_BOTTOM)
        .fixed_pos(area.right_bottom() - vec2(8.0, 8.0));
    place.order(egui::Order::Middle).show(ui.ctx(), |ui| {
        theme::card().show(ui, |ui| {
            ui.set_max_width((area.width() - 36.0).max(100.0));
            let (icon, color) = if is_stale {
                (Icon::CircleX, theme::ERROR)
            } else {
                (Icon::TriangleAlert, theme::WARNING)
            };
            ui.horizontal(|ui| {
                ui.label(widgets::icon(icon).color(color));
                let title = if diagnostics.len() == 1 {
                    "1 problem".to_owned()
                } else {
                    format!("{} problems", diagnostics.len())
                };
                ui.label(RichText::new(title).color(theme::TEXT_STRONG));
                let mut buttons = |ui: &mut Ui| {
                    let (icon, label) = if is_open {
                        (Icon::ChevronDown, "Fold away")
                    } else {
                        (Icon::ChevronUp, "Show")
                    };
                    is_open ^= widgets::icon_button(ui, icon, label, false).clicked();
                    if widgets::icon_button(ui, Icon::Copy, "Copy as text", false).clicked() {
                        ui.ctx().copy_text(
                            diagnostics
                                .iter()
                                .map(|diagnostic| format!("{diagnostic}\n\n"))
                                .collect(),
                        );
                    }
                    let is_overrun = bench
                        .status
                        .frame_error
                        .as_ref()
                        .is_some_and(|error| error.message.contains("within the loop budget"));
                    if is_overrun && ui.button("Raise the budget tenfold").clicked() {
                        bench.session.send(Command::LoopBudget(
                            bench.status.outline.loop_budget.saturating_mul(10),
                        ));
                    }
                };
                if ui.data(|data| data.get_temp(id)).unwrap_or(opens) {
                    _ = ui.with_layout(Layout::right_to_left(Align::Center), buttons)
                } else {
                    buttons(ui)
                }
            });
            if is_open {
                let height = area.height() * 0.35;
                egui::ScrollArea::vertical()
                    .max_height(height)
                    .min_scrolled_height(height)
                    .show(ui, |ui| {
                        diagnostics.iter().for_each(|diagnostic| problem(ui, diagnostic, bench))
                    });
            }
        });
    });
    ui.data_mut(|data| data.insert_temp(id, is_open));
}

fn problem(ui: &mut Ui, diagnostic: &Diagnostic, bench: &mut Bench) {
    let color = if diagnostic.is_error() { theme::ERROR } else { theme::WARNING };
    ui.add_space(4.0);
    ui.add(egui::Label::new(RichText::new(&diagnostic.message).color(color)).selectable(true));
    for (location, remark) in &diagnostic.labels {
        ui.horizontal(|ui| {
            let link =
                ui.link(RichText::new(location.to_string()).font(theme::MONO).color(theme::TEXT));
            bench.goes.extend(link.clicked().then(|| Go::Line(location.clone())));
            ui.add(egui::Label::new(RichText::new(remark).weak()).truncate());
        });
        let (text, span) = (&location.file.text, &location.span);
        let start = text[..span.start].rfind('\n').map_or(0, |newline| newline + 1);
        let end = text[span.start..]
            .find(['\r', '\n'])
            .map_or(text.len(), |newline| span.start + newline);
        let start = start.max(text.ceil_char_boundary(span.start.saturating_sub(60)));
        let marked = span.end.min(end);
        let plain = egui::TextFormat::simple(theme::MONO, theme::TEXT);
        let mut line = egui::text::LayoutJob::default();
        line.append(text[start..span.start].trim_start(), 0.0, plain.clone());
        line.append(
            &text[span.start..marked],
            0.0,
            egui::TextFormat {
                color: theme::TEXT_STRONG,
                underline: egui::Stroke::new(1.5, color),
                ..plain.clone()
            },
        );
        line.append(&text[marked..end], 0.0, plain);
        egui::Frame::NONE.fill(theme::PANEL).corner_radius(theme::RADIUS).inner_margin(6).show(
            ui,
            |ui| {
                ui.take_available_width();
                let line = ui.add(egui::Label::new(line).truncate().sense(egui::Sense::click()));
                bench.goes.extend(
                    line.on_hover_cursor(egui::CursorIcon::PointingHand)
                        .clicked()
                        .then(|| Go::Line(location.clone())),
                );
            },
        );
    }
    diagnostic.notes.iter().for_each(|note| _ = ui.label(RichText::new(note).weak()));
}
