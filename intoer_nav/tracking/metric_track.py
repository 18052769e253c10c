"""The walker's pose beside a recorded path, and beside the others that branch from it.

Each recording has its own world frame. Ahead of a fork, a fix in each relates them, so odometry
can tell which branch was taken before the pictures do.
"""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from intoer_nav.odometry.anchor import Anchor
from intoer_nav.odometry.pose import difference
from intoer_nav.routes.route import Route
from intoer_nav.tracking.metric_fix import PoseFix
from intoer_nav.tracking.metric_path import Stretch
from intoer_nav.tracking.metric_reckoning import Reckoning
from intoer_nav.tracking.position import Metric

SURE_M = 0.12  # a fix this good needs no odometry beside it
ANOTHER_PASS_M = 6.0  # along the path
DOUBTED_FIXES = 2  # in a row, before one that contradicts the reckoning is believed
FACING_ACROSS_M, CLEARLY_NEARER_M, LEFT_BEHIND_M = 2.5, 0.5, 4.0
RELATED_FOR_S = 20.0  # two recordings' odometry drifts apart


@dataclass(eq=False)
class Branch:
    near_m: float
    branch_t_world: np.ndarray
    uncertainty_m: float
    related_s: float
    astray_m: float = 0.0  # how far the walker is from following it


@dataclass(eq=False)
class Track:
    """As of the last frame that was worked on."""

    stretch: Stretch
    near_m: float
    reckoning: Reckoning
    frame: Anchor
    fixed_s: float
    doubted: int = 0
    known: complex | None = None  # the spot on the path that was last confirmed
    branches: dict[Stretch, Branch] = field(default_factory=dict)

    def metric_at(self, time_s: float) -> Metric | None:
        now = self.reckoning.coasted(time_s)
        return self.stretch.locate(now.world_t_camera, self.near_m, now.uncertainty_m)

    def advance(self, seen: Anchor, time_s: float, fix: PoseFix | None) -> bool:
        """False where the fixes keep contradicting the track."""
        if fix and fix.stretch is not self.stretch:
            fix = self._brought_here(fix)
        last, earlier, self.frame = self.reckoning, self.frame, seen
        if fix and fix.uncertainty_m < SURE_M and _fits(last.coasted(time_s), fix):
            self.reckoning = last.moved_to(time_s, fix.world_t_camera, fix.uncertainty_m)
        else:
            self.reckoning = last.followed(earlier, seen, time_s)
            if fix is None:
                return True
            if not _fits(self.reckoning, fix):
                self.doubted += 1
                return self.doubted < DOUBTED_FIXES
            blend = self.reckoning.corrected(fix.world_t_camera, fix.uncertainty_m)
            self.reckoning = last.moved_to(time_s, blend.world_t_camera, blend.uncertainty_m)
        if abs(fix.near_m - self.near_m) > ANOTHER_PASS_M:
            self.near_m = fix.near_m
        self.fixed_s, self.doubted = time_s, 0
        return True

    def relate(self, fix: PoseFix) -> None:
        """Takes this frame's fix on another recording."""
        now = self.reckoning
        branch_t_world = fix.world_t_camera @ np.linalg.inv(now.world_t_camera)
        uncertainty_m = math.hypot(fix.uncertainty_m, now.uncertainty_m)
        self.branches[fix.stretch] = Branch(fix.near_m, branch_t_world, uncertainty_m, now.time_s)

    def take_nearest_branch(self) -> None:
        now = self.reckoning
        for stretch, branch in list(self.branches.items()):
            metric = stretch.locate(branch.branch_t_world @ now.world_t_camera, branch.near_m, 0)
            branch.astray_m = _astray_m(stretch, metric)
            if metric and now.time_s - branch.related_s < RELATED_FOR_S:
                branch.near_m = metric.distance_m
            else:
                del self.branches[stretch]
        if self.branches:
            nearest = min(self.branches, key=lambda stretch: self.branches[stretch].astray_m)
            own_m = _astray_m(self.stretch, self.metric_at(now.time_s))
            if self.branches[nearest].astray_m + CLEARLY_NEARER_M < own_m:
                self._change_to(nearest)

    def has_left(self, route: Route) -> bool:
        return any(
            s.route is route and b.astray_m > LEFT_BEHIND_M for s, b in self.branches.items()
        )

    def knows(self, stretch: Stretch) -> bool:
        return stretch is self.stretch or stretch in self.branches

    def _brought_here(self, fix: PoseFix) -> PoseFix:
        branch = self.branches[fix.stretch]
        pose = np.linalg.solve(branch.branch_t_world, fix.world_t_camera)
        uncertainty_m = math.hypot(fix.uncertainty_m, branch.uncertainty_m)
        return PoseFix(self.stretch, self.near_m, pose, uncertainty_m)

    def _change_to(self, stretch: Stretch) -> None:
        new, now = self.branches.pop(stretch), self.reckoning
        self.branches[self.stretch] = replace(new, near_m=self.near_m, branch_t_world=np.eye(4))
        for branch in self.branches.values():
            branch.branch_t_world = branch.branch_t_world @ np.linalg.inv(new.branch_t_world)
        self.stretch, self.near_m = stretch, new.near_m
        if self.known is not None:
            x, y = (new.branch_t_world @ (self.known.real, self.known.imag, 0, 1))[:2]
            self.known = complex(x, y)
        self.reckoning = replace(now, world_t_camera=new.branch_t_world @ now.world_t_camera)


def _astray_m(stretch: Stretch, metric: Metric | None) -> float:
    if metric is None:
        return math.inf
    beyond_m = metric.distance_m - np.clip(metric.distance_m, *stretch.distances_m[[0, -1]])
    across = 1 - math.cos(math.radians(metric.heading_deg))
    return math.hypot(metric.offset_m, beyond_m) + FACING_ACROSS_M * across


def _fits(reckoning: Reckoning, fix: PoseFix) -> bool:
    apart_m = difference(reckoning.world_t_camera, fix.world_t_camera)[0]
    return apart_m < 0.2 + 3 * (reckoning.uncertainty_m + fix.uncertainty_m)
