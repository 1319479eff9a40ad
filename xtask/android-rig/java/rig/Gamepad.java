package rig;

import android.app.Activity;
import android.view.KeyEvent;
import android.view.MotionEvent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A gamepad whose triggers and cross are axes, as an Xbox pad's are. Main thread only. */
final class Gamepad {
    private static final int KEY_DOWN = 0;
    private static final int KEY_UP = 1;
    private static final int MOVE = 2;
    private static final Map<String, Integer> KEYS =
            Map.of("A", 96, "B", 97, "X", 99, "Y", 100, "LB", 102, "RB", 103, "Start", 108, "Select", 109);
    private static final Map<String, Integer> AXES = Map.of(
            "LeftX", 0, "LeftY", 1, "RightX", 11, "RightY", 14, "CrossX", 15, "CrossY", 16, "LT", 17, "RT", 18);

    private static final Map<Integer, Float> PUSHES = new HashMap<>();

    private Gamepad() {}

    /** With no value, it presses and releases. */
    static void obey(Activity activity, String[] words) {
        String name = words[0];
        if (words.length == 1) {
            obey(activity, new String[] {name, "1"});
            obey(activity, new String[] {name, "0"});
        } else if (KEYS.containsKey(name)) {
            activity.dispatchKeyEvent(new KeyEvent(Float.parseFloat(words[1]) > 0 ? KEY_DOWN : KEY_UP, KEYS.get(name)));
        } else if (AXES.containsKey(name)) {
            PUSHES.put(AXES.get(name), Float.parseFloat(words[1]));
            activity.dispatchGenericMotionEvent(new MotionEvent(MOVE, 0, List.of(), List.of(), Map.copyOf(PUSHES)));
        } else {
            throw new Refusal("a gamepad has " + KEYS.keySet() + " and " + AXES.keySet());
        }
    }
}
