"""A small feed-forward network. scikit-learn trains it; predicting is three matrix products in numpy."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

HIDDEN = (64, 32)
EPOCHS = 4
BATCH = 512
MIN_BATCH = 64
MIN_STEPS = 200
RATE = 0.004
PENALTY = 0.3
STAGES = 12
AVERAGED = 4  # of the last stages
_CLIP = 5  # standard deviations: a document unlike any seen must not give wild scores


def sigmoid(x: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * x)


@dataclass(frozen=True)
class Network:
    scaling: np.ndarray  # each input's mean, and one over its standard deviation
    layers: list[np.ndarray]  # weights, with the biases as the last row

    def __call__(self, x: np.ndarray) -> np.ndarray:
        x = _scaled(x, self.scaling)
        for layer in self.layers:
            x = x @ layer[:-1]
            x += layer[-1]
            if layer is not self.layers[-1]:
                np.maximum(x, 0, out=x)
        return x

    def arrays(self, name: str) -> dict[str, np.ndarray]:
        return {f"{name}.{i}": array for i, array in enumerate([self.scaling, *self.layers])}

    @staticmethod
    def of(arrays: Mapping[str, np.ndarray], name: str) -> Network:
        scaling, *layers = (arrays[f"{name}.{i}"] for i in range(len(HIDDEN) + 2))
        return Network(scaling, layers)


def fit(x: np.ndarray, y: np.ndarray, seed: int, logistic: bool) -> Network:
    """Minimise squared error, or log loss, for two or more targets.

    scikit-learn's Adam has a constant rate, so the weights never settle. The mean of those after the last
    stages does what a falling rate would (Izmailov et al., 2018).
    """
    from sklearn.neural_network import MLPClassifier, MLPRegressor

    scaling = _scaling(x)
    if not len(x):
        sizes = pairwise((x.shape[1], *HIDDEN, y.shape[1]))
        return Network(scaling, [np.zeros((inputs + 1, outputs), np.float32) for inputs, outputs in sizes])
    x, batch = _scaled(x, scaling), min(BATCH, max(MIN_BATCH, len(x) // 16), len(x))
    estimator = (MLPClassifier if logistic else MLPRegressor)(
        hidden_layer_sizes=HIDDEN,
        alpha=PENALTY,
        batch_size=batch,
        learning_rate_init=RATE,
        beta_2=0.99,
        shuffle=False,
        random_state=seed,
    )
    classes = {"classes": np.arange(y.shape[1])} if logistic else {}
    random = np.random.default_rng(seed)
    shown = max(MIN_STEPS, EPOCHS * len(x) // batch) // STAGES * STAGES * batch
    order = np.concatenate([random.permutation(len(x)) for _ in range(shown // len(x) + 1)])
    stages = []
    for rows in np.split(order[:shown], STAGES):
        with warnings.catch_warnings():
            # scikit-learn turns Ctrl-C into this warning, and would go on to give half a model.
            warnings.filterwarnings("error", "Training interrupted")
            try:
                estimator.partial_fit(x[rows], y[rows], **classes)
            except UserWarning as warning:
                raise warning.__context__ or warning from None
        stages.append(list(map(np.vstack, zip(estimator.coefs_, estimator.intercepts_, strict=True))))
    return Network(scaling, [np.mean(layer, axis=0) for layer in zip(*stages[-AVERAGED:], strict=True)])


def _scaled(x: np.ndarray, scaling: np.ndarray) -> np.ndarray:
    x = x - scaling[0]
    x *= scaling[1]
    return np.clip(x, -_CLIP, _CLIP, out=x)


def _scaling(x: np.ndarray) -> np.ndarray:
    """An input that never varied in training is ignored."""
    if not len(x):
        return np.zeros((2, x.shape[1]), np.float32)
    spread = x.std(axis=0, dtype=float)
    return np.array([x.mean(axis=0, dtype=float), (spread > 1e-6) / np.maximum(spread, 1e-6)], np.float32)
