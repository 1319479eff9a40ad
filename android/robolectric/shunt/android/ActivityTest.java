package shunt.android;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotSame;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertSame;
import static org.junit.Assert.assertTrue;
import static org.robolectric.Shadows.shadowOf;

import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.content.pm.ApplicationInfo;
import android.content.pm.PackageManager;
import android.graphics.Insets;
import android.graphics.Rect;
import android.graphics.drawable.AdaptiveIconDrawable;
import android.view.DisplayCutout;
import android.view.InputDevice;
import android.view.KeyEvent;
import android.view.MotionEvent;
import android.view.View;
import android.view.WindowInsets;
import android.view.WindowManager;
import java.util.List;
import org.junit.Test;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.annotation.Config;
import org.robolectric.util.ReflectionHelpers;
import org.robolectric.util.ReflectionHelpers.ClassParameter;

/** The activity and its view. Older levels need the calls that newer ones deprecate. */
@SuppressWarnings("deprecation")
public class ActivityTest extends Launched {
    private static final int SECOND = 1 << MotionEvent.ACTION_POINTER_INDEX_SHIFT;

    @Test
    public void theLauncherFindsALandscapeGameWithItsNameAndIcon() {
        PackageManager packages = application.getPackageManager();
        Intent launch = packages.getLaunchIntentForPackage(application.getPackageName());
        ActivityInfo found = launch.resolveActivityInfo(packages, 0);
        assertEquals(GameActivity.class.getName(), found.name);
        assertEquals(ActivityInfo.SCREEN_ORIENTATION_SENSOR_LANDSCAPE, found.screenOrientation);
        assertEquals(ApplicationInfo.CATEGORY_GAME, found.applicationInfo.category);
        assertEquals("Shunt", application.getString(found.applicationInfo.labelRes));
        assertTrue(application.getDrawable(found.applicationInfo.icon) instanceof AdaptiveIconDrawable);
    }

    @Test
    public void itOpensWithoutBarsAndReportsItsLife() {
        assertNull(activity.get().getActionBar());
        int flags = activity.get().getWindow().getDecorView().getSystemUiVisibility();
        assertTrue((flags & View.SYSTEM_UI_FLAG_IMMERSIVE_STICKY) != 0);
        assertEquals(60, activity.get().getWindow().getAttributes().preferredRefreshRate, 0.5);
        activity.get().finish();
        activity.pause().stop().destroy();
        FakeGame.events.removeAll(List.of(Lifecycle.SURFACE_CHANGED, Lifecycle.SURFACE_DESTROYED));
        assertEquals(
                List.of(Lifecycle.CREATED, Lifecycle.RESUMED, Lifecycle.PAUSED, Lifecycle.FINISHED),
                FakeGame.events);
    }

    @Test
    public void darkModeAndAnotherSizeKeepTheActivity() {
        GameActivity first = activity.get();
        RuntimeEnvironment.setQualifiers("+fr-w700dp-night");
        activity.configurationChange();
        assertSame(first, activity.get());
    }

    @Test
    public void aNewActivityKeepsTheScreenOnAsTheOldOneDid() {
        host.keepAwake(true);
        settle();
        GameView old = view();
        activity.recreate();
        assertNotSame(old, view());
        assertTrue(view().getKeepScreenOn());
        assertFalse(FakeGame.events.contains(Lifecycle.FINISHED));
        host.keepAwake(false);
        settle();
        assertFalse(view().getKeepScreenOn());
    }

    @Test
    public void backGoesToTheGameWhichMayThenLeave() {
        activity.get().dispatchKeyEvent(new KeyEvent(KeyEvent.ACTION_DOWN, KeyEvent.KEYCODE_BACK));
        activity.get().dispatchKeyEvent(new KeyEvent(KeyEvent.ACTION_UP, KeyEvent.KEYCODE_BACK));
        assertEquals(1, FakeGame.backs);
        host.leave();
        assertTrue(shadowOf(activity.get()).isTaskMovedToBack());
        assertFalse(activity.get().isFinishing());
    }

    @Test
    public void oneThumbStaysDownWhileTheOtherLifts() {
        touch(MotionEvent.ACTION_DOWN, 0, 100);
        touch(MotionEvent.ACTION_POINTER_DOWN | SECOND, 0, 100, 900);
        touch(MotionEvent.ACTION_POINTER_UP | SECOND, 0, 100, 900);
        touch(MotionEvent.ACTION_MOVE, 0, 120);
        touch(MotionEvent.ACTION_CANCEL, 0, 120);
        assertEquals(
                List.of("0 down 100 500", "1 down 900 500", "1 up 900 500", "0 move 120 500", "0 cancel 120 500"),
                FakeGame.touches);
    }

    @Test
    @Config(sdk = {36, 37})
    public void aRejectedPalmIsNoTap() {
        touch(MotionEvent.ACTION_DOWN, 0, 100);
        touch(MotionEvent.ACTION_POINTER_DOWN | SECOND, 0, 100, 900);
        touch(MotionEvent.ACTION_POINTER_UP | SECOND, MotionEvent.FLAG_CANCELED, 100, 900);
        assertEquals(List.of("0 down 100 500", "1 down 900 500", "1 cancel 900 500"), FakeGame.touches);
    }

    @Test
    @Config(sdk = 26)
    public void barsThatCannotBeHiddenAreInsets() {
        view().dispatchApplyWindowInsets(ReflectionHelpers.callConstructor(
                WindowInsets.class, ClassParameter.from(Rect.class, new Rect(0, 72, 144, 0))));
        assertEquals(List.of(0, 72, 144, 0), FakeGame.insets);
        assertEquals(480 / 25.4, FakeGame.pixelsPerMm, 0.1);
    }

    @Test
    @Config(sdk = {36, 37})
    public void thePictureGoesUnderANotchWhichIsAnInset() {
        int mode = activity.get().getWindow().getAttributes().layoutInDisplayCutoutMode;
        assertEquals(WindowManager.LayoutParams.LAYOUT_IN_DISPLAY_CUTOUT_MODE_SHORT_EDGES, mode);
        Rect notch = new Rect(0, 400, 110, 680);
        view().dispatchApplyWindowInsets(new WindowInsets.Builder()
                .setInsets(WindowInsets.Type.navigationBars(), Insets.of(0, 0, 0, 48))
                .setDisplayCutout(new DisplayCutout(Insets.of(110, 0, 0, 0), notch, null, null, null))
                .build());
        assertEquals(List.of(110, 0, 0, 48), FakeGame.insets);
        assertEquals(480 / 25.4, FakeGame.pixelsPerMm, 0.1);
    }

    @Test
    @Config(sdk = {36, 37})
    public void aSwipeFromEitherSideIsTheGamesAtAnySize() {
        assertEquals(List.of(new Rect(0, 0, 2400, 1080)), view().getSystemGestureExclusionRects());
        view().layout(0, 0, 1800, 1400);
        assertEquals(List.of(new Rect(0, 0, 1800, 1400)), view().getSystemGestureExclusionRects());
    }

    @Test
    public void aGamepadsKeysAndAxesAreOneStateWhichACancellationReleases() {
        activity.get().dispatchKeyEvent(new KeyEvent(KeyEvent.ACTION_DOWN, KeyEvent.KEYCODE_BUTTON_B));
        push(MotionEvent.ACTION_MOVE, InputDevice.SOURCE_MOUSE);
        push(MotionEvent.ACTION_MOVE, InputDevice.SOURCE_JOYSTICK);
        assertTrue(activity.get().dispatchKeyEvent(new KeyEvent(KeyEvent.ACTION_UP, KeyEvent.KEYCODE_BUTTON_B)));
        push(MotionEvent.ACTION_CANCEL, InputDevice.SOURCE_JOYSTICK);
        assertEquals(List.of("10 0.0", "10010000010 0.5", "10010000000 0.5", "0 0.0"), FakeGame.gamepads);
    }

    /** The left stick is half right, the right trigger is in, and the cross is up. */
    private void push(int action, int source) {
        MotionEvent.PointerProperties[] pointers = {new MotionEvent.PointerProperties()};
        MotionEvent.PointerCoords[] axes = {new MotionEvent.PointerCoords()};
        pointers[0].id = 0;
        axes[0].setAxisValue(MotionEvent.AXIS_X, 0.5f);
        axes[0].setAxisValue(MotionEvent.AXIS_GAS, 1);
        axes[0].setAxisValue(MotionEvent.AXIS_HAT_Y, -1);
        activity.get().dispatchGenericMotionEvent(
                MotionEvent.obtain(0, 0, action, 1, pointers, axes, 0, 0, 1, 1, 0, 0, source, 0));
    }

    /** There is one finger at each of `xs`. */
    private void touch(int action, int flags, int... xs) {
        MotionEvent.PointerProperties[] fingers = new MotionEvent.PointerProperties[xs.length];
        MotionEvent.PointerCoords[] places = new MotionEvent.PointerCoords[xs.length];
        for (int index = 0; index < xs.length; index++) {
            fingers[index] = new MotionEvent.PointerProperties();
            fingers[index].id = index;
            places[index] = new MotionEvent.PointerCoords();
            places[index].x = xs[index];
            places[index].y = 500;
        }
        activity.get().dispatchTouchEvent(
                MotionEvent.obtain(0, 0, action, xs.length, fingers, places, 0, 0, 1, 1, 0, 0, 0, flags));
    }
}
