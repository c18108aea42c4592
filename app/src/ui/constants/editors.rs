//! The widget for each kind of value.

use eframe::egui::ecolor::{gamma_from_linear, linear_from_gamma};
use eframe::egui::{self, Align2, Id, Rect, Ui};
use halflight_compiler::{Constant, Range, Scalar, Shape, Widget};

use super::rows::Part;
use crate::ui::{theme, widgets};

pub struct Editor<'a> {
    pub constant: &'a Constant,
    pub part: &'a Part,
    pub value: &'a [f64],
    pub default: &'a [f64],
    pub id: Id,
    pub rect: Rect,
}

impl Editor<'_> {
    /// Gives the part's new numbers, if the user has chosen some.
    pub fn show(&self, ui: &mut Ui) -> Option<Vec<f64>> {
        let shape = &self.part.shape;
        let (scalar, size) = match *shape {
            Shape::Scalar(scalar) => (scalar, 1),
            Shape::Vector(scalar, size) => (scalar, size),
            _ => return self.text(ui, &shape.to_string()),
        };
        match (&self.part.hints.widget, scalar.is_float(), size) {
            _ if !self.constant.is_editable() => {
                let numbers: Vec<_> = self
                    .value
                    .iter()
                    .map(|&number| widgets::brief(scalar, number, if size == 1 { 9 } else { 5 }))
                    .collect();
                self.text(ui, &numbers.join("  "))
            }
            (Widget::Choices(names), _, 1) => self.choices(ui, names),
            (Widget::Color { srgb }, true, 3 | 4) => self.color(ui, *srgb),
            (Widget::Plain, true, 3 | 4) if self.looks_like_color() => {
                self.color(ui, self.constant.location.file.is_glsl())
            }
            (Widget::Direction, true, 2 | 3) => self.direction(ui),
            _ => self.numbers(ui, scalar),
        }
        .map(|numbers| numbers.into_iter().map(|number| scalar.round(number)).collect())
    }

    fn looks_like_color(&self) -> bool {
        let name = self.part.label.to_lowercase();
        let is_word = |word: &str| ["color", "colour", "tint", "albedo"].contains(&word);
        name.split(['_', '.']).any(is_word) && self.default.iter().all(|&channel| channel >= 0.0)
    }

    fn text(&self, ui: &Ui, text: &str) -> Option<Vec<f64>> {
        widgets::paint_text(
            ui,
            self.rect,
            Align2::CENTER_CENTER,
            text,
            theme::MONO,
            theme::TEXT_WEAK,
        );
        None
    }

    fn with(&self, index: usize, number: f64) -> Vec<f64> {
        let mut value = self.value.to_vec();
        value[index] = number;
        value
    }

    fn numbers(&self, ui: &mut Ui, scalar: Scalar) -> Option<Vec<f64>> {
        let (hints, label) = (&self.part.hints, self.part.label.as_str());
        let mut chosen = None;
        for (index, rect) in widgets::cells(self.rect, self.value.len()).enumerate() {
            let (id, number, is_changed) =
                (self.id.with(index), self.value[index], self.value[index] != self.default[index]);
            let number = match hints
                .range_for(&self.part.shape, self.default)
                .filter(|_| scalar != Scalar::Bool)
            {
                Some(range) => widgets::Number {
                    label,
                    scalar,
                    range,
                    unit: hints.unit.as_deref().unwrap_or(""),
                    is_changed,
                }
                .show(ui, rect, id, number),
                None => {
                    widgets::switch(ui, rect, id, label, number != 0.0, is_changed).map(f64::from)
                }
            };
            chosen = number.map(|number| self.with(index, number)).or(chosen);
        }
        chosen
    }

    fn choices(&self, ui: &mut Ui, names: &[String]) -> Option<Vec<f64>> {
        let current = self.value[0];
        let name = names
            .get(current as usize)
            .filter(|_| current >= 0.0)
            .cloned()
            .unwrap_or_else(|| current.to_string());
        let mut chosen = current;
        let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(self.rect));
        (ui.spacing_mut().interact_size.y, ui.spacing_mut().button_padding.y) =
            (self.rect.height(), 0.0);
        let menu = egui::ComboBox::from_id_salt(self.id)
            .width(self.rect.width())
            .truncate()
            .selected_text(name)
            .show_ui(&mut ui, |ui| {
                names.iter().zip(0u32..).for_each(|(name, index)| {
                    _ = ui.selectable_value(&mut chosen, index.into(), name)
                });
            });
        ui.ctx().accesskit_node_builder(menu.response.id, |node| {
            node.set_label(self.part.label.as_str())
        });
        (chosen != current).then(|| vec![chosen])
    }

    /// A picker for the hue, beside a slider for a brightness that may exceed 1, or for alpha.
    fn color(&self, ui: &mut Ui, is_srgb: bool) -> Option<Vec<f64>> {
        let (swatch, slider) = self.rect.split_left_right_at_fraction(0.5);
        let brightest = |color: &[f64]| color[..3].iter().copied().fold(0.0, f64::max);
        let gain = brightest(self.value).max(1.0);
        let decode =
            |channel: f64| if is_srgb { linear_from_gamma(channel as f32) } else { channel as f32 };
        let mut linear = [0, 1, 2].map(|index| decode((self.value[index] / gain).max(0.0)));
        let mut child = ui.new_child(egui::UiBuilder::new().id_salt(self.id).max_rect(swatch));
        child.spacing_mut().interact_size = swatch.size() - egui::vec2(2.0, 0.0);
        child.spacing_mut().slider_width = 240.0;
        let picked = child.color_edit_button_rgb(&mut linear).changed().then(|| {
            let encode = |channel: f32| {
                f64::from(if is_srgb { gamma_from_linear(channel) } else { channel }) * gain
            };
            linear
                .map(|channel| (encode(channel) * 1e4).round() / 1e4)
                .into_iter()
                .chain(self.value.get(3).copied())
                .collect()
        });

        let (label, number, default) = match self.value.get(3) {
            Some(&alpha) => ("Alpha", alpha, self.default[3]),
            None => ("Brightness", brightest(self.value), brightest(self.default)),
        };
        let guessed = Range {
            min: 0.0,
            max: if default > 1.0 { 2.0 * default } else { 1.0 },
            logarithmic: false,
        };
        let range = self.part.hints.range.filter(|_| self.value.len() == 3).unwrap_or(guessed);
        let field = widgets::Number {
            label,
            scalar: Scalar::F32,
            range,
            unit: "",
            is_changed: self.value != self.default,
        };
        let slid = field.show(ui, slider, self.id.with(label), number).map(|chosen| {
            // Black has no hue to keep, so it takes the default's.
            let hue = [self.value, self.default, &[1.0; 3]]
                .into_iter()
                .find(|color| brightest(color) > 0.0)
                .unwrap_or(self.value);
            if self.value.len() == 4 {
                self.with(3, chosen)
            } else {
                hue.iter().map(|channel| channel / brightest(hue) * chosen).collect()
            }
        });
        picked.or(slid)
    }

    /// Degrees round from +X, and in three dimensions degrees above the horizon. The length stays.
    fn direction(&self, ui: &mut Ui) -> Option<Vec<f64>> {
        let length = Some(self.value.iter().map(|n| n * n).sum::<f64>().sqrt())
            .filter(|&length| length > 0.0)
            .unwrap_or(1.0);
        let last = self.value.len() - 1;
        let mut angles = [
            self.value[last].atan2(self.value[0]),
            if last == 2 { (self.value[1] / length).asin() } else { 0.0 },
        ]
        .map(f64::to_degrees);
        let mut is_turned = false;
        for (index, rect) in widgets::cells(self.rect, last).enumerate() {
            let (label, most) = [("Azimuth", 180.0), ("Elevation", 89.9)][index];
            let range = Range { min: -most, max: most, logarithmic: false };
            let field = widgets::Number {
                label,
                scalar: Scalar::F32,
                range,
                unit: "°",
                is_changed: self.value != self.default,
            };
            if let Some(angle) =
                field.show(ui, rect, self.id.with(label), (angles[index] * 10.0).round() / 10.0)
            {
                (angles[index], is_turned) = (angle, true);
            }
        }
        let [(across, along), (up, out)] = angles.map(|angle| angle.to_radians().sin_cos());
        let unit =
            if last == 2 { vec![along * out, up, across * out] } else { vec![along, across] };
        is_turned.then(|| unit.into_iter().map(|n| (n * length * 1e5).round() / 1e5).collect())
    }
}
