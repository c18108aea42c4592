//! The command palette: every action, preset, scene, target and file, by a few typed letters.

use eframe::egui::{self, Align2, Id, Key, Modifiers, Rect, Sense, Ui, vec2};
use halflight_compiler::Location;
use halflight_live::Command;
use lucide_icons::Icon;

use super::{Action, Bench, Go, theme, top_bar, widgets};

const MOST_SHOWN: usize = 12;

#[derive(Default)]
pub struct Palette {
    /// The search, and which result is chosen. `None` while it is closed.
    open: Option<(String, usize)>,
    /// Each scene's argument and name.
    scenes: Vec<(String, String)>,
}

enum Effect {
    Act(Action),
    Send(Command),
    Go(Go),
}

struct Entry {
    icon: Icon,
    label: String,
    keys: String,
    effect: Effect,
}

impl Palette {
    pub fn toggle(&mut self) {
        self.open = self.open.is_none().then(Default::default);
        self.scenes = top_bar::named_scenes();
    }

    fn entries(&self, ui: &Ui, bench: &Bench) -> Vec<Entry> {
        let outline = &bench.status.outline;
        let actions = Action::all()
            .filter(|it| it.is_enabled(bench.status) && *it != Action::Palette)
            .map(|it| Entry {
                icon: it.icon(),
                label: it.label().to_owned(),
                keys: it.keys(ui),
                effect: Effect::Act(it),
            });
        let entry = |icon, label, effect| Entry { icon, label, keys: String::new(), effect };
        let presets = outline.presets.iter().map(|name| {
            let command = Command::LoadPreset { name: Some(name.clone()), keep_camera: false };
            entry(Icon::SlidersHorizontal, format!("Load the preset {name}"), Effect::Send(command))
        });
        let scenes = self.scenes.iter().map(|(argument, name)| {
            entry(
                Icon::Box,
                format!("Open the scene {name}"),
                Effect::Send(Command::Open(argument.clone())),
            )
        });
        let targets = outline.targets.iter().map(|it| {
            entry(
                Icon::Image,
                format!("Show the target {}", it.name),
                Effect::Go(Go::Target(it.name.clone(), None)),
            )
        });
        let files = outline.sources.iter().map(|(name, source)| {
            entry(
                Icon::FileCode,
                format!("Go to the file {name}"),
                Effect::Go(Go::Line(Location::new(&source.file, 0..0))),
            )
        });
        actions.chain(presets).chain(scenes).chain(targets).chain(files).collect()
    }

    pub fn show(&mut self, ui: &mut Ui, area: Rect, bench: &mut Bench) {
        let Some((mut search, chosen)) = self.open.take() else { return };
        let [up, down, enter, escape] = [Key::ArrowUp, Key::ArrowDown, Key::Enter, Key::Escape]
            .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let mut chosen = (chosen + usize::from(down)).saturating_sub(usize::from(up));
        let mut picked = None;
        let place = egui::Area::new(Id::unique("palette"))
            .pivot(Align2::CENTER_TOP)
            .fixed_pos(area.center_top() + vec2(0.0, 48.0));
        let card = place.order(egui::Order::Foreground).show(ui.ctx(), |ui| {
            theme::card().stroke((1.0, theme::HOVERED)).show(ui, |ui| {
                ui.set_width(460.0_f32.min(area.width() - 40.0));
                let field = widgets::text_field(
                    ui,
                    &mut search,
                    "Type a command, preset, scene, target or file",
                    ui.available_width(),
                );
                field.request_focus();
                chosen *= usize::from(!field.changed());
                let mut entries = self.entries(ui, bench);
                let words = search.to_lowercase();
                entries.retain(|entry| {
                    words.split_whitespace().all(|word| entry.label.to_lowercase().contains(word))
                });
                chosen = chosen.min(entries.len().saturating_sub(1));
                ui.spacing_mut().item_spacing.y = 0.0;
                ui.add_space(4.0);
                if entries.is_empty() {
                    widgets::advice(ui, "Nothing matches.");
                }
                for (index, entry) in entries
                    .into_iter()
                    .enumerate()
                    .skip(chosen.saturating_sub(MOST_SHOWN - 1))
                    .take(MOST_SHOWN)
                {
                    if row(ui, &entry, index == chosen) || enter && index == chosen {
                        picked = Some(entry.effect);
                    }
                }
            });
        });
        let is_left =
            ui.input(|input| input.pointer.any_pressed()) && !card.response.contains_pointer();
        match picked {
            Some(Effect::Act(action)) => bench.actions.push(action),
            Some(Effect::Send(command)) => _ = bench.session.send(command),
            Some(Effect::Go(go)) => bench.goes.push(go),
            None => self.open = (!escape && !is_left).then_some((search, chosen)),
        }
        if self.open.is_none() {
            ui.memory_mut(egui::Memory::stop_text_input);
            ui.request_repaint();
        }
    }
}

/// Gives whether it was clicked.
fn row(ui: &mut Ui, entry: &Entry, is_chosen: bool) -> bool {
    let (rect, response) = widgets::labelled_row(ui, &entry.label, Sense::click(), is_chosen);
    widgets::paint_icon(ui, rect.left_center() + vec2(6.0, 0.0), entry.icon, theme::TEXT_WEAK);
    let taken = widgets::paint_text(
        ui,
        rect,
        Align2::RIGHT_CENTER,
        &entry.keys,
        theme::SMALL,
        theme::TEXT_WEAK,
    );
    let room = rect.with_min_x(rect.left() + 22.0).with_max_x(rect.right() - taken - 6.0);
    widgets::paint_text(
        ui,
        room,
        Align2::LEFT_CENTER,
        &entry.label,
        theme::BODY,
        theme::TEXT_STRONG,
    );
    response.clicked()
}
