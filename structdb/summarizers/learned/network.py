"""A small feed-forward network. Predicting is three matrix products, so it needs only numpy."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

HIDDEN = (64, 32)
EPOCHS = 4
BATCH = 256
MIN_STEPS = 200
RATE = 0.004
DECAY = 0.1
_CLIP = 5  # standard deviations: a document unlike any seen must not give wild scores


def sigmoid(x: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * x)


@dataclass(frozen=True)
class Network:
    scaling: np.ndarray  # each input's mean, and one over its standard deviation
    layers: list[np.ndarray]  # weights, with the biases as the last row

    def __call__(self, x: np.ndarray) -> np.ndarray:
        return self._activations(self._scaled(x))[-1]

    def _scaled(self, x: np.ndarray) -> np.ndarray:
        x = x - self.scaling[0]
        x *= self.scaling[1]
        return np.clip(x, -_CLIP, _CLIP, out=x)

    def _activations(self, x: np.ndarray) -> list[np.ndarray]:
        values = [x]
        for layer in self.layers:
            x = x @ layer[:-1]
            x += layer[-1]
            values.append(x if layer is self.layers[-1] else np.maximum(x, 0, out=x))
        return values

    def arrays(self, name: str) -> dict[str, np.ndarray]:
        return {f"{name}.{i}": array for i, array in enumerate([self.scaling, *self.layers])}

    @staticmethod
    def of(arrays: Mapping[str, np.ndarray], name: str) -> Network:
        scaling, *layers = (arrays[f"{name}.{i}"] for i in range(len(HIDDEN) + 2))
        return Network(scaling, layers)


def fit(x: np.ndarray, y: np.ndarray, seed: int, logistic: bool) -> Network:
    """Minimise squared error, or log loss, with AdamW (Loshchilov and Hutter, 2019)."""
    random = np.random.default_rng(seed)
    shapes = [(a + 1, b) for a, b in pairwise((x.shape[1], *HIDDEN, y.shape[1]))]
    ends = np.cumsum([a * b for a, b in shapes])
    # The layers are views of one vector, so that an update is a few operations in all.
    weights, gradient, momentum, variance = np.zeros((4, ends[-1]), np.float32)
    layers, slopes = (
        [part.reshape(shape) for part, shape in zip(np.split(flat, ends[:-1]), shapes, strict=True)]
        for flat in (weights, gradient)
    )
    for layer in layers[:-1]:
        layer[:-1] = random.normal(0, len(layer) ** -0.5, layer[:-1].shape)
    average = (y.sum(axis=0, dtype=float) + 0.5) / (len(y) + 1)
    layers[-1][-1] = np.log(average / (1 - average)) if logistic else 0
    network = Network(_scaling(x), layers)
    if not len(x):
        return network
    x = network._scaled(x)

    steps = max(MIN_STEPS, EPOCHS * len(x) // BATCH)
    order = np.concatenate([random.permutation(len(x)) for _ in range(steps * BATCH // len(x) + 1)])
    for step in range(1, steps + 1):
        rows = order[(step - 1) * BATCH : step * BATCH]
        *inputs, output = network._activations(x.take(rows, axis=0))
        error = (sigmoid(output) if logistic else output) - y.take(rows, axis=0)
        for layer, slope, values in zip(layers[::-1], slopes[::-1], inputs[::-1], strict=True):
            np.matmul(values.T, error, out=slope[:-1])
            error.sum(axis=0, out=slope[-1])
            if layer is not layers[0]:
                error = (error @ layer[:-1].T) * (values > 0)
        gradient += 1e-12  # a dead unit's momentum would decay into denormal numbers, which are slow
        momentum += 0.1 * (gradient - momentum)
        variance += 0.01 * (gradient * gradient - variance)
        rate = RATE * min(step / 50, 1) * (1 - (step - 1) / steps)
        weights *= 1 - rate * DECAY
        weights -= rate * (1 - 0.99**step) ** 0.5 * momentum / (np.sqrt(variance) + 1e-6)
    return network


def _scaling(x: np.ndarray) -> np.ndarray:
    """An input that never varied in training is ignored."""
    if not len(x):
        return np.zeros((2, x.shape[1]), np.float32)
    spread = x.std(axis=0, dtype=float)
    return np.array([x.mean(axis=0, dtype=float), (spread > 1e-6) / np.maximum(spread, 1e-6)], np.float32)
