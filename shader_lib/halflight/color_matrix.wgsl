//! A colour-matrix filter, as SVG's `feColorMatrix`: four inputs and a constant, to four outputs.
#define_import_path halflight::color_matrix

/// Each of the first four members is what one unit of that input adds to the four outputs.
struct ColorMatrix {
    /// @range(-2, 2)
    red: vec4f,
    /// @range(-2, 2)
    green: vec4f,
    /// @range(-2, 2)
    blue: vec4f,
    /// @range(-2, 2)
    alpha: vec4f,
    /// Added whatever the input is. @range(-2, 2)
    offset: vec4f,
}

/// Filters a colour with straight alpha, in whatever space it is in. The result is not clamped.
fn apply_matrix(matrix: ColorMatrix, color: vec4f) -> vec4f {
    return mat4x4f(matrix.red, matrix.green, matrix.blue, matrix.alpha) * color + matrix.offset;
}
