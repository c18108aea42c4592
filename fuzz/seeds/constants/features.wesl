//wesl
@if(fog && !low) const DENSITY = 0.1;
@else const DENSITY = 0.0; /// @range(0, 1)
struct Out { @if(fog) @location(1) haze: f32, @location(0) color: vec4f }
@fragment
fn main() -> Out {
    var out: Out;
    @if(fog) { out.haze = DENSITY; }
    return out;
}
