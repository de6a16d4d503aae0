"""A shaped reward for an RL level designer: one call scores every environment's level.

A uniform policy draws about 50 players, keys and doors a level, so no level passes, and a verdict alone would
teach it nothing. The counts and regions need no player, and lead it to where the other terms take over.
"""

import numpy as np
from numpy.typing import NDArray

import softlock

TILES = ".#@k+"  # gym-pcgrl's Zelda ids, without enemies: floor, wall, player, key and door.
SIDE = 16
BATCH = 512
LEARNING_RATE = 0.1

validator = softlock.Validator("pcgrl-zelda")


def reward(levels: NDArray[np.uint8]) -> tuple[NDArray[np.float64], softlock.Result]:
    result = validator.check(levels, metrics=["player", "key", "door", "regions", "steps"])
    metrics = result.metrics
    miscounts = sum(abs(metrics[name] - 1) for name in ("player", "key", "door", "regions"))
    length = np.maximum(metrics.steps, 0) / (2 * SIDE)  # It is -1 where no play wins.
    return result.passed + length - miscounts, result


def train(updates: int) -> NDArray[np.uint8]:
    """REINFORCE with RMSProp, for a policy that picks each tile from its own softmax. Gives a last batch."""
    random = np.random.default_rng(0)
    logits = np.zeros((len(TILES), SIDE, SIDE))
    mean_square = np.zeros_like(logits)
    for update in range(updates + 1):
        odds = np.exp(logits - logits.max(0))
        bounds = (odds.cumsum(0) / odds.sum(0)).astype(np.float32)
        draws = random.random((BATCH, SIDE, SIDE), np.float32)
        levels: NDArray[np.uint8] = (draws >= bounds[:-1, None]).sum(0, np.uint8)
        rewards, result = reward(levels)
        advantages = ((rewards - rewards.mean()) / (rewards.std() + 1e-6) / BATCH).astype(np.float32)
        gradient = np.stack([np.tensordot(advantages, levels == tile, 1) for tile in range(len(TILES))])
        mean_square += (gradient**2 - mean_square) / min(update + 1, 100)
        logits += LEARNING_RATE * gradient / (np.sqrt(mean_square) + 1e-4)
        if update % 100 == 0:
            steps = result.metrics.steps[result.passed]
            print(
                f"update {update:4}: mean reward {rewards.mean():7.2f}, {result.passed.mean():4.0%} playable"
                + (f", won in {steps.mean():.0f} steps" if len(steps) else "")
            )
    return levels


def main() -> None:
    print("\n".join("".join(TILES[tile] for tile in row) for row in train(1000)[0]))


if __name__ == "__main__":
    main()
