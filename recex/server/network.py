"""Where the site listens, and the names by which it can be reached there."""

import errno
import ipaddress
import socket

import ifaddr


class CannotListen(Exception):
    pass


def claim_address(host: str, port: int) -> str:
    """The IP address for `host`, once it is known that the port is free there.

    The web server shares ports (SO_REUSEPORT), so by itself it would silently split the traffic with another site.
    """
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as probe:
            return str(probe.getsockname()[0])
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CannotListen(f"port {port} is already in use. Choose another with --port.") from None
        raise CannotListen(f"cannot listen on {host}, port {port}: {str(error.strerror).split(' (')[0]}.") from None


def reachable_addresses(address: str) -> list[str]:
    """The addresses that a browser can use, as URL hosts; the one for this machine comes first."""
    if not ipaddress.ip_address(address).is_unspecified:
        return [f"[{address}]" if ":" in address else address]
    own = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
    return ["127.0.0.1", *(ip for ip in own if not ipaddress.ip_address(ip).is_loopback)]


def host_names(host: str, address: str) -> list[str]:
    """What to accept as the Host header. Never "*": that would let any web page read the site by DNS rebinding."""
    names = reachable_addresses(address)
    if ":" not in host:
        names.append(host)
    if not ipaddress.ip_address(address).is_loopback:
        machine = socket.gethostname().lower()
        names += [machine, f"{machine.partition('.')[0]}.local"]
    return names
