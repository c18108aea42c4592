//! What a GLSL shader has without declaring it: OpenGL's variables, Shadertoy's and glslViewer's.

use std::collections::BTreeSet;

use naga::ShaderStage;

use super::declarations::{Adapted, MAIN};
use super::sampling;
use super::words::{Word, text, words};
use crate::export::FRAME;

/// The function that marks where each statement came from.
pub const MARK: &str = "halflight_at";

const HEAD: &str = "void halflight_at(uint word) {} float halflight_zero;
    layout(std140, binding = 0) uniform HalflightFrame {
        float time; float delta_time; uint index; uint mouse_buttons;
        vec2 target_size; vec2 resolution; vec2 mouse; vec2 mouse_click; vec2 mouse_drag;
    } halflight_frame;
    vec2 halflight_upward(vec2 at, float height) { return at == vec2(0.0) ? at : vec2(at.x, height - at.y); }";

/// Each with its type and its value, in which `$` is the frame. A pointer that has not been seen yet is at 0.
#[rustfmt::skip]
const VALUES: [(&str, &str, &str); 18] = [
    ("iTime", "float", "$.time"),
    ("iGlobalTime", "float", "$.time"),
    ("iTimeDelta", "float", "$.delta_time"),
    ("iFrame", "int", "$.index"),
    ("iFrameRate", "float", "1.0 / $.delta_time"),
    ("iResolution", "vec3", "vec3($.target_size, 1.0)"),
    ("iMouse", "vec4", "vec4(halflight_upward($.mouse_drag, $.resolution.y), halflight_upward($.mouse_click, $.resolution.y) * vec2(($.mouse_buttons & 1u) == 1u ? 1.0 : -1.0, -1.0))"),
    ("iDate", "vec4", "vec4(2000.0, 0.0, 1.0, $.time)"),
    ("iSampleRate", "float", "44100.0"),
    ("u_time", "float", "$.time"),
    ("u_delta", "float", "$.delta_time"),
    ("u_frame", "int", "$.index"),
    ("u_resolution", "vec2", "$.target_size"),
    ("u_mouse", "vec2", "halflight_upward($.mouse, $.resolution.y)"),
    ("gl_FragCoord", "vec4", "vec4(halflight_position.x, $.target_size.y - halflight_position.y, halflight_position.zw)"),
    ("gl_VertexID", "int", "halflight_vertex_index"),
    ("gl_InstanceID", "int", "halflight_instance_index"),
    ("gl_PointCoord", "vec2", "0.5"),
];

/// The variables that an entry point fills or reads: each with the name that calls for it, and its type.
#[rustfmt::skip]
pub const BUILT_INS: [(&str, &str, &str); 8] = [
    ("halflight_position", "gl_FragCoord", "vec4"),
    ("halflight_vertex_index", "gl_VertexID", "uint"),
    ("halflight_instance_index", "gl_InstanceID", "uint"),
    ("halflight_gl_FrontFacing", "gl_FrontFacing", "bool"),
    ("halflight_gl_Position", "gl_Position", "vec4"),
    ("halflight_gl_PointSize", "gl_PointSize", "float"),
    ("halflight_gl_FragDepth", "gl_FragDepth", "float"),
    ("halflight_gl_FragData0", "gl_FragColor", "vec4"),
];

pub fn is_supplied(name: &str) -> bool {
    VALUES.iter().any(|(known, ..)| *known == name)
        || ["iChannelResolution", "iChannelTime"].contains(&name)
}

/// Whether it is one of OpenGL's variables, and a shader may name it.
pub fn is_built_in(name: &str) -> bool {
    is_supplied(name)
        || BUILT_INS.iter().any(|(_, known, _)| *known == name)
        || ["gl_FragData", "gl_PerVertex"].contains(&name)
}

/// Whether it is one of Shadertoy's four textures.
pub fn is_channel(name: &str) -> bool {
    matches!(name.strip_prefix("iChannel"), Some("0" | "1" | "2" | "3"))
}

/// Spells the arrays that are no arrays here, and gives OpenGL's variables names that naga leaves alone.
fn respell(input: &[Word]) -> Vec<Word> {
    let (mut output, mut skipped) = (Vec::with_capacity(input.len()), 0);
    for (at, word) in input.iter().enumerate() {
        let index = Some(text(input, at + 2)).filter(|it| {
            (text(input, at + 1), text(input, at + 3)) == ("[", "]") && it.parse::<u8>().is_ok()
        });
        let spelt = match (&*word.text, index) {
            _ if at < skipped => continue,
            ("iChannelResolution", Some(index)) => {
                format!("vec3(textureSize(iChannel{index}, 0).xy, 1.0)")
            }
            ("iChannelTime", Some(_)) => format!("{FRAME}.time"),
            ("gl_FragData", Some(index)) => format!("halflight_gl_FragData{index}"),
            (name, _) => {
                let is_known =
                    is_supplied(name) || BUILT_INS.iter().any(|(_, known, _)| *known == name);
                match name {
                    "gl_FragColor" => output.extend(word.becomes("halflight_gl_FragData0")),
                    _ if is_known && name.starts_with("gl_") => {
                        output.extend(word.becomes(&format!("halflight_{name}")))
                    }
                    _ => output.push(word.clone()),
                }
                continue;
            }
        };
        output.extend(word.becomes(&spelt));
        skipped = at + 4;
    }
    output
}

/// The whole of what naga reads. The channels in `cubes` are cubes.
pub fn complete(adapted: &Adapted, stage: ShaderStage, cubes: &BTreeSet<String>) -> Vec<Word> {
    let call = match [MAIN, "mainImage"].map(|name| adapted.functions.contains(name)) {
        [true, _] => format!("{MAIN}();"),
        [_, true] => {
            "vec4 color = vec4(0.0); mainImage(color, gl_FragCoord.xy); gl_FragColor = color;"
                .to_owned()
        }
        _ => String::new(),
    };
    let setters = adapted.setters.concat();
    let tail = words(&format!("{setters} {call} }}"), None);
    let is_wanted = |name: &str| {
        let count = adapted.mentioned.get(name).copied().unwrap_or_default()
            + usize::from(tail.iter().any(|word| &*word.text == name));
        !adapted.declared.contains_key(name)
            && count > usize::from(adapted.redeclared.contains_key(name))
    };
    let (mut variables, mut start) = (String::new(), "void main() {".to_owned());
    for (name, ty, value) in VALUES.into_iter().filter(|(name, ..)| is_wanted(name)) {
        let ty = adapted.redeclared.get(name).map_or(ty, String::as_str);
        let prefix = if name.starts_with("gl_") { "halflight_" } else { "" };
        variables += &format!("{ty} {prefix}{name};");
        start += &format!("{prefix}{name} = {ty}({});", value.replace('$', FRAME));
    }
    let body = respell(
        &[
            &super::flow::respell(&adapted.words, &adapted.functions, false)[..],
            &words(&start, None),
            &tail,
        ]
        .concat(),
    );

    let mut head = HEAD.to_owned() + &variables;
    let targets = body
        .iter()
        .map(|word| &*word.text)
        .filter(|name| name.starts_with("halflight_gl_FragData"));
    let built_ins = BUILT_INS
        .iter()
        .filter(|(_, caller, _)| is_wanted(caller))
        .map(|&(name, _, ty)| (name, ty));
    let variables: BTreeSet<_> = built_ins.chain(targets.map(|name| (name, "vec4"))).collect();
    head.extend(variables.into_iter().map(|(name, ty)| format!("{ty} {name};")));
    let mut samplers = adapted.samplers.clone();
    for channel in body
        .iter()
        .filter(|word| is_channel(&word.text) && !adapted.declared.contains_key(&*word.text))
    {
        if samplers.insert(channel.text.to_string()) {
            head += &sampling::declaration(
                if cubes.contains(&*channel.text) { "samplerCube" } else { "sampler2D" },
                &channel.text,
            );
        }
    }
    [
        words(&head, None),
        sampling::rewrite(&body, &samplers, &adapted.functions, stage == ShaderStage::Fragment),
    ]
    .concat()
}
