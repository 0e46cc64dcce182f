"""The finder and the judge. Both take what `vision.yano.light.network_input` gives."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.yano import outputs as out


def _conv(inward: int, outward: int, *, halve: bool = False, dilation: int = 1) -> nn.Module:
    # An even kernel keeps a halved grid centred on the one that it came from.
    shape = (4, 2, 1, 1) if halve else (3, 1, dilation, dilation)
    return nn.Sequential(nn.Conv2d(inward, outward, *shape, bias=False), nn.BatchNorm2d(outward), nn.ReLU())


class Finder(nn.Module):
    """A small U-Net: spheres and holes come from the fine levels, hands from the coarse ones."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_conv(8, 16, halve=True), _conv(16, 32, halve=True), _conv(32, 32))
        self.middle = nn.Sequential(_conv(32, 48, halve=True), _conv(48, 48))
        self.coarse = nn.Sequential(
            _conv(48, 64, halve=True), _conv(64, 64), _conv(64, 64, dilation=2), nn.Conv2d(64, 48, 1)
        )
        self.middle_up = nn.Sequential(_conv(48, 48), nn.Conv2d(48, 32, 1))
        self.fine_up = nn.Sequential(_conv(32, 32), _conv(32, 32))
        self.head = nn.Conv2d(32, out.FINDER_CHANNELS, 1)
        for rare in (out.SPHERE_HEAT, out.HOLE_HEAT, out.HAND, out.COVER):
            self.head.bias.data[rare] = -4

    def forward(self, layers: Tensor) -> Tensor:
        fine = self.fine(layers)
        middle = self.middle(fine)
        middle = self.middle_up(middle + functional.interpolate(self.coarse(middle), scale_factor=2))
        fine = self.fine_up(fine + functional.interpolate(middle, scale_factor=2))
        with torch.autocast("cpu", enabled=False):
            return self.head(fine.float())


class Judge(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            *(_conv(9, 32, halve=True), _conv(32, 32), _conv(32, 48, halve=True), _conv(48, 48)),
            *(_conv(48, 64, halve=True), nn.Flatten(), nn.Linear(64 * (out.PATCH_PX // 8) ** 2, 128, bias=False)),
            *(nn.BatchNorm1d(128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU()),
        )
        self.head = nn.Linear(128, out.JUDGE_CHANNELS)

    def forward(self, patches: Tensor) -> Tensor:
        features = self.body(patches)
        with torch.autocast("cpu", enabled=False):
            return self.head(features.float())
