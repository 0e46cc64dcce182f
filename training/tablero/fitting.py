"""The training loop, and the export to ONNX, that the glass and dice networks share."""

import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from calibration.types import Array

REPORT_EVERY = 250


def conv(inward: int, outward: int, stride: int = 1, dilation: int = 1) -> nn.Module:
    layer = nn.Conv2d(inward, outward, 3, stride, dilation, dilation, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outward), nn.ReLU(inplace=True))


def dense(inward: int, outward: int) -> nn.Module:
    return nn.Sequential(nn.Flatten(), nn.Linear(inward, outward, bias=False), nn.BatchNorm1d(outward), nn.ReLU())


def run(network: nn.Sequential, planes: Array) -> Tensor:
    """In bfloat16 for speed, but for the last layer, whose outputs are measurements."""
    features = torch.from_numpy(planes).to(torch.bfloat16, memory_format=torch.channels_last)
    *body, head = network
    with torch.autocast("cpu", torch.bfloat16):
        for layer in body:
            features = layer(features)
    return head(features.float())


def fit(network: nn.Module, losses: Callable[[], dict[str, Tensor]], steps: int, rate: float, saved: Path) -> None:
    """Lower the sum of the named losses, printing them and saving the weights as it goes."""
    network.to(memory_format=torch.channels_last).train()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.08, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, rate, total_steps=steps, pct_start=0.06, anneal_strategy="linear"
    )
    recent = defaultdict(list)
    for step in range(1, steps + 1):
        parts = losses()
        optimiser.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 3)
        optimiser.step()
        schedule.step()
        for name, loss in parts.items():
            recent[name].append(loss.item())
        if step % REPORT_EVERY == 0 or step == steps:
            figures = " ".join(f"{name} {np.mean(recent.pop(name)):.4f}" for name in parts)
            print(f"{step}/{steps} in {time.process_time():.0f} s: {figures}", flush=True)
            torch.save(network.state_dict(), saved)


def export(network: nn.Module, shape: tuple[int, ...], free_axes: tuple[int, ...], path: Path) -> None:
    """Write an ONNX file whose weights are stored at half precision, which halves its size."""
    axes = {"planes": {axis: f"axis{axis}" for axis in free_axes}}
    network.to(memory_format=torch.contiguous_format).eval()
    torch.onnx.export(
        network, torch.zeros(shape), path, dynamo=False, input_names=["planes"], dynamic_axes=axes, opset_version=13
    )
    model = onnx.load(path)
    for weights in model.graph.initializer:
        if len(weights.dims) > 1:
            name, half = weights.name, onnx.numpy_helper.to_array(weights).astype(np.float16)
            weights.CopyFrom(onnx.numpy_helper.from_array(half, f"{name}.half"))
            model.graph.node.insert(0, onnx.helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT))
    onnx.save(model, path)
