//! The menu of presets.

use std::collections::HashMap;

use eframe::egui::{
    self, Align2, Id, Key, Popup, PopupCloseBehavior, Rect, RichText, Sense, Ui, vec2,
};
use halflight_live::{Command, Reference};
use lucide_icons::Icon;

use super::actions::Action;
use super::picture::PictureTexture;
use super::{Bench, theme, top_bar, widgets};

const THUMBNAIL: egui::Vec2 = vec2(64.0, 36.0);

#[derive(Default)]
pub struct PresetMenu {
    /// For a new preset, or for the one that is being renamed.
    name: String,
    renaming: Option<String>,
    wants_focus: bool,
    with_view: bool,
    keep_camera: bool,
    /// The presets that thumbnails were last asked for, while the menu is open.
    listed: Option<Vec<String>>,
    thumbnails: HashMap<String, PictureTexture>,
}

fn menu_id() -> Id {
    Id::unique("presets")
}

impl PresetMenu {
    pub fn ask_for_name(&mut self, context: &egui::Context) {
        Popup::open_id(context, menu_id());
        (self.wants_focus, self.renaming) = (true, None);
    }

    /// Saves over the current preset, or asks for a name if there is none.
    pub fn save(&mut self, context: &egui::Context, bench: &mut Bench) {
        let outline = &bench.status.outline;
        match outline.preset.clone().filter(|name| outline.presets.contains(name)) {
            Some(name) => {
                _ = bench.session.send(Command::SavePreset {
                    name,
                    with_view: self.with_view,
                    replace: true,
                })
            }
            None => self.ask_for_name(context),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, bench: &mut Bench) {
        let outline = &bench.status.outline;
        let name = outline
            .preset
            .as_deref()
            .map_or("No preset", |name| name.rsplit(['/', '\\']).next().unwrap_or(name));
        let text = if outline.has_unsaved {
            RichText::new(format!("{name} •")).color(theme::ACCENT)
        } else {
            RichText::new(name)
        };
        let button =
            top_bar::menu_button(ui, Icon::Bookmark, text).on_hover_text(if outline.has_unsaved {
                "Presets. There are unsaved changes."
            } else {
                "Presets"
            });
        let menu = Popup::menu(&button)
            .id(menu_id())
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        if menu.show(|ui| self.menu(ui, bench)).is_none() {
            (self.listed, self.renaming) = (None, None);
        }
    }

    fn menu(&mut self, ui: &mut Ui, bench: &mut Bench) {
        ui.set_width(320.0);
        let outline = &bench.status.outline;
        if self.listed.as_ref() != Some(&outline.presets) {
            self.listed = Some(outline.presets.clone());
            bench.session.send(Command::DrawThumbnails);
        }
        egui::ScrollArea::vertical().max_height(400.0).min_scrolled_height(400.0).show(ui, |ui| {
            [None]
                .into_iter()
                .chain(outline.presets.iter().map(Some))
                .for_each(|name| self.row(ui, bench, name));
        });
        ui.checkbox(&mut self.keep_camera, "Leave the camera and time alone");
        ui.separator();
        let hint = self
            .renaming
            .as_ref()
            .map_or("Name a new preset, then press Enter".to_owned(), |name| {
                format!("Rename {name} to…")
            });
        let field = ui.add(
            egui::TextEdit::singleline(&mut self.name).hint_text(hint).desired_width(f32::INFINITY),
        );
        if std::mem::take(&mut self.wants_focus) {
            field.request_focus();
            self.wants_focus = ui.is_sizing_pass();
        }
        if field.lost_focus()
            && ui.input(|input| input.key_pressed(Key::Enter))
            && !self.name.trim().is_empty()
        {
            let typed = std::mem::take(&mut self.name).trim().to_owned();
            bench.session.send(match self.renaming.take() {
                Some(name) => Command::RenamePreset { name, to: typed },
                None => {
                    Command::SavePreset { name: typed, with_view: self.with_view, replace: false }
                }
            });
            ui.close();
        }
        ui.checkbox(&mut self.with_view, "Save the camera and time too");
        if outline.preset.is_some() {
            Action::SavePreset.menu_item(ui, bench);
        }
        ui.separator();
        Action::CompareWithBefore.menu_item(ui, bench);
        Action::WriteToSource.menu_item(ui, bench);
    }

    fn row(&mut self, ui: &mut Ui, bench: &mut Bench, name: Option<&String>) {
        let outline = &bench.status.outline;
        let label = name.map_or("No preset", String::as_str);
        let (rect, response) = ui.allocate_exact_size(
            vec2(ui.available_width(), if name.is_some() { 40.0 } else { 26.0 }),
            Sense::click(),
        );
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, label));
        if response.contains_pointer() {
            ui.painter().rect_filled(rect, theme::RADIUS, theme::FIELD);
        }
        if let Some(name) = name {
            let frame = Align2::LEFT_CENTER.align_size_within_rect(THUMBNAIL, rect.shrink(2.0));
            ui.painter().rect_filled(frame, 2, theme::PANEL);
            if let Some(picture) = bench.status.thumbnails.get(&outline.preset_folder.join(name)) {
                self.thumbnails.entry(name.clone()).or_default().paint(
                    ui.painter(),
                    frame,
                    picture,
                );
            }
        }
        let mut text = rect.with_min_x(rect.left() + THUMBNAIL.x + 12.0);
        let mut button = |ui: &mut Ui, icon, label: &str| {
            text.max.x -= 24.0;
            let place =
                Rect::from_center_size(text.right_center() + vec2(10.0, 0.0), vec2(24.0, 22.0));
            response.contains_pointer()
                && widgets::icon_button_at(ui, place, response.id.with(label), icon, label, false)
                    .clicked()
        };
        if let Some(name) = name {
            if button(ui, Icon::Trash2, "Delete") {
                bench.session.send(Command::DeletePreset(name.clone()));
            }
            if button(ui, Icon::Copy, "Duplicate") {
                bench.session.send(Command::DuplicatePreset(name.clone()));
            }
            if button(ui, Icon::Pencil, "Rename") {
                (self.renaming, self.wants_focus) = (Some(name.clone()), true);
            }
        }
        if button(ui, Icon::Columns2, "Compare with this") {
            bench.session.send(Command::Compare(Some(Reference::Preset(name.cloned()))));
            ui.close();
        }
        widgets::paint_text(
            ui,
            text,
            Align2::LEFT_CENTER,
            label,
            theme::BODY,
            if outline.preset.as_ref() == name { theme::ACCENT } else { theme::TEXT },
        );
        if response.clicked() {
            bench
                .session
                .send(Command::LoadPreset { name: name.cloned(), keep_camera: self.keep_camera });
            ui.close();
        }
    }
}
