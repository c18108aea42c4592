//! A moving picture at a render scale.

use std::sync::{Arc, Mutex};

use halflight_live::inspect::Lens;
use halflight_live::{Command, Cue, Export, Options, Session, Status};
use halflight_project::Scene;

use crate::harness::{GPU, Live, NO_PRESETS, scene};
use crate::support::{Sandbox, read_png};

const CLOCK: &str =
    "@fragment fn main() -> @location(0) vec4f { return vec4f(fract(frame.time)); }";

/// Playing at half scale, in a viewport of 40×20 unless `size` fixes it.
fn playing(sandbox: &Sandbox, size: Option<[u32; 2]>) -> Live {
    let scene = Scene::at(&sandbox.path("scene.toml"), &[]).unwrap();
    let mut live = Live::of(Session::start(
        &GPU,
        scene,
        &Options { size, ..Options::default() },
        &NO_PRESETS,
        true,
    ));
    live.session.cue(Cue::Scale(Some(0.5)));
    live.send(Command::Resize([40, 20]));
    live
}

fn size(status: &Status) -> Option<[u32; 2]> {
    Some(status.picture.as_ref()?.size)
}

/// Whether any of the next twenty pictures is smaller than the viewport.
fn is_ever_reduced(live: &Live) -> bool {
    let (first, seen) = (live.session.settle().counts.pictures, Arc::new(Mutex::new(false)));
    live.until(|status| {
        *seen.lock().unwrap() |= size(status) != Some([40, 20]);
        status.counts.pictures > first + 20
    });
    *seen.lock().unwrap()
}

#[test]
fn a_moving_picture_is_reduced_and_a_still_one_and_a_file_are_not() {
    let sandbox = scene("textures.c.format = 'rgba16float'\n[[passes]]\ncolor = 'c'", CLOCK);
    let mut live = playing(&sandbox, None);
    live.until(|status| size(status) == Some([20, 10]) && status.scale == Some(0.5));
    live.session.send(Command::Export(Export::Png { size: None }));
    let saved = || {
        sandbox
            .path("captures")
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|it| it.path())
            .find(|it| it.extension().is_some_and(|it| it == "png"))
    };
    live.until(|_| saved().is_some());
    assert_eq!(read_png(&saved().unwrap()).width, 40);

    live.session.cue(Cue::Lens(Some(Lens::default())));
    assert!(!is_ever_reduced(&live));
    live.session.cue(Cue::Lens(None));
    assert!(is_ever_reduced(&live));
    live.session.wait_until(crate::harness::PATIENCE, |status| status.scale.is_some()).unwrap();
    live.session.cue(Cue::Play(false));
    let is_sharp = |status: &Status| {
        !status.playback.is_playing && size(status) == Some([40, 20]) && status.scale.is_none()
    };
    live.session.wait_until(crate::harness::PATIENCE, is_sharp).unwrap();
}

#[test]
fn the_scale_stays_off_with_a_fixed_size_and_where_history_follows_the_size() {
    let with_trail = |size| {
        let manifest = format!(
            "output = 'c'\n[textures]\nc.format = 'rgba16float'\ntrail = {{ format = 'rgba16float'{size} }}
            [[passes]]\ncolor = {{ texture = 'trail', keep = true, blend = 'add' }}\n[[passes]]\ncolor = 'c'"
        );
        scene(&manifest, CLOCK)
    };
    assert!(is_ever_reduced(&playing(&with_trail(", size = 4"), None)));
    assert!(!is_ever_reduced(&playing(&with_trail(", size = 4"), Some([40, 20]))));
    assert!(!is_ever_reduced(&playing(&with_trail(""), None)));
}
