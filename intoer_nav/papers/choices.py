"""The choices that the command line offers, apart from the heavy code behind them."""

from dataclasses import dataclass
from enum import StrEnum

USUAL_LENGTHS = (31, 43, 51)
USUAL_LAMBDA = 0.1  # the second paper found 0.01 to 1 best


class Matcher(StrEnum):
    SEQSLAM = "seqslam"
    CONE = "cone"
    NOSEQSLAM = "noseqslam"


@dataclass(frozen=True)
class SpeedRange:
    """How far a walker may move from one query to the next, in references."""

    slowest: float = 0.8
    fastest: float = 1.2
    max_advance: int = 2  # NOSeqSLAM's limit; the speeds are the two SeqSLAMs'


class Method(StrEnum):
    """A way to learn a route's projection."""

    WHITENING = "whitening"
    LASSO = "lasso"
    RIDGE = "ridge"
    SOFTMAX = "softmax"
    NAIVE = "naive"
    CONTRASTIVE = "contrastive"
    TRIPLET = "triplet"
    LMNN = "lmnn"
