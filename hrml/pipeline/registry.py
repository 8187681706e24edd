"""Every model by its name in a config."""

from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any


@dataclass(frozen=True)
class ModelEntry:
    target: str
    """`module:Class`, below `hrml`."""
    summary: str
    preset: dict[str, Any] = field(default_factory=dict)
    learns: str = "classes"
    """The kind of estimator that `target` is; see `Outcome.learned_by`."""
    variants: dict[str, str] = field(default_factory=dict)
    """The classes that stand in for it for other kinds of outcome."""
    own_rule: bool = False
    """Its `predict` is the method, so the config's `cut` does not apply."""
    calibrated: bool = False
    """Its probabilities need no correction from held-out rows."""
    balanced: bool = False
    """It is fitted on undersampled rows, as in its paper."""
    compact: bool = False
    """It takes one number for each feature, never one for each level of a category."""
    readable: bool = False
    """What it learns is a result in itself, so it is shown even when it is only compared."""

    @property
    def targets(self) -> dict[str, str]:
        return {self.learns: self.target} | self.variants


def resolve(target: str) -> Any:
    return resolve_name(f"hrml.{target}")


def _wasd(activation: str, summary: str) -> ModelEntry:
    preset = {"activation": activation}
    return ModelEntry(
        "models.wasd.classifier:WASDClassifier",
        summary,
        preset,
        own_rule=True,
        calibrated=True,
        balanced=True,
        compact=True,
    )


_WASDMC = "models.wasdmc.classifier:WASDMCClassifier"
_HOPFIELD = "models.logic.satra:HopfieldClassifier"
_TREE = "models.baselines.trees:TreeClassifier"
_FOREST = "models.baselines.trees:ForestClassifier"
_KNN = "models.baselines.knn:KNNClassifier"

# fmt: off
MODELS = {
    "auto": ModelEntry("models.auto.estimators:AutoClassifier", "The default: adaptive_wasd blended with boosted trees", variants={"numeric": "models.auto.estimators:AutoRegressor", "exits": "models.hazard.estimators:HazardModel"}, calibrated=True),
    "adaptive_wasd": ModelEntry("models.adaptive.estimators:AdaptiveWASDClassifier", "A readable sum of neurons chosen from the data", variants={"numeric": "models.adaptive.estimators:AdaptiveWASDRegressor"}, calibrated=True),
    "fci_wasd": _wasd("fresnel", "Paper 1: WASD on Fresnel cosine integrals"),
    "chebyshev_wasd": _wasd("chebyshev", "Paper 1: WASD on Chebyshev polynomials"),
    "wasdmc": ModelEntry(_WASDMC, "Paper 2: multiclass WASD for job titles", {"activation": "maxout"}, own_rule=True),
    "wasdmc_paf": ModelEntry(_WASDMC, "Paper 2: the same with the plain power activation", {"activation": "power", "max_neurons": 20}, own_rule=True),
    "title_coder": ModelEntry("coding.classifier:TitleCoder", "The ISCO-08 coder, also learning from the training titles", calibrated=True),
    "hopfield_csa": ModelEntry(_HOPFIELD, "Paper 3: 3-SAT logic mining, learning by clonal selection", {"learner": "csa"}, readable=True, own_rule=True),
    "hopfield_es": ModelEntry(_HOPFIELD, "Paper 3: the same, learning by exhaustive search", {"learner": "es"}, readable=True, own_rule=True),
    "exact_3sat": ModelEntry("models.logic.exact:Exact3SATClassifier", "The best rule of up to three clauses", readable=True, own_rule=True),
    "bpso_knn": ModelEntry("models.bpso.classifiers:BPSOKNNClassifier", "Paper 4: Hamming KNN on features chosen by BPSO", readable=True, compact=True),
    "bpso_tree": ModelEntry("models.bpso.classifiers:BPSOTreeClassifier", "Paper 4: a small tree on features chosen by BPSO", readable=True, compact=True),
    "majority": ModelEntry("models.baselines.majority:MajorityClassifier", "Always the commonest class", own_rule=True, calibrated=True),
    "last_rate": ModelEntry("models.hazard.baselines:RecentRate", "For a history: everyone leaves at the last period's rate", learns="exits", calibrated=True),
    "cox": ModelEntry("models.hazard.baselines:CoxModel", "For a history: Cox's proportional hazards", learns="exits", calibrated=True),
    "mean": ModelEntry("models.baselines.majority:MeanRegressor", "For a quantity: always the training rows' mean", learns="numeric"),
    "linear_regression": ModelEntry("models.baselines.linear:LinearRegressor", "For a quantity: least squares", learns="numeric"),
    "logistic_regression": ModelEntry("models.baselines.linear:LogisticClassifier", "Logistic regression without a penalty"),
    "linear_svm": ModelEntry("models.baselines.linear:LinearSVMClassifier", "A linear support vector machine"),
    "naive_bayes": ModelEntry("models.baselines.bayes:GaussianBayesClassifier", "Gaussian naive Bayes"),
    "kernel_naive_bayes": ModelEntry("models.baselines.bayes:KernelBayesClassifier", "Naive Bayes on kernel densities", balanced=True),
    "narrow_network": ModelEntry("models.baselines.network:NarrowNetworkClassifier", "A network of 10 ReLU units"),
    "coarse_tree": ModelEntry(_TREE, "A tree of at most 4 splits", {"max_splits": 4}),
    "fine_tree": ModelEntry(_TREE, "A tree of at most 100 splits", {"max_splits": 100}),
    "decision_tree": ModelEntry(_TREE, "A tree of at most 20 splits", {"max_splits": 20}),
    "bagged_trees": ModelEntry(_FOREST, "A forest of 30 trees", {"trees": 30}),
    "random_forest": ModelEntry(_FOREST, "A forest of 100 trees", {"trees": 100}),
    "gradient_boosting": ModelEntry("models.boosting.estimators:BoostingClassifier", "LightGBM's boosted trees", variants={"numeric": "models.boosting.estimators:BoostingRegressor"}),
    "fine_knn": ModelEntry(_KNN, "The nearest neighbour", {"k": 1, "metric": "euclidean"}),
    "hamming_knn": ModelEntry(_KNN, "Nearest neighbours by the number of differing columns", {"k": 8, "metric": "hamming"}, compact=True),
}
# fmt: on

TUNED = "models.bpso.tuning:TunedClassifier"
ON_CLASS_VOCABULARIES = "models.wasdmc.titles:OnClassVocabularies"
