"""A replay as an animated GIF."""

import io
from collections.abc import Iterator
from itertools import chain

import numpy as np
from PIL import Image, ImageColor

from flyer_env.support.errors import FlyerError

from ..replay import Replay
from ..scene import theme
from ..scene.composition import Scene, build_flight_frames, compose_scene
from ..scene.layout import Layout
from ..timeline import Keyframe, Timeline
from .raster import Rasterizer

_FLIGHT_STEP_PIXELS, _FLIGHT_STEP_MS = 90, 60
_PALETTE_SIZE = 127  # One more index is reserved for transparent, unchanged pixels.
_SAMPLE_COUNT = 6  # Frames from which the palette is computed.


def _generate_frames(replay: Replay, keyframes: list[Keyframe]) -> Iterator[tuple[Scene, int]]:
    layout = Layout(replay.board)
    for keyframe in keyframes:
        scene = compose_scene(layout, keyframe, replay.players)
        static = [figure for figure in scene if figure.unit != keyframe.actor or figure.layer == "panel"]
        for overlay in build_flight_frames(layout, keyframe, _FLIGHT_STEP_PIXELS):
            yield static + overlay, _FLIGHT_STEP_MS
        yield scene, keyframe.duration_ms


def _build_palette(samples: list[np.ndarray]) -> Image.Image:
    """Build a palette for all frames, so that static pixels compress away. Theme colours are kept exact."""
    colours = (theme.BACKGROUND, theme.PANEL, theme.BOARD_FILL, theme.BLACK, theme.WHITE, theme.RED, theme.YELLOW)
    exact_rgb = [ImageColor.getrgb(colour) for colour in chain(colours, *theme.PALETTES)]
    image = Image.fromarray(np.concatenate(samples))
    palette = image.quantize(_PALETTE_SIZE - len(exact_rgb), Image.Quantize.FASTOCTREE)
    palette.putpalette([*chain(*exact_rgb), *(palette.getpalette() or ())])
    return palette


def render_gif(replay: Replay, rounds: range | None = None) -> bytes:
    """Encode the entire game, or only `rounds`, as a GIF. Deployment is round 0."""
    timeline = Timeline(replay.board, replay.steps)
    keyframes = [keyframe for keyframe in timeline.keyframes if rounds is None or keyframe.round in rounds]
    if not keyframes:
        raise FlyerError(f"rounds must include a round of the game, got {rounds!r}")
    rasterize, (scenes, durations) = Rasterizer().rasterize, zip(*_generate_frames(replay, keyframes), strict=True)
    palette = _build_palette([rasterize(scene)[::2, ::2] for scene in scenes[:: len(scenes) // _SAMPLE_COUNT + 1]])
    images = (Image.fromarray(rasterize(scene)).quantize(palette=palette, dither=Image.Dither.NONE) for scene in scenes)
    file = io.BytesIO()
    options = {"duration": durations, "loop": 0, "optimize": True, "palette": palette.palette}
    next(images).save(file, "GIF", save_all=True, append_images=images, **options)
    return file.getvalue()
