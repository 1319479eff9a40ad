//! Which rounds a cup offers. They follow from its seed and its votes, so every player draws the same.

use siphasher::sip::SipHasher24;

use crate::{CupStage, MatchMode, Rules, VehicleClass};
use shunt_sim::Kind::{self, Bike, Boat, Car};

/// Each mode, its vehicles, and how often one cup may play it. Aircraft are too hard to hit in a fight.
const MODES: [(MatchMode, &[Kind], usize); 4] = [
    (MatchMode::Race, &Kind::ALL, 2),
    (MatchMode::Derby, &[Car, Bike, Boat], 2),
    (MatchMode::Knockout, &[Car, Boat], 2),
    (MatchMode::Football, &[Car], 1),
];
const CARS: VehicleClass = VehicleClass::Only(Car);

/// The same number on every device.
pub(super) fn lot(seed: u64, subject: &[u8]) -> u64 {
    SipHasher24::new_with_keys(seed, 0).hash(subject)
}

/// The rounds up to and with `stage`'s own, under the leader's `chosen` laps and length.
pub(super) fn programme(stage: &CupStage, chosen: Rules) -> Vec<Rules> {
    let mut played = Vec::new();
    for index in 0..=stage.index {
        played.push(choices(stage.seed, &played, chosen)[stage.choice(index)]);
    }
    played
}

/// The two rounds that may follow those `played`.
pub(super) fn choices(seed: u32, played: &[Rules], chosen: Rules) -> [Rules; 2] {
    let best = |rival: Option<Rules>| {
        let turn = 2 * played.len() as u8 + u8::from(rival.is_some());
        let lot = |part: u8, value: u8| lot(seed.into(), &[turn, part, value]);
        let rank = |&(rules, kind, most): &(Rules, Kind, usize)| {
            let likeness = rival.map(|it| (it.mode == rules.mode, it.map == rules.map));
            // The mode is drawn first, so that one with many maps and vehicles is no likelier.
            let lots =
                [lot(0, rules.mode as u8), lot(1, kind.index() as u8), lot(2, rules.map as u8)];
            (!can_follow(rules, most, played), likeness, lots)
        };
        every_round(chosen).min_by_key(rank).map_or(chosen, |(rules, ..)| rules)
    };
    let first = best(None);
    [first, best(Some(first))]
}

fn every_round(chosen: Rules) -> impl Iterator<Item = (Rules, Kind, usize)> {
    MODES.into_iter().flat_map(move |(mode, kinds, most)| {
        kinds.iter().flat_map(move |&kind| {
            let rules = Rules { mode, vehicles: VehicleClass::Only(kind), ..chosen };
            rules.maps().map(move |map| (Rules { map, ..rules }, kind, most))
        })
    })
}

fn can_follow(round: Rules, most_of_mode: usize, played: &[Rules]) -> bool {
    // A newcomer knows the car, and should not be sent off in its first minute.
    let Some(last) = played.last() else {
        return round.vehicles == CARS && round.mode != MatchMode::Knockout;
    };
    let is_new_vehicle = played.iter().all(|it| it.vehicles != round.vehicles);
    // The luck of the teams should not decide a cup.
    let is_final = played.len() + 1 == usize::from(CupStage::ROUNDS);
    round.mode != last.mode
        && round.map != last.map
        && played.iter().filter(|it| it.mode == round.mode).count() < most_of_mode
        && !played.contains(&round)
        && (round.vehicles == CARS || (last.vehicles == CARS && is_new_vehicle))
        && !(is_final && round.mode == MatchMode::Football)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use shunt_sim::MapId;

    #[test]
    fn cups_differ_and_every_vote_is_between_two_playable_rounds_that_keep_a_cup_varied() {
        let chosen = Rules::new(MatchMode::Cup, MapId::Island);
        let mut cups = BTreeSet::new();
        for seed in 0..400 {
            let mut stage = CupStage::first(seed);
            for index in 1..CupStage::ROUNDS {
                let played = programme(&stage, chosen);
                let (offered, choice) = (choices(seed, &played, chosen), (seed >> index & 1) as u8);
                assert_ne!(offered[0], offered[1]);
                for rules in offered {
                    let (.., most) = MODES.into_iter().find(|it| it.0 == rules.mode).unwrap();
                    assert!(
                        rules.playable() == rules && can_follow(rules, most, &played),
                        "{seed}"
                    );
                }
                stage = stage.next(choice, [].into_iter());
                assert_eq!(programme(&stage, chosen).last(), Some(&offered[usize::from(choice)]));
            }
            cups.insert(programme(&stage, chosen));
        }
        assert!(cups.len() >= 398, "only {} cups differ", cups.len());
        let drawn: BTreeSet<_> = cups.into_iter().flatten().collect();
        assert_eq!(drawn.len(), every_round(chosen).count());
    }
}
