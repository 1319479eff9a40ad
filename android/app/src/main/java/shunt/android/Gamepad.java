package shunt.android;

import android.view.InputDevice;
import android.view.KeyEvent;
import android.view.MotionEvent;

/** Joins a gamepad's keys and axes into one state. Android cancels both when the pad or the focus goes. */
final class Gamepad {
    /** In the order of {@code Button} in crates/platform/src/gamepad.rs. */
    private static final int[] KEYS = {
        KeyEvent.KEYCODE_BUTTON_A, KeyEvent.KEYCODE_BUTTON_B, KeyEvent.KEYCODE_BUTTON_X, KeyEvent.KEYCODE_BUTTON_Y,
        KeyEvent.KEYCODE_BUTTON_L1, KeyEvent.KEYCODE_BUTTON_R1, KeyEvent.KEYCODE_BUTTON_L2, KeyEvent.KEYCODE_BUTTON_R2,
        KeyEvent.KEYCODE_BUTTON_SELECT, KeyEvent.KEYCODE_BUTTON_START,
        KeyEvent.KEYCODE_DPAD_UP, KeyEvent.KEYCODE_DPAD_DOWN, KeyEvent.KEYCODE_DPAD_LEFT, KeyEvent.KEYCODE_DPAD_RIGHT,
    };
    /** An axis counts as its key from here. */
    private static final float PRESSED = 0.25f;

    private int keys;
    /** Pads report their triggers and cross as keys, as axes, or as both. */
    private int axesAsKeys;
    private float[] sticks = new float[4];

    /** Returns whether the key is a gamepad's. Left unhandled, B would also go back. */
    boolean handle(KeyEvent event) {
        int bit = bit(event.getKeyCode());
        if (bit == 0) {
            return false;
        }
        keys = event.getAction() == KeyEvent.ACTION_DOWN ? keys | bit : keys & ~bit;
        report();
        return true;
    }

    boolean handle(MotionEvent event) {
        if (!event.isFromSource(InputDevice.SOURCE_JOYSTICK)) {
            return false;
        }
        float left = Math.max(axis(event, MotionEvent.AXIS_LTRIGGER), axis(event, MotionEvent.AXIS_BRAKE));
        float right = Math.max(axis(event, MotionEvent.AXIS_RTRIGGER), axis(event, MotionEvent.AXIS_GAS));
        float across = axis(event, MotionEvent.AXIS_HAT_X);
        float down = axis(event, MotionEvent.AXIS_HAT_Y);
        axesAsKeys = bitIf(left, KeyEvent.KEYCODE_BUTTON_L2) | bitIf(right, KeyEvent.KEYCODE_BUTTON_R2)
                | bitIf(-across, KeyEvent.KEYCODE_DPAD_LEFT) | bitIf(across, KeyEvent.KEYCODE_DPAD_RIGHT)
                | bitIf(-down, KeyEvent.KEYCODE_DPAD_UP) | bitIf(down, KeyEvent.KEYCODE_DPAD_DOWN);
        sticks = new float[] {
            axis(event, MotionEvent.AXIS_X), axis(event, MotionEvent.AXIS_Y),
            axis(event, MotionEvent.AXIS_Z), axis(event, MotionEvent.AXIS_RZ),
        };
        report();
        return true;
    }

    private void report() {
        Game.gamepadChanged(keys | axesAsKeys, sticks[0], sticks[1], sticks[2], sticks[3]);
    }

    /** A cancellation repeats the last values. */
    private static float axis(MotionEvent event, int axis) {
        return event.getActionMasked() == MotionEvent.ACTION_CANCEL ? 0 : event.getAxisValue(axis);
    }

    private static int bitIf(float push, int key) {
        return push > PRESSED ? bit(key) : 0;
    }

    private static int bit(int key) {
        for (int index = 0; index < KEYS.length; index++) {
            if (KEYS[index] == key) {
                return 1 << index;
            }
        }
        return 0;
    }
}
