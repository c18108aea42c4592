//! A text with highlighting, line numbers, marked errors and a search.

use std::ops::Range;

use eframe::egui::text::{CCursor, CCursorRange, LayoutJob};
use eframe::egui::{
    self, Align, Align2, Color32, Id, Key, Modifiers, Rect, RichText, Sense, Ui, pos2, vec2,
};
use halflight_compiler::{Diagnostic, digest};
use lucide_icons::Icon;

use crate::ui::dock::code;
use crate::ui::{theme, widgets};

const GUTTER: f32 = 48.0;

#[derive(Default)]
pub struct Editor {
    /// Its line and column, from 1.
    pub cursor: [usize; 2],
    pub has_focus: bool,
    /// The line and column to go to.
    goal: Option<[usize; 2]>,
    search: String,
    /// Which match is the present one, of how many, and whether it is yet to be scrolled to.
    found: (isize, usize, bool),
    /// With a digest of its text and marks.
    job: (u64, LayoutJob),
}

/// The offset of a line and column, or of the nearest place that the text has.
fn offset(text: &str, [line, column]: [usize; 2]) -> usize {
    let start: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    let rest = text[start..].lines().next().unwrap_or_default();
    start + rest.char_indices().nth(column.saturating_sub(1)).map_or(rest.len(), |(at, _)| at)
}

fn cursor(text: &str, offset: usize) -> CCursor {
    CCursor::new(text[..offset].chars().count())
}

fn color_of(problem: &Diagnostic) -> Color32 {
    if problem.is_error() { theme::ERROR } else { theme::WARNING }
}

impl Editor {
    pub fn go_to(&mut self, place: [usize; 2]) {
        self.goal = Some(place);
    }

    pub fn find_bar(&mut self, ui: &mut Ui) {
        let field = widgets::text_field(ui, &mut self.search, "Find", 150.0);
        if self.has_focus && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::F)) {
            field.request_focus();
        }
        let (nth, count, must_scroll) = &mut self.found;
        let mut step = 0;
        if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            step = if ui.input(|input| input.modifiers.shift) { -1 } else { 1 };
            field.request_focus();
        }
        if field.changed() {
            (*nth, *must_scroll) = (0, true);
        }
        if !self.search.is_empty() {
            step -= isize::from(
                widgets::icon_button(ui, Icon::ChevronUp, "Previous match", false).clicked(),
            );
            step += isize::from(
                widgets::icon_button(ui, Icon::ChevronDown, "Next match", false).clicked(),
            );
            *nth = (*nth + step).rem_euclid((*count).max(1) as isize);
            *must_scroll |= step != 0;
            ui.label(
                RichText::new(if *count == 0 {
                    "No match".to_owned()
                } else {
                    format!("{} of {count}", *nth + 1)
                })
                .small()
                .weak(),
            );
        }
    }

    /// In any case.
    fn matches(&mut self, ui: &Ui, text: &str) -> Vec<Range<usize>> {
        let search = self.search.to_ascii_lowercase();
        let haystack = if search.is_empty() { String::new() } else { text.to_ascii_lowercase() };
        let found = haystack.match_indices(&search).filter(|_| !search.is_empty());
        let matches: Vec<_> = found.map(|(at, found)| at..at + found.len()).collect();
        if std::mem::replace(&mut self.found.1, matches.len()) != matches.len() {
            ui.request_repaint();
        }
        matches
    }

    /// Gives whether the text was changed. `problems` are in this very text.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        name: &str,
        text: &mut String,
        is_editable: bool,
        problems: &[&Diagnostic],
    ) -> bool {
        let id = Id::unique(("source", name));
        let goal = self.goal.take().map(|place| cursor(text, offset(text, place)));
        if let Some(goal) = goal {
            let mut state = egui::TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            state.cursor.set_char_range(Some(CCursorRange::one(goal)));
            state.store(ui.ctx(), id);
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let mark = |problem: &&Diagnostic| {
            let at = problem.location()?;
            let start = offset(text, [at.line(), at.column()]);
            Some((start..start + at.span.len(), color_of(problem)))
        };
        let marks: Vec<_> = problems.iter().filter_map(mark).collect();
        let ground = ui.available_rect_before_wrap();
        ui.painter().rect_filled(ground, 0, theme::CODE_GROUND);
        let area = egui::ScrollArea::both().id_salt(name).auto_shrink(false).animated(false).show(
            ui,
            |ui| {
                ui.horizontal_top(|ui| {
                    ui.add_space(GUTTER);
                    let under = ui.painter().add(egui::Shape::Noop);
                    let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, _: f32| {
                        let key = digest(&(text.as_str(), &marks));
                        if self.job.0 != key {
                            self.job = (key, code::job(text.as_str(), &marks));
                        }
                        ui.painter().layout_job(self.job.1.clone())
                    };
                    let mut fixed;
                    let buffer: &mut dyn egui::TextBuffer = if is_editable {
                        text
                    } else {
                        fixed = text.as_str();
                        &mut fixed
                    };
                    let edit = egui::TextEdit::multiline(buffer)
                        .id(id)
                        .code_editor()
                        .frame(egui::Frame::NONE)
                        .layouter(&mut layouter);
                    let output = edit
                        .desired_width(f32::INFINITY)
                        .min_size(ground.size() - vec2(GUTTER + 8.0, 0.0))
                        .show(ui);
                    ui.ctx().accesskit_node_builder(id, |node| node.set_label("Source text"));
                    let place = |at: CCursor| {
                        output.galley.pos_from_cursor(at).translate(output.galley_pos.to_vec2())
                    };
                    let (mut shapes, nth) = (Vec::new(), self.found.0 as usize);
                    if let Some(range) = output.cursor_range {
                        let before: Vec<_> = text.chars().take(range.primary.index.0).collect();
                        let column = before.iter().rev().take_while(|&&c| c != '\n').count();
                        self.cursor =
                            [before.iter().filter(|&&c| c == '\n').count() + 1, column + 1];
                        let line =
                            Rect::from_x_y_ranges(ground.x_range(), place(range.primary).y_range());
                        shapes.push(egui::Shape::rect_filled(line, 0, theme::PANEL));
                    }
                    // Counted on from the last, so that many matches in a long text cost one pass.
                    let (mut bytes, mut chars) = (0, 0);
                    for (index, found) in self.matches(ui, text).into_iter().enumerate() {
                        chars += text[std::mem::replace(&mut bytes, found.start)..found.start]
                            .chars()
                            .count();
                        let rect = place(CCursor::new(chars))
                            .union(place(CCursor::new(chars + text[found].chars().count())));
                        shapes.push(egui::Shape::rect_filled(
                            rect,
                            2,
                            if index == nth { theme::ACCENT_FILL } else { theme::FILL },
                        ));
                        if index == nth && std::mem::take(&mut self.found.2) {
                            ui.scroll_to_rect(rect.expand(40.0), None);
                        }
                    }
                    ui.painter().set(under, shapes);
                    if let Some(goal) = goal {
                        ui.scroll_to_rect(
                            Rect::from_x_y_ranges(
                                ui.min_rect().left()..=ui.min_rect().left() + 1.0,
                                place(goal).y_range(),
                            ),
                            Some(Align::Center),
                        );
                    }
                    margins(ui, ground, &output, problems);
                    self.has_focus = output.response.has_focus();
                    output.response.changed()
                })
            },
        );
        area.inner.inner
    }
}

/// The line numbers, and each problem's message after its line.
fn margins(
    ui: &Ui,
    ground: Rect,
    output: &egui::text_edit::TextEditOutput,
    problems: &[&Diagnostic],
) {
    ui.painter().rect_filled(
        ground.with_max_x(ground.left() + GUTTER - 6.0),
        0,
        theme::CODE_GROUND,
    );
    let lines: Vec<_> =
        problems.iter().filter_map(|it| Some((it.location()?.line(), *it))).collect();
    for (row, number) in output.galley.rows.iter().zip(1..) {
        let rect = row.rect().translate(output.galley_pos.to_vec2());
        if !ground.y_range().intersects(rect.y_range()) {
            continue;
        }
        let problem = lines.iter().find(|(line, _)| *line == number).map(|(_, problem)| *problem);
        let color = problem.map_or(theme::TEXT_WEAK, color_of);
        ui.painter().text(
            pos2(ground.left() + GUTTER - 12.0, rect.center().y),
            Align2::RIGHT_CENTER,
            number.to_string(),
            theme::MONO,
            color,
        );
        if let Some(problem) = problem {
            let room = Rect::from_x_y_ranges(
                rect.right() + 24.0..=ground.right().max(rect.right() + 200.0),
                rect.y_range(),
            );
            widgets::paint_text(
                ui,
                room,
                Align2::LEFT_CENTER,
                &problem.message,
                theme::SMALL,
                color,
            );
            let response =
                ui.interact(room, Id::unique(("problem in line", number)), Sense::hover());
            response.widget_info(|| {
                egui::WidgetInfo::labeled(
                    egui::Role::Label,
                    true,
                    format!("Line {number}: {}", problem.message),
                )
            });
            response.on_hover_text(&problem.message);
        }
    }
}
