//! The picture, and the pointer and keys that move the camera.

use eframe::egui::emath::GuiRounding;
use eframe::egui::{self, Align2, Key, PointerButton, Rect, Response, Sense, Ui, Vec2, vec2};
use halflight_live::{Command, Cue};
use halflight_plan::{Camera, CameraKind, Mouse, Pose};

use super::comparing::Comparing;
use super::magnifier::{self, Magnifier};
use super::picture::{self, PictureTexture};
use super::{Bench, Go, theme};

pub struct Viewport {
    fixed_size: Option<[u32; 2]>,
    requested_size: Option<[u32; 2]>,
    pub magnifier: Magnifier,
    texture: PictureTexture,
    comparing: Comparing,
    /// The pose that was last asked for, until a frame has it.
    pose: Option<Pose>,
    mouse: Mouse,
}

impl Viewport {
    pub fn new(fixed_size: Option<[u32; 2]>) -> Self {
        Self {
            fixed_size,
            requested_size: fixed_size,
            magnifier: Default::default(),
            texture: Default::default(),
            comparing: Default::default(),
            pose: None,
            mouse: Mouse::default(),
        }
    }

    /// For another scene.
    pub fn begin(&mut self) {
        (self.requested_size, self.pose, self.magnifier) = (None, None, Magnifier::default());
    }

    /// Returns the part of `area` that is free for other cards. `picked` is the point to mark.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        area: Rect,
        picked: Option<[f64; 2]>,
        bench: &mut Bench,
    ) -> Rect {
        let scale = ui.pixels_per_point();
        let area = area.round_to_pixels(scale);
        let outline = &bench.status.outline;
        let size = outline.fixed_size.or(self.fixed_size).unwrap_or(
            [area.width(), area.height()].map(|side| (side * scale).round().max(1.0) as u32),
        );
        if self.requested_size.replace(size) != Some(size) {
            bench.session.send(Command::Resize(size));
        }
        // One texel to one pixel, unless a fixed size does not fit.
        let natural = Vec2::from(size.map(|side| side as f32)) / scale;
        let shown = natural * (area.size() / natural).min_elem().clamp(0.0, 1.0);
        let rect = Rect::from_min_size((area.center() - shown / 2.0).round_to_pixels(scale), shown);
        let response = ui.interact(area, egui::Id::unique("viewport"), Sense::click_and_drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Picture"));
        let status = bench.status;
        let looked = status
            .look
            .as_ref()
            .zip(status.picture.as_ref())
            .filter(|_| status.rival_picture.is_none());
        if let Some((look, picture)) = looked {
            let painter = ui.painter().with_clip_rect(area);
            let whole = picture::fitted(
                if look.texels.size == size { rect } else { area },
                look.texels.size,
            );
            let zoomed = self.magnifier.place(ui, &response, whole, look);
            self.texture.stretch(&painter, zoomed, picture, egui::TextureFilter::Nearest);
            bench.goes.extend(
                magnifier::overlay(&painter, &response, zoomed, look, picked).map(Go::Pixel),
            );
        } else {
            self.magnifier = Magnifier::default();
            self.paint(ui, rect, bench);
        }
        let free = outline.contrast.as_ref().map_or(area, |contrast| {
            area.with_min_y(self.comparing.card(ui, area, contrast, bench).bottom())
        });
        // A capture keeps its own pointer until the user presses a button.
        if outline.fixed_size.is_none()
            || response.is_pointer_button_down_on()
            || self.mouse.buttons != 0
        {
            self.follow_mouse(ui, &response, rect, size, bench);
        }
        if let Some(camera) = bench.status.outline.camera.filter(|_| !self.magnifier.is_zoomed()) {
            self.steer(ui, &response, camera, rect.height().max(1.0), bench);
        }
        let badge = match &bench.status.playback.shown {
            _ if bench.status.is_stale() && bench.status.picture.is_some() => {
                Some(("Stale", theme::ERROR))
            }
            shown => shown.as_deref().map(|name| (name, theme::ACCENT)),
        };
        if let Some((text, color)) = badge {
            let galley = ui.painter().layout_no_wrap(text.to_owned(), theme::BODY, color);
            let plate = Align2::RIGHT_TOP
                .align_size_within_rect(galley.size() + vec2(16.0, 8.0), area.shrink(8.0));
            ui.painter().rect_filled(plate, theme::RADIUS, theme::RAISED);
            ui.painter().galley(plate.min + vec2(8.0, 4.0), galley, color);
        }
        free
    }

    fn paint(&mut self, ui: &Ui, rect: Rect, bench: &Bench) {
        let Some(picture) = &bench.status.picture else {
            let text = if bench.status.is_stale() {
                "The picture appears once the errors below are mended"
            } else {
                "Compiling…"
            };
            ui.painter().text(
                rect.center(),
                Align2::CENTER_BOTTOM,
                text,
                theme::BODY,
                theme::TEXT_WEAK,
            );
            return;
        };
        match &bench.status.rival_picture {
            Some(rival) => self.comparing.paint(ui, rect, [rival, picture], &mut self.texture),
            None if bench.status.scale.is_some() => {
                self.texture.stretch(ui.painter(), rect, picture, egui::TextureFilter::Linear)
            }
            None => self.texture.paint(ui.painter(), rect, picture),
        }
    }

    fn follow_mouse(
        &mut self,
        ui: &Ui,
        response: &Response,
        rect: Rect,
        size: [u32; 2],
        bench: &Bench,
    ) {
        let mut mouse = self.mouse;
        if let Some(pointer) =
            response.interact_pointer_pos().or(response.hover_pos().filter(|&at| rect.contains(at)))
        {
            mouse.position = ((pointer - rect.min) * size[0] as f32 / rect.width().max(1.0)).into();
        }
        let is_down = |button| {
            response.is_pointer_button_down_on()
                && ui.input(|input| input.pointer.button_down(button))
        };
        let buttons = [PointerButton::Primary, PointerButton::Secondary, PointerButton::Middle];
        mouse.buttons = buttons
            .into_iter()
            .zip(0..)
            .map(|(button, bit)| u32::from(is_down(button)) << bit)
            .sum();
        if mouse.buttons & !self.mouse.buttons & 1 != 0 {
            mouse.click = mouse.position;
        }
        if mouse.buttons & 1 != 0 {
            mouse.drag = mouse.position;
        }
        if std::mem::replace(&mut self.mouse, mouse) != mouse {
            bench.session.cue(Cue::Mouse(mouse));
        }
    }

    fn steer(
        &mut self,
        ui: &Ui,
        response: &Response,
        mut camera: Camera,
        height: f32,
        bench: &Bench,
    ) {
        let drawn = bench.status.playback.state.pose;
        self.pose.take_if(|pose| {
            Some(*pose) == drawn || bench.actions.contains(&super::Action::ResetCamera)
        });
        camera.pose = self.pose.or(drawn).unwrap_or(camera.pose);
        let before = camera.pose;

        let drag = (response.drag_delta() / height).into();
        if response.drag_delta() != Vec2::ZERO {
            let turns = response.dragged_by(PointerButton::Primary)
                && !ui.input(|input| input.modifiers.shift);
            camera.pose = if turns { camera.turn(drag) } else { camera.pan(drag) };
        }
        if response.hovered() || response.dragged() {
            let zoom =
                ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 300.0).exp());
            // Under the magnifier, the wheel is its own unless Alt is held.
            if zoom != 1.0 && (bench.status.look.is_none() || ui.input(|input| input.modifiers.alt))
            {
                camera.pose = camera.zoom(zoom);
            }
            let axis = |more, less| {
                ui.input(|i| {
                    (f32::from(i.key_down(more)) - f32::from(i.key_down(less)))
                        * f32::from(!i.modifiers.command)
                        * i.stable_dt.min(0.1)
                })
            };
            let step = [axis(Key::D, Key::A), axis(Key::E, Key::Q), axis(Key::W, Key::S)];
            if camera.kind == CameraKind::Fly && step != [0.0; 3] && !ui.ctx().text_edit_focused() {
                camera.pose = camera.travel(step);
                ui.request_repaint();
            }
        }
        if camera.pose != before && camera.pose.check().is_ok() {
            self.pose = Some(camera.pose);
            bench.session.cue(Cue::Pose(self.pose));
        }
    }
}
