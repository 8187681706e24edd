"""What the words in HR files' headers and cells mean, in the languages of `words.toml`."""

from hrml.lexicon.cells import (
    EXIT_KINDS,
    exit_kind,
    has_common_name,
    is_about_leaving,
    is_blank,
    is_favourable,
    is_honorific,
    leaving_or_staying,
    means_leaving,
    scale_order,
    sexes,
    yes_among,
    yes_or_no,
)
from hrml.lexicon.headers import (
    is_bare_id,
    is_code,
    is_exit_detail,
    is_name,
    is_person_id,
    is_protected,
    qualifiers,
)
from hrml.lexicon.matching import concepts, consists_of, mentions
from hrml.lexicon.terms import words

__all__ = [
    "EXIT_KINDS",
    "concepts",
    "consists_of",
    "exit_kind",
    "has_common_name",
    "is_about_leaving",
    "is_bare_id",
    "is_blank",
    "is_code",
    "is_exit_detail",
    "is_favourable",
    "is_honorific",
    "is_name",
    "is_person_id",
    "is_protected",
    "leaving_or_staying",
    "means_leaving",
    "mentions",
    "qualifiers",
    "scale_order",
    "sexes",
    "words",
    "yes_among",
    "yes_or_no",
]
