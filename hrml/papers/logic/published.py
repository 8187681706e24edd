"""What paper 3 prints: its names, attributes, accuracies and induced rule."""

BENCHMARKS = ("bdmc", "ccdp", "drdd", "flst")
DATASETS = (*BENCHMARKS, "aera")
MAIN = "hopfield_csa"
LEARNERS = {"csa": "DHNN3-SATCSA", "es": "DHNN3-SATES"}
MINERS = {f"hopfield_{learner}": name for learner, name in LEARNERS.items()}
COMPARATORS = {
    "decision_tree": "DT",
    "naive_bayes": "NB",
    "linear_svm": "SVM",
    "logistic_regression": "LR",
    "random_forest": "RF",
    "gradient_boosting": "GB",
}
_OURS = {
    "csa_accuracy": "DHNN3-SATCSA, aiming at accuracy",
    "tree_9_splits": "Tree of nine splits",
    "majority": "Majority class",
}
SIZES = range(9, 73, 9)
LETTERS = "PQRSTUVWX"
NINE_COLUMNS = {
    "aera": "RESOURCE MGR_ID ROLE_ROLLUP_1 ROLE_ROLLUP_2 ROLE_DEPTNAME ROLE_TITLE "
    "ROLE_FAMILY_DESC ROLE_FAMILY ROLE_CODE",
    "bdmc": "age job default housing loan day duration pdays previous",
    "ccdp": "LIMIT_BAL EDUCATION MARRIAGE PAY_0 PAY_2 BILL_AMT1 BILL_AMT2 PAY_AMT1 PAY_AMT2",
    "drdd": "0 1 2 3 8 9 16 17 18",
    "flst": "status_type num_comments num_shares num_likes num_loves num_wows num_hahas "
    "num_sads num_angrys",
}
"""Our reading of attributes P to X in the paper's Tables 4 and 7."""
DRDD_ATTRIBUTES = (
    "quality",
    "pre-screening",
    *(f"detection {level}" for level in range(1, 7)),
    *(f"exudates {level}" for level in range(1, 9)),
    "macula distance",
    "disc diameter",
    "AM/FM result",
)
"""Names for the file's columns 0 to 18, after Table 4."""
MEANINGS = {
    "aera": {"1": "approved", "0": "refused"},
    "bdmc": {"no": "does not subscribe", "yes": "subscribes"},
    "ccdp": {"1": "defaults", "0": "does not default"},
    "drdd": {"1": "has signs", "0": "has no signs"},
    "flst": {"no": "no interest", "yes": "interest"},
}
"""What each class label stands for."""
ACCURACY = {
    "bdmc": {"hopfield_csa": 0.74, "hopfield_es": 0.74, "decision_tree": 0.6127},
    "ccdp": {"hopfield_csa": 0.77, "hopfield_es": 0.36, "naive_bayes": 0.6632},
    "drdd": {"hopfield_csa": 0.99, "hopfield_es": 0.99, "linear_svm": 0.737},
    "flst": {"hopfield_csa": 0.88, "hopfield_es": 0.88},
    "aera": {
        "hopfield_csa": 0.94,
        "hopfield_es": 0.91,
        "logistic_regression": 0.8721,
        "random_forest": 0.8558,
        "gradient_boosting": 0.8514,
    },
}
EQUATION_2 = sum(1 << LETTERS.index(letter) for letter in "QRSWX")
CASES = ("+++---++-", "+--++-+++", "-+++---++", "+---+++--")
"""Table 1's states of P to X."""
OUTCOMES = ("Satisfiable", "Unsatisfiable", "Full consistency", "Full inconsistency")
EQUATION_26 = sum(1 << LETTERS.index(letter) for letter in "PRTW")
"""Bit i is set where attribute i is plain. Our copy has lost the equation, so this is read from its
Section 7.3.2, which says that a negated attribute is one that does not matter, and goes through all
nine. It is least clear on R and S."""


def name_of(label: str) -> str:
    """The paper's name for a model; hrml's own keep theirs."""
    return (MINERS | COMPARATORS | _OURS).get(label, label)


def published(dataset: str, model: str) -> dict[str, float]:
    printed = ACCURACY[dataset]
    return {"accuracy": printed[model]} if model in printed else {}
