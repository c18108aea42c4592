//! The scene's passes, targets and files.

use eframe::egui::{self, Align2, Color32, Id, Rect, Response, Sense, Ui, vec2};
use halflight_compiler::{Range, Scalar};
use halflight_live::{Command, Cue};
use lucide_icons::Icon;

use super::{Bench, theme, widgets};

pub fn show(ui: &mut Ui, bench: &mut Bench) {
    let outline = &bench.status.outline;
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        if section(ui, "Passes", outline.passes.len(), true) {
            for pass in &outline.passes {
                let (icon, color) = if pass.is_active {
                    (Icon::Layers2, theme::TEXT)
                } else {
                    (Icon::EyeOff, theme::TEXT_WEAK)
                };
                let hint = if pass.is_active {
                    pass.name.clone()
                } else {
                    format!("{}\nSwitched off by its `when`", pass.name)
                };
                item(ui, icon, &pass.name, color, Sense::hover()).1.on_hover_text(hint);
            }
        }
        if section(ui, "Targets", outline.targets.len(), true) {
            targets(ui, bench);
        }
        if !outline.assets.is_empty() && section(ui, "Replaced assets", outline.assets.len(), true)
        {
            for (name, path) in &outline.assets {
                let (rect, response) =
                    item(ui, Icon::FileImage, name, theme::ACCENT, Sense::hover());
                let button = rect.with_min_x(rect.right() - 20.0);
                if widgets::icon_button_at(
                    ui,
                    button,
                    response.on_hover_text(path).id.with("undo"),
                    Icon::X,
                    "Stop replacing it",
                    false,
                )
                .clicked()
                {
                    bench.session.send(Command::Asset(name.clone(), None));
                }
            }
        }
        if section(ui, "Files", outline.files.len(), outline.is_lone) {
            for file in &outline.files {
                let replaced = outline.replaced_modules.iter().find(|(_, name)| *name == file);
                let hint = replaced.map_or(file.clone(), |(module, _)| {
                    format!("{file}\nStands in for the built-in {module}")
                });
                let color =
                    if file.starts_with("builtin:") { theme::TEXT_WEAK } else { theme::TEXT };
                let icon = if replaced.is_some() { Icon::FilePen } else { Icon::File };
                item(
                    ui,
                    icon,
                    file.rsplit(['/', '\\']).next().unwrap_or(file),
                    color,
                    Sense::hover(),
                )
                .1
                .on_hover_text(hint);
            }
        }
        if section(ui, "Loop budget", 0, false) {
            let (rect, response) = widgets::row(ui, Sense::hover());
            let range = Range { min: 1e3, max: 1e8, logarithmic: true };
            let field = widgets::Number {
                label: "Loop budget",
                scalar: Scalar::U32,
                range,
                unit: "",
                is_changed: false,
            };
            if let Some(budget) =
                field.show(ui, rect, response.id.with("budget"), outline.loop_budget.into())
            {
                bench.session.send(Command::LoopBudget(budget as u32));
            }
        }
    });
}

fn targets(ui: &mut Ui, bench: &Bench) {
    let shown = &bench.status.playback.shown;
    for target in &bench.status.outline.targets {
        let is_shown = shown.as_ref().map_or(target.is_output, |name| *name == target.name);
        let icon = if target.is_history {
            Icon::History
        } else if target.layout.is_some() {
            Icon::Image
        } else {
            Icon::Database
        };
        let sense = if target.layout.is_some() { Sense::click() } else { Sense::hover() };
        let (_, response) =
            item(ui, icon, &target.name, if is_shown { theme::ACCENT } else { theme::TEXT }, sense);
        let history = if target.is_history { "\nHistory: kept from frame to frame" } else { "" };
        if response
            .on_hover_text(format!("{}\n{}{history}", target.name, target.description))
            .clicked()
        {
            bench.session.cue(Cue::Show(Some(target.name.clone()).filter(|_| !is_shown)));
        }
    }
}

/// Draws a heading, and gives whether its section is open.
fn section(ui: &mut Ui, title: &str, count: usize, by_default: bool) -> bool {
    let id = Id::unique(("section", title));
    let is_open = ui.data(|data| data.get_temp(id)).unwrap_or(by_default);
    if widgets::heading(
        ui,
        title,
        &if count > 0 { count.to_string() } else { String::new() },
        is_open,
    ) {
        ui.data_mut(|data| data.insert_temp(id, !is_open));
        ui.request_repaint();
    }
    is_open
}

fn item(ui: &mut Ui, icon: Icon, name: &str, color: Color32, sense: Sense) -> (Rect, Response) {
    let (rect, response) = widgets::row(ui, sense);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, name));
    if ui.is_rect_visible(rect) {
        widgets::paint_icon(
            ui,
            rect.left_center() + vec2(22.0, 0.0),
            icon,
            if color == theme::TEXT { theme::TEXT_WEAK } else { color },
        );
        widgets::paint_text(
            ui,
            rect.with_min_x(rect.left() + 35.0),
            Align2::LEFT_CENTER,
            name,
            theme::BODY,
            color,
        );
    }
    (rect, response)
}
