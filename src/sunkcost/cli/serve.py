"""Commands that get the engine ready for a player: `serve` and `compile`."""

from typing import Annotated

from typer import Option

from sunkcost.cli.options import Json
from sunkcost.cli.output import answer, progress_bar
from sunkcost.errors import InputError

Host = Annotated[str, Option(help="The address to listen on; 0.0.0.0 lets other devices in.")]
Port = Annotated[int, Option(help="The port; 0 takes any free one.")]
Also = Annotated[list[str] | None, Option(help="Another name that the server is reached by.")]
Phone = Annotated[bool, Option("--phone", help="Let in everyone on the local network, and print a QR code.")]


def serve(host: Host = "127.0.0.1", port: Port = 8000, allow_host: Also = None, phone: Phone = False) -> None:
    """Start the web app: advisor, play, review and watch."""
    from sunkcost.cli.phone import addresses_for, invite
    from sunkcost.web import server

    offered, everywhere = addresses_for(host) if phone else [], host in server.EVERYWHERE
    if phone:
        host = "0.0.0.0" if everywhere else server.LOOPBACK

    def announce(link: str) -> None:
        print(f"sunkcost is at {link} (Ctrl-C stops it)", flush=True)
        if phone:
            invite(offered, link, everywhere)

    also_on = [] if everywhere else offered[:1]
    server.serve(host, port, also_on=also_on, allow_hosts=allow_host or (), ready=announce)


def compile(json: Json = False) -> None:
    """Compile every kernel now, on all cores, so that no later command waits for one."""
    from sunkcost import compiling

    with progress_bar("Compiling") as progress:
        parts = compiling.compile(progress)
    part = next(iter(compiling.missing()), None)
    if part:
        raise InputError(f"could not compile {part}: python -m sunkcost.compiling '{part}' says why")
    done = f"Compiled: {', '.join(parts)}." if parts else "Every kernel is compiled already."
    answer(json, {"compiled": parts}, done)
