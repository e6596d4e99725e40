"""Run each numba kernel once, and unpack the tour's scripts, before anybody waits for them."""

from mdcnn import api
from mdcnn.scenes import libraries
from mdcnn.tables.examples import EXAMPLES

if __name__ == "__main__":
    api.compare(target="step", terms=8)
    api.compare(target="gaussian", terms=8)
    api.build(table=EXAMPLES["throw"].path, terms=4)
    api.train(target="sine", steps=2)
    api.train(table="shapes", steps=1)
    libraries.vega()
