//! Numbers: the field that edits one, and their short forms.

use eframe::egui::{self, Align2, Id, Key, Rect, Sense, Ui, WidgetInfo};
use halflight_compiler::{Range, Scalar};

use super::paint_text;
use crate::ui::theme;

/// A slider that is also a text field: drag it, or click and type. Shift drags finely.
pub struct Number<'a> {
    pub label: &'a str,
    pub scalar: Scalar,
    pub range: Range,
    pub unit: &'a str,
    pub is_changed: bool,
}

impl Number<'_> {
    /// From 0 to 1 across the range. A range that does not lie above 0 cannot be logarithmic.
    fn fraction(range: Range, value: f64) -> f64 {
        match range.logarithmic && range.min > 0.0 {
            true => (value.max(range.min) / range.min).ln() / (range.max / range.min).ln(),
            false => (value - range.min) / (range.max - range.min),
        }
    }

    /// The value at a fraction, in no more digits than one `step` of the pointer can choose.
    fn value(&self, range: Range, fraction: f64, step: f64) -> f64 {
        let at = |fraction: f64| match range.logarithmic && range.min > 0.0 {
            true => range.min * (range.max / range.min).powf(fraction),
            false => range.min + (range.max - range.min) * fraction,
        };
        let rounded = match fraction {
            ..=0.0 => range.min,
            1.0.. => range.max,
            _ => egui::emath::smart_aim::best_in_range_f64(
                at(fraction - step / 2.0),
                at(fraction + step / 2.0),
            ),
        };
        self.scalar.round(rounded.clamp(range.min, range.max))
    }

    /// Gives the new value, if the user has chosen one.
    pub fn show(&self, ui: &mut Ui, rect: Rect, id: Id, value: f64) -> Option<f64> {
        if let Some(text) = ui.data(|data| data.get_temp::<String>(id)) {
            return self.edit(ui, rect, id, text);
        }
        let response = ui
            .interact(rect, id, Sense::click_and_drag())
            .on_hover_and_drag_cursor(egui::CursorIcon::ResizeHorizontal);
        response.widget_info(|| WidgetInfo::slider(ui.is_enabled(), value, self.label));
        // A typed value may lie outside the range, which then reaches to it for this drag.
        let reaching =
            Range { min: self.range.min.min(value), max: self.range.max.max(value), ..self.range };
        let mut chosen = None;
        if response.dragged() {
            let held = ui
                .data(|data| data.get_temp::<(Range, f64)>(id))
                .filter(|_| !response.drag_started());
            let (range, fraction) = held.unwrap_or((reaching, Self::fraction(reaching, value)));
            let step = if ui.input(|input| input.modifiers.shift) { 0.1 } else { 1.0 }
                / f64::from(rect.width().max(120.0));
            let moved = if held.is_some() {
                response.drag_delta()
            } else {
                response.total_drag_delta().unwrap_or_default()
            };
            let fraction = fraction + f64::from(moved.x) * step;
            ui.data_mut(|data| data.insert_temp(id, (range, fraction)));
            chosen = (moved.x != 0.0).then(|| self.value(range, fraction, step));
        } else if response.clicked() {
            ui.data_mut(|data| data.insert_temp(id, self.scalar.to_json(value).to_string()));
            ui.request_repaint();
        }

        let shown = chosen.unwrap_or(value);
        let is_lit = response.hovered() || response.dragged() || response.has_focus();
        ui.painter().rect_filled(
            rect,
            theme::RADIUS,
            if is_lit { theme::HOVERED } else { theme::FIELD },
        );
        let fraction = Self::fraction(self.range, shown).clamp(0.0, 1.0) as f32;
        if fraction > 0.0 {
            let filled =
                ui.painter().with_clip_rect(rect.with_max_x(rect.left() + rect.width() * fraction));
            filled.rect_filled(
                rect,
                theme::RADIUS,
                if self.is_changed { theme::ACCENT_FILL } else { theme::FILL },
            );
        }
        let unit = if rect.width() > 80.0 || self.unit == "°" { self.unit } else { "" };
        let room = ((rect.width() - 6.0) / 7.0) as usize - unit.chars().count().min(1);
        let text = format!(
            "{}{}{unit}",
            brief(self.scalar, shown, room),
            if unit.len() > 2 || unit.is_ascii() && !unit.is_empty() { " " } else { "" }
        );
        paint_text(
            ui,
            rect.shrink(2.0),
            Align2::CENTER_CENTER,
            &text,
            theme::MONO,
            theme::TEXT_STRONG,
        );
        chosen.filter(|&chosen| chosen != value)
    }

    fn edit(&self, ui: &mut Ui, rect: Rect, id: Id, mut text: String) -> Option<f64> {
        let field = id.with("text");
        let is_new = ui.data(|data| data.get_temp::<()>(field)).is_none();
        if is_new {
            let mut state = egui::TextEdit::load_state(ui.ctx(), field).unwrap_or_default();
            let all = egui::text::CCursorRange::two(
                egui::text::CCursor::new(0),
                egui::text::CCursor::new(text.len()),
            );
            state.cursor.set_char_range(Some(all));
            state.store(ui.ctx(), field);
            ui.memory_mut(|memory| memory.request_focus(field));
            ui.data_mut(|data| data.insert_temp(field, ()));
        }
        let edit = egui::TextEdit::singleline(&mut text)
            .id(field)
            .font(theme::MONO)
            .align(Align2::CENTER_CENTER)
            .desired_width(rect.width());
        if ui.place(rect, edit).has_focus() {
            ui.data_mut(|data| data.insert_temp(id, text));
            return None;
        }
        ui.data_mut(|data| (data.remove::<String>(id), data.remove::<()>(field)));
        ui.request_repaint();
        let (least, greatest) = self.scalar.limits();
        // A decimal comma is as good as a point here, where there is only one number.
        let typed = text.trim().replace(',', ".").parse::<f64>().ok().filter(|number| {
            number.is_finite() && !ui.input(|input| input.key_pressed(Key::Escape))
        });
        typed.map(|number| self.scalar.round(number.clamp(least, greatest)))
    }
}

/// A number in at most `room` characters, if it can be.
pub fn brief(scalar: Scalar, value: f64, room: usize) -> String {
    let full = scalar.to_json(value).to_string();
    let full = full.trim_end_matches(".0");
    if full.len() <= room.min(9) || !scalar.is_float() {
        return full.to_owned();
    }
    let fixed = (0..6)
        .rev()
        .map(|digits| format!("{value:.digits$}"))
        .find(|text| text.len() <= room.min(7));
    let says_enough = |text: &String| {
        text.parse::<f64>().is_ok_and(|near| (near - value).abs() <= 0.06 * value.abs())
    };
    fixed.filter(says_enough).unwrap_or_else(|| format!("{value:.0e}"))
}

/// A value that was read from the GPU, in five significant digits.
pub fn number(scalar: Scalar, value: f64) -> String {
    match value.abs() {
        _ if !scalar.is_float() => scalar.to_json(value).to_string(),
        size if !size.is_finite() || size == 0.0 => value.to_string(),
        size if (1e-4..1e6).contains(&size) => {
            let text = format!("{value:.0$}", (4 - size.log10().floor() as i32).max(0) as usize);
            if text.contains('.') {
                text.trim_end_matches('0').trim_end_matches('.').to_owned()
            } else {
                text
            }
        }
        _ => format!("{value:.3e}"),
    }
}

/// A scalar, or a vector in brackets.
pub fn numbers(scalar: Scalar, values: &[f64]) -> String {
    let text = values.iter().map(|&value| number(scalar, value)).collect::<Vec<_>>().join(", ");
    if values.len() > 1 { format!("({text})") } else { text }
}

pub fn milliseconds(time: f64) -> String {
    format!(
        "{time:.0$} ms",
        usize::from(time < 10.0) + usize::from(time < 1.0) + usize::from(time < 0.1)
    )
}
