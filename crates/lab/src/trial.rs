//! One networked experiment: players join, synchronise, and then play a scenario or watch a drive.

use shunt_replication::{Config, SendPolicy};

use super::driver::{ReplayPilot, ScenarioPilot};
use super::outcome::{FeltContact, Outcome};
use super::props::PropState;
use super::score::Spread;
use super::testbed::{Clock, Frame, Testbed};
use super::trajectory::Trajectory;
use super::{Drive, Error, LinkModel, Scenario};
use shunt_game::replication::{Method, Tuning};
use shunt_game::{Entry, MatchInfo, MatchMode, Pilot, Profile};
use shunt_measure::StateRow;
use shunt_sim::{Kind, MapId, Motion};

/// Time for joining and synchronising, before time 0. A poorer link gets the next longer one.
const WARM_UPS_S: [f64; 3] = [8.0, 24.0, 72.0];
const JOINING_S: f64 = 2.0;
/// Everyone must have been in sight of everyone for the last part of it.
const SETTLING_S: f64 = 3.0;
/// A frame shows a moment just before it, so the one that shows the end comes this long after the end.
pub(super) const LAST_FRAME_S: f64 = 1.0 / 40.0;
/// The watcher of a drive stands beyond this, or beyond the drive if that goes further.
const USUAL_REACH_M: f32 = 2000.0;
/// The most that a car accelerates for long, which the send limiter's default allows for.
const CAR_GRIP_M_PER_S2: f32 = 30.0;

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Scenario(&'a Scenario),
    /// Player 0 follows it, and player 1 watches.
    Drive(&'a Drive),
}

#[derive(Clone)]
pub struct Trial<'a> {
    pub subject: Subject<'a>,
    pub link: LinkModel,
    pub seed: u64,
    /// The method's own, unless it is changed to see what a part of it is worth.
    pub tuning: Tuning,
    /// Two players whose direct path breaks soon after they join.
    pub cut: Option<(usize, usize)>,
}

impl<'a> Trial<'a> {
    pub fn new(subject: Subject<'a>, link: LinkModel, method: Method, seed: u64) -> Self {
        Self { subject, link, seed, tuning: Tuning::of(method), cut: None }
    }

    pub fn run(&self) -> Result<Outcome, Error> {
        Ok(self.play(self.warmed_up()?, |_| {}))
    }

    /// `before_frame` is called before each frame.
    pub(super) fn play(
        &self,
        mut testbed: Testbed,
        mut before_frame: impl FnMut(&mut Testbed),
    ) -> Outcome {
        let mut outcome = self.empty_outcome();
        loop {
            before_frame(&mut testbed);
            let Some(frame) = testbed.step(outcome.seconds + LAST_FRAME_S) else { return outcome };
            record(&testbed, frame, &mut outcome);
        }
    }

    pub(super) fn empty_outcome(&self) -> Outcome {
        Outcome::new(self.subject.seconds(), self.subject.kinds())
    }

    /// The players at time 0.
    pub fn warmed_up(&self) -> Result<Testbed, Error> {
        if let Subject::Drive(Drive(trajectory)) = self.subject {
            trajectory.samples().try_for_each(|(_, motion)| self.check_ranges(motion))?;
        }
        let longest = WARM_UPS_S[WARM_UPS_S.len() - 1];
        WARM_UPS_S
            .into_iter()
            .find_map(|seconds| self.warm_up(seconds))
            .ok_or(Error::NeverJoined(longest))
    }

    /// A range that the user has narrowed too far would be scored as the method's own error.
    pub(super) fn check_ranges(&self, master: &Motion) -> Result<(), Error> {
        let [given, usual] =
            [self.tuning, Tuning::of(self.tuning.method)].map(|it| it.config.ranges);
        let own_velocity = master.rotation.conjugate() * master.velocity;
        for (key, value, limit, usual_limit) in [
            ("position_m", master.position, given.position_m, usual.position_m),
            ("speed_m_per_s", own_velocity, given.speed_m_per_s, usual.speed_m_per_s),
        ] {
            if limit < usual_limit && value.abs().max_element() > limit {
                return Err(Error::BeyondRange(key, limit));
            }
        }
        Ok(())
    }

    fn warm_up(&self, seconds: f64) -> Option<Testbed> {
        let mut testbed = Testbed::new(self.link.clone(), self.seed, -seconds);
        let mut entry = Entry::Host(MatchInfo {
            id: self.seed,
            map: self.subject.map(),
            mode: MatchMode::Roam,
        });
        for (slot, kind) in self.subject.kinds().into_iter().enumerate() {
            let profile = Profile::new(&format!("Player {slot}"), slot as u8, kind);
            let node = testbed.add(entry, profile, self.tuning.method);
            node.pilot = self.subject.pilot(slot, node.clock, self.seed);
            match self.subject {
                Subject::Scenario(scenario) => node.link = scenario.entrants[slot].link.clone(),
                // The players could not see each other within the usual ranges.
                Subject::Drive(drive) if drive.reach_m() > USUAL_REACH_M => {
                    node.device.set_tuning(for_replay(self.tuning, drive));
                }
                Subject::Drive(_) => {}
            }
            entry = Entry::Join(testbed.nodes[0].address);
        }
        testbed.run_until(JOINING_S - seconds);
        testbed.blocked.extend(self.cut.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]));
        testbed.run_until(-SETTLING_S);
        if !testbed.all_see_all() {
            return None;
        }
        for node in &mut testbed.nodes {
            let peer = node.device.peer_mut()?;
            peer.vehicles.set_tuning(match self.subject {
                Subject::Scenario(_) => self.tuning,
                Subject::Drive(drive) => for_replay(self.tuning, drive),
            });
        }
        testbed.run_until(0.0);
        // Only now, because a vehicle's run-up may pass through them.
        if let Subject::Scenario(scenario) = self.subject {
            for node in &mut testbed.nodes {
                node.device.peer_mut()?.vehicles.set_props(&scenario.all_props());
            }
        }
        Some(testbed)
    }
}

impl Subject<'_> {
    fn seconds(&self) -> f64 {
        match self {
            Self::Scenario(scenario) => scenario.seconds,
            Self::Drive(Drive(trajectory)) => trajectory.end(),
        }
    }

    fn map(&self) -> MapId {
        match self {
            Self::Scenario(scenario) => scenario.map,
            Self::Drive(_) => MapId::Flat,
        }
    }

    fn kinds(&self) -> Vec<Kind> {
        match self {
            Self::Scenario(scenario) => scenario.kinds(),
            Self::Drive(_) => vec![Kind::Car; 2],
        }
    }

    fn pilot(&self, slot: usize, clock: Clock, seed: u64) -> Box<dyn Pilot + Send> {
        match self {
            Self::Scenario(scenario) => {
                let entrant = &scenario.entrants[slot];
                let start = entrant.starting_motion(slot, &scenario.map.load());
                Box::new(ScenarioPilot::new(entrant, start, clock, pilot_seed(seed, slot)))
            }
            Self::Drive(Drive(trajectory)) if slot == 0 => {
                Box::new(ReplayPilot { clock, trajectory: trajectory.clone() })
            }
            Self::Drive(drive) => {
                // The watcher stands where no drive can reach, so that nothing ever touches.
                let mut trajectory = Trajectory::default();
                trajectory.push(
                    0.0,
                    Motion { position: glam::Vec3::splat(watcher_m(drive)), ..Motion::default() },
                );
                Box::new(ReplayPilot { clock, trajectory })
            }
        }
    }
}

fn watcher_m(drive: &Drive) -> f32 {
    drive.reach_m().max(USUAL_REACH_M) + 40.0
}

/// Nothing is known of a recorded vehicle but its drive, and the watcher counts as close to it.
/// The defaults suit a car, so they are widened for a drive that is wilder than a car's.
fn for_replay(mut tuning: Tuning, drive @ Drive(trajectory): &Drive) -> Tuning {
    let Config { uses_model, timing, ranges, send, .. } = &mut tuning.config;
    (*uses_model, timing.reach_m) = (false, f32::INFINITY);
    if drive.reach_m() > USUAL_REACH_M {
        ranges.position_m = ranges.position_m.max(watcher_m(drive) + 8.0);
    }
    let samples = || trajectory.samples();
    let spins = samples().map(|(_, motion)| motion.spin.length());
    let steps = samples().zip(samples().skip(1)).filter(|((then, _), (now, _))| now > then);
    let accelerations = steps.map(|((then, before), (now, after))| {
        after.velocity.distance(before.velocity) / (now - then) as f32
    });
    ranges.spin_rad_per_s = spins.fold(ranges.spin_rad_per_s, f32::max).min(1e4);
    if let Some(acceleration) = Spread::of(accelerations) {
        ranges.acceleration_m_per_s2 = acceleration.max.clamp(ranges.acceleration_m_per_s2, 1e5);
        if let SendPolicy::OnError(policy) = send {
            policy.budget_per_s *= (acceleration.p50 / CAR_GRIP_M_PER_S2).max(1.0);
        }
    }
    tuning
}

pub(super) fn pilot_seed(seed: u64, slot: usize) -> u64 {
    seed.wrapping_mul(31).wrapping_add(slot as u64)
}

/// Adds one frame to an outcome, with nodes for player numbers and true time for local.
pub(crate) fn record(testbed: &Testbed, frame: Frame, outcome: &mut Outcome) {
    let (node, viewer) = (&testbed.nodes[frame.node], frame.node as u8);
    outcome.packets.extend(frame.packets);
    let Some(peer) = node.device.peer() else { return };
    let slot = |player| testbed.node_of(player).map(|slot| slot as u8);
    let view = peer.view();
    let t = node.clock.true_time(view.time);
    for shown in view.vehicles.iter().filter(|_| t >= 0.0) {
        let Some(vehicle) = slot(shown.player) else { continue };
        outcome.push_state(StateRow {
            t,
            frame_t: testbed.time,
            viewer,
            vehicle,
            motion: shown.motion,
            mode: shown.mode,
        });
    }
    let props = (0..).map_while(|index| peer.vehicles.prop(index)).map(|prop| {
        let owner = prop.owner.and_then(|id| slot(peer.session().seat(id)?.number));
        PropState::new(&prop.pose, owner)
    });
    if t >= 0.0 {
        outcome.props.push(t, viewer, props);
    }
    outcome.felt.extend(peer.vehicles.contacts().iter().filter_map(|contact| {
        let (t, other) = (node.clock.true_time(contact.time), slot(contact.other)?);
        Some(FeltContact {
            t,
            player: viewer,
            other,
            point: contact.point,
            velocity_change: contact.velocity_change,
        })
    }));
}
