"""What `serve --phone` listens on, and what it prints."""

import re
import socket
import sys
from io import StringIO
from ipaddress import ip_address, ip_network
from urllib.parse import urlsplit

import psutil
import segno
from rich.text import Text

from sunkcost.cli.output import show
from sunkcost.errors import InputError
from sunkcost.web.server import EVERYWHERE, LOOPBACK, url

_PRIVATE = [ip_network(each) for each in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
"""In the order in which home routers favour them."""
_VIRTUAL = re.compile(
    r"(?i)^(br-|bridge|virbr|lx[cd]|vnic|u?tun|tap|wg|ppp|zt)"
    r"|docker|podman|vmnet|vbox|virtual|wsl|default switch|vpn|zerotier"
)


def local_addresses() -> list[str]:
    """Those that a phone may reach, likeliest first. They are read from the adapters, so nothing is sent.

    On Windows a virtual adapter may have any name. But this machine is the router of a network that it
    makes up, and so has the address that ends in 1, and a tunnel's network has room for one address only.
    """
    states = psutil.net_if_stats()
    found = [
        (rank, each.address)
        for name, addresses in psutil.net_if_addrs().items()
        if (name not in states or states[name].isup) and not _VIRTUAL.search(name)
        for each in addresses
        if each.family == socket.AF_INET
        and not each.address.endswith(".1")
        and each.netmask != "255.255.255.255"
        for rank, network in enumerate(_PRIVATE)
        if ip_address(each.address) in network
    ]
    return [address for _, address in sorted(found)]


def addresses_for(host: str) -> list[str]:
    """Those to offer a phone, given `--host`. Only the first is listened on, unless that asks for all."""
    if host != LOOPBACK and (host in ("localhost", "::1") or host.startswith("127.")):
        raise InputError(f"a phone cannot reach {host}: leave out --host, or give an address on your network")
    found = local_addresses() if host in (LOOPBACK, *EVERYWHERE) else [host]
    if not found:
        cure = "join the phone's Wi-Fi, or give the address with --host"
        raise InputError(f"this machine has no address on a private network: {cure}")
    return found


def invite(addresses: list[str], own_link: str, everywhere: bool) -> None:
    link = url(addresses[0], urlsplit(own_link).port or 80)
    if (sys.stdout.encoding or "").lower().startswith("utf"):
        code = StringIO()
        segno.make_qr(link).terminal(code, compact=True)
        # The light squares are the ones drawn, whatever the terminal's own colours.
        show(Text(code.getvalue().rstrip("\n"), style="bright_white on black"))
    print(f"On a phone on the same network, open {link}")
    if addresses[1:]:
        print(f"If it does not answer, choose another address with --host: {', '.join(addresses[1:])}")
    where = "any network that this machine is on" if everywhere else "that network"
    print(
        f"There is no password and no encryption. Anyone on {where} can play, see the names of your"
        " profiles, use them and add games to them, and open any game whose link they get or overhear.",
        flush=True,
    )
