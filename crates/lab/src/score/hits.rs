//! Grouping contacts into hits, and matching each across the two screens.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::outcome::{FeltContact, Outcome};
use shunt_sim::Kind;

/// Contacts closer together than this are one hit.
const SAME_HIT_S: f64 = 0.1;
/// The other screen's contact counts as the same hit if it comes within this.
const SAME_MOMENT_S: f64 = 0.25;
/// Less than this, summed over a hit, is a touch.
const HIT_M_PER_S: f32 = 1.0;
/// A side that feels less than this share of the other's impulse has not felt the hit.
const FELT_SHARE: f32 = 0.2;
/// A hit this soon after another between the same two may be a repeat of it.
const REPEAT_S: f64 = 1.0;
/// After this long with no contact, nothing later changes a pair's hits.
pub(super) const QUIET_S: f64 = REPEAT_S + 2.0 * SAME_MOMENT_S;

/// One collision between two players, as either screen saw it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    /// Between the first contacts on the two screens, if both had one.
    pub gap: Option<(f64, f32)>,
    pub is_one_sided: bool,
    /// It follows another hit, and nothing like it happens without a network.
    pub is_repeat: bool,
    /// Without a network, the two never touch.
    pub is_phantom: bool,
}

pub(super) fn find(outcome: &Outcome, truth: &Outcome) -> Vec<Hit> {
    let truths = by_pair(truth);
    let each = by_pair(outcome).into_iter().map(|(pair, felt)| {
        of_pair(pair, &felt, truths.get(&pair).map(Vec::as_slice), &outcome.kinds)
    });
    each.flatten().collect()
}

/// Both lists are in order of time. `truth` is `None` if the two never touch without a network.
pub(super) fn of_pair(
    pair: (u8, u8),
    felt: &[FeltContact],
    truth: Option<&[FeltContact]>,
    kinds: &[Kind],
) -> Vec<Hit> {
    let mut hits = Vec::new();
    let mass = |player: u8| kinds[usize::from(player)].spec().mass;
    let mut last_hit_ended = f64::NEG_INFINITY;
    let mut counted_until = f64::NEG_INFINITY;
    for burst in felt.chunk_by(|a, b| b.t - a.t < SAME_HIT_S) {
        let (began, ended) = (burst[0].t, burst[burst.len() - 1].t);
        let speed_change = |player| total(burst, player).length();
        if speed_change(pair.0).max(speed_change(pair.1)) < HIT_M_PER_S || ended <= counted_until {
            continue;
        }
        let around = between(felt, began - SAME_MOMENT_S, ended + SAME_MOMENT_S);
        // The player who felt next to nothing of these contacts, if one did.
        let spared = |felt: &[FeltContact]| {
            let impulse = |player| total(felt, player).length() * mass(player);
            [pair, (pair.1, pair.0)]
                .into_iter()
                .find_map(|(a, b)| (impulse(a) < FELT_SHARE * impulse(b)).then_some(a))
        };
        if let Some(player) = spared(burst) {
            // That side's late share of this hit is not a hit of its own.
            let late = around.iter().filter(|felt| felt.player == player);
            counted_until = late.map(|felt| felt.t).fold(counted_until, f64::max);
        }
        let onset = |player| burst.iter().chain(around).find(|felt| felt.player == player);
        let truly = truth.map(|felt| between(felt, began - SAME_MOMENT_S, ended + SAME_MOMENT_S));
        let is_real = truly
            .is_some_and(|felt| felt.iter().any(|felt| felt.t > last_hit_ended + SAME_HIT_S / 2.0));
        hits.push(Hit {
            gap: onset(pair.0)
                .zip(onset(pair.1))
                .map(|(a, b)| ((a.t - b.t).abs(), a.point.distance(b.point))),
            is_one_sided: spared(around).is_some(),
            is_repeat: began - last_hit_ended < REPEAT_S && !is_real,
            is_phantom: truly.is_none(),
        });
        last_hit_ended = ended;
    }
    hits
}

/// How many times a pair each changed the other's velocity by over `m_per_s`, within a moment.
pub(crate) fn count_hard(outcome: &Outcome, m_per_s: f32) -> usize {
    let of_pair = |((a, b), felt): ((u8, u8), Vec<FeltContact>)| {
        let mut last = f64::NEG_INFINITY;
        let is_new_and_hard = |first: &&FeltContact| {
            let hit = between(&felt, first.t, first.t + SAME_MOMENT_S);
            let counts = first.t - last > REPEAT_S
                && [a, b].iter().all(|&it| total(hit, it).length() > m_per_s);
            last = if counts { first.t } else { last };
            counts
        };
        felt.iter().filter(is_new_and_hard).count()
    };
    by_pair(outcome).into_iter().map(of_pair).sum()
}

/// In order of time.
pub(super) fn by_pair(outcome: &Outcome) -> BTreeMap<(u8, u8), Vec<FeltContact>> {
    let mut pairs: BTreeMap<(u8, u8), Vec<FeltContact>> = BTreeMap::new();
    for felt in &outcome.felt {
        pairs.entry(felt.pair()).or_default().push(*felt);
    }
    pairs.values_mut().for_each(|felt| felt.sort_by(|a, b| a.t.total_cmp(&b.t)));
    pairs
}

fn between(felt: &[FeltContact], from: f64, to: f64) -> &[FeltContact] {
    &felt[felt.partition_point(|felt| felt.t < from)..felt.partition_point(|felt| felt.t <= to)]
}

fn total(felt: &[FeltContact], player: u8) -> Vec3 {
    felt.iter().filter(|felt| felt.player == player).map(|felt| felt.velocity_change).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outcome(contacts: &[(f64, u8, f32)]) -> Outcome {
        let felt = |&(t, player, change): &(f64, u8, f32)| FeltContact {
            t,
            player,
            other: 1 - player,
            point: Vec3::X * t as f32,
            velocity_change: Vec3::X * change,
        };
        Outcome {
            felt: contacts.iter().map(felt).collect(),
            ..Outcome::new(5.0, vec![Kind::Car; 2])
        }
    }

    fn verdicts(contacts: &[(f64, u8, f32)], truth: &[(f64, u8, f32)]) -> Vec<(bool, bool)> {
        find(&outcome(contacts), &outcome(truth))
            .iter()
            .map(|hit| (hit.is_one_sided, hit.is_repeat))
            .collect()
    }

    const ONCE: [(f64, u8, f32); 2] = [(1.0, 0, 9.0), (1.0, 1, -9.0)];

    #[test]
    fn a_hit_that_both_feel_is_one_hit_even_if_one_is_late() {
        assert_eq!(verdicts(&[(1.0, 0, 9.0), (1.2, 1, -8.0)], &ONCE), [(false, false)]);
        let (seconds, _) =
            find(&outcome(&[(1.0, 0, 9.0), (1.03, 1, -8.0)]), &outcome(&ONCE))[0].gap.unwrap();
        assert!((seconds - 0.03).abs() < 1e-9);
    }

    #[test]
    fn a_hard_hit_needs_both_sides_and_counts_once_and_a_long_push_is_none() {
        let count = |contacts: &[_]| count_hard(&outcome(contacts), 4.0);
        assert_eq!(count(&[(1.0, 0, 5.0), (1.1, 1, -5.0), (1.5, 0, 5.0), (1.5, 1, -5.0)]), 1);
        assert_eq!(count(&[(1.0, 0, 9.0), (1.0, 1, -3.0)]), 0);
        let push = (0..200).map(|step: u8| (f64::from(step) / 60.0, step % 2, 0.2));
        assert_eq!(count(&Vec::from_iter(push)), 0);
    }

    #[test]
    fn a_graze_on_one_side_does_not_excuse_a_missed_hit() {
        assert_eq!(verdicts(&[(1.0, 0, 9.0), (1.0, 1, -0.5)], &ONCE), [(true, false)]);
    }

    #[test]
    fn a_graze_and_then_the_late_hit_is_one_hit() {
        let contacts = [(1.0, 0, 9.0), (1.0, 1, -0.5), (1.2, 1, -8.5)];
        assert_eq!(verdicts(&contacts, &ONCE), [(false, false)]);
        let contacts = [(1.0, 0, 9.0), (1.0, 1, -4.0), (1.2, 1, -5.0)];
        assert_eq!(verdicts(&contacts, &ONCE), [(false, false), (false, true)]);
    }

    #[test]
    fn a_hit_that_both_feel_is_a_phantom_if_nothing_touches_without_a_network() {
        assert!(find(&outcome(&ONCE), &outcome(&[]))[0].is_phantom);
        assert!(!find(&outcome(&ONCE), &outcome(&ONCE))[0].is_phantom);
    }

    #[test]
    fn a_second_hit_is_a_repeat_unless_it_happens_without_a_network() {
        let twice = [ONCE, [(1.2, 0, 4.0), (1.2, 1, -4.0)]].concat();
        assert_eq!(verdicts(&twice, &ONCE), [(false, false), (false, true)]);
        assert_eq!(verdicts(&twice, &twice), [(false, false), (false, false)]);
    }
}
