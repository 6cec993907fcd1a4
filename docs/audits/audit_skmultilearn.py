"""scikit-multilearn against refmlc: `refmlc check docs/audits/audit_skmultilearn.py`."""

import numpy as np
from learners import NewtonOrConstant
from skmultilearn.cluster import FixedLabelSpaceClusterer
from skmultilearn.ensemble import LabelSpacePartitioningClassifier
from skmultilearn.problem_transform import BinaryRelevance, ClassifierChain, LabelPowerset

import refmlc
from refmlc.oracle import implements

LEARNER, DENSE = NewtonOrConstant(), [True, True]
SUBSETS = [[0, 2], [1, 3]]


def fits(reference, model, **keywords):
    implements(reference, name=type(model).__name__, **keywords)(
        lambda X, Y, X_new: model.fit(np.array(X), np.array(Y)).predict(np.array(X_new)).toarray()
    )


fits(refmlc.fit_binary_relevance, BinaryRelevance(LEARNER, DENSE))
fits(refmlc.fit_label_powerset, LabelPowerset(LEARNER, DENSE))
fits(refmlc.fit_classifier_chain, ClassifierChain(LEARNER, DENSE))
fits(
    refmlc.fit_classifier_chain,
    ClassifierChain(LEARNER, DENSE, order=[1, 0]),
    order=[1, 0],
    known="A chain returns its columns in the order of the chain",
)
# This is what RakelD builds, with a fixed partition in place of its random one.
fits(
    refmlc.fit_rakel,
    LabelSpacePartitioningClassifier(
        LabelPowerset(LEARNER, DENSE), FixedLabelSpaceClusterer(SUBSETS), [False, False]
    ),
    subsets=SUBSETS,
)
