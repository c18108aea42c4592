//! Zooms the picture down to single texels, with their values, and picks one.

use eframe::egui::{
    self, Align2, Color32, Painter, Pos2, Rect, Response, StrokeKind, Ui, Vec2, pos2, vec2,
};
use halflight_live::inspect::Look;

use super::{theme, widgets};

/// The side, in points, from which texels have a grid, from which they have their values, and the most.
const GRID_FROM: f32 = 14.0;
const VALUES_FROM: f32 = 58.0;
const LARGEST: f32 = 140.0;

pub struct Magnifier {
    zoom: f32,
    /// The point of the picture that is in the middle, from 0 to 1.
    center: Vec2,
}

impl Default for Magnifier {
    fn default() -> Self {
        Self { zoom: 1.0, center: Vec2::splat(0.5) }
    }
}

fn sides(look: &Look) -> Vec2 {
    Vec2::from(look.texels.size.map(|side| side as f32))
}

/// The texel at a point from 0 to 1.
pub fn texel_at(size: [u32; 2], uv: [f64; 2]) -> [u32; 2] {
    [0, 1].map(|axis| ((uv[axis] * f64::from(size[axis])) as u32).min(size[axis] - 1))
}

/// The middle of a texel, from 0 to 1.
pub fn uv_of(size: [u32; 2], texel: [u32; 2]) -> [f64; 2] {
    [0, 1].map(|axis| (f64::from(texel[axis].min(size[axis] - 1)) + 0.5) / f64::from(size[axis]))
}

impl Magnifier {
    pub fn is_zoomed(&self) -> bool {
        self.zoom > 1.0
    }

    /// Goes close enough to a point to read the values there.
    pub fn focus(&mut self, uv: [f64; 2]) {
        (self.zoom, self.center) = (f32::INFINITY, Vec2::from(uv.map(|at| at as f32)));
    }

    /// Follows the wheel and the drag, and gives where the picture now is. `whole` is that at no zoom.
    pub fn place(&mut self, ui: &Ui, response: &Response, whole: Rect, look: &Look) -> Rect {
        let most = (LARGEST * sides(look).x / whole.width().max(1.0)).max(1.0);
        if self.zoom > most {
            self.zoom = (0.6 * most).max(1.0);
        }
        if let Some(pointer) =
            response.hover_pos().filter(|_| !ui.input(|input| input.modifiers.alt))
        {
            let factor =
                ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 120.0).exp());
            let zoom = (self.zoom * factor).clamp(1.0, most);
            // The point under the pointer stays there.
            self.center +=
                (pointer - whole.center()) / whole.size() * (self.zoom.recip() - zoom.recip());
            self.zoom = zoom;
        }
        let size = whole.size() * self.zoom;
        self.center = match self.is_zoomed() {
            true => {
                (self.center - response.drag_delta() / size).clamp(Vec2::ZERO, Vec2::splat(1.0))
            }
            false => Vec2::splat(0.5),
        };
        Rect::from_min_size(whole.center() - self.center * size, size)
    }
}

/// Draws the grid, the values and the picked texel over the picture in `rect`. Gives the point that
/// was clicked.
pub fn overlay(
    painter: &Painter,
    response: &Response,
    rect: Rect,
    look: &Look,
    picked: Option<[f64; 2]>,
) -> Option<[f64; 2]> {
    let (size, side) = (look.texels.size, rect.size() / sides(look));
    let cell =
        |[x, y]: [u32; 2]| Rect::from_min_size(rect.min + side * vec2(x as f32, y as f32), side);
    let uv = |at: Pos2| <[f32; 2]>::from((at - rect.min) / rect.size()).map(f64::from);
    let seen = rect.intersect(painter.clip_rect());
    let ([left, top], [right, bottom]) =
        (texel_at(size, uv(seen.min)), texel_at(size, uv(seen.max)));
    if side.x >= GRID_FROM {
        let line = (1.0, Color32::from_black_alpha(70));
        (left..=right).for_each(|x| _ = painter.vline(cell([x, 0]).left(), seen.y_range(), line));
        (top..=bottom).for_each(|y| _ = painter.hline(seen.x_range(), cell([0, y]).top(), line));
    }
    for texel in (top..=bottom)
        .flat_map(|y| (left..=right).map(move |x| [x, y]))
        .take_while(|_| side.x >= VALUES_FROM)
    {
        let Some(values) = look.at(texel) else { continue };
        let lines: Vec<_> =
            values.iter().map(|&value| widgets::number(look.texels.scalar, value)).collect();
        plate(
            painter,
            cell(texel).center(),
            Align2::CENTER_CENTER,
            lines.join("\n"),
            Color32::from_black_alpha(130),
        );
    }
    if let Some(picked) = picked {
        let mark = Rect::from_center_size(
            cell(texel_at(size, picked)).center(),
            side.max(Vec2::splat(7.0)),
        );
        painter.rect_stroke(mark.expand(1.5), 0, (1.0, Color32::BLACK), StrokeKind::Outside);
        painter.rect_stroke(mark, 0, (1.5, theme::ACCENT), StrokeKind::Outside);
    }
    if let Some(texel @ [x, y]) =
        response.hover_pos().filter(|&at| rect.contains(at)).map(|at| texel_at(size, uv(at)))
    {
        let value = look.at(texel).map_or("not reached".to_owned(), |values| {
            widgets::numbers(look.texels.scalar, &values)
        });
        let corner = painter.clip_rect().left_bottom();
        plate(
            painter,
            pos2(corner.x + 12.0, corner.y - 10.0),
            Align2::LEFT_BOTTOM,
            format!("{x},{y}  {value}"),
            theme::RAISED,
        );
        response.ctx.set_cursor_icon(egui::CursorIcon::Crosshair);
    }
    let clicked =
        response.interact_pointer_pos().filter(|&at| response.clicked() && rect.contains(at));
    clicked.map(|at| uv_of(size, texel_at(size, uv(at))))
}

fn plate(painter: &Painter, at: Pos2, anchor: Align2, text: String, fill: Color32) {
    let galley = painter.layout_no_wrap(text, theme::MONO, theme::TEXT_STRONG);
    let rect = anchor.anchor_size(at, galley.size());
    painter.rect_filled(rect.expand2(vec2(4.0, 1.0)), theme::RADIUS, fill);
    painter.galley(rect.min, galley, theme::TEXT_STRONG);
}
