package android.os;

/** API 26. */
public abstract class VibrationEffect {
    public static native VibrationEffect createOneShot(long milliseconds, int amplitude);
}
