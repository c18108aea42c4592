//! Two sets of values at once: as a wipe, side by side, or as their difference.

use std::sync::Arc;

use eframe::egui::{self, Align2, Id, Rect, RichText, Sense, Ui, vec2};
use halflight_compiler::Scalar;
use halflight_live::{Command, Contrast};
use halflight_renderer::Picture;
use lucide_icons::Icon;

use super::picture::PictureTexture;
use super::{Bench, theme, widgets};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Layout {
    #[default]
    Wipe,
    SideBySide,
    Difference,
}

#[derive(Default)]
pub struct Comparing {
    layout: Layout,
    /// Of the wipe from the middle, in widths.
    offset: f32,
    texture: PictureTexture,
    /// The two pictures, then their heat map.
    heat_map: Option<[Arc<Picture>; 3]>,
}

fn heat_map(a: &Picture, b: &Picture) -> Picture {
    let error = |(a, b): (&[u8], &[u8])| {
        a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).max().unwrap_or_default()
    };
    let colors: Vec<_> =
        (0..=u8::MAX).map(|error| halflight_project::compare::heat(error.into())).collect();
    Picture {
        size: a.size,
        bytes: a
            .bytes
            .chunks(4)
            .zip(b.bytes.chunks(4))
            .flat_map(|pair| colors[usize::from(error(pair))])
            .collect(),
    }
}

impl Comparing {
    /// Draws the reference on the left and the present picture, through `own`, on the right.
    pub fn paint(
        &mut self,
        ui: &Ui,
        rect: Rect,
        [rival, picture]: [&Arc<Picture>; 2],
        own: &mut PictureTexture,
    ) {
        let painter = ui.painter();
        match self.layout {
            Layout::Difference if rival.size == picture.size => {
                let kept = self
                    .heat_map
                    .take()
                    .filter(|[a, b, _]| Arc::ptr_eq(a, rival) && Arc::ptr_eq(b, picture));
                let [.., map] = self.heat_map.insert(kept.unwrap_or_else(|| {
                    [rival.clone(), picture.clone(), Arc::new(heat_map(rival, picture))]
                }));
                self.texture.paint(painter, rect, map);
            }
            Layout::Difference | Layout::SideBySide => {
                let (left, right) = rect.split_left_right_at_fraction(0.5);
                self.texture.paint(painter, left.shrink(1.0), rival);
                own.paint(painter, right.shrink(1.0), picture);
            }
            Layout::Wipe => {
                let (left, right) = rect.split_left_right_at_fraction(0.5 + self.offset);
                self.texture.paint(&painter.with_clip_rect(left), rect, rival);
                own.paint(&painter.with_clip_rect(right), rect, picture);
                let grip = ui.interact(
                    Rect::from_center_size(left.right_center(), vec2(14.0, rect.height())),
                    Id::unique("wipe"),
                    Sense::drag(),
                );
                self.offset = (self.offset + grip.drag_delta().x / rect.width()).clamp(-0.5, 0.5);
                grip.on_hover_and_drag_cursor(egui::CursorIcon::ResizeHorizontal);
                painter.vline(left.right(), rect.y_range(), (1.5, theme::TEXT_STRONG));
                painter.circle_filled(left.right_center(), 10.0, theme::TEXT_STRONG);
                widgets::paint_icon(ui, left.right_center(), Icon::ChevronsLeftRight, theme::PANEL);
            }
        }
    }

    /// The choice of layout, and the values that differ. Returns the room that it takes.
    pub fn card(&mut self, ui: &Ui, area: Rect, contrast: &Contrast, bench: &mut Bench) -> Rect {
        egui::Area::new(Id::unique("contrast"))
            .pivot(Align2::LEFT_TOP)
            .fixed_pos(area.left_top() + vec2(8.0, 8.0))
            .show(ui.ctx(), |ui| {
                theme::card().show(ui, |ui| {
                    ui.horizontal(|ui| {
                        for (layout, label) in [
                            (Layout::Wipe, "Wipe"),
                            (Layout::SideBySide, "Side by side"),
                            (Layout::Difference, "Difference"),
                        ] {
                            ui.selectable_value(&mut self.layout, layout, label);
                        }
                        if widgets::icon_button(ui, Icon::X, "Stop comparing", false).clicked() {
                            bench.session.send(Command::Compare(None));
                        }
                    });
                    egui::ScrollArea::vertical().max_height(area.height() * 0.3).show(ui, |ui| {
                        egui::Grid::new("differences")
                            .min_row_height(16.0)
                            .spacing([14.0, 2.0])
                            .show(ui, |ui| {
                                let first = if contrast.differences.is_empty() {
                                    "No value differs"
                                } else {
                                    ""
                                };
                                [first, &format!("Left: {}", contrast.title), "Right: now"]
                                    .into_iter()
                                    .for_each(|text| {
                                        _ = ui.label(RichText::new(text).small().weak())
                                    });
                                for row in &contrast.differences {
                                    ui.end_row();
                                    for text in row {
                                        ui.label(RichText::new(shortened(text)).font(theme::MONO))
                                            .on_hover_text(text);
                                    }
                                }
                            });
                    });
                });
            })
            .response
            .rect
    }
}

/// A name or a value, to fit a column. A long list of numbers is rounded before it is cut.
fn shortened(text: &str) -> String {
    const ROOM: usize = 26;
    let text = match serde_json::from_str::<Vec<f64>>(text) {
        Ok(numbers) if text.len() > ROOM => {
            let rounded: Vec<_> =
                numbers.iter().map(|&number| widgets::brief(Scalar::F32, number, 5)).collect();
            format!("[{}]", rounded.join(","))
        }
        _ => text.to_owned(),
    };
    text.chars().take(ROOM).chain(text.chars().nth(ROOM).map(|_| '…')).collect()
}
