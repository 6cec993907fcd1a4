"""Strategies that predict a set of labels."""

from refmlc.multilabel.binary_relevance import BinaryRelevanceModel, fit_binary_relevance
from refmlc.multilabel.calibrated_ranking import CalibratedRankingModel, fit_calibrated_ranking
from refmlc.multilabel.chain import ClassifierChainModel, fit_classifier_chain
from refmlc.multilabel.chain_ensemble import ChainEnsembleModel, fit_chain_ensemble
from refmlc.multilabel.copy_transformation import CopyTransformationModel, fit_copy_transformation
from refmlc.multilabel.label_tree import LabelTreeModel, fit_label_tree
from refmlc.multilabel.ml_knn import MlKnnModel, fit_ml_knn
from refmlc.multilabel.powerset import LabelPowersetModel, fit_label_powerset
from refmlc.multilabel.probabilistic_chain import ProbabilisticChainModel, fit_probabilistic_chain
from refmlc.multilabel.pruned_sets import fit_pruned_sets
from refmlc.multilabel.rakel import RakelModel, fit_rakel
from refmlc.multilabel.stacking import StackingModel, fit_stacking
from refmlc.stored import answer_to_old_names

answer_to_old_names("refmlc.multilabel.powerset")

__all__ = [
    "BinaryRelevanceModel",
    "CalibratedRankingModel",
    "ChainEnsembleModel",
    "ClassifierChainModel",
    "CopyTransformationModel",
    "LabelPowersetModel",
    "LabelTreeModel",
    "MlKnnModel",
    "ProbabilisticChainModel",
    "RakelModel",
    "StackingModel",
    "fit_binary_relevance",
    "fit_calibrated_ranking",
    "fit_chain_ensemble",
    "fit_classifier_chain",
    "fit_copy_transformation",
    "fit_label_powerset",
    "fit_label_tree",
    "fit_ml_knn",
    "fit_probabilistic_chain",
    "fit_pruned_sets",
    "fit_rakel",
    "fit_stacking",
]
