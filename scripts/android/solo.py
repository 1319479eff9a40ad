"""The first launch, driving by two thumbs and by tilt, the back button, and a crash notice."""

from phone import SMALL_SCREEN, Element, Phone, require, run

NOTCH = 90
NAME = "小明 Zoë"
GRASS = "g > r + 0.1 && g > b + 0.1"
LIT = "r > 0.7 && g > 0.5 && b < 0.4"
# On the island's start line, the road is there, the grass to the left and a barrier to the right.
RIGHT_OF_THE_CAR = Element("picture", 375, 190, 415, 220, "")


def first_launch(phone: Phone) -> None:
    phone.do(f"screen 1200 540 200 {NOTCH}; launch; await What is your name?")
    phone.await_picture()
    phone.do("tap Name; await Your name; back; await Skip; tap Name; await Your name")
    phone.do(f"type {NAME}; await {NAME}; tap Next; tap Learn to drive; await Hold GO")
    require(min(it.left for it in phone.sees()) >= NOTCH, "the notch hides something")
    phone.do("screen 1200 540 200 0")
    phone.wait("the controls take the notch's room", lambda: phone.control("Left").left < NOTCH)
    phone.do(f"down 0 Throttle; await Tap DRIFT; up 0; tap Skip; await Play solo; kill; {SMALL_SCREEN}; launch; await Play solo")
    require(NAME in phone.words(), "a kill lost the name")
    phone.report("the first launch keeps clear of the notch, and the name is kept")


def require_turn_to_the_left(phone: Phone) -> None:
    phone.wait("the car is on the grass", lambda: phone.share_of(GRASS, RIGHT_OF_THE_CAR) > 0.8)
    require(phone.speed() < 100, "the car went straight on, and left the road at the bend")


def require_turn_to_the_right(phone: Phone) -> None:
    phone.wait("the car moves", lambda: phone.speed() > 15)
    phone.wait("the barrier stops it", lambda: phone.speed() < 10)
    require(phone.share_of(GRASS, RIGHT_OF_THE_CAR) < 0.5, "the car stopped on the grass")


def two_thumbs(phone: Phone) -> None:
    phone.do("tap Play solo; tap Free roam")
    phone.step_to("Bots", "0")
    phone.do("tap Start; await km/h")
    require(phone.share_of(GRASS, RIGHT_OF_THE_CAR) < 0.2, "the car does not start on the road")
    pads = [phone.control(name) for name in ["Left", "Right", "Throttle"]]
    phone.do("down 0 Left; down 1 Throttle")
    require_turn_to_the_left(phone)
    require([phone.share_of(LIT, pad) > 0.4 for pad in pads] == [True, False, True], "the wrong pads are lit")
    phone.do("up 0")
    phone.wait("only the throttle is lit", lambda: [phone.share_of(LIT, pad) > 0.4 for pad in pads] == [False, False, True])
    load = phone.measure(1)
    require(0 < load.sound_peak <= 1 and load.holds == {"screen"}, f"driving is silent, or lets the screen sleep: {load}")
    phone.do("up 1; back; tap Restart; down 0 Right; down 1 Throttle")
    require_turn_to_the_right(phone)
    require(any("vibrates" in line for line in phone.output), "the crash was not felt")
    phone.do("cancel")
    phone.report("two thumbs steer and drive, with sound and vibration")


def tilt(phone: Phone) -> None:
    for degrees, require_turn in [(-30, require_turn_to_the_left), (30, require_turn_to_the_right)]:
        phone.do("back; tap Settings; tap Tilt; back; tap Restart")
        phone.wait("the sensor is on", lambda: "sensor" in phone.measure(0.2).holds)
        phone.do(f"tilt {degrees}")
        phone.wait("the arrows have gone", lambda: all(it.name != "Left" for it in phone.sees()))
        phone.do("down 0 Throttle")
        require_turn(phone)
        phone.do("up 0")
    phone.report("tilt steers both ways")


def pausing(phone: Phone) -> None:
    phone.do("back; await Paused")
    phone.wait("the pause menu lets go of the screen and the sensor", lambda: not phone.measure(0.5).holds, 10)
    phone.do("tap Restart; down 0 Throttle")
    phone.wait("the car is fast", lambda: phone.speed() > 40)
    phone.do("home")
    phone.require_idle("after driving")
    phone.do("return; await Paused; tap Drive on")
    require(phone.speed() > 5, "the game went on in the background")
    phone.do("back; tap Leave the match; await You left; back; await Play solo")
    require("moves to the back" in phone.do("back; wait 2"), "back does not leave the title screen")
    phone.require_idle("after going back")
    phone.report("solo play comes back paused, and back leads out a screen at a time")


def crash_notice(phone: Phone) -> None:
    phone.do("close; sh echo The cause > storage/no_backup/panic.txt")
    phone.do("launch; await Shunt crashed last time; await The cause; back; await Play solo")
    require(any("ends its process" in line for line in phone.output), "closing left the process running")
    phone.report("closing ends the process, and a saved crash report is shown")


def check(phone: Phone) -> None:
    for part in [first_launch, two_thumbs, tilt, pausing, crash_notice]:
        part(phone)


run("solo", check)
