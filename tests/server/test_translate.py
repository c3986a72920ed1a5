import itertools
import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests import needs
from tests.command import fstgate
from tests.standin import FAULTS

BEAVER = {"k": "I see a beaver."}


def conforms(response, part):
    api = needs.module("mt_eval_harness.framework.service_api")
    assert api.check_body(response.json(), part) == []
    return response.json()


def test_a_translation_and_its_meta(shared):
    server, _ = shared
    response = server.translate(BEAVER, source_locale="en", target_locale="crk", method=1, extra=[])
    body = conforms(response, "translate_response")
    assert (response.status_code, body["translations"]) == (200, {"k": "niwâpamâw amisk."})
    meta = body["meta"]
    assert (meta["model"], meta["fst_acceptance_rate"], meta["retries"]) == ("m", 1.0, 0)
    assert server.translate({"k": "A new string"}).json()["meta"]["cost_usd"] == 0.001
    assert server.translate({"other": "A new string"}).json()["meta"]["cost_usd"] == 0


def test_health(shared):
    body = conforms(shared[0].http.get("/health"), "health")
    assert (body["pair"], body["output_local_only"]) == ("eng→crk", False)


def test_held_failed_and_blank_keys_are_errors_of_their_own(shared):
    server, _ = shared
    keys = BEAVER | {"held": "Where is the dog?", "failed": "Nothing", "blank": " ", "number": 5}
    response = server.translate(keys, instructions={"held": "a search box"})
    body = conforms(response, "translate_response")
    assert (response.status_code, list(body["translations"])) == (207, ["k"])
    assert body["errors"].keys() == {"held", "failed", "blank", "number"}
    assert body["errors"]["held"] == {
        "message": "Held for review: unconfirmed word: tâniwâ",
        "draft": "tâniwâ atim?",
    }
    assert "a search box" in [row["context"] for row in server.listed("sentences", search="dog")]
    assert "a search box" in json.dumps(shared[1].items)


@pytest.mark.parametrize(
    ("source", "target", "text"),
    [
        ("eng", "crk-Latn", "niwâpamâw amisk."),
        ("en-US", "crk-CA", "niwâpamâw amisk."),
        ("EN_gb", "crk-Cans", "ᓂᐚᐸᒫᐤ ᐊᒥᐢᐠ᙮"),
    ],
)
def test_locales(shared, source, target, text):
    response = shared[0].translate(BEAVER, source_locale=source, target_locale=target)
    assert response.json()["translations"] == {"k": text}


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"", 400),
        (b"{", 400),
        (b"[]", 400),
        (b"\xff\xfe\xfd", 400),
        (b"[" * 100_000, 400),
        (b'{"keys": []}', 400),
        (b'{"keys": {}, "target_locale": "cr"}', 400),
        (b'{"keys": {}, "source_locale": "fr"}', 400),
        (b'{"keys": {"k": "a"}, "instructions": {"k": "\\ud800"}}', 400),
        (json.dumps({"keys": {str(n): "a" for n in range(1001)}}).encode(), 413),
        (json.dumps({"keys": {"k": "a" * 100_001}}).encode(), 413),
        (b" " * (2 * 1024 * 1024 + 1), 413),
        (iter([b" " * 1024 * 1024] * 3), 413),
    ],
    ids=itertools.count(),
)
def test_bad_requests(shared, body, status):
    headers = {"Content-Type": "application/json"}
    response = shared[0].http.post("/translate", content=body, headers=headers)
    assert response.status_code == status
    conforms(response, "error_response")


def test_half_a_surrogate_pair_is_an_error_of_its_key(shared):
    response = shared[0].http.post("/translate", content=b'{"keys": {"k": "a\\ud800"}}')
    assert (response.status_code, list(response.json()["errors"])) == (207, ["k"])


def test_an_unknown_route(shared):
    response = shared[0].http.get("/docs")
    assert response.status_code == 404
    conforms(response, "error_response")


def test_markdown_keeps_its_markup(shared):
    keys = {
        "segment.0": "## Big **dogs**",
        "segment.1": "- See [this](a/b.md)\n- Run ⟦PROTECTED_0⟧ *again*",
        "segment.2": "⟦PROTECTED_1⟧",
    }
    assert shared[0].translate(keys, text_format="markdown").json()["translations"] == {
        "segment.0": "## atim **atim**",
        "segment.1": "- atim [atim](a/b.md)\n- atim ⟦PROTECTED_0⟧ *atim*",
        "segment.2": "⟦PROTECTED_1⟧",
    }


def test_check(shared):
    asked = {
        "texts": ["pekiwew", "Tom nipâw", "atimq"],
        "sources": [None, "Tom sleeps"],
        "fix": True,
    }
    results = shared[0].http.post("/check", json=asked).json()["results"]
    assert [(one["text"], one["status"]) for one in results] == [
        ("pê-kîwêw", "valid"),
        ("Tom nipâw", "valid"),
        ("atimq", "review"),
    ]


def test_many_clients_get_their_own_answers(shared):
    def ask(number):
        keys = {"own": f"Dog {number}", "common": "Dog 1000"}
        return shared[0].translate(keys).json()["translations"]

    with ThreadPoolExecutor(64) as pool:
        answers = list(pool.map(ask, range(64)))
    assert answers == [{"own": f"atim {n}", "common": "atim 1000"} for n in range(64)]
    assert [item["source"] for item in shared[1].items].count("Dog 1000") == 1


def test_the_log_is_json_and_has_no_text(shared):
    shared[0].translate({"secret.key": "A secret"})
    shared[0].listed("words", search="secret")
    line = [line for line in shared[0].log() if line.get("path") == "/translate"][-1]
    assert (line["status"], line["keys"]) == (200, 1)
    assert "secret" not in shared[0].log_file.read_text()


def test_a_decision_by_another_process_counts_at_once(start, altlab):
    server, model = start()
    keys = {"k": "Where is the dog?"}
    assert server.translate(keys).status_code == 207
    asked = len(model.requests)
    assert fstgate("review", "approve", "tâniwâ", **altlab).returncode == 0
    assert server.translate(keys).json()["translations"] == {"k": "tâniwâ atim?"}
    assert len(model.requests) == asked
    assert server.translate(keys, blind=True).status_code == 207
    server.translate({"k": "Only blind"}, blind=True)
    assert server.listed("sentences", state="all", search="blind") == []
    assert (
        server.decide("word", word="tâniwâ", action="reject").json()["error"]["code"] == "conflict"
    )


def test_an_approval_forgets_only_the_answers_that_it_bears_on(shared):
    server, model = shared
    keys = {"one": "Geese run", "other": "Moose swim"}
    before = server.translate(keys).json()["translations"]
    asked = len(model.requests)
    row = server.listed("sentences", state="all", search="moose swim")[0]
    server.decide("sentence", id=row["id"], action="approve", text="môswa pakâsimow")
    assert server.translate(keys).json()["translations"] == before | {"other": "môswa pakâsimow"}
    assert len(model.requests) == asked


def test_slow_work_is_shared_outlives_its_request_and_ends_cleanly(start):
    server, model = start("--deadline", "0.2")
    server.translate(BEAVER)
    while server.translate(BEAVER).status_code != 200:
        pass
    model.delay, keys = 1.0, BEAVER | {"slow": "A slow one"}
    body = server.translate(keys).json()
    assert (list(body["translations"]), body["errors"]["slow"]["retry"]) == (["k"], True)
    while server.translate(keys).status_code != 200:
        pass
    assert len(model.items) == 2
    server.process.terminate()
    assert server.process.wait(30) == 0
    assert server.log()[-1]["message"] == "stopped"


def test_work_that_missed_its_deadline_is_charged_once(start):
    server, _ = start("--deadline", "0.05", standin={"delay": 0.5, "cost": 0.25})
    replies = [server.translate(BEAVER).json()]
    while "errors" in replies[-1]:
        replies.append(server.translate(BEAVER).json())
    replies.append(server.translate(BEAVER).json())
    assert [one["meta"]["cost_usd"] for one in replies] == [*[0] * (len(replies) - 2), 0.25, 0]


def test_a_short_approved_string_costs_longer_ones_nothing(start):
    server, model = start()
    keys = {"short": "No", "long": "No snow now", "within": "Stop there. No."}
    before = server.translate(keys).json()["translations"]
    (row,) = [one for one in server.listed("sentences", state="all") if one["source"] == "No"]
    server.decide("sentence", id=row["id"], action="approve", text="namôya")
    model.items.clear()
    after = server.translate(keys).json()["translations"]
    assert after == before | {"short": "namôya", "within": "atim atim. namôya."}
    assert keys["long"] not in [item["source"] for item in model.items]


def test_a_waiting_request_is_answered_at_shutdown_and_its_answer_is_kept(start, cree):
    server, model = start(standin={"delay": 2})
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(server.translate, BEAVER)
        while not model.requests:
            time.sleep(0.01)
        server.process.terminate()
        assert waiting.result().json()["errors"]["k"]["retry"]
    assert server.process.wait(30) == 0
    assert cree(model="m", base_url=model.url).translate(BEAVER["k"]).status == "valid"
    assert len(model.requests) == 1


def test_one_budget_lasts_the_life_of_the_server_and_a_stop_does_not(start):
    server, model = start(max_cost=0.025, standin={"cost": 0.01})
    model.fault = lambda number, body: FAULTS["no_credit"]
    assert "Failed" in server.translate(BEAVER).json()["errors"]["k"]["message"]
    model.fault = None
    assert server.translate(BEAVER).status_code == 200
    assert server.translate({"k": "Second"}, blind=True).status_code == 200
    assert "cost limit" in server.translate({"k": "Third"}).json()["errors"]["k"]["message"]
    assert server.translate(BEAVER).status_code == 200


def test_held_text_can_be_returned_but_not_what_a_person_rejected(start):
    server, _ = start("--return-held")
    keys = BEAVER | {"held": "Where is the dog?"}
    response = server.translate(keys)
    body = response.json()
    assert (response.status_code, body["meta"]["held"]) == (200, ["held"])
    (row,) = server.listed("sentences")
    assert row["text"] == body["translations"]["held"]
    server.decide("sentence", id=row["id"], action="reject", text=row["text"])
    assert list(server.translate(keys).json()["errors"]) == ["held"]
