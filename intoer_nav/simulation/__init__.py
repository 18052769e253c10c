"""A seeded world of walled lanes, seen by a simulated RGB-D camera whose poses are exact.

World axes are x east, y north, z up. Headings are degrees clockwise from north.
"""

from intoer_nav.simulation.camera import Camera, Conditions, Stance
from intoer_nav.simulation.course import Course
from intoer_nav.simulation.furniture import Block
from intoer_nav.simulation.walk import Walk
from intoer_nav.simulation.world import World

__all__ = ["Block", "Camera", "Conditions", "Course", "Stance", "Walk", "World"]
