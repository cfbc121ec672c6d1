from typing import Annotated

from typer import Option


def serve(
    host: Annotated[
        str, Option(help="The address to listen on; 0.0.0.0 lets other devices in.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(help="The port; 0 takes any free one.")] = 8000,
    allow_host: Annotated[
        list[str] | None, Option(help="Another name that the server is reached by.")
    ] = None,
) -> None:
    """Start the web app: advisor, play, review and watch."""
    from sunkcost.web.server import serve as run

    def announce(address: str) -> None:
        print(f"sunkcost is at {address} (Ctrl-C stops it)", flush=True)

    run(host, port, allow_hosts=allow_host or (), ready=announce)
