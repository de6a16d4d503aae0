"""Rejection sampling: draws Zelda levels from a small PyTorch generator until enough are playable."""

import torch

import softlock

HEIGHT, WIDTH = 7, 11
TILES = ".#@k+eee"  # How to print gym-pcgrl's ids: floor, wall, player, key, door and three enemies.
FREQUENCIES = torch.tensor([0.66, 0.25, 0.015, 0.015, 0.015, 0.015, 0.015, 0.015])


class Generator(torch.nn.Module):
    """An untrained stand-in for a GAN's generator: noise in, (N, C, H, W) scores out."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = torch.nn.Sequential(
            torch.nn.Conv2d(4, 16, 3, padding=1),
            torch.nn.ReLU(),
            torch.nn.Conv2d(16, len(TILES), 3, padding=1),
        )
        self.prior = torch.nn.Parameter(FREQUENCIES.log()[:, None, None])

    def forward(self, noise: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.gumbel_softmax(self.layers(noise) + self.prior, dim=1)


@torch.no_grad()
def sample(generator: Generator, wanted: int, device: str) -> tuple[torch.Tensor, softlock.Summary]:
    validator = softlock.Validator("pcgrl-zelda")
    kept, summary = [], softlock.Summary()
    while summary.passed < wanted:
        scores = generator(torch.randn(1024, 4, HEIGHT, WIDTH, device=device))
        result = validator.check(scores, channel_axis=1)
        kept.append(scores[result.passed].argmax(1))
        summary += result.summary()
    return torch.cat(kept)[:wanted], summary


def main() -> None:
    torch.manual_seed(0)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    levels, summary = sample(Generator().to(device), 500, device)
    print(summary, f"Kept {len(levels)}. The first:", sep="\n\n")
    print("\n".join("".join(TILES[tile] for tile in row) for row in levels[0].tolist()))


if __name__ == "__main__":
    main()
