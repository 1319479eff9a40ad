//! A frame's impacts, as one vehicle felt them.

use glam::Vec3;

use shunt_game::{VehicleView, View};

/// A wreck jolts its own player as a hit of this strength does, and others less with distance.
const WRECK_M_PER_S: f32 = 20.0;
const WRECK_REACH_M: f32 = 20.0;

pub(super) struct Hit {
    pub point: Vec3,
    /// How much it changed this vehicle's velocity.
    pub m_per_s: f32,
}

/// A crash between two vehicles is listed for one of them, and the other feels it by their masses.
pub(super) fn felt_by(view: &View, vehicle: &VehicleView) -> impl Iterator<Item = Hit> {
    view.impacts.iter().filter_map(|impact| {
        let listed = view.vehicles.iter().find(|listed| listed.player == impact.player)?;
        let involved = listed.player == vehicle.player || impact.other == Some(vehicle.player);
        let m_per_s = impact.strength * listed.mass() / vehicle.mass();
        involved.then_some(Hit { point: impact.point, m_per_s })
    })
}

/// The strength of each thing that shakes the player in this frame, in metres a second.
pub(super) fn jolts(view: &View) -> impl Iterator<Item = f32> {
    view.vehicles.iter().take(1).flat_map(|own| {
        let wrecks = view.vehicles.iter().filter(|vehicle| view.wrecked.contains(&vehicle.player));
        let nearness = |it: &VehicleView| {
            1.0 - it.motion.position.distance(own.motion.position) / WRECK_REACH_M
        };
        let blasts =
            wrecks.map(nearness).filter(|&share| share > 0.0).map(|share| share * WRECK_M_PER_S);
        felt_by(view, own).map(|hit| hit.m_per_s).chain(blasts)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::parked;
    use shunt_game::ImpactView;
    use shunt_sim::Kind;

    #[test]
    fn both_vehicles_feel_a_crash_by_their_masses_and_a_bystander_does_not() {
        let mut view = parked::view(&[Kind::Drone, Kind::Car, Kind::Car]);
        let (player, other) = (view.vehicles[1].player, Some(view.vehicles[0].player));
        view.impacts.push(ImpactView { player, other, point: Vec3::ZERO, strength: 1.0 });
        let felt = |index: usize| felt_by(&view, &view.vehicles[index]).map(|hit| hit.m_per_s);
        assert_eq!([0, 1, 2].map(|index| felt(index).next()), [Some(20.0), Some(1.0), None]);
    }
}
