package android.view;

import java.util.List;
import java.util.Map;

public record MotionEvent(
        int getActionMasked, int getActionIndex, List<Integer> ids, List<float[]> places, Map<Integer, Float> axes) {
    private static final int JOYSTICK = 0x01000010;

    public boolean isFromSource(int source) { return source == JOYSTICK && !axes.isEmpty(); }
    public float getAxisValue(int axis) { return axes.getOrDefault(axis, 0f); }
    public int getFlags() { return 0; }
    public int getPointerCount() { return ids.size(); }
    public int getPointerId(int index) { return ids.get(index); }
    public float getX(int index) { return places.get(index)[0]; }
    public float getY(int index) { return places.get(index)[1]; }
}
