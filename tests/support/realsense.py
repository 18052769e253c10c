"""Real RealSense recordings, written by librealsense from frames of our own."""

import time

import numpy as np
import pyrealsense2 as rs

from intoer_nav.frame import Intrinsics

DEPTH_UNITS_M = 0.001


def write_db3(path, frames, fps=30, baseline_m=0.0):
    """Frames keep their own times. `baseline_m` puts the depth camera that far to the left."""
    device, opened = rs.software_device(), None
    for number, frame in enumerate(frames):
        view = frame.view
        if opened is None:
            start_s, opened = frame.time_s, _add_sensors(device, view, fps, baseline_m)
            recorder = rs.recorder(str(path), device)
            for sensor, profile in opened.values():
                sensor.open(profile)
                sensor.start(lambda _: None)
        stamp_ms = 1000 * (frame.time_s - start_s)
        if view.down is not None:
            _push_gravity(*opened["motion"], view.down, number, stamp_ms)
        if view.depth_m is not None:
            counts = (view.depth_m / DEPTH_UNITS_M).round().clip(0, 65535).astype(np.uint16)
            _push(*opened["depth"], counts, number, stamp_ms)
        _push(*opened["colour"], view.image[..., ::-1].copy(), number, stamp_ms)
        time.sleep(0.002)  # the file orders its frames by the wall clock
    for sensor, _ in opened.values():
        sensor.stop()
        sensor.close()
    del recorder
    return path


def _add_sensors(device, view, fps, baseline_m):
    height, width = view.image.shape[:2]
    lens = view.intrinsics or Intrinsics(width, width, width / 2, height / 2)
    colour = device.add_sensor("Color")
    stream = _video_stream(rs.stream.color, rs.format.rgb8, 3, view.image, lens, fps)
    opened = {"colour": (colour, colour.add_video_stream(stream))}
    if view.depth_m is not None:
        depth, lens = device.add_sensor("Depth"), lens.scaled(view.depth_m.shape[1] / width)
        stream = _video_stream(rs.stream.depth, rs.format.z16, 2, view.depth_m, lens, fps)
        opened["depth"] = depth, depth.add_video_stream(stream)
        depth.add_read_only_option(rs.option.depth_units, DEPTH_UNITS_M)
    if view.down is not None:
        motion, stream = device.add_sensor("Motion"), rs.motion_stream()
        stream.type, stream.fmt = rs.stream.accel, rs.format.motion_xyz32f
        stream.uid, stream.fps = 9, fps
        opened["motion"] = motion, motion.add_motion_stream(stream)
    for name in opened.keys() - {"colour"}:
        extrinsics = rs.extrinsics()
        extrinsics.rotation = np.eye(3).ravel().tolist()
        extrinsics.translation = [-baseline_m, 0, 0]
        opened[name][1].register_extrinsics_to(opened["colour"][1], extrinsics)
    return opened


def _video_stream(kind, layout, pixel_bytes, image, lens, fps):
    intrinsics, stream = rs.intrinsics(), rs.video_stream()
    intrinsics.height, intrinsics.width = stream.height, stream.width = image.shape[:2]
    intrinsics.fx, intrinsics.fy = lens.fx, lens.fy
    intrinsics.ppx, intrinsics.ppy = lens.cx, lens.cy
    stream.type, stream.fmt, stream.bpp, stream.uid = kind, layout, pixel_bytes, pixel_bytes
    stream.fps, stream.intrinsics = fps, intrinsics
    return stream


def _push(sensor, profile, pixels, number, stamp_ms):
    frame = rs.software_video_frame()
    frame.pixels, frame.bpp, frame.stride = pixels, pixels.strides[1], pixels.strides[0]
    frame.profile, frame.depth_units = profile.as_video_stream_profile(), DEPTH_UNITS_M
    _stamp(frame, number, stamp_ms)
    sensor.set_metadata(rs.frame_metadata_value.actual_fps, 1000 * profile.fps())
    sensor.on_video_frame(frame)


def _push_gravity(sensor, profile, down, number, stamp_ms):
    frame, reading = rs.software_motion_frame(), rs.vector()
    reading.x, reading.y, reading.z = -9.81 * down
    frame.data, frame.profile = reading, profile.as_motion_stream_profile()
    _stamp(frame, number, stamp_ms)
    sensor.on_motion_frame(frame)


def _stamp(frame, number, stamp_ms):
    frame.frame_number, frame.timestamp = number, stamp_ms
    frame.domain = rs.timestamp_domain.hardware_clock
