package shunt.android;

import android.content.Context;
import android.content.Intent;
import android.content.IntentFilter;
import android.net.TrafficStats;
import android.os.BatteryManager;
import android.os.Build;
import android.os.PowerManager;
import android.os.Process;
import android.provider.Settings;
import java.util.Arrays;

/** Raw readings of battery, heat, brightness and traffic, laid out as {@link Host} says. */
final class Readings {
    /** Android's answer for a property that the battery does not report. */
    private static final int MISSING = Integer.MIN_VALUE;
    private static final double FULL_BRIGHTNESS = 255;

    private Readings() {}

    static double[] take(Context context) {
        double[] readings = new double[Host.READING_COUNT];
        Arrays.fill(readings, Double.NaN);
        readBattery(context, readings);
        PowerManager power = context.getSystemService(PowerManager.class);
        readings[Host.LOW_POWER_MODE] = power.isPowerSaveMode() ? 1 : 0;
        if (Build.VERSION.SDK_INT >= 29) {
            readings[Host.THERMAL_STATUS] = power.getCurrentThermalStatus();
        }
        int brightness = Settings.System.getInt(
                context.getContentResolver(), Settings.System.SCREEN_BRIGHTNESS, MISSING);
        readings[Host.BRIGHTNESS] = known(brightness) / FULL_BRIGHTNESS;
        readings[Host.SENT_BYTES] = count(TrafficStats.getUidTxBytes(Process.myUid()));
        readings[Host.RECEIVED_BYTES] = count(TrafficStats.getUidRxBytes(Process.myUid()));
        return readings;
    }

    private static void readBattery(Context context, double[] readings) {
        // Without a receiver this only fetches the system's latest broadcast.
        Intent state = context.registerReceiver(null, new IntentFilter(Intent.ACTION_BATTERY_CHANGED));
        if (state == null || !state.getBooleanExtra(BatteryManager.EXTRA_PRESENT, true)) {
            return;
        }
        readings[Host.BATTERY_PERCENT] = 100
                * count(state.getIntExtra(BatteryManager.EXTRA_LEVEL, MISSING))
                / count(state.getIntExtra(BatteryManager.EXTRA_SCALE, MISSING));
        readings[Host.BATTERY_VOLTAGE_MV] =
                count(state.getIntExtra(BatteryManager.EXTRA_VOLTAGE, MISSING));
        readings[Host.BATTERY_TEMPERATURE_C] =
                known(state.getIntExtra(BatteryManager.EXTRA_TEMPERATURE, MISSING)) / 10;
        // Each kind of charger has its own number above 0.
        readings[Host.CHARGING] =
                Math.signum(count(state.getIntExtra(BatteryManager.EXTRA_PLUGGED, MISSING)));

        BatteryManager battery = context.getSystemService(BatteryManager.class);
        readings[Host.BATTERY_CURRENT] =
                known(battery.getIntProperty(BatteryManager.BATTERY_PROPERTY_CURRENT_NOW));
        // A running phone is not empty: 0 means that it has no counter.
        int charge = battery.getIntProperty(BatteryManager.BATTERY_PROPERTY_CHARGE_COUNTER);
        readings[Host.BATTERY_CHARGE_UAH] = charge > 0 ? charge : Double.NaN;
    }

    private static double known(int value) {
        return value == MISSING ? Double.NaN : value;
    }

    private static double count(long value) {
        return value < 0 ? Double.NaN : value;
    }
}
