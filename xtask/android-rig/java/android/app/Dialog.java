package android.app;

import android.content.DialogInterface;
import android.view.Window;
import android.widget.EditText;
import rig.Device;

public class Dialog implements DialogInterface {
    public String words = "";
    OnDismissListener onDismiss;
    OnClickListener onOk;
    EditText field;

    public Window getWindow() { return new Window(); }
    public boolean isShowing() { return Device.dialog == this; }
    public void setCanceledOnTouchOutside(boolean cancels) {}
    public void cancel() { dismiss(); }

    public void show() {
        Device.requireMainThread();
        Device.dialog = this;
        Device.say("dialog: " + words);
    }

    public void dismiss() {
        if (isShowing()) {
            Device.dialog = null;
            Device.MAIN_QUEUE.add(() -> onDismiss.onDismiss(this));
        }
    }

    /** The player types, if there is a field, and taps OK. */
    public void accept(String text) {
        if (field != null) {
            field.setText(text);
            onOk.onClick(this, BUTTON_POSITIVE);
        }
        dismiss();
    }
}
