import io
import re
import zlib
from datetime import datetime
from pathlib import Path

import numpy as np
import pillow_heif
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageCms

from api.translations import catalogue
from engine.cards.words import LANGUAGES
from verifier.imaging.decode import PictureError, decode_picture, read_picture

PATCHES = np.array([[(220, 20, 30), (20, 50, 220), (130, 40, 170)], [(0, 0, 0), (128, 128, 128), (255, 255, 255)]])
SCENE = Image.fromarray(PATCHES.astype(np.uint8)).resize((96, 64), Image.Resampling.NEAREST)
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "GIF", "BMP", "TIFF")
# How a camera stores the upright scene under each EXIF orientation.
STORED = {
    1: lambda rgb: rgb,
    2: np.fliplr,
    3: lambda rgb: np.rot90(rgb, 2),
    4: np.flipud,
    5: lambda rgb: rgb.swapaxes(0, 1),
    6: np.rot90,
    7: lambda rgb: np.rot90(rgb.swapaxes(0, 1), 2),
    8: lambda rgb: np.rot90(rgb, -1),
}


def saved(image, file_format, **options):
    file = io.BytesIO()
    if file_format == "HEIF":
        pillow_heif.from_pillow(image).save(file, **options)
    else:
        image.save(file, file_format, **options)
    return file.getvalue()


FILES = {file_format: saved(SCENE, file_format) for file_format in FORMATS}


def assert_is_scene(picture):
    height, width, _ = picture.rgb.shape
    assert (picture.rgb.dtype, picture.full_size, width * 2) == (np.uint8, (96, 64), height * 3)
    centres = picture.rgb[height // 4 :: height // 2, width // 6 :: width // 3]
    assert np.abs(centres - PATCHES).max() <= 12


def refusal(read, *arguments):
    with pytest.raises(PictureError) as caught:
        read(*arguments)
    error = caught.value
    for language in LANGUAGES:
        assert error.values["file"] in catalogue(language)[f"error.{error.code}"].format(**error.values)
    return error.code


@pytest.mark.parametrize("file_format", FORMATS)
def test_the_format_is_told_by_content_and_any_path_will_do(tmp_path, file_format):
    path = tmp_path / "Soirée d'été" / "clé.jpg"
    path.parent.mkdir()
    path.write_bytes(FILES[file_format])
    assert_is_scene(read_picture(path))


def test_the_product_never_hands_opencv_a_picture_path():
    root = Path(__file__).parents[3]
    sources = [path for package in ("api", "models", "verifier") for path in (root / package).rglob("*.py")]
    assert sources
    assert not [path for path in sources if re.search(r"cv2\.im(read|write)\(", path.read_text(encoding="utf-8"))]


@pytest.mark.parametrize("file_format", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF"])
@pytest.mark.parametrize("orientation", STORED)
def test_all_eight_orientations_come_out_upright(file_format, orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    data = saved(Image.fromarray(STORED[orientation](np.asarray(SCENE))), file_format, exif=exif)
    assert_is_scene(decode_picture(data))
    small = decode_picture(data, max_side=48)
    assert_is_scene(small)
    assert (small.rgb.shape, small.scale) == ((32, 48, 3), 2)


@pytest.mark.parametrize("exif", [b"Exif\0\0garbage", b"Exif\0\0II*\0\x08\0\0\0\xff\xff\x12\x01"])
def test_damaged_metadata_is_ignored(exif):
    assert_is_scene(decode_picture(saved(SCENE, "JPEG", exif=exif, icc_profile=b"not a profile")))


@pytest.mark.parametrize(
    ("stamp", "taken_at"), [("2024:12:24 19:30:05", datetime(2024, 12, 24, 19, 30, 5)), ("0000:00:00 00:00:00", None)]
)
def test_the_time_of_the_photo_is_read_if_it_is_one(stamp, taken_at):
    exif = Image.Exif()
    exif[ExifTags.Base.DateTime] = stamp
    assert decode_picture(saved(SCENE, "JPEG", exif=exif)).taken_at == taken_at


@pytest.mark.parametrize(("mode", "file_format"), [("CMYK", "JPEG"), ("CMYK", "TIFF"), ("RGBA", "PNG")])
def test_colours_survive_other_modes(mode, file_format):
    assert_is_scene(decode_picture(saved(SCENE.convert(mode), file_format)))


def test_a_colour_profile_is_obeyed():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    red_is_blue = profile.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    swapped = Image.fromarray(np.asarray(SCENE)[..., ::-1])
    assert_is_scene(decode_picture(saved(swapped, "PNG", icc_profile=red_is_blue)))


@pytest.mark.parametrize("hidden", [(0, 200, 0), (9, 9, 9)])
@pytest.mark.parametrize("way", ["alpha", "colour key", "palette"])
def test_what_is_transparent_becomes_white(hidden, way):
    cutout = SCENE.copy()
    cutout.paste(hidden, (64, 32, 96, 64))
    if way == "alpha":
        cutout.putalpha(Image.fromarray((np.asarray(cutout) != hidden).any(axis=2)))
        data = saved(cutout, "PNG")
    elif way == "palette":
        indexed = cutout.quantize()
        data = saved(indexed, "PNG", transparency=indexed.getpixel((80, 48)))
    else:
        data = saved(cutout, "PNG", transparency=hidden)
    assert np.array_equal(decode_picture(data).rgb, np.asarray(SCENE))


@pytest.mark.parametrize("file_format", ["PNG", "TIFF"])
def test_a_16_bit_ramp_stays_a_ramp(file_format):
    ramp = Image.fromarray(np.tile(np.arange(256, dtype=np.uint16) * 257, (4, 1)))
    assert decode_picture(saved(ramp, file_format)).rgb[0].tolist() == [[level] * 3 for level in range(256)]


def test_a_48_megapixel_photo_is_shrunk():
    picture = decode_picture(saved(Image.new("L", (8000, 6000), 90), "JPEG"), max_side=1000)
    assert (picture.rgb.shape, picture.full_size, picture.scale) == ((750, 1000, 3), (8000, 6000), 8)


@pytest.mark.parametrize("side", [14_200, 20_000, 30_000])
def test_a_huge_picture_is_refused_from_its_header(side):
    data = bytearray(saved(Image.new("1", (8, 8)), "PNG"))
    data[16:24] = side.to_bytes(4) * 2
    data[29:33] = zlib.crc32(data[12:29]).to_bytes(4)
    assert refusal(decode_picture, bytes(data)) == "picture_too_large"


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "film.jpg").open("wb") as file:
        file.truncate(100_000_001)
    assert refusal(read_picture, tmp_path / "film.jpg") == "picture_too_heavy"


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    assert refusal(read_picture, tmp_path / "absent.jpg") == "picture_missing"
    assert refusal(read_picture, tmp_path / "a\0.jpg") == "picture_missing"
    assert refusal(read_picture, tmp_path) == "picture_is_folder"


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"", "picture_empty"),
        (b"photo,card\n", "picture_unknown"),
        (b"BMW,red\nAudi,blue\n" * 9, "picture_unknown"),
        (b"%PDF-1.7\n", "picture_unknown"),
        (b"\0\0\0\x18ftypmp42\0\0\0\0mp42isom" + bytes(64), "picture_unknown"),
    ],
)
def test_what_is_no_picture_is_named(data, code):
    assert refusal(decode_picture, data) == code


@pytest.mark.parametrize("file_format", FORMATS)
@pytest.mark.parametrize("kept", [0.5, 0.9])
def test_a_truncated_picture_is_not_judged(file_format, kept):
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 256, (64, 96, 3), np.uint8))
    data = saved(noise, file_format)
    assert refusal(decode_picture, data[: int(len(data) * kept)]) == "picture_damaged"


@settings(max_examples=60)
@given(st.sampled_from(["JPEG", "PNG", "WEBP", "GIF"]), st.integers(0, 10_000), st.integers(0, 255))
def test_a_damaged_byte_gives_a_picture_or_a_named_error(file_format, at, value):
    data = bytearray(FILES[file_format])
    data[at % len(data)] = value
    try:
        assert decode_picture(bytes(data), max_side=64).rgb.shape[2] == 3
    except PictureError as error:
        assert error.code in ("picture_damaged", "picture_unknown", "picture_too_large")


def test_every_ordinary_photo_file_is_read(shared):
    paths = sorted((shared / "formats").iterdir())
    assert len(paths) >= 17
    for path in paths:
        picture = read_picture(path, max_side=300)
        height, width, channels = picture.rgb.shape
        assert (picture.rgb.dtype, channels) == (np.uint8, 3) and picture.rgb.std() > 10, path.name
        assert width / height == pytest.approx(picture.full_size[0] / picture.full_size[1], rel=0.02), path.name


def test_real_photos_agree_whatever_their_orientation_or_format(shared):
    def small(name):
        return read_picture(shared / "formats" / name, max_side=60).rgb.astype(int)

    pairs = [("Landscape_1.jpg", f"Landscape_{number}.jpg") for number in range(2, 9)]
    for one, other in [*pairs, ("fox.jpg", "fox.profile0.8bpc.yuv420.avif")]:
        assert np.abs(small(one) - small(other)).mean() < 8, other


@pytest.mark.parametrize("brand", [b"heic", b"heix", b"mif1", b"avif"])
def test_a_phones_photo_that_was_cut_short_is_called_damaged_whatever_its_brand(brand):
    assert refusal(decode_picture, b"\0\0\0\x18ftyp" + brand) == "picture_damaged"
