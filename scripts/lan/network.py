"""A whole race between namespaces on a bridge: discovery, a partition, and the death of the host."""

import sys
import time
from pathlib import Path

from rig import Rig, all_see, run, same_results
from wires import add_bridge, ip, matches, phone

LONG_S = 600


def check(rig: Rig) -> None:
    add_bridge()
    a, b, c, d = (phone(rig, f"port{n}", f"10.77.{n}.{60 * n + 7}/22") for n in range(4))
    ann = rig.bot("Ann", "--host --mode race --laps 1", LONG_S, a)
    heard = rig.work / "zeroconf"
    with heard.open("wb") as log:
        rig.spawn([*d, sys.executable, str(Path(__file__).with_name("zeroconf_peer.py")), "10.77.3.187"], log.fileno())
    rig.wait("python-zeroconf sees the match", lambda: "10.77.0.7:47800 Ann" in heard.read_text())
    rig.wait("it has announced its own service", lambda: "10.77.3.187" in heard.read_text(), quiet=True)
    expected = [["10.77.0.7:47800", "Ann", "race, 1 of 16 players"], ["10.77.3.187:47800", "Python", "not answering"]]
    rig.wait("the game sees the match, and python-zeroconf's service", lambda: matches(rig, b) == expected)

    bob = rig.bot("Bob", f"--join {expected[0][0]}", LONG_S, b)
    rig.wait("Bob has joined what he found", lambda: bool(bob.said("join: code ")))
    code = bob.said("join: code ")[0].split(",")[0]
    cy = rig.bot("Cy", f"--join {code} --no-discovery", LONG_S, c)
    everyone = "0 Ann (leads), 1 Bob, 2 Cy"
    rig.wait(f"Cy has joined by Bob's code, {code}", lambda: all_see([ann, bob, cy], everyone))
    rig.wait("the race has started", lambda: all(player.said("round 1: race") for player in [ann, bob, cy]))

    ip("link set port1 nomaster")
    cut_at = time.monotonic()
    rig.wait("Bob is cut off, and is told so", lambda: "1 Bob (away)" in ann.sees() and bool(bob.said("trouble: ") and bob.said("link lost")))
    time.sleep(max(0, cut_at + 5 - time.monotonic()))
    ip("link set port1 master lan")
    rig.wait("the partition has healed", lambda: all_see([ann, bob, cy], everyone))

    ann.process.kill()
    ip("address flush dev wlan0", c)
    ip("address add 10.77.2.200/22 dev wlan0", c)
    rig.wait("the host is dead, Cy has a new address, and Bob leads", lambda: all_see([bob, cy], "0 Ann (away), 1 Bob (leads), 2 Cy"))
    moved = ["10.77.1.67:47801", "Bob", "race, 2 of 16 players"]
    rig.wait("Bob announces it", lambda: [match for match in matches(rig, a) if match[2] != "not answering"] == [moved])
    ann = rig.bot("Ann", f"--join {moved[0]}", LONG_S, a)
    rig.wait("Ann has found the match again, and has her number back", lambda: all_see([ann, bob, cy], everyone))
    rig.wait("Cy shows its new address", lambda: "10.77.2.200" in cy.said("join: ")[-1], quiet=True)
    dee = rig.bot("Dee", f"--join {cy.said('join: ')[-1].split()[-1]}", 8, d)
    rig.wait("Dee has joined late, and knows of the race", lambda: len(dee.sees()) == 4 and bool(dee.said("round 1: race")))
    dee.finish()

    same_results(rig, [ann, bob, cy])


run(check)
