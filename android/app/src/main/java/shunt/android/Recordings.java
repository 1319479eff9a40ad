package shunt.android;

import android.content.ClipData;
import android.content.ContentProvider;
import android.content.ContentValues;
import android.content.Context;
import android.content.Intent;
import android.database.Cursor;
import android.database.MatrixCursor;
import android.net.Uri;
import android.os.ParcelFileDescriptor;
import android.provider.OpenableColumns;
import java.io.File;
import java.io.FileNotFoundException;

/** Lends one recording, read-only, to the app that the player picks in the share sheet. */
public final class Recordings extends ContentProvider {
    /** On shared storage if there is any, because {@code adb pull} cannot reach private files. */
    static File folder(Context context) {
        File shared = context.getExternalFilesDir(null);
        return new File(shared != null ? shared : context.getFilesDir(), "recordings");
    }

    static Intent shareSheet(Context context, String name) {
        Uri uri = new Uri.Builder()
                .scheme("content")
                .authority(context.getPackageName() + ".recordings")
                .appendPath(name)
                .build();
        Intent send = new Intent(Intent.ACTION_SEND)
                .setType(typeOf(name))
                .putExtra(Intent.EXTRA_STREAM, uri)
                .addFlags(Intent.FLAG_GRANT_READ_URI_PERMISSION);
        send.setClipData(ClipData.newRawUri(name, uri));
        return Intent.createChooser(send, null);
    }

    @Override
    public boolean onCreate() {
        return true;
    }

    @Override
    public String getType(Uri uri) {
        return typeOf(String.valueOf(uri.getLastPathSegment()));
    }

    @Override
    public ParcelFileDescriptor openFile(Uri uri, String mode) throws FileNotFoundException {
        File file = fileAt(uri);
        if (file == null || !"r".equals(mode)) {
            throw new FileNotFoundException(uri + " cannot be opened in mode " + mode);
        }
        return ParcelFileDescriptor.open(file, ParcelFileDescriptor.MODE_READ_ONLY);
    }

    @Override
    public Cursor query(Uri uri, String[] columns, String selection, String[] arguments, String order) {
        String[] usual = {OpenableColumns.DISPLAY_NAME, OpenableColumns.SIZE};
        MatrixCursor cursor = new MatrixCursor(columns != null ? columns : usual);
        File file = fileAt(uri);
        if (file != null) {
            // A column that was not asked for is skipped, and an unknown one stays null.
            cursor.newRow()
                    .add(OpenableColumns.DISPLAY_NAME, file.getName())
                    .add(OpenableColumns.SIZE, file.length());
        }
        return cursor;
    }

    @Override
    public Uri insert(Uri uri, ContentValues values) {
        throw new UnsupportedOperationException("recordings are read-only");
    }

    @Override
    public int update(Uri uri, ContentValues values, String selection, String[] arguments) {
        throw new UnsupportedOperationException("recordings are read-only");
    }

    @Override
    public int delete(Uri uri, String selection, String[] arguments) {
        throw new UnsupportedOperationException("recordings are read-only");
    }

    /** Null unless the address names a file directly inside the folder. */
    private File fileAt(Uri uri) {
        String name = uri.getLastPathSegment();
        if (name == null || name.contains("/")) {
            return null;
        }
        File file = new File(folder(getContext()), name);
        return file.isFile() ? file : null;
    }

    private static String typeOf(String name) {
        return name.endsWith(".html") ? "text/html" : "application/octet-stream";
    }
}
