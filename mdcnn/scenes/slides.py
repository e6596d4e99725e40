"""A scene as the plain JSON values that the deck draws."""

from dataclasses import asdict
from typing import Any

from mdcnn.experiment.unused import in_use
from mdcnn.scenes import pictures
from mdcnn.scenes.scene import LEAD, Scene
from mdcnn.views import overview, recipes


def slide(scene: Scene) -> dict[str, Any]:
    stage = pictures.Stage(scene)
    offered = pictures.offered(stage)
    picture = offered.get(scene.chart, offered[LEAD])
    view = picture.view(stage)
    subject, recipe, notes = "", dict[str, Any](), []
    if scene.page != "paper":
        result = stage.result
        subject = overview.subject(result)
        recipe = in_use(result.network.settings or {}, result.problem)
        if scene.network is None:
            notes = [*stage.notes, *filter(None, [result.shortfall])]
    title, asked = picture.title, pictures.PICTURES[scene.page][scene.chart].title
    if pictures.lacks_rows(scene):
        title = "The network alone"
        notes.append(
            f"“{asked}” cannot be drawn: the table's rows are left out. This is another picture, "
            "of the network alone."
        )
    elif title != asked:
        notes.append(f"“{asked}” cannot be drawn for this network, so this is “{title}”.")
    elif scene.verdict is not None:
        notes.append("The table's rows are left out, so this is the network alone.")
    return {
        "heading": scene.caption.strip() or title,
        "subject": subject,
        "sentence": view.sentence,
        "remark": " ".join([*notes, view.caption]).strip(),
        "figures": [{"title": f.title, "spec": f.standalone()} for f in view.figures],
        "player": view.player,
        "page": scene.page,
        "chart": scene.chart,
        "settings": asdict(scene.settings),
        "changed": scene.settings.to_query(),
        "command": recipes.command(recipe, recipes.output(recipe)),
    }
