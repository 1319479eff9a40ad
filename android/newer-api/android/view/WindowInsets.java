package android.view;

/** API 20. */
public final class WindowInsets {
    public native int getSystemWindowInsetLeft();

    public native int getSystemWindowInsetTop();

    public native int getSystemWindowInsetRight();

    public native int getSystemWindowInsetBottom();

    /** API 28. */
    public native DisplayCutout getDisplayCutout();
}
