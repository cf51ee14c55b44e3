import sys

import pytest

from perihel.cli.main import main


@pytest.fixture
def perihel(monkeypatch, capsys):
    """perihel(*arguments) runs the command in this process, and gives its exit code, stdout and stderr."""

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["perihel", *map(str, arguments)])
        with pytest.raises(SystemExit) as end:
            main()
        return end.value.code or 0, *capsys.readouterr()

    return command
