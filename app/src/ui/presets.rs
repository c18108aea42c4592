//! The menu of presets.

use eframe::egui::{self, Id, Key, Popup, PopupCloseBehavior, RichText, Ui};
use halflight_live::Command;
use lucide_icons::Icon;

use super::actions::Action;
use super::{Bench, theme, top_bar};

#[derive(Default)]
pub struct PresetMenu {
    new_name: String,
    wants_focus: bool,
    with_view: bool,
    keep_camera: bool,
}

fn menu_id() -> Id {
    Id::unique("presets")
}

impl PresetMenu {
    pub fn ask_for_name(&mut self, context: &egui::Context) {
        Popup::open_id(context, menu_id());
        self.wants_focus = true;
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
        let name = outline.preset.as_deref().unwrap_or("No preset");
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
        Popup::menu(&button)
            .id(menu_id())
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| self.menu(ui, bench));
    }

    fn menu(&mut self, ui: &mut Ui, bench: &mut Bench) {
        ui.set_width(260.0);
        let outline = &bench.status.outline;
        egui::ScrollArea::vertical().max_height(380.0).show(ui, |ui| {
            for name in [None].into_iter().chain(outline.presets.iter().map(Some)) {
                if ui
                    .selectable_label(
                        outline.preset.as_ref() == name,
                        name.map_or("No preset", String::as_str),
                    )
                    .clicked()
                {
                    bench.session.send(Command::LoadPreset {
                        name: name.cloned(),
                        keep_camera: self.keep_camera,
                    });
                    ui.close();
                }
            }
        });
        ui.checkbox(&mut self.keep_camera, "Leave the camera and time alone");
        ui.separator();
        let field = ui.add(
            egui::TextEdit::singleline(&mut self.new_name)
                .hint_text("Name a new preset, then press Enter")
                .desired_width(f32::INFINITY),
        );
        if std::mem::take(&mut self.wants_focus) {
            field.request_focus();
            self.wants_focus = ui.is_sizing_pass();
        }
        if field.lost_focus()
            && ui.input(|input| input.key_pressed(Key::Enter))
            && !self.new_name.trim().is_empty()
        {
            let name = std::mem::take(&mut self.new_name).trim().to_owned();
            bench.session.send(Command::SavePreset {
                name,
                with_view: self.with_view,
                replace: false,
            });
            ui.close();
        }
        ui.checkbox(&mut self.with_view, "Save the camera and time too");
        if outline.preset.is_some() {
            Action::SavePreset.menu_item(ui, bench);
        }
    }
}
