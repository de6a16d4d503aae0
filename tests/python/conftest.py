import pytest

import softlock
from support import generate, outcome


@pytest.fixture(scope="session")
def validator():
    return softlock.Validator(rules="all")


@pytest.fixture(scope="session")
def levels():
    """Read-only dungeons, which are not square. Some pass and some fail."""
    dungeons = generate("dungeon", 200, "12x17")
    dungeons.flags.writeable = False
    return dungeons


@pytest.fixture(scope="session")
def expected(validator, levels):
    result = validator.check(levels)
    assert 0 < result.passed.sum() < len(levels)
    return outcome(result)
