"""Trains a dice network and writes it into the package: python -m training.dice.train finder|faces FOLDER

The finder comes first, because the face network learns to turn down what the finder mistakes for dice.
"""

from pathlib import Path

import click
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from training.dice.batches import Tiles, face_batch, finder_batch, mistakes
from training.tablero.fitting import conv, dense, export, fit, run
from vision.dice.faces import CROP_PX, GROWTH, OFFSET, VALUES, faces_input
from vision.dice.finder import finder_input


def new_finder() -> nn.Sequential:
    head = nn.Conv2d(32, 2, 1)
    head.bias.data[0] = -4
    return nn.Sequential(conv(3, 16, 2), conv(16, 32, 2), conv(32, 32), conv(32, 32, dilation=2), conv(32, 32), head)


def new_faces() -> nn.Sequential:
    return nn.Sequential(
        *(conv(3, 32, 2), conv(32, 32), conv(32, 64, 2), conv(64, 64), conv(64, 64, 2), conv(64, 64)),
        *(conv(64, 64, 2), dense(64 * 9, 128), nn.Linear(128, 10)),
    )


def finder_losses(network: nn.Sequential, rng: Generator, tiles: Tiles) -> dict[str, Tensor]:
    pictures, targets = finder_batch(rng, tiles, 32)
    got, (heat, growth) = run(network, finder_input(pictures)), torch.from_numpy(targets).unbind(1)
    crossed = functional.binary_cross_entropy_with_logits(got[:, 0], heat, reduction="none")
    return {
        "heat": 60 * (crossed * (got[:, 0].sigmoid() - heat).abs()).mean(),
        "size": ((got[:, 1] - growth).abs() * heat).sum() / heat.sum().clamp(1),
    }


@click.command(help=__doc__)
@click.argument("name", type=click.Choice(["finder", "faces"]))
@click.argument("folder", type=click.Path(path_type=Path, exists=True))
@click.option("--steps", default=12000, show_default=True)
@click.option("--rate", default=4e-3, show_default=True, help="The highest learning rate.")
@click.option("--seed", default=0, show_default=True)
@click.option("--resume", is_flag=True, help="Start from the last run's weights.")
def main(name: str, folder: Path, steps: int, rate: float, seed: int, resume: bool) -> None:
    torch.manual_seed(seed)
    rng, tiles, saved = np.random.default_rng(seed), Tiles.load(folder), folder / f"{name}.pt"
    network, weights = new_finder() if name == "finder" else new_faces(), Path("vision/dice", f"{name}.onnx")
    if resume:
        network.load_state_dict(torch.load(saved))
    if name == "finder":
        fit(network, lambda: finder_losses(network, rng, tiles), steps, rate, saved)
        export(network, (1, 3, 64, 64), (2, 3), weights)
        return
    decoys = mistakes(rng, tiles)

    def face_losses() -> dict[str, Tensor]:
        crops, targets = face_batch(rng, tiles, decoys, 64)
        got, want = run(network, faces_input(crops)), torch.from_numpy(targets)
        miss = (got[:, OFFSET] - want[:, 1:3]).abs().sum(1) + (got[:, GROWTH] - want[:, 3]).abs()
        return {
            "value": functional.cross_entropy(got[:, VALUES], want[:, 0].long(), label_smoothing=0.005),
            "place": 1.5 * (miss * (want[:, 0] > 0)).mean(),
        }

    fit(network, face_losses, steps, rate, saved)
    export(network, (1, 3, CROP_PX, CROP_PX), (0,), weights)


if __name__ == "__main__":
    main()
