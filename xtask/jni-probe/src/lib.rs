//! The game's Android bridge with a stand-in for the game, which `Probe.java` drives.

#[expect(dead_code, reason = "the bridge shares its files with the rest of the platform layer")]
mod platform;

use jni::JNIEnv;
use jni::objects::{JClass, JString};
use jni::sys::jstring;

/// Does one thing that the game would, on a thread that Java has never seen, and describes the result.
#[unsafe(no_mangle)]
extern "system" fn Java_shunt_android_Probe_game(
    mut env: JNIEnv,
    _: JClass,
    action: JString,
) -> jstring {
    let action = String::from(env.get_string(&action).unwrap());
    let result = std::thread::spawn(move || platform::act(&action)).join().unwrap();
    env.new_string(result).unwrap().into_raw()
}
