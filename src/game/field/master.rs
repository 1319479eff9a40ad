//! The player's own vehicle.

use crate::controls::Controls;
use crate::motion::Motion;
use crate::replication::Sampler;
use crate::sim::{BodyId, Kind, World};

pub(super) struct Master {
    pub kind: Kind,
    pub body: BodyId,
    pub controls: Controls,
    pub sampler: Sampler,
    /// At the end of the last step, and of the one before.
    pub motion: Motion,
    previous: Motion,
}

impl Master {
    pub(super) fn new(kind: Kind, motion: Motion, world: &mut World) -> Self {
        let body = world.add(kind, motion);
        Self {
            kind,
            body,
            controls: Controls::default(),
            sampler: Sampler::default(),
            motion,
            previous: motion,
        }
    }

    pub(super) fn drive(&mut self, controls: Controls, world: &mut World) {
        self.controls = controls;
        world.drive(self.body, Some(controls));
    }

    pub(super) fn handle_step(&mut self, time: f64, world: &World) {
        self.previous = std::mem::replace(&mut self.motion, world.motion(self.body));
        self.sampler.handle_step(time, self.motion, self.controls);
    }

    pub(super) fn become_a(&mut self, kind: Kind, world: &mut World) {
        if kind != self.kind {
            world.remove(self.body);
            (self.kind, self.body) = (kind, world.add(kind, self.motion));
        }
    }

    /// Moves it without travelling, here and on every other screen.
    pub(super) fn jump_to(&mut self, motion: Motion, world: &mut World) {
        world.set_motion(self.body, motion);
        (self.previous, self.motion) = (motion, motion);
        self.sampler.handle_reset();
    }

    /// Its pose this share of the way through the last step.
    pub(super) fn drawn(&self, share: f32) -> Motion {
        self.previous.lerp(&self.motion, share)
    }
}
