package android.os;

public final class PowerManager {
    /** API 21. */
    public native boolean isPowerSaveMode();

    /** API 29. */
    public native int getCurrentThermalStatus();
}
