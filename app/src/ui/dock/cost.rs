//! The time of each pass, over time, and the memory of each resource.

use eframe::egui::{self, Align2, Rect, RichText, Sense, Ui, pos2, vec2};
use halflight_live::profile::{PassCost, Profile, in_binary_units};

use crate::ui::{Bench, Go, theme, widgets};

const MEMORY_WIDTH: f32 = 230.0;

pub fn show(ui: &mut Ui, bench: &mut Bench) {
    let Some(profile) = &bench.status.profile else {
        let advice = if bench.status.is_stale() {
            "Mend the errors, and the passes are timed here."
        } else {
            "Baking the shaders to time them…"
        };
        return widgets::advice(ui, advice);
    };
    super::toolbar(ui, |ui| {
        ui.label(
            RichText::new(format!(
                "{} each frame",
                widgets::milliseconds(profile.frame_milliseconds())
            ))
            .color(theme::TEXT_STRONG),
        );
        let clock = if profile.has_timestamps { "timestamp queries" } else { "the wall clock" };
        ui.label(
            RichText::new(format!("with baked shaders at full size, by {clock}")).small().weak(),
        );
        if bench.status.is_measuring_anew {
            ui.label(RichText::new("Baking the change…").small().color(theme::WARNING));
        }
    });
    let [mut left, mut right] =
        super::columns(ui, (ui.available_width() - MEMORY_WIDTH).max(MEMORY_WIDTH));
    let slowest = profile
        .passes
        .iter()
        .filter(|pass| !pass.is_bake)
        .filter_map(PassCost::milliseconds)
        .fold(1e-9, f64::max);
    let mut passes: Vec<_> = profile.passes.iter().collect();
    passes.sort_by_key(|pass| pass.is_bake);
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(
        &mut left,
        theme::ROW_HEIGHT,
        passes.len(),
        |ui, rows| {
            for pass in passes[rows].iter().filter(|pass| pass_row(ui, pass, slowest)) {
                let known =
                    bench.status.outline.passes.iter().find(|known| known.name == pass.name);
                bench.goes.extend(known.and_then(|known| known.location.clone()).map(Go::Line));
            }
        },
    );
    memory(&mut right, profile);
}

/// Gives whether it was clicked.
fn pass_row(ui: &mut Ui, pass: &PassCost, slowest: f64) -> bool {
    let time = pass.milliseconds().or(pass.samples.back().copied()).unwrap_or_default();
    let change = pass.before_edit.map(|before| (before, 100.0 * (time / before.max(1e-9) - 1.0)));
    let about = change.map_or(String::new(), |(before, percent)| {
        format!("{percent:+.0}% from {}", widgets::milliseconds(before))
    });
    let label = format!("{}: {} {about}", pass.name, widgets::milliseconds(time));
    let (rect, response) = widgets::labelled_row(ui, label.trim_end(), Sense::click(), false);
    let part = |from: f32, to: f32| {
        rect.with_min_x(rect.left() + rect.width() * from)
            .with_max_x(rect.left() + rect.width() * to - 8.0)
    };
    let name =
        if pass.runs > 1 { format!("{} ×{}", pass.name, pass.runs) } else { pass.name.clone() };
    let color = if pass.is_bake { theme::TEXT_WEAK } else { theme::TEXT };
    widgets::paint_text(ui, part(0.0, 0.27), Align2::LEFT_CENTER, &name, theme::BODY, color);
    widgets::paint_text(
        ui,
        part(0.27, 0.39),
        Align2::RIGHT_CENTER,
        &widgets::milliseconds(time),
        theme::MONO,
        color,
    );
    let bar = part(0.39, 0.56).shrink2(vec2(0.0, 6.0));
    if pass.is_bake {
        widgets::paint_text(ui, bar, Align2::LEFT_CENTER, "once", theme::SMALL, theme::TEXT_WEAK);
    } else {
        ui.painter().rect_filled(
            bar.with_max_x(bar.left() + (bar.width() * (time / slowest).min(1.0) as f32).max(1.0)),
            2,
            theme::ACCENT_FILL,
        );
    }
    plot(ui, part(0.56, 0.79), pass);
    if let Some((_, percent)) = change {
        // Less than this is within the noise of most adapters.
        let color = if percent.abs() < 5.0 {
            theme::TEXT_WEAK
        } else if percent < 0.0 {
            theme::GOOD
        } else {
            theme::ERROR
        };
        widgets::paint_text(
            ui,
            part(0.79, 1.01),
            Align2::RIGHT_CENTER,
            &about,
            theme::SMALL,
            color,
        );
    }
    response.clicked()
}

/// From 0 up to its slowest sample, with the latest at the right.
fn plot(ui: &Ui, rect: Rect, pass: &PassCost) {
    let top = pass.samples.iter().copied().fold(1e-9, f64::max);
    let step = rect.width() / (pass.samples.len().max(12) - 1) as f32;
    let point = |(age, time): (usize, &f64)| {
        pos2(rect.right() - step * age as f32, rect.bottom() - rect.height() * (time / top) as f32)
    };
    ui.painter().hline(rect.x_range(), rect.bottom(), (1.0, theme::FIELD));
    ui.painter()
        .line(pass.samples.iter().rev().enumerate().map(point).collect(), (1.0, theme::TEXT_WEAK));
}

fn memory(ui: &mut Ui, profile: &Profile) {
    let mut resources: Vec<_> = profile
        .resources
        .iter()
        .map(|(name, bytes)| (name.as_str(), *bytes, theme::TEXT))
        .collect();
    resources.sort_by_key(|&(_, bytes, _)| std::cmp::Reverse(bytes));
    resources.insert(0, ("Memory", profile.bytes(), theme::TEXT_STRONG));
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        theme::ROW_HEIGHT,
        resources.len(),
        |ui, rows| {
            for &(name, bytes, color) in &resources[rows] {
                let size = in_binary_units(bytes);
                let (rect, _) =
                    widgets::labelled_row(ui, &format!("{name}: {size}"), Sense::hover(), false);
                let taken =
                    widgets::paint_text(ui, rect, Align2::RIGHT_CENTER, &size, theme::MONO, color);
                widgets::paint_text(
                    ui,
                    rect.with_max_x(rect.right() - taken - 6.0),
                    Align2::LEFT_CENTER,
                    name,
                    theme::BODY,
                    color,
                );
            }
        },
    );
}
