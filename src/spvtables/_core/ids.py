"""The type that tells an id from a literal number."""


class Id(int):
    """The number by which instructions refer to a result.

    >>> Id(7), str(Id(7)), Id(7) == 7
    (Id(7), '7', True)
    """

    __slots__ = ()
    __module__ = "spvtables"

    def __repr__(self) -> str:
        return f"Id({int(self)})"

    def __str__(self) -> str:
        return int.__repr__(self)
