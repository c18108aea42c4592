//! glTF's metallic-roughness reflectance: a Lambert base under a GGX highlight. Directions are unit
//! vectors in one space, and point away from the surface.
#define_import_path halflight::brdf

/// What a surface does with light.
struct Finish {
    /// Linear. It tints the highlight of a metal, and the diffuse light of anything else.
    albedo: vec3f,
    metallic: f32,
    /// Perceptual: its square is GGX's alpha.
    roughness: f32,
}

/// The share of microfacets that face along the halfway vector (Walter et al., 2007), times π.
fn ggx_distribution(n_dot_h: f32, alpha: f32) -> f32 {
    let k = alpha / (1.0 + n_dot_h * n_dot_h * (alpha * alpha - 1.0));
    return k * k;
}

/// Smith's height-correlated masking (Heitz, 2014), over 4 (n·v)(n·l).
fn smith_visibility(n_dot_v: f32, n_dot_l: f32, alpha: f32) -> f32 {
    let cosines = vec2f(n_dot_v, n_dot_l);
    let roots = sqrt(mix(cosines * cosines, vec2f(1.0), alpha * alpha));
    // Both cosines are 0 only on a silhouette that is lit edge-on.
    return 0.5 / max(dot(cosines.yx, roots), 1e-5);
}

/// Schlick's (1994) reflectance at an angle, from the reflectance head-on.
fn schlick_fresnel(head_on: vec3f, cosine: f32) -> vec3f {
    let x = 1.0 - saturate(cosine);
    return mix(head_on, vec3f(1.0), x * x * x * x * x);
}

/// The light sent to the eye from a light that makes a matte white surface facing it show 1.
/// That is the BRDF times π (n·l).
fn reflectance(finish: Finish, normal: vec3f, to_light: vec3f, to_eye: vec3f) -> vec3f {
    // Below this roughness a highlight is smaller than a pixel, and overflows a 16-bit float.
    let roughness = max(finish.roughness, 0.09);
    let alpha = roughness * roughness;
    let halfway = (to_light + to_eye) / max(length(to_light + to_eye), 1e-4);
    let n_dot_l = saturate(dot(normal, to_light));
    let lobe = ggx_distribution(saturate(dot(normal, halfway)), alpha)
        * smith_visibility(saturate(dot(normal, to_eye)), n_dot_l, alpha);
    let mirrored = schlick_fresnel(mix(vec3f(0.04), finish.albedo, finish.metallic), dot(halfway, to_eye));
    return mix(finish.albedo * (1.0 - finish.metallic), vec3f(lobe), mirrored) * n_dot_l;
}
