"""What the engine refuses."""

from engine.problem import Problem


class IllegalAction(Problem):
    """`rule` is the rule that forbids it, such as "R9", or None for a request that makes no sense in any game."""

    def __init__(self, rule: str | None, code: str, /, **values: object) -> None:
        super().__init__(code, rule=rule, **values)
        self.rule = rule


class InvalidRecord(Problem):
    """A stored game or a request is damaged, or comes from a newer version."""
