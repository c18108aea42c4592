//! Opens a file in the user's own editor.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};

use eframe::egui::{Popup, PopupCloseBehavior, RichText, Ui};
use halflight_live::Notice;
use lucide_icons::Icon;

use crate::ui::{Bench, widgets};

/// The words of the command. No shell sees them, so a file's name is only ever a name.
fn words(template: &str, path: &Path, [line, column]: [usize; 2]) -> Option<Vec<OsString>> {
    let fill = |word: &String| {
        let word = word
            .replace("{line}", &line.max(1).to_string())
            .replace("{column}", &column.max(1).to_string());
        word.split("{file}").map(OsString::from).collect::<Vec<_>>().join(path.as_os_str())
    };
    let mut words: Vec<_> =
        shlex::split(template).filter(|words| !words.is_empty())?.iter().map(fill).collect();
    words.extend((!template.contains("{file}")).then(|| path.into()));
    Some(words)
}

pub fn open(path: &Path, place: [usize; 2], bench: &mut Bench) {
    let template = &bench.layout.editor;
    let started = words(template, path, place)
        .ok_or("it is empty, or has an open quote".to_owned())
        .and_then(|words| {
            Command::new(&words[0])
                .args(&words[1..])
                .stdin(Stdio::null())
                .spawn()
                .map_err(|error| error.to_string())
        });
    match started {
        Ok(mut child) => _ = std::thread::spawn(move || child.wait()),
        Err(why) => bench.notices.push(Notice::Failed(format!(
            "Cannot run `{template}`: {why}. Set the command in the source panel."
        ))),
    }
}

pub fn buttons(ui: &mut Ui, path: &Path, place: [usize; 2], bench: &mut Bench) {
    if widgets::icon_button(ui, Icon::ExternalLink, "Open in my own editor", false).clicked() {
        open(path, place, bench);
    }
    let button = widgets::icon_button(
        ui,
        Icon::Settings2,
        "Choose my own editor",
        bench.layout.prefers_own_editor,
    );
    Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.spacing_mut().item_spacing.y = 6.0;
        widgets::text_field(ui, &mut bench.layout.editor, "The editor's command", 340.0);
        ui.label(RichText::new("{file}, {line} and {column} are filled in.").small().weak());
        ui.checkbox(
            &mut bench.layout.prefers_own_editor,
            "Go there on a click on an error or a constant",
        );
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_one_word_whatever_it_holds() {
        let of = |template| words(template, Path::new("/a b/$(x) {line}.wgsl"), [3, 7]);
        assert_eq!(
            of("'my editor' -g {file}:{line}:{column}").unwrap(),
            ["my editor", "-g", "/a b/$(x) {line}.wgsl:3:7"]
        );
        assert_eq!(of("vi +{line}").unwrap(), ["vi", "+3", "/a b/$(x) {line}.wgsl"]);
        assert_eq!((of(" "), of("'open")), (None, None));
    }
}
