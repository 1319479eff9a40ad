//! Moving to another map, and putting the props back.

use std::sync::Arc;

use super::{VALID, Vehicles, body_of};
use crate::Version;
use shunt_sim::{LoneWorld, Map, World};

impl Vehicles {
    /// Each player does this for itself as it learns of a round or a goal, which costs no packets.
    pub(crate) fn set_stage(&mut self, map: Arc<Map>, round: Version, kick_off: u8) {
        let is_new_map = !Arc::ptr_eq(&map, &self.map);
        if self.stage.replace((round, kick_off)) == Some((round, kick_off)) && !is_new_map {
            return;
        }
        let homes: Vec<_> = if is_new_map {
            self.change_map(map);
            super::barrels::with_spares(&self.map)
        } else {
            self.props.world.homes().collect()
        };
        // Only its lowest byte is sent. The factors keep stages that follow each other apart in that.
        let parts = [
            (round.serial, 101),
            (round.by.0.into(), 7),
            (self.map.id as u32, 37),
            (kick_off.into(), 1),
        ];
        self.props.round =
            parts.iter().fold(0, |sum, (part, by)| sum.wrapping_add(part.wrapping_mul(*by)));
        self.set_props(&homes);
    }

    /// The replicas are forgotten, and come back with their next snapshots. The master must be placed.
    fn change_map(&mut self, map: Arc<Map>) {
        for remote in &self.remotes {
            self.replicator.insert(remote.id, body_of(remote.profile.kind)).expect(VALID);
        }
        self.obey_commands();
        self.map = map;
        self.world = World::new(self.map.clone());
        self.lone_world = LoneWorld::new(self.map.clone());
        let master = &mut self.master;
        master.body = self.world.add_ranked(master.player.0, master.kind, master.motion);
    }
}
