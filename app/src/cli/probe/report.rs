//! What `probe` found, as text or as JSON.

use std::ops::Range;

use halflight_compiler::trace::{Invocation, Site};
use halflight_compiler::{Location, Scalar};
use halflight_live::inspect::{AtPixel, Look, Table, Trace};
use halflight_plan::ShaderStage;
use serde_json::{Value as Json, json};

#[derive(Default)]
pub struct Report {
    /// With the texel that was asked for.
    pub look: Option<(Look, [u32; 2])>,
    /// With the rows.
    pub table: Option<(Table, Range<usize>)>,
    pub passes: Vec<AtPixel>,
    pub trace: Option<Trace>,
    /// Whether one was looked for in vain.
    pub has_no_nan: bool,
}

fn numbers(scalar: Scalar, value: &[f64]) -> Json {
    value.iter().map(|&number| scalar.to_json(number)).collect()
}

/// NaN and infinity are strings in JSON, and need no quotes here.
fn plain(json: &Json) -> String {
    json.to_string().replace('"', "").replace(',', ", ").replace(':', ": ")
}

fn place(location: &Location) -> String {
    format!("{}:{}", location.file.name, location.line())
}

/// The value of each visit that these invocations made to a site.
fn values(invocations: &[Invocation], index: usize, site: &Site) -> Vec<Json> {
    let visits = invocations.iter().flat_map(|it| &it.visits).filter(|visit| visit.site == index);
    visits.map(|visit| site.to_json(&visit.numbers)).collect()
}

fn sites_json(trace: &Trace, invocations: &[Invocation]) -> Json {
    let entry = |(index, site): (usize, &Site)| {
        let (file, line) = (&site.location.file.name, site.location.line());
        json!({ "name": site.name, "file": file, "line": line, "values": values(invocations, index, site) })
    };
    trace.sites().into_iter().map(entry).collect()
}

impl Report {
    fn value(&self) -> Json {
        match (&self.look, &self.table) {
            (Some((look, at)), _) => numbers(look.texels.scalar, &look.at(*at).unwrap_or_default()),
            (_, Some((table, rows))) => {
                let all = table
                    .sections
                    .iter()
                    .flat_map(|section| (0..section.rows()).map(move |row| (section, row)));
                let cells = all.skip(rows.start).take(rows.len()).flat_map(|(section, row)| {
                    table.row(section, row).map(move |(column, numbers)| {
                        let dot =
                            if column.name.starts_with(char::is_alphabetic) { "." } else { "" };
                        (
                            format!("{}{dot}{}", section.name(row), column.name),
                            column.shape.to_json(&numbers),
                        )
                    })
                });
                Json::Object(cells.collect())
            }
            _ => Json::Null,
        }
    }

    pub fn to_json(&self) -> Json {
        let mut json = json!({ "value": self.value(), "trace": [] });
        if let Some((Look { survey, .. }, _)) = &self.look {
            json["target"] = json!({
                "extremes": survey.extremes, "nan": survey.nan, "infinite": survey.infinite, "first_fault": survey.first_fault,
                "histogram": Vec::from_iter(survey.histogram.iter().map(|bins| bins.to_vec())),
            });
        }
        if !self.passes.is_empty() {
            let entry = |at: &AtPixel| json!({ "pass": at.pass, "target": at.target, "value": numbers(at.scalar, &at.value) });
            json["passes"] = self.passes.iter().map(entry).collect();
        }
        let Some(trace) = &self.trace else { return json };
        let (map, invocations) = (&trace.probed.map, &trace.record.invocations);
        let site = |site: &Site| {
            let (file, line) = (&site.location.file.name, site.location.line());
            json!({ "name": site.name, "function": map.functions[site.function].key, "file": file, "line": line })
        };
        let invocation = |it: &Invocation| {
            let called = map
                .functions
                .iter()
                .zip(&it.called)
                .filter(|(_, called)| **called)
                .map(|(it, _)| &it.key);
            json!({
                "run": it.run, "depth": it.depth, "hidden": it.is_hidden,
                "discarded": it.discard.map(|at| site(&map.sites[at])),
                "first_nan": it.first_nan.map(|at| site(&map.sites[at])),
                "functions": Vec::from_iter(called),
                "trace": sites_json(trace, std::slice::from_ref(it)),
            })
        };
        json["trace"] = sites_json(trace, invocations);
        json["pass"] = json!(trace.pass);
        json["function"] = json!(trace.function());
        json["first_nan"] = json!(trace.first_nan().map(site));
        json["invocations"] = invocations.iter().map(invocation).collect();
        json["cut_short"] = json!(trace.record.is_cut_short);
        json
    }

    pub fn to_text(&self) -> String {
        let mut text = match self.value() {
            Json::Object(cells) => {
                cells.iter().map(|(name, value)| format!("{name} = {}\n", plain(value))).collect()
            }
            Json::Null => String::new(),
            value => format!("{}\n", plain(&value)),
        };
        if let Some((survey, [x, y])) =
            self.look.as_ref().and_then(|(it, _)| Some((&it.survey, it.survey.first_fault?)))
        {
            text += &format!(
                "Texels with a NaN: {}. With an infinity: {}. The first of either is at {x},{y}.\n",
                survey.nan, survey.infinite
            );
        }
        let widths = self.passes.iter().fold([0; 2], |[a, b], at| {
            [a.max(at.pass.chars().count()), b.max(at.target.chars().count())]
        });
        for (index, AtPixel { pass, target, scalar, value }) in self.passes.iter().enumerate() {
            let (gap, value) =
                (if index == 0 { "\n" } else { "" }, plain(&numbers(*scalar, value)));
            text += &format!("{gap}{pass:0$}  {target:1$}  {value}\n", widths[0], widths[1]);
        }
        if self.has_no_nan {
            text += "\nNo value is NaN at this pixel.\n";
        }
        text + &self.trace.as_ref().map(trace_text).unwrap_or_default()
    }
}

fn trace_text(trace: &Trace) -> String {
    let (map, invocations) = (&trace.probed.map, &trace.record.invocations);
    let file = &map.functions[map.function].location.file.name;
    let mut text = format!("\n{} in the pass `{}` ({file})\n", trace.function(), trace.pass);
    if invocations.is_empty() {
        text += match trace.probed.stage {
            ShaderStage::Fragment => "The pass drew nothing there.\n",
            ShaderStage::Vertex => {
                "The pass draws no such vertex. Vertices and instances count from 0.\n"
            }
            _ => "The pass has no such invocation. They count from 0.\n",
        };
    }
    for (index, invocation) in invocations.iter().enumerate() {
        if let Some(title) = trace.title(index) {
            let at =
                invocation.discard.map(|site| format!(" at {}", place(&map.sites[site].location)));
            text += &format!("\n{title}{}\n", at.unwrap_or_default());
        }
        if invocation.calls == 0 {
            text += "The function was not called.\n";
        }
        for (index, site) in trace.sites() {
            let values: Vec<_> =
                values(std::slice::from_ref(invocation), index, site).iter().map(plain).collect();
            if !values.is_empty() {
                text +=
                    &format!("{:5}  {} = {}\n", site.location.line(), site.name, values.join("; "));
            }
        }
        if let Some(site) = invocation.first_nan.map(|site| &map.sites[site]) {
            let function = &map.functions[site.function].key;
            text += &format!(
                "The first NaN is `{}` in {function}, at {}\n",
                site.name,
                place(&site.location)
            );
        }
    }
    if trace.record.is_cut_short {
        text += "There was no room for the rest.\n";
    }
    text
}
