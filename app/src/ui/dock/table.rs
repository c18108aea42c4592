//! A buffer, as a table of its type.

use eframe::egui::{self, Align2, Color32, Rect, Sense, Ui, vec2};
use halflight_live::inspect::Table;

use crate::ui::{theme, widgets};

const NAME_WIDTH: f32 = 150.0;
const NUMBER_WIDTH: f32 = 74.0;
/// A scroll bar cannot tell more rows than this apart.
const PAGE: usize = 100_000;

#[derive(Default)]
pub struct TablePanel {
    page: usize,
}

impl TablePanel {
    pub fn show(&mut self, ui: &mut Ui, table: &Table) {
        // A section has a heading where its columns have names.
        let height = |section: &halflight_live::inspect::Section| {
            section.rows() + usize::from(section.has_heading())
        };
        let total: usize = table.sections.iter().map(height).sum();
        let pages = total.div_ceil(PAGE).max(1);
        self.page = self.page.min(pages - 1);
        if pages > 1 {
            let label = |page: usize| format!("From row {}", page * PAGE);
            super::toolbar(ui, |ui| {
                self.page = widgets::choice(
                    ui,
                    "Rows",
                    &label(self.page),
                    (0..pages).map(|page| (label(page), page)),
                )
                .unwrap_or(self.page);
            });
        }
        let width = |count: usize| 20.0 + NUMBER_WIDTH * (count as f32).max(1.5);
        let widths = table
            .sections
            .iter()
            .map(|it| it.columns.iter().map(|column| width(column.shape.count())).sum());
        let whole = NAME_WIDTH + widths.fold(0.0, f32::max);
        ui.spacing_mut().item_spacing.y = 0.0;
        let first = self.page * PAGE;
        egui::ScrollArea::both().auto_shrink(false).show_rows(
            ui,
            theme::LINE_HEIGHT,
            (total - first).min(PAGE),
            |ui, rows| {
                for mut row in rows.map(|row| first + row) {
                    let section = table.sections.iter().find(|section| {
                        row.checked_sub(height(section)).map(|rest| row = rest).is_none()
                    });
                    let Some(section) = section else { continue };
                    let (name, cells): (_, Vec<_>) =
                        match row.checked_sub(usize::from(section.has_heading())) {
                            None => (
                                String::new(),
                                section
                                    .columns
                                    .iter()
                                    .map(|it| (it, it.name.clone(), theme::TEXT_STRONG))
                                    .collect(),
                            ),
                            Some(row) => {
                                let cell = |(column, numbers): (_, Vec<f64>)| {
                                    let column: &halflight_compiler::Field = column;
                                    let text = column
                                        .shape
                                        .scalar()
                                        .map(|scalar| widgets::numbers(scalar, &numbers));
                                    (column, text.unwrap_or_default(), theme::of_values(&numbers))
                                };
                                (section.name(row), table.row(section, row).map(cell).collect())
                            }
                        };
                    let cells = cells
                        .into_iter()
                        .map(|(column, text, color)| (width(column.shape.count()), text, color));
                    line(
                        ui,
                        whole,
                        [(NAME_WIDTH, name, theme::TEXT_WEAK)].into_iter().chain(cells).collect(),
                    );
                }
            },
        );
    }
}

fn line(ui: &mut Ui, width: f32, cells: Vec<(f32, String, Color32)>) {
    let (rect, response) = ui.allocate_exact_size(
        vec2(width.max(ui.available_width()), theme::LINE_HEIGHT),
        Sense::hover(),
    );
    let label = || cells.iter().map(|cell| cell.1.as_str()).collect::<Vec<_>>().join(" | ");
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Row, true, label()));
    if response.hovered() {
        ui.painter().rect_filled(rect, 0, theme::RAISED);
    }
    let mut left = rect.left() + widgets::MARGIN;
    for (width, text, color) in &cells {
        let cell = Rect::from_x_y_ranges(left..=left + width - 8.0, rect.y_range());
        widgets::paint_text(ui, cell, Align2::LEFT_CENTER, text, theme::MONO, *color);
        left += width;
    }
}
