// What the texture functions of a GLSL shader become, and the few others that naga lacks. There is one
// overload to a line, and only those of the functions that it calls are read.
// A line that ends in a stage's name is for that stage alone.

vec4 halflight_texture(texture2D t, sampler s, vec2 p) { return texture(sampler2D(t, s), vec2(p.x, 1.0 - p.y)); } // fragment
vec4 halflight_texture(texture2D t, sampler s, vec2 p) { return textureLod(sampler2D(t, s), vec2(p.x, 1.0 - p.y), 0.0); } // vertex
vec4 halflight_texture(texture2D t, sampler s, vec2 p, float bias) { return texture(sampler2D(t, s), vec2(p.x, 1.0 - p.y), bias); } // fragment
vec4 halflight_textureLod(texture2D t, sampler s, vec2 p, float lod) { return textureLod(sampler2D(t, s), vec2(p.x, 1.0 - p.y), lod); }
vec4 halflight_textureGrad(texture2D t, sampler s, vec2 p, vec2 dx, vec2 dy) { return textureGrad(sampler2D(t, s), vec2(p.x, 1.0 - p.y), dx, dy); }

vec4 halflight_texture(texture2DArray t, sampler s, vec3 p) { return texture(sampler2DArray(t, s), vec3(p.x, 1.0 - p.y, p.z)); } // fragment
vec4 halflight_texture(texture2DArray t, sampler s, vec3 p) { return textureLod(sampler2DArray(t, s), vec3(p.x, 1.0 - p.y, p.z), 0.0); } // vertex
vec4 halflight_texture(texture2DArray t, sampler s, vec3 p, float bias) { return texture(sampler2DArray(t, s), vec3(p.x, 1.0 - p.y, p.z), bias); } // fragment
vec4 halflight_textureLod(texture2DArray t, sampler s, vec3 p, float lod) { return textureLod(sampler2DArray(t, s), vec3(p.x, 1.0 - p.y, p.z), lod); }
vec4 halflight_textureGrad(texture2DArray t, sampler s, vec3 p, vec2 dx, vec2 dy) { return textureGrad(sampler2DArray(t, s), vec3(p.x, 1.0 - p.y, p.z), dx, dy); }

vec4 halflight_texture(texture3D t, sampler s, vec3 p) { return texture(sampler3D(t, s), p); } // fragment
vec4 halflight_texture(texture3D t, sampler s, vec3 p) { return textureLod(sampler3D(t, s), p, 0.0); } // vertex
vec4 halflight_texture(texture3D t, sampler s, vec3 p, float bias) { return texture(sampler3D(t, s), p, bias); } // fragment
vec4 halflight_textureLod(texture3D t, sampler s, vec3 p, float lod) { return textureLod(sampler3D(t, s), p, lod); }
vec4 halflight_textureGrad(texture3D t, sampler s, vec3 p, vec3 dx, vec3 dy) { return textureGrad(sampler3D(t, s), p, dx, dy); }

vec4 halflight_texture(textureCube t, sampler s, vec3 p) { return texture(samplerCube(t, s), p); } // fragment
vec4 halflight_texture(textureCube t, sampler s, vec3 p) { return textureLod(samplerCube(t, s), p, 0.0); } // vertex
vec4 halflight_texture(textureCube t, sampler s, vec3 p, float bias) { return texture(samplerCube(t, s), p, bias); } // fragment
vec4 halflight_textureLod(textureCube t, sampler s, vec3 p, float lod) { return textureLod(samplerCube(t, s), p, lod); }
vec4 halflight_textureGrad(textureCube t, sampler s, vec3 p, vec3 dx, vec3 dy) { return textureGrad(samplerCube(t, s), p, dx, dy); }

vec4 halflight_textureProj(texture2D t, sampler s, vec3 p) { return texture(sampler2D(t, s), vec2(p.x / p.z, 1.0 - p.y / p.z)); } // fragment
vec4 halflight_textureProj(texture2D t, sampler s, vec3 p) { return textureLod(sampler2D(t, s), vec2(p.x / p.z, 1.0 - p.y / p.z), 0.0); } // vertex
vec4 halflight_textureProj(texture2D t, sampler s, vec4 p) { return texture(sampler2D(t, s), vec2(p.x / p.w, 1.0 - p.y / p.w)); } // fragment
vec4 halflight_textureProj(texture2D t, sampler s, vec4 p) { return textureLod(sampler2D(t, s), vec2(p.x / p.w, 1.0 - p.y / p.w), 0.0); } // vertex
vec4 halflight_textureOffset(texture2D t, sampler s, vec2 p, ivec2 by) { return texture(sampler2D(t, s), vec2(p.x, 1.0 - p.y) + vec2(by.x, -by.y) / vec2(textureSize(sampler2D(t, s), 0))); } // fragment
vec4 halflight_textureOffset(texture2D t, sampler s, vec2 p, ivec2 by) { return textureLod(sampler2D(t, s), vec2(p.x, 1.0 - p.y) + vec2(by.x, -by.y) / vec2(textureSize(sampler2D(t, s), 0)), 0.0); } // vertex
vec4 halflight_textureLodOffset(texture2D t, sampler s, vec2 p, float lod, ivec2 by) { return textureLod(sampler2D(t, s), vec2(p.x, 1.0 - p.y) + vec2(by.x, -by.y) / vec2(textureSize(sampler2D(t, s), int(lod))), lod); }

vec4 halflight_texelFetch(texture2D t, sampler s, ivec2 p, int lod) { return texelFetch(sampler2D(t, s), ivec2(p.x, textureSize(sampler2D(t, s), lod).y - 1 - p.y), lod); }
ivec2 halflight_textureSize(texture2D t, sampler s, int lod) { return textureSize(sampler2D(t, s), lod); }
ivec4 halflight_texelFetch(itexture2D t, sampler s, ivec2 p, int lod) { return texelFetch(isampler2D(t, s), ivec2(p.x, textureSize(isampler2D(t, s), lod).y - 1 - p.y), lod); }
ivec2 halflight_textureSize(itexture2D t, sampler s, int lod) { return textureSize(isampler2D(t, s), lod); }
uvec4 halflight_texelFetch(utexture2D t, sampler s, ivec2 p, int lod) { return texelFetch(usampler2D(t, s), ivec2(p.x, textureSize(usampler2D(t, s), lod).y - 1 - p.y), lod); }
ivec2 halflight_textureSize(utexture2D t, sampler s, int lod) { return textureSize(usampler2D(t, s), lod); }
vec4 halflight_texelFetchOffset(texture2D t, sampler s, ivec2 p, int lod, ivec2 by) { return texelFetch(sampler2D(t, s), ivec2(p.x + by.x, textureSize(sampler2D(t, s), lod).y - 1 - p.y - by.y), lod); }
vec4 halflight_texelFetch(texture2DArray t, sampler s, ivec3 p, int lod) { return texelFetch(sampler2DArray(t, s), ivec3(p.x, textureSize(sampler2DArray(t, s), lod).y - 1 - p.y, p.z), lod); }
vec4 halflight_texelFetch(texture3D t, sampler s, ivec3 p, int lod) { return texelFetch(sampler3D(t, s), p, lod); }
ivec3 halflight_textureSize(texture2DArray t, sampler s, int lod) { return textureSize(sampler2DArray(t, s), lod); }
ivec3 halflight_textureSize(texture3D t, sampler s, int lod) { return textureSize(sampler3D(t, s), lod); }
ivec2 halflight_textureSize(textureCube t, sampler s, int lod) { return textureSize(samplerCube(t, s), lod); }

float halflight_texture(texture2D t, samplerShadow s, vec3 p) { return float(textureLod(sampler2DShadow(t, s), vec3(p.x, 1.0 - p.y, p.z), 0.0)); }
float halflight_textureLod(texture2D t, samplerShadow s, vec3 p, float lod) { return float(textureLod(sampler2DShadow(t, s), vec3(p.x, 1.0 - p.y, p.z), 0.0)); }
float halflight_textureProj(texture2D t, samplerShadow s, vec4 p) { return float(textureLod(sampler2DShadow(t, s), vec3(p.x, p.w - p.y, p.z) / p.w, 0.0)); }
float halflight_textureOffset(texture2D t, samplerShadow s, vec3 p, ivec2 by) { return float(textureLod(sampler2DShadow(t, s), vec3(vec2(p.x, 1.0 - p.y) + vec2(by.x, -by.y) / vec2(textureSize(sampler2DShadow(t, s), 0)), p.z), 0.0)); }
vec4 halflight_shadow2D(texture2D t, samplerShadow s, vec3 p) { return vec4(textureLod(sampler2DShadow(t, s), vec3(p.x, 1.0 - p.y, p.z), 0.0)); }
vec4 halflight_shadow2DProj(texture2D t, samplerShadow s, vec4 p) { return vec4(textureLod(sampler2DShadow(t, s), vec3(p.x, p.w - p.y, p.z) / p.w, 0.0)); }
float halflight_texture(texture2DArray t, samplerShadow s, vec4 p) { return texture(sampler2DArrayShadow(t, s), vec4(p.x, 1.0 - p.y, p.zw)); } // fragment
float halflight_texture(textureCube t, samplerShadow s, vec4 p) { return texture(samplerCubeShadow(t, s), p); } // fragment
ivec2 halflight_textureSize(texture2D t, samplerShadow s, int lod) { return textureSize(sampler2DShadow(t, s), lod); }

float halflight_dFdy(float x) { return -dFdy(x); }
vec2 halflight_dFdy(vec2 x) { return -dFdy(x); }
vec3 halflight_dFdy(vec3 x) { return -dFdy(x); }
vec4 halflight_dFdy(vec4 x) { return -dFdy(x); }

mat2 halflight_mat2(float x) { return mat2(x); }
mat2 halflight_mat2(vec4 v) { return mat2(v.xy, v.zw); }
mat2 halflight_mat2(mat2 m) { return m; }
mat2 halflight_mat2(mat3 m) { return mat2(m[0].xy, m[1].xy); }
mat2 halflight_mat2(mat4 m) { return mat2(m[0].xy, m[1].xy); }

float halflight_modf(float x, out float whole) { whole = trunc(x); return x - whole; }
vec2 halflight_modf(vec2 x, out vec2 whole) { whole = trunc(x); return x - whole; }
vec3 halflight_modf(vec3 x, out vec3 whole) { whole = trunc(x); return x - whole; }
vec4 halflight_modf(vec4 x, out vec4 whole) { whole = trunc(x); return x - whole; }

bool halflight_isnan(float x) { return (floatBitsToUint(x) & 0x7fffffffu) > 0x7f800000u; }
bvec2 halflight_isnan(vec2 x) { return greaterThan(floatBitsToUint(x) & uvec2(0x7fffffffu), uvec2(0x7f800000u)); }
bvec3 halflight_isnan(vec3 x) { return greaterThan(floatBitsToUint(x) & uvec3(0x7fffffffu), uvec3(0x7f800000u)); }
bvec4 halflight_isnan(vec4 x) { return greaterThan(floatBitsToUint(x) & uvec4(0x7fffffffu), uvec4(0x7f800000u)); }
bool halflight_isinf(float x) { return (floatBitsToUint(x) & 0x7fffffffu) == 0x7f800000u; }
bvec2 halflight_isinf(vec2 x) { return equal(floatBitsToUint(x) & uvec2(0x7fffffffu), uvec2(0x7f800000u)); }
bvec3 halflight_isinf(vec3 x) { return equal(floatBitsToUint(x) & uvec3(0x7fffffffu), uvec3(0x7f800000u)); }
bvec4 halflight_isinf(vec4 x) { return equal(floatBitsToUint(x) & uvec4(0x7fffffffu), uvec4(0x7f800000u)); }

mat2 halflight_outerProduct(vec2 c, vec2 r) { return mat2(c * r.x, c * r.y); }
mat3 halflight_outerProduct(vec3 c, vec3 r) { return mat3(c * r.x, c * r.y, c * r.z); }
mat4 halflight_outerProduct(vec4 c, vec4 r) { return mat4(c * r.x, c * r.y, c * r.z, c * r.w); }
mat2 halflight_matrixCompMult(mat2 a, mat2 b) { return mat2(a[0] * b[0], a[1] * b[1]); }
mat3 halflight_matrixCompMult(mat3 a, mat3 b) { return mat3(a[0] * b[0], a[1] * b[1], a[2] * b[2]); }
mat4 halflight_matrixCompMult(mat4 a, mat4 b) { return mat4(a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]); }
