//! Puts what the two phones are doing into plain words. Whatever is said of a run is measured in it.

use super::crash::{Frame, NAMES, SECONDS, Tally};
use shunt_game::ReplicaReport;
use shunt_game::replication::{Method, Mode};

/// The screens count as having the hit at one time if it comes within this.
const SAME_TIME_S: f64 = 0.05;
/// How long after the hit, and after the last of any blend, the crash has settled.
const SETTLED_S: [f64; 2] = [0.5, 0.1];

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Stage {
    Approach,
    /// Only this player's own car has felt the hit.
    OneSided(usize),
    BothHit,
    Settled,
    Over,
}

impl Stage {
    pub(super) fn of(Frame { time, tally, .. }: &Frame) -> Self {
        let is_past = |at: f64, seconds: f64| time - at > seconds;
        match tally.hit_at {
            _ if *time >= SECONDS => Self::Over,
            [Some(red), Some(blue)] => {
                let has_settled = is_past(red.max(blue), SETTLED_S[0])
                    && tally.blended_at.is_none_or(|at| is_past(at, SETTLED_S[1]));
                if has_settled { Self::Settled } else { Self::BothHit }
            }
            [Some(at), None] if is_past(at, SAME_TIME_S) => Self::OneSided(0),
            [None, Some(at)] if is_past(at, SAME_TIME_S) => Self::OneSided(1),
            _ => Self::Approach,
        }
    }

    pub(super) fn caption(self, method: Method, tally: &Tally) -> String {
        let has_blended = tally.blended_at.is_some();
        match self {
            Self::Approach => idea(method).into(),
            Self::OneSided(player) => {
                let (one, other) = (NAMES[player], NAMES[1 - player]);
                format!("{one} has crashed, but only on {one}'s phone. {other} has felt nothing yet.")
            }
            Self::BothHit if has_blended => format!(
                "Both have felt the hit, {}. Packets are too slow to wait for, so each phone crashes both cars itself.",
                apart(tally)
            ),
            Self::BothHit => format!(
                "Both have felt the hit, {}. The other car only follows old packets, so it is like hitting a moving wall.",
                apart(tally)
            ),
            Self::Settled if has_blended => {
                "Packets from after the hit have come. Each phone has eased the other car back onto its owner's path.".into()
            }
            Self::Settled => {
                "Each phone now shows the crash that the other had a moment ago.".into()
            }
            Self::Over => format!(
                "{}. A car was drawn up to {:.1} m from where it really was. It took {} packets.",
                match tally.hit_at {
                    [Some(_), Some(_)] => format!("Both felt the hit, {}", apart(tally)),
                    _ => format!("{} felt the hit", who_felt(tally)),
                },
                tally.worst_m,
                tally.packets
            ),
        }
    }
}

fn idea(method: Method) -> &'static str {
    match method {
        Method::Interpolate => {
            "The simple way: send 20 packets a second, and show the other car where they said it was. That is always in the past."
        }
        Method::Hybrid => {
            "The published way: 20 packets a second. When a crash is near, guess where the other car is now, and let physics move it."
        }
        _ => {
            "This game's way: each phone drives the other car with its player's controls. A packet goes only when that would stray."
        }
    }
}

/// The time between the two players feeling the hit.
pub(super) fn gap_ms(tally: &Tally) -> Option<f64> {
    Some((tally.hit_at[0]? - tally.hit_at[1]?).abs() * 1000.0)
}

fn apart(tally: &Tally) -> String {
    format!("{:.0} ms apart", gap_ms(tally).unwrap_or_default())
}

pub(super) fn who_felt(tally: &Tally) -> String {
    match tally.hit_at.map(|at| at.is_some()) {
        [true, true] => "Both".into(),
        [false, false] => "Neither".into(),
        [_, blue] => format!("Only {}", NAMES[usize::from(blue)]),
    }
}

/// What a screen is doing with the other player's car.
pub(super) fn status(screen: usize, replica: &ReplicaReport, error_m: f32) -> String {
    let doing = match replica.mode {
        Mode::Blend => "in physics here".into(),
        Mode::Ghost => "out of touch".into(),
        _ if replica.delay_s >= 0.005 => format!("shown {:.2} s late", replica.delay_s),
        _ => "predicted to now".into(),
    };
    format!("{} is {doing}, {error_m:.1} m out", NAMES[1 - screen])
}
