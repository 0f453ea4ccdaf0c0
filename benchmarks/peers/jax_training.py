"""The same training in JAX: compiled, batched over members, in single precision.

Members are the last axis of every array and share one input matrix, with bootstrap counts as row
weights, so that each first-layer unit is a plain matrix product. That is about twice as fast as
`vmap` over members. Each line of standard input is a problem, and gets a line of microseconds per
member and step.
"""

import json
import os
import sys
import time
from collections.abc import Callable

# A fifth faster where there is AVX-512. XLA reads this when it is imported.
os.environ["XLA_FLAGS"] = "--xla_cpu_prefer_vector_width=512"

import jax
import jax.numpy as jnp
import numpy as np
from jax import tree

# Of a layer: for each unit, its bias and weights × members.
Weights = list[list[jax.Array]]
State = tuple[Weights, Weights, Weights]
TIMED_STEPS = 200


def trainer(rows: np.ndarray, goals: np.ndarray, steps: int) -> Callable:
    """A function from first weights and counts to the weights after these steps."""
    inputs = jnp.array(np.insert(rows, 0, 1, axis=1), jnp.float32)
    target = jnp.array(goals[:, None], jnp.float32)

    def loss(weights: Weights, counts: jax.Array) -> jax.Array:
        sums = [inputs @ unit for unit in weights[0]]
        for layer in weights[1:]:
            signals = [jax.nn.sigmoid(total) for total in sums]
            sums = [sum((a * w for a, w in zip(signals, unit[1:])), unit[0]) for unit in layer]
        return 0.5 * jnp.sum(counts * (sums[0] - target) ** 2)

    def train(first: Weights, counts: jax.Array) -> Weights:
        def advance(_: int, state: State) -> State:
            weights, step, last_sign = state
            gradient = jax.grad(loss)(weights, counts)
            steepest = jnp.abs(jnp.vstack(tree.leaves(gradient))).max(axis=0)
            sign = tree.map(lambda g: jnp.where(steepest > 0.01, jnp.sign(g), 0), gradient)
            agreement = tree.map(jnp.multiply, sign, last_sign)
            factor = tree.map(lambda a: jnp.where(a > 0, 1.2, jnp.where(a < 0, 0.5, 1)), agreement)
            new = tree.map(lambda s, f: jnp.clip(s * f, 1e-10, 0.1), step, factor)
            return (
                tree.map(
                    lambda w, d, s, n: w - d * jnp.maximum(s, n),
                    weights,
                    sign,
                    step,
                    new,
                ),
                new,
                tree.map(lambda a, d: jnp.where(a < 0, 0, d), agreement, sign),
            )

        step = tree.map(lambda w: jnp.full_like(w, 0.1), first)
        state = (first, step, tree.map(jnp.zeros_like, first))
        return jax.lax.fori_loop(0, steps, advance, state)[0]

    return jax.jit(train)


def microseconds_per_step(
    layers: str, members: int, inputs: list[list[float]], target: list[float]
) -> float:
    """Per member. Compiling, and waiting for the slowest member, are not charged."""
    random, rows = np.random.default_rng(1), len(target)
    counts = jnp.array(random.multinomial(rows, np.full(rows, 1 / rows), members).T, jnp.float32)
    hidden = [int(units) for units in layers.split(":")]
    first = [
        [jnp.array(random.normal(size=(sources + 1, members)), jnp.float32) for _ in range(units)]
        for sources, units in zip([len(inputs[0]), *hidden], [*hidden, 1], strict=True)
    ]
    train = trainer(np.array(inputs), np.array(target), TIMED_STEPS)
    seconds = []
    for _ in range(3):  # The first call compiles, and is never the fastest.
        start = time.process_time()
        jax.block_until_ready(train(first, counts))
        seconds.append(time.process_time() - start)
    return 1e6 * min(seconds) / (TIMED_STEPS * members)


if __name__ == "__main__":
    for line in sys.stdin:
        print(microseconds_per_step(**json.loads(line)))
