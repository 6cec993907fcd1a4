"""`refmlc check --command`, against programs that behave and programs that do not."""

import json
import math
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import refmlc
from refmlc import cli
from refmlc.oracle import Case, check
from refmlc.oracle.calling import child
from refmlc.oracle.calling.answers import Abort
from refmlc.oracle.catalog import REFERENCES
from refmlc.oracle.protocol import program
from refmlc.oracle.protocol.client import load_command

ROOT = Path(__file__).parents[3]
ARGMAX = {"function": "argmax"}
OTHER_HELLO = {"id": 0, "protocol": 1, "implements": [ARGMAX, ARGMAX]}
ONE = Case(([0.5],))
LARGE = Case(([0.5] * 100_000,))


def shell(script):
    return shlex.join(["sh", "-c", script])


def without_requests(report):
    return json.loads(json.dumps(report), object_hook=lambda part: part | {"request": ""})


def say(message):
    return f"printf '%s\\n' {shlex.quote(json.dumps(message))}"


def after_handshake(script, *claims):
    hello = {"id": 0, "protocol": 1, "implements": claims or [ARGMAX]}
    return shell(f"read line; {say(hello)}; {script}")


def python(code, *claims):
    """A program that gives the value of `code`, an expression in `args`."""
    source = f"""
import json, sys
for line in sys.stdin:
    request = json.loads(line.replace('"-Infinity"', "-Infinity"))
    args = request.get("args")
    reply = {{"value": {code}}} if args else {{"protocol": 1, "implements": {claims!r}}}
    print(json.dumps({{"id": request["id"], **reply}}), end="\\r\\n\\n \\n", flush=True)
"""
    return shlex.join([sys.executable, "-I", "-S", "-c", source])


def run(capsys, command, *options):
    status = cli.main(["check", "--command", command, *options])
    return status, "".join(capsys.readouterr())


def answer(script, case=ONE, claim=ARGMAX, seconds=20):
    with load_command(after_handshake(script, claim)) as [only]:
        only.answerer.program.seconds = seconds
        return only.answerer(case)


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
    return bool(state.strip()) and not state.strip().startswith(b"Z")


@pytest.mark.parametrize(
    ("code", "verdict"),
    [
        ("args[0].index(max(args[0]))", "conforms"),
        ("max((x, k) for k, x in enumerate(args[0]))[1]", "convention"),
        ("args[0].index(max(args[0])) * (max(args[0]) > 0)", "wrong"),
    ],
)
def test_a_program_gets_the_report_that_the_same_function_gets(capsys, code, verdict):
    claim = {"function": "argmax", "name": "<lambda>", "seed": 3, "max_rows": 3}
    status, text = run(capsys, python(code, claim), "--format", "json")
    [remote] = json.loads(text)["results"]
    function = eval(f"lambda scores: (lambda args: {code})([scores])")
    local = check(function, refmlc.argmax, seed=3, max_rows=3).as_dict()
    assert without_requests({key: remote[key] for key in local}) == without_requests(local)
    assert (remote["verdict"], status) == (verdict, verdict != "conforms")


def request_for(claim, case):
    """The request that a program is sent, which must be the one that a report would show."""
    with tempfile.NamedTemporaryFile("r") as file:
        script = f'read -r line; printf "%s" "$line" > {file.name}; ' + say({"id": 1, "value": 0})
        with load_command(after_handshake(script, claim)) as [only]:
            only.answerer(case)
        assert file.read() == only.answerer.request(case)
    return json.loads(only.answerer.request(case))


def test_a_request_has_the_input_and_nothing_of_the_answer():
    claim = {"function": "auroc", "batched": True, "weighted": True, "zero_division": "NaN"}
    case = Case(([0, 1, 1], [-math.inf, 0.5, 1.0]), [1.0, 2.0, 0.5], [4, 4, 5], name="n", hunts="h")
    assert request_for(claim, case) == {
        "id": 1,
        "claim": 0,
        "function": "auroc",
        "args": [[0, 1, 1], ["-Infinity", 0.5, 1.0]],
        "options": {"zero_division": "NaN", "sample_weight": [1.0, 2.0, 0.5]},
        "batches": [2, 1],
    }


def test_a_claims_options_come_back_as_strict_json():
    learner = {"function": "fit_logistic", "solver": {"epochs": 3}}
    claim = {"function": "fit_one_vs_rest", "learner": learner}
    assert request_for(claim, ONE)["options"] == {"learner": learner}
    command = after_handshake("", {"function": "fbeta_score", "beta": 777})
    with load_command(command.replace("777", "1e999")) as [only]:
        assert only.answerer.options == {"beta": "Infinity"}


def test_an_argument_is_sent_once_and_arity_leaves_it_out():
    fixed = {"function": "apply_threshold", "threshold": 2}
    assert request_for(fixed, ONE)["options"] == {"threshold": 2}
    assert request_for(fixed, Case(([0.5], 2)))["options"] == {}
    claims = [{"function": "powerset_size", **extra} for extra in ({}, {"arity": 1})]
    with load_command(after_handshake("", *claims)) as loaded:
        assert [claim.setting.arities for claim in loaded] == [(2,), (1,)]


@pytest.mark.parametrize(
    ("reply", "kind", "shown"),
    [
        (
            {"value": ["Infinity", None, {"text": "NaN"}]},
            "value",
            "[float('inf'), float('nan'), 'NaN']",
        ),
        ({"value": {"fn": 3, "tn": 4, "tp": 1, "fp": True}, "note": 0}, "value", "[1, 1, 3, 4]"),
        ({"value": {"integer": "9007199254740993"}}, "value", "9007199254740993"),
        ({"value": 2**1100}, "value", str(2**1100)),
        ({"undefined": "no\nrows"}, "undefined", "replied undefined: no rows"),
        ({"unsupported": True}, "unsupported", "replied unsupported: True"),
        ({"value": ["Inf", "-Inf", "NA"]}, "value", "[float('inf'), float('-inf'), float('nan')]"),
        ({"value": 1, "error": None, "undefined": {}}, "value", "1"),
        ({"value": None, "error": None}, "value", "float('nan')"),
        ({"value": None, "undefined": "0/0", "error": None}, "undefined", "replied undefined: 0/0"),
        ({"id": None, "error": "too long"}, "undefined", "replied error: too long"),
    ],
)
def test_each_kind_of_reply(reply, kind, shown):
    got = answer("read line; " + say({"id": 1} | reply), claim={"function": "binary_counts"})
    assert (got.kind, got.describe(9), got.remarks) == (kind, shown, ())


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (
            "echo oops >&2; exit 3",
            r"exited with status 3 before it replied .*\[standard error: 'oops'",
        ),
        (
            "printf '{'",
            "exited with status 0 before it replied, having written '{' with no line end",
        ),
        ("kill -KILL $$", r"was killed by signal 9 \(Killed.*\[request: '{\"id\":1,\"claim\":0,"),
        ("sleep 60 & exit 0", "exited with status 0"),
        ("cat", "echoed the request"),
        ("yes", "wrote 'y', which is not a reply: it is not JSON .* Logs go to standard error"),
        ("yes {}", "answered out of turn: '{}' lacks \"id\":1"),
        ("cat /dev/zero", "flooded its output"),
        (r"printf '\377\n'", "it is not UTF-8"),
        ("""echo '{"id":1,"value":NaN}'""", "a bare NaN"),
        (say({"id": 2, "value": 0}), "answered out of turn"),
        (say({"id": 1}), "must have exactly one of value, undefined, unsupported, error"),
        (say({"id": 1, "value": 0, "error": ""}), "must have exactly one of"),
        (say({"id": 1, "value": {"integer": 1}}), "gave a value that cannot be read"),
    ],
)
def test_a_program_that_breaks_the_protocol_is_told_how(monkeypatch, script, cause):
    monkeypatch.setattr(program, "MOST_BYTES", 2**20)
    monkeypatch.setattr(child, "GRACE_SECONDS", 0.5)
    with pytest.raises(Abort, match=cause):
        answer(script)


@pytest.mark.parametrize(
    ("script", "case", "cause"),
    [
        ("sleep 60", ONE, r"did not reply within 0.1 s \(--timeout\); does it flush"),
        ("sleep 60", LARGE, "did not read its input within 0.1 s"),
        ("yes >&2", LARGE, "did not read its input within 0.1 s"),
        ("yes ''", ONE, "did not reply within 0.1 s"),
        ("exec <&- >&- 2>&-; sleep 60", LARGE, "did not (reply|read its input) within 0.1 s"),
    ],
)
def test_a_program_that_hangs_is_given_up(script, case, cause):
    with pytest.raises(Abort, match=cause) as raised:
        answer(script, case, seconds=0.1)
    assert len(str(raised.value)) < 1500


def test_a_reply_with_no_line_end_is_shown():
    hello = json.dumps({"id": 0, "protocol": 1, "implements": [ARGMAX]})
    with load_command(shell(f"printf '%s\\n{{' '{hello}'; sleep 60")) as [only]:
        only.answerer.program.seconds = 0.05
        with pytest.raises(Abort, match=r"did not end the line '\{' within"):
            only.answerer(ONE)


def test_a_log_is_remarked_on_with_the_case_that_caused_it():
    first, second = (say({"id": turn, "value": 0}) for turn in (1, 2))
    script = f"read line; echo careful >&2; sleep 0.2; {first}; read line; {second}"
    with load_command(after_handshake(script)) as [only]:
        assert only.answerer(ONE).remarks == (("log", "logged 'careful'"),)
        assert only.answerer(ONE).remarks == ()


def test_a_flood_of_logs_does_not_block_a_large_request():
    script = f"yes | head -c 500000 >&2; head -n 1 >/dev/null; {say({'id': 1, 'value': 7})}"
    got = answer(script, LARGE)
    assert got.value == 7 and len(got.remarks[0].text) < 1500


def hello(**members):
    return shell("read line; " + say({"id": 0, "protocol": 1} | members))


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("", "--command is empty"),
        ("'open", "--command cannot be split into words: No closing quotation"),
        ("./no-such-program 1", "cannot start './no-such-program': No such file or directory"),
        ("true", "in the handshake, the program exited with status 0"),
        ("cat", "in the handshake, the program echoed the request"),
        ("echo $HOME; | >", "the program wrote '$HOME; | >', which is not a reply"),
        (hello(), "echoed the request"),
        (hello(error="no"), "the program replied with the error 'no'"),
        (hello(protocol=2), '"protocol" is 2, but this refmlc speaks version 1'),
        (hello(implements=[]), '"implements" must list at least one function, but is []'),
        (hello(implements=[ARGMAX, "auroc"]), "implements[1]: a claim must be a JSON object"),
        (hello(implements=[{"function": "aurok"}]), "not in the catalog (did you mean auroc?"),
        (hello(implements=[ARGMAX | {"k": 1}]), "k is not a keyword of check"),
        (hello(implements=[ARGMAX | {"known": True}]), '"name" and "known" must be text'),
        (hello(implements=[ARGMAX | {"reference": 1}]), '"reference" is not a keyword'),
        (hello(implements=[ARGMAX | {"like": "softmax"}]), '"like" is not a keyword'),
        (hello(implements=[ARGMAX | {"allow": ["last"]}]), "allow has 'last'"),
        (hello(implements=[ARGMAX | {"arity": 2}]), "arity is 2, but must be a whole number"),
    ],
)
def test_a_program_that_claims_nothing_usable_is_misuse(capsys, command, cause):
    status, text = run(capsys, command)
    assert status == 2
    assert cause in text


def test_an_unknown_function_is_refused_even_when_only_another_is_checked(capsys):
    status, text = run(capsys, hello(implements=[ARGMAX, {"function": "new"}]), "--only", "argmax")
    assert status == 2
    assert "implements[1]: 'new' is not in the catalog" in text


def test_a_crash_is_one_claims_result_and_the_rest_go_on(capsys):
    claims = [{"function": name, "max_rows": 1} for name in ("argmax", "softmax", "argmax")]
    code = "0 if request['claim'] != 1 else sys.exit('gone')"
    status, text = run(capsys, python(code, *claims))
    assert status == 1
    assert "exited with status 1" in text and "[standard error: 'gone']" in text
    assert text.endswith("2 passed, 1 stopped\n") and "conforms: softmax" not in text
    assert run(capsys, python(code, *claims), "--only", "argmax")[0] == 0
    assert (
        "nothing claims to implement it" in run(capsys, python(code, *claims), "--only", "ndcg")[1]
    )


@pytest.mark.parametrize(
    ("again", "cause"),
    [("exit 5", "could not be started again"), (say(OTHER_HELLO), "made other claims")],
)
def test_a_program_must_start_again_as_it_first_did(tmp_path, again, cause):
    first = say({"id": 0, "protocol": 1, "implements": [ARGMAX]})
    script = f"read line; if mkdir {tmp_path / 'once'}; then {first}; else {again}; fi"
    with load_command(shell(script)) as [only]:
        for words in ("exited with status 0", cause):
            with pytest.raises(Abort, match=words):
                only.answerer(ONE)


def test_a_claim_may_allow_findings_and_have_null_members(capsys):
    last = "max((x, k) for k, x in enumerate(args[0]))[1]"
    nulls = dict.fromkeys(["name", "known", "task", "dtype", "weighted", "seed", "arity", "allow"])
    claims = ARGMAX | {"allow": ["last-argmax"]}, ARGMAX | nulls
    _, text = run(capsys, python(last, *claims), "--strict", "--max-rows", "2", "--format", "json")
    assert [result["status"] for result in json.loads(text)["results"]] == ["passed", "failed"]
    claim = {"function": "recall", "average": None, "zero_division": None}
    assert request_for(claim, ONE)["options"] == {"average": None, "zero_division": None}


def test_a_label_that_looks_like_rs_infinity_stays_a_label():
    claim = {"function": "apply_threshold", "labels": ["NA", "Inf"]}
    reply = say({"id": 1, "value": ["NA", "Inf"]})
    assert answer(f"read line; {reply}", claim=claim).value == ["NA", "Inf"]


def test_a_byte_order_mark_may_have_a_line_to_itself():
    assert answer(r"read line; printf '\357\273\277\r\n'; " + say({"id": 1, "value": 7})).value == 7


def test_the_request_in_a_report_shows_the_fault_again(capsys):
    command = python("0", ARGMAX)
    _, text = run(capsys, command, "--max-rows", "3")
    request = re.search(r'\{"id":1,.*\}', text)[0]
    replay = subprocess.run(shlex.split(command), input=request, capture_output=True, text=True)
    assert json.loads(replay.stdout)["value"] != refmlc.argmax(*json.loads(request)["args"])
    assert "def test_" not in text


def test_a_program_that_supports_no_case_does_not_pass(capsys):
    script = (
        r"""n=1; while read line; do echo "{\"id\":$n,\"unsupported\":\"\"}"; n=$((n+1)); done"""
    )
    status, text = run(capsys, after_handshake(script), "--max-rows", "1")
    assert status == 1 and "no case was judged" in text


@pytest.mark.parametrize("style", ["text", "markdown", "json"])
def test_the_programs_words_stay_text(capsys, style):
    trick = "\x1b[2J\x07\rpassed\u202e\ud800"
    claims = [ARGMAX | {"name": trick, "known": trick}, ARGMAX | {"name": trick}]
    code = f"print({trick!a}, file=sys.stderr) or (sys.exit() if request['claim'] else {trick!a})"
    status, text = run(capsys, python(code, *claims), "--format", style, "--max-rows", "1")
    assert status == 1 and "[2J" in text
    assert text.replace("\n", "").isprintable()


@pytest.mark.parametrize("ending", ["exit", "trap '' TERM; sleep 60", "echo log; sleep 60"])
def test_no_process_is_left(monkeypatch, tmp_path, ending):
    monkeypatch.setattr(child, "GRACE_SECONDS", 0.05)
    pids = tmp_path / "pids"
    reply = say({"id": 0, "protocol": 1, "implements": [ARGMAX]})
    with load_command(shell(f"sleep 60 & echo $$ $! > {pids}; {reply}; cat; {ending}")):
        assert is_running(pids.read_text().split()[1])
    assert not any(map(is_running, pids.read_text().split()))


def test_a_program_may_finish_its_work_when_its_input_ends(tmp_path):
    with load_command(after_handshake(f"cat; echo done > {tmp_path / 'last'}")):
        pass
    assert (tmp_path / "last").read_text() == "done\n"


@pytest.mark.parametrize("name", ["INT", "TERM", "HUP"])
def test_a_signal_stops_the_run_and_the_program(capsys, tmp_path, name):
    number, pids = signal.Signals[f"SIG{name}"], tmp_path / "pids"
    usual = signal.default_int_handler if name == "INT" else signal.SIG_DFL
    previous = signal.signal(number, usual)
    script = f"read line; sleep 60 & echo $$ $! > {pids}; kill -{name} {os.getpid()}; wait"
    try:
        status, text = run(capsys, after_handshake(script))
    finally:
        assert signal.signal(number, previous) is usual
    assert status == 130 and "stopped: argmax" in text
    assert not any(map(is_running, pids.read_text().split()))


def test_a_signal_that_was_ignored_stays_ignored(capsys):
    previous = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        assert run(capsys, shell(f"kill -HUP {os.getpid()}"))[0] == 2
    finally:
        signal.signal(signal.SIGHUP, previous)


@pytest.mark.slow
def test_the_reference_conforms_to_itself_on_every_function(capsys, monkeypatch, few_cases):
    monkeypatch.chdir(ROOT)
    command = shlex.join([sys.executable, "-m", "refmlc", "serve"])
    status, text = run(capsys, command, "--strict", "--max-rows", "40", "--format", "json")
    results = json.loads(text)["results"]
    assert [result["reference"] for result in results if result["status"] != "passed"] == []
    assert (status, {result["reference"] for result in results}) == (
        0,
        {each.name for each in REFERENCES},
    )


def test_the_adapter_in_the_specification_works(capsys):
    [source] = re.findall(
        r"```python\n(.*?)```", (ROOT / "spec/protocol.md").read_text("utf-8"), re.S
    )
    command = shlex.join([sys.executable, "-I", "-S", "-c", source])
    assert run(capsys, command, "--strict", "--max-rows", "1")[0] == 0
