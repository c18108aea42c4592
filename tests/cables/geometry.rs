//! The tent, and how it is laid on the terrain.

use serde_json::json;

use crate::case::{Case, Point, cable, with};
use crate::support::{Sandbox, assert_near};

/// The left edge, the ridge, the right edge and the ridge's direction.
type Ring = [Point; 4];

/// The first cable's trunk, and then each of its twigs.
fn strips(case: &Case) -> Vec<Vec<Ring>> {
    let layout = case
        .eval("array(cable::routes[0].segments, cable::routes[0].twigs, TRUNK_RINGS, TWIG_RINGS)");
    let [segments, twigs, trunk_rings, twig_rings] = [0, 1, 2, 3].map(|at| layout[at] as usize);
    let ring = |ring: &[f64]| [0, 4, 8, 12].map(|at| [ring[at], ring[at + 1], ring[at + 2]]);
    let rings: Vec<Ring> = case.floats("rings").chunks(16).map(ring).collect();
    let twigs = rings[trunk_rings..].chunks(twig_rings).take(twigs);
    [&rings[..=segments]].into_iter().chain(twigs).map(<[Ring]>::to_vec).collect()
}

fn trunk(case: &Case) -> Vec<Ring> {
    strips(case).remove(0)
}

fn distance(a: Point, b: Point) -> f64 {
    (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f64>().sqrt()
}

/// A wiggling cable with twigs that crosses a cliff obliquely.
fn on_cliff(height: f64, width: f64) -> Case {
    Case::level(&[cable([-70.0, 50.0], [90.0, -50.0])]).set(json!({
        "CLIFF_HEIGHT": height, "CLIFF_WIDTH": width, "MESA_CENTER": [240, 0], "MESA_RADIUS": 230,
        "WIGGLE_AMPLITUDE": 5, "TWIG_COUNT": 3,
    }))
}

fn rough() -> Case {
    on_cliff(0.0, 17.0).set(json!({ "HILL_HEIGHT": 9, "HILL_SIZE": 16 }))
}

/// The height of the terrain's mesh at a point, in the part of it whose cells are even.
fn ground(case: &Case) -> impl Fn(Point) -> f64 {
    let (heights, cell) = (case.floats("heights"), case.eval("terrain_grid().cell")[0]);
    let side = heights.len().isqrt();
    move |[x, _, z]| {
        let [x, z] = [x, z].map(|axis| axis / cell + (side / 2) as f64);
        let at = |dx, dz| heights[(z as usize + dz) * side + x as usize + dx];
        let (s, t) = (x.fract(), z.fract());
        if s + t <= 1.0 {
            at(0, 0) * (1.0 - s - t) + at(1, 0) * s + at(0, 1) * t
        } else {
            at(1, 1) * (s + t - 1.0) + at(1, 0) * (1.0 - t) + at(0, 1) * (1.0 - s)
        }
    }
}

#[test]
fn width_follows_capacity_up_to_a_limit() {
    let tent = "halflight::cable::tent";
    let widths =
        ["0.0", "200.0", "900.0"].map(|capacity| format!("{tent}::half_width({capacity})"));
    let all = format!("vec4f({}, {tent}::ridge_height(2.52))", widths.join(", "));
    assert_near(&Sandbox::new(&[]).eval(&all, &[]), &[1.32, 2.52, 2.52, 1.134], 1e-5);
}

#[test]
fn on_level_ground_edges_keep_their_clearance_and_the_ridge_rises_with_width() {
    for (capacity, factor, half_width, ridge) in
        [(0, 0.45, 1.32, 0.994), (200, 0.45, 2.52, 1.534), (200, 0.0, 2.52, 0.4)]
    {
        let row = with(cable([-50.0, 0.0], [60.0, 0.0]), json!({ "capacity": capacity }));
        let rings = trunk(&Case::level(&[row]).set(json!({ "TENT_HEIGHT_FACTOR": factor })));
        assert_eq!(rings.len(), 6);
        for [left, top, right, _] in rings {
            assert_near(&[left[1], top[1], right[1]], &[0.4, ridge, 0.4], 1e-4);
            assert_near(&[left[2], top[2], right[2]], &[-half_width, 0.0, half_width], 1e-4);
        }
    }
}

#[test]
fn both_slopes_are_drawn_through_the_same_ridge_points() {
    for case in [on_cliff(60.0, 2.0), rough()] {
        let rings = trunk(&case);
        // The twelve vertices of the sixth segment, as the vertex stage places them.
        let vertices = (60..72).map(|index| {
            let corner = format!("tent_corner({index}u)");
            format!("tent_point(cable::rings[{corner}.segment + {corner}.ring], {corner}.u)")
        });
        let points = case.eval(&format!("array({})", vertices.collect::<Vec<_>>().join(", ")));
        for (slope, edge) in points.chunks(18).zip([0, 2]) {
            let corners = [rings[5][1], rings[6][1], rings[5][edge], rings[6][edge]];
            let count = |corner: &Point| {
                slope.as_chunks().0.iter().filter(|&&at| distance(at, *corner) < 1e-4).count()
            };
            assert!(corners.iter().all(|corner| count(corner) > 0));
            assert_eq!(corners.iter().map(count).sum::<usize>(), 6);
        }
    }
}

#[test]
fn no_edge_is_under_the_ground_at_a_ring_or_between_two() {
    for case in [on_cliff(23.0, 17.0), on_cliff(90.0, 0.5), rough()] {
        let (ground, strips) = (ground(&case), strips(&case));
        assert_eq!(strips.len(), 4);
        for pair in strips.iter().flat_map(|strip| strip.windows(2)) {
            for (line, step) in (0..3).flat_map(|line| (0..=200).map(move |step| (line, step))) {
                let (a, b, t) = (pair[0][line], pair[1][line], f64::from(step) / 200.0);
                let point = [0, 1, 2].map(|axis| a[axis] + (b[axis] - a[axis]) * t);
                let least = if step % 200 == 0 { 0.399 } else { 0.0 };
                assert!(point[1] - ground(point) >= least, "{point:?} over {}", ground(point));
            }
        }
    }
}

#[test]
fn the_drawn_terrain_hides_no_part_of_a_cable_from_above() {
    let case = on_cliff(23.0, 17.0).set(json!({ "HILL_HEIGHT": 7 })).above(400.0).size(960, 540);
    let (models, terrain) = (case.floats("model_depth"), case.floats("terrain_depth"));
    let drawn: Vec<_> = models.iter().zip(&terrain).filter(|(model, _)| **model < 1.0).collect();
    assert!(drawn.len() > 1000);
    assert!(drawn.iter().all(|(model, ground)| model < ground));
}

#[test]
fn a_cable_shorter_than_half_a_unit_draws_nothing_and_yields_no_nan() {
    let of_length = |length| {
        Case::level(&[cable([0.0, 0.0], [length, 0.0])]).set(json!({ "TWIG_COUNT": 3 })).above(20.0)
    };
    let empty = of_length(9.0).set(json!({ "CABLE_COUNT": 0 }));
    for target in ["color", "shadow_depth", "normtex"] {
        let nothing = empty.raw(target);
        assert!(of_length(0.0).raw(target) == nothing, "{target}");
        assert!(of_length(0.49).raw(target) == nothing, "{target}");
        assert!(of_length(0.51).raw(target) != nothing, "{target}");
    }
    for length in [0.0, 0.49] {
        assert!(of_length(length).floats("rings").iter().all(|value| value.is_finite()));
        let picture = of_length(length).values("picture");
        assert!(picture.texels.as_flattened().iter().all(|value| value.is_finite()));
    }
}

#[test]
fn on_a_cliff_no_segment_is_more_than_twice_the_mean_length() {
    for (height, width, most) in [(23.0, 17.0, 64), (120.0, 0.5, 64), (120.0, 0.5, 12)] {
        let rings = trunk(&on_cliff(height, width).set(json!({ "MAX_SEGMENTS": most })));
        assert!(rings.len() <= most + 1);
        assert!(rings.last().unwrap()[1][1] - rings[0][1][1] > 0.9 * height);
        let lengths: Vec<_> =
            rings.windows(2).map(|pair| distance(pair[0][1], pair[1][1])).collect();
        let mean = lengths.iter().sum::<f64>() / lengths.len() as f64;
        assert!(lengths.iter().all(|&length| length <= 2.0 * mean), "{lengths:?}");
    }
}

#[test]
fn the_ridge_banks_into_a_cliff() {
    let rings = trunk(&on_cliff(60.0, 17.0));
    let [left, ridge, right, up] =
        *rings.iter().min_by(|a, b| a[3][1].total_cmp(&b[3][1])).unwrap();
    assert!(up[0] < -0.7, "the cliff faces −x, but the ridge rises along {up:?}");
    assert!(ridge[0] < 0.5 * (left[0] + right[0]) - 0.7);
}

#[test]
fn smoothing_the_normal_calms_the_twist_on_rough_ground() {
    let twist = |smoothing: f64| {
        let rings = trunk(&rough().set(json!({ "NORMAL_SMOOTHING": smoothing })));
        rings.windows(2).map(|pair| distance(pair[0][3], pair[1][3])).sum::<f64>()
    };
    assert!(twist(15.0) < 0.7 * twist(0.0));
}

#[test]
fn the_path_wiggles_the_same_whichever_end_comes_first() {
    let forward = strips(&rough());
    let mut backward = strips(&rough().cables(&[cable([90.0, -50.0], [-70.0, 50.0])]));
    assert_ne!(forward, backward);
    backward[0].reverse();
    backward[0].iter_mut().for_each(|ring| ring.swap(0, 2));
    assert_eq!(forward, backward);
    assert_ne!(forward[0], trunk(&rough().set(json!({ "WIGGLE_AMPLITUDE": 0 }))));
}

#[test]
fn twigs_end_in_a_point() {
    let twigs = strips(&rough()).split_off(1);
    assert_eq!(twigs.len(), 3);
    for twig in twigs {
        let (root, tip) = (twig[0], twig.last().unwrap());
        assert!(distance(root[0], root[2]) > 1.0);
        assert!(distance(tip[0], tip[2]) < 1e-3 && distance(tip[0], tip[1]) < 1e-3);
    }
}
