"""Trains one network on the drawn tables and writes it into the package: `python -m training.yano.train finder`."""

import time
from collections import defaultdict
from pathlib import Path

import click
import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from calibration.types import Array
from training.yano.batches import CROP_PX, THROWN_PATCHES, finder_batch, judge_batch
from training.yano.draw import WORK, Drawn, load_tables
from training.yano.networks import Finder, Judge
from vision.yano import outputs as out
from vision.yano.light import FINDER_MIX, JUDGE_MIX, network_input

_FINDER_BATCH = 16
_JUDGE_TABLES = 6


def _run(network: nn.Module, pieces: Array, mix: Array) -> Tensor:
    batch = torch.from_numpy(network_input(pieces, mix)).to(torch.bfloat16, memory_format=torch.channels_last)
    with torch.autocast("cpu", torch.bfloat16):
        return network(batch)


def finder_losses(network: nn.Module, rng: Generator, tables: list[Drawn]) -> dict[str, Tensor]:
    pieces, answers, weights = finder_batch(rng, tables, _FINDER_BATCH)
    got, want, weight = _run(network, pieces, FINDER_MIX), torch.from_numpy(answers), torch.from_numpy(weights)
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


def judge_losses(network: nn.Module, rng: Generator, tables: list[Drawn]) -> dict[str, Tensor]:
    patches, presence, names = judge_batch(rng, tables, _JUDGE_TABLES)
    got, name = _run(network, patches, JUDGE_MIX), torch.from_numpy(names)
    by_table = got.view(_JUDGE_TABLES, 8 + THROWN_PATCHES, -1)
    keys, thrown = by_table[:, None, :8, out.KEY_LOOK], by_table[:, 8:]
    apart = ((thrown[:, :, None, out.LOOK] - keys) ** 2).sum(3)
    # The reader's `vision.yano.judging` scores names by this same formula.
    scores = thrown[..., out.NAME] / 2 - apart * thrown[..., out.CLARITY, None].exp()
    thrown_name = name.view(_JUDGE_TABLES, -1)[:, 8:].flatten()
    return {
        "presence": functional.cross_entropy(got[:, out.PRESENCE], torch.from_numpy(presence)),
        "name": 0.3 * functional.cross_entropy(got[:, out.NAME], name, ignore_index=-1),
        "match": functional.cross_entropy(scores.flatten(0, 1), thrown_name, ignore_index=-1),
    }


def export(network: nn.Module, name: str) -> None:
    side, free = (CROP_PX, {2: "height", 3: "width"}) if name == "finder" else (out.PATCH_PX, {0: "patches"})
    example, path = torch.zeros(1, 8 if name == "finder" else 9, side, side), Path("vision/yano", f"{name}.onnx")
    torch.onnx.export(
        network.eval(), example, path, dynamo=False, input_names=["layers"], dynamic_axes={"layers": free}
    )


@click.command(help=__doc__)
@click.argument("name", type=click.Choice(["finder", "judge"]))
@click.option("--steps", default=12000, show_default=True)
@click.option("--rate", default=4e-3, show_default=True, help="The highest learning rate.")
@click.option("--seed", default=0, show_default=True)
@click.option("--resume", is_flag=True, help="Start from the last run's weights.")
def main(name: str, steps: int, rate: float, seed: int, resume: bool) -> None:
    cv2.setNumThreads(1)
    torch.manual_seed(seed)
    rng, tables, saved = np.random.default_rng(seed), load_tables(), WORK / f"{name}.pt"
    network, losses = (Finder(), finder_losses) if name == "finder" else (Judge(), judge_losses)
    if resume:
        network.load_state_dict(torch.load(saved))
    network.to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW([p for p in network.parameters() if p.requires_grad], weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps, pct_start=0.08)
    recent = defaultdict(list)
    for step in range(1, steps + 1):
        parts = losses(network, rng, tables)
        optimiser.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 3)
        optimiser.step()
        schedule.step()
        for part, loss in parts.items():
            recent[part].append(loss.item())
        if step % 250 == 0 or step == steps:
            figures = " ".join(f"{part} {np.mean(recent.pop(part)):.4f}" for part in parts)
            print(f"{step}/{steps} in {time.process_time():.0f} s: {figures}", flush=True)
            torch.save(network.state_dict(), saved)
    export(network, name)


if __name__ == "__main__":
    main()
