"""Load what the first page needs while the server and the browser are still starting."""

import threading

ready = threading.Event()


def warm_up() -> None:
    from mdcnn.experiment.construct import construct
    from mdcnn.settings import Settings

    settings = Settings()
    problem = settings.function([])
    result = construct(problem, settings.spec(problem, []), nearest=True)
    ready.set()

    from mdcnn.views import overview

    overview.lead(result)
    overview.diagram(result)
