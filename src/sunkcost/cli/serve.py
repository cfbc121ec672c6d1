"""Commands that get the engine ready for a player: `serve` and `compile`."""

from typing import Annotated

from typer import Option

from sunkcost.cli.options import Json
from sunkcost.cli.output import progress_bar, show, show_json
from sunkcost.errors import InputError


def serve(
    host: Annotated[
        str, Option(help="The address to listen on; 0.0.0.0 lets other devices in.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(help="The port; 0 takes any free one.")] = 8000,
    allow_host: Annotated[
        list[str] | None, Option(help="Another name that the server is reached by.")
    ] = None,
    phone: Annotated[
        bool, Option("--phone", help="Let in everyone on the local network, and print a QR code.")
    ] = False,
) -> None:
    """Start the web app: advisor, play, review and watch."""
    from sunkcost.cli.phone import Invitation
    from sunkcost.web.server import serve as run

    invitation = Invitation.of(host) if phone else None
    first, *more = invitation.hosts if invitation else [host]

    def announce(address: str) -> None:
        print(f"sunkcost is at {address} (Ctrl-C stops it)", flush=True)
        if invitation:
            invitation.show(address)

    run(first, port, also_on=more, allow_hosts=allow_host or (), ready=announce)


def compile(json: Json = False) -> None:
    """Compile every kernel now, on all cores, so that no later command waits for one."""
    from sunkcost import compiling

    with progress_bar("Compiling") as progress:
        parts = compiling.compile(progress)
    if failed := compiling.missing():
        raise InputError(
            f"could not compile {failed[0]}: python -m sunkcost.compiling '{failed[0]}' says why"
        )
    if json:
        show_json({"compiled": parts})
    else:
        show(f"Compiled: {', '.join(parts)}." if parts else "Every kernel is compiled already.")
