"""This computer's addresses on the home network, from its own interfaces."""

import ipaddress
import re
import socket

import psutil

_HOME_NETWORKS = tuple(map(ipaddress.IPv4Network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")))
_ELSEWHERE = len(_HOME_NETWORKS)
_VIRTUAL = re.compile(r"docker|br-|veth|virbr|vbox|vmnet|vmware|virtual|u?tun|tap|wg|ppp|zt|bridge", re.IGNORECASE)


def home_addresses() -> list[str]:
    """This computer's addresses, likeliest first. Others, such as a campus's, are listed only with no home network."""
    running = {name for name, interface in psutil.net_if_stats().items() if interface.isup}
    found = [
        (bool(_VIRTUAL.match(name)), _rank(ip), str(ip))
        for name, addresses in psutil.net_if_addrs().items()
        for ip in (ipaddress.IPv4Address(it.address) for it in addresses if it.family == socket.AF_INET)
        if name in running and not (ip.is_loopback or ip.is_link_local)
    ]
    at_home = any(rank < _ELSEWHERE and not virtual for virtual, rank, _ in found)
    return list(dict.fromkeys(address for _, rank, address in sorted(found) if rank < _ELSEWHERE or not at_home))


def _rank(address: ipaddress.IPv4Address) -> int:
    return next((rank for rank, network in enumerate(_HOME_NETWORKS) if address in network), _ELSEWHERE)
