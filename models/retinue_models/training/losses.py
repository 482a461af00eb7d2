"""What the encoder is trained to lower."""

import torch
from torch import Tensor

TEMPERATURE = 0.1


def supervised_contrastive(projections: Tensor, labels: Tensor) -> Tensor:
    """Section 2.2. Rows are two views of each photograph, all first views first. Positives share any condition."""
    unit = torch.nn.functional.normalize(projections.float(), dim=1)
    itself = torch.eye(len(unit), dtype=torch.bool, device=unit.device)
    positives = ((labels @ labels.T > 0) | itself.roll(len(unit) // 2, 0)) & ~itself
    log_odds = (unit @ unit.T / TEMPERATURE).masked_fill(itself, -torch.inf).log_softmax(1)
    return -(log_odds.masked_fill(~positives, 0).sum(1) / positives.sum(1)).mean()


def cross_entropy(logits: Tensor, labels: Tensor, known: Tensor) -> Tensor:
    """Over the labels that the photograph's source annotates."""
    losses = torch.nn.functional.binary_cross_entropy_with_logits(logits, labels, reduction="none")
    return (losses * known).sum(1).mean()
