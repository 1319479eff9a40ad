package android.view;

public record KeyEvent(int getAction, int getKeyCode) {}
