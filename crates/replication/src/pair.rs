//! What there is between one master and one replica that are near each other.

use glam::Vec3;

use crate::impact::{ContactImpulse, ImpactReconciler, ImpactReporter, STALE_S};
use crate::overlap::Overlap;
use crate::proximity::Sphere;
use crate::{Config, Motion};

/// A snapshot tells of a contact for this long.
const TOUCH_NEWS_S: f64 = 0.25;

/// Times are on the local clock.
#[derive(Debug)]
pub(crate) struct Pair<Id> {
    pub replica: Id,
    /// The link that the replica's snapshots come by.
    pub link: Option<Id>,
    /// Where the replica's master is now, if the two could collide.
    pub near: Option<Sphere>,
    pub overlap: Overlap,
    pub reporter: ImpactReporter,
    pub reconciler: ImpactReconciler,
    /// The serial of a report that has come.
    pub ack: Option<u8>,
    /// The replica has left the place that a hit sent it to, for a path that has yet to take that hit.
    pub is_unanswered: bool,
    pub touched_at: f64,
    pub needed_at: f64,
}

impl<Id> Pair<Id> {
    pub(crate) fn new(replica: Id) -> Self {
        Self {
            replica,
            link: None,
            near: None,
            overlap: Overlap::default(),
            reporter: ImpactReporter::default(),
            reconciler: ImpactReconciler::default(),
            ack: None,
            is_unanswered: false,
            touched_at: f64::NEG_INFINITY,
            needed_at: f64::NEG_INFINITY,
        }
    }

    /// Whether no report of a hit between the two can still matter.
    pub(crate) fn is_spent(&self, now: f64) -> bool {
        (now - self.needed_at).abs() > 2.0 * STALE_S
    }

    pub(crate) fn has_touched(&self, now: f64) -> bool {
        now - self.touched_at < TOUCH_NEWS_S
    }

    pub(crate) fn handle_contact(&mut self, time: f64, contact: &ContactImpulse, config: &Config) {
        self.touched_at = time;
        if config.impacts.are_reported {
            self.reporter.handle_contact(time, contact, config);
            self.reconciler.handle_felt(time, contact.master_change.length());
        }
    }

    /// How far to move a replica out of the master, because a correction is not a force.
    /// `simulated` is where physics alone left it, and `way_out` measures an overlap.
    pub(crate) fn way_out(
        &self,
        time: f64,
        [master, placed]: [&Motion; 2],
        simulated: Option<Motion>,
        way_out: impl Fn(&Motion) -> Vec3,
        config: &Config,
    ) -> Vec3 {
        let whole = way_out(placed);
        // Some engines find a contact only in the step after the overlap, which must stay.
        let unreported_m = simulated
            .filter(|_| self.touched_at < time && whole != Vec3::ZERO)
            .map(|body| (way_out(&body), master.velocity - body.velocity))
            .filter(|(out, closing)| out.dot(*closing) > 0.0)
            .map_or(0.0, |(out, _)| out.length());
        whole - whole.clamp_length_max(config.smoothing.press_m.max(unreported_m))
    }
}
