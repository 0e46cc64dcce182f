"""Trains one network on the drawn tables and writes it into the package: `python -m training.yano.train finder`."""

from pathlib import Path
from typing import Any

import click
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from training.fitting import FitOptions, TrainingTask, fit, fit_options, run
from training.muon import Muon
from training.yano.batches import CROP_PX, IGNORED, THROWN_PATCHES, finder_batch, judge_batch
from training.yano.draw import WORK, DrawnTable, load_tables
from training.yano.hard_places import HardPlaces
from training.yano.networks import FinderNetwork, JudgeNetwork, roundness_network
from training.yano.shots import FOREIGN
from vision.yano import outputs as out
from vision.yano.light import FINDER_MIX, JUDGE_MIX, network_input
from vision.yano.roundness import PLANES_SHAPE, unrolled

_FINDER_BATCH = 16
_JUDGE_TABLES = 4
_HARD_PATCHES = 24
_ROUNDNESS_BATCH = 96


def finder_losses(network: nn.Module, rng: Generator, tables: list[DrawnTable]) -> dict[str, Tensor]:
    pieces, answers, weights = finder_batch(rng, tables, _FINDER_BATCH)
    got = run(network, network_input(pieces, FINDER_MIX))
    want, weight = torch.from_numpy(answers), torch.from_numpy(weights)
    crossed = functional.binary_cross_entropy_with_logits(got[:, :9], want[:, :9].clamp(0, 1), reduction="none")
    missed = (got[:, :9].sigmoid() - want[:, :9]).abs()
    apart = (got - want).abs()

    def mean_at(loss: Tensor, where: int) -> Tensor:
        return (loss * weight[:, where]).sum() / weight[:, where].sum().clamp(1)

    return {
        "spheres": 100 * ((crossed * missed)[:, out.SPHERE_HEAT] * weight[:, 0]).mean(),
        "holes": 30 * (crossed * missed)[:, out.HOLE_HEAT].mean(),
        "masks": 3 * crossed[:, out.HAND].mean() + 1.5 * crossed[:, out.COVER].mean(),
        "places": mean_at(apart[:, out.SPHERE_OFFSET].sum(1), 1) + 0.3 * mean_at(apart[:, out.HOLE_OFFSET].sum(1), 2),
        "size": 1.5 * mean_at(apart[:, out.SPHERE_SIZE], 1),
        "paint": 0.15 * mean_at(-(got[:, out.HOLE_PAINT].log_softmax(1) * want[:, out.HOLE_PAINT]).sum(1), 2),
    }


def judge_losses(network: nn.Module, rng: Generator, tables: list[DrawnTable], hard: HardPlaces) -> dict[str, Tensor]:
    batches = judge_batch(rng, tables, _JUDGE_TABLES), hard.batch(rng, _HARD_PATCHES)
    patches, *answers = map(np.concatenate, zip(*batches, strict=True))
    got, (presence, name, clutter) = run(network, network_input(patches, JUDGE_MIX)), map(torch.from_numpy, answers)
    missed = functional.cross_entropy(got[:, out.PRESENCE], presence, reduction="none")
    hard.note_errors(1 - (-missed[-_HARD_PATCHES:]).exp().detach().numpy())
    own_name = name.masked_fill(name == FOREIGN, IGNORED)
    return {
        "presence": missed[:-_HARD_PATCHES].mean(),
        "hard": 0.15 * missed[-_HARD_PATCHES:].mean(),
        "clutter": 0.3 * functional.binary_cross_entropy_with_logits(got[:, out.CLUTTER], clutter.float()),
        "name": 0.3 * functional.cross_entropy(got[:, out.NAME], own_name, ignore_index=IGNORED),
        **_naming_losses(got[:-_HARD_PATCHES], name[:-_HARD_PATCHES]),
    }


def _naming_losses(got: Tensor, name: Tensor) -> dict[str, Tensor]:
    """How well each table's thrown spheres are matched with its key spheres."""
    by_table = got.view(_JUDGE_TABLES, 8 + THROWN_PATCHES, -1)
    keys, thrown = by_table[:, None, :8, out.KEY_LOOK], by_table[:, 8:]
    apart = ((thrown[:, :, None, out.LOOK] - keys) ** 2).sum(3)
    # The reader's `vision.yano.judging` scores names by this same formula.
    scores = thrown[..., out.NAME] / 2 - apart * thrown[..., out.CLARITY, None].exp()
    scores = torch.cat([scores, thrown[..., out.STRANGER, None]], 2).flatten(0, 1)
    thrown_name = name.view(_JUDGE_TABLES, -1)[:, 8:].flatten()
    # Each sphere also teaches what a stranger is, since it would be one to a set that lacked it.
    lacking = scores.masked_fill(thrown_name[:, None] == torch.arange(FOREIGN + 1), -1e4)
    of_the_set = (thrown_name != IGNORED) & (thrown_name != FOREIGN)
    return {
        "match": 0.8 * functional.cross_entropy(scores, thrown_name, ignore_index=IGNORED),
        "stranger": -0.04 * lacking.log_softmax(1)[of_the_set, FOREIGN].mean(),
    }


def roundness_losses(network: nn.Module, rng: Generator, hard: HardPlaces) -> dict[str, Tensor]:
    patches, presence, *_ = hard.batch(rng, _ROUNDNESS_BATCH)
    got, want = run(network, unrolled(patches))[:, 0], torch.from_numpy(presence != out.NONE).float()
    hard.note_errors((got.sigmoid() - want).abs().detach().numpy())
    return {"round": functional.binary_cross_entropy_with_logits(got, want)}


def yano_task(name: str, tables: list[DrawnTable]) -> TrainingTask:
    shipped = Path("vision/yano", f"{name}.onnx")
    if name == "finder":
        finder, shape = FinderNetwork(), (1, len(FINDER_MIX), CROP_PX, CROP_PX)
        return TrainingTask(finder, lambda rng: finder_losses(finder, rng, tables), shipped, shape, (2, 3))
    hard = HardPlaces(tables)
    if name == "roundness":
        network = roundness_network()
        return TrainingTask(
            network, lambda rng: roundness_losses(network, rng, hard), shipped, (1, *PLANES_SHAPE), (0,)
        )
    judge, shape = JudgeNetwork(), (1, len(JUDGE_MIX), out.PATCH_PX, out.PATCH_PX)
    return TrainingTask(judge, lambda rng: judge_losses(judge, rng, tables, hard), shipped, shape, (0,), Muon)


@click.command(help=__doc__)
@click.argument("name", type=click.Choice(["finder", "judge", "roundness"]))
@fit_options
def main(name: str, **options: Any) -> None:
    torch.manual_seed(options["seed"])
    fit(yano_task(name, load_tables()), FitOptions(**options), WORK / f"{name}.pt")


if __name__ == "__main__":
    main()
