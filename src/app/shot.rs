//! A picture that a screen shows in place of the match, such as a moment of a replay.

use super::scene::{Camera, Podium};
use shunt_game::{ReplicaReport, View};
use shunt_sim::PropHome;

pub(crate) struct Shot {
    pub view: View,
    pub camera: Camera,
    /// Replicas whose snapshots and true masters are shown.
    pub replicas: Vec<ReplicaReport>,
    pub podium: Option<Podium>,
    /// How much of the view's own time has passed since the last shot. At 0 all is still and silent.
    pub step_s: f32,
    /// It does not follow on from the last, so smoke and marks are cleared.
    pub is_cut: bool,
}

impl Shot {
    pub(crate) fn new(view: View, camera: Camera, step_s: f32) -> Self {
        Self { view, camera, replicas: Vec::new(), podium: None, step_s, is_cut: false }
    }
}

/// The moment that is `share` of the way from one frame to the next, with nothing happening in it.
pub(crate) fn between(before: &View, after: &View, share: f32) -> View {
    let mut view = before.clone();
    clear_events(&mut view);
    view.time += (after.time - before.time) * f64::from(share);
    for vehicle in &mut view.vehicles {
        let mut same = after.vehicles.iter().filter(|it| it.player == vehicle.player);
        if let Some(next) = same.find(|it| it.resets == vehicle.resets) {
            vehicle.motion = vehicle.motion.lerp(&next.motion, share);
        }
    }
    for (prop, next) in view.props.iter_mut().zip(&after.props) {
        if !PropHome::is_stowed(&prop.motion) {
            prop.motion = prop.motion.lerp(&next.motion, share);
        }
    }
    view
}

/// Takes out what must be seen and heard only once.
pub(crate) fn clear_events(view: &mut View) {
    view.impacts.clear();
    view.wrecked.clear();
    view.horns.clear();
    view.props.iter_mut().for_each(|prop| prop.jolt = 0.0);
}

/// Gives `view` what happened in another frame.
pub(crate) fn add_events(view: &mut View, from: &View) {
    view.impacts.extend(&from.impacts);
    view.wrecked.extend(&from.wrecked);
    for (prop, other) in view.props.iter_mut().zip(&from.props) {
        prop.jolt = prop.jolt.max(other.jolt);
    }
}
