"""A synthetic classification: real codes, with a few made-up titles each."""

from hrml.coding.knowledge.classifications import CLASSIFICATIONS, Classification
from hrml.coding.knowledge.titles import Knowledge, KnownTitle, Occupation, UsOccupation

ENGLISH = {
    "0110": ["army officer", "navy captain"],
    "1120": ["chief executive officer", "managing director"],
    "1211": ["finance manager", "finance director"],
    "1212": ["human resources manager", "personnel director"],
    "2211": ["medical intern", "family doctor"],
    "2221": ["registered nurse", "ward nurse"],
    "2411": ["accountant", "tax auditor"],
    "2512": ["software developer", "software engineer"],
    "2513": ["web developer", "games developer"],
    "2519": ["test developer", "quality assurance analyst"],
    "2654": ["film director", "stage producer"],
    "3313": ["bookkeeper", "ledger clerk"],
    "3324": ["international trader", "commodity broker"],
    "5131": ["waiter", "café server"],
    "5169": ["dancing partner", "call girl"],
    "7126": ["plumber", "pipe fitter"],
    "8332": ["truck driver", "lorry driver"],
}
DESCRIPTIONS = {
    "7126": "Mends taps and drains.",
    "2513": "Builds pages for browsers with stylesheets.",
    "2519": "Hunts defects by running regression suites.",
}
GERMAN = {
    "2221": ["Krankenpfleger/Krankenpflegerin"],
    "5131": ["Kellner/Kellnerin", "Bedienung"],
    "7126": ["Klempner/Klempnerin", "Rohrleger"],
    "8332": ["Lastwagenfahrer/Lastwagenfahrerin"],
}


def occupations(language):
    labels, told = (ENGLISH if language == "en" else GERMAN), DESCRIPTIONS.get
    return [Occupation(c, own, told(c, ""), ENGLISH[c], told(c, "")) for c, own in labels.items()]


KNOWLEDGE = Knowledge(
    names={code: f"Group {code}" for code in ENGLISH},
    titles=[
        *(KnownTitle(titles[0], code) for code, titles in ENGLISH.items()),
        *(KnownTitle(titles[1], code, "alternative") for code, titles in ENGLISH.items()),
        KnownTitle("runner", "5131", "national", "catering"),
        KnownTitle("runner", "2654", "national", "broadcasting"),
    ],
    definitions=DESCRIPTIONS,
    occupations=occupations("en"),
    us_occupations=[
        UsOccupation("15-1254", ["2513", "2519"], ["web builder", "test builder"], ["webmaster"])
    ],
)
OTHER = Classification(
    names={"13-2011": "Accountants", "53-3032": "Hauliers", "53-3033": "Tanker crews"},
    titles=[
        (KnownTitle("accountant", "13-2011"), None),
        (KnownTitle("long haul truck driver", "53-3032"), None),
        (KnownTitle("fuel tanker driver", "53-3033"), None),
    ],
    links=[("2411", "13-2011"), ("8332", "53-3032"), ("8332", "53-3033")],
)


def use_synthetic_knowledge(monkeypatch, cache):
    readings = []
    monkeypatch.setenv("HRML_CACHE", str(cache))
    library = "hrml.coding.indexes.library"
    monkeypatch.setattr(f"{library}.read_knowledge", lambda: readings.append("en") or KNOWLEDGE)
    monkeypatch.setattr(f"{library}.read_local_knowledge", occupations)
    for name, reader in CLASSIFICATIONS.items():
        monkeypatch.setitem(CLASSIFICATIONS, name, reader._replace(read=lambda: OTHER))
    return readings
