"""A map of the course, drawn from the catalogue of lessons."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from helpers.drawing import diagram
from helpers.drawing.lettering import text_width
from helpers.drawing.picture import picture
from helpers.drawing.style import GROUPS, MUTED, tint
from helpers.lessons.catalogue import PARTS, in_part
from helpers.lessons.spec import Lesson

_STEP = 0.47
_RADIUS = 0.19
_HEADING = 0.85  # the room above a part's first stop
_ROWS = [[1, 2], [3, 4, 5]]  # in one row, the parts would be too wide for a page
_END_OF_MAIN_ROAD = "14b"  # a reader who stops here has written word2vec


def _gist(lesson: Lesson) -> str:
    return f"optional: {lesson.gist}" if lesson.is_optional else lesson.gist


def _width(part: int) -> float:
    """Return the inches that a part's column needs, with the line to the next."""
    texts = (max(text_width(one.title, 10), text_width(_gist(one), 8.5)) for one in in_part(part))
    return max(max(texts) + 0.78, text_width(PARTS[part], 9.5, bold=True) + 0.35)


@picture(
    "The lessons as stops along a line, starting at 00. "
    + " ".join(
        f"Part {part}, {name}, runs from {in_part(part)[0].title} to {in_part(part)[-1].title}."
        for part, name in PARTS.items()
    )
    + f" The stops from 00 to {_END_OF_MAIN_ROAD} are solid: they are a whole course by themselves."
)
def course_map() -> Figure:
    """Draw each part as a column of stops, joined to the next."""
    heights = [_HEADING + _STEP * max(len(in_part(part)) for part in row) for row in _ROWS]
    width = max(sum(_width(part) for part in row) for row in _ROWS)
    figure, ax = diagram.new_diagram(width + 0.3, sum(heights))
    starts = {}
    for i, row in enumerate(_ROWS):
        for j, part in enumerate(row):
            x = 0.5 + sum(_width(before) for before in row[:j])
            starts[part] = (x, sum(heights[i:]) - _HEADING + 0.1)
    for part, (x, top) in starts.items():
        bottom = _part(ax, part, (x, top))
        if part + 1 in starts:
            _join(ax, (x, bottom), starts[part + 1])
    _key(ax, (starts[max(PARTS)][0] + 0.2, starts[1][1]))  # in the corner that is left empty
    return figure


def _part(ax: Axes, part: int, start: diagram.Point) -> float:
    """Draw a part's heading and its stops, and return the level of the last stop."""
    x, top = start
    colour, lessons = GROUPS[part - 1], in_part(part)
    heading = f"Part {part}\n{PARTS[part]}"
    at = (x - _RADIUS, top + 0.45)
    diagram.label(ax, at, heading, colour, ha="left", weight="bold", fontsize=9.5)
    ys = [top - _STEP * i for i in range(len(lessons))]
    ax.plot([x, x], [top, ys[-1]], color=colour, lw=3, zorder=1)
    for y, lesson in zip(ys, lessons, strict=True):
        _stop(ax, (x, y), lesson.number, colour, solid=lesson.number <= _END_OF_MAIN_ROAD)
        diagram.label(ax, (x + 0.3, y + 0.08), lesson.title, ha="left")
        diagram.label(ax, (x + 0.3, y - 0.1), _gist(lesson), MUTED, ha="left", fontsize=8.5)
    return ys[-1]


def _join(ax: Axes, end: diagram.Point, start: diagram.Point) -> None:
    """Draw the way from one part's last stop to the next part's first."""
    is_next_row = start[0] < end[0]
    floor = end[1] - (0.5 if is_next_row else 0.3)  # so that the two ways do not touch
    turn = start[0] - 0.42
    ax.plot([end[0], end[0], turn, turn], [end[1], floor, floor, start[1]], MUTED, lw=1.3, zorder=0)
    diagram.arrow(ax, (turn, start[1]), (start[0] - _RADIUS, start[1]))


def _stop(ax: Axes, at: diagram.Point, number: str, colour: str, *, solid: bool) -> None:
    fill, ink = (colour, "white") if solid else (tint(colour, 0.15), colour)
    ax.add_patch(Circle(at, _RADIUS, fc=fill, ec=colour, lw=1.5, zorder=2))
    diagram.label(ax, (at[0], at[1] - 0.01), number, ink, weight="bold", fontsize=9.5)


def _key(ax: Axes, at: diagram.Point) -> None:
    """Say what solid and pale stops mean."""
    x, top = at
    entries = [
        (top, True, f"00 to {_END_OF_MAIN_ROAD}: a whole\ncourse by themselves"),
        (top - 0.6, False, "more, for when\nyou want it"),
    ]
    for y, solid, meaning in entries:
        _stop(ax, (x, y), "", MUTED, solid=solid)
        diagram.label(ax, (x + 0.3, y), meaning, ha="left")
