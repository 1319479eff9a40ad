package rig;

import android.content.ContentProvider;
import android.hardware.SensorEvent;
import android.net.Uri;
import android.view.View;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Scanner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** One process of the app. It answers each line of input with "done", or "refused" and the cause. */
public final class Rig {
    /** How long anything may take before the app counts as stuck. */
    static final int PATIENCE_S = Integer.getInteger("rig.patienceS");

    private Rig() {}

    public static void main(String[] none) throws InterruptedException {
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> Device.crash(error));
        Native.loadGame();
        new Thread(Rig::readCommands).start();
        for (;;) {
            Device.MAIN_QUEUE.take().run();
        }
    }

    private static void readCommands() {
        for (Scanner input = new Scanner(System.in); input.hasNextLine(); ) {
            String[] command = (input.nextLine() + " ").split(" ", 2);
            try {
                obey(command[0], command[1].strip());
                System.out.print("done\n");
            } catch (Refusal error) {
                System.out.print("refused " + error.getMessage() + "\n");
            } catch (NumberFormatException error) {
                System.out.print("refused a number is missing or malformed\n");
            } catch (InterruptedException error) {
                Device.crash(error);
            }
        }
        Runtime.getRuntime().halt(0);
    }

    private static void obey(String word, String rest) throws InterruptedException {
        switch (word) {
            case "sync" -> onMainThread(() -> {});
            case "see" -> Screen.elements().forEach(element -> Device.say("sees " + element));
            case "await" -> Screen.await(rest);
            case "measure" -> measure(Double.parseDouble(rest));
            case "down", "move" -> {
                String[] parts = (rest + " ").split(" ", 2);
                int finger = Integer.parseInt(parts[0]);
                float[] place = Screen.place(parts[1].strip());
                onMainThread(() -> Fingers.put(view(), finger, place));
            }
            default -> onMainThread(() -> act(word, rest));
        }
    }

    private static void act(String word, String rest) {
        switch (word) {
            case "up" -> Fingers.lift(view(), Integer.parseInt(rest));
            case "cancel" -> Fingers.cancel(view());
            case "pad" -> Gamepad.obey(Activities.living(), rest.split(" +"));
            case "back" -> back();
            case "type" -> type(rest);
            case "tilt" -> tilt(Math.toRadians(Double.parseDouble(rest)));
            case "screen" -> screen(rest.split(" +"));
            case "wifi" -> Device.wifi = Long.parseLong(rest);
            case "receive" -> receive();
            default -> {
                if (!rest.isEmpty() || !Activities.obey(word)) {
                    throw new Refusal("unknown command");
                }
            }
        }
    }

    private static void onMainThread(Runnable work) throws InterruptedException {
        try {
            CompletableFuture.runAsync(work, Device.MAIN_QUEUE::add).get(PATIENCE_S, TimeUnit.SECONDS);
        } catch (TimeoutException error) {
            throw new Refusal("the app is not responding");
        } catch (ExecutionException error) {
            if (error.getCause() instanceof RuntimeException cause) {
                throw cause;
            }
            Device.crash(error);
        }
    }

    private static View view() {
        return Activities.living().view;
    }

    private static void back() {
        if (Device.dialog != null) {
            Device.dialog.dismiss();
        } else {
            Activities.living().onBackPressed();
        }
    }

    private static void type(String text) {
        if (Device.dialog == null) {
            throw new Refusal("no dialog is open");
        }
        Device.dialog.accept(text);
    }

    /** Clockwise as the player sees it, with the phone leaning back. */
    private static void tilt(double angle) {
        if (Device.HELD.contains("sensor")) {
            SensorEvent event = new SensorEvent();
            event.values = new float[] {(float) (8 * Math.cos(angle)), (float) (8 * Math.sin(angle)), 5.7f};
            Device.sensor.onSensorChanged(event);
        }
    }

    private static void screen(String[] numbers) {
        Device.width = Integer.parseInt(numbers[0]);
        Device.height = Integer.parseInt(numbers[1]);
        Device.dpi = Integer.parseInt(numbers[2]);
        Device.notch = Integer.parseInt(numbers[3]);
        Activities.resize();
    }

    /** As the app that the player picks in the share sheet, which saves what it is lent. */
    public static void receive() {
        if (Device.shared == null) {
            throw new Refusal("nothing has been shared");
        }
        Uri uri = Device.shared.stream;
        ContentProvider files = (ContentProvider) Activities.construct("SharedFiles");
        try {
            Path copy = Files.createDirectories(Path.of("received")).resolve(uri.getLastPathSegment());
            Files.copy(files.openFile(uri, "r").file.toPath(), copy, StandardCopyOption.REPLACE_EXISTING);
        } catch (IOException error) {
            Device.crash(error);
        }
        Device.say("shared " + files.getType(uri) + " " + files.query(uri, null, null, null, null));
    }

    private static void measure(double seconds) throws InterruptedException {
        if (!(seconds > 0)) {
            throw new Refusal("it needs a number of seconds above 0");
        }
        long beforeMs = processorMs();
        Native.takeFrames();
        Native.takeSoundBuffers();
        Native.takePeak();
        Thread.sleep((long) (1000 * seconds));
        Device.say(String.format("%.1f frames/s, %d sound buffers, peak %.2f, processor %.0f%%, holds %s",
                Native.takeFrames() / seconds, Native.takeSoundBuffers(), Native.takePeak(),
                (processorMs() - beforeMs) / 10.0 / seconds, Device.HELD));
    }

    private static long processorMs() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis();
    }
}
