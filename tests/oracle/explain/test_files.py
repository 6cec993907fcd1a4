"""`refmlc explain`, on files as people save them."""

import io
import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from refmlc import cli
from refmlc.oracle.explain import table
from refmlc.oracle.explain.files import Layout, read_file

CLEAN = "gold,model,p,w\n1,1,0.9,1\n1,0,0.4,2.5\n0,1,0.6,1\n0,0,0.1,0.1\n0,0,0.2,1\n"
COLUMNS = "--truth", "gold", "--predicted", "model", "--scores", "p", "--weights", "w"
QUESTIONS = "recall", "brier_score", "--format", "json"
LINES = CLEAN.splitlines()


@pytest.fixture
def run(tmp_path, capsys):
    def run(content, *arguments):
        path = tmp_path / "run.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        status = cli.main(["explain", str(path), *arguments])
        return status, "".join(capsys.readouterr())

    return run


def first_matches(output):
    return [found["matches"][0] for found in json.loads(output)["numbers"]]


def with_cells(change):
    rows = [",".join(change(*line.split(","))) for line in LINES[1:]]
    return "\n".join([LINES[0], *rows])


SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "semicolons and points": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "a byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "quotes": "\n".join('"' + line.replace(",", '","') + '"' for line in LINES),
    "quoted decimal commas": with_cells(lambda *row: (f'"{x.replace(".", ",")}"' for x in row)),
    "pandas' index": "\n".join(f"{at - 1 if at else ''},{line}" for at, line in enumerate(LINES)),
    "R's row names": "\n".join(
        f'"{at}" ' * bool(at) + line.replace(",", " ") for at, line in enumerate(LINES)
    ),
    "blank rows": "\n" + CLEAN.replace("\n", "\n,,,\n\n"),
    "a title": 'Results of "gold", model 7\n\n' + CLEAN,
    "Excel's separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "spaces and capitals": CLEAN.replace(",", " , ").upper(),
    "a separator at the end": CLEAN.replace("\n", ",\n").replace("w,", "w"),
    "TRUE and FALSE": with_cells(lambda y, *rest: (["FALSE", "TRUE"][int(y)], *rest)),
    "floats for labels": with_cells(lambda y, d, *rest: (f"{int(y):.18e}", d + ".0", *rest)),
    "Markdown": "\n".join(
        f"| {x.replace(',', ' | ')} |" for x in (LINES[0], ":--,---,---,--:", *LINES[1:])
    ),
    "colours and padding": with_cells(lambda y, d, *rest: (f"\x1b[32m{y}\x1b[0m", d + "\0", *rest)),
    "percentages": with_cells(lambda y, d, p, w: (y, d, f"{p[2]}0%", w)),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_gives_the_exact_values_of_its_numbers_as_typed(run, name):
    status, output = run(SAVED[name], *COLUMNS, *QUESTIONS)
    # Recall is 1 / 3.5, and the Brier score is (0.01 + 0.9 + 0.36 + 0.001 + 0.04) / 5.6.
    assert (status, [one["exact"] for one in first_matches(output)]) == (0, ["2/7", "1311/5600"])


def test_standard_input_is_a_file(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", SimpleNamespace(buffer=io.BytesIO(CLEAN.encode())))
    assert cli.main(["explain", "-", *COLUMNS, "recall=0.2857"]) == 0
    assert "exactly     2/7" in capsys.readouterr().out


@pytest.mark.parametrize("scores", [("0.30000000000000000001", "0.3"), ("2e-400", "1e-400")])
def test_scores_that_one_float_would_hold_do_not_tie(run, scores):
    content = "y,p\n1,{}\n0,{}\n".format(*scores)
    _, output = run(content, "--truth", "y", "--scores", "p", "auroc", "--format", "json")
    assert first_matches(output)[0]["value"] == 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1,0,0.4", "1,,0.4", "line 3, column 'model': the cell is empty"),
        ("1,0,0.4", "NA,0,0.4", "line 3, column 'gold': 'NA' marks a missing value"),
        ("0.6", "#DIV/0!", "line 4, column 'p': '#DIV/0!' marks a missing value"),
        ("0.6", "high", "line 4, column 'p': 'high' is not a number"),
        ("0.6", "1_0", "line 4, column 'p': '1_0' is not a number"),
        ("0.6", "1e-99999999", "line 4, column 'p': '1e-99999999' is not a number"),
        ("0.6", "1e400", "line 4, column 'p': '1e400' is beyond the range of floats"),
        ("0.6", "0,6", "line 4 has 5 cells, but the header has 4"),
        ("0.6", '"0,6"', "line 4, column 'p': '0,6' has a comma, and the numbers have points"),
        ("0.6,1", "0.6", "line 4, column 'w': the row ends after 3"),
        ("2.5", "-2", "line 3, column 'w': '-2' is no weight"),
        ("1,0,0.4", "1,0.4,0.4", "line 3, column 'model': '0.4' is no class"),
        ("1,0,0.4", '1,"0,0.4', "line 3"),
        ("0,1,0.6,1", LINES[0], "line 4 repeats the header"),
        ("model", "modle", "line 1: --predicted names the column 'model', but the header has"),
        (",w\n", ",w,p\n", "line 1, column 'p': the header or --scores has that name twice"),
        (CLEAN, LINES[0], "no rows below the header"),
        (CLEAN, "\n", "it is empty"),
        (CLEAN, '{"gold": 1, "model": 0}', "The file is read as CSV"),
    ],
)
def test_a_fault_is_named_with_its_line_and_column(run, old, new, message):
    status, output = run(CLEAN.replace(old, new), *COLUMNS, *QUESTIONS)
    assert status == 2
    assert message in output


def test_a_mark_that_may_separate_thousands_needs_a_word(run):
    content = "y;d;w\n1;1;1,500\n1;0;3\n"
    columns = "--truth", "y", "--predicted", "d", "--weights", "w", "accuracy", "--format", "json"
    assert "line 2, column 'w': the mark in '1,500' may be" in run(content, *columns)[1]
    assert first_matches(run(content, *columns, "--decimal", ",")[1])[0]["exact"] == "1/3"
    assert first_matches(run(content, *columns, "--decimal", ".")[1])[0]["exact"] == "500/501"
    both = "y;d;w\n1;1;1.500,0\n1;0;3\n"
    assert first_matches(run(both, *columns)[1])[0]["exact"] == "500/501"


def test_classes_that_may_be_something_else_need_listing(run):
    columns = "--truth", "y", "--predicted", "d", "accuracy=0.50"
    assert "line 2, column 'y': 'NA' marks" in run("y,d\nNA,EU\nEU,EU\n", *columns)[1]
    assert run("y,d\nNA,EU\nEU,EU\n", *columns, "--labels", "EU,NA")[0] == 0
    assert "'EU' is not one of --labels" in run("y,d\nNA,EU\n", *columns, "--labels", "NA")[1]
    assert run("y,d\na b,a\u00a0b\nc,a b\n", *columns)[0] == 0
    assert "all but the same as" in run("y,d\nCat,cat\ndog,dog\n", *columns)[1]
    assert "no prediction is one of the true classes" in run("y,d\ncat,0\ndog,1\n", *columns)[1]


def test_columns_are_matched_by_name(run):
    content = "t_a,t_b,d_b,d_a\nTRUE,no,0,1\nFALSE,yes,1,0\nTRUE,yes,1,0\n"
    assert run(content, "--truth", "t_*", "--predicted", "d_b,d_a", "hamming_loss=0.1667")[0] == 0
    content = "y,p_dog,p_cow,p_cat\ncat,0.1,0.4,0.5\ncow,0.2,0.5,0.3\ndog,0.5,0.3,0.2\n"
    status, output = run(content, "--truth", "y", "--scores", "p_*", "log_loss=0.6931")
    assert status == 0
    assert "classes ['dog', 'cow', 'cat']" in output
    _, output = run(
        content.replace("0.5,0.3\n", "0.9,0.3\n"), "--truth", "y", "--scores", "p_*", "log_loss"
    )
    assert "--scores in line 3" in output
    for old, new, message in (
        ("0.4", "inf", "--scores in line 2, column 'p_cow', is inf"),
        (
            "\ncow",
            "\nelk,0,0,1\ncow",
            "line 3, column 'y': --scores has no column for the class 'elk'",
        ),
    ):
        assert message in run(content.replace(old, new), "--truth", "y", "--scores", "p_*")[1]
    assert "names the column 'p_elk'" in run(content, "--truth", "y", "--scores", "p_cat,p_elk")[1]


def test_a_stray_quotation_mark_swallows_no_rows(run):
    columns = "--truth", "y", "--predicted", "d", "accuracy=0.667"
    for content in (
        'y,d,text\na,a,"he said\nb,a,x\nb,b,x\n',
        'text\ty\td\n"he said\ta\ta\nso" much\tb\ta\nx\tb\tb\n',
    ):
        status, output = run(content, *columns)
        assert status == 2
        assert "line 2: " in output and "quotation mark left open" in output
    assert run('y,d,text\na,a,"two\n""lines"""\nb,a,"Great" film\nb,b,x\n', *columns)[0] == 0


def test_an_extra_cell_is_a_row_name_only_as_r_writes_one(run):
    columns = "--truth", "y", "--scores", "p", "brier_score=0.0250"
    for content in "y p\n7 1 0.9\n12 0 0.2\n", '"y","p"\n"7",1,0.9\n"12",0,0.2\n':
        assert run(content, *columns)[0] == 0
    for content in "y,p\n1,0,9\n0,0,2\n", "y;p\n1;0;9\n1;0;2\n":
        assert "line 2 has 3 cells, but the header has 2" in run(content, *columns)[1]


def test_an_index_of_words_does_not_hide_the_header(run):
    assert "it has ['y', 'd']" in run(",y,d\nimage,cat,dog\n")[1]


def test_a_column_of_scores_is_for_the_class_in_its_name(run):
    def area(name, first, second, *options):
        content = f"y,{name}\n{first},0.9\n{second},0.2\n"
        arguments = "--truth", "y", "--scores", name, "auroc", "--format", "json", *options
        status, output = run(content, *arguments)
        return output if status else first_matches(output)[0]["value"]

    assert area(".pred_cat", "cat", "dog") == area("P(y=dog)", "dog", "cat") == 1
    assert area("p_not_spam", "not spam", "spam") == area("spam_score", "spam", "not spam") == 1
    assert "scores of the class 'cat'" in area("p_cat", "cat", "dog", "--positive", "dog")
    assert run("y,p_cat\ncat,0.9\ndog,0.2\n", "--truth", "y", "--scores", "p_cat")[0] == 0
    assert "scores of the class 0" in area("p_0", 0, 1)
    assert area("p_0", 0, 1, "--positive", "0") == area("fold_0", 1, 0, "--positive", "1") == 1


def test_a_column_in_the_place_of_another_label_is_refused(run):
    refusal = "has the column 'p_dog' in the place of 'cat'"
    content, columns = "y,p_dog,p_cat\ncat,0.1,0.9\ndog,0.8,0.2\n", ("--truth", "y", "--scores")
    assert refusal in run(content, *columns, "p_*", "--labels", "cat,dog", "auroc")[1]
    content = "y,p_dog,p_cat,p_rest\ncat,0,1,0\ndog,1,0,0\nother,0,0,1\n"
    assert refusal in run(content, *columns, "p_*", "auroc")[1]
    content = "y,p0,p1,p2\n1,1,0,0\n2,0,1,0\n3,0,0,1\n"
    assert run(content, *columns, "p*", "auroc=1.00")[0] == 0
    content = "y_cat,y_dog,y_bird,p_dog,p_cat,p_birds\n1,0,0,0,1,0\n"
    assert refusal in run(content, "--truth", "y_*", "--predicted", "p_*", "hamming_loss")[1]


def test_a_list_in_a_cell_is_no_class(run):
    columns = "--truth", "y", "--predicted", "d", "accuracy=0.50"
    assert "'[1, 1]' is a list" in run('y,d\n"[1, 0]","[1, 1]"\n', *columns)[1]
    assert run('y,d\n"[0,1]","(1,2]"\n"(1,2]","(1,2]"\n', *columns)[0] == 0


def test_a_score_reaches_its_own_threshold_beside_scores_that_need_fractions(run):
    content = "y,p\n1,0.1\n0,0.05\n1,0.70000000000000000001\n1,0.7\n"
    columns = "--truth", "y", "--scores", "p", "--threshold", "0.1", "--format", "json"
    assert first_matches(run(content, *columns, "recall")[1])[0]["value"] == 1


def test_the_status_says_whether_every_number_is_explained(run):
    columns = "--truth", "gold", "--predicted", "model"
    assert run(CLEAN, *columns, "accuracy=0.60", "precision=50%")[0] == 0
    assert run(CLEAN, "accuracy=0.60", *columns, "precision=0.01")[0] == 1
    assert run(CLEAN, *columns, "--format", "markdown", "precision=0.01")[0] == 1
    options = "--option", "average=binary", "--positive", "0", "--option", "zero_division=0"
    assert run(CLEAN, *columns, *options, "accuracy=0.60", "precision=0.667")[0] == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "it has ['gold', 'model', 'p', 'w']"),
        ((*COLUMNS, "auc=0.5"), "did you mean auroc"),
        ((*COLUMNS, "recall=high"), "such as '0.71'"),
        ((*COLUMNS, "recall", "--option", "macro"), "such as average=macro"),
        ((*COLUMNS, "recall", "--option", "k=3"), "k is not an option of recall"),
        ((*COLUMNS, "--option", "colour=red"), "takes colour='red'"),
        ((*COLUMNS, "--option", "average=marco"), "takes average='marco'"),
        ((*COLUMNS, "0.71"), "as in f1_score=0.71"),
        ((*COLUMNS, "--encoding", "runes"), "no encoding of text"),
        ((*COLUMNS, "p"), "a row has one weight"),
        (("--truth", "gold", "--predicted", "model", "p"), "pass a score for each class"),
        (("--truth", "gold", "model", "--scores", "p"), "--scores names 1"),
        (("--truth", "gold", "model", "--predicted", "p", "w"), "line 2, column 'p'"),
    ],
)
def test_misuse_is_named(run, arguments, message):
    status, output = run(CLEAN, *arguments)
    assert status == 2
    assert message in output


def test_another_encoding_is_named_and_not_guessed(run):
    content = "y,d\nété,été\nhiver,été\n".encode("cp1252")
    columns = "--truth", "y", "--predicted", "d", "accuracy=0.50"
    assert "line 2 is not text in utf-8" in run(content, *columns)[1]
    assert run(content, *columns, "--encoding", "cp1252")[0] == 0


def test_a_file_that_is_missing_or_past_a_limit_is_refused(run, monkeypatch, capsys, tmp_path):
    assert cli.main(["explain", str(tmp_path / "none.csv")]) == 2
    assert "none.csv: No such file" in capsys.readouterr().err
    monkeypatch.setattr(table, "MOST_ROWS", 3)
    assert "line 5 is past the limit of 3 rows" in run(CLEAN, *COLUMNS)[1]
    monkeypatch.setattr(table, "MOST_BYTES", 10)
    assert "larger than the limit" in run(CLEAN, *COLUMNS)[1]


def test_with_no_number_it_gives_every_metric_that_the_columns_allow(run):
    columns = "--truth", "gold", "--predicted", "model"
    metrics = json.loads(run(CLEAN, *columns, "--format", "json")[1])["metrics"]
    by_name = {metric["name"]: metric for metric in metrics}
    assert by_name["f1_score"]["value"] == 0.5
    assert by_name["f1_score"]["range"] == [0.5, 0.6]
    assert not {"auroc", "demographic_parity_gap"} & by_name.keys()
    status, output = run(CLEAN, *columns, "--groups", "w")
    assert status == 0
    assert "demographic_parity_gap" in output
    assert "0.500000 to 0.600000" in output


@pytest.mark.parametrize("layout", ["text", "markdown", "json"])
def test_a_label_stays_text_in_every_format(run, layout):
    label = "z\x1b[2J\n# <b>|`[a](b)`'); boom('"
    content = f'y,d\n"{label}","{label}"\n"{label}",a\na,a\n'
    for question in (["recall=0.50"], []):
        _, output = run(content, "--truth", "y", "--predicted", "d", "--format", layout, *question)
        assert "\x1b" not in output
        assert "\n# " not in output
        if layout == "json":
            assert json.loads(output)["classes"] == ["a", label]
        if layout == "markdown":
            assert not any(mark in output for mark in ("<b>", "[a](b)", "|`"))


def test_the_guide_shows_what_its_first_command_prints(capsys, monkeypatch):
    root = Path(__file__).parents[3]
    guide = (root / "docs" / "explaining.md").read_text(encoding="utf-8")
    command, _, shown = (
        guide.partition("```console\n$ refmlc ")[2].partition("```")[0].partition("\n")
    )
    monkeypatch.chdir(root)
    assert cli.main(command.split()) == 0
    printed = iter(capsys.readouterr().out.splitlines())
    for line in shown.splitlines():  # The guide cuts long lines and the list of libraries short.
        assert "given by" in line or any(
            own.startswith(line.removesuffix("...")) for own in printed
        )


def test_check_points_to_explain_and_does_not_run_the_file(tmp_path, capsys):
    witness, path = tmp_path / "ran", tmp_path / "predictions.CSV"
    path.write_text(f"open({str(witness)!r}, 'w')\n")
    assert cli.main(["check", str(path)]) == 2
    assert "refmlc explain" in capsys.readouterr().err
    assert not witness.exists()


def test_a_line_break_in_a_cell_with_a_decimal_comma_adds_no_row():
    file = read_file('y;s\n0;"0,25\n"\n1;0,5\n', Layout({"--truth": ["y"], "--scores": ["s"]}))
    assert file.data.scores.items == [0.25, 0.5]
