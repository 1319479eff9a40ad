//! What two peers learn of each other from the timing of their messages: clocks, delay and loss.

use std::ops::Range;

use crate::clock::ClockSync;
use crate::loss_runs::{InboundRuns, OutboundRuns};
use crate::snapshot::SILENCE_LIMIT_S;
use crate::wire::{Agreement, COUNT_CYCLE, Echo, Message, Stamp};
use crate::{Config, DecodeError, Input};

/// With nothing to say, a peer still speaks this often.
pub(crate) const HEARTBEAT_S: f64 = 0.6;
/// A peer that has been silent for this long is sent only the heartbeat.
const UNREACHABLE_S: f64 = 3.0;
/// A peer that has missed two heartbeats is told so this often, in time to hurry before it is a ghost.
const PROMPTING_S: Range<f64> = 2.0 * HEARTBEAT_S + 0.05..SILENCE_LIMIT_S;
const PROMPT_GAP_S: f64 = 0.15;
/// A new estimate of a clock is fed with extra messages for this long, at this spacing.
const SYNC_BURST_S: f64 = 1.5;
const SYNC_GAP_S: f64 = 0.045;
const ECHO_GAP_S: f64 = 1.0;
const LONGEST_HELD_S: f64 = 8.0;
/// An estimate that is younger may be out by half of one stall.
const TRUSTED_AFTER_S: f64 = 1.0;
/// A message that seems to have taken longer was timed by a clock that has since stopped.
const LONGEST_FLIGHT_S: f64 = 1.0;
/// The most by which a message is believed to have been overtaken.
const LONGEST_REORDERING_S: f64 = 8.0;
/// A message that is later than usual by this many jitters, and this margin, is taken to be lost.
const LATE_JITTERS: f64 = 2.5;
const LATE_MARGIN_S: f64 = 0.005;
/// The weight of each message in the running share that is lost.
const LOSS_GAIN: f32 = 0.01;
/// A new link is taken to be as if this share of this many messages had been lost.
const PRIOR_LOSS: (f32, f32) = (0.02, 20.0);

/// The state of the link to one peer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LinkStats {
    /// Smoothed. `None` until a message has gone each way.
    pub round_trip_s: Option<f64>,
    /// The mean change in delay from one message to the next, as RFC 3550 defines it.
    pub jitter_s: f64,
    /// The share of the peer's recent messages that never came.
    pub loss_in: f32,
    /// The share of ours that it says never came.
    pub loss_out: f32,
    /// How long the last message that was handled took to come, when the clocks are sure of it.
    pub flight_s: Option<f64>,
    /// How far its clock was ahead of ours at that message, once that is known. Messages hold only
    /// part of a time, so it may be out by whole [`Self::CLOCK_CYCLE_S`]s.
    pub clock_lead_s: Option<f64>,
    /// Whether its clock is known, without which its vehicle is not shown.
    pub is_synchronised: bool,
    /// Whether that estimate has had time to settle, since it was begun or since a clock stopped.
    pub is_settled: bool,
}

impl LinkStats {
    /// The time in a message comes round again after this long.
    pub const CLOCK_CYCLE_S: f64 = Stamp::CYCLE_S;
}

/// What became of the last message that was sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Fate {
    #[default]
    Unknown,
    Arrived,
    Lost,
}

#[derive(Clone, Copy, Debug)]
struct Heard {
    sent: Stamp,
    count: u8,
    arrived: f64,
}

#[derive(Debug, Default)]
pub(crate) struct Connection {
    pub clock: ClockSync,
    pub stats: LinkStats,
    pub last_fate: Fate,
    pub runs_out: OutboundRuns,
    runs_in: InboundRuns,
    agreement: Agreement,
    newest: Option<Heard>,
    /// The quickest message since the last echo.
    fastest: Option<Heard>,
    first_sent_at: Option<f64>,
    sent_at: Option<f64>,
    echoed_at: Option<f64>,
    count: u8,
    /// How many messages the loss has been measured over.
    counted: f32,
}

impl Connection {
    /// Also says whether it is the newest so far. `None` until the sender's settings are known.
    pub(crate) fn receive<I: Input>(
        &mut self,
        bytes: &[u8],
        arrived: f64,
        config: &Config,
    ) -> Result<Option<(Message<I>, bool)>, DecodeError> {
        if !arrived.is_finite() {
            return Err(DecodeError::Time);
        }
        Message::<I>::settings_in(bytes).inspect(|&note| self.agreement.handle_note(note));
        let is_agreed = self.agreement.check::<I>(config)?;
        let message =
            Message::decode(bytes, config, |sent| sent.unwrapped(self.earliest(arrived)))?;
        if !is_agreed {
            return Ok(None);
        }
        let (heard, sent) =
            (Heard { sent: message.sent, count: message.count, arrived }, message.sent.seconds());
        let is_newest = self.measure(heard);
        self.clock.handle_inbound(sent, arrived);
        if self.fastest.is_none_or(|best| arrived - sent < best.arrived - best.sent.seconds()) {
            self.fastest = Some(heard);
        }
        if is_newest {
            self.learn_fate(message.heard, sent, arrived);
        }
        if let Some(echo) = message.echo {
            self.handle_echo(echo, sent, arrived);
        }
        let is_trusted = self.clock.history_s(arrived) >= TRUSTED_AFTER_S;
        self.stats.flight_s = (self.clock.to_remote(arrived).map(|arrived| arrived - sent))
            .filter(|flight_s| is_trusted && (0.0..LONGEST_FLIGHT_S).contains(flight_s));
        self.stats.clock_lead_s = self.clock_lead(arrived);
        self.stats.is_synchronised = self.clock.is_synchronised();
        self.stats.is_settled = !self.is_synchronising(arrived);
        Ok(Some((message, is_newest)))
    }

    /// How far the peer's clock is ahead, once that is known.
    pub(crate) fn clock_lead(&self, now: f64) -> Option<f64> {
        self.clock.to_remote(now).filter(|_| self.clock.is_synchronised()).map(|there| there - now)
    }

    pub(crate) fn silence_s(&self, now: f64) -> f64 {
        self.newest.map_or(f64::INFINITY, |newest| now - newest.arrived)
    }

    /// The earliest that a message which arrives now can have been sent, on the peer's clock.
    fn earliest(&self, arrived: f64) -> f64 {
        let Some(newest) = self.newest else { return 0.0 };
        let silence_s = arrived - newest.arrived;
        // After a silence, a stamp that seems old has wrapped while the local clock was stopped.
        let overtaken_s = if silence_s < LONGEST_FLIGHT_S { LONGEST_REORDERING_S } else { 0.0 };
        newest.sent.seconds() + (silence_s - Stamp::CYCLE_S / 2.0).max(-overtaken_s)
    }

    /// Counts loss and jitter. Returns whether the message is the newest.
    fn measure(&mut self, heard: Heard) -> bool {
        let (stats, gain) = (&mut self.stats, (PRIOR_LOSS.1 + self.counted).recip().max(LOSS_GAIN));
        match self.newest {
            Some(newest) if (heard.sent, heard.count) == (newest.sent, newest.count) => {
                return false;
            }
            Some(newest) if heard.sent < newest.sent => {
                // It was counted as lost when a later one overtook it.
                stats.loss_in = (stats.loss_in - gain).max(0.0);
                self.runs_in.handle_overtaken();
                return false;
            }
            Some(newest) => {
                let missed = heard.count.wrapping_sub(newest.count).wrapping_sub(1) % COUNT_CYCLE;
                self.runs_in.handle_message(missed, stats.loss_in);
                let kept = (1.0 - stats.loss_in) * (1.0 - gain).powi(missed.into());
                stats.loss_in = (1.0 - kept) * (1.0 - gain);
                self.counted += 1.0 + f32::from(missed);
                let spacing_s = heard.sent.seconds() - newest.sent.seconds();
                let change_s = (heard.arrived - newest.arrived - spacing_s).abs();
                if change_s < LONGEST_FLIGHT_S {
                    stats.jitter_s += (change_s - stats.jitter_s) / 16.0;
                }
            }
            None => stats.loss_in = PRIOR_LOSS.0,
        }
        self.newest = Some(heard);
        true
    }

    /// The peer's own messages say what it has heard, so a loss is noticed at no cost in packets.
    fn learn_fate(&mut self, heard: u8, remote_sent: f64, arrived: f64) {
        let Some((sent_at, there)) = self.sent_at.zip(self.clock.to_remote(arrived)) else {
            return;
        };
        let usual_s = self.stats.round_trip_s.unwrap_or(LONGEST_FLIGHT_S) / 2.0;
        let allowed_s = usual_s + LATE_JITTERS * self.stats.jitter_s + LATE_MARGIN_S;
        let due_by = remote_sent - (there - arrived) - allowed_s;
        self.runs_out.handle_heard(heard, self.count, due_by, arrived);
        if heard == self.count % COUNT_CYCLE {
            self.last_fate = Fate::Arrived;
        } else if sent_at < due_by {
            self.last_fate = Fate::Lost;
        }
    }

    fn handle_echo(&mut self, echo: Echo, remote_sent: f64, arrived: f64) {
        let sent = echo.sent.unwrapped(arrived + LONGEST_FLIGHT_S - Stamp::CYCLE_S).seconds();
        self.clock.handle_echo(sent, echo.arrived);
        self.stats.loss_out = f32::from(echo.loss_percent) / 100.0;
        self.runs_out.are_common = echo.has_runs;
        let round_trip = arrived - sent - (remote_sent - echo.arrived);
        // Outside this range, it measures a suspension and not the link.
        if (-0.001..UNREACHABLE_S).contains(&round_trip) {
            let old = self.stats.round_trip_s.unwrap_or(round_trip);
            self.stats.round_trip_s = Some((old + (round_trip - old) * 0.3).max(0.0));
        }
    }

    fn is_synchronising(&self, now: f64) -> bool {
        !self.clock.is_synchronised() || self.clock.history_s(now) < SYNC_BURST_S
    }

    /// Whether a message should go now, given whether there is anything to say. A heartbeat is due
    /// after `gap_share` of its time.
    pub(crate) fn is_due(&self, now: f64, gap_share: f64, has_news: impl FnOnce() -> bool) -> bool {
        let Some(idle_s) = self.sent_at.map(|sent_at| now - sent_at) else { return true };
        let heard_at = self.newest.map(|newest| newest.arrived).or(self.first_sent_at);
        let is_reachable = idle_s > 0.0 && heard_at.is_some_and(|at| now - at < UNREACHABLE_S);
        idle_s >= gap_share * HEARTBEAT_S
            || idle_s >= PROMPT_GAP_S && PROMPTING_S.contains(&self.silence_s(now))
            || is_reachable && (self.is_synchronising(now) && idle_s >= SYNC_GAP_S || has_news())
    }

    /// Fills in the header of a message that is sent now.
    pub(crate) fn seal<I: Input>(
        &mut self,
        message: Message<I>,
        now: f64,
        config: &Config,
    ) -> Vec<u8> {
        self.first_sent_at.get_or_insert(now);
        (self.sent_at, self.count) = (Some(now), self.count.wrapping_add(1));
        self.last_fate = Fate::Unknown;
        self.runs_out.handle_sent(self.count, now);
        let (echo, heard) = (self.take_echo(now), self.newest.map_or(0, |newest| newest.count));
        let (sent, settings) = (Stamp::at(now), self.agreement.take_note::<I>(config));
        Message { sent, count: self.count, heard, settings, echo, ..message }.encode(config)
    }

    fn take_echo(&mut self, now: f64) -> Option<Echo> {
        if self.echoed_at.is_some_and(|at| now - at < ECHO_GAP_S) && !self.is_synchronising(now) {
            return None;
        }
        let is_recent = |heard: &Heard| (0.0..LONGEST_HELD_S).contains(&(now - heard.arrived));
        let Heard { sent, arrived, .. } = self.fastest.take().filter(is_recent)?;
        self.echoed_at = Some(now);
        let loss_percent = (self.stats.loss_in * 100.0).round() as u8;
        Some(Echo { sent, arrived, loss_percent, has_runs: self.runs_in.are_common })
    }
}
