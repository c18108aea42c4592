//! The built-in shapes. Each is centred on the origin and reaches from −1 to 1.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::Vec3;

use super::{Geometry, Material, Model, Node, Primitive, Vertex};
use crate::manifest::BuiltInShape;

impl BuiltInShape {
    pub fn default_segments(self) -> u32 {
        if matches!(self, Self::Quad | Self::Plane | Self::Cube) { 1 } else { 48 }
    }

    pub fn model(self, segments: u32) -> Model {
        let mut geometry = Geometry::default();
        let mut face = |normal: Vec3, right: Vec3, offset: f32| {
            let down = right.cross(normal);
            patch(&mut geometry, [segments; 2], |u, v| {
                (normal * offset + right * (2.0 * u - 1.0) + down * (2.0 * v - 1.0), normal)
            });
        };
        let round = segments.max(3);
        match self {
            Self::Quad => face(Vec3::Z, Vec3::X, 0.0),
            Self::Plane => face(Vec3::Y, Vec3::X, 0.0),
            Self::Cube => {
                for (normal, right) in
                    [(Vec3::Z, Vec3::X), (Vec3::X, Vec3::NEG_Z), (Vec3::Y, Vec3::X)]
                {
                    face(normal, right, 1.0);
                    face(-normal, if normal == Vec3::Y { right } else { -right }, 1.0);
                }
            }
            Self::Sphere => lathe(&mut geometry, [round, round.div_ceil(2)], |v| {
                let (radius, height) = (v * PI).sin_cos();
                [radius, height, radius, height]
            }),
            Self::Torus => lathe(&mut geometry, [round, round.div_ceil(2).max(3)], |v| {
                let (out, up) = (v * TAU).sin_cos();
                [0.7 + 0.3 * out, 0.3 * up, out, up]
            }),
            Self::Cylinder | Self::Cone => {
                let top = f32::from(self == Self::Cylinder);
                lathe(&mut geometry, [round, 1], |v| {
                    [top + (1.0 - top) * v, 1.0 - 2.0 * v, 2.0, 1.0 - top]
                });
                lathe(&mut geometry, [round, 1], |v| [1.0 - v, -1.0, 0.0, -1.0]);
                if self == Self::Cylinder {
                    lathe(&mut geometry, [round, 1], |v| [v, 1.0, 0.0, 1.0]);
                }
            }
        }
        geometry.add_tangents();
        let model = Model {
            primitives: vec![Primitive {
                geometry: Arc::new(geometry),
                material: 0,
                node: 0,
                skin: None,
            }],
            materials: vec![Material::default()],
            nodes: vec![Node::default()],
            digest: halflight_compiler::digest(&(self, segments)),
            ..Default::default()
        };
        model.measured()
    }
}

/// Turns a profile about Y. It gives radius, height, and the normal's outward and upward parts.
fn lathe(geometry: &mut Geometry, cells: [u32; 2], profile: impl Fn(f32) -> [f32; 4]) {
    patch(geometry, cells, |u, v| {
        let [radius, height, out, up] = profile(v);
        let (x, z) = ((u - 0.5) * TAU).sin_cos();
        (Vec3::new(x * radius, height, z * radius), Vec3::new(x * out, up, z * out).normalize())
    });
}

/// Adds a grid whose position and normal follow from uv. From the front, u runs right and v down.
fn patch(
    geometry: &mut Geometry,
    [columns, rows]: [u32; 2],
    surface: impl Fn(f32, f32) -> (Vec3, Vec3),
) {
    let base = geometry.vertices.len() as u32;
    for row in 0..=rows {
        for column in 0..=columns {
            let uv = [column as f32 / columns as f32, row as f32 / rows as f32];
            let (position, normal) = surface(uv[0], uv[1]);
            geometry.vertices.push(Vertex {
                normal: normal.into(),
                uv,
                uv_second: uv,
                ..Vertex::at(position.into())
            });
            if row < rows && column < columns {
                let top = base + row * (columns + 1) + column;
                let bottom = top + columns + 1;
                geometry.indices.extend([top, bottom, top + 1, top + 1, bottom, bottom + 1]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use BuiltInShape::*;

    #[test]
    fn triangles_face_the_way_of_their_normals_and_solids_have_their_volume() {
        let solids = [(Cube, 8.0), (Sphere, 4.0 / 3.0 * PI), (Cylinder, TAU), (Cone, TAU / 3.0)];
        for (shape, volume) in
            solids.into_iter().chain([(Torus, 0.7 * TAU * PI * 0.09), (Quad, 0.0), (Plane, 0.0)])
        {
            let model = shape.model(96);
            let geometry = &model.primitives[0].geometry;
            let mut sum = 0.0;
            for triangle in geometry.indices.chunks(3) {
                let corners = [0, 1, 2].map(|corner| geometry.vertices[triangle[corner] as usize]);
                let [a, b, c] = corners.map(|vertex| Vec3::from(vertex.position));
                assert!((b - a).cross(c - a).dot(corners[0].normal.into()) > -1e-7, "{shape:?}");
                sum += a.dot(b.cross(c)) / 6.0;
            }
            assert!((sum - volume).abs() <= 0.01 * volume, "{shape:?}: {sum} against {volume}");
        }
    }
}
