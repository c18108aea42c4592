//! The window. It holds view state only: all else is the session's.

mod actions;
mod comparing;
mod constants;
mod dropping;
mod exports;
mod picture;
mod presets;
mod problems;
mod scene_panel;
mod status_line;
mod theme;
mod toasts;
mod top_bar;
mod viewport;
mod widgets;

use std::sync::Arc;

use eframe::egui::{self, Panel};
use eframe::egui_wgpu::{SurfaceConfig, WgpuConfiguration, WgpuSetup, WgpuSetupCreateNew};
use halflight_live::{Session, Status};
use halflight_renderer::Gpu;

use actions::Action;

/// What a panel needs of the session, for one frame of the window.
struct Bench<'a> {
    session: &'a mut Session,
    status: &'a Status,
    /// Carried out once all panels are drawn.
    actions: Vec<Action>,
}

struct Workbench {
    session: Session,
    adapter: String,
    title: String,
    viewport: viewport::Viewport,
    constants: constants::ConstantsPanel,
    presets: presets::PresetMenu,
    dropping: dropping::Dropping,
    exports: exports::Exports,
    toasts: toasts::Toasts,
    shows_panels: bool,
}

/// Opens the window, and returns when it is closed. `fixed_size` is the viewport's.
pub fn run(session: Session, gpu: &Gpu, fixed_size: Option<[u32; 2]>) -> eframe::Result {
    let mut setup = WgpuSetupCreateNew::without_display_handle();
    setup.instance_descriptor.flags = wgpu::InstanceFlags::empty().with_env();
    // The default limits would refuse a window wider than 8192.
    setup.device_descriptor = Arc::new(|adapter| wgpu::DeviceDescriptor {
        label: Some("window"),
        required_limits: adapter.limits(),
        memory_hints: wgpu::MemoryHints::MemoryUsage,
        ..Default::default()
    });
    let options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default()
            .with_title("Halflight")
            .with_app_id("halflight")
            .with_inner_size([1280.0, 760.0])
            .with_min_inner_size([560.0, 320.0]),
        wgpu_options: WgpuConfiguration {
            wgpu_setup: WgpuSetup::CreateNew(setup),
            surface: SurfaceConfig {
                present_mode: wgpu::PresentMode::AutoVsync,
                desired_maximum_frame_latency: Some(1),
            },
            ..Default::default()
        },
        // The viewport must be the same bytes as a rendered file.
        dithering: false,
        ..Default::default()
    };
    let adapter = format!("{} · {:?}", gpu.info.name, gpu.info.backend);
    let create = move |context: &eframe::CreationContext| {
        theme::install(&context.egui_ctx);
        let repaint = context.egui_ctx.clone();
        session
            .on_change(move || repaint.request_repaint_after(std::time::Duration::from_nanos(1)));
        Ok(Box::new(Workbench {
            session,
            adapter,
            title: String::new(),
            viewport: viewport::Viewport::new(fixed_size),
            constants: Default::default(),
            presets: Default::default(),
            dropping: Default::default(),
            exports: Default::default(),
            toasts: Default::default(),
            shows_panels: true,
        }) as Box<dyn eframe::App>)
    };
    eframe::run_native("Halflight", options, Box::new(create))
}

impl eframe::App for Workbench {
    /// Panels have no fill of their own: clearing costs a software adapter far less than drawing.
    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        theme::PANEL.to_normalized_gamma_f32()
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let status = self.session.status();
        if self.title != status.outline.name {
            self.title.clone_from(&status.outline.name);
            ui.send_viewport_cmd(egui::ViewportCommand::Title(format!(
                "{} – Halflight",
                self.title
            )));
        }
        let mut bench = Bench {
            session: &mut self.session,
            status: &status,
            actions: actions::pressed(ui, &status),
        };
        let margins = |x, y| egui::Frame::NONE.inner_margin(egui::Margin::symmetric(x, y));
        Panel::top("top")
            .frame(margins(8, 5))
            .show(ui, |ui| top_bar::show(ui, &mut bench, &mut self.presets, &mut self.exports));
        Panel::bottom("status")
            .frame(margins(10, 1))
            .show(ui, |ui| status_line::show(ui, &status, &self.adapter));
        if self.shows_panels {
            let right = Panel::right("constants")
                .frame(margins(0, 6))
                .default_size(340.0)
                .size_range(260.0..=640.0);
            right.show(ui, |ui| self.constants.show(ui, &mut bench));
            let left = Panel::left("scene")
                .frame(margins(0, 6))
                .default_size(184.0)
                .size_range(120.0..=420.0);
            left.show(ui, |ui| scene_panel::show(ui, &mut bench));
        }
        let area = ui.available_rect_before_wrap();
        let free = self.viewport.show(ui, area, &mut bench);
        // Over the viewport rather than beside it, so that an error does not resize the picture.
        problems::show(ui, area, &mut bench);
        self.dropping.show(ui, area, &mut bench);
        self.exports.card(ui, free, &mut bench);
        self.toasts.show(ui, free, &mut bench);

        for action in std::mem::take(&mut bench.actions) {
            match action {
                Action::Open => self.dropping.browse(ui.ctx()),
                Action::SavePreset => self.presets.save(ui.ctx(), &mut bench),
                Action::SavePresetAs => self.presets.ask_for_name(ui.ctx()),
                Action::Search => (self.shows_panels, self.constants.wants_focus) = (true, true),
                Action::TogglePanels => self.shows_panels ^= true,
                other => match self.exports.export(other) {
                    Some(export) => _ = bench.session.send(halflight_live::Command::Export(export)),
                    None => other.tell(&mut bench),
                },
            }
            ui.request_repaint();
        }
    }
}
