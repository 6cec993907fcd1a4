from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from refmlc import fit_binary_relevance, fit_calibrated_ranking
from refmlc.multilabel.calibrated_ranking import leads
from tests.multiclass.learners import PROBES, Centroids, Recorder, scripted, tagged


def test_a_pair_learns_from_the_rows_that_have_just_one_of_the_two():
    learner = Recorder()
    Y = [[1, 0, 1], [0, 1, 0], [1, 1, 1], [0, 0, 0]]
    model = fit_calibrated_ranking([[0], [1], [2], [3]], Y, learner=learner)
    assert [y for _, y in learner.calls[:3]] == [list(column) for column in zip(*Y)]
    assert learner.calls[3:] == [([[0], [1]], [0, 1]), ([[0], [1]], [1, 0])]
    assert model.pairs == ((0, 1), (1, 2))


@given(st.permutations(range(5)))
def test_duels_that_follow_one_ranking_give_it_back(strengths):
    *own, virtual = strengths
    answers = [s - virtual for s in own] + [b - a for a, b in combinations(own, 2)]
    Y = [[int(row == label) for label in range(4)] for row in range(4)]
    model = fit_calibrated_ranking([[0]] * 4, Y, learner=scripted(answers))
    assert model.predict([[0]]) == [[int(s > virtual) for s in own]]
    assert [round(lead) for lead in model.decision_function([[0]])[0]] == answers[:4]


@given(tagged)
def test_calibrated_ranking_of_one_label_is_binary_relevance(data):
    rows, Y = data[0], [labels[:1] for labels in data[1]]
    ranking = fit_calibrated_ranking(rows, Y, learner=Centroids)
    assert ranking.predict(PROBES) == fit_binary_relevance(rows, Y, learner=Centroids).predict(
        PROBES
    )


def test_a_tie_with_the_virtual_label_goes_by_their_own_duel():
    assert leads([1, 0], {(0, 1): 1}) == [0.25, -0.25]
    model = fit_calibrated_ranking([[0], [1]], [[0, 1], [1, 0]], learner=scripted([1, -1, 1]))
    assert model.predict([[0]]) == [[1, 0]]


def test_the_votes_can_overrule_binary_relevance():
    assert leads([0, 1, 1], {(0, 1): 0, (0, 2): 0, (1, 2): 1}) == [0.75, 0.25, 1.25]


def test_twins_share_their_vote():
    assert leads([1, 1], {}) == [1.75, 1.75]
