//! Draws the match, or what a screen shows in its place: one shot, or two side by side.

use glam::{Vec2, vec2};

use super::gpu::{DrawCounts, Half, Target};
use super::{DrawRequest, Scene};
use crate::app::context::Context;
use crate::app::shot::Shot;
use crate::app::ui::canvas::Canvas;
use shunt_game::View;

impl Scene {
    /// Draws `view` with `canvas` over it, on `target` or the window. If the context has shots, it
    /// moves those on and draws them instead.
    pub(crate) fn show(
        &mut self,
        view: &View,
        context: &Context,
        (target, size_px): (Option<Target>, Vec2),
        canvas: &mut Canvas,
    ) -> DrawCounts {
        let Context { camera, next_gate, quality, ref replicas, .. } = *context;
        let arena_edge = context.arena_edge.as_ref();
        let whole = DrawRequest {
            view,
            camera,
            replicas,
            next_gate,
            arena_edge,
            podium: None,
            quality,
            size_px,
            target,
        };
        self.gpu.counts = DrawCounts::default();
        match &context.shots[..] {
            [] => self.draw(&whole, canvas),
            [only] => self.show_shot(only, None, whole, canvas),
            [left, right, ..] => {
                self.show_shot(left, Some(Half::Left), whole, canvas);
                std::mem::swap(&mut self.picture, &mut self.second);
                self.show_shot(right, Some(Half::Right), whole, canvas);
                std::mem::swap(&mut self.picture, &mut self.second);
            }
        }
        self.gpu.counts
    }

    fn show_shot(
        &mut self,
        shot: &Shot,
        half: Option<Half>,
        whole: DrawRequest,
        canvas: &mut Canvas,
    ) {
        let Shot { ref view, camera, ref replicas, podium, step_s, is_cut } = *shot;
        if is_cut {
            self.clear_effects();
        }
        if is_cut || step_s > 0.0 {
            self.advance(view, step_s);
        }
        let size_px = whole.size_px * vec2(if half.is_some() { 0.5 } else { 1.0 }, 1.0);
        let unmarked = DrawRequest { next_gate: None, arena_edge: None, ..whole };
        self.gpu.half = half;
        self.draw(&DrawRequest { view, camera, replicas, podium, size_px, ..unmarked }, canvas);
        self.gpu.half = None;
    }
}
