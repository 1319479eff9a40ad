"""What the checks of the Android app share: a phone to touch and look at, and a desktop on its Wi-Fi."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

PATIENCE_S = 90
MOST_BACKGROUND_PERCENT = 3
# As large in millimetres as the rig's usual screen, and much quicker to draw without a GPU.
SMALL_SCREEN = "screen 600 270 100 25"
END_OF_OUTPUT = "-- obeyed"


class Failure(Exception):
    pass


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise Failure(complaint)


@dataclass
class Element:
    kind: str
    left: int
    top: int
    right: int
    bottom: int
    name: str


@dataclass
class Load:
    frames_per_s: float
    sound_peak: float
    processor_percent: int
    holds: set[str]


class Phone:
    def __init__(self, name: str, options: Sequence[str]) -> None:
        self.name = name
        self.began = time.monotonic()
        self.folder = Path("target/android-checks", name).resolve()
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        self.output: list[str] = []
        self.process = subprocess.Popen(
            ["cargo", "xtask", "android-run", *options],
            env={**os.environ, "SHUNT_PHONE": str(self.folder)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def do(self, commands: str) -> str:
        """Returns what was printed meanwhile."""
        assert self.process.stdin and self.process.stdout
        print(commands, f"sh echo {END_OF_OUTPUT}", sep="\n", file=self.process.stdin, flush=True)
        printed = ""
        for line in self.process.stdout:
            if line.strip() == END_OF_OUTPUT:
                return printed
            printed += line
            if ": sees " not in line:
                self.output.append(line)
        raise Failure(f"the run ended during `{commands}`")

    def sees(self) -> list[Element]:
        lines = re.findall(r": sees (\w+) (\S+) (\S+) (\S+) (\S+) (.*)", self.do("see"))
        return [Element(kind, int(a), int(b), int(c), int(d), name) for kind, a, b, c, d, name in lines]

    def words(self) -> list[str]:
        return [element.name for element in self.sees() if element.kind == "text"]

    def row(self, name: str) -> list[str]:
        """The texts that stand to the right of this one."""
        texts = sorted((it for it in self.sees() if it.kind == "text"), key=lambda it: it.left)
        first = next(it for it in texts if it.name == name)
        return [it.name for it in texts if it.left > first.right and it.top < first.bottom and it.bottom > first.top]

    def control(self, name: str) -> Element:
        return self.wait(f"it shows {name}", lambda: next((it for it in self.sees() if it.name == name), None))

    def speed(self) -> int:
        words = self.wait("it shows the speed", lambda: (shown := self.words()).count("km/h") * shown)
        return int(words[words.index("km/h") - 1])

    def measure(self, seconds: float) -> Load:
        pattern = r"([\d.]+) frames/s, \d+ sound buffers, peak (\S+), processor (\d+)%, holds \[(.*)\]"
        frames, peak, percent, holds = re.findall(pattern, self.do(f"measure {seconds}"))[0]
        return Load(float(frames), float(peak), int(percent), set(re.findall(r"\w+", holds)))

    def share_of(self, condition: str, area: Element | None = None) -> float:
        """How much of the picture meets an ImageMagick condition on r, g and b."""
        self.do("shot latest")
        crop = ["-crop", f"{area.right - area.left}x{area.bottom - area.top}+{area.left}+{area.top}"] if area else []
        measure = ["+repage", "-sample", "40x20!", "-fx", condition, "-format", "%[fx:mean]", "info:"]
        return float(subprocess.check_output(["convert", str(self.folder / "latest.png"), *crop, *measure]))

    def await_picture(self) -> None:
        """Until the game has drawn, the surface is magenta, and with no surface the screen is black."""
        blank = "r + b - g > 1.99 || r + g + b < 0.01"
        self.wait("the game fills the screen", lambda: self.share_of(blank) < 0.01)

    def require_idle(self, when: str) -> None:
        """The JVM's compiler may still be at work at first, but a fault would last."""
        for _ in range(4):
            load = self.measure(1.5)
            is_silent = not load.frames_per_s and not load.sound_peak
            if is_silent and not load.holds and load.processor_percent < MOST_BACKGROUND_PERCENT:
                return
        raise Failure(f"it is busy in the background, {when}: {load}")

    def launch_as(self, name: str) -> None:
        self.do(f"{SMALL_SCREEN}; launch; tap Name; await Your name; type {name}; tap Next; tap Skip")
        # Fewer and plainer frames leave the processor to the other checks.
        self.do("tap Gear; tap Game; tap 30; tap Low; back")

    def step_to(self, control: str, value: str) -> None:
        """Taps a control until the value under its caption is this one."""
        for _ in range(8):
            self.control(control)
            words = self.words()
            if words[words.index(control) + 1] == value:
                return
            self.do(f"tap {control}")
        raise Failure(f"{control} never shows {value}")

    def desktop(self, name: str, arguments: str) -> "Desktop":
        """Starts the desktop game at the other end of the Wi-Fi."""
        desktop = Desktop(self.folder / f"{name}.log")
        desktop.log.touch()
        binary = shlex.quote(sys.argv[1])
        self.do(f"sh XDG_DATA_HOME=$PWD/desktop $PEER {binary} {arguments} >{name}.log 2>&1 &")
        return desktop

    def wait(self, event: str, outcome: Callable[[], T | None], seconds: float = PATIENCE_S) -> T:
        deadline = time.monotonic() + seconds
        while not (found := outcome()):
            require(time.monotonic() < deadline, f"waited {seconds} s until {event}; it shows {self.words()}")
            self.do("wait 0.2")
        return found

    def report(self, text: str) -> None:
        print(f"android {self.name} [{time.monotonic() - self.began:3.0f} s] {text}", flush=True)


@dataclass
class Desktop:
    log: Path

    def said(self, topic: str) -> str:
        """The rest of the latest whole line that begins like this."""
        lines = self.log.read_text().split("\n")[:-1]
        return next((line.removeprefix(topic) for line in reversed(lines) if line.startswith(topic)), "")


def run(name: str, check: Callable[[Phone], None], options: Sequence[str] = ()) -> None:
    phone = Phone(name, options)
    with phone.process:
        try:
            check(phone)
            phone.output.append(phone.process.communicate()[0])
            require(phone.process.returncode == 0, "the run failed at its end")
        except Failure as failure:
            sys.exit(f"{''.join(phone.output[-40:])}android {name}: {failure}")
