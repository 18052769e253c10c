"""`intoer-nav places` and its subcommands."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, Typer
from typer.core import TyperGroup

from intoer_nav.cli import place_options as given
from intoer_nav.cli import proposals
from intoer_nav.cli.options import RouteArgument
from intoer_nav.cli.terminal import show
from intoer_nav.errors import UserError
from intoer_nav.routes.marks import Mark

if TYPE_CHECKING:
    from intoer_nav.routes.route import Route
    from intoer_nav.routes.store.writer import RouteWriter

STILL_HEARD = "The recorded voice is still what is heard. To hear the typed name, use {}."
NAMES_MAY_START_WITH_A_DASH = {"ignore_unknown_options": True}


class _ListsByDefault(TyperGroup):
    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        only_a_route = len(args) == 1 and args[0] not in self.commands
        return super().resolve_command(ctx, ["list", *args] if only_a_route else args)


places = Typer(
    cls=_ListsByDefault,
    rich_markup_mode=None,
    no_args_is_help=True,
    help="List and change a route's places, turns and hazards.",
)


@places.command("list")
def list_places(route: RouteArgument) -> None:
    """List them in walking order."""
    from intoer_nav.routes.store.reader import read_route
    from intoer_nav.routes.summary import line_of

    recorded = read_route(route)
    for line in [line_of(recorded, mark) for mark in recorded.marks] or ["No place is marked."]:
        show(line)
    proposals.show_proposals(route)


places.command()(proposals.accept)
places.command()(proposals.reject)


@places.command(context_settings=NAMES_MAY_START_WITH_A_DASH)
def add(
    route: RouteArgument,
    name: given.NewName = None,
    frame: given.FrameOption = None,
    time: given.TimeOption = None,
    turn: given.TurnOption = None,
    hazard: given.HazardOption = None,
    note: given.NoteOption = None,
    end_frame: given.EndFrameOption = None,
    end_time: given.EndTimeOption = None,
) -> None:
    """Add a place, a turn, a hazard or a note."""
    with _editing(route) as (writer, recorded):
        fields = given.fields(recorded, name, frame, time, turn, hazard, note, end_frame, end_time)
        if "frame" not in fields:
            raise UserError("Say where it is, with --frame or --time.")
        _save(writer, recorded, "Added", Mark(0), Mark(**fields))


@places.command(context_settings=NAMES_MAY_START_WITH_A_DASH)
def rename(
    route: RouteArgument,
    place: Annotated[str, Argument(help="Its name now.")],
    name: Annotated[str, Argument(help="Its new name.")],
) -> None:
    """Give a place another name."""
    change(route, place, name=name)


@places.command(context_settings=NAMES_MAY_START_WITH_A_DASH)
def change(
    route: RouteArgument,
    place: given.Place = None,
    number: given.NumberOption = None,
    name: given.NameOption = None,
    frame: given.FrameOption = None,
    time: given.TimeOption = None,
    turn: given.TurnOption = None,
    hazard: given.HazardOption = None,
    note: given.NoteOption = None,
    end_frame: given.EndFrameOption = None,
    end_time: given.EndTimeOption = None,
    clear: given.ClearOption = None,
) -> None:
    """Move one, or set or clear its name, turn, hazard or note."""
    from intoer_nav.routes.mark_edits import find_mark

    with _editing(route) as (writer, recorded):
        mark = find_mark(recorded, place, number)
        fields = given.fields(recorded, name, frame, time, turn, hazard, note, end_frame, end_time)
        if not (fields := given.cleared(clear or []) | fields):
            raise UserError("Say what to change, such as --name or --turn.")
        changed = _save(writer, recorded, "Changed", mark, replace(mark, **fields))
    if changed.has_clip and changed.name != mark.name:
        show(STILL_HEARD.format("places change with --clear voice"))


@places.command(context_settings=NAMES_MAY_START_WITH_A_DASH)
def remove(
    route: RouteArgument, place: given.Place = None, number: given.NumberOption = None
) -> None:
    """Remove a place by name, or anything by number."""
    from intoer_nav.routes.mark_edits import find_mark
    from intoer_nav.routes.summary import line_of

    with _editing(route) as (writer, recorded):
        mark = find_mark(recorded, place, number)
        if place and (mark.hazard or mark.turn):  # a warning must not vanish with a name
            nameless = replace(mark, name=None, has_clip=False)
            _save(writer, recorded, "Removed the name, and kept the rest", mark, nameless)
        else:
            writer.remove_mark(mark.id)
            show(f"Removed. {line_of(recorded, mark)}")


@places.command()
def link(
    route: RouteArgument,
    way_back: Annotated[Path, Argument(readable=False, help="The route that leads back.")],
) -> None:
    """Link the route that leads back."""
    from intoer_nav.routes.store.reader import read_route
    from intoer_nav.routes.summary import lacking

    back = read_route(way_back)
    with _editing(route) as (writer, recorded):
        if back.id == recorded.id:
            raise UserError("A route cannot be its own way back. Record the return walk.")
        writer.link_return(back.id)
    show(f"The way back from {recorded.name} is now {back.name}.")
    for line in [*lacking(recorded, back), *lacking(back, recorded)]:
        show(line)


@places.command()
def unlink(route: RouteArgument) -> None:
    """Forget the way back."""
    with _editing(route) as (writer, recorded):
        writer.link_return(None)
    show(f"{recorded.name} now has no way back.")


@places.command(context_settings=NAMES_MAY_START_WITH_A_DASH)
def rename_route(
    route: RouteArgument,
    name: Annotated[str, Argument(help="Its new name.")],
    clear_voice: Annotated[bool, Option("--clear-voice", help="Drop its spoken name.")] = False,
) -> None:
    """Give the route itself another name."""
    new_name = given.required_name(name)
    with _editing(route) as (writer, recorded):
        writer.rename(new_name)
        if clear_voice:
            writer.set_clip(None, None)
    show(f"{recorded.name} is now called {new_name}.")
    if recorded.has_clip and not clear_voice:
        show(STILL_HEARD.format("--clear-voice"))


@contextmanager
def _editing(path: Path) -> Iterator[tuple["RouteWriter", "Route"]]:
    from intoer_nav.routes.store.writer import RouteWriter

    with RouteWriter(path) as writer:
        yield writer, writer.route()


def _save(writer: "RouteWriter", route: "Route", done: str, before: Mark, after: Mark) -> Mark:
    from intoer_nav.routes.mark_edits import save_edited
    from intoer_nav.routes.summary import crowding, line_of

    saved = save_edited(writer, before, after)
    show(f"{done}. {line_of(route, saved)}")
    for line in crowding(writer.route()):
        if line not in crowding(route):
            show(line)
    return saved
