"""Fitting and running `auto`'s blend, for any loss."""

from abc import abstractmethod
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from hrml.models.adaptive.bins import Bins, learn_table_bins
from hrml.models.adaptive.model import AdaptiveWASD
from hrml.models.additive import Additive
from hrml.models.auto.blend import blend_weights
from hrml.models.auto.networks import Networks
from hrml.models.auto.tree_inputs import TreeInputs
from hrml.models.auto.tree_sets import TreeSet, tree_sets
from hrml.models.boosting.trees import Trees
from hrml.models.losses.base import widened
from hrml.models.target import Target, inner_splits

FEWEST_FOLDS, FOLD_COLUMNS = 3, 100
"""To save time, folds x columns stays under the second, unless that leaves too few folds."""
_READ = {"n_features_in_", "feature_names_in_", "levels_", "classes_", "ordered_"}
_READ |= {"loss_", "range_", "origin_", "unit_"}
"""What a model learns in reading its rows and their outcomes, before it fits anything."""


class Auto(Additive):
    """The score is `intercept_` plus weighted networks and weighted sets of trees."""

    @abstractmethod
    def _network(self) -> AdaptiveWASD:
        """An unfitted network for the same kind of outcome."""

    def describe(self) -> str:
        blend = " + ".join(f"{weight:.2f} x {name}" for name, weight in self.blend_.items())
        return f"A blend: {blend}.\n{self.networks_[-1].describe()}"

    def _learn(self, X: np.ndarray, target: Target) -> None:
        # Bins know nothing of the outcome, so the inner folds can share them.
        bins = learn_table_bins(X, self._level_counts())
        sets = tree_sets(target, X.shape[1], self.random_state)
        weights, self.intercept_ = self._weigh(sets, X, target, bins)
        self.network_weights_, tree_weights = np.split(weights, [-len(sets)])
        names = ["a network for each class", "the network below"][-len(self.network_weights_) :]
        blend = dict(zip(names, self.network_weights_.tolist(), strict=True))

        networks = Networks(partial(self._member_network, target), X, target, bins)
        self.networks_, self.tables_ = networks.fitted, networks.tables
        self.texts_: list[str] = []
        self.tree_weights_ = tree_weights[tree_weights > 0]
        sets = [trees for trees, weight in zip(sets, tree_weights, strict=True) if weight > 0]
        rows = networks.tree_rows(sets, networks.matrix, target, networks.own_scores(X))
        for trees, learned, weight in zip(sets, rows, self.tree_weights_.tolist(), strict=True):
            self.texts_.append(trees.grow(learned, weight / tree_weights.sum()))
            blend[trees.name] = blend.get(trees.name, 0) + weight
            # What the trees started from is a part of their score.
            i, share = trees.network, trees.head_start(networks.tabled)
            start = networks.losses[i].generalised(networks.starts[i])
            self.intercept_ += weight * (1 - share) * start
            self.network_weights_[i] += weight * share
        self.blend_ = {name: weight for name, weight in blend.items() if weight > 0}

    def _weigh(
        self, sets: list[TreeSet], X: np.ndarray, target: Target, bins: list[Bins]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Tries each member on the inner folds: the networks' and the sets' weights, and a shift."""
        splits = inner_splits(target, self.random_state, enough=400)
        splits = splits[: max(FEWEST_FOLDS, FOLD_COLUMNS // X.shape[1])]
        network_scores = []
        for learned, held in splits:
            X_learned, known, X_held = X[learned], target.take(learned), X[held]
            networks = Networks(partial(self._member_network, target), X_learned, known, bins)
            scores = networks.own_scores(X_held)
            network_scores.append(
                [loss.generalised(own) for loss, own in zip(networks.losses, scores, strict=True)]
            )
            for trees, rows, tested in zip(
                sets,
                networks.tree_rows(sets, networks.matrix, known, networks.own_scores(X_learned)),
                networks.tree_rows(sets, networks.inputs.matrix(X_held), target.take(held), scores),
                strict=True,
            ):
                trees.try_on(rows, tested)
        tree_scores = [np.concatenate(trees.held_scores()) for trees in sets]
        held_rows = target.take(np.concatenate([held for _, held in splits]))
        return blend_weights(
            np.concatenate([np.hstack(network_scores), tree_scores]),
            replace(held_rows, loss=target.loss.general),
        )

    def _member_network(self, target: Target) -> AdaptiveWASD:
        """A network that reads rows and describes itself as this model does, ready to grow."""
        network = self._network()
        for name in _READ & vars(self).keys():
            setattr(network, name, getattr(self, name))
        network.centres_ = np.zeros((len(self.levels_), target.loss.general.width))
        network.fills_ = np.full(len(self.levels_), np.nan)
        return network

    @cached_property
    def _cache(self) -> tuple[TreeInputs, list[Trees]]:
        inputs = TreeInputs(self.tables_, self._level_counts())
        return inputs, [Trees(text, inputs.credit()) for text in self.texts_]

    def _scores(self, X: np.ndarray) -> np.ndarray:
        inputs, sets = self._cache
        matrix = inputs.matrix(X)
        scores = np.tile(self.intercept_, (len(X), 1))
        for weight, network in zip(self.network_weights_, self.networks_, strict=True):
            scores += weight * network._scores(X)
        for weight, trees in zip(self.tree_weights_, sets, strict=True):
            scores += weight * widened(trees.scores(matrix), len(self.intercept_))
        return scores

    def _parts(self, X: np.ndarray) -> np.ndarray:
        inputs, sets = self._cache
        matrix = inputs.matrix(X)
        parts = np.zeros((len(X), X.shape[1] + 1, len(self.intercept_)))
        parts[:, -1] = self.intercept_
        for weight, network in zip(self.network_weights_, self.networks_, strict=True):
            parts += weight * network._parts(X)
        for weight, trees in zip(self.tree_weights_, sets, strict=True):
            parts += weight * widened(trees.parts(matrix), len(self.intercept_))
        return parts
