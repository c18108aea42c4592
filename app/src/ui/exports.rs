//! The menu of screenshots and exports, and the card that follows a capture.

use std::sync::Arc;

use eframe::egui::{
    self, Align, Align2, Id, Layout, Popup, PopupCloseBehavior, Rect, RichText, Ui, vec2,
};
use halflight_compiler::export::Target;
use halflight_live::{Command, Export, Taken, Written};
use halflight_project::capture::Form;
use lucide_icons::Icon;

use super::{Action, Bench, theme, widgets};

pub struct Exports {
    /// Used for pictures while `has_own_size`.
    size: [u32; 2],
    has_own_size: bool,
    note: String,
    /// The capture whose card was closed.
    dismissed: Option<Arc<Taken>>,
}

impl Default for Exports {
    fn default() -> Self {
        Self { size: [3840, 2160], has_own_size: false, note: String::new(), dismissed: None }
    }
}

fn bytes(count: usize) -> String {
    if count < 1_000_000 {
        format!("{:.1} kB", count as f64 / 1e3)
    } else {
        format!("{:.1} MB", count as f64 / 1e6)
    }
}

impl Exports {
    /// The export that an action stands for, if it stands for one.
    pub fn export(&mut self, action: Action) -> Option<Export> {
        let size = Some(self.size).filter(|_| self.has_own_size);
        match action {
            Action::Capture => {
                self.note.clear();
                Some(Export::Capture)
            }
            Action::SavePicture => Some(Export::Png { size }),
            Action::CopyPicture => Some(Export::Clipboard { size }),
            Action::SaveValues => Some(Export::Exr { size }),
            Action::ExportShaders(target) => Some(Export::Shaders(target)),
            _ => None,
        }
    }

    pub fn buttons(&mut self, ui: &mut Ui, bench: &mut Bench) {
        Action::Capture.button(ui, bench);
        let button = widgets::icon_button(ui, Icon::Camera, "Save and export", false);
        Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            ui.set_width(280.0);
            [Action::SavePicture, Action::CopyPicture, Action::SaveValues]
                .into_iter()
                .for_each(|action| action.menu_item(ui, bench));
            ui.separator();
            ui.horizontal(|ui| {
                ui.checkbox(&mut self.has_own_size, "At another size");
                self.size.iter_mut().for_each(|side| {
                    _ = ui
                        .add_enabled(self.has_own_size, egui::DragValue::new(side).range(1..=16384))
                });
            });
            ui.separator();
            Target::ALL
                .into_iter()
                .for_each(|target| Action::ExportShaders(target).menu_item(ui, bench));
        });
    }

    pub fn card(&mut self, ui: &Ui, area: Rect, bench: &mut Bench) {
        let is_dismissed = |taken: &&Arc<Taken>| {
            self.dismissed.as_ref().is_some_and(|dismissed| Arc::ptr_eq(dismissed, taken))
        };
        let Some(taken) = bench.status.taken.as_ref().filter(|taken| !is_dismissed(taken)) else {
            return;
        };
        let place = egui::Area::new(Id::unique("capture"))
            .pivot(Align2::RIGHT_TOP)
            .fixed_pos(area.right_top() + vec2(-8.0, 8.0));
        place.order(egui::Order::Foreground).show(ui.ctx(), |ui| {
            theme::card().show(ui, |ui| {
                ui.set_width(380.0);
                ui.spacing_mut().item_spacing.y = 5.0;
                ui.horizontal(|ui| {
                    let title = taken
                        .written
                        .as_ref()
                        .map_or("The capture is not written yet".to_owned(), |written| {
                            format!("Captured: {}", bytes(written.bytes))
                        });
                    ui.label(RichText::new(title).color(theme::TEXT_STRONG));
                    if ui
                        .with_layout(Layout::right_to_left(Align::Center), |ui| {
                            widgets::icon_button(ui, Icon::X, "Close", false)
                        })
                        .inner
                        .clicked()
                    {
                        self.dismissed = Some(taken.clone());
                    }
                });
                self.details(ui, taken, bench);
            });
        });
    }

    fn details(&mut self, ui: &mut Ui, taken: &Taken, bench: &mut Bench) {
        let mono =
            |text: &str| egui::Label::new(RichText::new(text).font(theme::MONO)).selectable(true);
        let form = taken.written.as_ref().map(|written| written.form);
        if let Some(Written { path, files, .. }) = &taken.written {
            ui.add(mono(&halflight_project::display(path)));
            egui::CollapsingHeader::new(format!("{} files", files.len())).id_salt("files").show(
                ui,
                |ui| {
                    egui::ScrollArea::vertical()
                        .max_height(200.0)
                        .min_scrolled_height(200.0)
                        .show_rows(ui, 14.0, files.len(), |ui, rows| {
                            files[rows].iter().for_each(|(name, size)| {
                                _ = ui.add(mono(&format!("{:>9}  {name}", bytes(*size))).truncate())
                            });
                        });
                },
            );
        }
        let asks_consent = form != Some(Form::Whole) && !taken.outside.is_empty();
        if asks_consent {
            ui.label(
                RichText::new("The scene uses files from outside the project:")
                    .color(theme::WARNING),
            );
            egui::ScrollArea::vertical()
                .id_salt("outside")
                .max_height(120.0)
                .show(ui, |ui| taken.outside.iter().for_each(|file| _ = ui.add(mono(file))));
        }
        ui.add(
            egui::TextEdit::multiline(&mut self.note)
                .hint_text("A note for the reader (optional)")
                .desired_rows(2)
                .desired_width(f32::INFINITY),
        );
        ui.horizontal(|ui| {
            let whole = if asks_consent { "Include those files" } else { "Write the whole form" };
            let offers = [
                (form.filter(|_| self.note != taken.capture.note), "Add the note"),
                (Some(Form::Whole).filter(|_| form != Some(Form::Whole)), whole),
                (
                    Some(Form::Small).filter(|_| form != Some(Form::Small)),
                    "Write one with no sources",
                ),
            ];
            for (form, label) in offers {
                if let Some(form) = form.filter(|_| ui.button(label).clicked()) {
                    bench.session.send(Command::WriteCapture { note: self.note.clone(), form });
                }
            }
            if let Some(written) =
                taken.written.as_ref().filter(|_| ui.button("Copy the report").clicked())
            {
                ui.ctx().copy_text(written.report.clone());
            }
        });
    }
}
