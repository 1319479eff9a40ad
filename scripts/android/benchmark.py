"""The phone hosts a benchmark against a battery that gives 2 W, and shares its recording and the app."""

import re
import subprocess
import sys

from phone import Phone, require, run

QUICK_S = 4 * 4 * 12
MILLIWATTS = 2000


def check(phone: Phone) -> None:
    phone.launch_as("Ann")
    phone.do("tap Benchmark; tap Quick; tap Host")
    phone.do("await Waiting for a second device")
    phone.desktop("Bob", "bot --name Bob --join 192.168.7.2 --seconds 900")
    phone.do("await One other player; await Bob; tap Start; await Benchmark: ")
    phone.wait("the benchmark ends", lambda: "Phases" in phone.words(), QUICK_S + 120)
    phone.do("shot result; tap Phases; shot phases")
    for phase in ["idle", "interpolate", "hybrid", "shunt"]:
        error, data, _, power = (re.sub(r"[,\s]|±.*", "", cell) for cell in phone.row(phase))
        require(float(data) > 0, f"{phase} sent nothing")
        require(phase == "idle" or error[0].isdigit(), f"{phase} shows no position error")
        require(power.isdigit() and abs(int(power) / MILLIWATTS - 1) < 0.03, f"{phase} shows {power} mW")
    require(not phone.measure(0.5).holds, "the finished benchmark keeps the phone awake")
    phone.report("each phase shows its position error, its traffic, and the battery's 2 W")

    phone.do("tap Share")
    (recording,) = phone.wait("the recording is shared", lambda: list(phone.folder.glob("received/*.jsonl")))
    report = [sys.argv[1], "report", str(recording), "--out", str(phone.folder / "report.html")]
    require("(Bob): Against hybrid" in subprocess.check_output(report, text=True), "the report lacks the other device")
    phone.do("resume; tap Details; tap Done; tap Host a match; tap Host; tap Match; tap Send the app")
    phone.wait("the app is shared", lambda: any("package-archive _display_name=Shunt.apk" in it for it in phone.output))
    phone.report("it shares a recording that the desktop reads, and the app")


run("benchmark", check)
