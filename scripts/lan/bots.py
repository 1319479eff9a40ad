"""One process fills a match with bots, and a second takes the place of one."""

import time

from rig import Rig, require, run

MOST_MB = 150


def check(rig: Rig) -> None:
    host = rig.bot("Host", "--host --mode derby --bots 15 --no-discovery", 300)
    rig.wait("the match is full", lambda: len(host.sees()) == 16)
    guest = rig.bot("Guest", "--join 127.0.0.1 --no-discovery", 300)
    rig.wait("a bot has made way", lambda: len(guest.sees()) == 16 and "15 Guest" in host.sees())
    rig.wait("the derby has started", lambda: bool(guest.said("round 1: ")))
    time.sleep(8)
    peak_mb = host.peak_memory_mb()
    rig.report(f"the device with the bots has used at most {peak_mb:.0f} MB")
    require(peak_mb < MOST_MB, f"that is not under {MOST_MB} MB")


run(check)
