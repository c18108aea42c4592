//! `report.md`, to be pasted into a bug report.

use super::Capture;

/// A section whose text stays text: its fence is longer than any run of backticks in it.
fn section(title: &str, text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest.max(2) + 1);
    if text.trim().is_empty() {
        String::new()
    } else {
        format!("\n## {title}\n\n{fence}text\n{}\n{fence}\n", text.trim_end())
    }
}

impl Capture {
    pub fn report(&self) -> String {
        let picture = match (&self.good, &self.broken) {
            (Some(_), None) => "current",
            (Some(_), Some(_)) => "stale: the last good one before the errors below",
            (None, _) => "none: the scene does not compile",
        };
        let facts = [
            ("Scene", self.scene.clone()),
            ("Picture", picture.to_owned()),
            (
                "Frame",
                format!(
                    "{}×{}, {} s, frame {} at {} fps",
                    self.size[0],
                    self.size[1],
                    self.state.time,
                    self.state.index(),
                    self.state.fps
                ),
            ),
            (
                "Frame time",
                self.frame_milliseconds
                    .map_or("unknown".to_owned(), |time| format!("{time:.1} ms")),
            ),
            ("Adapter", self.adapter.clone().unwrap_or("none".to_owned())),
            ("Halflight", format!("{} on {}", self.halflight, self.system)),
        ];
        let facts: String =
            facts.iter().map(|(name, value)| format!("{name:11} {value}\n")).collect();
        let mut changes = String::new();
        if let Some(super::Sources { values, .. }) = self.values() {
            changes
                .extend(values.constants.iter().map(|(key, value)| format!("{key} = {value}\n")));
            changes.extend(
                values
                    .defines
                    .iter()
                    .map(|(name, value)| format!("#define {name} {}\n", serde_json::json!(value))),
            );
            changes.extend(values.assets.iter().map(|(name, path)| format!("{name} is {path}\n")));
        }
        let problems: String =
            self.diagnostics.iter().map(|problem| format!("{}\n\n", problem.text)).collect();
        let sections = [
            ("Note", &self.note),
            ("Setting", &facts),
            ("Changed values", &changes),
            ("Problems", &problems),
        ];
        let body: String = sections.iter().map(|(title, text)| section(title, text)).collect();
        format!(
            "# Halflight capture\n{body}\nOpen the zip with `halflight FILE.zip`, or check it on your adapter with `halflight replay FILE.zip`.\n"
        )
    }
}
