//! What the system tells the game, and the queue that keeps it consistent.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use glam::Vec2;

use super::Gamepad;

/// More fingers than this are ignored. Touch screens report ten at most.
const MAX_FINGERS: usize = 16;
/// Past this many unread events, new presses and moves are dropped. Releases never are.
const MAX_UNREAD: usize = 1024;
/// Entered text is cut to this many characters.
pub(super) const MAX_TEXT_CHARS: usize = 256;

static QUEUE: Mutex<EventQueue> = Mutex::new(EventQueue::new());

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Touch(Touch),
    /// What a gamepad holds has changed. A pause releases it all.
    Gamepad(Gamepad),
    /// The app is leaving the screen, and this frame is the last until `Resume`. Every finger has
    /// been cancelled. The system may end the process without further notice, so save now.
    Pause,
    #[allow(dead_code, reason = "only a phone resumes")]
    Resume,
    /// Android's back button or gesture, or Escape.
    Back,
    /// The text so far, on the desktop, where the game draws the field itself.
    TextEdited(String),
    /// Text entry has ended, with `None` if it was dismissed.
    TextEntered(Option<String>),
}

/// Each finger goes `Down`, may `Move`, and ends with exactly one `Up` or `Cancel`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    /// Unique among the fingers that are down. A later finger may have the same number.
    pub finger: u64,
    pub phase: TouchPhase,
    /// From the top left corner of the window.
    pub position_px: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchPhase {
    Down,
    Move,
    Up,
    /// The system took the finger away: release what it held, but do not count it as a tap.
    Cancel,
}

/// The queue that the system's callbacks fill, on whichever thread they run.
pub(super) fn queue() -> MutexGuard<'static, EventQueue> {
    QUEUE.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) struct EventQueue {
    unread: Vec<Event>,
    /// The latest touch of each finger that is down.
    fingers: Vec<Touch>,
    gamepad: Gamepad,
    paused: bool,
    /// Until then, the game wants no frame unless there is an event.
    pub(super) rest_until: Option<Instant>,
    /// Until then, it wants no frame unless the app is leaving the screen.
    pub(super) skip_until: Option<Instant>,
}

impl EventQueue {
    const fn new() -> Self {
        Self {
            unread: Vec::new(),
            fingers: Vec::new(),
            gamepad: Gamepad::RELEASED,
            paused: false,
            rest_until: None,
            skip_until: None,
        }
    }

    pub(super) fn push(&mut self, event: Event) {
        match event {
            Event::Touch(touch) => self.push_touch(touch),
            Event::Gamepad(gamepad) => self.push_gamepad(gamepad.steadied()),
            Event::Pause | Event::Resume => {
                let paused = event == Event::Pause;
                if self.paused != paused {
                    self.cancel_fingers();
                    self.push_gamepad(Gamepad::RELEASED);
                    self.paused = paused;
                    self.unread.push(event);
                }
            }
            Event::TextEntered(text) => {
                let text = text.map(|text| text.chars().take(MAX_TEXT_CHARS).collect());
                self.unread.push(Event::TextEntered(text));
            }
            Event::Back | Event::TextEdited(_) => {
                if self.has_room() {
                    self.unread.push(event);
                }
            }
        }
    }

    pub(super) fn cancel_fingers(&mut self) {
        for touch in self.fingers.drain(..) {
            self.unread.push(Event::Touch(Touch { phase: TouchPhase::Cancel, ..touch }));
        }
    }

    /// A rest or a skip holds for one frame.
    pub(super) fn clear_waits(&mut self) {
        (self.rest_until, self.skip_until) = (None, None);
    }

    /// A touch that ends a text waits a frame, since it may close the screen that is to take the text.
    pub(super) fn take(&mut self) -> Vec<Event> {
        let ends_text = |pair: &[Event]| matches!(pair, [Event::TextEntered(_), Event::Touch(_)]);
        let count =
            self.unread.windows(2).position(ends_text).map_or(self.unread.len(), |at| at + 1);
        self.unread.drain(..count).collect()
    }

    /// How much longer the next frame may wait.
    pub(super) fn rest_left(&self, now: Instant) -> Option<Duration> {
        let rest = self.rest_until.filter(|_| self.unread.is_empty());
        let until = rest.max(self.skip_until).filter(|until| *until > now && !self.paused)?;
        Some(until - now)
    }

    fn push_touch(&mut self, touch: Touch) {
        let held = self.fingers.iter().position(|held| held.finger == touch.finger);
        match (touch.phase, held) {
            (TouchPhase::Down, Some(index)) => {
                // Its release went missing.
                self.push_touch(Touch { phase: TouchPhase::Cancel, ..self.fingers[index] });
                return self.push_touch(touch);
            }
            (TouchPhase::Down, None)
                if !self.paused && self.has_room() && self.fingers.len() < MAX_FINGERS =>
            {
                self.fingers.push(touch);
            }
            // Android reports every finger whenever one of them moves.
            (TouchPhase::Move, Some(index))
                if self.has_room() && self.fingers[index].position_px != touch.position_px =>
            {
                self.fingers[index] = touch;
            }
            (TouchPhase::Up | TouchPhase::Cancel, Some(index)) => {
                self.fingers.remove(index);
            }
            _ => return,
        }
        self.unread.push(Event::Touch(touch));
    }

    fn push_gamepad(&mut self, gamepad: Gamepad) {
        if self.paused || std::mem::replace(&mut self.gamepad, gamepad) == gamepad {
            return;
        }
        // With no room it replaces the latest, so that a release is never lost.
        let is_full = !self.has_room();
        let mut unread = self.unread.iter_mut().rev();
        match unread.find(|event| matches!(event, Event::Gamepad(_))).filter(|_| is_full) {
            Some(latest) => *latest = Event::Gamepad(gamepad),
            None => self.unread.push(Event::Gamepad(gamepad)),
        }
    }

    fn has_room(&self) -> bool {
        self.unread.len() < MAX_UNREAD
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::{RngExt, SeedableRng};

    use super::TouchPhase::{Cancel, Down, Move, Up};
    use super::*;

    fn touch(finger: u64, phase: TouchPhase, x: f32) -> Event {
        Event::Touch(Touch { finger, phase, position_px: Vec2::new(x, 0.0) })
    }

    fn queued(events: impl IntoIterator<Item = Event>) -> Vec<Event> {
        let mut queue = EventQueue::new();
        events.into_iter().for_each(|event| queue.push(event));
        queue.take()
    }

    #[test]
    fn a_held_thumb_stays_down_while_the_other_taps_within_one_frame() {
        let mut events = vec![touch(0, Down, 1.0)];
        for _ in 0..10 {
            events.extend([touch(1, Down, 9.0), touch(1, Up, 9.0)]);
        }
        assert_eq!(queued(events.clone()), events);
    }

    #[test]
    fn a_call_cancels_both_thumbs_before_the_pause() {
        let held = [touch(0, Down, 1.0), touch(1, Down, 9.0), touch(1, Move, 8.0)];
        let after = [Event::Pause, Event::Pause, touch(0, Up, 1.0), touch(2, Down, 5.0)];
        assert_eq!(
            queued(held.into_iter().chain(after))[3..],
            [touch(0, Cancel, 1.0), touch(1, Cancel, 8.0), Event::Pause]
        );
    }

    #[test]
    fn a_rest_ends_on_time_or_at_the_first_event() {
        let (start, second) = (Instant::now(), Duration::from_secs(1));
        let mut queue = EventQueue { rest_until: Some(start + second), ..EventQueue::new() };
        assert_eq!(queue.rest_left(start), Some(second));
        assert_eq!(queue.rest_left(start + second), None);
        queue.push(touch(0, Down, 1.0));
        assert_eq!(queue.rest_left(start), None);
    }

    #[test]
    fn skipped_frames_outlast_a_touch_but_not_a_pause() {
        let (start, second) = (Instant::now(), Duration::from_secs(1));
        let mut queue = EventQueue { skip_until: Some(start + second), ..EventQueue::new() };
        queue.push(touch(0, Down, 1.0));
        assert_eq!(queue.rest_left(start), Some(second));
        assert_eq!(queue.rest_left(start + second), None);
        queue.push(Event::Pause);
        assert_eq!(queue.rest_left(start), None);
    }

    #[test]
    fn a_gamepad_at_rest_says_nothing_and_a_pause_releases_it_even_in_a_flood() {
        let pad = |buttons, x| Event::Gamepad(Gamepad { buttons, sticks: [Vec2::new(x, 0.0); 2] });
        assert_eq!(queued([pad(0, 0.05), pad(0, f32::NAN)]), []);
        let flood = (0..5000).map(|count| pad(1 + count % 2, 7.0));
        let output = queued(flood.chain([Event::Pause, pad(1, 0.0)]));
        assert_eq!(output[MAX_UNREAD - 2..], [pad(1, 1.0), pad(0, 0.0), Event::Pause]);
    }

    #[test]
    fn launching_is_not_resuming() {
        assert_eq!(queued([Event::Resume]), []);
    }

    #[test]
    fn any_input_gives_balanced_fingers_in_bounded_memory() {
        let mut random = rand_pcg::Pcg32::seed_from_u64(1);
        for length in [10, 100, 20_000] {
            let mut input: Vec<Event> = (0..length)
                .map(|_| {
                    let phase = [Down, Move, Up, Cancel][random.random_range(0..4)];
                    touch(random.random_range(0..40), phase, random.random())
                })
                .collect();
            input.push(Event::Pause);
            let output = queued(input);
            assert!(output.len() <= MAX_UNREAD + MAX_FINGERS + 1);
            let mut down = HashSet::new();
            for event in output {
                let Event::Touch(touch) = event else { continue };
                assert!(match touch.phase {
                    Down => down.insert(touch.finger),
                    Move => down.contains(&touch.finger),
                    Up | Cancel => down.remove(&touch.finger),
                });
            }
            assert!(down.is_empty());
        }
    }
}
