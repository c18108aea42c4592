//! How the shown texture is looked at, and what is in it.

use eframe::egui::{self, Align2, Color32, Id, Rect, RichText, Sense, Ui, pos2, vec2};
use halflight_compiler::{Range, Scalar};
use halflight_live::inspect::{HISTOGRAM_BINS, Lens, Look, ramp};
use halflight_live::{Cue, Status, Target};
use halflight_plan::Layout;
use halflight_plan::manifest::Dimension;
use lucide_icons::Icon;

use crate::ui::{Bench, Go, magnifier, theme, widgets};

const END: &str = "At the end of the frame";
const FACES: [&str; 6] = ["+X", "−X", "+Y", "−Y", "+Z", "−Z"];

#[derive(Default)]
pub struct TargetPanel {
    /// `None` for the output.
    name: Option<String>,
    /// `None` until it is known what suits the target.
    lens: Option<Lens>,
    table: super::table::TablePanel,
}

impl TargetPanel {
    fn target<'a>(&self, status: &'a Status) -> Option<&'a Target> {
        let targets = &status.outline.targets;
        let named = targets.iter().find(|target| Some(&target.name) == self.name.as_ref());
        named.or(targets.iter().find(|target| target.is_output))
    }

    pub fn choose(&mut self, name: &str, after: Option<String>, bench: &Bench) {
        if self.name.replace(name.to_owned()).as_deref() != Some(name) {
            self.lens = None;
        }
        self.lens = Some(Lens { after, ..self.lens(bench.status) });
        bench.session.cue(Cue::Show(self.name.clone()));
    }

    /// Goes back to the output.
    pub fn reset(&mut self) {
        (self.name, self.lens) = (None, None);
    }

    /// At first, colours are seen as they are, and depth and integers are fitted.
    pub fn lens(&self, status: &Status) -> Lens {
        let format =
            self.target(status).and_then(|target| target.layout).map(|layout| layout.format);
        let is_color = format.is_none_or(|it| {
            matches!(it.sample_type(None, None), Some(wgpu::TextureSampleType::Float { .. }))
        });
        self.lens
            .clone()
            .unwrap_or(Lens { range: is_color.then_some([0.0, 1.0]), ..Lens::default() })
    }

    pub fn show(&mut self, ui: &mut Ui, bench: &mut Bench) {
        let status = bench.status;
        let Some(target) = self.target(status) else {
            return widgets::advice(ui, "Targets appear here once the scene compiles.");
        };
        let mut lens = self.lens(status);
        let mut chosen = None;
        super::toolbar(ui, |ui| {
            let names = status.outline.targets.iter().map(|it| (it.name.clone(), it.name.clone()));
            chosen = widgets::choice(ui, "Shown target", &target.name, names);
            let writers = status
                .outline
                .passes
                .iter()
                .filter(|it| it.is_active && it.writes.contains(&target.name));
            let moments = writers
                .map(|it| (format!("After {}", it.name), Some(it.name.clone())))
                .chain([(END.to_owned(), None)]);
            let moment = lens.after.as_ref().map_or(END.to_owned(), |name| format!("After {name}"));
            lens.after =
                widgets::choice(ui, "Moment", &moment, moments).unwrap_or(lens.after.take());
            target.layout.into_iter().for_each(|layout| parts(ui, &mut lens, layout));
            ui.add_space(8.0);
            ui.label(RichText::new(&target.description).small().weak());
        });
        match (&status.table, &status.look) {
            (Some(table), _) if target.layout.is_none() => self.table.show(ui, table),
            (None, Some(look)) if target.layout.is_some() => values(ui, &mut lens, look, bench),
            _ => {}
        }
        self.lens = Some(lens);
        bench.goes.extend(chosen.map(|name| Go::Target(name, None)));
    }
}

/// The choice of mip, of layer, and of linear depth.
fn parts(ui: &mut Ui, lens: &mut Lens, layout: Layout) {
    let layers = layout.size_at(lens.mip.min(layout.mips - 1))[2];
    let (noun, name): (_, fn(u32) -> String) = match layout.dimension {
        Dimension::Cube if layers == 6 => ("Face", |face| FACES[face as usize % 6].to_owned()),
        Dimension::Volume => ("Slice", |slice| slice.to_string()),
        _ => ("Layer", |layer| layer.to_string()),
    };
    for (noun, name, count, value) in [
        ("Mip", (|mip| mip.to_string()) as fn(u32) -> String, layout.mips, &mut lens.mip),
        (noun, name, layers, &mut lens.layer),
    ] {
        *value = (*value).min(count - 1);
        if count > 1 {
            let label = |at| format!("{noun} {}", name(at));
            *value =
                widgets::choice(ui, noun, &label(*value), (0..count).map(|at| (label(at), at)))
                    .unwrap_or(*value);
        }
    }
    if layout.format.has_depth_aspect()
        && widgets::toggle(ui, "Linear depth", lens.linear_depth).clicked()
    {
        (lens.linear_depth, lens.range) = (!lens.linear_depth, None);
    }
}

/// The channels, the range, the faults and the histogram.
fn values(ui: &mut Ui, lens: &mut Lens, look: &Look, bench: &mut Bench) {
    super::toolbar(ui, |ui| controls(ui, lens, look, bench));
    let rect = ui.available_rect_before_wrap().shrink2(vec2(widgets::MARGIN, 6.0));
    histogram(ui, rect, look, lens.channel);
}

pub fn controls(ui: &mut Ui, lens: &mut Lens, look: &Look, bench: &mut Bench) {
    let names = if look.is_shown_value { ["X", "Y", "Z", "W"] } else { ["R", "G", "B", "A"] };
    for (channel, name) in names
        .into_iter()
        .enumerate()
        .take(look.texels.channels)
        .filter(|_| look.texels.channels > 1)
    {
        if widgets::toggle(ui, name, lens.channel == Some(channel))
            .on_hover_text("This channel alone")
            .clicked()
        {
            lens.channel = Some(channel).filter(|_| lens.channel != Some(channel));
        }
    }
    ui.add_space(8.0);
    let [least, most] = look.survey.extremes.unwrap_or([0.0, 1.0]).map(f64::from);
    let range = Range { min: least.min(0.0), max: most.max(1.0), logarithmic: false };
    let ends = lens.range.unwrap_or(look.range);
    for (end, label) in ["Black point", "White point"].into_iter().enumerate() {
        if end == 1 && look.is_shown_value && look.survey.histogram.len() == 1 {
            let (_, rect) = ui.allocate_space(vec2(64.0, 12.0));
            for (step, cell) in widgets::cells(rect, 16).enumerate() {
                let [r, g, b, _] = ramp(step as f32 / 15.0);
                ui.painter().rect_filled(
                    cell.with_max_x(cell.right() + 2.0),
                    0,
                    Color32::from_rgb(r, g, b),
                );
            }
        }
        let field =
            widgets::Number { label, scalar: Scalar::F32, range, unit: "", is_changed: false };
        let (_, rect) = ui.allocate_space(vec2(76.0, 20.0));
        if let Some(value) = field.show(ui, rect, Id::unique(label), ends[end].into()) {
            lens.range.insert(ends)[end] = value as f32;
        }
    }
    if widgets::toggle(ui, "Fit", lens.range.is_none())
        .on_hover_text("Follow the least and the greatest value")
        .clicked()
    {
        lens.range = lens.range.is_none().then_some(look.range);
    }
    if widgets::icon_button(ui, Icon::RotateCcw, "From 0 to 1", false).clicked() {
        lens.range = Some([0.0, 1.0]);
    }
    ui.add_space(8.0);
    let survey = &look.survey;
    let Some(first) = survey.first_fault else {
        ui.label(RichText::new("No NaN or infinity").small().weak());
        return;
    };
    for (count, name, color) in
        [(survey.nan, "NaN", theme::NAN), (survey.infinite, "infinite", theme::INFINITY)]
    {
        if count > 0 {
            ui.label(RichText::new(format!("{count} {name}")).color(color));
        }
    }
    if ui.button("Go to the first").clicked() {
        bench.goes.push(Go::Texel(magnifier::uv_of(look.texels.size, first)));
    }
}

/// Heights go by the square root of the count, so that a few outliers show beside a flat sky.
fn histogram(ui: &mut Ui, rect: Rect, look: &Look, channel: Option<usize>) {
    let Some([least, most]) = look.survey.extremes.filter(|_| rect.height() > 30.0) else { return };
    let (plot, axis) = rect.split_top_bottom_at_y(rect.bottom() - 16.0);
    let response = ui.interact(plot, Id::unique("histogram"), Sense::hover());
    let ends = [least, most].map(|end| widgets::number(look.texels.scalar, end.into()));
    response.widget_info(|| {
        egui::WidgetInfo::labeled(
            egui::Role::Image,
            true,
            format!("Histogram from {} to {}", ends[0], ends[1]),
        )
    });
    ui.painter().rect_filled(plot, theme::RADIUS, theme::DIVIDER);
    let x_of = |value: f32| {
        plot.left()
            + plot.width()
                * ((value - least) / (most - least).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0)
    };
    ui.painter().rect_filled(
        plot.with_min_x(x_of(look.range[0])).with_max_x(x_of(look.range[1])),
        theme::RADIUS,
        theme::RAISED,
    );
    let histogram = &look.survey.histogram;
    let tallest = histogram.as_flattened().iter().max().map_or(1.0, |&count| count.max(1) as f32);
    let width = plot.width() / HISTOGRAM_BINS as f32;
    for (index, bins) in histogram.iter().enumerate() {
        let color = if histogram.len() > 1 || channel.is_some() {
            theme::CHANNELS[channel.unwrap_or(index)]
        } else {
            theme::TEXT
        };
        for (bin, &count) in bins.iter().enumerate().filter(|(_, count)| **count > 0) {
            let height = ((count as f32 / tallest).sqrt() * (plot.height() - 4.0)).max(1.5);
            let bar = Rect::from_min_size(
                pos2(plot.left() + width * bin as f32, plot.bottom() - height),
                vec2(width - 1.0, height),
            );
            // Added light, so that channels which agree make grey.
            ui.painter().rect_filled(bar, 0, color.gamma_multiply(0.45).additive());
        }
    }
    for (end, align) in ends.iter().zip([Align2::LEFT_BOTTOM, Align2::RIGHT_BOTTOM]) {
        widgets::paint_text(ui, axis, align, end, theme::MONO, theme::TEXT_WEAK);
    }
    let hint = "Scroll over the picture to zoom in on its texels";
    widgets::paint_text(
        ui,
        axis.shrink2(vec2(90.0, 0.0)),
        Align2::CENTER_BOTTOM,
        hint,
        theme::SMALL,
        theme::TEXT_WEAK,
    );
}
