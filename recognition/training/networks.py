"""The two networks. Both are plain 3x3 convolutions, which a CPU runs near its peak."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from recognition.engine.contract import CHANNELS, CROP_SIZE, EMBEDDING_SIZE, Channel


class Conv(nn.Module):
    """Convolution, batch norm and ReLU. The kernel is kept as a matrix, which is what Muon optimises."""

    def __init__(self, inputs: int, outputs: int, stride: int = 1, size: int = 3, dilation: int = 1) -> None:
        super().__init__()
        self.matrix = nn.Parameter(nn.init.kaiming_normal_(torch.empty(outputs, size * size * inputs)))
        self.norm = nn.BatchNorm2d(outputs)
        self._shape, self._stride, self._dilation = (outputs, size, size, inputs), stride, dilation

    def forward(self, x: Tensor) -> Tensor:
        kernel = self.matrix.view(self._shape).permute(0, 3, 1, 2)
        padding = self._shape[1] // 2 * self._dilation
        return functional.relu_(self.norm(functional.conv2d(x, kernel, None, self._stride, padding, self._dilation)))


class Residual(nn.Sequential):
    def forward(self, input: Tensor) -> Tensor:
        return input + super().forward(input)


class Detector(nn.Module):
    """Ink from 0 to 1 in; one cell of `Channel`s for every 4x4 pixels out."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(Conv(1, 16, 2, 5), Conv(16, 32, 2), Residual(Conv(32, 32)))
        self.middle = nn.Sequential(Conv(32, 64, 2), Residual(Conv(64, 64), Conv(64, 64)))
        self.coarse = nn.Sequential(
            Conv(64, 96, 2), Residual(Conv(96, 96)), Residual(Conv(96, 96, dilation=2)), Residual(Conv(96, 96)),
            Conv(96, 64, size=1),
        )  # fmt: skip
        self.middle_again = nn.Sequential(Residual(Conv(64, 64)), Conv(64, 32, size=1))
        self.fine_again = nn.Sequential(Residual(Conv(32, 32)), Conv(32, 48))
        self.head = nn.Conv2d(48, CHANNELS, 1)
        with torch.no_grad():
            assert self.head.bias is not None
            self.head.weight.mul_(0.1)
            self.head.bias.zero_()
            self.head.bias[: Channel.EDGES] = -4
            self.head.bias[Channel.EDGES : Channel.FACES_RIGHT] = 0.3
            self.head.bias[Channel.AREAS :] = -2

    def forward(self, ink: Tensor) -> Tensor:
        fine = self.fine(ink)
        middle = self.middle(fine)
        middle = self.middle_again(middle + functional.interpolate(self.coarse(middle), scale_factor=2))
        return self.head(self.fine_again(fine + functional.interpolate(middle, scale_factor=2)))


class Embedder(nn.Module):
    """A sign's crop in; a point on the unit sphere out."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            Conv(1, 32, 2, 5), Conv(32, 64, 2), Residual(Conv(64, 64)), Conv(64, 112, 2), Residual(Conv(112, 112)),
            Conv(112, 192, 2), Residual(Conv(192, 192)),
        )  # fmt: skip
        self.head = nn.Sequential(
            nn.Flatten(), nn.Linear(192 * (CROP_SIZE // 16) ** 2, 512, bias=False), nn.BatchNorm1d(512), nn.ReLU(),
            nn.Linear(512, EMBEDDING_SIZE, bias=False), nn.BatchNorm1d(EMBEDDING_SIZE),
        )  # fmt: skip

    def forward(self, crops: Tensor) -> Tensor:
        return functional.normalize(self.head(self.body(crops)).float())
