//! The match as a player sees it and steers it: who is there, how the round stands, what comes next.

use super::rules::{self, CupTable, Lap, Outcome, Phase, Scoreboard, Sight, Standing};
use super::{
    Link, MatchMode, Notice, Profile, Rules, Seat, Session, Share, Status, Team, WreckNotice,
};
use crate::replication::Method;
use shunt_net::PlayerId;
use shunt_sim::{Arena, MapId};

const LAST_SECONDS: f64 = 5.0;

/// Something that a player asks of the match.
#[derive(Clone, Debug, PartialEq)]
pub enum MatchCommand {
    Profile(Profile),
    /// Keeps the vehicle of its profile, whatever a round is for.
    KeepVehicle(bool),
    Ready(bool),
    /// For one of the two choices of a cup's ballot.
    Vote(u8),
    Horn,
    /// For a player with nobody to press the button.
    AlwaysReady(bool),
    /// The one to play for in the next game of football.
    Side(Option<Team>),
    /// Gives every player a benchmark's packed timetable, and when it was set.
    Timetable(u64),
    /// This and the rest are ignored unless the player leads.
    Start,
    Rules(Rules),
    Lock(bool),
    Kick(PlayerId),
}

#[derive(Clone, Debug)]
pub struct MatchView {
    pub phase: Phase,
    pub map: MapId,
    /// Of the present round, or between rounds of the last. Its serial is 0 before the first.
    pub round: (u32, Rules),
    /// As the leader has chosen them.
    pub next_rules: Rules,
    /// The same, but in a cup those of its next round.
    pub upcoming: Rules,
    pub is_locked: bool,
    /// By number.
    pub members: Vec<Member>,
    pub standings: Vec<Standing>,
    /// The round is over, and a majority holds these standings. Until then nobody has won.
    pub is_agreed: bool,
    pub share: Share,
    /// Whether the leader could start a round now.
    pub can_start: bool,
    /// With their ages in seconds, oldest first.
    pub notices: Vec<(f64, Notice)>,
    pub lap: Option<Lap>,
    /// The one to keep within, as it is now.
    pub arena: Option<Arena>,
    /// While the player is outside it, how long there is to get back.
    pub time_to_return_s: Option<f64>,
    /// While the player is out of a knockout.
    pub sight: Option<Sight>,
    pub football: Option<Scoreboard>,
    pub cup: Option<CupTable>,
    /// The latest few, oldest first.
    pub wrecks: Vec<WreckNotice>,
    /// The same, of a race's takedowns.
    pub takedowns: Vec<WreckNotice>,
    /// What the player has just drawn from a box.
    pub new_pickup: Option<shunt_sim::Pickup>,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub player: PlayerId,
    pub profile: Profile,
    pub is_bot: bool,
    pub is_leader: bool,
    pub is_ready: bool,
    pub method: Method,
    /// Its pick for football.
    pub side: Option<Team>,
    pub link_state: LinkState,
    /// Who carries its packets to this player, or this player if it carries them to another.
    pub relay: Option<PlayerId>,
}

/// The state of the link to a player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LinkState {
    Own,
    Connecting,
    Linked {
        round_trip_s: f32,
        loss: f32,
    },
    /// It is heard, but does not hear this player.
    OneWay,
    Silent,
}

impl MatchView {
    pub fn own(&self) -> Option<&Member> {
        self.members.iter().find(|member| member.link_state == LinkState::Own)
    }

    /// Such as "via Ada", for a player whose packets are relayed.
    pub fn relay_note(&self, member: &Member) -> Option<String> {
        let relay = self.members.iter().find(|it| Some(it.player) == member.relay)?;
        let is_own = relay.link_state == LinkState::Own;
        Some(format!("via {}", if is_own { "you" } else { &relay.profile.name }))
    }

    pub fn is_leading(&self) -> bool {
        self.own().is_some_and(|own| own.is_leader)
    }

    /// With the player's position, from 1.
    pub fn own_standing(&self) -> Option<(usize, &Standing)> {
        (1..).zip(&self.standings).find(|(_, standing)| standing.is_own)
    }

    /// The whole seconds that are left, once the clock is about to end the round.
    pub fn last_seconds(&self) -> Option<u32> {
        let Phase::Running { left_s, elapsed_s } = self.phase else { return None };
        let is_decided = self.round.1.mode == MatchMode::Knockout
            || self.football.as_ref().is_some_and(|board| board.stoppage(elapsed_s).is_some());
        (left_s <= LAST_SECONDS && !is_decided).then_some(left_s.ceil() as u32)
    }

    /// While a knockout's shields are up, for how much longer.
    pub fn shield_left_s(&self) -> Option<f64> {
        let Phase::Running { elapsed_s, .. } = self.phase else { return None };
        Some(rules::shield_left_s(self.round.1, elapsed_s)).filter(|&left_s| left_s > 0.0)
    }

    /// The final table, once the last round of a cup is decided.
    pub fn finished_cup(&self) -> Option<&CupTable> {
        self.cup.as_ref().filter(|cup| cup.is_last_round() && self.is_agreed)
    }

    /// Who won the round that is over, or the cup that it ended. Such as "Ada wins the cup".
    pub fn winner_line(&self) -> Option<String> {
        let first = self.standings.first().filter(|_| self.is_agreed)?;
        if let Some(champion) = self.finished_cup().and_then(|cup| cup.rows.first()) {
            return Some(format!("{} wins the cup", champion.profile.name));
        }
        match first.outcome {
            Outcome::Played { score: [own, rival], .. } if own == rival => {
                Some(format!("A draw, {own}-{rival}"))
            }
            Outcome::Played { team, score: [own, rival], .. } => {
                Some(format!("{team:?} wins {own}-{rival}"))
            }
            Outcome::Unfinished { .. } | Outcome::Scored { points: 0, .. } => None,
            _ => Some(format!("{} wins", first.profile.name)),
        }
    }
}

impl Member {
    pub(super) fn all(session: &Session, now: f64) -> Vec<Self> {
        let (leader, serial) = (session.leader(now), rules::next_serial(session));
        let member = |seat: &Seat, status: Status, link_state| Self {
            player: seat.number,
            profile: seat.profile.clone(),
            is_bot: seat.is_bot,
            is_leader: seat.id == leader,
            is_ready: status.ready_for == serial,
            method: status.method,
            side: status.side,
            link_state,
            relay: (session.link(seat.id).filter(|link| link.is_reachable(now)))
                .and_then(|link| session.relay_of(link, now)),
        };
        let mut members: Vec<Self> = (session.links())
            .map(|link| member(&link.seat, session.state.status_of(link), LinkState::of(link, now)))
            .chain([member(session.own_seat(), session.state.own_status(), LinkState::Own)])
            .collect();
        members.sort_by_key(|member| member.player);
        members
    }
}

impl LinkState {
    fn of(link: &Link, now: f64) -> Self {
        match link.stats.round_trip_s {
            _ if !link.is_reachable(now) => Self::Silent,
            _ if link.is_one_way(now) => Self::OneWay,
            Some(seconds) => Self::Linked {
                round_trip_s: seconds as f32,
                loss: link.stats.loss_in.max(link.stats.loss_out),
            },
            None => Self::Connecting,
        }
    }
}

/// Such as `1:02.35`.
pub fn lap_time(milliseconds: u32) -> String {
    let hundredths = milliseconds / 10;
    format!("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100)
}
