package shunt.android;

/** Calls into the game, answered by crates/platform/src/android/bridge.rs. */
final class Game {
    static final int DOWN = 0;
    static final int MOVE = 1;
    static final int UP = 2;
    static final int CANCEL = 3;

    private Game() {}

    /** Only the first call counts. */
    static native void attach(Host host);

    /** Returns the steps that are due, once the game is ready for them. {@link Lifecycle} names both. */
    static native int activityEvent(int activity, int event);

    static native void touch(int finger, int phase, float x, float y);

    /** A bit for each button, and then the sticks, with y downwards. */
    static native void gamepadChanged(int buttons, float leftX, float leftY, float rightX, float rightY);

    static native void back();

    /** The text is null if the dialog was dismissed. */
    static native void textEntered(String text);

    static native void screenChanged(float pixelsPerMm, int left, int top, int right, int bottom);

    /** The direction of the sky: x to the picture's right, y to its top, z at the player. */
    static native void upwardChanged(float x, float y, float z);
}
