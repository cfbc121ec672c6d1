"""The page has no file locks. Its tabs take turns by a lock of the browser's, in `worker.js`."""

from contextlib import nullcontext


def FileLock(path, timeout):
    return nullcontext()
