"""This computer's addresses on the home network, from its own interfaces."""

import ipaddress
import re
import socket

import psutil

_HOME_NETWORKS = tuple(map(ipaddress.IPv4Network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")))
_VIRTUAL = re.compile(r"docker|br-|veth|virbr|vbox|vmnet|vmware|virtual|u?tun|tap|wg|ppp|zt|bridge", re.IGNORECASE)


def home_addresses() -> list[str]:
    """The likeliest first. An address that the whole internet could reach is never one."""
    running = {name for name, interface in psutil.net_if_stats().items() if interface.isup}
    found = [
        (bool(_VIRTUAL.match(name)), rank, address.address)
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        for rank, network in enumerate(_HOME_NETWORKS)
        if name in running and address.family == socket.AF_INET and ipaddress.IPv4Address(address.address) in network
    ]
    return list(dict.fromkeys(address for _, _, address in sorted(found)))
