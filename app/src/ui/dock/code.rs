//! WGSL in the theme's colours.

use std::ops::Range;

use eframe::egui::text::LayoutJob;
use eframe::egui::{Color32, TextFormat};
use halflight_compiler::{Syntax, highlight};

use crate::ui::theme;

fn color(syntax: Syntax) -> Color32 {
    match syntax {
        Syntax::Plain => theme::TEXT,
        Syntax::Comment => theme::TEXT_WEAK,
        Syntax::Keyword => theme::CODE_KEYWORD,
        Syntax::Type => theme::CODE_TYPE,
        Syntax::Function => theme::CODE_FUNCTION,
        Syntax::Number => theme::CODE_NUMBER,
        Syntax::Directive => theme::CODE_DIRECTIVE,
    }
}

/// `text`, unwrapped, with each of `marks` underlined in its colour.
pub fn job(text: &str, marks: &[(Range<usize>, Color32)]) -> LayoutJob {
    let mut job = LayoutJob::default();
    for (span, syntax) in highlight(text) {
        let mut format = TextFormat::simple(theme::MONO, color(syntax));
        format.line_height = Some(theme::LINE_HEIGHT);
        format.valign = eframe::egui::Align::Center;
        if let Some((_, color)) = marks
            .iter()
            .find(|(mark, _)| mark.start < span.end && span.start < mark.end.max(mark.start + 1))
        {
            (format.underline, format.background) =
                ((1.5, *color).into(), color.gamma_multiply(0.15));
        }
        job.append(&text[span], 0.0, format);
    }
    job
}
