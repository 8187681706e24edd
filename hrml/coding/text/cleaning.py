"""Turns a typed job title into the words that name the job."""

import html
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import regex

from hrml.coding.text import wordlists

Phrases = list[list[str]]
"""A title's words, split wherever punctuation or a preposition starts a new thought."""

LONGEST = 300
"""Characters past this many are a description, and are not read."""

# In Hindi, Thai and many other scripts, vowels are combining marks and belong to the word.
_TOKEN = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*|,")
_ASCII_TOKEN = re.compile(r"[a-z0-9]+|,")
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}])\p{M}+")
_STROKED = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ħ": "h", "ı": "i"})
_BREAK = re.compile(r"[()\[\];:|/\\!–—•\n]|\s-|-\s")
_INITIALS = re.compile(r"\b[a-z](?:\.[a-z]\b)+")
_NOISE = re.compile(rf"\b(?=\w)(?:{wordlists.NOISE})\b", re.VERBOSE)
_NOT_A_JOB = re.compile(wordlists.NOT_A_JOB, re.VERBOSE)
_RANK_FIRST = re.compile(wordlists.RANK_FIRST, re.VERBOSE)
_OFFENSIVE = re.compile(rf"\b(?:{wordlists.OFFENSIVE})\b", re.VERBOSE)
SMALL_WORDS = wordlists.PREPOSITIONS | wordlists.FILLERS


@lru_cache(maxsize=1 << 12)
def _fold(title: str) -> str:
    text = html.unescape(title).casefold()
    if not text.isascii():
        bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).lower().translate(_STROKED)
        text = unicodedata.normalize("NFC", bare)
    if "." in text:
        text = _INITIALS.sub(lambda initials: initials[0].replace(".", ""), text)
    return text


def _tokens(folded: str) -> list[str]:
    """The words and commas."""
    return (_ASCII_TOKEN if folded.isascii() else _TOKEN).findall(folded)


@lru_cache(maxsize=1 << 12)
def plain(title: str, longest: int | None = LONGEST) -> str:
    """The title without case, accents or punctuation: two titles equal in this are one title."""
    return " ".join(_tokens(_fold(title[:longest]).replace(",", " ")))


def names_no_job(title: str, phrases: Phrases) -> bool:
    """Whether the whole answer, as typed or as `phrases`, is one like "retired" or "n/a"."""
    forms = {plain(title), " ".join(word for words in phrases for word in words)}
    return any(map(_NOT_A_JOB.fullmatch, forms))


def is_rank_alone(title: str) -> bool:
    """Whether the title is one like "intern" or "senior trainee"."""
    return not phrases_of(title) and not wordlists.LEARNERS.isdisjoint(plain(title).split())


def is_offensive(title: str) -> bool:
    return _OFFENSIVE.search(plain(title)) is not None


@lru_cache(maxsize=1 << 17)
def singular(word: str) -> str:
    """An English plural's singular. Known and typed titles both pass here, so errors cancel."""
    if len(word) < 4:
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("sses", "ches", "shes")):
        return word[:-2]
    if word.endswith("men"):
        return word[:-3] + "man"
    return word[:-1] if word[-1] == "s" and word[-2] not in "su" else word


def spelled_out(words: list[str]) -> list[str]:
    """The words with their abbreviations written in full."""
    if wordlists.FINAL_ABBREVIATIONS.keys().isdisjoint(words):
        return words
    full = [wordlists.ABBREVIATIONS.get(word, word) for word in words[:-1]]
    return " ".join([*full, wordlists.FINAL_ABBREVIATIONS.get(words[-1], words[-1])]).split()


def _rank_last(found: re.Match[str]) -> str:
    """Makes "head of sales", "VP sales" and "director, sales" all "sales director"."""
    rank = found["lesser"] or "director"
    return f"{found['field']} {rank} "


def phrases_of(title: str) -> Phrases:
    """The title's phrases, without noise and with abbreviations written in full."""
    tokens = " ".join(_tokens(_BREAK.sub(",", _fold(title[:LONGEST]))))
    phrases: Phrases = [[]]
    for token in _RANK_FIRST.sub(_rank_last, _NOISE.sub("", tokens).strip(" ,")).split():
        if token == ",":
            phrases.append([])
        elif token in wordlists.PREPOSITIONS:
            phrases.append([token])
        else:
            phrases[-1].append(token)
    return [spelled_out(words) for words in phrases if not SMALL_WORDS.issuperset(words)]


def stems(words: list[str]) -> list[str]:
    """The words that carry meaning, in the singular."""
    return [singular(word) for word in words if word not in SMALL_WORDS]


def stems_of_text(text: str) -> list[str]:
    return stems(plain(text, None).split())


def bag_of(phrases: Phrases) -> list[str]:
    return [singular(word) for words in phrases for word in words if word not in SMALL_WORDS]


def key_of(words: list[str]) -> str:
    """What a title shares with an official one when they differ only in form."""
    return " ".join(stems(spelled_out(words)))


def exact_key(words: Iterable[str]) -> str:
    """Tells "account manager" from "accounts manager", which have one `key_of`."""
    return "=" + " ".join(words)


def sentence_of(phrases: Phrases) -> str:
    """The phrases as one line, for the sentence encoder."""
    joints = (" " if words[0] in wordlists.PREPOSITIONS else ", " for words in phrases)
    line = "".join(joint + " ".join(words) for joint, words in zip(joints, phrases, strict=True))
    return line.lstrip(", ")
