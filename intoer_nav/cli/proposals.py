"""`intoer-nav places accept` and `reject`, for the steps and kerbs that depth found."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument

from intoer_nav.cli.options import RouteArgument
from intoer_nav.cli.terminal import show
from intoer_nav.errors import UserError

Numbers = Annotated[
    list[int] | None, Argument(metavar="[NUMBER]...", help="The proposals. Default: all of them.")
]


def accept(route: RouteArgument, numbers: Numbers = None) -> None:
    """Mark the steps and kerbs that were proposed."""
    _settle(route, numbers, accepted=True)


def reject(route: RouteArgument, numbers: Numbers = None) -> None:
    """Forget the steps and kerbs that were proposed."""
    _settle(route, numbers, accepted=False)


def show_proposals(path: Path) -> None:
    from intoer_nav.routes.proposals import open_proposals, proposal_line
    from intoer_nav.routes.store.reader import RouteReader

    with RouteReader(path) as reader:
        route, proposals = reader.route(), open_proposals(reader)
    for proposal in proposals:
        show(proposal_line(route, proposal))
    if proposals:
        command = f"intoer-nav places accept {shlex.quote(str(path))}"
        show(f"Depth found these, and they are not marked. To mark them, run: {command}")


def _settle(path: Path, numbers: list[int] | None, *, accepted: bool) -> None:
    from intoer_nav.routes.proposals import open_proposals, proposal_line, settle
    from intoer_nav.routes.store.writer import RouteWriter
    from intoer_nav.routes.summary import crowding, line_of

    with RouteWriter(path) as writer:
        route, proposals = writer.route(), {one.id: one for one in open_proposals(writer)}
        if unknown := [number for number in numbers or () if number not in proposals]:
            raise UserError(f"{route.name} has no proposal {unknown[0]}. See places list.")
        if not (chosen := list(dict.fromkeys(numbers or proposals))):
            lines = ["Nothing is proposed."]
        elif accepted:
            lines = [f"Added. {line_of(route, mark)}" for mark in settle(writer, chosen, ())]
            lines += [line for line in crowding(writer.route()) if line not in crowding(route)]
        else:
            settle(writer, (), chosen)
            lines = [f"Rejected. {proposal_line(route, proposals[number])}" for number in chosen]
    for line in lines:
        show(line)
