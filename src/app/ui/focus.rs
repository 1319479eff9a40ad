//! Which control a gamepad is on. Whatever can be pressed takes part, so screens know nothing of it.

use glam::Vec2;

use super::rect::Rect;

/// Where the focus starts: on the first control of the highest rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    Back,
    Plain,
    /// It is about to be the primary one, and a press that comes early must not hit another.
    Disabled,
    Primary,
}

/// What a gamepad can get at.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Reach {
    #[default]
    Nothing,
    /// While it drives, only a primary button.
    Primary,
    Everything,
}

#[derive(Default)]
pub(crate) struct Focus {
    pub reach: Reach,
    /// In this frame: one way along one axis, with y down, or zero.
    pub step: Vec2,
    pub is_pressed: bool,
    /// This frame's controls.
    pub controls: Vec<(Rect, Rank)>,
    pub on: Option<Rect>,
    /// The player has moved or used it on this screen.
    is_placed: bool,
}

impl Focus {
    pub(super) fn is_on(&self, control: Rect) -> bool {
        self.on.is_some_and(|on| control.contains(on.centre()))
    }

    /// Gives the control that was added last another rank.
    pub(super) fn rank_last(&mut self, rank: Rank) {
        self.controls.last_mut().into_iter().for_each(|last| last.1 = rank);
    }

    pub(super) fn change_screen(&mut self) {
        (self.on, self.is_placed) = (None, false);
    }

    /// Moves among this frame's controls. Returns whether it is on another now.
    pub(super) fn end_frame(&mut self) -> bool {
        let is_free = self.reach == Reach::Everything;
        self.controls.retain(|&(_, rank)| {
            is_free || (self.reach == Reach::Primary && rank == Rank::Primary)
        });
        let (rects, before) = (self.controls.iter().map(|&(rect, _)| rect), self.on);
        self.is_placed = is_free
            && before.is_some()
            && (self.is_placed || self.is_pressed || self.step != Vec2::ZERO);
        self.on = match before.filter(|_| self.is_placed) {
            Some(from) => {
                let ahead = rects.clone().filter_map(|to| Some((cost(from, to, self.step)?, to)));
                let near = rects.map(|to| (to.centre().distance(from.centre()), to));
                cheapest(ahead).or(cheapest(near))
            }
            None => self.controls.iter().rev().max_by_key(|(_, rank)| rank).map(|&(rect, _)| rect),
        };
        self.on != before
    }
}

fn cheapest(controls: impl Iterator<Item = (f32, Rect)>) -> Option<Rect> {
    controls.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, rect)| rect)
}

/// Of a step that way to a control: its gap, with a gap to the side counting for more.
fn cost(from: Rect, to: Rect, way: Vec2) -> Option<f32> {
    let offset = to.centre() - from.centre();
    let gap = offset.abs() - Vec2::new(from.w + to.w, from.h + to.h) / 2.0;
    let (along, across) = (way.abs(), way.perp().abs());
    let aside = 3.0 * gap.dot(across).max(0.0) + 0.05 * offset.abs().dot(across);
    (offset.dot(way) > 0.0 && gap.dot(along) > -0.5).then(|| gap.dot(along) + aside)
}
