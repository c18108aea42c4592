const vec3 TRAIL_COLOR = vec3(1.0, 0.55, 0.2);

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = fragCoord / iResolution.xy;
    float trail = texture(iChannel0, uv).r;
    fragColor = vec4(vec3(0.05, 0.06, 0.1) * (1.0 + uv.y) + TRAIL_COLOR * trail + trail * trail * 0.4, 1.0);
}
