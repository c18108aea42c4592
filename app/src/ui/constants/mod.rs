//! The panel of constants: a search, and one row for each value.

mod editors;
mod rows;

use std::collections::{BTreeSet, HashMap};

use eframe::egui::{self, Align2, Id, Rect, RichText, Sense, Ui, vec2};
use halflight_compiler::{Constant, Define, Origin, Range, Scalar};
use halflight_live::Command;
use halflight_plan::SceneSwitch;
use lucide_icons::Icon;

use super::{Action, Bench, Go, theme, widgets};
use rows::{Filter, Part, Row};

const INDENT: f32 = 12.0;

#[derive(Default)]
pub struct ConstantsPanel {
    pub wants_focus: bool,
    filter: Filter,
    /// The groups that are folded, and the values that are unfolded.
    toggled: BTreeSet<String>,
    /// Values that the session has not applied yet, with their commands' numbers.
    sent: HashMap<String, (Vec<f64>, u64)>,
    /// Counts presses and keys, so that one drag is one undo.
    gesture: u64,
}

/// The name's part of a row, and the editor's.
fn columns(rect: Rect, depth: usize) -> (Rect, Rect) {
    let (name, editor) = rect.split_left_right_at_x(rect.right() - (rect.width() * 0.46).round());
    (
        name.with_min_x(name.left() + 16.0 + INDENT * depth as f32).with_max_x(name.right() - 6.0),
        editor,
    )
}

impl ConstantsPanel {
    pub fn show(&mut self, ui: &mut Ui, bench: &mut Bench) {
        let outline = &bench.status.outline;
        self.sent.retain(|_, (_, number)| *number > outline.applied);
        self.gesture += u64::from(ui.input(|input| {
            input.pointer.any_pressed() || !input.keys_down.is_empty() && !input.pointer.any_down()
        }));
        self.toolbar(ui, bench);

        let rows = rows::list(outline, &self.filter, &self.toggled);
        if rows.is_empty() {
            let advice = match &self.filter {
                Filter { search, .. } if !search.is_empty() => "No constant matches the search.",
                Filter { changed_only: true, .. } => "Nothing has been changed.",
                _ => "Declare a `const` in the shader, and it appears here as a slider.",
            };
            widgets::advice(ui, advice);
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            theme::ROW_HEIGHT,
            rows.len(),
            |ui, visible| {
                for row in &rows[visible] {
                    match row {
                        Row::Heading { title, count, is_open } => {
                            if widgets::heading(ui, title, &count.to_string(), *is_open) {
                                self.toggle(ui, title);
                            }
                        }
                        Row::Value(constant, part) => self.value_row(ui, bench, constant, part),
                        Row::Switch(switch) => switch_row(ui, bench, switch),
                        Row::Leftover(name) => leftover_row(ui, bench, name),
                    }
                }
            },
        );
    }

    fn toggle(&mut self, ui: &Ui, name: &str) {
        if !self.toggled.remove(name) {
            self.toggled.insert(name.to_owned());
        }
        ui.request_repaint();
    }

    fn toolbar(&mut self, ui: &mut Ui, bench: &mut Bench) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.add_space(widgets::MARGIN);
            let width = ui.available_width() - 2.0 * 26.0 - widgets::MARGIN;
            let field =
                widgets::text_field(ui, &mut self.filter.search, "Search the constants", width);
            if std::mem::take(&mut self.wants_focus) {
                field.request_focus();
            }
            self.filter.changed_only ^= widgets::icon_button(
                ui,
                Icon::ListFilter,
                "Show only what has changed",
                self.filter.changed_only,
            )
            .clicked();
            Action::ResetValues.button(ui, bench);
        });
        ui.add_space(4.0);
    }

    fn value_row(&mut self, ui: &mut Ui, bench: &mut Bench, constant: &Constant, part: &Part) {
        let (rect, row) = widgets::row(ui, Sense::hover());
        let (mut name, editor) = columns(rect, part.depth);
        let id = Id::unique(&part.path);
        let mut value =
            self.sent.get(&constant.key).map_or(&constant.value, |(value, _)| value).clone();
        let numbers = part.offset..part.offset + part.shape.count();
        let (Some(default), Some(_)) =
            (constant.default.get(numbers.clone()), value.get(numbers.clone()))
        else {
            return;
        };
        let is_changed = constant.is_editable() && value[numbers.clone()] != *default;

        let mut chosen = None;
        let is_pinned = bench.status.outline.pins.contains(&constant.key);
        if row.contains_pointer() && ui.ctx().dragged_id().is_none() {
            let mut button = |ui: &mut Ui, icon, label, is_on| {
                name.max.x -= 20.0;
                widgets::icon_button_at(
                    ui,
                    Rect::from_min_size(name.right_top(), vec2(20.0, 20.0)),
                    id.with(label),
                    icon,
                    label,
                    is_on,
                )
                .clicked()
            };
            if is_changed && button(ui, Icon::RotateCcw, "Reset", false) {
                chosen = Some(default.to_vec());
            }
            if part.depth == 0
                && button(
                    ui,
                    Icon::Pin,
                    if is_pinned { "Unpin" } else { "Pin to the top" },
                    is_pinned,
                )
            {
                bench.session.send(Command::Pin(constant.key.clone()));
            }
        }
        let marker = name.left_center() - vec2(11.0, 0.0);
        let label = ui.interact(name.with_min_x(marker.x - 6.0), id.with("name"), Sense::CLICK);
        label.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Link, true, format!("Constant {}", part.label))
        });
        // The arrow of what has parts unfolds it, and the name leads to its line.
        let is_on_arrow = label.interact_pointer_pos().is_some_and(|at| at.x < name.left());
        let unfolds = part.is_open.is_some() && (is_on_arrow || part.depth > 0);
        bench
            .goes
            .extend((label.clicked() && !unfolds).then(|| Go::Line(constant.location.clone())));
        if let Some(is_open) = part.is_open {
            widgets::paint_icon(
                ui,
                marker,
                if is_open { Icon::ChevronDown } else { Icon::ChevronRight },
                theme::TEXT_WEAK,
            );
            if label.clicked() && unfolds {
                self.toggle(ui, &part.path);
            }
        } else if is_changed {
            ui.painter().circle_filled(marker, 2.5, theme::ACCENT);
        }
        let color = if is_changed {
            theme::ACCENT
        } else if constant.is_editable() {
            theme::TEXT
        } else {
            theme::TEXT_WEAK
        };
        widgets::paint_text(ui, name, Align2::LEFT_CENTER, &part.label, theme::MONO, color);
        label.on_hover_ui(|ui| tooltip(ui, constant, part)).context_menu(|ui| {
            if ui.button("Copy the name").clicked() {
                ui.ctx().copy_text(constant.key.clone());
            }
            if constant.origin == Origin::Uniform
                && ui.button("Copy all uniform values as JSON").clicked()
            {
                let fields = bench
                    .status
                    .outline
                    .constants
                    .iter()
                    .filter(|field| field.origin == Origin::Uniform);
                let json = serde_json::Value::Object(
                    fields
                        .map(|field| (field.name.clone(), field.shape.to_json(&field.value)))
                        .collect(),
                );
                ui.ctx().copy_text(format!("{json:#}"));
            }
            if constant.origin != Origin::Uniform
                && constant.is_changed()
                && ui.button("Write to the source").clicked()
            {
                bench.session.send(Command::WriteToSource(Some(constant.key.clone())));
            }
            if ui.button("Copy the value as JSON").clicked() {
                ui.ctx().copy_text(part.shape.to_json(&value[numbers.clone()]).to_string());
            }
        });

        let editor = editors::Editor {
            constant,
            part,
            value: &value[numbers.clone()],
            default,
            id,
            rect: editor,
        };
        if let Some(chosen) = editor.show(ui).or(chosen) {
            value[numbers].copy_from_slice(&chosen);
            let number = bench.session.send(Command::Set {
                key: constant.key.clone(),
                value: value.clone(),
                gesture: self.gesture,
            });
            self.sent.insert(constant.key.clone(), (value, number));
        }
    }
}

fn tooltip(ui: &mut Ui, constant: &Constant, part: &Part) {
    ui.label(RichText::new(&constant.name).font(theme::MONO).color(theme::TEXT_STRONG));
    if !part.hints.doc.is_empty() {
        ui.label(&part.hints.doc);
    }
    let about = match constant.origin {
        Origin::Derived => "computed from other constants".to_owned(),
        _ if constant.hints.fixed => "fixed".to_owned(),
        _ if constant.default.len() > 4 => format!("{} numbers", constant.default.len()),
        _ => format!("default {}", constant.shape.to_json(&constant.default)),
    };
    ui.label(
        RichText::new(format!(
            "{}, {about}\n{}:{}",
            constant.shape, constant.location.file.name, constant.line
        ))
        .small()
        .weak(),
    );
}

fn switch_row(ui: &mut Ui, bench: &mut Bench, switch: &SceneSwitch) {
    let (name, editor) = columns(widgets::row(ui, Sense::hover()).0, 0);
    let (id, label, is_changed) = (
        Id::unique(("define", &switch.name)),
        switch.name.as_str(),
        switch.value != switch.default,
    );
    widgets::paint_text(
        ui,
        name,
        Align2::LEFT_CENTER,
        label,
        theme::MONO,
        if is_changed { theme::ACCENT } else { theme::TEXT },
    );
    let chosen = match switch.value {
        Define::Flag(is_on) => {
            widgets::switch(ui, editor, id, label, is_on, is_changed).map(Define::Flag)
        }
        Define::Number(number) => {
            let default = if let Define::Number(default) = switch.default { default } else { 0 };
            let range =
                Range { min: 0.0, max: f64::from(default).max(4.0) * 2.0, logarithmic: false };
            let field = widgets::Number { label, scalar: Scalar::I32, range, unit: "", is_changed };
            field.show(ui, editor, id, number.into()).map(|number| Define::Number(number as i32))
        }
    };
    if let Some(value) = chosen {
        bench.session.send(Command::Define(switch.name.clone(), value));
    }
}

fn leftover_row(ui: &mut Ui, bench: &mut Bench, name: &str) {
    let (rect, row) = widgets::row(ui, Sense::hover());
    let (text, button) =
        rect.with_min_x(rect.left() + 16.0).split_left_right_at_x(rect.right() - 20.0);
    widgets::paint_text(ui, text, Align2::LEFT_CENTER, name, theme::MONO, theme::WARNING);
    row.on_hover_text(format!(
        "{name}\nNo constant takes this value now. It is kept, and saved with the preset."
    ));
    if widgets::icon_button_at(
        ui,
        button,
        Id::unique(("leftover", name)),
        Icon::X,
        "Forget this value",
        false,
    )
    .clicked()
    {
        bench.session.send(Command::Reset(name.to_owned()));
    }
}
