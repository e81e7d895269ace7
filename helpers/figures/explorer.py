"""An interactive figure: controls above a picture that is redrawn when they move."""

import functools
import html
import io
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets as widgets
from matplotlib.figure import Figure
from PIL import Image

from helpers.figures.picture import Picture, as_picture, paint
from helpers.notes import Note

_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


class CannotDraw(ValueError):
    """The controls ask for something that has no picture. The message says what to change."""


class Explorer:
    """Calls `draw` with each control's value as a keyword. `actions` become buttons.

    One output holds both the widget and its first picture. A saved lesson keeps only the picture.
    """

    def __init__(
        self,
        draw: Callable[..., Figure],
        controls: Mapping[str, Any],
        alt: str,
        actions: Mapping[str, Callable[[], object]] | None = None,
    ) -> None:
        self.controls = dict(controls)
        self.buttons = {label: self._button(label, act) for label, act in (actions or {}).items()}
        self.error: Exception | None = None
        self._draw = draw
        self._alt = f"Interactive figure (run the cell to use it). {alt}"
        self._pixels = self._paint()
        width = self.picture.width
        self._image = widgets.Image(
            value=_jpeg(self._pixels),
            format="jpeg",
            layout={"width": f"{width}px", "max_width": "100%", "margin": "0"},
        )
        self._message = widgets.HTML(layout={"display": "none"})
        panel = widgets.Box(
            [*self.controls.values(), *self.buttons.values()],
            layout={"flex_flow": "row wrap", "max_width": f"{max(width, 768)}px"},
        )
        # An Image widget has no alt text, so screen readers get it from an unseen element.
        described = widgets.HTML(
            f'<span role="img" aria-label="{html.escape(alt)}"></span>',
            layout={"height": "0", "margin": "0", "overflow": "hidden"},
        )
        self._view = widgets.VBox([panel, self._message, described, self._image])
        for control in self.controls.values():
            control.observe(lambda _: self._update(), names="value")

    @property
    def picture(self) -> Picture:
        return as_picture(self._pixels, self._alt)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data, metadata = self.picture._repr_mimebundle_()
        return {**data, _WIDGET_VIEW: self._view._repr_mimebundle_()[_WIDGET_VIEW]}, metadata

    def _button(self, label: str, act: Callable[[], object]) -> Any:
        button = widgets.Button(description=label, layout={"width": "auto"})
        button.on_click(lambda _: self._update(act))
        return button

    def _paint(self) -> Image.Image:
        values = {name: control.value for name, control in self.controls.items()}
        return paint(functools.partial(self._draw, **values))

    def _update(self, act: Callable[[], object] = lambda: None) -> None:
        try:
            act()
            self._pixels = self._paint()
            self.error = None
        except Exception as error:  # Jupyter would send it to a log that no student reads
            self.error = error
            self._message.value = _explained(error).html()
        self._image.value = _jpeg(self._pixels)
        self._image.layout.visibility = "hidden" if self.error else "visible"
        self._message.layout.display = "block" if self.error else "none"


def _jpeg(pixels: Image.Image) -> bytes:
    """Pack a redraw. A PNG is no smaller, and takes eight times as long to make."""
    file = io.BytesIO()
    pixels.save(file, "jpeg", quality=94, subsampling=0)
    return file.getvalue()


def _explained(error: Exception) -> Note:
    if isinstance(error, CannotDraw):
        return Note("calm", str(error))
    advice = "If the figure uses a function of yours, check that it has passed its exercise."
    cause = f"{type(error).__name__}: {error}"[:300]
    return Note("wrong", "These settings could not be drawn.", (cause, advice))


def _look(label: str, width: int = 374) -> dict[str, Any]:
    return {
        "description": label,
        "style": {"description_width": "110px" if width > 250 else "initial"},
        "layout": {"width": f"{width}px"},
    }


def slider(label: str, value: float, low: float, high: float, step: float, width: int = 374) -> Any:
    """Make a slider, of whole numbers if `step` is an int. Two of the default width fill a row."""
    kind = widgets.IntSlider if isinstance(step, int) else widgets.FloatSlider
    return kind(value=value, min=low, max=high, step=step, **_look(label, width))


def steps(label: str, value: Any, options: Sequence[Any], width: int = 374) -> Any:
    """Make a slider that stops at the given values, or at (text, value) pairs."""
    return widgets.SelectionSlider(value=value, options=options, **_look(label, width))


def choice(label: str, value: Any, options: Sequence[Any], width: int = 374) -> Any:
    """Make a drop-down list of values, or of (text, value) pairs."""
    return widgets.Dropdown(value=value, options=options, **_look(label, width))


def checkbox(label: str, value: bool, width: int = 374) -> Any:
    return widgets.Checkbox(value=value, indent=False, **_look(label, width))


def text_box(label: str, value: str, width: int = 752, rows: int = 1) -> Any:
    """Make a box to type in. It reports when the reader leaves it, and a single row on Enter."""
    if rows == 1:
        return widgets.Text(value=value, continuous_update=False, **_look(label, width))
    return widgets.Textarea(value=value, rows=rows, continuous_update=False, **_look(label, width))
