//! The audio session, which decides whether the mixer's queue may run.

use std::ptr::NonNull;
use std::sync::Once;
use std::sync::atomic::Ordering;

use block2::RcBlock;
use objc2_avf_audio::{
    AVAudioSession, AVAudioSessionCategoryAmbient, AVAudioSessionInterruptionNotification,
};
use objc2_foundation::{NSNotification, NSNotificationCenter};

use crate::platform::sound::INTERRUPTIONS;

/// Asks for the speaker, which iOS may refuse during a call. The player's own music goes on.
pub(in crate::platform) fn sound_is_available() -> bool {
    static WATCHING: Once = Once::new();
    WATCHING.call_once(count_interruptions);
    // SAFETY: the category is the framework's own constant, and the calls have no preconditions.
    unsafe {
        let session = AVAudioSession::sharedInstance();
        AVAudioSessionCategoryAmbient
            .map_or(Ok(()), |ambient| session.setCategory_error(ambient))
            .and_then(|()| session.setActive_error(true))
            .is_ok()
    }
}

fn count_interruptions() {
    let count = RcBlock::new(|_: NonNull<NSNotification>| {
        INTERRUPTIONS.fetch_add(1, Ordering::Relaxed);
    });
    // SAFETY: the block can run on any thread. The centre keeps it, and its observer, for ever.
    unsafe {
        NSNotificationCenter::defaultCenter().addObserverForName_object_queue_usingBlock(
            AVAudioSessionInterruptionNotification,
            None,
            None,
            &count,
        );
    }
}
