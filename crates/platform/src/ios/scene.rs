//! The scene's life cycle, and the display link that draws each frame.
//!
//! miniquad knows nothing of scenes, so it never hears that the app is active, and its own thread
//! stays asleep. That leaves every frame to the display link, which stops before the background.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use macroquad::miniquad;
use objc2::rc::{Allocated, Retained};
use objc2::{DefinedClass, MainThreadOnly, define_class, msg_send, sel};
use objc2_foundation::{NSObject, NSObjectProtocol, NSRunLoop, NSRunLoopCommonModes};
use objc2_quartz_core::{CADisplayLink, CAFrameRateRange};
use objc2_ui_kit::{
    UIApplication, UIApplicationDelegate, UIResponder, UIScene, UISceneConnectionOptions,
    UISceneDelegate, UISceneSession, UIView, UIViewController, UIWindow, UIWindowScene,
    UIWindowSceneDelegate,
};

use super::gl_view::{FOUR_SAMPLES, GlView, gl_view};
use super::{gamepad, holds, view};
use crate::events::queue;
use crate::sound::{AudioEvent, audio_session};
use crate::{Event, crash};

const FRAMES_PER_SECOND: f32 = 60.0;
/// macroquad sends miniquad's thread a request in every frame. It is woken this often to drop them.
const FRAMES_BETWEEN_WAKES: u32 = 600;

/// Whether the game asked for multisampling, which miniquad ignores on iOS.
pub(super) static MULTISAMPLE: AtomicBool = AtomicBool::new(false);

#[derive(Default)]
pub(super) struct Clock {
    /// Present while the scene is active.
    link: RefCell<Option<Retained<CADisplayLink>>>,
    frames: Cell<u32>,
}

define_class!(
    // SAFETY: UIResponder asks nothing of its subclasses, and this one has no `Drop`.
    #[unsafe(super(UIResponder, NSObject))]
    #[thread_kind = MainThreadOnly]
    #[name = "ShuntSceneDelegate"]
    #[ivars = Clock]
    pub(super) struct SceneDelegate;

    impl SceneDelegate {
        #[unsafe(method_id(init))]
        fn init(this: Allocated<Self>) -> Retained<Self> {
            // SAFETY: this is NSObject's initialiser.
            unsafe { msg_send![super(this.set_ivars(Clock::default())), init] }
        }

        #[unsafe(method(step:))]
        fn step(&self, _link: &CADisplayLink) {
            let gamepad = gamepad::read();
            queue().push(Event::Gamepad(gamepad));
            let resting = queue().rest_left(Instant::now()).is_some();
            if !resting {
                self.draw_frame();
            }
        }
    }

    unsafe impl NSObjectProtocol for SceneDelegate {}

    unsafe impl UISceneDelegate for SceneDelegate {
        #[unsafe(method(scene:willConnectToSession:options:))]
        fn will_connect(&self, scene: &UIScene, _: &UISceneSession, _: &UISceneConnectionOptions) {
            if let Some(scene) = scene.downcast_ref::<UIWindowScene>() {
                connect(scene);
            }
        }

        #[unsafe(method(sceneDidBecomeActive:))]
        fn did_become_active(&self, _scene: &UIScene) {
            self.resume();
        }

        #[unsafe(method(sceneWillResignActive:))]
        fn will_resign_active(&self, _scene: &UIScene) {
            self.pause();
        }
    }

    unsafe impl UIWindowSceneDelegate for SceneDelegate {}
);

impl SceneDelegate {
    fn resume(&self) {
        audio_session().handle(AudioEvent::AppBecameActive);
        holds::set_active(true);
        queue().push(Event::Resume);
        self.ivars().link.borrow_mut().get_or_insert_with(|| {
            // SAFETY: `step:` takes the link, and the main run loop belongs to this thread.
            unsafe {
                let link = CADisplayLink::displayLinkWithTarget_selector(self, sel!(step:));
                link.setPreferredFrameRateRange(CAFrameRateRange {
                    minimum: FRAMES_PER_SECOND,
                    maximum: FRAMES_PER_SECOND,
                    preferred: FRAMES_PER_SECOND,
                });
                link.addToRunLoop_forMode(&NSRunLoop::mainRunLoop(), NSRunLoopCommonModes);
                link
            }
        });
    }

    fn pause(&self) {
        let Some(link) = self.ivars().link.take() else { return };
        link.invalidate();
        holds::set_active(false);
        queue().push(Event::Pause);
        // Drawing is still allowed here, and this frame delivers the pause.
        self.draw_frame();
        // iOS ends an app whose OpenGL commands reach the GPU in the background.
        // SAFETY: the frame above loaded the functions, and left the context current.
        unsafe { miniquad::gl::glFinish() };
    }

    fn draw_frame(&self) {
        gl_view().display();
        let frames = self.ivars().frames.get().wrapping_add(1);
        self.ivars().frames.set(frames);
        if frames.is_multiple_of(FRAMES_BETWEEN_WAKES) {
            let application = UIApplication::sharedApplication(self.mtm());
            // SAFETY: miniquad never frees its delegate. This only repeats that it is paused.
            if let Some(miniquad) = unsafe { application.delegate() } {
                #[expect(deprecated, reason = "miniquad has only the life cycle before scenes")]
                miniquad.applicationWillResignActive(&application);
            }
        }
    }
}

/// Shows the game in the scene. iOS may connect a new scene after a long absence.
fn connect(scene: &UIWindowScene) {
    thread_local! {
        static WINDOW: OnceCell<Retained<UIWindow>> = const { OnceCell::new() };
    }
    let window = WINDOW.with(|window| window.get_or_init(|| open_window(scene)).clone());
    window.setWindowScene(Some(scene));
    window.makeKeyAndVisible();
}

/// miniquad's window is older than the scene, so it may have neither its size nor its orientation.
fn open_window(scene: &UIWindowScene) -> Retained<UIWindow> {
    // miniquad replaced the hook as it started.
    crash::install_hook();
    let window = UIWindow::initWithWindowScene(UIWindow::alloc(scene.mtm()), scene);
    view::fill(&window, &take_gl_view());
    window
}

fn take_gl_view() -> Retained<GlView> {
    let gl_view = gl_view();
    // Otherwise UIKit also draws it whenever it likes, even in the background.
    gl_view.set_enable_set_needs_display(false);
    // Before the first frame, in which miniquad notes the framebuffer that it is to draw to.
    if MULTISAMPLE.load(Ordering::Relaxed) {
        gl_view.set_drawable_multisample(FOUR_SAMPLES);
    }
    if let Some(window) = gl_view.window() {
        window.setHidden(true);
    }
    // The controller stays in miniquad's window, because UIKit ends an app that launches without one.
    let owner = gl_view.nextResponder().and_then(|next| next.downcast::<UIViewController>().ok());
    if let Some(owner) = owner {
        owner.setView(Some(&UIView::new(gl_view.mtm())));
    }
    gl_view
}
