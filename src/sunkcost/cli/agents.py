from sunkcost import specs
from sunkcost.cli.options import Json
from sunkcost.cli.output import show, show_json, table


def agents(json: Json = False) -> None:
    """List the agents and placers, with their options."""
    from sunkcost.agents.registry import AGENTS
    from sunkcost.placers.registry import PLACERS

    lists = {"agent": specs.catalogue("agent", AGENTS), "placer": specs.catalogue("placer", PLACERS)}
    if json:
        show_json({f"{what}s": entries for what, entries in lists.items()})
        return
    for what, entries in lists.items():
        rows = [
            (each[what], each["description"], " ".join(f"{k}={v}" for k, v in each["options"].items()))
            for each in entries
        ]
        show(table((what, "", "options"), rows, text_columns=3), "")
