"""The training loop and the loss that both networks share."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional


def conv(
    inputs: int, outputs: int, kernel: int, stride: int = 1, *, padded: bool = True
) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2 if padded else 0, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(),
    )


def matching_loss(first: Tensor, second: Tensor, overlapping: Tensor, temperature: float) -> Tensor:
    """Symmetric softmax loss: row i of each side must pick out row i of the other.

    `overlapping` marks the pairs that show nearly the same spot, and so are no negatives.
    """
    logits = functional.normalize(first) @ functional.normalize(second).T / temperature
    logits = logits.masked_fill(overlapping.fill_diagonal_(False), -1e4)
    labels = torch.arange(len(logits))
    return (
        functional.cross_entropy(logits, labels) + functional.cross_entropy(logits.T, labels)
    ) / 2


def run_fast(network: nn.Module, images: Tensor) -> Tensor:
    """Uses bfloat16 where the processor has it, which halves the training time."""
    with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
        return network(images.contiguous(memory_format=torch.channels_last)).float()


def fit(network: nn.Module, batch_loss: Callable[[], Tensor], steps: int, peak_rate: float) -> None:
    network.to(memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, peak_rate, steps, pct_start=0.15)
    losses = []
    for step in range(1, steps + 1):
        loss = batch_loss()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % 200 == 0:
            print(f"Step {step} of {steps}: loss {sum(losses[-200:]) / 200:.3f}", flush=True)
    network.eval()
