//! A traced function's text, with each value beside its line.

use std::collections::BTreeSet;

use eframe::egui::{self, Align2, Color32, Id, Rect, Sense, Ui, vec2};
use halflight_compiler::Location;
use halflight_compiler::trace::{Invocation, Map, Site, Visit};
use halflight_live::inspect::Trace;
use halflight_plan::Shown;
use lucide_icons::Icon;

use crate::ui::dock::code;
use crate::ui::{theme, widgets};

/// How many of a site's values its folded row spells out.
const MOST_IN_A_ROW: usize = 12;
const ROW_HEIGHT: f32 = theme::LINE_HEIGHT + 2.0;
const GUTTER: f32 = 44.0;
/// The share of a row that is code.
const CODE_SHARE: f32 = 0.56;
/// In characters, of the rest of a line that is too long.
const WRAP_INDENT: usize = 8;

#[derive(Default)]
pub struct Listing {
    /// The sites that are unfolded.
    open: BTreeSet<usize>,
    /// The first NaN that has been scrolled to.
    revealed: Option<usize>,
}

pub enum Clicked {
    Show(Shown),
    Line(Location),
    /// By its key.
    Function(String),
}

struct Value {
    site: usize,
    name: String,
    text: String,
    color: Color32,
    /// `None` if it has no parts or repeats.
    is_open: Option<bool>,
    /// The leaf and the visit, if it is one that can be shown.
    shows: Option<(usize, Option<u32>)>,
}

/// A piece of a line of the function, with the line's number if it is the first; and a value.
type Row = (Option<(Option<usize>, Location)>, Option<Value>);

/// Cuts a line, after a space where it can, into runs of at most `room` characters.
fn wrap(mut line: &str, room: usize) -> Vec<usize> {
    let mut lengths = Vec::new();
    while let Some((end, _)) = line.char_indices().nth(room - WRAP_INDENT * lengths.len().min(1)) {
        let indent = line.len() - line.trim_start().len();
        let cut =
            line[..end].rfind(' ').filter(|&space| space > indent).map_or(end, |space| space + 1);
        lengths.push(cut);
        line = &line[cut..];
    }
    lengths.push(line.len());
    lengths
}

fn spell(site: &Site, visit: &Visit) -> String {
    let part = |(leaf, numbers): (&halflight_compiler::trace::Leaf, _)| {
        format!("{} {}", leaf.path.trim_start_matches('.'), widgets::numbers(leaf.scalar, numbers))
            .trim_start()
            .to_owned()
    };
    site.split(&visit.numbers).map(part).collect::<Vec<_>>().join("  ")
}

impl Listing {
    fn values(&self, map: &Map, invocation: &Invocation, index: usize) -> Vec<Value> {
        let site = &map.sites[index];
        let visits: Vec<_> = invocation.visits.iter().filter(|visit| visit.site == index).collect();
        let is_open =
            (visits.len() > 1 || site.leaves.len() > 1).then(|| self.open.contains(&index));
        let all: Vec<_> = visits.iter().flat_map(|visit| visit.numbers.iter().copied()).collect();
        let spelt: Vec<_> =
            visits.iter().take(MOST_IN_A_ROW).map(|visit| spell(site, visit)).collect();
        let whole = Value {
            site: index,
            name: if visits.len() > 1 {
                format!("{} ×{}", site.name, visits.len())
            } else {
                site.name.clone()
            },
            text: if is_open == Some(true) {
                String::new()
            } else {
                spelt.join("; ") + if visits.len() > MOST_IN_A_ROW { "; …" } else { "" }
            },
            color: theme::of_values(&all),
            is_open,
            shows: (site.leaves.len() == 1).then_some((0, None)),
        };
        let mut values = Vec::from_iter((!visits.is_empty()).then_some(whole));
        for (nth, visit) in visits.iter().enumerate().filter(|_| is_open == Some(true)) {
            let call = if invocation.calls > 1 {
                format!("call {} ", visit.call + 1)
            } else {
                String::new()
            };
            let which = if visits.len() > 1 { format!("{call}#{}", nth + 1) } else { call };
            values.extend(site.split(&visit.numbers).enumerate().map(|(at, (leaf, numbers))| {
                Value {
                    site: index,
                    name: format!("  {which}{}", leaf.path),
                    text: widgets::numbers(leaf.scalar, numbers),
                    color: theme::of_values(numbers),
                    is_open: None,
                    shows: Some((at, (visits.len() > 1).then_some(nth as u32))),
                }
            }));
        }
        values
    }

    fn rows(&self, trace: &Trace, invocation: &Invocation, room: usize) -> Vec<Row> {
        let map = &trace.probed.map;
        let Location { file, span } = &map.functions[map.function].extent;
        let mut start = file.text[..span.start].rfind('\n').map_or(0, |newline| newline + 1);
        let (mut rows, sites) = (Vec::new(), trace.sites());
        for (text, number) in file.text[start..span.end]
            .split_inclusive('\n')
            .zip(map.functions[map.function].extent.line()..)
        {
            let line = start..start + text.len();
            let own = sites.iter().filter(|(_, site)| line.contains(&site.location.span.start));
            let mut values: Vec<_> =
                own.flat_map(|&(index, _)| self.values(map, invocation, index)).collect();
            let discard = invocation.discard.filter(|&site| {
                map.sites[site].function == map.function
                    && line.contains(&map.sites[site].location.span.start)
            });
            values.extend(discard.map(|site| Value {
                site,
                name: String::new(),
                text: "discarded here".to_owned(),
                color: theme::ERROR,
                is_open: None,
                shows: None,
            }));
            // A comment needs no second row.
            let text = if text.trim_start().starts_with("//") {
                &text[..text.floor_char_boundary(room)]
            } else {
                text
            };
            let mut values = values.into_iter();
            for length in wrap(text.trim_end(), room) {
                let number = Some(number).filter(|_| start == line.start);
                rows.push((
                    Some((number, Location::new(file, start..start + length))),
                    values.next(),
                ));
                start += length;
            }
            rows.extend(values.map(|value| (None, Some(value))));
            start = line.end;
        }
        rows
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        trace: &Trace,
        invocation: &Invocation,
        shown: Option<&Shown>,
    ) -> Option<Clicked> {
        if invocation.calls == 0 {
            widgets::advice(ui, "The function was not called here.");
        }
        let room = (ui.available_width() * CODE_SHARE - GUTTER) / glyph_width(ui) - 1.0;
        let rows = self.rows(trace, invocation, (room as usize).max(2 * WRAP_INDENT));
        let mut area = egui::ScrollArea::vertical().id_salt(trace.function()).auto_shrink(false);
        let first_nan = rows.iter().position(|(_, value)| {
            value.as_ref().is_some_and(|it| Some(it.site) == invocation.first_nan)
        });
        if let Some(row) = first_nan.filter(|_| {
            std::mem::replace(&mut self.revealed, invocation.first_nan) != invocation.first_nan
        }) {
            area = area.vertical_scroll_offset(
                (row as f32 * ROW_HEIGHT - ui.available_height() / 2.0).max(0.0),
            );
        }
        let mut clicked = None;
        area.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, visible| {
            for (index, (line, value)) in
                rows.iter().enumerate().take(visible.end).skip(visible.start)
            {
                let (rect, response) =
                    ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::hover());
                let fill = if Some(index) == first_nan {
                    Some(theme::NAN.gamma_multiply(0.14))
                } else {
                    response.contains_pointer().then_some(theme::RAISED)
                };
                fill.into_iter().for_each(|fill| _ = ui.painter().rect_filled(rect, 0, fill));
                let (left, right) = rect.split_left_right_at_fraction(CODE_SHARE);
                let of_line = line.as_ref().and_then(|(number, location)| {
                    source_line(ui, left, *number, location, &trace.probed.map, invocation)
                });
                let of_value = value.as_ref().and_then(|value| {
                    self.value(ui, right, index, value, &trace.probed.map, shown)
                });
                clicked = clicked.take().or(of_line).or(of_value.map(Clicked::Show));
            }
        });
        clicked
    }

    fn value(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        row: usize,
        value: &Value,
        map: &Map,
        shown: Option<&Shown>,
    ) -> Option<Shown> {
        let id = Id::unique(("traced value", row));
        let (button, rest) = rect.split_left_right_at_x(rect.left() + 20.0);
        let response = ui.interact(rest, id, Sense::click());
        let label = format!("{} = {}", value.name.trim_start(), value.text);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &label));
        if let Some(is_open) = value.is_open {
            let icon = if is_open { Icon::ChevronDown } else { Icon::ChevronRight };
            widgets::paint_icon(ui, rest.left_center() + vec2(6.0, 0.0), icon, theme::TEXT_WEAK);
            if response.clicked() && !self.open.remove(&value.site) {
                self.open.insert(value.site);
            }
        }
        let room = rest.with_min_x(rest.left() + 14.0);
        let taken = widgets::paint_text(
            ui,
            room,
            Align2::LEFT_CENTER,
            &value.name,
            theme::MONO,
            theme::TEXT_WEAK,
        );
        let color = if value.color == theme::TEXT { theme::TEXT_STRONG } else { value.color };
        widgets::paint_text(
            ui,
            room.with_min_x(room.left() + taken + 8.0),
            Align2::LEFT_CENTER,
            &value.text,
            theme::MONO,
            color,
        );
        response.on_hover_text(egui::RichText::new(label).font(theme::MONO));
        let own = value.shows.map(|(leaf, visit)| Shown::new(map, value.site, leaf, visit))?;
        let is_on = shown == Some(&own);
        let label = format!("Show {} over the picture", own.path);
        ui.scope(|ui| {
            ui.set_opacity(if is_on || ui.rect_contains_pointer(rect) { 1.0 } else { 0.3 });
            widgets::icon_button_at(ui, button, id.with("show"), Icon::Eye, &label, is_on)
                .clicked()
                .then_some(own)
        })
        .inner
    }
}

/// A click on a call steps into that function, and one on the number goes to the source.
fn source_line(
    ui: &mut Ui,
    rect: Rect,
    number: Option<usize>,
    location: &Location,
    map: &Map,
    invocation: &Invocation,
) -> Option<Clicked> {
    let (gutter, rest) = rect.split_left_right_at_x(rect.left() + GUTTER);
    let rest = rest.with_min_x(
        rest.left() + if number.is_some() { 0.0 } else { WRAP_INDENT as f32 * glyph_width(ui) },
    );
    let text = &location.file.text[location.span.clone()];
    let galley = ui.painter().layout_job(code::job(text, &[]));
    widgets::paint_text(
        ui,
        gutter.shrink2(vec2(8.0, 0.0)),
        Align2::RIGHT_CENTER,
        &number.map(|it| it.to_string()).unwrap_or_default(),
        theme::MONO,
        theme::TEXT_WEAK,
    );
    ui.painter().with_clip_rect(rest.intersect(ui.clip_rect())).galley(
        rest.min + vec2(0.0, 1.0),
        galley.clone(),
        theme::TEXT,
    );
    let response =
        ui.interact(rect, Id::unique(("traced line", location.span.start)), Sense::click());
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Line {}", location.line()))
    });
    let pointer = response.hover_pos()?;
    let at = text
        .char_indices()
        .nth(galley.cursor_from_pos(pointer - rest.min).index.0)
        .map_or(text.len(), |(at, _)| at);
    let is_outside = |c: char| !c.is_alphanumeric() && c != '_';
    let end = text[at..].find(is_outside).map_or(text.len(), |length| at + length);
    let word = text[..end]
        .rsplit(is_outside)
        .next()
        .filter(|_| text[end..].starts_with('(') && pointer.x > rest.left());
    let mut called = map
        .functions
        .iter()
        .enumerate()
        .filter(|(at, _)| invocation.called[*at] && *at != map.function);
    let callee = called
        .find(|(_, function)| word.is_some() && function.key.rsplit("::").next() == word)
        .map(|(_, it)| &it.key);
    let (clicked, hint) = match callee {
        Some(key) => (Clicked::Function(key.clone()), format!("Step into {key}")),
        None if gutter.contains(pointer) => {
            (Clicked::Line(location.clone()), "Go to the source".to_owned())
        }
        None => return None,
    };
    response
        .on_hover_cursor(egui::CursorIcon::PointingHand)
        .on_hover_text_at_pointer(hint)
        .clicked()
        .then_some(clicked)
}

fn glyph_width(ui: &Ui) -> f32 {
    ui.fonts_mut(|fonts| fonts.glyph_width(&theme::MONO, '0'))
}
