//! The built-in library: search it, read its docs, and copy an import.

use eframe::egui::{self, Align2, RichText, Sense, Ui};
use halflight_compiler::{ItemDoc, ModuleDoc};
use halflight_live::library;
use lucide_icons::Icon;

use crate::ui::{Bench, Go, theme, widgets};

type Found = Vec<(&'static ModuleDoc, Vec<&'static ItemDoc>)>;

#[derive(Default)]
pub struct LibraryPanel {
    search: String,
    /// Of that search.
    found: Option<Found>,
    /// A module's path.
    chosen: String,
}

impl LibraryPanel {
    pub fn show(&mut self, ui: &mut Ui, bench: &mut Bench) {
        let [mut left, mut right] = super::columns(ui, 250.0);
        super::toolbar(&mut left, |ui| {
            let is_changed = widgets::text_field(
                ui,
                &mut self.search,
                "Search the library",
                ui.available_width(),
            )
            .changed();
            self.found.take_if(|_| is_changed);
        });
        let found = self.found.get_or_insert_with(|| library::search(&self.search));
        let Some((module, items)) =
            found.iter().find(|(module, _)| module.path == self.chosen).or(found.first())
        else {
            return widgets::advice(&mut right, "Nothing in the library matches the search.");
        };
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(
            &mut left,
            theme::ROW_HEIGHT,
            found.len(),
            |ui, rows| {
                for (other, items) in &found[rows] {
                    let (rect, response) = widgets::labelled_row(
                        ui,
                        &other.path,
                        Sense::click(),
                        other.path == module.path,
                    );
                    let taken = widgets::paint_text(
                        ui,
                        rect,
                        Align2::RIGHT_CENTER,
                        &items.len().to_string(),
                        theme::SMALL,
                        theme::TEXT_WEAK,
                    );
                    let name = other.path.trim_start_matches("halflight::");
                    widgets::paint_text(
                        ui,
                        rect.with_max_x(rect.right() - taken - 6.0),
                        Align2::LEFT_CENTER,
                        name,
                        theme::MONO,
                        theme::TEXT,
                    );
                    if response.clicked() {
                        self.chosen.clone_from(&other.path);
                        ui.request_repaint();
                    }
                }
            },
        );
        egui::ScrollArea::vertical().id_salt(&module.path).auto_shrink(false).show(
            &mut right,
            |ui| {
                egui::Frame::NONE.inner_margin(widgets::MARGIN).show(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = 4.0;
                    heading(ui, module, None, bench);
                    ui.label(&module.summary);
                    for item in items {
                        ui.add_space(8.0);
                        heading(ui, module, Some(item), bench);
                        let code = egui::Label::new(super::code::job(&item.declaration, &[]))
                            .selectable(true)
                            .wrap();
                        egui::Frame::NONE
                            .fill(theme::DIVIDER)
                            .corner_radius(theme::RADIUS)
                            .inner_margin(6)
                            .show(ui, |ui| ui.add(code));
                        ui.label(&item.doc);
                    }
                });
            },
        );
    }
}

fn heading(ui: &mut Ui, module: &ModuleDoc, item: Option<&ItemDoc>, bench: &mut Bench) {
    let (name, import) = (item.map_or(&module.path, |item| &item.name), module.import_line(item));
    ui.horizontal(|ui| {
        ui.label(RichText::new(name).font(theme::MONO).color(theme::TEXT_STRONG));
        if widgets::icon_button(ui, Icon::Copy, &format!("Copy {import}"), false).clicked() {
            ui.ctx().copy_text(import.clone());
            bench.notices.push(halflight_live::Notice::Done(format!("Copied {import}")));
        }
        if let Some(item) = item.filter(|_| {
            widgets::icon_button(ui, Icon::FileCode, &format!("Read the source of {name}"), false)
                .clicked()
        }) {
            bench.goes.push(Go::Line(item.location.clone()));
        }
    });
}
