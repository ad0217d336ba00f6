"""Whose program is at the other end of a loopback connection. The system knows, so the owner needs no secret."""

import ipaddress
import os
import socket
import struct
import sys
from contextlib import suppress

import psutil

Address = tuple[str, int]

# From linux/sock_diag.h and linux/inet_diag.h.
_NETLINK_SOCK_DIAG, _SOCK_DIAG_BY_FAMILY, _REQUEST, _LISTENING = 4, 20, 1, 10


def is_ours(client: Address, server: Address) -> bool:
    """Whether the user who runs this server made the connection. Root counts too: it can read the store anyway."""
    if sys.platform == "linux" and (user := _ask_linux(client, server)) is not None:
        return user in (0, os.geteuid())
    return _in_our_processes(client, server)


def _ask_linux(client: Address, server: Address) -> int | None:
    """The id of the user who holds the client's socket, in one look-up."""
    source, target = ipaddress.ip_address(client[0]), ipaddress.ip_address(server[0])
    family, any_state, any_cookie = socket.AF_INET if source.version == 4 else socket.AF_INET6, 2**32 - 1, 2**64 - 1
    query = struct.pack("=BBxxI", family, socket.IPPROTO_TCP, any_state)
    query += struct.pack("!HH16s16sIQ", client[1], server[1], source.packed, target.packed, 0, any_cookie)
    with suppress(OSError), socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel:
        kernel.send(struct.pack("=IHHII", 16 + len(query), _SOCK_DIAG_BY_FAMILY, _REQUEST, 0, 0) + query)
        reply = kernel.recv(4096)
        if struct.unpack_from("=H", reply, 4)[0] == _SOCK_DIAG_BY_FAMILY:
            state, user, inode = struct.unpack_from("=xB62xII", reply, 16)
            if inode and state != _LISTENING:  # a socket that has been closed is listed as root's
                return int(user)
    return None


def _in_our_processes(client: Address, server: Address) -> bool:
    me = psutil.Process().username()
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.username() == me and any(
                (held.laddr, held.raddr) == (client, server) for held in process.net_connections("tcp")
            ):
                return True
    return False
