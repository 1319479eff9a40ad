package shunt.android;

import android.app.Activity;
import android.content.ClipData;
import android.content.ClipboardManager;
import android.media.AudioManager;
import android.os.Bundle;
import android.os.Process;
import android.util.Log;
import android.view.SurfaceHolder;
import android.view.View;
import android.view.WindowManager;
import quad_native.QuadNative;

/**
 * Runs the game while it is in front and has a surface.
 *
 * <p>This takes the place of miniquad's activity, which swallows the back and volume keys, shrinks
 * the picture for the system bars, and lets the render thread spin when it has no surface.
 */
public final class GameActivity extends Activity implements SurfaceHolder.Callback {
    /** Also the name that {@code cargo android run} filters the log by. */
    static final String LOG_TAG = "shunt";

    private static final int REFRESH_RATE_HZ = 60;
    /** Well under the 5 s after which Android calls an app unresponsive. */
    private static final int LAST_FRAME_TIMEOUT_MS = 2000;

    static {
        System.loadLibrary("shunt");
    }

    private GameView view;
    private Phone phone;
    private boolean resumed;
    private boolean started;
    private boolean running;
    private boolean gameHasSurface;
    /** Both are 0 while there is no surface. */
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
        phone = new Phone(this, view);
        Game.attach(phone);
    }

    @Override
    protected void onResume() {
        super.onResume();
        resumed = true;
        updateRunning();
    }

    @Override
    protected void onPause() {
        resumed = false;
        updateRunning();
        super.onPause();
    }

    @Override
    protected void onDestroy() {
        super.onDestroy();
        // macroquad keeps its state in statics and cannot start twice in one process.
        Process.killProcess(Process.myPid());
    }

    @Override
    public void onWindowFocusChanged(boolean focused) {
        super.onWindowFocusChanged(focused);
        if (focused) {
            hideSystemBars();
        }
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
        if (running) {
            presentSurface();
        }
        updateRunning();
    }

    @Override
    public void surfaceDestroyed(SurfaceHolder holder) {
        width = 0;
        height = 0;
        updateRunning();
        if (gameHasSurface) {
            // miniquad spins if a frame is due when its surface goes.
            if (!Game.awaitLastFrame(LAST_FRAME_TIMEOUT_MS)) {
                Log.w(LOG_TAG, "the surface went while the game was busy");
            }
            QuadNative.surfaceOnSurfaceDestroyed();
            gameHasSurface = false;
        }
    }

    private void updateRunning() {
        boolean shouldRun = resumed && width > 0 && height > 0;
        if (running == shouldRun) {
            return;
        }
        running = shouldRun;
        phone.setRunning(running);
        Game.setRunning(running);
        if (running) {
            if (!started) {
                // Not sooner: miniquad spins until it gets its first surface.
                started = true;
                QuadNative.activityOnCreate(this);
            }
            presentSurface();
            QuadNative.activityOnResume();
        }
    }

    private void presentSurface() {
        if (!gameHasSurface) {
            gameHasSurface = true;
            QuadNative.surfaceOnSurfaceCreated(view.getHolder().getSurface());
        }
        QuadNative.surfaceOnSurfaceChanged(view.getHolder().getSurface(), width, height);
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

    // miniquad calls the rest by name, and a missing method would end the process.

    /** The game is always full screen. */
    public void setFullScreen(boolean fullScreen) {}

    /** Text is entered in a dialog, which brings its own keyboard. */
    public void showKeyboard(boolean show) {}

    public String getClipboardText() {
        ClipData clip = getSystemService(ClipboardManager.class).getPrimaryClip();
        if (clip == null || clip.getItemCount() == 0) {
            return null;
        }
        return clip.getItemAt(0).coerceToText(this).toString();
    }

    public void setClipboardText(String text) {
        getSystemService(ClipboardManager.class).setPrimaryClip(ClipData.newPlainText("Shunt", text));
    }
}
