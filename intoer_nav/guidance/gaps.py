"""How far something is from the walker, and limits on that."""

from typing import NamedTuple

from intoer_nav.routes.route import WALKING_PACE_M_S


class Reach(NamedTuple):
    """A limit in metres where depth measured the way, and in seconds of walking elsewhere."""

    metres: float
    seconds: float


HERE = Reach(0, 0)


class Gap(NamedTuple):
    """How far ahead something is; negative behind. Only `metres` may be spoken."""

    metres: float | None
    seconds: float

    def ahead_by(self, reach: Reach) -> bool:
        return self.seconds > reach.seconds if self.metres is None else self.metres > reach.metres

    def behind_by(self, reach: Reach) -> bool:
        return self.reversed().ahead_by(reach)

    def within(self, behind: Reach, ahead: Reach) -> bool:
        return not (self.ahead_by(ahead) or self.behind_by(behind))

    def reversed(self) -> "Gap":
        return self.divided(-1)

    def divided(self, factor: float) -> "Gap":
        return Gap(None if self.metres is None else self.metres / factor, self.seconds / factor)

    def less(self, seconds: float) -> "Gap":
        metres = None if self.metres is None else self.metres - seconds * WALKING_PACE_M_S
        return Gap(metres, self.seconds - seconds)

    def seconds_until(self, reach: Reach) -> float:
        """At the recorded pace, until it is only that far ahead."""
        if self.metres is None:
            return self.seconds - reach.seconds
        return (self.metres - reach.metres) / WALKING_PACE_M_S
