//! The scene, the preset, and time.

use eframe::egui::{self, Align, Layout, Popup, RichText, Sense, Ui, vec2};
use halflight_live::{Command, Cue};
use halflight_project::Scene;
use lucide_icons::Icon;

use super::actions::Action;
use super::dock::Tab;
use super::exports::Exports;
use super::presets::PresetMenu;
use super::{Bench, theme, widgets};

/// A flat button that opens a menu.
const PANELS_WIDTH: f32 = 130.0;
const CLOCK_WIDTH: f32 = 170.0;

pub fn menu_button(ui: &mut Ui, icon: Icon, text: RichText) -> egui::Response {
    let contents = (
        widgets::icon(icon).color(theme::TEXT_WEAK),
        text,
        widgets::icon(Icon::ChevronDown).size(11.0).color(theme::TEXT_WEAK),
    );
    ui.add(egui::Button::new(contents).frame_when_inactive(false))
}

pub fn show(ui: &mut Ui, bench: &mut Bench, presets: &mut PresetMenu, exports: &mut Exports) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let button = menu_button(
            ui,
            Icon::Box,
            RichText::new(&bench.status.outline.name).color(theme::TEXT_STRONG),
        );
        Popup::menu(&button).show(|ui| scene_menu(ui, bench));
        presets.show(ui, bench);
        ui.add_space(18.0);
        for action in [Action::Restart, Action::StepBack, Action::PlayOrPause, Action::StepForward]
        {
            action.button(ui, bench);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for action in [
                Action::Palette,
                Action::TogglePanels,
                Action::ResetCamera,
                Action::Redo,
                Action::Undo,
            ] {
                action.button(ui, bench);
            }
            ui.add_space(8.0);
            exports.buttons(ui, bench);
            ui.add_space(8.0);
            // A narrow window leaves these to their keys and the palette.
            if ui.available_width() < PANELS_WIDTH {
                return;
            }
            Tab::ALL.into_iter().rev().for_each(|(tab, _)| Action::Show(tab).button(ui, bench));
            if ui.available_width() < CLOCK_WIDTH {
                return;
            }
            ui.spacing_mut().item_spacing.x = 8.0;
            ui.add_space(6.0);
            let state = bench.status.playback.state;
            ui.label(
                RichText::new(format!("#{:<5}", state.index()))
                    .font(theme::MONO)
                    .color(theme::TEXT_WEAK),
            )
            .on_hover_text("Frame");
            ui.label(
                RichText::new(format!("{:6.2} s", state.time))
                    .font(theme::MONO)
                    .color(theme::TEXT_STRONG),
            );
            scrubber(ui, bench);
        });
    });
}

/// The argument and the name of each scene that can be opened by name.
pub fn named_scenes() -> Vec<(String, String)> {
    let scene =
        |name: String| Some((Scene::by_name(&name, &[], &crate::PRESETS).ok()?.argument, name));
    Scene::names().unwrap_or_default().into_iter().filter_map(scene).collect()
}

fn scene_menu(ui: &mut Ui, bench: &mut Bench) {
    ui.set_min_width(220.0);
    Action::Open.menu_item(ui, bench);
    let named = named_scenes();
    let is_other = |argument: &String| !named.iter().any(|(known, _)| known == argument);
    let recent = halflight_project::recent::list(&halflight_project::data_folder())
        .into_iter()
        .filter(is_other);
    let recent = recent
        .map(|argument| (argument.clone(), halflight_project::display(argument.as_ref())))
        .collect();
    for (title, scenes) in [("Scenes", &named), ("Recent", &recent)]
        .into_iter()
        .filter(|(_, scenes)| !scenes.is_empty())
    {
        ui.separator();
        ui.label(RichText::new(title).small().weak());
        for (argument, name) in scenes {
            if ui.button(name).clicked() {
                bench.session.send(Command::Open(argument.clone()));
            }
        }
    }
}

/// Spans the scene's duration, and moves on by one span whenever time runs past its end.
fn scrubber(ui: &mut Ui, bench: &mut Bench) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width().max(20.0), 22.0), Sense::click_and_drag());
    let track = rect.shrink2(vec2(10.0, 9.5));
    let mut time = bench.status.playback.state.time;
    response.widget_info(|| egui::WidgetInfo::slider(true, time, "Time"));
    let duration = bench.status.outline.duration.max(1e-3);
    let mut span = ((time / duration).ceil()).max(1.0) * duration;
    if let Some(pointer) = response.interact_pointer_pos() {
        let held: Option<(f64, bool, f64)> = ui.data(|data| data.get_temp(response.id));
        let was_playing;
        (span, was_playing, _) = held.unwrap_or((span, bench.status.playback.is_playing, time));
        time = f64::from(((pointer.x - track.left()) / track.width()).clamp(0.0, 1.0)) * span;
        if held.is_none_or(|(.., last)| last != time) {
            bench.session.cue(Cue::Play(false));
            bench.session.cue(Cue::Seek(time));
        }
        ui.data_mut(|data| data.insert_temp(response.id, (span, was_playing, time)));
    }
    if !response.is_pointer_button_down_on()
        && let Some((_, was_playing, _)) =
            ui.data_mut(|data| data.remove_temp::<(f64, bool, f64)>(response.id))
    {
        bench.session.cue(Cue::Play(was_playing));
    }
    let knob = track.lerp_inside(vec2((time / span) as f32, 0.5));
    ui.painter().rect_filled(track, 2, theme::HOVERED);
    ui.painter().rect_filled(track.with_max_x(knob.x), 2, theme::ACCENT_FILL);
    ui.painter().circle_filled(knob, if response.hovered() { 6.0 } else { 5.0 }, theme::ACCENT);
}
