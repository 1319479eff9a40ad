"""Two guests who cannot reach each other: by a firewall, by their versions of IP, and behind NATs."""

import subprocess
import time
from collections.abc import Sequence

from rig import Player, Rig, require, run
from wires import add_bridge, ip, namespace, phone

LONG_S = 300
DIRECT = ["0 Ann (leads), 1 Bob, 2 Cy"] * 3
RELAYED = [
    "0 Ann (leads), 1 Bob (via you), 2 Cy (via you)",
    "0 Ann (leads), 1 Bob, 2 Cy (via Ann)",
    "0 Ann (leads), 1 Bob (via Ann), 2 Cy",
]


def nft(commands: str, inside: Sequence[str]) -> None:
    subprocess.run([*inside, "nft", commands], check=True)


def gather(rig: Rig, phones: Sequence[Sequence[str]], addresses: Sequence[str]) -> list[Player]:
    """Ann hosts, and Bob and Cy each join her at one of the addresses."""
    players: list[Player] = []
    for name, role, inside in zip(["Ann", "Bob", "Cy"], ["--host", *(f"--join {at}" for at in addresses)], phones):
        players.append(rig.bot(name, f"{role} --no-discovery", LONG_S, inside, trace=True))
        rig.wait(f"{name} is admitted", lambda: bool(players[-1].said("players: ")), quiet=True)
    return players


def expect(rig: Rig, event: str, players: Sequence[Player], lobbies: Sequence[str]) -> None:
    """Waits for these lobbies, and then for each guest to draw the other, solid."""
    rig.wait(event, lambda: [", ".join(player.sees()) for player in players] == lobbies)
    since = time.time()

    def is_solid(viewer: int) -> bool:
        track = players[viewer].states()[1].get(3 - viewer, [])
        return bool(track) and track[-1].t > since and track[-1].mode != "ghost"

    rig.wait("Bob and Cy are solid to each other", lambda: is_solid(1) and is_solid(2), quiet=True)


def firewall(rig: Rig) -> list[Player]:
    phones = [phone(rig, f"mesh{n}", f"10.77.0.{n + 1}/24") for n in range(3)]
    players = gather(rig, phones, ["10.77.0.1"] * 2)
    expect(rig, "all reach all", players, DIRECT)
    for cut, deaf in [("Bob and Cy are blocked from each other", [1, 2]), ("only Bob cannot hear Cy", [1])]:
        for n in deaf:
            nft(f"table ip cut {{ chain in {{ type filter hook input priority 0; ip saddr 10.77.0.{4 - n} drop; }}; }}", phones[n])
        cut_at = time.monotonic()
        rig.wait("the lobbies change", lambda: all("via" in "".join(player.sees()) for player in players), quiet=True)
        expect(rig, f"{cut}, and Ann relays after {time.monotonic() - cut_at:.1f} s", players, RELAYED)
        for n in deaf:
            nft("delete table ip cut", phones[n])
        expect(rig, "the block is lifted, and they go direct", players, DIRECT)
    return players


def versions_of_ip(rig: Rig) -> list[Player]:
    a, b, c = (phone(rig, f"mixed{n}", at) for n, at in enumerate(["10.78.0.1/24", "10.78.0.2/24", "fd78::3/64 nodad"]))
    ip("address add fd78::1/64 nodad dev wlan0", a)
    ip("-6 address flush dev wlan0", b)
    players = gather(rig, [a, b, c], ["10.78.0.1", "[fd78::1]:47800"])
    expect(rig, "Bob has only IPv4 and Cy only IPv6, and Ann relays", players, RELAYED)
    return players


def home(rig: Rig, n: int, rule: str = "") -> list[str]:
    """A phone behind a router of its own, which gives each flow a random port. All homes use one subnet."""
    router, inside = phone(rig, f"wan{n}", f"198.51.100.{n}/24", "wan"), namespace(rig)
    ip(f"link add wlan0 up type veth peer name home netns {router[1].split('/')[2]}", inside)
    ip("link set home up", router)
    ip("address add 192.168.1.1/24 dev home", router)
    ip("address add 192.168.1.2/24 dev wlan0", inside)
    ip("route add default via 192.168.1.1", inside)
    subprocess.run([*router, "sh", "-c", "echo 1 >/proc/sys/net/ipv4/ip_forward"], check=True)
    outward = "chain out { type nat hook postrouting priority 100; oif wan masquerade fully-random; }"
    nft(f"table ip nat {{ {outward}; chain in {{ type nat hook prerouting priority -100; {rule} }}; }}", router)
    return inside


def nats(rig: Rig) -> list[Player]:
    phones = [home(rig, 1, "iif wan udp dport 47800 dnat to 192.168.1.2;"), home(rig, 2), home(rig, 3)]
    ann, bob, _ = players = gather(rig, phones, ["198.51.100.1"] * 2)
    expect(rig, "each is behind a NAT, and Ann, whose port is forwarded, relays", players, RELAYED)
    ann.process.kill()
    rig.wait("Ann is dead, and Bob is told", lambda: bool(bob.said("trouble: ")))
    require("gone quiet" in bob.said("trouble: ")[0], "Bob is told to change his network, which worked")
    return players


def check(rig: Rig) -> None:
    add_bridge()
    for scene in [firewall, versions_of_ip, nats]:
        for player in scene(rig):
            player.process.kill()
            player.process.wait()


run(check)
