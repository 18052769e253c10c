"""A chest-worn RGB-D camera in the simulated world, with the faults of a real one."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from intoer_nav.frame import DepthImage, Intrinsics, View
from intoer_nav.simulation.crowd import Crowd
from intoer_nav.simulation.renderer import Renderer
from intoer_nav.simulation.world import Material, Surface, World

FIELD_OF_VIEW_DEG, WIDE_FIELD_OF_VIEW_DEG = 69.0, 89.0  # across: the colour, and all the depth
STRIDE_M = 1.4  # two steps
NEAREST_DEPTH_M = 0.25
INVERSE_DEPTH_NOISE = 0.004  # in 1/m, as with stereo: 2 cm at 2 m and 6 cm at 4 m
NOISE_MARGIN_PX = 64


@dataclass(frozen=True)
class Conditions:
    """What may differ from one walk to the next."""

    seed: int = 0  # of the shadows, sway, noise, blur and passers-by
    light: float = 1.0  # 1 is daylight, 0.5 dusk
    shadows: float = 0.1  # how unevenly the light falls
    height_m: float = 1.35
    pitch_deg: float = 12.0  # downwards
    sway_deg: float = 1.5
    blurred: float = 0.0  # the share of frames with strong motion blur
    passers_by: float = 0.0  # for each 100 m of the course
    depth: bool = True
    depth_range_m: float = 4.0  # as in sunlight
    wide_depth: bool = False  # also what lies outside the colour picture
    imu: bool = False
    size_px: tuple[int, int] = (424, 240)


@dataclass(frozen=True, eq=False)
class Stance:
    """Where the wearer is, and which way the camera looks before sway."""

    xy: np.ndarray
    heading_deg: float
    walked_m: float = 0.0  # sets the phase of the gait


class Camera:
    def __init__(self, world: World, conditions: Conditions) -> None:
        self._world, self._conditions = world, conditions
        width, height = conditions.size_px
        self.intrinsics = _lens(FIELD_OF_VIEW_DEG, width, height)
        self._wide_lens = _lens(WIDE_FIELD_OF_VIEW_DEG, width, height)
        self._render_wide = Renderer(world.surfaces, None, self._wide_lens, conditions.size_px)
        self._render = Renderer(world.surfaces, self._lit, self.intrinsics, conditions.size_px)
        rng = np.random.default_rng([world.seed, conditions.seed])
        self._crowd = Crowd(world, conditions.passers_by, rng)
        size = (width + NOISE_MARGIN_PX, height + NOISE_MARGIN_PX)
        self._grain = rng.normal(0, 2 / conditions.light, (*size[::-1], 3)).round().astype(np.int8)
        self._ripple, self._holes = _blotches(rng, size, 5), _blotches(rng, size, 9)

    def pose(self, stance: Stance) -> np.ndarray:
        """`world_t_camera`, exactly."""
        conditions = self._conditions
        phase = 2 * np.pi * stance.walked_m / STRIDE_M + conditions.seed
        sway = conditions.sway_deg * np.sin([phase, 2 * phase + 1, phase + 2])
        yaw, pitch, roll = np.radians(
            sway + np.array([stance.heading_deg, conditions.pitch_deg, 0])
        )
        pose = np.eye(4)
        for turn in ((0, 0, -yaw), (-np.pi / 2 - pitch, 0, 0), (0, 0, roll)):
            pose[:3, :3] = pose[:3, :3] @ cv2.Rodrigues(np.array(turn, float))[0]
        height_m = self._world.ground_height_m(stance.xy) + conditions.height_m
        pose[:3, 3] = (
            np.append(stance.xy, height_m + 0.012 * sway[1]) + 0.015 * sway[0] * pose[:3, 0]
        )
        return pose

    def view(self, stance: Stance, time_s: float) -> View:
        conditions, pose = self._conditions, self.pose(stance)
        rng = np.random.default_rng([conditions.seed, round(time_s * 1000)])
        people = self._crowd.surfaces(time_s, stance.xy)
        image, inverse_depth = self._render(pose, people)
        if rng.random() < conditions.blurred:
            image = cv2.filter2D(image, -1, _streak(rng))
        image = cv2.add(image, self._window(self._grain, rng), dtype=cv2.CV_8U)
        depth_m = self._measured(inverse_depth, rng) if conditions.depth else None
        down, wide = -pose[2, :3] if conditions.imu else None, None
        if conditions.depth and conditions.wide_depth:
            wide_m = self._measured(self._render_wide(pose, people)[1], rng)
            wide = DepthImage(wide_m, self._wide_lens)
        return View(image, depth_m, self.intrinsics, down, wide)

    def _measured(self, inverse_depth: np.ndarray, rng: Generator) -> np.ndarray:
        inverse_depth += INVERSE_DEPTH_NOISE * self._window(self._ripple, rng)
        nearest_m, farthest_m = NEAREST_DEPTH_M, self._conditions.depth_range_m
        known = (inverse_depth > 1 / farthest_m) & (inverse_depth < 1 / nearest_m)
        known &= self._window(self._holes, rng) < 1.6
        return known / np.maximum(inverse_depth, np.float32(1e-3))

    def _window(self, noise: np.ndarray, rng: Generator) -> np.ndarray:
        (left, top), (width, height) = (
            rng.integers(NOISE_MARGIN_PX, size=2),
            self._conditions.size_px,
        )
        return noise[top : top + height, left : left + width]

    def _lit(self, surface: Surface) -> np.ndarray:
        conditions, texture = self._conditions, self._world.texture(surface)
        rng = np.random.default_rng([conditions.seed, surface.number])
        shadows = 0 if surface.material is Material.BLANK else conditions.shadows
        tint = conditions.light ** np.array([1.15, 1.0, 0.85])  # low light is warm
        gains = (128 * tint * np.exp(rng.normal(0, shadows, (4, 5, 1)))).clip(0, 255)
        field = cv2.resize(gains.astype(np.uint8), texture.shape[1::-1])
        return cv2.multiply(texture, field, scale=1 / 128)


def _lens(across_deg: float, width: int, height: int) -> Intrinsics:
    focal_px = float(width / 2 / np.tan(np.radians(across_deg / 2)))
    return Intrinsics(focal_px, focal_px, (width - 1) / 2, (height - 1) / 2)


def _blotches(rng: Generator, size: tuple[int, int], across_px: int) -> np.ndarray:
    coarse = rng.standard_normal((size[1] // across_px, size[0] // across_px), np.float32)
    smooth = cv2.resize(coarse, size)
    return smooth / smooth.std()


def _streak(rng: Generator) -> np.ndarray:
    kernel = np.zeros((11, 11), np.float32)
    x, y = rng.integers(-5, 6, 2).tolist()
    cv2.line(kernel, (5 - x, 5 - y), (5 + x, 5 + y), 1.0)
    return kernel / kernel.sum()
