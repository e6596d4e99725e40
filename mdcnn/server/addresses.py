"""Where the dashboard listens, and the names by which visitors can reach it."""

import errno
import socket
from contextlib import suppress
from ipaddress import ip_address

import psutil

from mdcnn.errors import InputError, quote

DEFAULT_PORT = 8501
LOOPBACK = "127.0.0.1"
_PORTS_TRIED = 100
# Cards of containers, virtual machines and tunnels, which a room is unlikely to be on.
_VIRTUAL = ("docker", "br-", "virbr", "vbox", "vmnet", "vEthernet", "tun", "utun")


def listen(host: str, port: int | None) -> socket.socket:
    """A socket that listens at this port, or by default at the first free one."""
    address = address_of(host)
    both = address == "::" and socket.has_dualstack_ipv6()
    for number in [port] if port else range(DEFAULT_PORT, DEFAULT_PORT + _PORTS_TRIED):
        try:
            listener = socket.create_server(
                (address, number), family=_family(address), dualstack_ipv6=both
            )
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise _foreign(host) from None
        else:
            # Otherwise a page's small messages wait tens of milliseconds for an acknowledgement.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise InputError(f"Port {port or DEFAULT_PORT} is in use or reserved; choose another port.")


def reachable_names(host: str, address: str) -> list[str]:
    """What a visitor may put in a URL, with the name for this machine's own browser first."""
    if not ip_address(address).is_unspecified:
        return [host.lower()]
    found = sorted(psutil.net_if_addrs().items(), key=lambda card: card[0].startswith(_VIRTUAL))
    cards = [entry for _, card in found for entry in card]
    families = {socket.AF_INET, _family(address)}
    numbers = [ip_address(entry.address) for entry in cards if entry.family in families]
    public = [str(number) for number in numbers if not (number.is_loopback or number.is_link_local)]
    machine = socket.gethostname().lower()
    return list(dict.fromkeys([LOOPBACK, *public, machine, machine.split(".")[0] + ".local"]))


def urls_of(host: str, port: int) -> list[str]:
    return [f"http://{bracketed(name)}:{port}" for name in reachable_names(host, address_of(host))]


def url_for_others(host: str, urls: list[str]) -> str | None:
    """The likeliest of `urls` to work from another device, if any can."""
    address = ip_address(address_of(host))
    if address.is_loopback:
        return None
    return urls[1] if address.is_unspecified else urls[0]


def bracketed(name: str) -> str:
    """An IPv6 address as a URL has it; any other name as it is."""
    return f"[{name}]" if ":" in name else name


def _family(address: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in address else socket.AF_INET


def _foreign(host: object) -> InputError:
    return InputError(
        f"The host {quote(host)} is not an address of this machine; "
        f"use {LOOPBACK} for yourself, or 0.0.0.0 to let others in."
    )


def address_of(host: str) -> str:
    """The IP address that a name or an address stands for."""
    if not isinstance(host, str) or not host:
        raise _foreign(host)
    with suppress(ValueError):
        return str(ip_address(host))
    try:
        return socket.gethostbyname(host)
    except (OSError, ValueError, TypeError):
        raise _foreign(host) from None
