"""From a file with a history to the rows that models learn from and are tested on."""

from hrml.datasets.dataset import Dataset
from hrml.prepare.histories.dated import prepare_dated
from hrml.prepare.histories.durations import prepare_durations
from hrml.prepare.histories.leavers import with_leavers
from hrml.prepare.histories.new_export import NewExport, read_new_export
from hrml.prepare.histories.prepared import PreparedHistory
from hrml.prepare.histories.shape import find_shape, is_history, require_shape

__all__ = [
    "NewExport",
    "PreparedHistory",
    "find_shape",
    "is_history",
    "prepare_history",
    "read_new_export",
]


def prepare_history(dataset: Dataset, seed: int = 0) -> PreparedHistory:
    dataset = with_leavers(dataset)
    roles, layout = require_shape(dataset)
    prepare = prepare_durations if layout.durations else prepare_dated
    return prepare(dataset, roles, layout, seed)
