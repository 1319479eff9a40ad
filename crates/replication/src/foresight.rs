//! Collision prediction: which replicas are shown in the present, and which need a body.

use crate::local::Local;
use crate::props::Props;
use crate::proximity::{Approach, Sphere, is_on_collision_course};
use crate::remote::{Reach, Remote};
use crate::{Config, Input, ReplicaBodies, Timing};

/// Finds the replicas that could hit each master.
pub(crate) fn pair_up<Id: Copy + Ord, I: Input>(
    time: f64,
    locals: &mut [Local<Id, I>],
    remotes: &mut [Remote<Id, I>],
    config: &Config,
) {
    let (timing, is_dynamic) = (&config.timing, config.bodies != ReplicaBodies::Kinematic);
    // A spectator has no master to be near.
    let are_all_near = is_dynamic && locals.is_empty() && timing.reach_m == f32::INFINITY;
    remotes.iter_mut().for_each(|remote| remote.is_near = are_all_near);
    for local in locals {
        local.pairs.retain(|pair| !pair.is_spent(time));
        local.pairs.iter_mut().for_each(|pair| pair.near = None);
        local.is_about_to_crash = false;
        let Some(master) = local.sphere() else { continue };
        for remote in remotes.iter_mut() {
            let Some(sphere) = remote.present_sphere() else { continue };
            local.is_about_to_crash |= is_on_collision_course(&master, &sphere, config);
            let approach = Approach::between(&master, &sphere);
            if is_dynamic && remote.replica.timeline.must_prepare_for(&approach, timing) {
                local.pair_with(remote, time).near = Some(sphere);
                remote.is_near = true;
            }
        }
    }
}

/// Brings to the present every replica that can be predicted, or could hit a master. Replicas that
/// could hit each other get one time between them, or a spectator would see them overlap. That time
/// is the present if any of them is there, so a slow link never holds a healthy one back.
pub(crate) fn choose_times<Id: Copy + Ord, I: Input>(
    remotes: &mut [Remote<Id, I>],
    config: &Config,
) {
    let (timing, is_dynamic) = (&config.timing, config.bodies != ReplicaBodies::Kinematic);
    let wants_present = |remote: &Remote<Id, I>| {
        remote.is_near || is_dynamic && remote.replica.timeline.is_predictable(timing)
    };
    let groups = if remotes.iter().all(wants_present) {
        vec![0; remotes.len()]
    } else {
        group(remotes, timing)
    };

    // For each group: whether any member is in the present, and the deepest buffer.
    let mut needs = vec![(false, 0f32); remotes.len()];
    for (remote, &group) in remotes.iter().zip(&groups) {
        let (is_present, delay_s) = needs[group];
        needs[group] =
            (is_present || wants_present(remote), delay_s.max(remote.replica.timeline.buffer_s()));
    }
    for (remote, &group) in remotes.iter_mut().zip(&groups) {
        let is_present;
        (is_present, remote.target_delay_s) = needs[group];
        if is_present {
            remote.replica.timeline.keep_in_present();
        }
    }
}

/// A number for each replica, which is the same for those that could touch, directly or through others.
fn group<Id: Copy + Ord, I: Input>(remotes: &[Remote<Id, I>], timing: &Timing) -> Vec<usize> {
    let could_touch = |first: &Remote<Id, I>, second: &Remote<Id, I>| {
        let Some((a, b)) = first.present_sphere().zip(second.present_sphere()) else {
            return false;
        };
        let lead_s = first.replica.timeline.lead_s().max(second.replica.timeline.lead_s());
        Approach::between(&a, &b).could_meet(lead_s, 0.0, timing)
    };
    let mut groups: Vec<usize> = (0..remotes.len()).collect();
    for (a, first) in remotes.iter().enumerate() {
        for (b, second) in remotes.iter().enumerate().skip(a + 1) {
            if groups[a] != groups[b] && could_touch(first, second) {
                let (kept, merged) = (groups[a], groups[b]);
                groups.iter_mut().filter(|group| **group == merged).for_each(|group| *group = kept);
            }
        }
    }
    groups
}

/// Marks the replicas that could touch anything within `seconds`. The rest cost the physics nothing.
pub(crate) fn mark_reach<Id: Copy + Ord, I: Input>(
    time: f64,
    locals: &mut [Local<Id, I>],
    remotes: &mut [Remote<Id, I>],
    props: &Props<Id>,
    seconds: f32,
    config: &Config,
) {
    let timing = &config.timing;
    let placed = |remote: &Remote<Id, I>| {
        remote.placed_sphere().filter(|_| remote.replica.timeline.wants_present())
    };
    let spheres: Vec<Option<Sphere>> = remotes.iter().map(placed).collect();
    for (index, remote) in remotes.iter_mut().enumerate() {
        // Until it has been placed in the present, nothing says that it is out of reach.
        let Some(own) = spheres[index] else {
            remote.reach = Reach::Master;
            continue;
        };
        // A replica keeps its body to twice the reach, so that it is not made and removed in turn.
        let reach_m = timing.body_reach_m * if remote.has_body() { 2.0 } else { 1.0 };
        let could_touch =
            |other: &Sphere| Approach::between(&own, other).could_meet(seconds, reach_m, timing);
        remote.reach = Reach::Nothing;
        for local in locals.iter_mut().filter(|it| it.sphere().as_ref().is_some_and(could_touch)) {
            local.pair_with(remote, time);
            remote.reach = Reach::Master;
        }
        let mut others = spheres[..index].iter().chain(&spheres[index + 1..]).flatten();
        let prop_reach_m = own.radius + reach_m + config.props.radius_m;
        if remote.reach == Reach::Nothing
            && (others.any(could_touch) || props.could_reach(&own.motion, prop_reach_m, seconds))
        {
            remote.reach = Reach::Other;
        }
    }
}
