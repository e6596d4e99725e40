"""Run each numba kernel once, so that it is compiled and cached before anybody waits for it."""

from mdcnn import api
from mdcnn.tables.examples import EXAMPLES

if __name__ == "__main__":
    api.compare(target="step", terms=8)
    api.compare(target="gaussian", terms=8)
    api.build(table=EXAMPLES["throw"].path, terms=4)
    for method in ("auto", "plain"):
        api.train(target="sine", steps=2, method=method)
