"""Holds drawn pixels, as [x, y, channel], to committed pictures."""

import struct
import zlib

import numpy as np
import pygame
import pytest

TOLERANCE = 3
"""Of a channel's 255: the SVG loader works in floats, which compilers may round differently."""
PALETTE_ERROR = 20
"""What a rare colour, such as that of a smoothed edge, may lose in a picture with a palette."""
BROAD = 1 / 2000
"""A colour that covers this share of a picture is not rare."""
GPU_TOLERANCE = 5
"""Each blend rounds on a GPU, and rounds down in software."""
GPU_STRAYS = 1 / 10_000
"""So many pixels may differ by more: a GPU's square root may move a curve by a quarter pixel."""


def compare(pixels, file, diff):
    image = pygame.image.load(file)
    expected = pygame.surfarray.array3d(image)
    assert pixels.shape == expected.shape
    error = _brightest(np.maximum(pixels, expected) - np.minimum(pixels, expected))
    wrong = error > TOLERANCE
    if image.get_bitsize() == 8:
        _, colour, counts = np.unique(_packed(pixels[wrong]), False, True, True)
        is_broad = counts[colour] > 2 * BROAD * wrong.size
        wrong[wrong] = is_broad | (error[wrong] > TOLERANCE + PALETTE_ERROR)
    if wrong.any():
        _fail(expected, pixels, wrong, diff)


def compare_back_ends(software, gpu, diff):
    assert software.shape == gpu.shape
    wrong = _brightest(np.maximum(software, gpu) - np.minimum(software, gpu)) > GPU_TOLERANCE
    if wrong.mean() > GPU_STRAYS:
        _fail(software, gpu, wrong, diff)


def _fail(expected, pixels, wrong, diff):
    marked = np.where(wrong[..., None], (255, 0, 80), expected // 3)
    side_by_side = np.concatenate([expected, pixels, marked])
    pygame.image.save(pygame.surfarray.make_surface(side_by_side), diff)
    pytest.fail(f"{wrong.sum()} pixels differ. Expected, drawn and difference: {diff}")


def renew(pixels, file, palette):
    if palette:
        file.write_bytes(_png(*_with_palette(pixels)))
    else:
        pygame.image.save(pygame.surfarray.make_surface(pixels), file)


def _with_palette(pixels):
    """The broad colours exactly, and then the commonest of those that are still too far off."""
    packed, colour, counts = np.unique(_packed(pixels).ravel(), False, True, True)
    colours = np.stack([packed >> 16, packed >> 8 & 255, packed & 255], axis=1)
    palette, nearest, error = [], np.zeros(len(colours), np.uint8), np.full(len(colours), 255)
    allowed = np.where(counts > BROAD * len(colour), 0, PALETTE_ERROR)
    while (error > allowed).any():
        assert len(palette) < 256, "the picture has too many colours for a palette"
        chosen = colours[(counts * (error > allowed)).argmax()]
        distance = _brightest(np.abs(colours - chosen))
        nearest[distance < error] = len(palette)
        error = np.minimum(error, distance)
        palette.append(chosen.tolist())
    return nearest[colour].reshape(pixels.shape[:2]), palette


def _png(indices, palette):
    """pygame's own files are a fifth larger."""
    chunks = (
        b"IHDR" + struct.pack(">II5B", *indices.shape, 8, 3, 0, 0, 0),
        b"PLTE" + np.array(palette, np.uint8).tobytes(),
        b"IDAT" + zlib.compress(np.pad(indices.T, ((0, 0), (1, 0))).tobytes(), 9),
        b"IEND",
    )
    framed = ((len(c) - 4).to_bytes(4) + c + zlib.crc32(c).to_bytes(4) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def _brightest(colours):
    return np.maximum(np.maximum(colours[..., 0], colours[..., 1]), colours[..., 2])


def _packed(colours):
    return colours.astype(np.int32) @ np.array([1 << 16, 1 << 8, 1], np.int32)
