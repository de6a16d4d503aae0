"""Finds the seeds on which MiniGrid's ObstructedMaze cannot be solved.

Its first version may put a ball on the box that holds a key, and so lose the key. The second does not.
"""

import warnings

import gymnasium
import minigrid  # noqa: F401  It registers the environments.
import numpy as np

import softlock.minigrid

SEEDS = 1000


def main() -> None:
    warnings.filterwarnings("ignore", ".*is out of date")
    for version in ("v0", "v1"):
        env = gymnasium.make(f"MiniGrid-ObstructedMaze-2Dlhb-{version}")
        result = softlock.minigrid.check(env for seed in range(SEEDS) if env.reset(seed=seed))
        seeds = np.flatnonzero(result.broken["unwinnable"]).tolist()
        print(f"{version}: {result.summary().headline()}. Unsolvable seeds: {seeds}")
        if seeds:
            env.reset(seed=seeds[0])
            print(f"\nSeed {seeds[0]}:\n{softlock.minigrid.explain(env)}")


if __name__ == "__main__":
    main()
