import json


def test_check_glosses_and_translates_back_on_request(shared):
    server, model = shared
    asked = {"texts": ["kikî-wâpamâwak"], "sources": ["You saw the Zebras"]}
    plain = server.http.post("/check", json=asked).json()
    assert set(plain) == {"results"} and "gloss" not in plain["results"][0]["words"][0]
    for cost in (0.001, 0):
        body = server.http.post("/check", json=asked | {"gloss": True, "back_translate": True})
        (result,) = body.json()["results"]
        assert result["words"][0]["gloss"].endswith("you … them; past")
        assert result["back_translation"]["model"] == "m"
        assert (result["status"], body.json()["meta"]["cost_usd"]) == ("valid", cost)
    assert "Zebra" not in json.dumps(model.requests)


def test_translate_explains_held_keys_too(shared):
    keys = {"valid": "I see a beaver.", "held": "The dog barks.", "failed": "Nothing"}
    body = shared[0].translate(keys, gloss=True, back_translate=True).json()
    (valid,), (held,) = body["explained"]["valid"], body["explained"]["held"]
    assert "I … him/her" in valid["words"][0]["gloss"] and valid["back_translation"]["text"]
    assert (held["status"], body["explained"]["failed"]) == ("review", [])
    assert set(body["translations"]) == {"valid"}


def test_a_late_reading_fails_alone_and_is_paid_for_once(start):
    server, model = start(deadline=0.2, standin={"delay": 1})
    asked = {"texts": ["nipâw"], "back_translate": True}
    results = [server.http.post("/check", json=asked).json()["results"][0]]
    while "failure" in results[-1]["back_translation"] and len(results) < 200:
        results += server.http.post("/check", json=asked).json()["results"]
    assert results[0]["status"] == "valid" and "Ask again" in str(results[0])
    assert results[-1]["back_translation"]["text"] and len(model.requests) == 1
