//! Each technique of the `outpost` scene, switched off in its opening view.

#[path = "../support/mod.rs"]
mod support;
mod view;

use view::{COLOR, Kind, PLANE, brightness, count, is_tinted, of_kind, render, total};

#[test]
fn cables_lie_over_the_ground_and_carry_glowing_bubbles() {
    let without = render("color", &["--set", "CABLE_COUNT=0"]);
    let cables = of_kind(Kind::Cable);
    assert!(cables.len() > 200, "{}", cables.len());
    let changed =
        count(&cables, |at| (brightness(COLOR[at]) / brightness(without[at]) - 1.0).abs() > 0.05);
    assert!(changed > cables.len() * 3 / 4, "{changed} of {}", cables.len());
    assert!(count(&cables, |at| COLOR[at][2] > 2.0) > 10);
    assert_eq!(count(&cables, |at| without[at][2] > 2.0), 0);
}

#[test]
fn cloud_shadows_drift_over_the_hills_the_terrace_and_the_cables() {
    let without = render("color", &["--set", "CLOUD_SHADOW_STRENGTH=0"]);
    for kind in [Kind::Beyond, Kind::Other, Kind::Cable] {
        let pixels = of_kind(kind);
        let darkened = count(&pixels, |at| brightness(COLOR[at]) < 0.7 * brightness(without[at]));
        assert!(darkened > pixels.len() / 50, "{kind:?}: {darkened} of {}", pixels.len());
        assert_eq!(count(&pixels, |at| brightness(COLOR[at]) > 1.002 * brightness(without[at])), 0);
    }

    let later = render("shadow_factor", &["--time", "4"]);
    let mut shaded = of_kind(Kind::Cable);
    shaded.retain(|&at| brightness(COLOR[at]) < 0.7 * brightness(without[at]));
    let freed = count(&shaded, |at| later[at][0] > 0.9);
    assert!(freed > shaded.len() / 2, "{freed} of {}", shaded.len());
}

#[test]
fn the_window_throws_red_and_green_across_a_cable() {
    let with = render("sunlit", &[]);
    let without = render("sunlit", &["--set", "TRANSLUCENT_SHADOWS=false"]);
    let cables = of_kind(Kind::Cable);
    for channel in [0, 1] {
        let tinted = count(&cables, |at| is_tinted(with[at], channel));
        assert!(tinted >= 5, "channel {channel}: {tinted}");
        assert_eq!(count(&cables, |at| is_tinted(without[at], channel)), 0);
    }
}

#[test]
fn the_table_makes_figures_brighter_toward_the_sun_and_touches_nothing_else() {
    let flat = render("color", &["--set", "VERTEX_LIGHT=false"]);
    let normals = render("normtex", &[]);
    let sun = [-0.54, 0.29, -0.79];
    let facing =
        |at: usize| (0..3).map(|axis| (2.0 * normals[at][axis] - 1.0) * sun[axis]).sum::<f32>();
    let gain = |side: f32| {
        let mut pixels = of_kind(Kind::Figure);
        pixels.retain(|&at| (facing(at) - side).abs() < 0.25);
        assert!(pixels.len() > 10, "{side}: {}", pixels.len());
        total(&COLOR, &pixels) / total(&flat, &pixels)
    };
    let [toward, away] = [gain(0.3), gain(-0.8)];
    assert!(toward > 1.2 && away < 0.8, "{toward} {away}");
    for kind in [Kind::Beyond, Kind::Other, Kind::Cable] {
        assert_eq!(count(&of_kind(kind), |at| COLOR[at] != flat[at]), 0, "{kind:?}");
    }
}

#[test]
fn screens_glow_where_the_emissive_plane_is_white() {
    let dark = render("color", &["--set", "SCREEN_GLOW=0"]);
    let (screens, rest): (Vec<_>, Vec<_>) = (0..PLANE.len()).partition(|&at| PLANE[at][0] == 1.0);
    assert!(screens.len() > 300, "{}", screens.len());
    assert!(total(&COLOR, &screens) > 3.0 * total(&dark, &screens));
    assert_eq!(count(&rest, |at| COLOR[at] != dark[at]), 0);
}

#[test]
fn a_figure_in_front_of_a_screen_blocks_its_glow() {
    let off = ["--set", "FIGURES_BLOCK_GLOW=false"];
    let unblocked = render("emissive_plane", &off);
    let blocked: Vec<_> = (0..PLANE.len()).filter(|&at| PLANE[at] != unblocked[at]).collect();
    assert!(blocked.len() > 10, "{}", blocked.len());

    let figures = of_kind(Kind::Figure);
    let shining = render("color", &off);
    for &at in &blocked {
        assert!(figures.contains(&at));
        assert_eq!([PLANE[at][0], unblocked[at][0]], [0.0, 1.0]);
    }
    assert!(total(&shining, &blocked) > 1.5 * total(&COLOR, &blocked));
}

#[test]
fn projectiles_rake_the_cables_with_their_own_colour() {
    let without = render("color", &["--set", "PROJECTILE_INTENSITY=0"]);
    let added = |at: usize, channel: usize| COLOR[at][channel] - without[at][channel];
    let cables = of_kind(Kind::Cable);
    let orange = count(&cables, |at| added(at, 0) > 0.1 && added(at, 0) > 3.0 * added(at, 2));
    assert!(orange > 10, "{orange}");
    assert!(count(&cables, |at| added(at, 0) == 0.0) > cables.len() / 3);
    assert_eq!(count(&cables, |at| added(at, 0) < 0.0), 0);
}

#[test]
fn the_trace_names_the_line_of_a_nan_that_is_planted_in_the_library() {
    let path = "halflight/cable/shading.wgsl";
    let sandbox = support::Sandbox::new(&[]);
    sandbox.write(&format!("lib/{path}"), halflight_shader_lib::file(path).unwrap());
    let (path, head) = (format!("lib/{path}"), "to_sun: vec3f, shadow: f32) -> f32 {\n");
    sandbox.edit(&path, head, &format!("{head}    let soft = sqrt(dot(normal, to_sun) - 0.3);\n"));
    sandbox.edit(&path, "saturate(dot(normal, to_sun))", "soft");
    let line = sandbox.read(&path).lines().position(|line| line.contains("let soft")).unwrap() + 1;

    let probe = |at: &str, flags: &[&str]| {
        let call =
            ["probe", "outpost", at, "--lib=lib", "--size=224x126", "--target=sunlit", "--json"];
        sandbox.json(&[&call, flags].concat())
    };
    let fault = &probe("0,0", &[])["target"]["first_fault"];
    let found = &probe(&format!("{},{}", fault[0], fault[1]), &["--nan"])["first_nan"];
    let function = "halflight::cable::shading::sun_term";
    assert_eq!(
        *found,
        serde_json::json!({ "name": "soft", "function": function, "file": path, "line": line })
    );
}
