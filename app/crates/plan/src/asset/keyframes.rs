//! Whole poses of a model with packed vertices, as MDL and MD2 files hold them.

use std::sync::LazyLock;

use glam::{DVec3, Vec3, Vec3Swizzles};

use super::Vertex;

/// The unit vectors that a packed vertex's last byte chooses among, in the files' axes: the corners
/// of an icosahedron that is divided twice, in the order in which they first appear.
pub static DIRECTIONS: LazyLock<Vec<Vec3>> = LazyLock::new(|| {
    let (a, b) = (1.0, (1.0 + 5f64.sqrt()) / 2.0);
    #[rustfmt::skip]
    let corners = [
        [-a, 0.0, b], [a, 0.0, b], [-a, 0.0, -b], [a, 0.0, -b], [0.0, b, a], [0.0, b, -a],
        [0.0, -b, a], [0.0, -b, -a], [b, a, 0.0], [-b, a, 0.0], [b, -a, 0.0], [-b, -a, 0.0],
    ];
    #[rustfmt::skip]
    let faces = [
        [0, 4, 1], [0, 9, 4], [9, 5, 4], [4, 5, 8], [4, 8, 1], [8, 10, 1], [8, 3, 10],
        [5, 3, 8], [5, 2, 3], [2, 7, 3], [7, 10, 3], [7, 6, 10], [7, 11, 6], [11, 0, 6],
        [0, 1, 6], [6, 1, 10], [9, 0, 11], [9, 11, 2], [9, 2, 5], [7, 2, 11],
    ];
    let divide = |[p, q, r]: [DVec3; 3]| {
        let (pq, qr, rp) = (p.midpoint(q), q.midpoint(r), r.midpoint(p));
        [[p, pq, rp], [q, pq, qr], [r, rp, qr], [pq, qr, rp]]
    };
    let faces = faces.into_iter().map(|face| face.map(|corner: usize| corners[corner].into()));
    let mut points = Vec::new();
    for point in faces.flat_map(divide).flat_map(divide).flatten() {
        if !points.iter().any(|known: &DVec3| known.abs_diff_eq(point, 1e-9)) {
            points.push(point);
        }
    }
    points.into_iter().map(|point| point.normalize().as_vec3()).collect()
});

/// In the files' axes: Z is up and X forward.
#[derive(Clone, Debug)]
pub struct Keyframe {
    pub scale: Vec3,
    pub translation: Vec3,
    /// Three coordinates and an index into [`DIRECTIONS`].
    pub packed: Vec<[u8; 4]>,
}

#[derive(Clone, Debug)]
pub struct Keyframes {
    pub frames: Vec<Keyframe>,
    /// For each of the geometry's vertices, which packed one it is.
    pub sources: Vec<u32>,
}

/// A moment from one keyframe to another.
#[derive(Clone, Copy, Debug, Default)]
pub struct Between {
    pub frames: [usize; 2],
    pub blend: f32,
}

impl Keyframes {
    /// The vertex at `index` at that moment, with Y up and Z forward.
    pub fn pose(&self, index: usize, vertex: Vertex, Between { frames, blend }: Between) -> Vertex {
        let [(from, earlier), (to, later)] = frames.map(|frame| {
            let Keyframe { scale, translation, packed } = &self.frames[frame];
            let [x, y, z, direction] = packed[self.sources[index] as usize];
            (*scale * Vec3::from([x, y, z].map(f32::from)) + *translation, direction)
        });
        let normal = DIRECTIONS[usize::from(earlier)].lerp(DIRECTIONS[usize::from(later)], blend);
        Vertex {
            position: from.lerp(to, blend).yzx().into(),
            normal: normal.yzx().into(),
            directions: [earlier.into(), later.into(), blend],
            ..vertex
        }
    }
}
