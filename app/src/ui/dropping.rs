//! Files that are dropped on the window, or chosen in the file dialog.

use std::path::{Path, PathBuf};
use std::sync::mpsc;

use eframe::egui::{self, Align2, Id, Rect, RichText, Ui};
use halflight_live::{Command, Outline};
use halflight_project::{HOST_MODEL, has_extension, images, is_model, portable};

use super::{Bench, theme};

#[derive(Default)]
pub struct Dropping {
    dialog: Option<mpsc::Receiver<PathBuf>>,
    /// An asset that could replace several things, until the user says which.
    question: Option<(PathBuf, Vec<String>)>,
}

/// What a file can mean to the scene.
#[derive(Debug, PartialEq)]
enum Meaning {
    Scene,
    Preset,
    /// The names that it could go under.
    Asset(Vec<String>),
}

fn meaning(path: &Path, outline: &Outline) -> Meaning {
    let textures =
        outline.targets.iter().filter(|target| target.layout.is_some() && !target.is_output);
    match path {
        _ if has_extension(path, &["json"]) => Meaning::Preset,
        _ if is_model(path) && outline.is_lone => Meaning::Asset(vec![HOST_MODEL.to_owned()]),
        _ if is_model(path) => Meaning::Asset(outline.meshes.clone()),
        _ if !has_extension(path, &images::EXTENSIONS) => Meaning::Scene,
        _ if !outline.stand_ins.is_empty() => Meaning::Asset(outline.stand_ins.clone()),
        _ => Meaning::Asset(textures.map(|target| target.name.clone()).collect()),
    }
}

impl Dropping {
    /// Opens the system's file dialog, on a thread of its own so that the picture keeps moving.
    pub fn browse(&mut self, context: &egui::Context) {
        let (sender, receiver) = mpsc::channel();
        let (context, chosen) = (
            context.clone(),
            rfd::AsyncFileDialog::new()
                .set_title("Open a shader, manifest, preset, image or model")
                .pick_file(),
        );
        self.dialog = Some(receiver);
        std::thread::spawn(move || {
            pollster::block_on(chosen)
                .into_iter()
                .for_each(|file| drop(sender.send(file.path().to_owned())));
            context.request_repaint();
        });
    }

    pub fn show(&mut self, ui: &mut Ui, area: Rect, bench: &mut Bench) {
        let mut paths: Vec<_> = ui.input(|input| {
            input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect()
        });
        paths.extend(self.dialog.iter().flat_map(mpsc::Receiver::try_iter));
        for path in paths {
            let command = match meaning(&path, &bench.status.outline) {
                Meaning::Scene => Command::Open(portable(&path)),
                Meaning::Preset => {
                    Command::LoadPreset { name: Some(portable(&path)), keep_camera: false }
                }
                Meaning::Asset(mut names) if names.len() == 1 => {
                    Command::Asset(names.remove(0), Some(portable(&path)))
                }
                Meaning::Asset(names) => {
                    self.question = Some((path, names));
                    continue;
                }
            };
            bench.session.send(command);
        }
        if ui.input(|input| !input.raw.hovered_files.is_empty()) {
            ui.painter().rect_stroke(
                area.shrink(2.0),
                theme::RADIUS,
                (2.0, theme::ACCENT),
                egui::StrokeKind::Inside,
            );
        }

        let Some((path, names)) = &self.question else { return };
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        let mut is_answered = ui.input(|input| input.key_pressed(egui::Key::Escape));
        egui::Area::new(Id::unique("dropped"))
            .pivot(Align2::CENTER_CENTER)
            .fixed_pos(area.center())
            .order(egui::Order::Foreground)
            .show(ui.ctx(), |ui| {
                theme::card().show(ui, |ui| {
                    let title = if names.is_empty() {
                        format!("This scene has nothing that {file} could replace.")
                    } else {
                        format!("What does {file} replace?")
                    };
                    ui.label(RichText::new(title).color(theme::TEXT_STRONG));
                    egui::ScrollArea::vertical().max_height(area.height() * 0.6).show(ui, |ui| {
                        for name in names.iter().filter(|name| {
                            ui.button(RichText::new(*name).font(theme::MONO)).clicked()
                        }) {
                            bench.session.send(Command::Asset(name.clone(), Some(portable(path))));
                            is_answered = true;
                        }
                    });
                    is_answered |= ui.button("Cancel").clicked();
                });
            });
        self.question.take_if(|_| is_answered);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_goes_where_it_is_wanted() {
        let lone =
            Outline { is_lone: true, stand_ins: vec!["albedo".into()], ..Outline::default() };
        let scene = Outline { meshes: vec!["rock".into(), "tree".into()], ..Outline::default() };
        let of = |path: &str, outline| meaning(path.as_ref(), outline);
        assert_eq!(of("a/Brick.PNG", &lone), Meaning::Asset(vec!["albedo".into()]));
        assert_eq!(of("fox.glb", &lone), Meaning::Asset(vec!["model".into()]));
        assert_eq!(of("fox.glb", &scene), Meaning::Asset(scene.meshes.clone()));
        assert_eq!(of("water.wgsl", &scene), Meaning::Scene);
        assert_eq!(of("dusk.json", &scene), Meaning::Preset);
    }
}
