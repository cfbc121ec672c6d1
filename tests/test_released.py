"""Files that a release wrote still open. See released/README.md."""

import pytest
from released import stored
from released.command import load
from released.record import scratch

CONTENTS = load("contents.json")


@pytest.mark.parametrize("reader", stored.READERS)
def test_its_files_still_serve(reader):
    with scratch():
        assert stored.differences(CONTENTS[reader.__name__], reader()) == []
