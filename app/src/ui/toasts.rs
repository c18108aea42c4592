//! Short messages that go by themselves.

use std::time::{Duration, Instant};

use eframe::egui::{self, Align2, Id, Rect, RichText, Ui, vec2};
use halflight_live::Notice;
use lucide_icons::Icon;

use super::{Action, Bench, theme, widgets};

const MOST_SHOWN: usize = 4;

/// Each with when it goes.
#[derive(Default)]
pub struct Toasts(Vec<(Notice, Instant)>);

impl Toasts {
    pub fn show(&mut self, ui: &mut Ui, area: Rect, bench: &mut Bench) {
        let now = Instant::now();
        for notice in bench.session.take_notices().into_iter().chain(bench.notices.drain(..)) {
            let notice = match notice {
                Notice::Copy(picture) => {
                    ui.ctx().copy_image(super::picture::color_image(&picture));
                    Notice::Done("Copied the picture".to_owned())
                }
                other => other,
            };
            let seconds = if matches!(notice, Notice::Done(_)) { 3 } else { 8 };
            // Only the latest change is the one that an undo takes back.
            self.0.retain(|(shown, _)| {
                *shown != notice
                    && !matches!((shown, &notice), (Notice::Undoable(_), Notice::Undoable(_)))
            });
            self.0.push((notice, now + Duration::from_secs(seconds)));
        }
        self.0.retain(|(_, end)| *end > now);
        self.0.drain(..self.0.len().saturating_sub(MOST_SHOWN));
        let Some(next) = self.0.iter().map(|(_, end)| *end).min() else { return };
        ui.request_repaint_after(next - now);

        let place = egui::Area::new(Id::unique("toasts"))
            .pivot(Align2::CENTER_TOP)
            .fixed_pos(area.center_top() + vec2(0.0, 8.0));
        place.order(egui::Order::Foreground).show(ui.ctx(), |ui| {
            ui.set_max_width((area.width() - 160.0).max(200.0));
            for (notice, end) in &mut self.0 {
                let (icon, color, text) = match &*notice {
                    Notice::Done(text) => (Icon::Check, theme::GOOD, text),
                    Notice::Undoable(text) => (Icon::Info, theme::ACCENT, text),
                    Notice::Failed(text) => (Icon::CircleX, theme::ERROR, text),
                    Notice::Copy(_) => continue,
                };
                theme::card().show(ui, |ui| {
                    ui.horizontal_wrapped(|ui| {
                        ui.label(widgets::icon(icon).color(color));
                        ui.label(RichText::new(text).color(theme::TEXT_STRONG));
                        if matches!(notice, Notice::Undoable(_)) && ui.button("Undo").clicked() {
                            bench.actions.push(Action::Undo);
                            *end = now;
                        }
                    });
                });
            }
        });
    }
}
