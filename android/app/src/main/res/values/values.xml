<?xml version="1.0" encoding="utf-8"?>
<resources>
    <string name="app_name">Shunt</string>
    <color name="night">#141B2D</color>

    <style name="FullScreen" parent="@android:style/Theme.Material.NoActionBar.Fullscreen">
        <item name="android:windowBackground">@color/night</item>
    </style>

    <style name="Game" parent="FullScreen" />
</resources>
