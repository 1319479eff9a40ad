//! What Java tells the game: the native methods of `shunt.android.Game`.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use glam::{Vec2, Vec3};
use jni::JNIEnv;
use jni::objects::{JClass, JObject, JString};
use jni::sys::{jfloat, jint};

use super::frames::Frames;
use super::host;
use super::lifecycle::{ActivityEvent, Lifecycle, Step};
use crate::events::queue;
use crate::{Event, Gamepad, Insets, Screen, Touch, TouchPhase};

static STATE: Mutex<State> = Mutex::new(State {
    lifecycle: Lifecycle::new(),
    frames: Frames::new(),
    has_ended: false,
    screen: Screen {
        pixels_per_mm: 16.0,
        insets_px: Insets { left: 0.0, top: 0.0, right: 0.0, bottom: 0.0 },
    },
    upward: None,
});
/// The game's thread and the main thread each wait on this for the other.
static CHANGED: Condvar = Condvar::new();

struct State {
    lifecycle: Lifecycle,
    frames: Frames,
    /// The game has returned, and draws no more.
    has_ended: bool,
    screen: Screen,
    upward: Option<Vec3>,
}

/// Waits out any rest.
pub(crate) fn begin_frame() {
    let mut state = state();
    let rest_left = || queue().rest_left(Instant::now());
    while let Some(rest) = rest_left().filter(|_| state.frames.can_rest()) {
        state = CHANGED.wait_timeout(state, rest).unwrap_or_else(PoisonError::into_inner).0;
    }
    state.frames.begin();
    CHANGED.notify_all();
}

pub(crate) fn end_frame() {
    if state().frames.end() {
        macroquad::miniquad::window::schedule_update();
    }
    CHANGED.notify_all();
}

pub(crate) fn end_game(error: Option<&str>) {
    state().has_ended = true;
    CHANGED.notify_all();
    host::end_game(error);
}

pub(crate) fn screen() -> Screen {
    state().screen
}

pub(crate) fn upward() -> Option<Vec3> {
    state().upward
}

fn deliver(event: Event) {
    // Held so that a frame cannot start to rest between the two.
    let _state = state();
    queue().push(event);
    CHANGED.notify_all();
}

/// Readies the game for a step, and returns whether Java must still take it. Like Android's own
/// `GLSurfaceView`, it waits for as long as a frame takes: going on sooner would crash the game.
fn prepare(step: Step) -> bool {
    let wait_until = |is_ready: fn(&Frames) -> bool| {
        CHANGED
            .wait_while(state(), |state| !state.has_ended && !is_ready(&state.frames))
            .unwrap_or_else(PoisonError::into_inner)
    };
    match step {
        Step::Pause | Step::Resume => {
            // Both change under the lock, so the frame that stops is sure to find the event.
            let mut state = state();
            state.frames.set_running(step == Step::Resume);
            queue().push(if step == Step::Resume { Event::Resume } else { Event::Pause });
            CHANGED.notify_all();
            true
        }
        Step::TakeSurface => !wait_until(Frames::can_take_surface).has_ended,
        Step::ReportSize => {
            let mut state = wait_until(Frames::can_report_size);
            state.frames.report_size();
            CHANGED.notify_all();
            !state.has_ended
        }
        Step::GiveSurface => !state().has_ended,
        Step::StartGame | Step::EndProcess => true,
    }
}

fn state() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

#[unsafe(no_mangle)]
extern "system" fn Java_shunt_android_Game_attach(env: JNIEnv, _: JClass, host: JObject) {
    host::attach(&env, &host);
}

#[unsafe(no_mangle)]
extern "system" fn Java_shunt_android_Game_activityEvent(
    _: JNIEnv,
    _: JClass,
    activity: jint,
    event: jint,
) -> jint {
    let Some(event) = ActivityEvent::from_number(event) else { return 0 };
    let steps = state().lifecycle.handle(activity, event);
    steps.into_iter().filter(|&step| prepare(step)).map(|step| step as jint).sum()
}

#[unsafe(no_mangle)]
extern "system" fn Java_shunt_android_Game_touch(
    _: JNIEnv,
    _: JClass,
    finger: jint,
    phase: jint,
    x: jfloat,
    y: jfloat,
) {
    let phase = match phase {
        0 => TouchPhase::Down,
        1 => TouchPhase::Move,
        2 => TouchPhase::Up,
        _ => TouchPhase::Cancel,
    };
    let finger = finger.cast_unsigned().into();
    deliver(Event::Touch(Touch { finger, phase, position_px: Vec2::new(x, y) }));
}

#[unsafe(no_mangle)]
extern "system" fn Java_shunt_android_Game_gamepadChanged(
    _: JNIEnv,
    _: JClass,
    buttons: jint,
    left_x: jfloat,
    left_y: jfloat,
    right_x: jfloat,
    right_y: jfloat,
) {
    let sticks = [Vec2::new(left_x, -left_y), Vec2::new(right_x, -right_y)];
    deliver(Event::Gamepad(Gamepad { buttons: buttons as u16, sticks }));
}

#[unsafe(no_mangle)]
extern "system" fn Java_shunt_android_Game_back(_: JNIEnv, _: JClass) {
    deliver(Event::Back);
}

#[unsafe(no_mangle)]
extern "system" fn Java_shunt_android_Game_textEntered(mut env: JNIEnv, _: JClass, text: JString) {
    let text = if text.is_null() { None } else { env.get_string(&text).ok().map(String::from) };
    deliver(Event::TextEntered(text));
}

#[unsafe(no_mangle)]
extern "system" fn Java_shunt_android_Game_screenChanged(
    _: JNIEnv,
    _: JClass,
    pixels_per_mm: jfloat,
    left: jint,
    top: jint,
    right: jint,
    bottom: jint,
) {
    let [left, top, right, bottom] = [left, top, right, bottom].map(|inset| inset as f32);
    let mut state = state();
    state.screen = Screen { pixels_per_mm, insets_px: Insets { left, top, right, bottom } };
    queue().clear_waits();
    CHANGED.notify_all();
}

#[unsafe(no_mangle)]
extern "system" fn Java_shunt_android_Game_upwardChanged(
    _: JNIEnv,
    _: JClass,
    x: jfloat,
    y: jfloat,
    z: jfloat,
) {
    state().upward = Vec3::new(x, y, z).try_normalize();
}
