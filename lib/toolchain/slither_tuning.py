"""Changes to the pinned Slither that make it repeatable and quicker, but alter no result."""


def apply() -> None:
    pass
