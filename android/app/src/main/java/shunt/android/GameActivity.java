package shunt.android;

import android.app.Activity;
import android.media.AudioManager;
import android.os.Bundle;
import android.os.Process;
import android.util.Log;
import android.view.KeyEvent;
import android.view.MotionEvent;
import android.view.SurfaceHolder;
import android.view.View;
import android.view.WindowManager;
import quad_native.QuadNative;

/**
 * Lends the game a window. The game belongs to the process, and outlives each activity.
 *
 * <p>This takes the place of miniquad's activity, which swallows the back and volume keys, shrinks
 * the picture for the system bars, and lets the render thread spin when it has no surface.
 */
public final class GameActivity extends Activity implements SurfaceHolder.Callback, Lifecycle.Steps {
    /** Also the name that {@code cargo android run} filters the log by. */
    static final String LOG_TAG = "shunt";

    private static final int REFRESH_RATE_HZ = 60;

    static {
        System.loadLibrary("shunt");
    }

    private final Lifecycle lifecycle = new Lifecycle(this);
    private final Gamepad gamepad = new Gamepad();
    private GameView view;
    private Phone phone;
    private int width;
    private int height;

    @Override
    protected void onCreate(Bundle savedState) {
        super.onCreate(savedState);
        setVolumeControlStream(AudioManager.STREAM_MUSIC);
        askForRefreshRate();
        view = new GameView(this);
        view.getHolder().addCallback(this);
        setContentView(view);
        hideSystemBars();
        phone = Phone.get(this);
        phone.attach(this, view);
        lifecycle.report(Lifecycle.CREATED);
    }

    @Override
    protected void onResume() {
        super.onResume();
        lifecycle.report(Lifecycle.RESUMED);
    }

    @Override
    protected void onPause() {
        lifecycle.report(Lifecycle.PAUSED);
        super.onPause();
    }

    @Override
    protected void onDestroy() {
        super.onDestroy();
        Log.i(LOG_TAG, "activity destroyed");
        phone.detach(this);
        lifecycle.report(isFinishing() ? Lifecycle.FINISHED : Lifecycle.DESTROYED);
    }

    @Override
    public void onWindowFocusChanged(boolean focused) {
        super.onWindowFocusChanged(focused);
        if (focused) {
            hideSystemBars();
        }
    }

    @Override
    public boolean dispatchKeyEvent(KeyEvent event) {
        return gamepad.handle(event) || super.dispatchKeyEvent(event);
    }

    @Override
    public boolean dispatchGenericMotionEvent(MotionEvent event) {
        return gamepad.handle(event) || super.dispatchGenericMotionEvent(event);
    }

    /** The manifest opts out of predictive back, or this would not be called on Android 16. */
    @Override
    @SuppressWarnings("deprecation")
    public void onBackPressed() {
        Game.back();
    }

    @Override
    public void surfaceCreated(SurfaceHolder holder) {
        // surfaceChanged always follows, with the size.
    }

    @Override
    public void surfaceChanged(SurfaceHolder holder, int format, int newWidth, int newHeight) {
        width = newWidth;
        height = newHeight;
        view.reportScreen();
        lifecycle.report(width > 0 && height > 0 ? Lifecycle.SURFACE_CHANGED : Lifecycle.SURFACE_DESTROYED);
    }

    @Override
    public void surfaceDestroyed(SurfaceHolder holder) {
        lifecycle.report(Lifecycle.SURFACE_DESTROYED);
    }

    @Override
    public void setRunning(boolean running) {
        phone.setRunning(running);
    }

    @Override
    public void takeSurface() {
        QuadNative.surfaceOnSurfaceDestroyed();
    }

    @Override
    public void startGame() {
        QuadNative.activityOnCreate(new MiniquadCallbacks(getApplicationContext()));
    }

    @Override
    public void giveSurface() {
        QuadNative.surfaceOnSurfaceCreated(view.getHolder().getSurface());
    }

    @Override
    public void reportSize() {
        QuadNative.surfaceOnSurfaceChanged(view.getHolder().getSurface(), width, height);
    }

    @Override
    public void endProcess() {
        // macroquad keeps its state in statics and cannot start twice in one process.
        Process.killProcess(Process.myPid());
    }

    /** A faster screen would only cost battery. */
    @SuppressWarnings("deprecation")
    private void askForRefreshRate() {
        WindowManager.LayoutParams layout = getWindow().getAttributes();
        layout.preferredRefreshRate = REFRESH_RATE_HZ;
        // Older versions match the screen's own rates bit for bit, so 60 would miss 60.000004.
        for (float rate : getWindowManager().getDefaultDisplay().getSupportedRefreshRates()) {
            if (Math.round(rate) == REFRESH_RATE_HZ) {
                layout.preferredRefreshRate = rate;
            }
        }
        getWindow().setAttributes(layout);
    }

    /** These flags are deprecated, but they are the one way that every supported version has. */
    @SuppressWarnings("deprecation")
    private void hideSystemBars() {
        getWindow().getDecorView().setSystemUiVisibility(View.SYSTEM_UI_FLAG_IMMERSIVE_STICKY
                | View.SYSTEM_UI_FLAG_FULLSCREEN
                | View.SYSTEM_UI_FLAG_HIDE_NAVIGATION
                | View.SYSTEM_UI_FLAG_LAYOUT_FULLSCREEN
                | View.SYSTEM_UI_FLAG_LAYOUT_HIDE_NAVIGATION);
    }
}
