<?xml version="1.0" encoding="utf-8"?>
<!-- Both builds add the identifier, version and SDK levels, from mobile.toml and Cargo.toml. -->
<manifest xmlns:android="http://schemas.android.com/apk/res/android">

    <!-- Any socket, even one that never leaves the local network. -->
    <uses-permission android:name="android.permission.INTERNET" />
    <!-- Finding the Wi-Fi network, to send through it and not through mobile data. -->
    <uses-permission android:name="android.permission.ACCESS_NETWORK_STATE" />
    <!-- Hearing other phones announce their matches. -->
    <uses-permission android:name="android.permission.CHANGE_WIFI_MULTICAST_STATE" />
    <!-- The low-latency Wi-Fi lock. -->
    <uses-permission android:name="android.permission.WAKE_LOCK" />
    <uses-permission android:name="android.permission.VIBRATE" />

    <!-- miniquad asks for version 2, and then draws with calls of version 3. -->
    <uses-feature android:glEsVersion="0x00030000" android:required="true" />
    <uses-feature android:name="android.hardware.touchscreen.multitouch.distinct" android:required="true" />
    <uses-feature android:name="android.hardware.gamepad" android:required="false" />
    <uses-feature android:name="android.hardware.wifi" android:required="false" />

    <!-- A backup restored to a second phone would give two players one identity. -->
    <application
        android:allowBackup="false"
        android:appCategory="game"
        android:enableOnBackInvokedCallback="false"
        android:icon="@mipmap/icon"
        android:label="@string/app_name"
        android:theme="@style/Game">

        <!-- Any other change recreates the activity, which pauses the game for a moment.
             Debian's framework resources lack `assetsPaths` and `grammaticalGender`. -->
        <activity
            android:name="shunt.android.GameActivity"
            android:configChanges="colorMode|density|fontScale|fontWeightAdjustment|keyboard|keyboardHidden|layoutDirection|locale|mcc|mnc|navigation|orientation|screenLayout|screenSize|smallestScreenSize|touchscreen|uiMode"
            android:exported="true"
            android:launchMode="singleTask"
            android:screenOrientation="sensorLandscape"
            android:windowSoftInputMode="adjustNothing">
            <intent-filter>
                <action android:name="android.intent.action.MAIN" />
                <category android:name="android.intent.category.LAUNCHER" />
            </intent-filter>
        </activity>

        <provider
            android:name="shunt.android.SharedFiles"
            android:authorities="${applicationId}.files"
            android:exported="false"
            android:grantUriPermissions="true" />
    </application>
</manifest>
