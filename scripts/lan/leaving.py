"""Signals, kills and copies of a data folder, on loopback."""

import shutil
import signal

from rig import Rig, all_see, require, run

JOIN = "--join 127.0.0.1 --no-discovery"
LONG_S = 300


def check(rig: Rig) -> None:
    host = rig.bot("Ann", "--host --no-discovery", LONG_S)
    for stop in [signal.SIGINT, signal.SIGTERM]:
        recording = rig.work / f"{stop.name}.jsonl"
        bob = rig.bot("Bob", f"{JOIN} --record {recording}", LONG_S)
        rig.wait("Bob has joined", lambda: all_see([host, bob], "0 Ann (leads), 1 Bob"), quiet=True)
        lines = recording.read_text().count("\n")
        bob.process.send_signal(stop)
        bob.finish()
        rig.wait(f"{stop.name} has made Bob leave", lambda: all_see([host], "0 Ann (leads)"))
        require(recording.read_text().count("\n") > lines, "the recording has no last sample")
    require("(away)" not in "".join(host.said("")), "Bob looked like a lost phone")
    require(rig.bot("Bob", "--rejoin", LONG_S).process.wait(60) == 1, "a player who left could rejoin")

    bob = rig.bot("Bob", JOIN, LONG_S)
    rig.wait("Bob is back", lambda: all_see([host, bob], "0 Ann (leads), 1 Bob"), quiet=True)
    shutil.copytree(rig.work / "shunt", rig.work / "copy/shunt")
    twin = rig.bot("Bob", JOIN, LONG_S, ["env", f"XDG_DATA_HOME={rig.work / 'copy'}"])
    everyone = "0 Ann (leads), 1 Bob, 2 Bob 2"
    rig.wait("a copy of Bob's data folder has a seat of its own", lambda: all_see([host, bob, twin], everyone))
    require(not bob.said("trouble: "), "the copy disturbed Bob")

    host.process.kill()
    host.process.wait()
    host = rig.bot("Ann", "--rejoin --no-discovery", LONG_S)
    rig.wait("the host was killed, and has rejoined as itself", lambda: all_see([host, bob, twin], everyone))


run(check)
