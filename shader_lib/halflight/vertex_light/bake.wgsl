//! The pass that draws the light table, for a manifest to name. Its target is `r8unorm`, and
//! `LIGHT_TABLE_SIZE` texels each way.
#define_import_path halflight::vertex_light::bake

#import halflight::vertex_light::table_byte

/// One byte of the table.
@fragment
fn bake_table(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    return vec4f(f32(table_byte(u32(texel.y), u32(texel.x))) / 255.0);
}
