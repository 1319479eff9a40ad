"""From the first launch to driving, and out again, with nothing but a gamepad."""

from phone import SMALL_SCREEN, Phone, require, run


def check(phone: Phone) -> None:
    phone.do(f"{SMALL_SCREEN}; launch; await What is your name?; pad Start; await Learn to drive")
    phone.do("pad A; await Hold RT; pad RT 1; pad LeftX 0.4; await Tap X in a turn")
    require(all(it.name != "Throttle" for it in phone.sees()), "the pedals still show")
    phone.do("shot driving; pad LeftX 0; pad RT 0; pad Start; await Paused")
    for _ in range(3):
        phone.do("pad CrossY; wait 0.3")
    phone.do("shot focus; pad A; await Play solo")
    phone.report("a gamepad works the menus, and gets the car under way in the first drive")


run("gamepad", check)
