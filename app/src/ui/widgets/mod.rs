//! The rows, buttons and fields that every panel is made of.

mod number;

use eframe::egui::{
    self, Align2, Color32, FontId, Id, Rect, Response, RichText, Sense, Ui, WidgetInfo, pos2, vec2,
};
use lucide_icons::Icon;

use super::theme;
pub use number::{Number, brief, milliseconds, number, numbers};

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

/// A row with a name that assistive tools and tests can find it by.
pub fn labelled_row(ui: &mut Ui, label: &str, sense: Sense, is_chosen: bool) -> (Rect, Response) {
    let (rect, response) = row(ui, sense);
    let role = if sense.senses_click() { egui::Role::Button } else { egui::Role::Label };
    response.widget_info(|| WidgetInfo::labeled(role, true, label));
    if is_chosen {
        ui.painter().rect_filled(response.rect, 0, theme::HOVERED);
    }
    (rect, response)
}

/// What an empty panel says.
pub fn advice(ui: &mut Ui, text: &str) {
    egui::Frame::NONE.inner_margin(MARGIN).show(ui, |ui| ui.label(RichText::new(text).weak()));
}

/// `hint` is its name too.
pub fn text_field(ui: &mut Ui, text: &mut String, hint: &str, width: f32) -> Response {
    let field = egui::TextEdit::singleline(text).hint_text(hint.to_owned()).margin(vec2(8.0, 4.0));
    let response = ui.add_sized([width, 22.0], field);
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(hint));
    response
}

/// A word that is flat while it is off.
pub fn toggle(ui: &mut Ui, text: &str, is_on: bool) -> Response {
    ui.add(egui::Button::selectable(is_on, text))
}

pub fn tab(ui: &mut Ui, title: &str, is_chosen: bool) -> Response {
    let text =
        RichText::new(title).color(if is_chosen { theme::TEXT_STRONG } else { theme::TEXT_WEAK });
    let response = ui.add(egui::Button::new(text).frame_when_inactive(false));
    if is_chosen {
        ui.painter().hline(response.rect.x_range(), response.rect.bottom(), (2.0, theme::ACCENT));
    }
    response
}

/// A menu that shows `current`. Gives the option that was chosen.
pub fn choice<T>(
    ui: &mut Ui,
    name: &str,
    current: &str,
    options: impl IntoIterator<Item = (String, T)>,
) -> Option<T> {
    // The end of a long path says more than its start.
    let cut = current.char_indices().rev().nth(44).map(|(at, _)| format!("…{}", &current[at..]));
    let arrow = icon(Icon::ChevronDown).size(11.0).color(theme::TEXT_WEAK);
    let button =
        ui.add(egui::Button::new((cut.unwrap_or(current.to_owned()), arrow))).on_hover_text(name);
    button.widget_info(|| WidgetInfo {
        current_text_value: Some(current.to_owned()),
        ..WidgetInfo::labeled(egui::Role::ComboBox, true, name)
    });
    let mut chosen = None;
    egui::Popup::menu(&button).show(|ui| {
        egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
            for (label, value) in options {
                if ui
                    .add(
                        egui::Button::selectable(label == current, label.as_str())
                            .wrap_mode(egui::TextWrapMode::Extend),
                    )
                    .clicked()
                {
                    chosen = Some(value);
                }
            }
        });
    });
    chosen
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
