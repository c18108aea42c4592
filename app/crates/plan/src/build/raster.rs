//! Plans a draw: its targets, its fixed-function state, and what it draws.

use std::sync::Arc;

use halflight_compiler::{Diagnostic, Program, Scalar, Varying, did_you_mean};
use wgpu_types::{self as wgt, TextureFormatFeatureFlags as Flags};

use super::attributes::{attribute, check_varyings};
use super::numbers::Numbers;
use super::pass::Run;
use crate::manifest::{self, Cull, Number, Short};
use crate::{Attachment, Count, DepthAttachment, Draw, Raster, View};

pub fn plan(run: &Run, programs: &[Arc<Program>]) -> Result<(Draw, Raster, [u32; 2]), Diagnostic> {
    let (pass, numbers) = (run.pass, &run.numbers);
    let limits = &numbers.context.request.abilities.limits;
    let count = pass.color.0.len();
    let most = limits.max_color_attachments.min(8) as usize;
    numbers.place.at("color").require(count <= most, || {
        format!("a pass has at most {most} colour targets, not {count}")
    })?;
    let mut colors = Vec::new();
    let mut targets = Vec::new();
    for (slot, Short(written)) in pass.color.0.iter().enumerate() {
        let (attachment, target) =
            color(run, &numbers.at("color").at(slot), written, programs.get(1), slot)?;
        colors.push(attachment);
        targets.push(Some(target));
    }
    let cost = bytes_per_sample(targets.iter().flatten().map(|target| target.format));
    let limit = limits.max_color_attachment_bytes_per_sample;
    numbers.place.at("color").require(cost <= limit, || {
        format!(
            "the targets take {cost} bytes a sample, which is over the adapter's limit of {limit}"
        )
    })?;
    let depth = pass.depth.as_ref().map(|Short(written)| depth(run, written)).transpose()?;
    numbers.place.at("stencil").require(pass.stencil.is_none() || depth.is_some(), || {
        "`stencil` needs a `depth` texture".to_owned()
    })?;
    let (depth, depth_stencil) = depth.unzip();

    let views: Vec<_> =
        colors.iter().chain(depth.iter().map(|depth| &depth.attachment)).map(|a| &a.view).collect();
    let first = views.first().ok_or_else(|| {
        numbers.place.error("this pass has no target: give it `color` or `depth`")
    })?;
    let form = |view: &View| {
        let [width, height, _] = run.layout(view).size_at(view.mips.start);
        ([width, height], run.layout(view).samples)
    };
    let (size, samples) = form(first);
    if let Some(other) = views.iter().find(|view| form(view) != (size, samples)) {
        let describe = |view: &View| {
            let ([width, height], samples) = form(view);
            format!(
                "`{}` is {width}×{height} with {samples} samples a texel",
                run.resources.list[view.resource].name
            )
        };
        return Err(numbers.place.at("color").error(format!(
            "a pass's targets must match, but {} and {}",
            describe(first),
            describe(other)
        )));
    }
    numbers
        .place
        .at("alpha_to_coverage")
        .require(!pass.alpha_to_coverage || samples > 1, || {
            "`alpha_to_coverage` needs multisampled targets".to_owned()
        })?;
    if let [vertex, fragment] = programs {
        check_varyings(run, vertex, fragment)?;
    }

    let viewport = viewport(run, size)?;
    let blend_constant = numbers.vector("blend_constant", &pass.blend_constant, [0.0; 4])?;
    let mut draw = Draw {
        colors,
        depth,
        viewport,
        blend_constant,
        meshes: Vec::new(),
        count: Count::Direct([3, 1]),
    };
    if let Some(written) = &pass.draw {
        geometry(run, written, &mut draw)?;
    }
    let cull_mode = match pass.cull {
        Cull::None => None,
        Cull::Back => Some(wgt::Face::Back),
        Cull::Front => Some(wgt::Face::Front),
    };
    let strip_index_format =
        (pass.topology.is_strip() && run.draws_mesh()).then_some(wgt::IndexFormat::Uint32);
    let raster = Raster {
        targets,
        depth_stencil,
        primitive: wgt::PrimitiveState {
            topology: pass.topology,
            front_face: pass.front_face,
            cull_mode,
            strip_index_format,
            polygon_mode: if run.is_wireframe {
                wgt::PolygonMode::Line
            } else {
                wgt::PolygonMode::Fill
            },
            ..Default::default()
        },
        multisample: wgt::MultisampleState {
            count: samples,
            mask: !0,
            alpha_to_coverage_enabled: pass.alpha_to_coverage,
        },
        attributes: programs[0]
            .code
            .inputs
            .iter()
            .map(|input| attribute(run, &programs[0], input))
            .collect::<Result<_, _>>()?,
    };
    Ok((draw, raster, viewport.map_or(size, |[.., width, height]| [width, height])))
}

/// What colour targets of these formats count toward the adapter's limit.
pub fn bytes_per_sample(formats: impl Iterator<Item = wgt::TextureFormat>) -> u32 {
    formats.fold(0, |sum, format| {
        sum.next_multiple_of(format.target_component_alignment().unwrap_or(1))
            + format.target_pixel_byte_cost().unwrap_or(0)
    })
}

/// One layer and mip of the texture called `name`.
fn target(
    run: &Run,
    numbers: &Numbers,
    name: &str,
    [layer, mip]: [&Option<Number>; 2],
    to_write: bool,
) -> Result<View, Diagnostic> {
    let place = numbers.place.at("texture");
    run.resources.texture(name, &place)?;
    let whole = run.resources.find(name, to_write).expect("it was just found");
    let texture = run.resources.list[whole.resource].texture().expect("it is a texture");
    place.require(texture.usage.contains(wgt::TextureUsages::RENDER_ATTACHMENT), || {
        format!(
            "this adapter cannot draw to `{}`, the format of `{name}`",
            texture.layout.format_name()
        )
    })?;
    run.part(numbers, whole, layer, mip, [true, true])
}

fn color(
    run: &Run,
    numbers: &Numbers,
    written: &manifest::Color,
    fragment: Option<&Arc<Program>>,
    slot: usize,
) -> Result<(Attachment, wgt::ColorTargetState), Diagnostic> {
    let (place, name) = (&numbers.place, &written.texture);
    let view = target(run, numbers, name, [&written.layer, &written.mip], true)?;
    let layout = run.layout(&view);
    let (format, format_name, flags) =
        (layout.format, layout.format_name(), run.features(layout.format).flags);
    place.require(format.has_color_aspect(), || {
        format!("`{name}` has the format `{format_name}`, so it belongs under `depth`")
    })?;

    let mut write_mask = wgt::ColorWrites::empty();
    for channel in written.write.as_deref().unwrap_or("rgba").chars() {
        let bit = "rgba".find(channel).ok_or_else(|| {
            place.at("write").error("`write` is made of the letters r, g, b and a")
        })?;
        write_mask |= wgt::ColorWrites::from_bits_truncate(1 << bit);
    }
    let fragment = fragment
        .ok_or_else(|| place.error("a pass with no fragment entry has no colour targets"))?;
    let output = fragment.code.outputs.iter().find(|output| output.location as usize == slot);
    let (scalar, spelling) = match format.sample_type(None, None) {
        Some(wgt::TextureSampleType::Uint) => (Scalar::U32, "u"),
        Some(wgt::TextureSampleType::Sint) => (Scalar::I32, "i"),
        _ => (Scalar::F32, "f"),
    };
    let components = usize::from(format.components());
    let fits = |output: &Varying| {
        output.components >= components
            && output.scalar.is_some_and(|s| s == scalar || s.is_float() && scalar.is_float())
    };
    if !write_mask.is_empty() && !output.is_some_and(fits) {
        let wanted = if components == 1 {
            scalar.name().to_owned()
        } else {
            format!("vec{components}{spelling}")
        };
        let message = format!(
            "`{name}` has the format `{format_name}`, so the fragment entry must return a `{wanted}` at `@location({slot})`"
        );
        return Err(place.error(message).label(fragment.location.clone(), "this entry point"));
    }

    let blend = written.blend.as_ref().map(|Short(blend)| wgt::BlendState {
        color: blend.color.into(),
        alpha: blend.alpha.unwrap_or(blend.color).into(),
    });
    let blend = blend.filter(|blend| *blend != wgt::BlendState::REPLACE);
    place.at("blend").require(blend.is_none() || flags.contains(Flags::BLENDABLE), || {
        format!("this adapter cannot blend into `{format_name}`, the format of `{name}`")
    })?;
    place.at("keep").require(!written.keep || written.clear.is_none(), || {
        "give `clear` or `keep`, not both".to_owned()
    })?;
    let clear = written
        .clear
        .is_some()
        .then(|| numbers.vector("clear", &written.clear, [0.0, 0.0, 0.0, 1.0]))
        .transpose()?;

    let resolve = written.resolve.as_ref().map(|Short(into)| {
        let numbers = numbers.at("resolve");
        let resolved = target(run, &numbers, &into.texture, [&into.layer, &into.mip], true)?;
        let other = run.layout(&resolved);
        let matches = other.format == format && other.samples == 1 && other.size_at(resolved.mips.start)[..2] == layout.size[..2];
        numbers.place.require(layout.samples > 1 && matches && flags.contains(Flags::MULTISAMPLE_RESOLVE), || {
            "`resolve` takes a multisampled target of a float format into a texture of the same size and format with one sample".to_owned()
        })?;
        Ok(resolved)
    });
    Ok((
        Attachment { view, clear, keep: written.keep, resolve: resolve.transpose()? },
        wgt::ColorTargetState { format, blend, write_mask },
    ))
}

fn depth(
    run: &Run,
    written: &manifest::Depth,
) -> Result<(DepthAttachment, wgt::DepthStencilState), Diagnostic> {
    let (numbers, name) = (run.numbers.at("depth"), &written.texture);
    let (stencil, stencil_clear, stencil_reference) =
        stencil(&run.numbers.at("stencil"), run.pass.stencil.as_ref())?;
    let writes = written.write.unwrap_or(true);
    let is_read_only =
        !writes && written.clear.is_none() && stencil_clear.is_none() && stencil.is_read_only(None);
    let view = target(run, &numbers, name, [&written.layer, &written.mip], !is_read_only)?;
    let texture = run.resources.list[view.resource].texture().expect("it is a texture");
    let (format, format_name) = (texture.layout.format, texture.layout.format_name());
    numbers.place.require(format.is_depth_stencil_format(), || {
        format!("`{name}` has the format `{format_name}`, which is not a depth format")
    })?;
    run.numbers.place.at("stencil").require(run.pass.stencil.is_none() || format.has_stencil_aspect(), || {
        format!("`{name}` has the format `{format_name}`, which has no stencil; use `depth24plus-stencil8`")
    })?;
    numbers.place.at("keep").require(!written.keep || written.clear.is_none(), || {
        "give `clear` or `keep`, not both".to_owned()
    })?;
    let start = numbers.real_or("clear", &written.clear, texture.initial[0])?;
    numbers
        .place
        .at("clear")
        .require((0.0..=1.0).contains(&start), || "a depth lies between 0 and 1".to_owned())?;

    let mut bias = wgt::DepthBiasState::default();
    if let Some(written) = &written.bias {
        let numbers = numbers.at("bias");
        numbers.place.require(run.pass.topology.is_triangles(), || {
            "only triangles can have a depth bias".to_owned()
        })?;
        bias.constant = numbers.real_or("constant", &written.constant, 0.0)?.round() as i32;
        bias.slope_scale = numbers.real_or("slope", &written.slope, 0.0)? as f32;
        bias.clamp = numbers.real_or("clamp", &written.clamp, 0.0)? as f32;
    }
    let nearer = if start == 0.0 {
        wgt::CompareFunction::GreaterEqual
    } else {
        wgt::CompareFunction::LessEqual
    };
    let state = wgt::DepthStencilState {
        format,
        depth_write_enabled: format.has_depth_aspect().then_some(writes),
        depth_compare: format.has_depth_aspect().then_some(written.compare.unwrap_or(nearer)),
        stencil,
        bias,
    };
    let attachment = Attachment {
        view,
        clear: written.clear.as_ref().map(|_| [start; 4]),
        keep: written.keep,
        resolve: None,
    };
    Ok((DepthAttachment { attachment, is_read_only, stencil_clear, stencil_reference }, state))
}

/// The state, what the stencil is cleared to, and the reference value.
fn stencil(
    numbers: &Numbers,
    written: Option<&manifest::Stencil>,
) -> Result<(wgt::StencilState, Option<u32>, u32), Diagnostic> {
    let Some(written) = written else { return Ok(Default::default()) };
    let face = |face: &manifest::StencilFace| wgt::StencilFaceState {
        compare: face.compare.or(written.compare).unwrap_or(wgt::CompareFunction::Always),
        pass_op: face.pass.or(written.pass).unwrap_or_default(),
        fail_op: face.fail.or(written.fail).unwrap_or_default(),
        depth_fail_op: face.depth_fail.or(written.depth_fail).unwrap_or_default(),
    };
    let front = face(&manifest::StencilFace::default());
    let mask = |mask: Option<u8>| mask.unwrap_or(u8::MAX).into();
    let state = wgt::StencilState {
        front,
        back: written.back.as_ref().map_or(front, face),
        read_mask: mask(written.read_mask),
        write_mask: mask(written.write_mask),
    };
    let clear = written
        .clear
        .as_ref()
        .map(|clear| numbers.at("clear").whole(clear, 0..=255))
        .transpose()?;
    Ok((state, clear, numbers.whole_or("reference", &written.reference, 0..=255, 0)?))
}

/// The pass's rectangle, or its tile of that.
fn viewport(run: &Run, [width, height]: [u32; 2]) -> Result<Option<[u32; 4]>, Diagnostic> {
    let numbers = run.numbers.at("viewport");
    let mut rectangle = None;
    if let Some(written) = &run.pass.viewport {
        let sides = numbers.wholes(written, &[4], 0..=u32::MAX / 2)?;
        numbers
            .place
            .require(sides[0] + sides[2] <= width && sides[1] + sides[3] <= height, || {
                format!("the viewport {sides:?} does not lie within the {width}×{height} target")
            })?;
        rectangle = Some([sides[0], sides[1], sides[2], sides[3]]);
    }
    if let Some(tiles) = run.pass.repeat.as_ref().and_then(|repeat| repeat.tiles.as_ref()) {
        let grid = run.numbers.at("repeat").at("tiles").wholes(tiles, &[2], 1..=u32::MAX)?;
        let [left, top, width, height] = rectangle.unwrap_or([0, 0, width, height]);
        let (column, row) = (run.index % grid[0], run.index / grid[0]);
        let [x, right] = [column, column + 1].map(|edge| left + edge * width / grid[0]);
        let [y, bottom] = [row, row + 1].map(|edge| top + edge * height / grid[1]);
        rectangle = Some([x, y, right - x, bottom - y]);
    }
    Ok(rectangle)
}

fn geometry(run: &Run, written: &manifest::Draw, draw: &mut Draw) -> Result<(), Diagnostic> {
    let numbers = run.numbers.at("draw");
    let (place, meshes) = (&numbers.place, &run.resources.meshes);
    for name in &written.mesh.0 {
        let index = meshes.iter().position(|mesh| mesh.name == *name).ok_or_else(|| {
            place.at("mesh").error(format!(
                "there is no mesh `{name}`{}",
                did_you_mean(name, meshes.iter().map(|mesh| &mesh.name))
            ))
        })?;
        let model = &meshes[index].model;
        let is_chosen = |&at: &usize| {
            let primitive = &model.primitives[at];
            (written.alpha.0.is_empty()
                || written
                    .alpha
                    .0
                    .contains(&meshes[index].materials[primitive.material].alpha_mode))
                && written.skinned.is_none_or(|skinned| skinned == primitive.skin.is_some())
        };
        draw.meshes.push((index, (0..model.primitives.len()).filter(is_chosen).collect()));
        place.at("indirect").require(
            written.indirect.is_none() || model.primitives.len() == 1,
            || {
                format!(
                    "an indirect draw takes a mesh of one primitive, and `{name}` has {}",
                    model.primitives.len()
                )
            },
        )?;
    }
    let sources = [written.vertices.is_some(), run.draws_mesh() || written.indirect.is_some()];
    place.require(sources[0] != sources[1], || {
        "`draw` takes either `vertices`, or a `mesh` or `indirect`".to_owned()
    })?;
    draw.count = match &written.indirect {
        Some(name) => {
            run.indirect(&numbers, name, &written.offset, if run.draws_mesh() { 5 } else { 4 })?
        }
        None => {
            let count = |key, number| numbers.whole_or(key, number, 0..=i32::MAX as u32, 1);
            Count::Direct([
                count("vertices", &written.vertices)?,
                count("instances", &written.instances)?,
            ])
        }
    };
    Ok(())
}
