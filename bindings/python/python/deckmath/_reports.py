"""A result in each form that the command line gives."""

import html
import json
from contextlib import suppress
from functools import cached_property
from typing import Any

from ._errors import InputError, LimitError
from ._native import Rendition


class Report:
    """Prints as the command line's table, and shows its chart in a notebook."""

    def __init__(self, rendition: Rendition) -> None:
        self._rendition = rendition

    @cached_property
    def _fields(self) -> dict[str, Any]:
        fields: dict[str, Any] = json.loads(self.to_json())
        return fields

    def to_json(self) -> str:
        return self._rendition.render("json").decode()

    def to_csv(self) -> str:
        return self._rendition.render("csv").decode()

    def to_svg(self) -> str:
        """Raises `InputError` for a result that has no picture."""
        return self._rendition.render("svg").decode()

    def to_png(self) -> bytes:
        return self._rendition.render("png")

    def __repr__(self) -> str:
        return self._rendition.render("table").decode().rstrip()

    def _repr_html_(self) -> str:
        chart = ""
        with suppress(InputError, LimitError):
            chart = self.to_svg()
        return f'<div style="overflow-x: auto">{chart}<pre>{html.escape(repr(self))}</pre></div>'
