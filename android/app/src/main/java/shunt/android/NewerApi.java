package shunt.android;

/** Constants that the API 23 library of {@code cargo xtask apk} lacks, with their documented values. */
final class NewerApi {
    /** {@code MotionEvent.FLAG_CANCELED}, API 33. */
    static final int MOTION_FLAG_CANCELED = 0x20;

    /** {@code WifiManager.WIFI_MODE_FULL_LOW_LATENCY}, API 29. */
    static final int WIFI_MODE_FULL_LOW_LATENCY = 4;

    private NewerApi() {}
}
