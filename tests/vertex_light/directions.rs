//! The 162 directions and their bytes, against a derivation of their own.

use crate::support::{Sandbox, assert_near, eval_all};

type Vector = [f64; 3];

const FACES: &str = "0 4 1; 0 9 4; 9 5 4; 4 5 8; 4 8 1; 8 10 1; 8 3 10; 5 3 8; 5 2 3; 2 7 3; \
    7 10 3; 7 6 10; 7 11 6; 11 0 6; 0 1 6; 6 1 10; 9 0 11; 9 11 2; 9 2 5; 7 2 11";

fn icosahedron() -> Vec<[Vector; 3]> {
    let golden = (1.0 + 5f64.sqrt()) / 2.0;
    let a = 1.0 / golden.hypot(1.0);
    let b = golden * a;
    let corners = [
        [[-a, 0.0, b], [a, 0.0, b], [-a, 0.0, -b], [a, 0.0, -b]],
        [[0.0, b, a], [0.0, b, -a], [0.0, -b, a], [0.0, -b, -a]],
        [[b, a, 0.0], [-b, a, 0.0], [b, -a, 0.0], [-b, -a, 0.0]],
    ];
    let corner = |number: &str| corners.as_flattened()[number.parse::<usize>().unwrap()];
    let listed: Vec<_> =
        FACES.split([';', ' ']).filter(|word| !word.is_empty()).map(corner).collect();
    listed.as_chunks().0.to_vec()
}

fn split([p, q, r]: [Vector; 3]) -> [[Vector; 3]; 4] {
    let middle = |a: Vector, b: Vector| [0, 1, 2].map(|axis| (a[axis] + b[axis]) / 2.0);
    let (pq, qr, rp) = (middle(p, q), middle(q, r), middle(r, p));
    [[p, pq, rp], [q, pq, qr], [r, rp, qr], [pq, qr, rp]]
}

/// In file order, rounded to six decimals.
fn derived() -> Vec<Vector> {
    let mut found = Vec::new();
    for [x, y, z] in icosahedron().into_iter().flat_map(split).flat_map(split).flatten() {
        // Adding zero turns a negative zero into a plain one.
        let unit = [x, y, z].map(|part| (part / x.hypot(y).hypot(z) * 1e6).round() / 1e6 + 0.0);
        if !found.contains(&unit) {
            found.push(unit);
        }
    }
    found
}

/// What a function of the library gives for every direction, drawn as a row of pixels.
fn shipped(expression: &str) -> Vec<[f64; 3]> {
    let shader = format!(
        "#import halflight::vertex_light::directions::{{direction_bytes, direction_vector}}
        #import halflight::vertex_light::directions::nearest_direction
        @fragment fn main(@builtin(position) pixel: vec4f) -> @location(0) vec4f {{
            let index = u32(pixel.x);
            return vec4f({expression}, 1.0);
        }}"
    );
    let row = Sandbox::new(&[("row.wgsl", &shader)]).values(&["row.wgsl", "--size=162x1"]);
    row.texels.iter().map(|&[x, y, z, _]| [x, y, z].map(f64::from)).collect()
}

const AXES: [usize; 6] = [5, 32, 52, 84, 104, 143];

#[test]
fn the_directions_are_a_split_icosahedron_in_file_order() {
    let vectors = shipped("direction_vector(index)");
    assert_near(vectors.as_flattened(), derived().as_flattened(), 1e-7);
    let axes = [[0, 0, 1], [0, 1, 0], [1, 0, 0], [0, 0, -1], [0, -1, 0], [-1, 0, 0]];
    assert_eq!(AXES.map(|at| vectors[at]), axes.map(|axis| axis.map(f64::from)));
}

#[test]
fn their_bytes_are_their_angles_cut_to_whole_degrees() {
    let byte = |angle: f64| f64::from((angle.to_degrees() as i32).rem_euclid(360) * 256 / 360);
    let pair = |[x, y, z]: Vector| [byte(z.atan2(x.hypot(y))), byte(y.atan2(x))];
    let bytes = shipped("vec2f(direction_bytes(index)), 0.0");
    let pairs: Vec<_> = bytes.iter().map(|&[elevation, azimuth, _]| [elevation, azimuth]).collect();
    assert_eq!(pairs, derived().into_iter().map(pair).collect::<Vec<_>>());

    let axes = [[64, 0], [0, 64], [0, 0], [192, 0], [0, 192], [0, 128]];
    assert_eq!(AXES.map(|at| pairs[at]), axes.map(|axis| axis.map(f64::from)));
    assert_eq!([0, 1].map(|at| pairs.iter().map(|pair| pair[at]).sum::<f64>()), [18620.0, 19518.0]);
}

#[test]
fn a_normal_beside_a_direction_is_nearest_to_it() {
    let near = |nudge: &str| format!("f32(nearest_direction(direction_vector(index) {nudge}))");
    let found = shipped(&[near("* 3.0"), near("+ 0.05"), near("- 0.05")].join(", "));
    assert_eq!(found, (0..162).map(|index| [f64::from(index); 3]).collect::<Vec<_>>());
}

#[test]
fn only_a_mesh_without_directions_takes_the_nearest() {
    let calls = ["-1, -1, 0", "0, 7, 0.25"].map(|given| {
        let function = "halflight::vertex_light::directions::directions_or_nearest";
        format!("{function}(vec3f({given}), vec3f(0, 0, -1))")
    });
    let found = eval_all(&calls, &[]);
    assert_eq!(found, [84.0, 84.0, 0.0, 0.0, 7.0, 0.25]);
}
