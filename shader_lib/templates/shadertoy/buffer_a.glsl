// The share of the trail that is left after a frame. @range(0.8, 1)
const float KEPT = 0.98;

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 at = (fragCoord - 0.5 * iResolution.xy) / iResolution.y;
    float fresh = smoothstep(0.06, 0.0, distance(at, spark(iTime)));
    float old = texture(iChannel0, fragCoord / iResolution.xy).r;
    fragColor = vec4(max(fresh, KEPT * old));
}
