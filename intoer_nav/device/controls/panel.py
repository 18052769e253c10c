"""What each key does, and what the menus hold."""

import time
from collections.abc import Callable, Sequence
from functools import partial

from intoer_nav.device.battery import read_charge
from intoer_nav.device.controls.keys import Key
from intoer_nav.device.controls.menu import Item, Menu
from intoer_nav.device.controls.proposals import ProposalMenu
from intoer_nav.device.messages import AddMark, Destination, Do, Library, LinkBack, Order
from intoer_nav.device.preferences import Preferences
from intoer_nav.device.prompts import Prompts, route_name
from intoer_nav.device.recent_places import RecentPlaces
from intoer_nav.device.supervisor import Health, Supervisor
from intoer_nav.device.voice import Voice
from intoer_nav.guidance.announcement import Clip
from intoer_nav.guidance.events import Command, Hush, Request
from intoer_nav.guidance.settings import LaneWarnings
from intoer_nav.routes.marks import Hazard, Turn


class Panel:
    def __init__(
        self, supervisor: Supervisor, voice: Voice, prompts: Prompts, preferences: Preferences
    ) -> None:
        self.menu, self.library = Menu(voice, prompts), Library()
        self.proposals = ProposalMenu(self.menu, voice, prompts, self._order)
        self.wants_power_off, self._recent = False, RecentPlaces()
        self._supervisor, self._voice = supervisor, voice
        self._prompts, self._preferences = prompts, preferences

    def press(self, key: Key) -> None:
        self._voice.hush()
        self._supervisor.send(Hush(time.monotonic()))
        if self.menu.is_open:
            self.menu.press(key)
        elif self._supervisor.status.recording:
            self._press_recording(key)
        elif key is Key.NEXT:
            self.menu.open(self._walking_menu())
        else:
            self.ask(Request.WHERE_AM_I if key is Key.SELECT else Request.REPEAT)

    def ask(self, request: Request, argument: str | None = None) -> None:
        self._order(Command(time.monotonic(), request, argument))

    def offer_link(self, route_id: str) -> None:
        """Asks whether the route just recorded is another's way back."""
        if others := [route for route in self.library.routes if route.id != route_id]:
            self._say("device.record.is_way_back")
            links = [
                self._named(route_name(route), partial(self._order, LinkBack(route.id, route_id)))
                for route in others
            ]
            self.menu.open([self._item("no", self.menu.close), *links])

    def list_destinations(self, places: Sequence[Destination]) -> None:
        def item(place: Destination) -> Item:
            key, slots = (
                ("device.menu.on_route", {"place": place.name, "route": place.route})
                if place.route
                else ("sentence", {"words": place.name})
            )
            return Item(partial(self._prompts.say, key, **slots), partial(self._head_for, place))

        if not places:
            self._say("device.menu.no_places")
        in_order = sorted(places, key=lambda place: self._recent.age(place.ids))
        none = self._item("no_destination", partial(self.ask, Request.CHOOSE_DESTINATION))
        self.menu.open([*map(item, in_order), none])

    def _press_recording(self, key: Key) -> None:
        if key is Key.PREVIOUS:
            self.ask(Request.WHERE_AM_I)
            return
        self._supervisor.send(Do.PIN)
        if key is Key.SELECT:
            self._order(AddMark())
        else:
            self.menu.open(self._recording_menu())

    def _walking_menu(self) -> list[Item]:
        """Always the same places in the list, so that they can be learned."""
        mute = Request.UNMUTE if self._supervisor.status.muted else Request.MUTE
        return [
            self._item(mute.value, partial(self.ask, mute)),
            self._item("route", self._open_routes),
            self._item("destination", partial(self._order, Do.LIST_PLACES)),
            self._item("preview", partial(self.ask, Request.PREVIEW)),
            self._item("way_back", partial(self.ask, Request.GO_BACK)),
            self._item("record", partial(self._order, Do.START_RECORDING)),
            *self._device_menu(),
        ]

    def _recording_menu(self) -> list[Item]:
        def kinds(section: str, marks: type[Turn] | type[Hazard]) -> list[Item]:
            say, order = self._prompts.say, self._order
            return [Item(partial(say, f"{section}.{m}"), partial(order, AddMark(m))) for m in marks]

        return [
            self._item("turn", partial(self.menu.open, kinds("turn", Turn))),
            self._item("hazard", partial(self.menu.open, kinds("hazard", Hazard))),
            self._item("end_hazard", partial(self._order, Do.END_HAZARD)),
            self._item("undo", partial(self._order, Do.UNDO)),
            self._item("finish", self._finish),
            *self._device_menu(),
        ]

    def _device_menu(self) -> list[Item]:
        def adjusting(setting: str, more: str, less: str) -> Callable[[], None]:
            steps = [
                self._item(label, partial(self._adjust, setting, direction), stays=True)
                for label, direction in ((more, 1), (less, -1))
            ]
            return partial(self.menu.open, steps)

        sure = [self._item("stay_on", self.menu.close), self._item("yes_off", self._power_off)]
        lane = [
            self._item(f"lane_{choice}", partial(self._choose_lane, choice))
            for choice in (LaneWarnings.DEFAULT, LaneWarnings.EVERYTHING, LaneWarnings.OFF)
        ]
        return [
            self._item("rate", adjusting("speech_rate_wpm", "faster", "slower")),
            self._item("volume", adjusting("volume_percent", "louder", "quieter")),
            self._item("battery", self._tell_battery),
            self._item("power_off", partial(self.menu.open, sure)),
            self._item("lane", partial(self.menu.open, lane)),
        ]

    def _open_routes(self) -> None:
        choose = partial(self.ask, Request.CHOOSE_ROUTE)
        routes = [self._named(route_name(r), partial(choose, r.id)) for r in self.library.routes]
        if routes:
            self.menu.open([*routes, self._item("any_route", choose)])
        else:
            choose()  # and hear why there is no choice

    def _head_for(self, place: Destination) -> None:
        self._recent.note(place.ids[0])
        self.ask(Request.CHOOSE_DESTINATION, place.ids[0])

    def _adjust(self, setting: str, direction: int) -> None:
        number = self._preferences.step(setting, direction)
        self._voice.settings = self._preferences.settings
        self._supervisor.set_rate(self._preferences.settings.speech_rate_wpm)
        self._say(f"device.{setting}", number=number)

    def _choose_lane(self, warnings: LaneWarnings) -> None:
        self._preferences.choose("lane", warnings)
        self._supervisor.set_lane(warnings)
        self._say(f"device.lane.{warnings}")

    def _tell_battery(self) -> None:
        if (charge := read_charge(self._preferences.settings.battery)) is None:
            self._say("device.battery.unknown")
        else:
            state = "charging" if charge.charging else "level"
            self._say(f"device.battery.{state}", number=charge.percent)

    def _finish(self) -> None:
        self._say("device.record.saving")  # which takes a while for a long route
        self._order(Do.FINISH)

    def _power_off(self) -> None:
        self._say("device.powering_off")
        self.wants_power_off = True

    def _order(self, order: Order) -> None:
        match self._supervisor.health:
            case Health.WORKING:
                self._supervisor.send(order)
            case Health.LOADING:
                self._say("device.loading")
            case Health.STALLED:
                self._say("fault.stalled")

    def _item(self, label: str, choose: Callable[[], object], *, stays: bool = False) -> Item:
        return Item(partial(self._prompts.say, f"device.menu.{label}"), choose, stays)

    def _named(self, name: Clip, choose: Callable[[], object]) -> Item:
        return Item(partial(self._prompts.say, "sentence", words=name), choose)

    def _say(self, key: str, **slots: int) -> None:
        self._voice.say(self._prompts.say(key, **slots))
