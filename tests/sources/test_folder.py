import io
import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image

from intoer_nav.errors import SourceError, UnreadableFrame
from intoer_nav.sources import folder as folder_module
from intoer_nav.sources.opening import open_source

RAMP = np.tile(np.arange(0, 256, 4, dtype=np.uint8), (48, 1))


def write_shade(path, shade, size=(48, 64)):
    encoded = cv2.imencode(path.suffix.lower(), np.full((*size, 3), shade, np.uint8))[1]
    path.write_bytes(encoded.tobytes())


def images(folder, **options):
    with open_source(folder, **options) as source:
        return [frame.view.image for frame in source]


@pytest.mark.parametrize(
    "names",
    [
        ["1.png", "2.PNG", "10.png", "100.BMP"],
        ["IMG_9.png", "img_10.png", "IMG_0011.tif"],
        ["walk.png", "walk (2).png", "walk (10).png"],
        ["7.05.png", "7.25.png", "7.5.png", "10.0.png"],
        ["图 2.png", "图 10.png"],
    ],
)
def test_images_come_in_the_order_people_number_them(tmp_path, names):
    for shade, name in enumerate(names):
        write_shade(tmp_path / name, shade)
    assert [image[0, 0, 0] for image in images(tmp_path)] == list(range(len(names)))


def test_what_systems_leave_in_a_folder_is_passed_over(tmp_path):
    folder = tmp_path / "图书馆 my walk"
    (folder / "album.jpg").mkdir(parents=True)
    for junk in ("Thumbs.db", "._1.jpg", ".DS_Store", "desktop.ini", "places.yaml", "jpg"):
        (folder / junk).write_bytes(b"\0\5\26\7")
    write_shade(folder / "1.JPG", 90)
    assert len(images(folder)) == 1


def test_frames_are_a_second_apart_unless_told_otherwise(tmp_path):
    for index in range(3):
        write_shade(tmp_path / f"{index}.png", index)
    assert [frame.time_s for frame in open_source(tmp_path)] == [0, 1, 2]
    assert [frame.time_s for frame in open_source(tmp_path, fps=4)] == [0, 0.25, 0.5]
    for fps in (0, -1, float("nan"), float("inf")):
        with pytest.raises(SourceError, match="must be between"):
            open_source(tmp_path, fps=fps)


@pytest.mark.parametrize(
    ("name", "pixels"),
    [
        ("grey.png", RAMP),
        ("grey.pgm", RAMP),
        ("16-bit.png", RAMP.astype(np.uint16) * 257),
        ("12-bit.tiff", np.dstack([RAMP.astype(np.uint16) * 16] * 3)),
        ("alpha.png", np.dstack([RAMP] * 3 + [np.full_like(RAMP, 200)])),
    ],
)
def test_every_kind_of_pixel_becomes_the_same_colour_image(tmp_path, name, pixels):
    cv2.imwrite(str(tmp_path / name), pixels)
    (image,) = images(tmp_path)
    assert image.dtype == np.uint8
    np.testing.assert_allclose(image, np.dstack([RAMP] * 3), atol=1)


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp", ".tif"])
@pytest.mark.parametrize("width", [64, 1600])
def test_a_photo_is_turned_upright_by_its_exif_tag(tmp_path, width, suffix):
    stored = np.zeros((width // 2, width), np.uint8)
    stored[:, : width // 2] = 255
    exif = Image.Exif()
    exif[0x0112] = 6  # turn clockwise, which takes the left half to the top
    Image.fromarray(stored).save(tmp_path / f"1{suffix}", exif=exif)
    (image,) = images(tmp_path)
    assert image.shape[0] == 2 * image.shape[1]
    assert image[2].min() > 200 and image[-2].max() < 50


def test_jpegs_shrink_only_as_far_as_their_use_allows(tmp_path):
    for index, size in enumerate([(240, 320), (540, 960), (3000, 4000)]):
        write_shade(tmp_path / f"{index}.jpg", 100, size)
    assert [image.shape[1] for image in images(tmp_path)] == [320, 480, 500]
    assert [image.shape[1] for image in images(tmp_path, full_size=True)] == [320, 960, 1000]


def test_a_bad_frame_keeps_its_number_and_spoils_no_other(tmp_path, capfd):
    noise = np.random.default_rng(0).integers(0, 255, (64, 64, 3), np.uint8)
    write_shade(tmp_path / "0.png", 10)
    for name in ("1.jpg", "2.png"):
        (tmp_path / name).write_bytes(cv2.imencode(name[1:], noise)[1].tobytes()[:1500])
    (tmp_path / "3.jpg").touch()
    (tmp_path / "4.png").symlink_to("gone.png")
    write_shade(tmp_path / "5.png", 10, (4, 4))
    (tmp_path / "6.png").symlink_to("0.png")
    first, *bad, last = open_source(tmp_path)
    for frame in bad:
        with pytest.raises(UnreadableFrame, match=rf"/{frame.index}\."):
            frame.load()
    assert last.index == 6 and np.array_equal(last.view.image, first.view.image)
    assert capfd.readouterr().err == ""


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [12_000, 60_000])
def test_a_huge_image_is_refused_by_its_header(tmp_path, side):
    small = io.BytesIO()
    Image.new("L", (16, 16)).save(small, "PNG")
    data = bytearray(small.getvalue())
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    (tmp_path / "1.png").write_bytes(data)
    with pytest.raises(SourceError, match="limit of 120 megapixels"):
        images(tmp_path)


def test_too_many_images_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(folder_module, "MAX_FRAMES", 2)
    for index in range(3):
        (tmp_path / f"{index}.png").touch()
    with pytest.raises(SourceError, match="limit of 2 images"):
        open_source(tmp_path)


@pytest.mark.parametrize(
    ("present", "given", "cause"),
    [
        ("notes.txt", ".", "holds no images"),
        ("IMG_1.HEIC", ".", "Export its HEIC photos"),
        ("walk.bag", ".", "give the file itself, such as .*walk.bag"),
        ("day/1.jpg", ".", "such as day, are not searched"),
        ("1.jpg", ".", "no frame that can be read.*1.jpg is damaged"),
        ("1.jpg", "1.jpg", "single picture"),
        ("1.jpg", "walk", "no file or folder"),
    ],
)
def test_a_source_without_frames_says_why(tmp_path, present, given, cause):
    (tmp_path / present).parent.mkdir(exist_ok=True)
    (tmp_path / present).write_text("x")
    with pytest.raises(SourceError, match=cause):
        open_source(tmp_path / given)
