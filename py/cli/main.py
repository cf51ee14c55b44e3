"""Where `perihel` starts. Bad input exits with 2, and a run that has to stop with 1."""

import io
import os
import sys

lazy from ..engine import BadInput
lazy from .commands import app
lazy from .run import run


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # nothing here needs them, and they take time to start
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a pipe on Windows has no Greek letters
    try:
        run(sys.argv[2:]) if sys.argv[1:2] == ["run"] else app()
    except BadInput as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
    sys.exit(0)
