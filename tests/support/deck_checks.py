"""What every deck of the course must have, in its Markdown and on the screen."""

from lesson_tools import exercise_cells

from helpers.course.refresh import read_notebook
from helpers.files import lesson_number, lesson_path
from helpers.slides.deck import read_deck

# A picture's labels are 13 pixels high in a notebook, so this makes them 16 on a slide.
LEAST_ENLARGEMENT = 1.2

# Returns what is wrong with each slide, as it is shown on a screen of 1280 by 720.
MEASURE = """(least) => Reveal.getSlides().flatMap((slide, i) => {
    Reveal.slide(i);
    const faults = [];
    for (const column of slide.querySelectorAll(".column")) {
        const room = column.getBoundingClientRect();
        for (const part of column.querySelectorAll("*:not(svg *)")) {
            const box = part.getBoundingClientRect();
            const over = Math.max(box.right - room.right, box.bottom - room.bottom);
            if (over > 1) faults.push(`overflows by ${Math.round(over)} pixels`);
        }
    }
    for (const line of slide.querySelectorAll("h2, footer")) {
        if (line.scrollWidth > line.clientWidth) faults.push("its headline or label is too wide");
    }
    for (const picture of slide.querySelectorAll(".picture img")) {
        // A saved picture has 1.5 pixels for each that it takes in a notebook.
        const scale = 1.5 * Math.min(
            picture.width / picture.naturalWidth, picture.height / picture.naturalHeight);
        if (!(scale >= least)) faults.push(`picture enlarged only ${scale.toFixed(3)} times`);
    }
    return faults.slice(0, 1).map(fault => `slide ${i + 1}: ${fault}`);
})"""


def faults_on_screen(page, built):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(built.as_uri())
    page.wait_for_selector(".reveal.ready")
    return page.evaluate(MEASURE, LEAST_ENLARGEMENT)


def faults_as_a_lecture(deck):
    slides = read_deck(deck)
    lesson = read_notebook(lesson_path(lesson_number(deck.name)))
    questions = [slide for slide in slides if slide.is_question]
    lab = "\n".join(part.shown.content for part in slides[-1].parts)
    names = exercise_cells(lesson)
    must = {
        "have 12 to 25 slides": 12 <= len(slides) <= 25,
        "begin with a cover": slides[0].is_cover,
        "ask the room two or three questions": len(questions) in (2, 3),
        "hold each answer back": all(slide.steps for slide in questions),
        "switch to the notebook": any(slide.in_notebook for slide in slides),
        "name each exercise on its last slide": all(f"`{name}`" in lab for name in names),
    }
    faults = [f"the deck must {what}" for what, is_so in must.items() if not is_so]
    for number, slide in enumerate(slides, start=1):
        if not (slide.minutes and slide.notes.strip()):
            faults.append(f"slide {number} needs notes, with its minutes")
        if not any(part.shown.kind == "text" for part in slide.parts):
            faults.append(f"slide {number} needs words")
        if sum(part.shown.kind == "picture" for part in slide.parts) > 1:
            faults.append(f"slide {number} has more than one picture")
    return faults
