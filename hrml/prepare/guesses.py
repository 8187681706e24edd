"""What a column is for, judged by its header and its values."""

import re

import numpy as np
import pandas as pd

from hrml.tables.columns import fold

_PERSON = (
    r"(employee|empl?|ee|staff|person|personnel|worker|associate|badge|payroll|user|candidate)"
)
_NUMBER = r"(id|identifier|no|nr|num|number|code|key|ref)"
_PERSON_ID = re.compile(
    rf"{_PERSON} ?{_NUMBER}|id ?{_PERSON}?|identifier|nik|ssn|uuid|personalnummer|matricule"
)
_WHOLE_NAME = re.compile(rf"((full|legal|{_PERSON}) ?)?name|{_PERSON}|(work )?e ?mail( address)?")
_NAME = re.compile(
    r"((first|last|middle|given|family|sur|fore|nick|preferred|manager|supervisor) ?name)"
    r"|(.* )?((tele)?phone|mobile)( number| no)?|(home |street )?address"
)
_CODE = re.compile(r"(.+ )(id|code)|zip( ?code)?|post(al)? ?code|cost cent(re|er)")
_PROTECTED = re.compile(
    r"\b(sex|gender|age|dob|birth|birthday|birthdate|born|race|racial|ethnic\w*|hispanic|marital"
    r"|married|religio\w*|disab\w*|pregnan\w*|maternity|nationality|citizen\w*|national origin"
    r"|veteran|orientation|caste|union member\w*|geschlecht|alter|sexe|sexo|edad)\b"
)
_LEAVING = re.compile(
    r"\b(left|leave\w*|leaving|attrit\w*|terminat\w*|termd?|resign\w*|quit|exit\w*|churn\w*"
    r"|turnover|separat\w*|inactive|departed|former)\b"
)
_STAYING = re.compile(r"\b(active|stay\w*|retained|employed|current)\b")
YES = frozenset({"yes", "y", "true", "t", "1", "ja", "oui", "si", "sí"})
NO = frozenset({"no", "n", "false", "f", "0", "nein", "non"})


def words(header: str) -> str:
    """`EmployeeNumber`, `employee_number` and `Employee #` in one form."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header.replace("#", " no"))
    return " ".join(re.findall(r"[^\W_]+", fold(spaced)))


def guess_id(table: pd.DataFrame) -> str | None:
    """The column that says which person a row is about, even where people have several rows."""
    for pattern in (_PERSON_ID, _WHOLE_NAME):
        for name in table:
            if pattern.fullmatch(words(name)) and table[name].nunique() >= min(20, len(table) / 2):
                return name
    return None


def guess_protected(columns: list[str]) -> list[str]:
    return [name for name in columns if _PROTECTED.search(words(name))]


def is_code(header: str) -> bool:
    """Whether the column's numbers are labels, as in `Manager ID`, and not quantities."""
    return bool(_CODE.fullmatch(words(header)))


def not_a_feature(name: str, column: pd.Series) -> tuple[str, str] | None:
    """The kind and the reason, for a typed column that cannot help with people not yet seen."""
    filled, distinct = int(column.notna().sum()), column.nunique()
    if distinct == 0 or (distinct == 1 and filled == len(column)):
        return "constant", "it is the same in every row"
    header = words(name)
    if distinct > 5 and (_NAME.fullmatch(header) or _WHOLE_NAME.fullmatch(header)):
        return "name", "it holds names or contact details"
    if distinct > 5 and _PERSON_ID.fullmatch(header):
        return "id", "it is an identifier"
    if isinstance(column.dtype, pd.CategoricalDtype):
        if distinct > max(20, 0.7 * filled):
            return "id", "nearly every row has its own value, as with IDs, names and free text"
    elif distinct == filled > 0.9 * len(column) and pd.api.types.is_float_dtype(column):
        values = column.dropna().to_numpy()
        if np.all(values % 1 == 0) and np.ptp(values) < 2 * filled:
            return "id", "it numbers the rows"
    return None


def guess_positive(target: str, classes: list[str], sizes: np.ndarray) -> int:
    """The class worth finding: leaving, else yes, else the rarer one."""
    keys = [fold(label) for label in classes]
    leaving = [bool(_LEAVING.search(words(label))) for label in classes]
    if sum(leaving) == 1 and not words(classes[leaving.index(True)]).startswith(("no", "has not")):
        return leaving.index(True)
    wanted = NO if _STAYING.search(words(target)) else YES
    if set(keys) <= YES | NO and sum(key in wanted for key in keys) == 1:
        return int(keys[1] in wanted)
    return int(sizes[1] <= sizes[0])


def is_about_leaving(target: str, positive: str) -> bool:
    if fold(positive) in YES:
        return bool(_LEAVING.search(words(target)))
    return bool(_LEAVING.search(words(positive)))


def guess_hire_date(dates: list[str]) -> list[str]:
    hire = re.compile(r"hir(e|ing)|start|join|doj|commence|entry|eintritt")
    return [name for name in dates if hire.search(words(name))]
