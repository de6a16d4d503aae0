"""A batched reward for an RL level designer: one call scores every environment's level."""

import numpy as np
from numpy.typing import NDArray

import softlock

HEIGHT, WIDTH, TILES = 5, 7, 5  # gym-pcgrl's Zelda ids, without enemies.
PENALTIES = {"start": 2.0, "goal": 2.0, "unwinnable": 1.0, "unreachable": 0.5, "disconnected": 0.5}

validator = softlock.Validator("pcgrl-zelda", rules=PENALTIES)


def reward(levels: NDArray[np.int64]) -> NDArray[np.float64]:
    """1 for a level that passes, less a penalty for each rule that it breaks."""
    result = validator.check(levels)
    total: NDArray[np.float64] = result.passed.astype(np.float64)
    for rule, penalty in PENALTIES.items():
        total -= penalty * result.broken[rule]
    return total


def main() -> None:
    """REINFORCE, for a policy that picks each tile from its own softmax."""
    random = np.random.default_rng(0)
    logits = np.zeros((HEIGHT, WIDTH, TILES))
    for step in range(201):
        levels = (logits + random.gumbel(size=(512, *logits.shape))).argmax(-1)
        rewards = reward(levels)
        advantages = (rewards - rewards.mean()) / (rewards.std() + 1e-6)
        logits += np.einsum("n,nhwt->hwt", advantages, np.eye(TILES)[levels]) * 3 / len(levels)
        if step % 50 == 0:
            print(f"step {step:3}: mean reward {rewards.mean():5.2f}, {np.mean(rewards == 1):4.0%} playable")


if __name__ == "__main__":
    main()
