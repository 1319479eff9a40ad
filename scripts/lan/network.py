"""A whole race between namespaces on a bridge: discovery, a partition, and the death of the host."""

import os
import subprocess
import sys
import time
from pathlib import Path

from rig import Player, Rig, require, run

LONG_S = 300


def ip(arguments: str, inside: list[str] | None = None) -> None:
    subprocess.run([*(inside or []), "ip", *arguments.split()], check=True)


def phone(rig: Rig, port: str, address: str) -> list[str]:
    """Plugs a new namespace into the bridge. Returns the prefix that runs a command in it."""
    holder = rig.spawn(["unshare", "--net", "cat"])
    namespace = f"/proc/{holder.pid}/ns/net"
    rig.wait("a namespace exists", lambda: os.readlink(namespace) != os.readlink("/proc/self/ns/net"), quiet=True)
    inside = ["nsenter", f"--net={namespace}"]
    ip(f"link add {port} type veth peer name wlan0 netns {holder.pid}")
    ip(f"link set {port} master lan up")
    for step in ["link set lo up", f"address add {address}/22 dev wlan0", "link set wlan0 up"]:
        ip(step, inside)
    return inside


def matches(rig: Rig, inside: list[str]) -> list[list[str]]:
    found = subprocess.run([*inside, rig.binary, "matches", "--seconds", "4"], capture_output=True, text=True, check=False)
    return [line.split("\t") for line in found.stdout.splitlines()]


def all_see(players: list[Player], expected: str) -> bool:
    return all(", ".join(player.sees()) == expected for player in players)


def check(rig: Rig) -> None:
    ip("link add lan up type bridge mcast_snooping 0")
    a, b, c, d = (phone(rig, f"port{n}", f"10.77.{n}.{60 * n + 7}") for n in range(4))
    ann = rig.bot("Ann", "--host --mode race --laps 1", LONG_S, a)
    heard = rig.work / "zeroconf"
    with heard.open("wb") as log:
        rig.spawn([*d, sys.executable, str(Path(__file__).with_name("zeroconf_peer.py")), "10.77.3.187"], log.fileno())
    rig.wait("python-zeroconf sees the match", lambda: "10.77.0.7:47800 Ann" in heard.read_text())
    rig.wait("it has announced its own service", lambda: "10.77.3.187" in heard.read_text(), quiet=True)
    found = matches(rig, b)
    expected = [["10.77.0.7:47800", "Ann", "race, 1 of 16 players"], ["10.77.3.187:47800", "Python", "not answering"]]
    require(found == expected, f"the game found {found}")
    rig.report("the game sees the match, and python-zeroconf's service")

    bob = rig.bot("Bob", f"--join {found[0][0]}", LONG_S, b)
    rig.wait("Bob has joined what he found", lambda: bool(bob.said("join: code ")))
    code = bob.said("join: code ")[0].split(",")[0]
    cy = rig.bot("Cy", f"--join {code} --no-discovery", LONG_S, c)
    everyone = "0 Ann (leads), 1 Bob, 2 Cy"
    rig.wait(f"Cy has joined by Bob's code, {code}", lambda: all_see([ann, bob, cy], everyone))
    rig.wait("the race has started", lambda: all(player.said("round 1: race") for player in [ann, bob, cy]))

    ip("link set port1 nomaster")
    cut_at = time.monotonic()
    rig.wait("Bob is cut off, and is told so", lambda: "1 Bob (away)" in ann.sees() and bool(bob.said("trouble: ")))
    time.sleep(max(0, cut_at + 5 - time.monotonic()))
    ip("link set port1 master lan")
    rig.wait("the partition has healed", lambda: all_see([ann, bob, cy], everyone))

    ann.process.kill()
    ip("address flush dev wlan0", c)
    ip("address add 10.77.2.200/22 dev wlan0", c)
    rig.wait("the host is dead, Cy has a new address, and Bob leads", lambda: all_see([bob, cy], "0 Ann (away), 1 Bob (leads), 2 Cy"))
    live = [match for match in matches(rig, a) if match[2] != "not answering"]
    require(live == [["10.77.1.67:47801", "Bob", "race, 2 of 16 players"]], f"the game found {live}")
    ann = rig.bot("Ann", f"--join {live[0][0]}", LONG_S, a)
    rig.wait("Ann has found the match again, and has her number back", lambda: all_see([ann, bob, cy], everyone))
    dee = rig.bot("Dee", "--join 10.77.2.200:47801", 4, d)
    dee.finish()
    require(len(dee.sees()) == 4 and bool(dee.said("round 1: race")), "a latecomer was not told of the race")
    rig.report("Dee has joined late, and left")

    racers = [ann, bob, cy]
    rig.wait("the race is over", lambda: all(player.said("round 1 results: ") for player in racers), 120)
    results = {player.said("round 1 results: ")[-1] for player in racers}
    require(len(results) == 1, f"the results differ: {results}")
    (result,) = results
    require(result.count(":") == len(racers), f"not every racer finished: {result}")
    rig.report(f"all show the same results: {result}")


run(check)
