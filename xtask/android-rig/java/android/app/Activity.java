package android.app;

import android.content.Context;
import android.content.Intent;
import android.os.Bundle;
import android.view.Display;
import android.view.KeyEvent;
import android.view.MotionEvent;
import android.view.SurfaceView;
import android.view.View;
import android.view.Window;
import android.view.WindowManager;
import rig.Activities;
import rig.Device;
import rig.Rig;

public class Activity extends Context {
    public SurfaceView view;
    public boolean isResumed;
    public volatile boolean isFinishing;
    public volatile boolean isDestroyed;

    public void onCreate(Bundle state) {}
    public void onResume() {}
    public void onPause() {}
    public void onDestroy() {}
    public void onWindowFocusChanged(boolean focused) {}
    public void onBackPressed() {}
    public boolean dispatchKeyEvent(KeyEvent event) { return false; }
    public boolean dispatchGenericMotionEvent(MotionEvent event) { return false; }
    public void setVolumeControlStream(int stream) {}
    public void setContentView(View content) { view = (SurfaceView) content; }
    public Window getWindow() { return new Window(); }
    public WindowManager getWindowManager() { return Display::new; }
    public boolean isFinishing() { return isFinishing; }

    public void finish() {
        isFinishing = true;
        later("close");
    }

    public boolean moveTaskToBack(boolean evenIfNotRoot) {
        Device.say("the task moves to the back");
        later("home");
        return true;
    }

    public void startActivity(Intent sheet) {
        Device.shared = sheet;
        later("pause");
        Device.MAIN_QUEUE.add(Rig::receive);
    }

    private void later(String word) {
        Device.MAIN_QUEUE.add(() -> {
            if (!isDestroyed) {
                Activities.obey(word);
            }
        });
    }
}
