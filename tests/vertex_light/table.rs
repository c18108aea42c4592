//! The light table, against its formula in double precision.

use crate::support::{Sandbox, eval_all};

fn dump(settings: &[&str]) -> Vec<u8> {
    let flags: Vec<_> = settings.iter().map(|setting| format!("--set=VL_{setting}")).collect();
    let scene = ["vertex-light", "--target=light_table"].into_iter();
    Sandbox::new(&[]).raw(&scene.chain(flags.iter().map(String::as_str)).collect::<Vec<_>>())
}

fn formula(pitch: f64, yaw: f64, low: f64, high: f64) -> Vec<u8> {
    let [p, y] = [pitch, yaw].map(f64::to_radians);
    let light = [y.cos() * p.cos(), y.cos() * p.sin(), y.sin()];
    let cell = |at: u32| {
        let [a, b] = [at / 256, at % 256].map(|index| f64::from(45 * index / 32).to_radians());
        let facing =
            b.cos() * a.cos() * light[0] + b.cos() * a.sin() * light[1] - b.sin() * light[2];
        ((63.5 * (facing + 2.0) - low) * 256.0 / (high - low)).clamp(0.0, 255.0) as u8
    };
    (0..256 * 256).map(cell).collect()
}

fn sum(table: &[u8]) -> u32 {
    table.iter().copied().map(u32::from).sum()
}

/// A GPU may be off by 1 in one cell of 200.
#[track_caller]
fn assert_same_but_for_rounding(table: &[u8], expected: &[u8]) {
    assert_eq!(table.len(), expected.len());
    let errors = || table.iter().zip(expected).map(|(a, b)| a.abs_diff(*b));
    assert!(errors().all(|error| error <= 1));
    assert!(errors().filter(|&error| error > 0).count() <= table.len() / 200);
}

#[test]
fn the_default_table_is_the_classic_one() {
    let classic = formula(45.0, 45.0, 60.0, 128.0);
    assert_eq!(sum(&classic), 12_316_026);
    assert_eq!(classic.iter().filter(|&&byte| byte == 255).count(), 32_486);

    let table = dump(&[]);
    assert_same_but_for_rounding(&table, &classic);
    assert_eq!(table.iter().min(), Some(&13));
    let cells = [(0, 0), (0, 64), (0, 128), (32, 96), (200, 17)];
    assert_eq!(cells.map(|(row, column)| table[256 * row + column]), [255, 83, 132, 13, 99]);
}

#[test]
fn pitch_and_yaw_have_the_classic_places_in_the_table() {
    let table = dump(&["PITCH=-20", "YAW=70"]);
    assert_same_but_for_rounding(&table, &formula(-20.0, 70.0, 60.0, 128.0));
}

#[test]
fn the_widest_cuts_leave_the_levels_as_they_are() {
    let levels = formula(45.0, 45.0, 0.0, 256.0);
    // One cell is exactly 127, and comes out as 126 or 127 by the last bit of a cosine.
    assert!(matches!(sum(&levels), 8_290_307 | 8_290_308));

    let table = dump(&["LOWCUT=0", "HIGHCUT=256"]);
    assert_same_but_for_rounding(&table, &levels);
    assert_eq!([table.iter().min(), table.iter().max()], [Some(&63), Some(&190)]);
    assert!(table == dump(&["LOWCUT=255", "HIGHCUT=300"]));
}

#[test]
fn cuts_in_the_wrong_order_can_leave_the_table_black() {
    assert!(dump(&["LOWCUT=200", "HIGHCUT=100"]) == [0; 256 * 256]);
}

#[test]
fn the_high_cut_is_repaired_before_the_low() {
    let cases = [
        ((0, 10), [0, 10]),
        ((5, 9), [5, 256]),
        ((90, 90), [90, 256]),
        ((90, 257), [90, 256]),
        ((-1, 128), [0, 128]),
        ((250, 255), [250, 255]),
        ((251, 255), [0, 255]),
    ];
    let calls = cases.map(|(cuts, _)| format!("halflight::vertex_light::repair_cuts{cuts:?}"));
    let repaired = eval_all(&calls, &[]);
    assert_eq!(repaired, cases.map(|(_, cuts)| cuts.map(f64::from)).as_flattened());
}

#[test]
fn the_table_follows_neither_time_nor_the_camera() {
    let profile = Sandbox::new(&[]).json(&["profile", "vertex-light", "--json", "--size=16x9"]);
    let passes = profile["passes"].as_array().unwrap().iter();
    let baked: Vec<_> =
        passes.filter(|pass| pass["bake"] == true).map(|pass| &pass["name"]).collect();
    assert_eq!(baked, ["light table"]);
}
