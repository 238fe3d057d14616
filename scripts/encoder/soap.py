"""One-sided SOAP (Vyas et al. 2024): Adam in the eigenbasis of each matrix's gradients."""

from collections.abc import Iterable

import torch

_REFRESH = 20


class Soap(torch.optim.Optimizer):
    """Only a matrix's narrow side is rotated, which adds a tenth to the time of a step."""

    def __init__(self, matrices: Iterable[torch.Tensor], lr: float) -> None:
        super().__init__(matrices, {"lr": lr})

    @torch.no_grad()
    def step(self) -> None:
        (group,) = self.param_groups
        for matrix in (p for p in group["params"] if p.grad is not None):
            tall = matrix.shape[0] >= matrix.shape[1]
            weight, gradient = (matrix, matrix.grad) if tall else (matrix.T, matrix.grad.T)
            state = self.state[matrix]
            if not state:
                zeros = torch.zeros(gradient.shape, device=matrix.device)
                spread = gradient.T @ gradient
                basis = torch.linalg.eigh(spread).eigenvectors.flip(1)
                state.update(count=0, mean=zeros, square=zeros.clone(), spread=spread, basis=basis)
            count = state["count"] = state["count"] + 1
            rotated = gradient @ state["basis"]
            state["mean"].lerp_(rotated, 0.1)
            state["square"].lerp_(rotated.square_(), 0.02)
            move = state["mean"] / state["square"].sqrt().add_(1e-10)
            rate = group["lr"] * (1 - 0.98**count) ** 0.5 / (1 - 0.9**count)
            weight.addmm_(move, state["basis"].T, alpha=-rate)
            if count % 4 == 0:
                state["spread"].addmm_(gradient.T, gradient, beta=0.95)
            if count % _REFRESH == 0:
                # One step of power iteration, so that each axis keeps its place.
                basis = torch.linalg.qr(state["spread"] @ state["basis"]).Q
                state["mean"] = state["mean"] @ (state["basis"].T @ basis)
                state["basis"] = basis
