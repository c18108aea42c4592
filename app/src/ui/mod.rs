//! The window. It holds view state only: all else is the session's.

mod actions;
mod comparing;
mod constants;
mod dock;
mod dropping;
mod exports;
mod layout;
mod magnifier;
mod palette;
mod picture;
mod presets;
mod problems;
mod scene_panel;
mod status_line;
#[cfg(test)]
mod tests;
mod theme;
mod toasts;
mod top_bar;
mod viewport;
mod widgets;
mod workbench;

use std::sync::Arc;

use eframe::egui;
use eframe::egui_wgpu::{SurfaceConfig, WgpuConfiguration, WgpuSetup, WgpuSetupCreateNew};
use halflight_compiler::Location;
use halflight_live::{Notice, Session, Status};
use halflight_renderer::Gpu;

use actions::Action;
use layout::{Layout, Stored};
use workbench::Workbench;

/// What a panel needs of the session and the window, for one frame.
struct Bench<'a> {
    session: &'a mut Session,
    status: &'a Status,
    layout: &'a mut Layout,
    /// These two are carried out once all panels are drawn.
    actions: Vec<Action>,
    goes: Vec<Go>,
    /// The window's own toasts.
    notices: Vec<Notice>,
}

/// Where one panel sends the user in another.
enum Go {
    Line(Location),
    /// By its name, and perhaps after a pass.
    Target(String, Option<String>),
    /// Picks a point of the picture, from 0 to 1.
    Pixel([f64; 2]),
    /// The same, and zooms in on it.
    Texel([f64; 2]),
    /// These two by a pass's name.
    Trace(String),
    Composed(String),
}

/// Opens the window, and returns when it is closed. `fixed_size` is the viewport's.
pub fn run(
    session: Session,
    gpu: &Gpu,
    fixed_size: Option<[u32; 2]>,
    prints_times: bool,
) -> eframe::Result {
    let mut setup = WgpuSetupCreateNew::without_display_handle();
    setup.instance_descriptor.flags = wgpu::InstanceFlags::empty().with_env();
    // The default limits would refuse a window wider than 8192.
    setup.device_descriptor = Arc::new(|adapter| wgpu::DeviceDescriptor {
        label: Some("window"),
        required_limits: adapter.limits(),
        memory_hints: wgpu::MemoryHints::MemoryUsage,
        ..Default::default()
    });
    let stored = Stored::open(&halflight_project::data_folder());
    let options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default()
            .with_title("Halflight")
            .with_app_id("halflight")
            .with_inner_size(stored.layout().window)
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
        close_on_signal(context.egui_ctx.clone());
        let repaint = context.egui_ctx.clone();
        session
            .on_change(move || repaint.request_repaint_after(std::time::Duration::from_nanos(1)));
        let workbench = Workbench::new(session, adapter, fixed_size, stored);
        Ok(Box::new(App { workbench, prints_times }) as Box<dyn eframe::App>)
    };
    eframe::run_native("Halflight", options, Box::new(create))
}

/// Ctrl+C, or a request to end, closes the window, so that unsaved values are kept and no crash is noted.
fn close_on_signal(context: egui::Context) {
    // Without a handler, the signal ends the process as it would any other.
    let _ = ctrlc::set_handler(move || {
        context.send_viewport_cmd(egui::ViewportCommand::Close);
        context.request_repaint();
        // A frame that is under way may take long.
        std::thread::sleep(std::time::Duration::from_secs(2));
        std::process::exit(130);
    });
}

struct App {
    workbench: Workbench,
    prints_times: bool,
}

impl eframe::App for App {
    /// Panels have no fill of their own: clearing costs a software adapter far less than drawing.
    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        theme::PANEL.to_normalized_gamma_f32()
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        self.workbench.show(ui);
        if self.prints_times {
            frame.info().cpu_usage.into_iter().for_each(|seconds| println!("{}", 1e3 * seconds));
            ui.ctx().request_repaint_after(std::time::Duration::from_millis(50));
        }
    }
}
