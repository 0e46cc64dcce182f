"""The address at which phones on the same network reach this computer."""

import ipaddress
import socket
import struct
import sys
import time
from functools import lru_cache
from pathlib import Path

EVERY_INTERFACE = ("0.0.0.0", "::")
#: Containers, virtual machines and tunnels have addresses that no phone in the room can reach.
VIRTUAL_INTERFACES = ("docker", "br-", "veth", "virbr", "vmnet", "tun", "tap", "wg", "tailscale")
FRESH_S = 10
_SIOCGIFADDR = 0x8915


def lan_addresses() -> list[str]:
    """This computer's IPv4 addresses, the likeliest first. Nothing is sent to find them."""
    found = _of_interfaces() or _of_host_name()
    usable = [ipaddress.ip_address(address) for address in dict.fromkeys(found)]
    return [str(address) for address in usable if not (address.is_loopback or address.is_link_local)]


def public_url(host: str, port: int) -> str:
    """Cheap enough to ask for every page, and still follows a change of network."""
    return _public_url(host, port, int(time.monotonic() // FRESH_S))


@lru_cache(maxsize=8)
def _public_url(host: str, port: int, _period: int) -> str:
    if host in EVERY_INTERFACE:
        host = next(iter(lan_addresses()), "localhost")
    return url_of(host, port)


def url_of(host: str, port: int) -> str:
    name = f"[{host}]" if ":" in host else host
    return f"http://{name}" if port == 80 else f"http://{name}:{port}"


def _of_interfaces() -> list[str]:
    if sys.platform != "linux":
        return []
    import fcntl

    routed = _default_routes()
    addresses = []
    try:
        names = [name for _, name in socket.if_nameindex()]
    except OSError:
        return []
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
        for name in sorted(names, key=lambda name: (name.startswith(VIRTUAL_INTERFACES), name not in routed)):
            try:
                answer = fcntl.ioctl(handle, _SIOCGIFADDR, struct.pack("256s", name.encode()[:15]))
            except OSError:  # The interface is down, or has no address yet.
                continue
            addresses.append(socket.inet_ntoa(answer[20:24]))
    return addresses


def _default_routes() -> list[str]:
    try:
        rows = [line.split() for line in Path("/proc/net/route").read_text(errors="replace").splitlines()[1:]]
    except OSError:
        return []
    return [row[0] for row in rows if row[1:2] == ["00000000"]]


def _of_host_name() -> list[str]:
    name = socket.gethostname()
    for candidate in (name, f"{name.partition('.')[0]}.local"):  # macOS answers only to the second.
        try:
            return [str(entry[4][0]) for entry in socket.getaddrinfo(candidate, None, socket.AF_INET)]
        except (OSError, UnicodeError):
            continue
    return []
