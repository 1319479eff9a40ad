package shunt.android;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.robolectric.annotation.Implementation;
import org.robolectric.annotation.Implements;

/** Takes the place of the Rust library, and notes what it is told. */
@Implements(className = "shunt.android.Game", isInAndroidSdk = false)
public class FakeGame {
    private static final int PAUSE = 1;
    private static final int RESUME = 4;

    static Host host;
    static final List<Integer> events = new ArrayList<>();
    static final List<String> touches = new ArrayList<>();
    static final List<String> texts = new ArrayList<>();
    static final List<String> gamepads = new ArrayList<>();
    static int backs;
    static float pixelsPerMm;
    static List<Integer> insets;
    static float[] upward;

    static void forget() {
        events.clear();
        touches.clear();
        texts.clear();
        gamepads.clear();
        backs = 0;
        insets = null;
        upward = null;
    }

    @Implementation
    protected static void attach(Host attached) {
        host = attached;
    }

    @Implementation
    protected static int activityEvent(int activity, int event) {
        events.add(event);
        return event == Lifecycle.RESUMED ? RESUME : event == Lifecycle.PAUSED ? PAUSE : 0;
    }

    @Implementation
    protected static void touch(int finger, int phase, float x, float y) {
        String[] phases = {"down", "move", "up", "cancel"};
        touches.add(finger + " " + phases[phase] + " " + (int) x + " " + (int) y);
    }

    @Implementation
    protected static void gamepadChanged(int buttons, float leftX, float leftY, float rightX, float rightY) {
        gamepads.add(Integer.toBinaryString(buttons) + " " + leftX);
    }

    @Implementation
    protected static void back() {
        backs++;
    }

    @Implementation
    protected static void textEntered(String text) {
        texts.add(text);
    }

    @Implementation
    protected static void screenChanged(float density, int left, int top, int right, int bottom) {
        pixelsPerMm = density;
        insets = Arrays.asList(left, top, right, bottom);
    }

    @Implementation
    protected static void upwardChanged(float x, float y, float z) {
        upward = new float[] {x, y, z};
    }
}
