"""A spoken list that three keys move through."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from intoer_nav.device.agenda import Utterance
from intoer_nav.device.controls.keys import Key
from intoer_nav.device.prompts import Prompts
from intoer_nav.device.voice import Voice

CLOSES_AFTER_S = 10.0


@dataclass(frozen=True)
class Item:
    label: Callable[[], Utterance]
    choose: Callable[[], object]
    stays: bool = False  # the menu stays open, to choose it again


class Menu:
    def __init__(self, voice: Voice, prompts: Prompts) -> None:
        self._voice, self._prompts = voice, prompts
        self._items: list[Item] = []
        self._at, self._active_s = 0, 0.0
        self._label = Utterance()

    @property
    def is_open(self) -> bool:
        return bool(self._items)

    def open(self, items: Sequence[Item]) -> None:
        self._items = [*items, Item(lambda: self._prompts.say("device.menu.close"), self.close)]
        self._move_to(0)

    def close(self) -> None:
        self.forget()
        self._voice.say(self._prompts.say("device.menu.closed"))

    def forget(self) -> None:
        self._items = []

    def press(self, key: Key) -> None:
        if key is not Key.SELECT:
            self._move_to(self._at + (1 if key is Key.NEXT else -1))
            return
        if not self._label.heard:  # a warning spoke over it, or the headset was away
            self._move_to(self._at)
            return
        item, self._active_s = self._items[self._at], time.monotonic()
        if not item.stays:
            self.forget()
        item.choose()

    def close_if_left(self) -> None:
        """Else the key that means "where am I" would choose something instead."""
        if self._voice.answering:
            self._active_s = time.monotonic()
        elif self.is_open and time.monotonic() > self._active_s + CLOSES_AFTER_S:
            self.close()

    def _move_to(self, at: int) -> None:
        self._at, self._active_s = at % len(self._items), time.monotonic()
        self._label = self._items[self._at].label()
        self._voice.say(self._label)
