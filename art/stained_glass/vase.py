"""The model that stands on the plinth until a user brings another."""

from art.common.geometry import Color, Part, Vec, gradient, paint

GLASS: list[Color] = [
    (0.02, 0.15, 0.9, 0.85),
    (0.05, 0.65, 0.9, 0.8),
    (0.4, 0.95, 0.5, 0.7),
]


def build() -> list[Part]:
    foot = Part("brass", (0.85, 0.58, 0.22, 1), roughness=0.35, metallic=0.8)
    foot.lathe(
        Vec(), [(0.17, 0), (0.15, 0.03), (0.05, 0.07), (0.04, 0.12), (0.08, 0.16)], 16
    )
    foot.lathe(Vec(), [(0.165, 0.98), (0.18, 0.99), (0.165, 1)], 16)
    bowl = Part("glass", alpha_mode="BLEND", roughness=0.2)
    belly = [(0.07, 0.15), (0.17, 0.26), (0.24, 0.4), (0.26, 0.52), (0.22, 0.64)]
    neck = [(0.12, 0.73), (0.08, 0.81), (0.1, 0.91), (0.17, 0.99)]
    paint(bowl.lathe(Vec(), belly + neck, 16), lambda p: gradient(GLASS, p.y))
    return [foot, bowl]
