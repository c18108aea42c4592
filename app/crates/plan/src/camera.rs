//! The camera: right-handed, Y up, looking down its own −Z, with depth from 0 to 1.

use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Quat, Vec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::manifest;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum CameraKind {
    /// Turns about its target.
    #[default]
    Orbit,
    /// Turns about itself.
    Fly,
    /// Orthographic, facing the XY plane.
    #[serde(rename = "2d")]
    Flat,
}

/// Where the camera is and what it looks at. A 2D camera sees as many units from top to bottom as
/// it is far from its target.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pose {
    pub position: [f32; 3],
    pub target: [f32; 3],
}

impl Pose {
    pub fn check(&self) -> Result<(), &'static str> {
        let distance = Vec3::from(self.position).distance(self.target.into());
        let is_usable = distance > 0.0 && distance.is_finite();
        is_usable
            .then_some(())
            .ok_or("the camera's position and target must be two different points")
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub kind: CameraKind,
    pub pose: Pose,
    /// Vertical, in radians.
    pub fov: f32,
    pub near: f32,
    pub far: f32,
    pub reversed_z: bool,
}

impl Camera {
    pub(crate) fn new(written: &manifest::Camera) -> Result<Self, &'static str> {
        let target = Vec3::from(written.target.unwrap_or_default());
        let position = match written.kind {
            CameraKind::Flat => target + Vec3::Z * written.height.unwrap_or(2.0),
            _ => written.position.map_or(target + Vec3::new(0.0, 1.5, 4.0), Vec3::from),
        };
        let distance = position.distance(target);
        let camera = Self {
            kind: written.kind,
            pose: Pose { position: position.into(), target: target.into() },
            fov: written.fov.unwrap_or(45.0).to_radians(),
            near: written.near.unwrap_or(distance / 100.0),
            far: written.far.unwrap_or(distance * 100.0),
            reversed_z: written.reversed_z,
        };
        camera.pose.check()?;
        if !(camera.fov > 0.0 && camera.fov < std::f32::consts::PI) {
            return Err("`fov` must lie between 0 and 180 degrees");
        }
        if !(camera.near > 0.0 && camera.far > camera.near) {
            return Err("`near` must be above 0, and `far` above `near`");
        }
        Ok(camera)
    }

    fn ends(&self) -> (Vec3, Vec3) {
        (self.pose.position.into(), self.pose.target.into())
    }

    fn distance(&self) -> f32 {
        self.ends().0.distance(self.ends().1)
    }

    pub fn view_from_world(&self) -> Mat4 {
        let (position, target) = self.ends();
        let looks_straight_down = (target - position).normalize().y.abs() > 0.999_99;
        view::look_at_mat4(
            position,
            target,
            if looks_straight_down { Vec3::NEG_Z } else { Vec3::Y },
        )
    }

    pub fn clip_from_view(&self, aspect: f32) -> Mat4 {
        let order = |near, far| if self.reversed_z { (far, near) } else { (near, far) };
        if self.kind == CameraKind::Flat {
            // The depth range stays about the target, however far the view is zoomed.
            let (half, middle) = (self.distance() / 2.0, self.distance());
            let (near, far) = order(middle - self.far, middle + self.far);
            return directx::orthographic(-half * aspect, half * aspect, -half, half, near, far);
        }
        let (near, far) = order(self.near, self.far);
        directx::perspective(self.fov, aspect, near, far)
    }

    /// Follows a drag, measured in viewport heights, right and down.
    pub fn turn(&self, drag: [f32; 2]) -> Pose {
        if self.kind == CameraKind::Flat {
            return self.pan(drag);
        }
        let (position, target) = self.ends();
        let angles = Vec2::from(drag) * if self.kind == CameraKind::Fly { 1.5 } else { 4.0 };
        let back = position - target;
        let pitch =
            ((back.y / back.length()).clamp(-1.0, 1.0).asin() + angles.y).clamp(-1.55, 1.55);
        let yaw = back.x.atan2(back.z) - angles.x;
        let back =
            Quat::from_rotation_y(yaw) * Quat::from_rotation_x(-pitch) * Vec3::Z * back.length();
        match self.kind {
            CameraKind::Fly => Pose { target: (position - back).into(), ..self.pose },
            _ => Pose { position: (target + back).into(), ..self.pose },
        }
    }

    /// Moves so that what is at the target follows a drag.
    pub fn pan(&self, [right, down]: [f32; 2]) -> Pose {
        let height = if self.kind == CameraKind::Flat { 1.0 } else { 2.0 * (self.fov / 2.0).tan() };
        self.travel([-right * height, down * height, 0.0])
    }

    /// Comes `factor` times nearer. A flying camera takes its target along.
    pub fn zoom(&self, factor: f32) -> Pose {
        if self.kind == CameraKind::Fly {
            return self.travel([0.0, 0.0, factor.ln()]);
        }
        let (position, target) = self.ends();
        let least = (target.length() * 1e-4).max(1e-4);
        let back = (position - target).normalize() * (self.distance() / factor).clamp(least, 1e9);
        Pose { position: (target + back).into(), ..self.pose }
    }

    /// Moves right, up and forward, in units of the distance to the target.
    pub fn travel(&self, [right, up, forward]: [f32; 3]) -> Pose {
        let (position, target) = self.ends();
        let step =
            self.view_from_world().inverse().transform_vector3(Vec3::new(right, up, -forward));
        let step = step * self.distance();
        Pose { position: (position + step).into(), target: (target + step).into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn camera(kind: CameraKind) -> Camera {
        Camera::new(&manifest::Camera { kind, ..Default::default() }).unwrap()
    }

    fn on_screen(camera: Camera, pose: Pose) -> Vec3 {
        let camera = Camera { pose, ..camera };
        (camera.clip_from_view(1.0) * camera.view_from_world()).project_point3(Vec3::ZERO)
    }

    #[test]
    fn a_pan_keeps_the_target_under_the_pointer() {
        for camera in [CameraKind::Orbit, CameraKind::Fly, CameraKind::Flat].map(camera) {
            let at = on_screen(camera, camera.pan([0.25, 0.1]));
            assert!(at.truncate().abs_diff_eq(Vec2::new(0.5, -0.2), 1e-5), "{at}");
        }
    }

    #[test]
    fn an_orbit_keeps_its_target_and_a_flight_its_position() {
        let (orbit, fly) = (camera(CameraKind::Orbit), camera(CameraKind::Fly));
        let turned = Camera { pose: orbit.turn([0.3, 9.0]), ..orbit };
        assert_eq!(turned.pose.target, orbit.pose.target);
        assert!((turned.distance() - orbit.distance()).abs() < 1e-5);
        assert!(turned.view_from_world().is_finite());
        assert_eq!(fly.turn([0.3, 0.0]).position, fly.pose.position);
        assert!(on_screen(fly, fly.turn([0.1, 0.0])).x < 0.0, "looking right moves the scene left");
    }
}
