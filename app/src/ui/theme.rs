//! Colours by role, typefaces, and the sizes that rows share.

use std::sync::Arc;

use eframe::egui::{self, Color32, CornerRadius, FontFamily, FontId, Stroke, TextStyle};

pub const PANEL: Color32 = Color32::from_rgb(0x1b, 0x1c, 0x1f);
/// Menus, toasts and cards.
pub const RAISED: Color32 = Color32::from_rgb(0x25, 0x27, 0x2b);
pub const FIELD: Color32 = Color32::from_rgb(0x2a, 0x2c, 0x31);
pub const HOVERED: Color32 = Color32::from_rgb(0x35, 0x38, 0x3e);
/// The filled part of a slider at its default.
pub const FILL: Color32 = Color32::from_rgb(0x43, 0x47, 0x50);
/// The filled part of a changed slider, and selections.
pub const ACCENT_FILL: Color32 = Color32::from_rgb(0x7d, 0x56, 0x22);
pub const DIVIDER: Color32 = Color32::from_rgb(0x0f, 0x10, 0x12);

pub const TEXT_STRONG: Color32 = Color32::from_rgb(0xee, 0xef, 0xf1);
pub const TEXT: Color32 = Color32::from_rgb(0xbd, 0xc1, 0xc8);
pub const TEXT_WEAK: Color32 = Color32::from_rgb(0x7e, 0x83, 0x8c);

pub const ACCENT: Color32 = Color32::from_rgb(0xf2, 0xa9, 0x47);
pub const GOOD: Color32 = Color32::from_rgb(0x6c, 0xc0, 0x84);
pub const WARNING: Color32 = Color32::from_rgb(0xe3, 0xc5, 0x6b);
pub const ERROR: Color32 = Color32::from_rgb(0xf2, 0x72, 0x6f);

/// As the picture marks them, but easier on the eye.
pub const NAN: Color32 = Color32::from_rgb(0xff, 0x7a, 0xf0);
pub const INFINITY: Color32 = Color32::from_rgb(0x5f, 0xe6, 0xe6);
pub const CHANNELS: [Color32; 4] = [
    Color32::from_rgb(0xff, 0x40, 0x40),
    Color32::from_rgb(0x40, 0xe0, 0x40),
    Color32::from_rgb(0x40, 0x70, 0xff),
    TEXT,
];

pub const CODE_GROUND: Color32 = Color32::from_rgb(0x15, 0x16, 0x18);
pub const CODE_KEYWORD: Color32 = Color32::from_rgb(0xc9, 0x96, 0xe0);
pub const CODE_TYPE: Color32 = Color32::from_rgb(0x6f, 0xc4, 0xb8);
pub const CODE_FUNCTION: Color32 = Color32::from_rgb(0x82, 0xb1, 0xee);
pub const CODE_NUMBER: Color32 = Color32::from_rgb(0xe8, 0xb3, 0x76);
pub const CODE_DIRECTIVE: Color32 = Color32::from_rgb(0xa9, 0xb8, 0x7a);

/// Of code and of tables.
pub const LINE_HEIGHT: f32 = 17.0;
pub const ROW_HEIGHT: f32 = 24.0;
pub const RADIUS: CornerRadius = CornerRadius::same(4);
pub const BODY: FontId = FontId::proportional(12.5);
pub const SMALL: FontId = FontId::proportional(11.0);
pub const MONO: FontId = FontId::monospace(11.5);

/// A family of its own, because the text face has other glyphs at the icons' code points.
pub fn icon_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("icons".into()))
}

/// The colour of a text that spells these out.
pub fn of_values(values: &[f64]) -> Color32 {
    match (
        values.iter().any(|value| value.is_nan()),
        values.iter().any(|value| value.is_infinite()),
    ) {
        (true, _) => NAN,
        (_, true) => INFINITY,
        _ => TEXT,
    }
}

/// What floats over the viewport.
pub fn card() -> egui::Frame {
    egui::Frame::NONE.fill(RAISED).corner_radius(6).inner_margin(egui::Margin::symmetric(10, 6))
}

pub fn install(context: &egui::Context) {
    let mut fonts = egui::FontDefinitions::default();
    for (name, bytes) in [
        ("inter", damascene_fonts_inter::INTER_VARIABLE),
        ("icons", lucide_icons::LUCIDE_FONT_BYTES),
    ] {
        fonts.font_data.insert(name.to_owned(), Arc::new(egui::FontData::from_static(bytes)));
    }
    fonts.families.entry(FontFamily::Proportional).or_default().insert(0, "inter".to_owned());
    fonts.families.insert(icon_font(0.0).family, vec!["icons".to_owned(), "inter".to_owned()]);
    context.set_fonts(fonts);

    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        let sizes = [
            (TextStyle::Body, BODY),
            (TextStyle::Button, BODY),
            (TextStyle::Small, SMALL),
            (TextStyle::Monospace, MONO),
        ];
        style.text_styles.extend(sizes);
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.35;
        style.spacing.item_spacing = egui::vec2(6.0, 2.0);
        style.spacing.button_padding = egui::vec2(7.0, 3.0);
        style.spacing.interact_size = egui::vec2(24.0, 22.0);
        style.spacing.tooltip_width = 380.0;

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) =
            (PANEL, RAISED, DIVIDER);
        visuals.text_edit_bg_color = Some(FIELD);
        visuals.weak_text_color = Some(TEXT_WEAK);
        visuals.window_stroke = Stroke::new(1.0, HOVERED);
        visuals.text_cursor.blink = false;
        visuals.selection.bg_fill = ACCENT_FILL;
        visuals.selection.stroke = Stroke::new(1.0, TEXT_STRONG);
        let widgets = &mut visuals.widgets;
        for (widget, fill, text) in [
            (&mut widgets.noninteractive, PANEL, TEXT),
            (&mut widgets.inactive, FIELD, TEXT),
            (&mut widgets.hovered, HOVERED, TEXT_STRONG),
            (&mut widgets.active, FILL, TEXT_STRONG),
            (&mut widgets.open, HOVERED, TEXT_STRONG),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.bg_stroke) = (fill, fill, Stroke::NONE);
            (widget.fg_stroke, widget.corner_radius, widget.expansion) =
                (Stroke::new(1.0, text), RADIUS, 0.0);
        }
        // Check boxes must show on a menu's lighter ground.
        widgets.inactive.bg_fill = FILL;
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, DIVIDER);
    });
}
