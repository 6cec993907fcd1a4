"""How many of the faulty implementations the test vectors alone catch.

`python -m tests.oracle.vectors_figure --write` also puts the figure into the docs.
"""

import sys

from tests.oracle.faulty import FAULTS
from tests.oracle.protocol.test_vectors import is_caught
from tests.publishing import publish

if __name__ == "__main__":
    small = [fault for fault in FAULTS if not fault.large]
    figure = f"{sum(map(is_caught, small))} of {len(small)}"
    print(figure)
    if "--write" in sys.argv:
        publish("vectors-catch", figure)
