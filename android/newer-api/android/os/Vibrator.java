package android.os;

import android.media.AudioAttributes;

public abstract class Vibrator {
    /** API 11. */
    public abstract boolean hasVibrator();

    /** API 26. */
    public native void vibrate(VibrationEffect effect, AudioAttributes attributes);
}
