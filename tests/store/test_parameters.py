import gc
import weakref


class Rows(list):
    """A plain list cannot be weakly referenced."""


def test_a_querys_parameters_are_freed_without_a_collection(memory):
    def work(tx):
        rows = Rows(["no such tombstone"])
        tx.each("tombstones", rows)
        return weakref.ref(rows)

    gc.disable()
    try:
        assert memory._engine.database.read(work)() is None
    finally:
        gc.enable()
