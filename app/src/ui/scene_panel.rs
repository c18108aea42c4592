//! The scene's passes, targets and files.

use std::collections::{BTreeSet, HashMap};

use eframe::egui::{self, Align2, Color32, Rect, Response, Sense, Ui, vec2};
use halflight_compiler::{Location, Range, Scalar};
use halflight_live::{Command, Cue, Target};
use halflight_plan::{Pass, PassMode};
use lucide_icons::Icon;

use super::picture::PictureTexture;
use super::{Bench, Go, theme, widgets};

#[derive(Default)]
pub struct ScenePanel {
    /// The passes that show what they read and write.
    unfolded: BTreeSet<String>,
    previews: HashMap<String, PictureTexture>,
    /// The textures whose rows are in sight, and those that the session was last told of.
    in_sight: Vec<String>,
    asked: Vec<String>,
}

impl ScenePanel {
    pub fn show(&mut self, ui: &mut Ui, bench: &mut Bench) {
        let outline = &bench.status.outline;
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            if section(ui, "Passes", outline.passes.len(), true, bench) {
                outline.passes.iter().for_each(|pass| self.pass(ui, pass, bench));
            }
            if section(ui, "Targets", outline.targets.len(), true, bench) {
                outline.targets.iter().for_each(|target| self.target(ui, target, None, bench));
            }
            if !outline.assets.is_empty()
                && section(ui, "Replaced assets", outline.assets.len(), true, bench)
            {
                outline.assets.iter().for_each(|(name, path)| asset(ui, name, path, bench));
            }
            if section(ui, "Files", outline.files.len(), outline.is_lone, bench) {
                outline.files.iter().for_each(|name| file(ui, name, bench));
            }
            if section(ui, "Loop budget", 0, false, bench) {
                let (rect, response) = widgets::row(ui, Sense::hover());
                let range = Range { min: 1e3, max: 1e8, logarithmic: true };
                let field = widgets::Number {
                    label: "Iterations",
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

    /// Has the session keep previews of the textures that were in sight, and of no others.
    pub fn ask(&mut self, bench: &Bench) {
        let in_sight = std::mem::take(&mut self.in_sight);
        if in_sight != self.asked {
            self.asked.clone_from(&in_sight);
            bench.session.cue(Cue::Preview(in_sight));
        }
    }

    fn pass(&mut self, ui: &mut Ui, pass: &Pass, bench: &mut Bench) {
        let is_open = self.unfolded.contains(&pass.name);
        let (rect, response) =
            widgets::labelled_row(ui, &format!("Pass {}", pass.name), Sense::click(), false);
        let mut room = rect.with_min_x(rect.left() + 26.0);
        let modes = [
            (PassMode::Muted, Icon::EyeOff, "Mute"),
            (PassMode::Wireframe, Icon::Grid3x3, "Wireframe of"),
        ];
        for (mode, icon, verb) in modes.into_iter().take(if pass.is_compute { 1 } else { 2 }) {
            let is_on = pass.mode == Some(mode);
            if is_on || response.contains_pointer() {
                room.max.x -= 20.0;
                let button = Rect::from_min_size(room.right_top(), vec2(20.0, 20.0));
                if widgets::icon_button_at(
                    ui,
                    button,
                    response.id.with(verb),
                    icon,
                    &format!("{verb} {}", pass.name),
                    is_on,
                )
                .clicked()
                {
                    bench
                        .session
                        .send(Command::PassMode(pass.name.clone(), Some(mode).filter(|_| !is_on)));
                }
            }
        }
        if ui.is_rect_visible(rect) {
            let icon = if is_open {
                Icon::ChevronDown
            } else if pass.is_compute {
                Icon::Cpu
            } else {
                Icon::Layers2
            };
            widgets::paint_icon(ui, rect.left_center() + vec2(14.0, 0.0), icon, theme::TEXT_WEAK);
            widgets::paint_text(
                ui,
                room,
                Align2::LEFT_CENTER,
                &pass.name,
                theme::BODY,
                if pass.is_active { theme::TEXT } else { theme::TEXT_WEAK },
            );
        }
        let off = if pass.is_active || pass.mode == Some(PassMode::Muted) {
            ""
        } else {
            "\nSwitched off by its `when`"
        };
        let response = response.on_hover_text(format!("{}{off}", pass.name));
        if response.clicked() && !self.unfolded.remove(&pass.name) {
            self.unfolded.insert(pass.name.clone());
        }
        response.context_menu(|ui| {
            let ways = [
                ("Trace this pass", Some(Go::Trace(pass.name.clone()))),
                ("Go to its entry point", pass.location.clone().map(Go::Line)),
                ("See its composed WGSL", Some(Go::Composed(pass.name.clone()))),
            ];
            bench.goes.extend(
                ways.into_iter()
                    .filter_map(|(label, go)| go.filter(|_| ui.button(label).clicked())),
            );
        });
        let uses = [("reads", &pass.reads), ("writes", &pass.writes)];
        for (verb, name) in uses
            .iter()
            .flat_map(|(verb, names)| names.iter().map(move |name| (*verb, name)))
            .filter(|_| is_open)
        {
            let targets = &bench.status.outline.targets;
            let named = |name: &str| targets.iter().find(|target| target.name == name);
            if let Some(target) = named(name).or_else(|| named(name.strip_suffix("_previous")?)) {
                self.target(ui, target, Some((pass, verb, name)), bench);
            }
        }
    }

    /// Under a pass, it has what the pass does with it and the name that it does that by.
    fn target(
        &mut self,
        ui: &mut Ui,
        target: &Target,
        under: Option<(&Pass, &str, &String)>,
        bench: &mut Bench,
    ) {
        let playback = &bench.status.playback;
        let after = under.map(|(pass, ..)| pass.name.clone());
        let is_shown =
            playback.shown.as_ref().map_or(target.is_output, |name| *name == target.name)
                && playback.lens.as_ref().and_then(|lens| lens.after.as_ref()) == after.as_ref();
        let label = under.map_or(format!("Target {}", target.name), |(pass, verb, name)| {
            format!("{} {verb} {name}", pass.name)
        });
        let (rect, response) = widgets::labelled_row(ui, &label, Sense::click(), false);
        if !ui.is_rect_visible(rect) {
            return;
        }
        let thumbnail = Rect::from_min_size(
            rect.min + vec2(if under.is_some() { 26.0 } else { 8.0 }, 0.0),
            vec2(34.0, rect.height()),
        );
        self.in_sight.extend(target.layout.map(|_| target.name.clone()));
        let preview = bench.status.previews.get(&target.name);
        let texture = self.previews.entry(target.name.clone()).or_default();
        match preview {
            Some(preview) => texture.paint(ui.painter(), thumbnail, preview),
            None => widgets::paint_icon(
                ui,
                thumbnail.center(),
                if target.layout.is_some() { Icon::Image } else { Icon::Database },
                theme::TEXT_WEAK,
            ),
        }
        let detail =
            under.map_or(if target.is_history { "history" } else { "" }, |(_, verb, _)| verb);
        let taken = widgets::paint_text(
            ui,
            rect,
            Align2::RIGHT_CENTER,
            detail,
            theme::SMALL,
            theme::TEXT_WEAK,
        );
        let room = rect.with_min_x(thumbnail.right() + 6.0).with_max_x(rect.right() - taken - 2.0);
        let name = under.map_or(&target.name, |(.., name)| name);
        widgets::paint_text(
            ui,
            room,
            Align2::LEFT_CENTER,
            name,
            theme::BODY,
            if is_shown { theme::ACCENT } else { theme::TEXT },
        );
        let response = response.on_hover_ui(|ui| {
            ui.label(format!("{name}\n{}", target.description));
            if let Some(preview) = preview {
                let (_, rect) =
                    ui.allocate_space(2.0 * vec2(preview.size[0] as f32, preview.size[1] as f32));
                texture.paint(ui.painter(), rect, preview);
            }
        });
        bench.goes.extend(response.clicked().then(|| Go::Target(target.name.clone(), after)));
    }
}

fn asset(ui: &mut Ui, name: &str, path: &str, bench: &mut Bench) {
    let (rect, response) = item(ui, Icon::FileImage, name, theme::ACCENT, Sense::hover());
    let (button, id) =
        (rect.with_min_x(rect.right() - 20.0), response.on_hover_text(path).id.with("undo"));
    if widgets::icon_button_at(ui, button, id, Icon::X, "Stop replacing it", false).clicked() {
        bench.session.send(Command::Asset(name.to_owned(), None));
    }
}

fn file(ui: &mut Ui, name: &str, bench: &mut Bench) {
    let outline = &bench.status.outline;
    let source = outline.sources.get(name);
    let replaced = outline.replaced_modules.iter().find(|(_, file)| *file == name);
    let hint = replaced.map_or(name.to_owned(), |(module, _)| {
        format!("{name}\nStands in for the built-in {module}")
    });
    let color = match source {
        Some(source) if source.has_draft => theme::ACCENT,
        _ if name.starts_with("builtin:") => theme::TEXT_WEAK,
        _ => theme::TEXT,
    };
    let icon = if replaced.is_some() { Icon::FilePen } else { Icon::File };
    let (_, response) =
        item(ui, icon, name.rsplit(['/', '\\']).next().unwrap_or(name), color, Sense::click());
    let source = source.filter(|_| response.on_hover_text(hint).clicked());
    bench.goes.extend(source.map(|source| Go::Line(Location::new(&source.file, 0..0))));
}

/// Draws a heading, and gives whether its section is open.
fn section(ui: &mut Ui, title: &str, count: usize, by_default: bool, bench: &mut Bench) -> bool {
    let toggled = &mut bench.layout.toggled;
    let is_open = by_default != toggled.contains(title);
    if widgets::heading(
        ui,
        title,
        &if count > 0 { count.to_string() } else { String::new() },
        is_open,
    ) {
        _ = toggled.remove(title) || toggled.insert(title.to_owned());
        ui.request_repaint();
    }
    is_open
}

fn item(ui: &mut Ui, icon: Icon, name: &str, color: Color32, sense: Sense) -> (Rect, Response) {
    let (rect, response) = widgets::labelled_row(ui, name, sense, false);
    if ui.is_rect_visible(rect) {
        widgets::paint_icon(
            ui,
            rect.left_center() + vec2(14.0, 0.0),
            icon,
            if color == theme::TEXT { theme::TEXT_WEAK } else { color },
        );
        widgets::paint_text(
            ui,
            rect.with_min_x(rect.left() + 26.0),
            Align2::LEFT_CENTER,
            name,
            theme::BODY,
            color,
        );
    }
    (rect, response)
}
