package shunt.android;

import android.app.AlertDialog;
import android.content.Context;
import android.content.DialogInterface;
import android.text.InputFilter;
import android.text.InputType;
import android.view.KeyEvent;
import android.view.WindowManager;
import android.view.inputmethod.EditorInfo;
import android.widget.EditText;
import android.widget.TextView;

/** Asks for one line with the system's own editor, so that every input method works. */
final class TextDialog implements DialogInterface.OnClickListener,
        DialogInterface.OnDismissListener, TextView.OnEditorActionListener {
    private final AlertDialog dialog;
    private final EditText field;
    private final int maxChars;
    private boolean accepted;

    TextDialog(Context context, String title, String text, int maxChars) {
        this.maxChars = maxChars;
        AlertDialog.Builder builder =
                new AlertDialog.Builder(context, android.R.style.Theme_Material_Dialog_Alert);
        field = new EditText(builder.getContext());
        field.setInputType(InputType.TYPE_CLASS_TEXT | InputType.TYPE_TEXT_FLAG_NO_SUGGESTIONS);
        field.setImeOptions(EditorInfo.IME_ACTION_DONE);
        // The filter counts UTF-16 units, of which an emoji has two, and also cuts the present text.
        field.setFilters(new InputFilter[] {new InputFilter.LengthFilter(2 * maxChars)});
        field.setHint(title);
        field.setText(text);
        field.setSelectAllOnFocus(true);
        field.setOnEditorActionListener(this);
        dialog = builder.setTitle(title)
                .setView(field)
                .setPositiveButton(android.R.string.ok, this)
                .setNegativeButton(android.R.string.cancel, null)
                .setOnDismissListener(this)
                .create();
        // A tap that is meant for the screen behind would throw away what was typed.
        dialog.setCanceledOnTouchOutside(false);
    }

    AlertDialog show() {
        dialog.getWindow().setSoftInputMode(WindowManager.LayoutParams.SOFT_INPUT_STATE_ALWAYS_VISIBLE);
        dialog.show();
        field.requestFocus();
        return dialog;
    }

    @Override
    public void onClick(DialogInterface clicked, int button) {
        accepted = true;
    }

    @Override
    public boolean onEditorAction(TextView view, int action, KeyEvent event) {
        accepted = true;
        dialog.dismiss();
        return true;
    }

    @Override
    public void onDismiss(DialogInterface dismissed) {
        String text = field.getText().toString();
        int kept = Math.min(maxChars, text.codePointCount(0, text.length()));
        Game.textEntered(accepted ? text.substring(0, text.offsetByCodePoints(0, kept)) : null);
    }
}
