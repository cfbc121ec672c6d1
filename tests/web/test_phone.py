"""`serve --phone`, on loopback and with made-up interfaces."""

import re
import socket
import sys
import threading
from types import SimpleNamespace

import httpx
import psutil
import pytest
import segno
import uvicorn

from sunkcost.cli import phone
from sunkcost.web import server

HALVES = {" ": (1, 1), "▀": (0, 1), "▄": (1, 0), "█": (0, 0)}


def adapter(address, netmask="255.255.255.0"):
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    return SimpleNamespace(family=family, address=address, netmask=netmask)


@pytest.fixture
def interfaces(monkeypatch):
    def have(down=(), **addresses):
        listed = {name: [adapter(*each.split("/"))] for name, each in addresses.items()}
        states = {name: SimpleNamespace(isup=name not in down) for name in addresses}
        monkeypatch.setattr(psutil, "net_if_addrs", lambda: listed)
        monkeypatch.setattr(psutil, "net_if_stats", lambda: states)

    return have


@pytest.fixture
def listened(monkeypatch):
    """The hosts that the command asks for. Nothing listens."""
    hosts = []

    def serve(host, port, *, also_on, ready, **_):
        hosts.extend([host, *also_on])
        ready(f"http://127.0.0.1:{port}/")

    monkeypatch.setattr(server, "serve", serve)
    return hosts


def test_the_home_network_comes_first(interfaces):
    interfaces(
        lo="127.0.0.1",
        docker0="172.17.0.1",
        vboxnet0="192.168.56.1",
        tun0="10.8.0.2",
        eth0="10.0.0.7",
        eth1="192.168.0.9",
        eth2="203.0.113.5",
        eth3="169.254.3.4",
        eth4="fe80::1%eth4",
        wlan0="192.168.1.20",
        down=["eth1"],
    )
    assert phone.local_addresses() == ["192.168.1.20", "10.0.0.7"]


def test_no_virtual_adapter_of_windows_is_printed(cli, interfaces, listened):
    virtual = {
        "Ethernet 2": "192.168.56.1",  # VirtualBox
        "VirtualBox Host-Only Network": "192.168.57.2",
        "VMware Network Adapter VMnet8": "192.168.153.1",
        "vEthernet (WSL (Hyper-V firewall))": "172.22.16.1",
        "OpenVPN TAP-Windows6": "10.8.0.6",
        "office": "10.2.0.2/255.255.255.255",  # WireGuard
    }
    interfaces(**virtual, **{"Wi-Fi": "172.20.10.4"})
    assert set(re.findall(r"\d+\.[\d.]+", cli("serve --phone").out)) == {"127.0.0.1", "172.20.10.4"}
    interfaces(**virtual)
    assert cli("serve --phone").refuses("no address on a private network", "--host")


def test_finding_the_address_opens_no_socket_and_looks_up_no_name(monkeypatch):
    for name in ("socket", "getaddrinfo", "gethostbyname", "gethostbyname_ex"):
        monkeypatch.setattr(socket, name, None)
    assert "127.0.0.1" not in phone.local_addresses()


def test_the_code_holds_the_link_and_the_warning_follows(cli, interfaces, listened):
    interfaces(wlan0="192.168.1.20", eth0="10.0.0.7", docker0="172.17.0.1")
    out = cli("serve --phone --port 8123").out
    assert listened == ["127.0.0.1", "192.168.1.20"]
    drawn = [
        [HALVES[sign][half] for sign in line] for line in re.findall("^█.*", out, re.M) for half in (0, 1)
    ]
    assert drawn == [list(row) for row in segno.make_qr("http://192.168.1.20:8123/").matrix_iter()][:32]
    for said in (
        "open http://192.168.1.20:8123/",
        "--host: 10.0.0.7\n",
        "Anyone on that network",
        "profiles",
    ):
        assert said in out


@pytest.mark.parametrize(
    ("host", "hosts", "said"),
    [
        ("10.0.0.7", ["127.0.0.1", "10.0.0.7"], ["open http://10.0.0.7:8000/", "that network"]),
        ("0.0.0.0", ["0.0.0.0"], ["open http://192.168.1.20:8000/", "any network"]),
    ],
)
def test_the_host_may_be_chosen(host, hosts, said, cli, interfaces, listened):
    interfaces(wlan0="192.168.1.20", eth0="10.0.0.7")
    out = cli("serve --phone --host", host).out
    assert listened == hosts and all(each in out for each in said)


def test_nobody_is_let_in_unasked_or_from_a_public_address(cli, interfaces, listened):
    interfaces(lo="127.0.0.1", eth0="203.0.113.5")
    assert cli("serve --phone").refuses("no address on a private network", "--host")
    assert cli("serve --phone --host localhost").refuses("a phone cannot reach localhost")
    assert cli("serve").out.count("\n") == 1
    assert listened == ["127.0.0.1"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a second loopback address")
def test_both_addresses_answer_behind_the_guard(cli, monkeypatch):
    answers, run = [], uvicorn.Server.run

    def visit(self, listeners):
        thread = threading.Thread(target=run, args=[self, listeners])
        thread.start()
        try:
            for host, port in [each.getsockname() for each in listeners]:
                for headers in ({}, {"Host": "other.test"}, {"Origin": "http://other.test"}):
                    link = f"http://{host}:{port}/api/status"
                    answer = httpx.get(link, headers=headers, trust_env=False, timeout=300)
                    answers.append((host, port, answer.status_code))
        finally:
            self.should_exit = True
            thread.join()

    monkeypatch.setattr(phone, "local_addresses", lambda: ["127.0.0.2"])
    monkeypatch.setattr(server, "_warm_up", server.COMPILING.clear)
    monkeypatch.setattr(sys, "setswitchinterval", lambda _: None)
    monkeypatch.setattr(uvicorn.Server, "run", visit)
    port = int(re.search(r"open http://127.0.0.2:(\d+)/", cli("serve --phone --port 0").out)[1])
    assert answers == [(f"127.0.0.{n}", port, status) for n in (1, 2) for status in (200, 403, 403)]
