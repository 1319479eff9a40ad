//! Collision prediction across the whole field: which replicas must be shown at which time.

use super::master::Master;
use super::remote::Remote;
use crate::replication::{Approach, Bodies, Tuning};

/// Time for a few snapshots before a contact, so that one arrives even on a lossy link.
const NOTICE_S: f32 = 0.2;
/// Allows for a new snapshot moving a replica. It keeps its body to twice this.
const BODY_REACH_M: f32 = 0.5;

/// Brings to the present every replica that could hit the master. Replicas that could hit each other
/// get one time between them, or a spectator would see them overlap.
pub(super) fn assess(master: &Master, remotes: &mut [Remote], all_near: bool, tuning: &Tuning) {
    let mut groups: Vec<usize> = (0..remotes.len()).collect();
    for (a, first) in remotes.iter().enumerate() {
        for (b, second) in remotes.iter().enumerate().skip(a + 1) {
            if groups[a] != groups[b] && could_touch(first, second) {
                let (kept, merged) = (groups[a], groups[b]);
                groups.iter_mut().filter(|group| **group == merged).for_each(|group| *group = kept);
            }
        }
    }

    // For each group: whether any member is near, and the deepest buffer.
    let mut needs = vec![(false, 0f32); remotes.len()];
    for (remote, &group) in remotes.iter_mut().zip(&groups) {
        let is_threat = |approach| remote.replica.must_prepare_for(&approach, tuning);
        remote.is_near = tuning.bodies == Bodies::Dynamic
            && (all_near || approach(master, remote).is_some_and(is_threat));
        needs[group] =
            (needs[group].0 || remote.is_near, needs[group].1.max(remote.replica.buffer_s()));
    }
    for (remote, &group) in remotes.iter_mut().zip(&groups) {
        let (is_near, past_s) = needs[group];
        remote.past_s = past_s;
        if is_near {
            remote.replica.handle_threat();
        }
    }
}

/// Marks the replicas that could touch anything within `frame_s`. The rest cost the physics nothing.
pub(super) fn mark_touchable(master: &Master, remotes: &mut [Remote], frame_s: f32) {
    let placed = |remote: &Remote| {
        let motion = remote.placed.filter(|_| remote.replica.is_threatened())?;
        Some((motion, remote.profile.kind.spec().radius))
    };
    let mut vehicles: Vec<_> = remotes.iter().map(placed).collect();
    vehicles.push(Some((master.motion, master.kind.spec().radius)));
    for (index, remote) in remotes.iter_mut().enumerate() {
        let reach_m = if remote.body.is_some() { 2.0 * BODY_REACH_M } else { BODY_REACH_M };
        let mut others = vehicles[..index].iter().chain(&vehicles[index + 1..]).flatten();
        remote.is_touchable = vehicles[index].is_none_or(|(a, radius)| {
            others.any(|(b, other_radius)| {
                Approach::between(&a, b, radius + other_radius).could_meet(frame_s, reach_m)
            })
        });
    }
}

/// Whether what the master does now could decide a contact on the other player's screen.
pub(super) fn is_imminent(master: &Master, remote: &Remote, round_trip_s: f32) -> bool {
    let notice_s = NOTICE_S + round_trip_s / 2.0;
    approach(master, remote).is_some_and(|approach| approach.could_meet(notice_s, 0.0))
}

fn approach(master: &Master, remote: &Remote) -> Option<Approach> {
    let radii = master.kind.spec().radius + remote.profile.kind.spec().radius;
    Some(Approach::between(&master.motion, remote.present.as_ref()?, radii))
}

fn could_touch(first: &Remote, second: &Remote) -> bool {
    let (Some(a), Some(b)) = (&first.present, &second.present) else { return false };
    let radii = first.profile.kind.spec().radius + second.profile.kind.spec().radius;
    let lead_s = first.replica.lead_s().max(second.replica.lead_s());
    Approach::between(a, b, radii).could_meet(lead_s, 0.0)
}
