package rig;

import android.view.MotionEvent;
import android.view.View;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reports fingers as Android does: every event lists all that are down. Main thread only. */
final class Fingers {
    private static final int DOWN = 0;
    private static final int UP = 1;
    private static final int MOVE = 2;
    private static final int CANCEL = 3;
    private static final int POINTER_DOWN = 5;
    private static final int POINTER_UP = 6;

    private static final Map<Integer, float[]> PLACES = new TreeMap<>();

    private Fingers() {}

    /** Puts a finger down, or moves it if it is down. */
    static void put(View view, int finger, float[] place) {
        boolean wasDown = PLACES.put(finger, place) != null;
        report(view, wasDown ? MOVE : PLACES.size() == 1 ? DOWN : POINTER_DOWN, finger);
    }

    static void lift(View view, int finger) {
        if (PLACES.containsKey(finger)) {
            report(view, PLACES.size() == 1 ? UP : POINTER_UP, finger);
            PLACES.remove(finger);
        }
    }

    static void cancel(View view) {
        if (!PLACES.isEmpty()) {
            report(view, CANCEL, PLACES.keySet().iterator().next());
            PLACES.clear();
        }
    }

    private static void report(View view, int action, int finger) {
        List<Integer> ids = List.copyOf(PLACES.keySet());
        view.onTouchEvent(new MotionEvent(action, ids.indexOf(finger), ids, List.copyOf(PLACES.values()), Map.of()));
    }
}
