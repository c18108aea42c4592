//! Prints each speed target beside its measured value, and then each command's time. Arguments choose
//! among the sections. It needs Linux, with Xvfb and xdotool.

mod baseline;
mod commands;
mod edits;
mod scenes;
mod screen;
#[path = "../../tests/support/mod.rs"]
mod support;

use std::time::Instant;

static NO_PRESETS: include_dir::Dir = include_dir::Dir::new("", &[]);

const SECTIONS: [(&str, fn()); 10] = [
    ("saves", screen::saves),
    ("outpost", edits::outpost),
    ("drags", edits::drags),
    ("live", edits::live_frames),
    ("window", screen::own_frames),
    ("start", screen::start_and_rest),
    ("soak", screen::soak),
    ("large", edits::large),
    ("commands", commands::all),
    ("models", commands::models),
];

/// The value that this share of them is not above.
fn quantile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values[((values.len() - 1) as f64 * share).round() as usize]
}

fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    quantile(values.into_iter().collect(), 0.5)
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64() * 1e3
}

/// The milliseconds that a thread has run for, by its folder under /proc.
fn processor_time(thread: impl AsRef<std::path::Path>) -> f64 {
    let text = std::fs::read_to_string(thread.as_ref().join("schedstat")).unwrap_or_default();
    text.split(' ').next().and_then(|first| first.parse().ok()).unwrap_or(0.0) / 1e6
}

fn row(what: &str, target: &str, measured: String, is_met: bool) {
    println!("| {what} | {target} | {measured} | {} |", if is_met { "met" } else { "**missed**" });
}

fn main() {
    let wanted: Vec<_> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let info = halflight_renderer::Gpu::new(None).unwrap().info;
    println!(
        "{}\n\n| what | target | measured | |\n|---|---|---|---|",
        halflight_renderer::describe(&info)
    );
    for (name, section) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|text| name.contains(text)) {
            section();
        }
    }
}
