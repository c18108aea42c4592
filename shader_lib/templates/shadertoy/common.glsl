// How fast the spark goes round. @range(0, 4)
#define SPEED 1.5

vec2 spark(float time) {
    return 0.35 * vec2(1.5 * cos(SPEED * time), sin(1.7 * SPEED * time));
}
