package android.os;

public abstract class Vibrator {
    /** API 11. */
    public abstract boolean hasVibrator();

    /** API 26. */
    public native void vibrate(VibrationEffect effect);
}
