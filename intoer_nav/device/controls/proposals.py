"""Asking, once a route is recorded, about the steps and kerbs that were seen and not marked."""

from collections.abc import Callable
from functools import partial

from intoer_nav.device.controls.menu import Item, Menu
from intoer_nav.device.messages import Recorded, Settle
from intoer_nav.device.prompts import Prompts
from intoer_nav.device.voice import Voice


class ProposalMenu:
    """Whatever is left unanswered stays in the route, for the `places` command."""

    def __init__(
        self, menu: Menu, voice: Voice, prompts: Prompts, order: Callable[[Settle], None]
    ) -> None:
        self._menu, self._voice, self._say, self._order = menu, voice, prompts.say, order

    def open(self, recorded: Recorded) -> None:
        ids, say = tuple(recorded.proposals), self._say
        nothing = Settle(recorded.route_id)
        choices = {
            "record.accept_all": partial(self._order, nothing._replace(accepted=ids)),
            "record.one_by_one": partial(self._ask, list(recorded.proposals.items()), nothing),
            "menu.no": partial(self._order, nothing),
        }
        self._voice.say(say("device.record.proposed", number=len(ids)))
        self._menu.open([Item(partial(say, f"device.{key}"), do) for key, do in choices.items()])

    def _ask(self, left: list[tuple[int, str]], so_far: Settle) -> None:
        if not left:
            self._order(so_far)
            return
        (number, words), *rest = left
        answers = {
            "accept": so_far._replace(accepted=(*so_far.accepted, number)),
            "reject": so_far._replace(rejected=(*so_far.rejected, number)),
        }
        self._menu.open(
            [
                Item(
                    partial(self._say, f"device.record.{key}", what=words),
                    partial(self._ask, rest, answer),
                )
                for key, answer in answers.items()
            ]
        )
