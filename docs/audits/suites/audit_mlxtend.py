"""mlxtend against refmlc."""

from claiming import claim, claimer
from mlxtend import evaluate

import refmlc

own = claimer(inputs="numpy")

own(refmlc.error_rate, evaluate.scoring, task="multiclass")
own(refmlc.precision, evaluate.scoring, {"metric": "precision"})
own(refmlc.specificity, evaluate.scoring, {"metric": "specificity"})
own(refmlc.f1_score, evaluate.scoring, {"metric": "f1"})
own(refmlc.matthews_correlation, evaluate.scoring, {"metric": "matthews_corr_coef"}, task="binary")
own(refmlc.balanced_accuracy, evaluate.accuracy_score, {"method": "balanced"})
own(refmlc.confusion_matrix, evaluate.confusion_matrix)


def mcnemar(method, **options):
    name = f"mcnemar({', '.join(f'{k}={v}' for k, v in options.items())})"

    @claim(refmlc.mcnemar_test, name=name, method=method, inputs="numpy")
    def candidate(y_true, pred_a, pred_b):
        return evaluate.mcnemar(evaluate.mcnemar_table(y_true, pred_a, pred_b), **options)


mcnemar("corrected")
mcnemar("chi-squared", corrected=False)


def exact_p_value(y_true, pred_a, pred_b):
    return refmlc.mcnemar_test(y_true, pred_a, pred_b).p_value


@claim(exact_p_value, like=refmlc.mcnemar_test, name="mcnemar(exact=True)[1]", inputs="numpy")
def exact(y_true, pred_a, pred_b):
    """The exact test returns no statistic."""
    return evaluate.mcnemar(evaluate.mcnemar_table(y_true, pred_a, pred_b), exact=True)[1]
