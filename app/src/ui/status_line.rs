//! Whether the picture is current, how long it took, and on which adapter.

use std::time::Duration;

use eframe::egui::{self, Align, Layout, RichText, Sense, Ui, vec2};

use super::{Bench, theme, widgets};

fn milliseconds(time: Duration) -> String {
    widgets::milliseconds(time.as_secs_f64() * 1e3)
}

pub fn show(ui: &mut Ui, bench: &mut Bench, adapter: &str) {
    let status = bench.status;
    let (state, color) = match (status.is_stale(), &status.picture) {
        (true, Some(_)) => ("Stale: this is the last good picture", theme::ERROR),
        (true, None) => ("No picture yet", theme::ERROR),
        _ if status.is_compiling || status.picture.is_none() => ("Compiling…", theme::WARNING),
        _ if status.is_drawing => ("Drawing…", theme::WARNING),
        _ => ("Current", theme::GOOD),
    };
    let weak = |text: &str| RichText::new(text).small().weak();
    ui.horizontal(|ui| {
        let (dot, _) = ui.allocate_exact_size(vec2(8.0, 8.0), Sense::hover());
        ui.painter().circle_filled(dot.center(), 3.5, color);
        ui.label(RichText::new(state).small());
        ui.spacing_mut().item_spacing.x = 16.0;
        ui.add_space(10.0);
        if let Some(time) = status.reload_time {
            ui.label(weak(&format!("Reload {}", milliseconds(time)))).on_hover_text(format!(
                "From the last save or change of value to its picture. Drawing began after {}",
                milliseconds(status.plan_time.unwrap_or_default())
            ));
        }
        if status.exports_under_way > 0 {
            ui.label(RichText::new("Exporting…").small().color(theme::WARNING));
        }
        let replaced = &status.outline.replaced_modules;
        if !replaced.is_empty() {
            let count = if replaced.len() == 1 {
                "1 file stands".to_owned()
            } else {
                format!("{} files stand", replaced.len())
            };
            let lines: Vec<_> =
                replaced.iter().map(|(module, file)| format!("{file} for {module}")).collect();
            ui.label(weak(&format!("{count} in for the built-in library")))
                .on_hover_text(lines.join("\n"));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(weak(adapter));
            render_scale(ui, bench);
            if let Some((picture, time)) = status.picture.as_ref().zip(status.frame_time) {
                ui.label(weak(&format!(
                    "{}×{} in {}",
                    picture.size[0],
                    picture.size[1],
                    milliseconds(time)
                )));
            }
        });
    });
}

/// The scale of the picture, and a menu for that of a moving one.
fn render_scale(ui: &mut Ui, bench: &mut Bench) {
    let percent = |scale: f32| format!("{:.0}%", 100.0 * scale);
    let chosen = &mut bench.layout.render_scale;
    let text = format!(
        "Scale {}{}",
        percent(bench.status.scale.unwrap_or(1.0)),
        if chosen.is_none() { " (auto)" } else { "" }
    );
    let color = if bench.status.scale.is_some() { theme::WARNING } else { theme::TEXT_WEAK };
    let button = ui.add(
        egui::Button::new(RichText::new(text).small().color(color))
            .frame_when_inactive(false)
            .small(),
    );
    let button = button.on_hover_text(
        "A moving picture may be drawn smaller. A still one, and every file, is at full size.",
    );
    egui::Popup::menu(&button).show(|ui| {
        for scale in [None, Some(1.0), Some(0.75), Some(0.5), Some(0.25)] {
            ui.selectable_value(chosen, scale, scale.map_or("Automatic".to_owned(), percent));
        }
    });
}
