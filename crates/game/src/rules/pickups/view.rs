//! What a screen shows of a race's pickups.

use glam::Vec3;

use shunt_net::PlayerId;
use shunt_sim::Pickup;

#[derive(Clone, Debug, Default)]
pub struct PickupView {
    /// `None` unless the player is racing with pickups.
    pub hand: Option<Hand>,
    /// Those of the player's own course that are there to be taken.
    pub boxes: Vec<Vec3>,
    /// Each with how long it has left.
    pub slicks: Vec<(Vec3, f32)>,
    /// Those of the last few seconds, oldest first.
    pub cues: Vec<Cue>,
}

impl PickupView {
    /// Those that came after `since` and by `until`, if the view has not jumped between the two.
    pub fn cues_between(&self, since: f64, until: f64) -> impl Iterator<Item = &Cue> {
        let is_next = until - since < 1.0;
        self.cues.iter().filter(move |cue| is_next && since < cue.time && cue.time <= until)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Hand {
    #[default]
    Empty,
    /// A box has been taken, and it is not yet settled that nobody else got there first.
    Drawing,
    Holding(Pickup),
}

/// Something to see and hear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cue {
    /// When this screen learned of it, on the view's clock.
    pub time: f64,
    pub player: PlayerId,
    pub kind: CueKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CueKind {
    /// The player drove through the box that was here.
    Took(Vec3),
    Got(Pickup),
    /// Another got to the box first.
    Missed,
    Used(Pickup),
    FellTo(PlayerId),
}
