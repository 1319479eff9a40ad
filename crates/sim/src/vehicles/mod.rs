//! How each kind of vehicle moves.
//!
//! A model has no state: its forces follow from the motion, the controls and the map alone. A
//! replica that is given a snapshot and the driver's controls therefore moves as its master does.

mod bike;
mod boat;
mod car;
mod jump;
mod rotorcraft;
mod walls;
mod wheels;

pub(super) use bike::Bike;
pub(super) use boat::Boat;
pub(super) use car::Car;
pub(super) use rotorcraft::Rotorcraft;
pub(super) use walls::hit_friction;

use glam::Vec3;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{Map, Rig, Spec, boost, effects};
use crate::{Controls, Motion};

/// The dynamics of one kind, read from the `[model]` table of its file.
pub(super) trait Model: Send + Sync {
    /// Gravity and collisions are the world's job. The controls are within their ranges.
    fn act(&self, spec: &Spec, motion: &Motion, controls: Controls, map: &Map) -> (Wrench, Rig);
}

pub(super) struct Vehicle {
    pub spec: Spec,
    model: Box<dyn Model>,
}

impl Vehicle {
    pub(super) fn read<M: Model + DeserializeOwned + 'static>(
        file: toml::Table,
    ) -> Result<Self, String> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct File<M> {
            spec: Spec,
            model: M,
        }
        let File::<M> { spec, model } = serde_path_to_error::deserialize(file)
            .map_err(|error| format!("`{}`: {}", error.path(), error.inner().message().trim()))?;
        Ok(Self { spec: Spec { radius: spec.hull.length(), ..spec }, model: Box::new(model) })
    }

    pub(super) fn act(&self, motion: &Motion, controls: Controls, map: &Map) -> (Wrench, Rig) {
        let within =
            |value: f32, least: f32| if value.is_nan() { 0.0 } else { value.clamp(least, 1.0) };
        let controls = Controls {
            throttle: within(controls.throttle, 0.0),
            brake: within(controls.brake, 0.0),
            steer: within(controls.steer, -1.0),
            lift: within(controls.lift, -1.0),
            ..controls
        };
        let (mut wrench, mut rig) = self.model.act(&self.spec, motion, controls, map);
        effects::apply(&self.spec, motion, controls, &mut wrench);
        let scrape = walls::scrape(&self.spec, motion, controls, map);
        rig.scrape = scrape.map(|(_, scrape)| scrape);
        wrench.force += boost::push(&self.spec, motion, controls)
            + jump::push(&self.spec, motion, controls, map)
            + scrape.map_or(Vec3::ZERO, |(force, _)| force);
        (wrench, rig)
    }
}

/// A force through the centre of mass and a torque about it, in world space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Wrench {
    pub force: Vec3,
    pub torque: Vec3,
}

impl Wrench {
    /// Adds a force that acts at `arm` from the centre of mass.
    fn push_at(&mut self, force: Vec3, arm: Vec3) {
        self.force += force;
        self.torque += arm.cross(force);
    }

    /// Adds the torque that gives an angular acceleration.
    fn turn(&mut self, spec: &Spec, motion: &Motion, acceleration: Vec3) {
        self.torque +=
            motion.rotation * (spec.inertia() * (motion.rotation.conjugate() * acceleration));
    }
}

#[cfg(test)]
mod tests;
