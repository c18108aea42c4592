//! The row, the icon button, the switch and the number field that every panel is made of.

use eframe::egui::{
    self, Align2, Color32, FontId, Id, Key, Rect, Response, RichText, Sense, Ui, WidgetInfo, pos2,
    vec2,
};
use halflight_compiler::{Range, Scalar};
use lucide_icons::Icon;

use super::theme;

/// The space at each end of a row.
pub const MARGIN: f32 = 10.0;

pub fn icon(icon: Icon) -> RichText {
    RichText::new(icon.unicode()).font(theme::icon_font(14.0))
}

pub fn paint_icon(ui: &Ui, center: egui::Pos2, icon: Icon, color: Color32) {
    ui.painter().text(center, Align2::CENTER_CENTER, icon.unicode(), theme::icon_font(13.0), color);
}

/// One line of text, cut short with an ellipsis. Gives how wide it came out.
pub fn paint_text(
    ui: &Ui,
    rect: Rect,
    align: Align2,
    text: &str,
    font: FontId,
    color: Color32,
) -> f32 {
    let mut job = egui::text::LayoutJob::simple_singleline(text.to_owned(), font, color);
    job.wrap = egui::text::TextWrapping::truncate_at_width(rect.width().max(0.0));
    let galley = ui.painter().layout_job(job);
    let size = galley.size();
    ui.painter().galley(align.align_size_within_rect(size, rect).min, galley, color);
    size.x
}

/// Takes a row of the panel's width, and gives the part of it within the margins.
pub fn row(ui: &mut Ui, sense: Sense) -> (Rect, Response) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW_HEIGHT), sense);
    if response.contains_pointer() && ui.ctx().dragged_id().is_none() {
        ui.painter().rect_filled(rect, 0, theme::RAISED);
    }
    (rect.shrink2(vec2(MARGIN, 2.0)), response)
}

/// The row that heads a group. Gives whether it was clicked.
pub fn heading(ui: &mut Ui, title: &str, detail: &str, is_open: bool) -> bool {
    let (rect, response) = row(ui, Sense::click());
    response.widget_info(|| WidgetInfo::labeled(egui::Role::DisclosureTriangle, true, title));
    paint_icon(
        ui,
        rect.left_center() + vec2(5.0, 0.0),
        if is_open { Icon::ChevronDown } else { Icon::ChevronRight },
        theme::TEXT_WEAK,
    );
    let taken = paint_text(ui, rect, Align2::RIGHT_CENTER, detail, theme::SMALL, theme::TEXT_WEAK);
    let room = rect.with_min_x(rect.left() + 16.0).with_max_x(rect.right() - taken - 6.0);
    paint_text(ui, room, Align2::LEFT_CENTER, title, theme::BODY, theme::TEXT_STRONG);
    response.clicked()
}

/// Flat at rest.
pub fn icon_button_at(
    ui: &mut Ui,
    rect: Rect,
    id: Id,
    icon: Icon,
    label: &str,
    is_on: bool,
) -> Response {
    let response = ui.interact(rect, id, Sense::click());
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, ui.is_enabled(), label));
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, theme::RADIUS, theme::HOVERED);
    }
    let color = if is_on {
        theme::ACCENT
    } else if response.hovered() {
        theme::TEXT_STRONG
    } else {
        theme::TEXT
    };
    paint_icon(ui, rect.center(), icon, color);
    response.on_hover_text(label)
}

pub fn icon_button(ui: &mut Ui, icon: Icon, label: &str, is_on: bool) -> Response {
    let (id, rect) = ui.allocate_space(vec2(24.0, 22.0));
    icon_button_at(ui, rect, id, icon, label, is_on)
}

/// Gives the other state if it was clicked.
pub fn switch(
    ui: &mut Ui,
    rect: Rect,
    id: Id,
    label: &str,
    is_on: bool,
    is_changed: bool,
) -> Option<bool> {
    let track = Align2::LEFT_CENTER.align_size_within_rect(vec2(26.0, 14.0), rect);
    let response = ui.interact(rect.with_max_x(track.right() + 4.0), id, Sense::click());
    response
        .widget_info(|| WidgetInfo::selected(egui::Role::Switch, ui.is_enabled(), is_on, label));
    let fill = if is_changed {
        theme::ACCENT_FILL
    } else if is_on {
        theme::FILL
    } else {
        theme::FIELD
    };
    ui.painter().rect_filled(track, 7, fill);
    let knob = if is_on {
        track.right_center() - vec2(7.0, 0.0)
    } else {
        track.left_center() + vec2(7.0, 0.0)
    };
    ui.painter().circle_filled(
        knob,
        5.0,
        if is_on || response.hovered() { theme::TEXT_STRONG } else { theme::TEXT_WEAK },
    );
    response.clicked().then_some(!is_on)
}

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

/// `count` cells side by side.
pub fn cells(rect: Rect, count: usize) -> impl Iterator<Item = Rect> {
    let step = (rect.width() + 2.0) / count as f32;
    (0..count).map(move |i| {
        Rect::from_min_size(
            pos2(rect.left() + step * i as f32, rect.top()),
            vec2(step - 2.0, rect.height()),
        )
    })
}
