<?xml version="1.0" encoding="utf-8"?>
<!-- Two cars meet, seen from above. The iOS icon is the middle 72 units of this drawing. -->
<vector xmlns:android="http://schemas.android.com/apk/res/android"
    android:width="108dp"
    android:height="108dp"
    android:viewportWidth="108"
    android:viewportHeight="108">
    <path android:fillColor="#FFD23F" android:pathData="M54,23 L58,35 L69,28 L66,40 L79,40 L68,48 L54,55 L40,48 L29,40 L42,40 L39,28 L50,35 Z" />
    <path android:fillColor="#FFFFFF" android:pathData="M54,35 L56.5,42 L63,40 L59,47 L54,54 L49,47 L45,40 L51.5,42 Z" />
    <group android:translateX="41.5" android:translateY="62" android:rotation="28">
        <path android:fillColor="#05070D" android:pathData="M-9.5,-12 h19 v6 h-19 Z M-9.5,6 h19 v6 h-19 Z" />
        <path android:fillColor="#FF5A36" android:pathData="M-8,-11 Q-8,-16 -3,-16 L3,-16 Q8,-16 8,-11 L8,13 Q8,16 5,16 L-5,16 Q-8,16 -8,13 Z" />
        <path android:fillColor="#141B2D" android:pathData="M-6.2,-6 Q0,-8.5 6.2,-6 L5,-1 L-5,-1 Z M-5,8 L5,8 L5.8,11.5 L-5.8,11.5 Z" />
    </group>
    <group android:translateX="66.5" android:translateY="62" android:rotation="-28">
        <path android:fillColor="#05070D" android:pathData="M-9.5,-12 h19 v6 h-19 Z M-9.5,6 h19 v6 h-19 Z" />
        <path android:fillColor="#2EC4F0" android:pathData="M-8,-11 Q-8,-16 -3,-16 L3,-16 Q8,-16 8,-11 L8,13 Q8,16 5,16 L-5,16 Q-8,16 -8,13 Z" />
        <path android:fillColor="#141B2D" android:pathData="M-6.2,-6 Q0,-8.5 6.2,-6 L5,-1 L-5,-1 Z M-5,8 L5,8 L5.8,11.5 L-5.8,11.5 Z" />
    </group>
</vector>
