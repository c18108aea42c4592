//! A picture of the session's as a texture of the window's.

use std::sync::Arc;

use eframe::egui::{self, Color32, Painter, Rect, pos2};
use halflight_renderer::Picture;

/// With the picture that it holds.
#[derive(Default)]
pub struct PictureTexture(Option<(egui::TextureHandle, Arc<Picture>)>);

pub fn color_image(picture: &Picture) -> egui::ColorImage {
    egui::ColorImage::new(
        picture.size.map(|side| side as usize),
        bytemuck::pod_collect_to_vec(&picture.bytes),
    )
}

/// As much of `rect` as a picture of this shape fills.
pub fn fitted(rect: Rect, size: [u32; 2]) -> Rect {
    let size = egui::Vec2::from(size.map(|side| side as f32));
    let fitted = size * (rect.size() / size).min_elem();
    if (fitted - rect.size()).abs().max_elem() < 1.0 {
        rect
    } else {
        Rect::from_center_size(rect.center(), fitted)
    }
}

impl PictureTexture {
    /// Fills `rect` as far as the picture's shape allows, with sharp texels.
    pub fn paint(&mut self, painter: &Painter, rect: Rect, picture: &Arc<Picture>) {
        self.stretch(painter, fitted(rect, picture.size), picture, egui::TextureFilter::Nearest);
    }

    pub fn stretch(
        &mut self,
        painter: &Painter,
        rect: Rect,
        picture: &Arc<Picture>,
        magnification: egui::TextureFilter,
    ) {
        let options = egui::TextureOptions { magnification, ..egui::TextureOptions::LINEAR };
        let texture = match self.0.take() {
            Some((texture, held)) if Arc::ptr_eq(&held, picture) => texture,
            Some((mut texture, held)) if held.size == picture.size => {
                texture.set_partial([0, 0], color_image(picture), options);
                texture
            }
            _ => painter.ctx().load_texture("picture", color_image(picture), options),
        };
        painter.image(
            texture.id(),
            rect,
            Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            Color32::WHITE,
        );
        self.0 = Some((texture, picture.clone()));
    }
}
