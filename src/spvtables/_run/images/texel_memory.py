"""The storage images of one binding as a memory with atomics and race checks."""

from __future__ import annotations

from typing import Any

import numpy as np

from spvtables._run.images.image import Image
from spvtables._run.lanes.dtypes import DType, Lanes
from spvtables._run.machine import Machine, spelled
from spvtables._run.memory.pointers import Pointer, Region
from spvtables._run.memory.races import Shadow
from spvtables._run.memory.shapes import Shape
from spvtables._run.memory.shared import SharedMemory
from spvtables._run.memory.sites import SEMANTICS


class TexelMemory(SharedMemory):
    """It takes over the images' planes. A texel's cell is that of its first channel."""

    is_buffer = True

    def __init__(self, m: Machine, images: dict[Image, str], is_written: bool) -> None:
        super().__init__(m)
        self._cells = np.concatenate([each.planes.ravel() for each in images])
        self.starts: dict[Image, int] = {}
        self._images: dict[int, Image] = {}
        for image, name in images.items():
            start, self.size = self.size, self.size + image.planes.size
            image.planes = self._cells[start : self.size].reshape(image.planes.shape)
            self.starts[image], self._images[start] = start, image
            self.regions.append(Region(name, None, start, self.size))
        if m.check and is_written:
            self.shadow = Shadow(m, self.size, SEMANTICS.ImageMemory, self.name_at)

    def view(self, dtype: DType) -> Any:
        return self._cells.view(dtype)

    def pointer(self, image: Image, columns: Lanes, shape: Shape) -> Pointer:
        pointer = Pointer(self, self.regions[0], shape)
        pointer.offset, pointer.varying = self.starts[image], np.broadcast_to(columns, self.m.lanes)
        return pointer

    def name_at(self, cell: int, wanted: Shape | None = None) -> str:
        region = self.region_at(cell)
        image = self._images[region.start]
        place, sample = image.place_of(cell - region.start)
        return f"sample {sample} of " * image.shape.has_samples + texel_name(place, region.name)


def texel_name(place: tuple[int, ...], image_name: str) -> str:
    return f"texel {spelled(place)} of {image_name}"
