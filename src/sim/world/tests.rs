use super::*;
use crate::sim::MapId;

/// The velocities and spins a quarter of a second after a car runs into a parked one.
fn rammed(gap_m: f32, aside_m: f32, askew: f32, parked_first: bool) -> [Motion; 2] {
    let map = MapId::Flat.load();
    let mut world = World::new(map.clone());
    let parked = map.resting(Kind::Car, 0.0, aside_m, Vec3::new(askew.cos(), 0.0, askew.sin()));
    let rammer =
        Motion { velocity: Vec3::X * 20.0, ..map.resting(Kind::Car, -gap_m, 0.0, Vec3::X) };
    let mut cars = [(0, rammer), (1, parked)];
    cars.rotate_left(parked_first.into());
    let mut ids = cars.map(|(rank, motion)| world.add_ranked(rank, Kind::Car, motion));
    ids.rotate_left(parked_first.into());
    (0..40).for_each(|_| world.step());
    ids.map(|id| world.motion(id))
}

#[test]
fn a_square_hit_ends_the_same_wherever_in_a_step_it_falls() {
    let speeds: Vec<f32> =
        (0..60).map(|n| rammed(6.0 + n as f32 * 0.003, 0.0, 0.0, false)[1].velocity.x).collect();
    for (aside, askew) in [(0.0, 0.0), (0.7, 0.03), (1.2, 0.3), (1.0, 1.4)] {
        println!(
            "{:.1?}",
            (0..30)
                .map(|n| rammed(6.0 + n as f32 * 0.006, aside, askew, false)[1])
                .map(|m| (m.velocity.x, m.spin.y))
                .collect::<Vec<_>>()
        );
    }
    assert!(speeds.iter().all(|speed| (speed - 12.4).abs() < 0.2), "{speeds:?}");
}

#[test]
fn ranks_and_not_the_order_of_adding_decide_how_a_crash_ends() {
    for askew in [0.0, 0.02, 0.3, 1.4] {
        let [one, other] = [false, true].map(|parked_first| rammed(6.0, 0.7, askew, parked_first));
        assert!(one[1].velocity.length() > 5.0);
        assert_eq!(one, other);
    }
}
