//! Wavefront OBJ, with its MTL materials.

use std::cell::RefCell;
use std::sync::Arc;

use glam::Vec3;
use halflight_plan::Sampler;
use halflight_plan::asset::{
    AlphaMode, Geometry, Material, MaterialTexture, Model, Node, Primitive, TextureSlot, Vertex,
};
use halflight_plan::manifest::Address;

use super::Reader;

pub fn decode(bytes: &[u8], read: &mut Reader) -> Result<Model, String> {
    if bytes.contains(&0) {
        return Err("UTF-16 text is not supported; save it as UTF-8".to_owned());
    }
    let (read, warnings) = (RefCell::new(read), RefCell::new(Vec::new()));
    let load_materials = |path: &std::path::Path| {
        let loaded = read.borrow_mut()(&path.to_string_lossy()).and_then(|bytes| {
            tobj::load_mtl_buf(&mut statements(&bytes).0.as_bytes())
                .map_err(|error| format!("{}: {error}", path.display()))
        });
        Ok(loaded.unwrap_or_else(|why| {
            warnings.borrow_mut().push(format!("the model is drawn without its materials: {why}"));
            Default::default()
        }))
    };
    let options = tobj::LoadOptions { single_index: true, ..Default::default() };
    let (text, has_loose_parts) = statements(bytes);
    let loaded = tobj::load_obj_buf(&mut text.as_bytes(), &options, load_materials);
    let (parts, materials) =
        loaded.map_err(|error| format!("this is not a valid OBJ file: {error}"))?;

    let mut model =
        Model { nodes: vec![Node::default()], warnings: warnings.into_inner(), ..Model::default() };
    for source in materials.unwrap_or_default() {
        model.materials.push(material(&source, *read.borrow_mut(), &mut model.warnings));
    }
    model.materials.push(Material::default());
    for tobj::Model { mesh, .. } in &parts {
        let geometry = Arc::new(geometry(mesh)?);
        let material = mesh.material_id.unwrap_or(usize::MAX).min(model.materials.len() - 1);
        model.primitives.extend((!geometry.indices.is_empty()).then_some(Primitive {
            geometry,
            material,
            node: 0,
            skin: None,
        }));
    }

    if model.primitives.is_empty()
        && (has_loose_parts || bytes.windows(2).any(|pair| pair == b"v "))
    {
        return Err("it has no faces, and points and lines are not supported".to_owned());
    }
    model.warnings.extend(
        has_loose_parts
            .then(|| "points and lines are not supported; only the faces are drawn".to_owned()),
    );
    Ok(model)
}

/// The lines of an OBJ or MTL file in the forms that the parser takes, and whether it has points or
/// lines. Names and comments come in any 8-bit encoding; the numbers are ASCII.
fn statements(bytes: &[u8]) -> (String, bool) {
    let text = String::from_utf8_lossy(bytes);
    let (mut kept, mut has_loose_parts) = (String::with_capacity(text.len()), false);
    for line in text.trim_start_matches('\u{feff}').lines() {
        let mut words = line.split_whitespace();
        match (words.next().unwrap_or_default(), words.next(), words.next()) {
            ("p" | "l", ..) => has_loose_parts = true,
            (key @ ("Ka" | "Kd" | "Ks" | "Ke"), Some(grey), None) => {
                kept += &[key, grey, grey, grey].join(" ")
            }
            (key @ ("newmtl" | "usemtl"), None, _) => kept.extend([key, " (unnamed)"]),
            _ => kept += line,
        }
        kept.push('\n');
    }
    (kept, has_loose_parts)
}

fn geometry(mesh: &tobj::Mesh) -> Result<Geometry, String> {
    let count = mesh.positions.len() / 3;
    super::check_size(count)?;
    let has = |list: &[f32], width: usize| list.len() == count * width;
    let triple = |list: &[f32], index: usize| Vec3::from_slice(&list[3 * index..]);
    // Scanners write colours as bytes.
    let full = if mesh.vertex_color.iter().any(|&channel| channel > 1.0) { 255.0 } else { 1.0 };
    let vertex = |index: usize| {
        let mut vertex = Vertex::at(triple(&mesh.positions, index).into());
        if has(&mesh.normals, 3) {
            vertex.normal = triple(&mesh.normals, index).into();
        }
        if has(&mesh.texcoords, 2) {
            vertex.uv = [mesh.texcoords[2 * index], 1.0 - mesh.texcoords[2 * index + 1]];
        }
        if has(&mesh.vertex_color, 3) {
            vertex.color =
                (triple(&mesh.vertex_color, index) / full).map(decode_srgb).extend(1.0).into();
        }
        Vertex { uv_second: vertex.uv, ..vertex }
    };
    let mut geometry =
        Geometry { vertices: (0..count).map(vertex).collect(), ..Geometry::default() };
    // With only triangles, no arities are listed.
    let mut rest = mesh.indices.as_slice();
    for &corners in &mesh.face_arities {
        let (face, after) = rest.split_at(corners as usize);
        triangulate(face, &geometry.vertices, &mut geometry.indices);
        rest = after;
    }
    geometry.indices.extend(rest);
    if !has(&mesh.normals, 3) {
        geometry.add_flat_normals();
    }
    geometry.add_tangents();
    Ok(geometry)
}

fn decode_srgb(channel: f32) -> f32 {
    if channel <= 0.04045 { channel / 12.92 } else { ((channel + 0.055) / 1.055).powf(2.4) }
}

/// Adds a face's triangles. It may be concave.
fn triangulate(face: &[u32], vertices: &[Vertex], indices: &mut Vec<u32>) {
    if face.len() <= 3 {
        return indices.extend(face.iter().filter(|_| face.len() == 3));
    }
    let points: Vec<_> =
        face.iter().map(|&index| Vec3::from(vertices[index as usize].position)).collect();
    let normal: Vec3 =
        points.windows(2).map(|edge| (edge[0] - points[0]).cross(edge[1] - points[0])).sum();
    let (right, up) = normal.normalize_or(Vec3::Z).any_orthonormal_pair();
    let flat =
        points.iter().map(|&point| [(point - points[0]).dot(right), (point - points[0]).dot(up)]);
    let mut corners: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(flat, &[], &mut corners);
    for triangle in corners.chunks_exact(3) {
        let [a, b, c] = [triangle[0], triangle[1], triangle[2]];
        let is_turned = (points[b] - points[a]).cross(points[c] - points[a]).dot(normal) < 0.0;
        indices.extend(if is_turned { [a, c, b] } else { [a, b, c] }.map(|corner| face[corner]));
    }
}

fn material(source: &tobj::Material, read: &mut Reader, warnings: &mut Vec<String>) -> Material {
    let mut texture = |statement: Option<&String>| {
        let statement = statement?;
        // Options such as `-bm 0.5` come before the file's name.
        let path = if statement.starts_with('-') {
            statement.split_whitespace().next_back()?
        } else {
            statement
        };
        let image = read(path).and_then(|bytes| {
            crate::images::decode(&bytes).map_err(|why| format!("{path}: {why}"))
        });
        let image = image
            .map_err(|why| {
                warnings.push(format!(
                    "the material `{}` is drawn without a texture: {why}",
                    source.name
                ))
            })
            .ok()?;
        let sampler = Sampler { address: [Address::Repeat; 3], ..Sampler::default() };
        Some(MaterialTexture::plain(Arc::new(image), sampler))
    };
    let number =
        |key: &str| source.unknown_param.get(key).and_then(|text| text.parse::<f32>().ok());
    let mut textures: [_; 5] = Default::default();
    textures[TextureSlot::BaseColor as usize] = texture(source.diffuse_texture.as_ref());
    textures[TextureSlot::Normal as usize] = texture(source.unknown_param.get("norm"));
    textures[TextureSlot::Emissive as usize] = texture(source.unknown_param.get("map_Ke"));
    let alpha = source.dissolve.unwrap_or(1.0);
    Material {
        base_color: Vec3::from(source.diffuse.unwrap_or([1.0; 3])).extend(alpha).into(),
        emissive: source.emissive.unwrap_or_default(),
        metallic: number("Pm").unwrap_or(0.0),
        // Beckmann's width for a Blinn-Phong exponent n is sqrt(2 / (n + 2)); roughness is its root.
        roughness: number("Pr")
            .or(source.shininess.map(|n| (2.0 / (n.max(0.0) + 2.0)).powf(0.25)))
            .unwrap_or(0.5),
        alpha_mode: if alpha < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque },
        textures,
        ..Material::default()
    }
}
