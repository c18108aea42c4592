//glsl
#define STEPS 4 // @range(1, 9)
#define TWICE(x) (x * 2.0)
#if STEPS > 2 && !defined(LOW)
const vec3 TINT = vec3(1., .5, 0); /* @color */
#endif
uniform float gain;
const float TABLE[2] = float[](1.0, 2.0);
void mainImage(out vec4 color, vec2 at) {
    for (int i = 0; i < STEPS; i++) color.rgb += TWICE(TINT) * TABLE[i % 2] * gain * iTime;
}
