//! The Shadertoy shaders of Kodi's screensaver.

use std::path::Path;
use std::process::Command;

use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::support::{Sandbox, read_png};

/// Shadertoy's inputs, in the form that naga reads.
const HEAD: &str = "#version 450
layout(binding = 0) uniform Inputs { vec3 iResolution; float iTime; vec4 iMouse; vec4 iDate; vec3 iChannelResolution[4]; };
layout(binding = 1) uniform texture2D channel;
layout(binding = 2) uniform sampler channel_sampler;
#define iChannel0 sampler2D(channel, channel_sampler)
#define iChannel1 iChannel0
#define iChannel2 iChannel0
#define iChannel3 iChannel0
#define iGlobalTime iTime
#define texture2D texture
layout(location = 0) out vec4 result;
";
const TAIL: &str = "\nvoid main() { mainImage(result, gl_FragCoord.xy); }\n";

fn naga_takes(text: &str) -> bool {
    let module =
        naga::front::glsl::Frontend::default().parse(&naga::ShaderStage::Fragment.into(), text);
    module.is_ok_and(|module| {
        Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).is_ok()
    })
}

/// Gives whether nine in ten render. A picture of one colour does not count.
pub fn run(folder: &Path) -> bool {
    let (sandbox, mut counts) = (Sandbox::new(&[]), [0; 4]);
    for path in crate::files(folder, "glsl") {
        let text = std::fs::read_to_string(&path).unwrap();
        if !text.contains("void mainImage") {
            continue;
        }
        let outcome = sandbox.run(&[
            "render",
            path.to_str().unwrap(),
            "-o=out.png",
            "--size=192x108",
            "--time=5",
        ]);
        let texels = (outcome.status == 0)
            .then(|| read_png(&sandbox.path("out.png")).texels)
            .unwrap_or_default();
        let renders = texels.iter().any(|texel| *texel != texels[0]);
        if !renders {
            eprintln!("{} gives no picture\n{}", path.display(), outcome.stderr);
        }
        let whole = format!("{HEAD}{text}{TAIL}");
        sandbox.write("whole.frag", &whole);
        let glslang = Command::new("glslangValidator")
            .args(["-V", "whole.frag"])
            .current_dir(sandbox.path(""))
            .output();
        let results = [true, renders, naga_takes(&whole), glslang.unwrap().status.success()];
        counts.iter_mut().zip(results).for_each(|(count, passed)| *count += usize::from(passed));
    }
    let [all, rendered, by_naga, by_glslang] = counts;
    crate::row("Shadertoy shaders that render", rendered, all);
    crate::row("those that naga's reader alone accepts", by_naga, all);
    crate::row("those that glslang accepts", by_glslang, all);
    10 * rendered >= 9 * all
}
