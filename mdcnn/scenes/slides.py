"""A scene as the plain JSON values that the deck draws."""

from dataclasses import asdict, replace
from typing import Any

from mdcnn.experiment.unused import in_use
from mdcnn.panels import LEAD, Panel
from mdcnn.scenes.scene import WORDS, Scene
from mdcnn.studies import recipes, verdicts
from mdcnn.views.pages import PAGES

Slide = dict[str, Any]


def name_of(scene: Scene) -> str:
    """Its caption, or else what it is."""
    kind = WORDS[scene.page] if scene.is_words else PAGES[scene.page].panels[scene.chart].title
    return scene.caption.strip() or kind


def offered_by(scene: Scene) -> dict[str, Panel]:
    """The panels of its page that can be drawn from what it holds. There is always a lead."""
    return {LEAD: PAGES["overview"].panels[LEAD]} | PAGES[scene.page].offered(replace(scene))


def slide(scene: Scene) -> Slide:
    if scene.is_words:
        return {"page": scene.page, "heading": scene.caption.strip(), "text": scene.text.strip()}
    scene = replace(scene)  # a copy, so that the scene does not keep the networks built for it
    offered, asked = offered_by(scene), PAGES[scene.page].panels[scene.chart]
    panel = offered.get(scene.chart, offered[LEAD])
    view = panel.view(scene)
    subject, recipe, notes = "", dict[str, Any](), []
    if scene.page != "paper":
        result = scene.result
        is_study = scene.page == "train" and panel.fold  # of many networks
        subject = scene.problem.subject if scene.problem and is_study else verdicts.subject(result)
        recipe = in_use(view.recipe or result.network.settings or {}, result.problem)
        if scene.network is None:
            notes = [*scene.notes, *filter(None, [result.shortfall])]
    title = panel.title
    if scene.verdict is not None and asked.needs_rows:
        title = "The network alone"
        notes.append(
            f"“{asked.title}” cannot be drawn: the table's rows are left out. This is another "
            "picture, of the network alone."
        )
    elif panel is not asked:
        notes.append(f"“{asked.title}” cannot be drawn for this network, so this is “{title}”.")
    elif scene.verdict is not None:
        notes.append("The table's rows are left out, so this is the network alone.")
    page, own = PAGES[scene.page], scene.text.strip()
    return {
        "heading": scene.caption.strip() or title,
        "question": page.question if panel is page.panels[LEAD] else "",  # only the lead answers it
        "subject": subject,
        "sentence": own or view.sentence,
        "evidence": view.evidence,
        "remark": " ".join([*notes, "" if own else view.caption]).strip(),
        "figures": [{"title": f.title, "spec": f.standalone()} for f in view.figures],
        "player": view.player,
        "page": scene.page,
        "chart": scene.chart,
        "settings": asdict(scene.settings),
        "changed": scene.settings.to_query(),
        "command": recipes.command(recipe, recipes.output(recipe)),
    }
