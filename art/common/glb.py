"""Writes parts, and the skeleton that moves them, as binary glTF."""

import json
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .geometry import Part, Vec, steps

Json = dict[str, Any]
Quaternion = tuple[float, float, float, float]
COMPONENT_TYPES = {"B": 5121, "H": 5123, "f": 5126}
SHAPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


@dataclass(frozen=True)
class Joint:
    name: str
    parent: int | None
    rest: Vec
    turns: list[Quaternion]


@dataclass(frozen=True)
class Skeleton:
    """Its joints' turns are spread evenly over one animation."""

    animation: str
    seconds: float
    joints: list[Joint]


class Document:
    def __init__(self) -> None:
        self.json: Json = {"asset": {"version": "2.0"}, "scene": 0}
        self.binary = b""

    def add(self, kind: str, item: Json) -> int:
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def view(self, data: bytes) -> int:
        view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)}
        self.binary += data + bytes(-len(data) % 4)
        return self.add("bufferViews", view)

    def accessor(self, rows: Sequence[Sequence[float]], code: str = "f") -> int:
        if code == "f":
            # Rounding hides the last bits of sin and cos, which differ between machines.
            rows = [[round(value * 65536) / 65536 for value in row] for row in rows]
        data = b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)
        accessor = {
            "bufferView": self.view(data),
            "componentType": COMPONENT_TYPES[code],
            "type": SHAPES[len(rows[0])],
            "count": len(rows),
            "min": [min(column) for column in zip(*rows, strict=True)],
            "max": [max(column) for column in zip(*rows, strict=True)],
        }
        return self.add("accessors", accessor)

    def texture(self, png: bytes) -> Json:
        image = self.add(
            "images", {"bufferView": self.view(png), "mimeType": "image/png"}
        )
        return {"index": self.add("textures", {"source": image})}

    def material(self, part: Part) -> int:
        surface: Json = {
            "baseColorFactor": part.color,
            "metallicFactor": part.metallic,
            "roughnessFactor": part.roughness,
        }
        material: Json = {
            "name": part.name,
            "pbrMetallicRoughness": surface,
            "alphaMode": part.alpha_mode,
            "doubleSided": True,
        }
        if part.texture:
            surface["baseColorTexture"] = self.texture(part.texture)
        if part.normal_map:
            material["normalTexture"] = self.texture(part.normal_map)
        if part.glow:
            extension = "KHR_materials_emissive_strength"
            self.json["extensionsUsed"] = [extension]
            material["emissiveFactor"] = part.color[:3]
            material["extensions"] = {extension: {"emissiveStrength": part.glow}}
        return self.add("materials", material)

    def primitive(self, part: Part) -> Json:
        vertices = part.vertices
        attributes = {
            "POSITION": self.accessor([v.position.xyz() for v in vertices]),
            "NORMAL": self.accessor([v.normal.xyz() for v in vertices]),
        }
        if part.texture:
            attributes["TEXCOORD_0"] = self.accessor([v.uv for v in vertices])
        if any(min(v.color) < 1 for v in vertices):
            attributes["COLOR_0"] = self.accessor([v.color for v in vertices])
        if vertices[0].weights:
            joints = [[*v.weights, 0, 0, 0][:4] for v in vertices]
            weights = [[*v.weights.values(), 0, 0, 0][:4] for v in vertices]
            attributes["JOINTS_0"] = self.accessor(joints, "B")
            attributes["WEIGHTS_0"] = self.accessor(weights)
        return {
            "attributes": attributes,
            "indices": self.accessor([[index] for index in part.indices], "H"),
            "material": self.material(part),
        }

    def skin(self, skeleton: Skeleton) -> int:
        """The joints must be the document's first nodes, with the root first."""
        joints = skeleton.joints
        times = [[skeleton.seconds * t] for t in steps(len(joints[0].turns) - 1)]
        clock = self.accessor(times)
        samplers, channels, inverse_binds = [], [], []
        for index, joint in enumerate(joints):
            origin = Vec() if joint.parent is None else joints[joint.parent].rest
            node: Json = {
                "name": joint.name,
                "translation": (joint.rest - origin).xyz(),
            }
            if children := [at for at, j in enumerate(joints) if j.parent == index]:
                node["children"] = children
            target = {"node": self.add("nodes", node), "path": "rotation"}
            samplers.append({"input": clock, "output": self.accessor(joint.turns)})
            channels.append({"sampler": index, "target": target})
            axes = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0]
            inverse_binds.append([*axes, *(joint.rest * -1).xyz(), 1])
        self.add(
            "animations",
            {"name": skeleton.animation, "samplers": samplers, "channels": channels},
        )
        skin = {
            "joints": list(range(len(joints))),
            "inverseBindMatrices": self.accessor(inverse_binds),
        }
        return self.add("skins", skin)


def encode(parts: Sequence[Part], skeleton: Skeleton | None = None) -> bytes:
    document = Document()
    primitives = [document.primitive(part) for part in parts]
    node = {"mesh": document.add("meshes", {"primitives": primitives})}
    if skeleton:
        node["skin"] = document.skin(skeleton)
    document.add("scenes", {"nodes": sorted({0, document.add("nodes", node)})})
    document.add("buffers", {"byteLength": len(document.binary)})
    text = json.dumps(document.json, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text
    body += struct.pack("<I4s", len(document.binary), b"BIN\0") + document.binary
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body
